import type { Provenance } from "../../engine/provenance.ts";
import { countOf, listOf } from "../../engine/words.ts";
import type { Kind, Observation } from "../kinds/kind.ts";
import { KINDS } from "../kinds/registry.ts";

export type { Measurement } from "../kinds/quantity.ts";

export type RowKind = keyof typeof KINDS;
export type Quantity = { [Name in RowKind]: keyof (typeof KINDS)[Name]["quantities"] }[RowKind];

export const ROW_KINDS = Object.keys(KINDS) as readonly RowKind[];

export function kindOf(name: RowKind): Kind {
  return KINDS[name];
}

export function mapKinds<T>(valueOf: (kind: RowKind, index: number) => T): Record<RowKind, T> {
  return Object.fromEntries(ROW_KINDS.map((kind, index) => [kind, valueOf(kind, index)])) as Record<
    RowKind,
    T
  >;
}

export const KIND_QUANTITIES = mapKinds((kind) => Object.keys(KINDS[kind].quantities) as readonly Quantity[]);

/** The kinds that record how a player fared, and no reading that the mat would predict. */
export function isTallyOrStop(kind: RowKind): boolean {
  return kind === "tally" || kind === "stop";
}

/** A tally, a stop, or a shot of a series. */
export function showsHand({ kind, series }: Row): boolean {
  return isTallyOrStop(kind) || (kind === "shot" && series !== undefined);
}

/** How the reason starts when a row is excluded because of its track, and not by the user. */
export const SUSPECT_TRACK = "Suspect track.";

/** What was guessed, or went unchecked, in making a row. No constant is `calibrated` on one. */
export const DOUBTS = ["guessed-tilt", "assumed-unit", "wink-size", "unchecked-scale"] as const;
export type RowDoubt = (typeof DOUBTS)[number];

export interface Row extends Observation<Quantity> {
  /** Unique among the rows of one fit. */
  readonly id: string;
  readonly file: string;
  readonly line: number;
  readonly kind: RowKind;
  /** Names the rows that were measured together, such as those of one clip, and so share errors. */
  readonly batch?: string;
  readonly doubts?: readonly RowDoubt[];
  /** Whether a filmed shot went into the pot, where that could be seen. */
  readonly potted?: boolean;
  /** The sheet's own columns, by their headers, as typed. Blank cells are left out. */
  readonly columns?: Readonly<Record<string, string>>;
  readonly provenance: Provenance;
  readonly source?: string;
  readonly note?: string;
  /** Why the row is left out of the fit. */
  readonly exclude?: string;
}

/** The headers of the sheets' own columns, in the order in which they are first filled. */
export function ownColumnNames(rows: readonly Row[]): string[] {
  return [...new Set(rows.flatMap(({ columns = {} }) => Object.keys(columns)))];
}

/** A header may be any text, "constructor" included. */
export function ownCell({ columns }: Row, name: string): string | undefined {
  return columns !== undefined && Object.hasOwn(columns, name) ? columns[name] : undefined;
}

/** "3 shots, 1 drop and 2 presses". */
export function describeRows(rows: readonly Row[]): string {
  const counts = ROW_KINDS.flatMap((kind) => {
    const count = rows.filter((row) => row.kind === kind).length;
    return count === 0 ? [] : countOf(count, kind, KINDS[kind].plural);
  });
  return counts.length === 0 ? "no rows" : listOf(counts);
}

/** Something a user should know, in words they can act on. `rows` holds ids. */
export interface Warning {
  readonly code: string;
  readonly message: string;
  readonly rows: readonly string[];
  /** For a notice about columns, their headers. */
  readonly columns?: readonly string[];
}

export interface Sheet {
  readonly file: string;
  /** Of the bytes as they were read. */
  readonly sha256: string;
  readonly rows: readonly Row[];
  readonly notices: readonly Warning[];
  /** The relative sd of a ruler's scale, shared by every length and speed on the sheet. */
  readonly rulerError?: number;
}
