/** A fitted hand as a player would ask about it: how steady it is, and what it makes of each tally. */
import { greatest, sum } from "d3";
import { formatValue, MILLIMETRES } from "../display.ts";
import { Z_95 } from "../inference/distributions.ts";
import type { Interval } from "../inference/problem.ts";
import { dot, sandwich } from "../inference/vectors.ts";
import type { Attempt } from "../kinds/tally.ts";
import type { HandEvidence, HandSolution } from "./fit-hand.ts";
import { chanceUnder, type PredictedChance } from "./predict.ts";

/** The tallies of one distance and style added up, and the chance that the fitted hand has there. */
export interface FittedTally extends Attempt, PredictedChance {
  readonly attempts: number;
  readonly successes: number;
  /** Their ids. */
  readonly rows: readonly string[];
}

export interface FittedHand {
  /**
   * What tallies fix: the size of the hand's slips, as a multiple of the prior's, so that less is steadier. It is the
   * geometric mean of the three, each weighted by how much these chances depend on it. Null without tallies.
   */
  readonly steadiness: { readonly value: number; readonly sd: number; readonly interval95: Interval } | null;
  readonly tallies: readonly FittedTally[];
  /** "From 200 mm, this hand pots 45% (38 to 52%)." Null without tallies. */
  readonly message: string | null;
}

/** "45% (26 to 66%)". No simulation shows that a shot is sure, so none is given as 0% or 100%. */
export function describeChance({ chance, interval95: [low, high] }: PredictedChance): string {
  const percent = Math.round(100 * chance);
  const shown = percent < 1 ? "under 1" : percent > 99 ? "over 99" : percent;
  return `${shown}% (${Math.floor(100 * low)} to ${Math.ceil(100 * high)}%)`;
}

export function summaryOf({ pools }: HandEvidence, solution: HandSolution): FittedHand {
  const tallies = pools.map(({ attempt, attempts, successes, rows, surface }) => ({
    ...attempt,
    attempts,
    successes,
    rows: rows.map(({ id }) => id),
    ...chanceUnder(solution, surface),
  }));
  const telling = greatest(tallies, ({ attempts, chance }) => attempts * chance * (1 - chance));
  const message = telling
    ? `From ${formatValue(telling.distance, null, MILLIMETRES)}, this hand ${telling.target}s ${describeChance(telling)}.`
    : null;
  return { steadiness: steadinessOf(solution, pools.length), tallies, message };
}

/** The tallies' terms come first. Each has the say that its information gives it. */
function steadinessOf(
  { hand, covariance, gradients }: HandSolution,
  tallies: number,
): FittedHand["steadiness"] {
  const slopes = hand.map((_, part) =>
    sum(gradients.slice(0, tallies), (gradient) => gradient[part]! * sum(gradient)),
  );
  if (!(sum(slopes) > 0)) return null;
  const weights = slopes.map((slope) => slope / sum(slopes));
  const [value, logSd] = [Math.exp(dot(weights, hand)), Math.sqrt(sandwich(weights, covariance))];
  return {
    value,
    sd: value * logSd,
    interval95: [value / Math.exp(Z_95 * logSd), value * Math.exp(Z_95 * logSd)],
  };
}
