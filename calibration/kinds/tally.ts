/** So many pots or squops made, out of so many tries from one distance. */
import { sum } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { DEFAULT_HAND, handOf } from "../../engine/hand.ts";
import { DEGREE } from "../../engine/units.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { formatValue, MILLIMETRES } from "../display.ts";
import { aimAt, heightOf, trimForSpeed, type Aim, type Target } from "../envelope/shot.ts";
import { madeIn, playBatch } from "../envelope/trial.ts";
import { OF_THE_HAND, type Kind, type Observation } from "./kind.ts";
import { DISTANCE } from "./quantity.ts";
import { SHOT } from "./shot.ts";

type Quantity = "distance" | "elevation";

/** What a player set out to do. Whatever they do not say is taken to be the usual way to play it. */
export interface Attempt {
  readonly target: Target["kind"];
  /** From the wink's centre to the target's. */
  readonly distance: number;
  readonly wink?: WinkSize;
  readonly tilt?: number;
  readonly elevation?: number;
}

/** Metres: the longest mat that a profile can hold. */
export const FARTHEST = 3;
/** Reconstructed. A wink that comes down much flatter clips the pot's rim, or skids off the wink that it lands on. */
const USUAL_DESCENT = 55 * DEGREE;
const USUAL_TILT = { pot: 1, squop: 0 };

export function attemptOf({ target = "pot", measured, wink, tilt }: Observation<Quantity>): Attempt {
  return { target, distance: measured.distance!.value, wink, tilt, elevation: measured.elevation?.value };
}

/** The shot that comes down on the target's middle. A parabola that descends at β through (x, H) leaves at tan α = tan β + 2H/x. */
export function aimOf(constants: Constants, attempt: Attempt, trim = 0): Aim {
  const { target: kind, distance, wink: size = "large", tilt = USUAL_TILT[kind] } = attempt;
  const rise = (2 * heightOf(constants, { kind, distance })) / distance;
  const angle = attempt.elevation ?? Math.atan(Math.tan(USUAL_DESCENT) + rise);
  return aimAt(constants, { size, tilt, angle }, { kind, distance }, trim);
}

/** Shares of the speed. */
const SQUOP_TRIMS = [-0.32, -0.28, -0.24, -0.2, -0.16, -0.12, -0.08, -0.04, 0];
const PRACTICE_SHOTS = 16;

/**
 * A wink played at the middle of another runs off it, and a player learns to play short. The force is the mean of
 * those that worked in practice, which unlike the best of them hardly depends on luck.
 */
export function practisedAim(constants: Constants, attempt: Attempt): Aim {
  const aim = aimOf(constants, attempt);
  if (attempt.target === "pot" || aim.obstacle !== null) return aim;
  const trims = SQUOP_TRIMS.map((share) => trimForSpeed(constants, aim.shot!.size, share));
  const scores = trims.map((trim) => {
    const shot = aimOf(constants, attempt, trim).shot!;
    const practice = { constants, shot, hand: DEFAULT_HAND, stream: "practice", rough: true };
    return madeIn(playBatch({ ...practice, from: 0, to: PRACTICE_SHOTS })) ** 2;
  });
  const trim = sum(trims, (each, at) => each * scores[at]!) / sum(scores);
  return Number.isNaN(trim) ? aim : aimOf(constants, attempt, trim);
}

/** Why this cannot be played, with the cure. */
export function obstacleTo(constants: Constants, attempt: Attempt): string | null {
  return attempt.distance > FARTHEST
    ? `${formatValue(attempt.distance, null, MILLIMETRES)} is longer than any mat.`
    : aimOf(constants, attempt).obstacle;
}

const SYNTHETIC = { distances: [0.1, 0.2, 0.3], attempts: 20 };

export const TALLY: Kind<Quantity, "tallies"> = {
  ...OF_THE_HAND,
  plural: "tallies",
  quantities: { distance: DISTANCE, elevation: SHOT.quantities.elevation },
  whatToAdd: () => "Give its distance, its attempts and its successes.",
  needsWink: () => true,
  whyImpossible(row, constants) {
    const obstacle = obstacleTo(constants, attemptOf(row));
    return obstacle && `cannot be played. ${obstacle} Check the distance and its unit, or exclude the row.`;
  },
  synthetic: {
    prefix: "T",
    usualCount: 0,
    draw: (truths, count, random) =>
      Array.from({ length: count }, (_, index) => {
        const { distances, attempts } = SYNTHETIC;
        const attempt = { target: "pot", distance: distances[index % distances.length]! } as const;
        const shot = aimOf(truths, attempt).shot!;
        const played = { constants: truths, shot, hand: handOf(truths), stream: `${random.uniform()}` };
        const successes = madeIn(playBatch({ ...played, endingOnly: true, from: 0, to: attempts }));
        const values = { distance: attempt.distance };
        return { wink: "large", landingHeight: 0, target: "pot", attempts, successes, values };
      }),
  },
};
