import type { Ending, Player, Skip } from "../rule-set.ts";
import type { Table } from "../table.ts";

export const FIGURES = ["circle", "square"] as const;
export type FigureName = (typeof FIGURES)[number];

export interface ParlourSetup {
  readonly rules: "1890";
  readonly seed: number;
  /** Clockwise round the first table, then round the second, and so on. */
  readonly players: readonly Player[];
  /** Whether players who sit opposite are partners. */
  readonly partners: boolean;
  /** 0 is the base game. */
  readonly variation: 0 | 1 | 2 | 3 | 4;
  /** For variation 4: the figure on the cloth, and each player's number of shots. */
  readonly figure: FigureName;
  readonly shots: number;
  /** More than one table makes a progressive game, in which every table plays `sittings` games. */
  readonly tables: number;
  readonly sittings: number;
}

/** The indices, in the set-up's `players`, of one player or of two partners. */
export type Team = readonly number[];

export interface Progress {
  /** Both count from 0, and table 0 is the head table. */
  readonly sitting: number;
  readonly table: number;
  /** The teams at each table, by side. */
  readonly seating: readonly (readonly Team[])[];
  /** For each table that has finished this sitting, the sides that came first and last. */
  readonly finished: readonly { readonly first: number; readonly last: number }[];
  /** Games won, by player. A shared win is split. */
  readonly wins: readonly number[];
}

export interface ParlourState {
  readonly setup: ParlourSetup;
  readonly table: Table;
  readonly seat: number;
  readonly turnNumber: number;
  readonly lastPotTurn: number;
  readonly isExtraShot: boolean;
  readonly skipped: readonly Skip[];
  /** Variation 2: counters sent back to the line, and the turn in which each was. */
  readonly returned: readonly { readonly id: number; readonly turn: number }[];
  /** Variation 3: counters in the ring that anyone may play. */
  readonly open: readonly number[];
  readonly progress: Progress;
  readonly ending: Ending | null;
}

export function seatCount(setup: ParlourSetup): number {
  return setup.players.length / setup.tables;
}

export function sideCount(setup: ParlourSetup): number {
  return seatCount(setup) / (setup.partners ? 2 : 1);
}

/** Partners sit opposite, so their seats are equal modulo the number of sides. */
export function parlourSideOf(setup: ParlourSetup, seat: number): number {
  return seat % sideCount(setup);
}

export function parlourSeatsOf(setup: ParlourSetup, side: number): number[] {
  return setup.partners ? [side, side + sideCount(setup)] : [side];
}

export function playerAt({ setup, progress }: ParlourState, seat: number): number {
  const team = progress.seating[progress.table]![parlourSideOf(setup, seat)]!;
  return team[Math.floor(seat / sideCount(setup))]!;
}

export function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
