import { DEGREE } from "../../engine/units.ts";
import type { Approach } from "../kinds/stop.ts";
import type { Row } from "../sheet/row.ts";
import type { LogHand } from "./slips.ts";

/** What some rows say of the hand. */
export interface Term {
  readonly source: "tally" | "stop" | "series";
  readonly rows: readonly Row[];
  /** The places, in a `LogHand`, of the scatters that it is meant to measure. */
  readonly measures: readonly number[];
  /** Its square is −2 ln(likelihood), less the least that this can be. It is positive where the rows are steadier than the hand. */
  residual(hand: LogHand): number;
}

export const [FORCE, ANGLE, AIM] = [0, 1, 2];

const DIFFERENCE_STEP = 0.02;

export function gradientOf(valueAt: (hand: LogHand) => number, hand: LogHand): number[] {
  const moved = (at: number, sign: number): number =>
    valueAt(hand.with(at, hand[at]! + sign * DIFFERENCE_STEP));
  return hand.map((_, at) => (moved(at, 1) - moved(at, -1)) / (2 * DIFFERENCE_STEP));
}

/** Chances change fastest close to the pot. Each grid passes through `NEAR`. */
const GRID = { near: 1.05, far: 1.15 };
const NEAR = 0.1;
const ELEVATION_STEP = 2.5 * DEGREE;

/** Rows that round to one setting share their simulated shots, so that a tape's odd millimetres cost nothing. */
export function settingOf<Given extends Approach>(given: Given): Given {
  const { distance, wink = "large", tilt, elevation } = given;
  const ratio = distance < NEAR ? GRID.near : GRID.far;
  return {
    ...given,
    distance: NEAR * ratio ** Math.round(Math.log(distance / NEAR) / Math.log(ratio)),
    wink,
    tilt: tilt && Math.round(10 * tilt) / 10,
    elevation: elevation && Math.max(1, Math.round(elevation / ELEVATION_STEP)) * ELEVATION_STEP,
  };
}

export function keyOf(setting: Approach & { readonly target?: string }): string {
  const { target, distance, wink, tilt, elevation } = setting;
  return [target, distance, wink, tilt, elevation].join();
}
