/** What is known of a hand, as a normal distribution over its `LogHand`. */
import { HAND_NAMES, HAND_SPECS, priorSd, type HandName } from "../../engine/constants.ts";
import { multiply, sandwich } from "../inference/vectors.ts";
import { constantsOf, correlationBetween, type Profile } from "../profile/profile.ts";
import { logHandOf, PRIOR_HAND, type LogHand, gradientOf } from "./term.ts";

export interface Belief {
  readonly hand: LogHand;
  readonly covariance: readonly (readonly number[])[];
}

/** A guess: whoever is steady in one thing is mostly steady in the others. */
const PRIOR_CORRELATION = 0.7;
export const PRIOR_SD = priorSd(HAND_SPECS.forceScatter, 1);

export const PRIOR_BELIEF: Belief = {
  hand: PRIOR_HAND,
  covariance: HAND_NAMES.map((first) =>
    HAND_NAMES.map((second) => PRIOR_SD ** 2 * (first === second ? 1 : PRIOR_CORRELATION)),
  ),
};

/** A scatter that no rows have informed is as unsure as its prior, and one that was set by hand is exact. */
export function beliefOf(profile: Profile): Belief {
  const isPrior = (name: HandName): boolean =>
    profile.constants[name].sd === null && profile.constants[name].value === HAND_SPECS[name].value;
  const sdOf = (name: HandName): number => {
    const { value, sd } = profile.constants[name];
    return isPrior(name) ? PRIOR_SD : (sd ?? 0) / value;
  };
  const covariance = HAND_NAMES.map((first, line) =>
    HAND_NAMES.map((second, column) =>
      isPrior(first) && isPrior(second)
        ? PRIOR_BELIEF.covariance[line]![column]!
        : sdOf(first) * sdOf(second) * correlationBetween(profile.covariance, first, second),
    ),
  );
  return { hand: logHandOf(constantsOf(profile)), covariance };
}

/**
 * The hand that puts a prediction so many sds from its best value. It moves only in the direction that the prediction
 * feels. Tallies leave a long, curved ridge of hands that are equally good, which a normal distribution follows only
 * near its centre, so drawing hands from all of it would make the chances seem less sure than they are.
 */
export function handsAlong(
  { hand, covariance }: Belief,
  prediction: (hand: LogHand) => number,
): (sds: number) => LogHand {
  const gradient = gradientOf(prediction, hand);
  const sd = Math.sqrt(Math.max(0, sandwich(gradient, covariance)));
  const direction = multiply(covariance, gradient);
  return (sds) => hand.map((each, at) => each + (sd > 0 ? (sds * direction[at]!) / sd : 0));
}

/** The middles of `count` equal shares of a distribution. */
export function evenLevels(count: number): number[] {
  return Array.from({ length: count }, (_, index) => (index + 0.5) / count);
}
