/** The terms in which the hand is fitted. */
import { HAND_NAMES, HAND_SPECS, type Constants } from "../../engine/constants.ts";
import type { Row } from "../sheet/row.ts";

/** The logarithms of the scatters in force, angle and aim, each as a multiple of its prior's centre. */
export type LogHand = readonly number[];

export const PRIOR_HAND: LogHand = [0, 0, 0];

export function logHandOf(constants: Constants): LogHand {
  return HAND_NAMES.map((name) => Math.log(constants[name] / HAND_SPECS[name].value));
}

export function scatterAt(part: number, hand: LogHand): number {
  return HAND_SPECS[HAND_NAMES[part]!].value * Math.exp(hand[part]!);
}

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
