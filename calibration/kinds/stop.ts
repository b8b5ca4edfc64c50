/** Where a shot at a spot on the open mat stopped: `rest` along the line from its start, and `sideways` from that line. */
import { median } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { DEFAULT_HAND, handOf } from "../../engine/hand.ts";
import { solveLanding } from "../../engine/solver.ts";
import { DEGREE } from "../../engine/units.ts";
import { formatValue, MILLIMETRES } from "../display.ts";
import type { Shot } from "../envelope/shot.ts";
import { playBatch } from "../envelope/trial.ts";
import { OF_THE_HAND, type Kind } from "./kind.ts";
import { DISTANCE, quantity } from "./quantity.ts";
import { SHOT } from "./shot.ts";
import { FARTHEST, type Attempt } from "./tally.ts";

const byTape = { sd: 2, carefulSd: 1, values: "signed" } as const;

const QUANTITIES = {
  distance: DISTANCE,
  elevation: SHOT.quantities.elevation,
  rest: quantity("length", {
    ...byTape,
    usual: [30, 2000],
    aliases: ["restdistance", "stop", "stopped", "stoppedat", "stoppingdistance", "along"],
  }),
  sideways: quantity("length", { ...byTape, usual: [1, 300], aliases: ["side", "lateral", "across"] }),
};

/** Reconstructed: an approach is played low and squop-style, unless its row says otherwise. */
const USUAL = { tilt: 0, elevation: 35 * DEGREE };
const PRACTICE = { rounds: 2, shots: 15 };
/** Metres. A wink does not travel less than its own width. */
const NEAREST = 0.02;

export type Approach = Omit<Attempt, "target">;

/** The shot that mostly stops at the spot. Null if no force gets there. */
export function approachShot(constants: Constants, approach: Approach): Shot | null {
  const { distance, wink: size = "large", tilt = USUAL.tilt, elevation: angle = USUAL.elevation } = approach;
  const landingAt = (range: number): Shot | null => {
    const solution = solveLanding(constants, { size, tilt, angle }, range);
    return solution.solved ? { size, tilt, angle, force: solution.force, target: null } : null;
  };
  let range = distance;
  for (let round = 0; round < PRACTICE.rounds; round++) {
    const shot = landingAt(range);
    if (shot === null) return null;
    const practice = { constants, shot, hand: DEFAULT_HAND, stream: "practice", rough: true };
    const stopped = median(playBatch({ ...practice, from: 0, to: PRACTICE.shots }), ({ rest }) => rest.x)!;
    range *= distance / Math.max(stopped, range / 2);
  }
  return landingAt(range);
}

const SYNTHETIC = { distance: 0.3, ...USUAL };

export const STOP: Kind<keyof typeof QUANTITIES, "stops"> = {
  ...OF_THE_HAND,
  plural: "stops",
  quantities: QUANTITIES,
  whatToAdd: () =>
    "One stop shows no scatter. Play several at the same spot, and give each one's rest or sideways.",
  needsWink: () => true,
  whyImpossible({ measured: { distance, elevation } }) {
    if (elevation !== undefined && elevation.value > 85 * DEGREE)
      return "is played straight up, and so cannot reach its spot. Check its elevation, or exclude the row.";
    return distance!.value >= NEAREST && distance!.value <= FARTHEST
      ? null
      : `is aimed ${formatValue(distance!.value, null, MILLIMETRES)} away. Check the unit: give 2 cm to 3 m.`;
  },
  synthetic: {
    prefix: "R",
    usualCount: 0,
    draw(truths, count, random) {
      if (count === 0) return [];
      const { distance, tilt, elevation } = SYNTHETIC;
      const shot = approachShot(truths, SYNTHETIC)!;
      const played = { constants: truths, shot, hand: handOf(truths), stream: `${random.uniform()}` };
      return playBatch({ ...played, from: 0, to: count }).map(({ rest }) => ({
        wink: "large",
        tilt,
        landingHeight: 0,
        values: { distance, elevation, rest: rest.x, sideways: rest.y },
      }));
    },
  },
};
