import type { Ending, Player, Skip } from "../rule-set.ts";
import { playableOf, type Table } from "../table.ts";
import { colourOf } from "../colours.ts";
import { listOf } from "../../words.ts";

export const FORMATS = ["singles", "pairs", "two-against-one"] as const;
export type Format = (typeof FORMATS)[number];

/** Minutes in the timed period. The figure for two against one is reconstructed, midway between the others. */
export const TIMED_MINUTES: Readonly<Record<Format, number>> = {
  singles: 20,
  pairs: 25,
  "two-against-one": 22.5,
};

export const SEATS = [0, 1, 2, 3] as const;
export const FINAL_ROUNDS = 5;

export interface TournamentSetup {
  readonly rules: "etwa";
  readonly seed: number;
  readonly format: Format;
  /** Who plays blue, green, red and yellow. */
  readonly players: readonly Player[];
  readonly minutes: number;
  /** What each shot or pass adds to the clock. Null is real time: each move says how long it took. */
  readonly secondsPerShot: number | null;
}

export interface SquidgeOff {
  /** The colours still in it, in order. */
  readonly contenders: readonly number[];
  /** The winks shot so far in this attempt. */
  readonly shot: readonly number[];
  /** Those of them that left the mat. */
  readonly lost: readonly number[];
  readonly attempt: number;
}

export interface SquopUp {
  /** The side that has no free wink. */
  readonly side: number;
  readonly turns: number;
  readonly used: number;
}

export interface TournamentState {
  readonly setup: TournamentSetup;
  readonly table: Table;
  readonly seat: number;
  readonly squidgeOff: SquidgeOff | null;
  /** The winner of the squidge-off, whose turn ends each round. */
  readonly starter: number;
  readonly elapsed: number;
  /** Null in the timed period; 0 while play runs on to the starter's turn; then 1 to 5. */
  readonly round: number | null;
  readonly turnNumber: number;
  readonly lastPotTurn: number;
  readonly shotsLeft: number;
  readonly isExtraShot: boolean;
  /** The colours that owe a shot. */
  readonly forfeits: readonly number[];
  readonly skipped: readonly Skip[];
  readonly squopUp: SquopUp | null;
  readonly freeShot: { readonly nominated: number | null } | null;
  /** In order. Colours that went out in the same shot share an entry. */
  readonly pottedOut: readonly (readonly number[])[];
  readonly ending: Ending | null;
}

/** Blue and red are side 0; green and yellow are side 1. */
export function sideOf(seat: number): number {
  return seat % 2;
}

export function seatsOf(side: number): number[] {
  return [side, side + 2];
}

export function sideName(side: number): string {
  return listOf(seatsOf(side).map(colourOf));
}

export function canPlay(table: Table, seat: number): boolean {
  return playableOf(table, seat).length > 0;
}

export function sideCanPlay(table: Table, side: number): boolean {
  return seatsOf(side).some((seat) => canPlay(table, seat));
}
