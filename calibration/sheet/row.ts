import type { Provenance } from "../../engine/provenance.ts";
import type { WinkSize } from "../../engine/wink.ts";

export const KIND_QUANTITIES = {
  shot: ["force", "elevation", "speed", "spin", "range", "apex", "flightTime", "rotation"],
  drop: ["dropHeight", "reboundHeight"],
  press: ["load", "depth", "diameter"],
  slide: ["speed", "slideDistance", "slipAngle"],
} as const;

export type RowKind = keyof typeof KIND_QUANTITIES;
export const ROW_KINDS = Object.keys(KIND_QUANTITIES) as readonly RowKind[];
export type Quantity = (typeof KIND_QUANTITIES)[RowKind][number];

/** In SI units, with angles in radians. */
export interface Measurement {
  readonly value: number;
  readonly sd: number;
  /** The sheet gave no sd, so the default for the quantity applies. */
  readonly defaultSd?: true;
  /**
   * Errors that every row of the same `batch` shares, by name, such as "scale": how far this reading moves, with its
   * sign, when that error is one sd out. Errors of different names are independent. `sd` leaves them out.
   */
  readonly shared?: Readonly<Record<string, number>>;
}

/** What was guessed, or went unchecked, in making a row. No constant is `calibrated` on one. */
export const DOUBTS = ["guessed-tilt", "assumed-unit", "wink-size", "unchecked-scale"] as const;
export type RowDoubt = (typeof DOUBTS)[number];

export interface Row {
  /** Unique among the rows of one fit. */
  readonly id: string;
  readonly file: string;
  readonly line: number;
  readonly kind: RowKind;
  readonly wink: WinkSize;
  /** 0 is squop-style and 1 is pot-style. Absent when the sheet does not say. */
  readonly tilt?: number;
  /** Exact, and measured from the centre's height at launch. */
  readonly landingHeight: number;
  readonly measured: Readonly<Partial<Record<Quantity, Measurement>>>;
  /** Names the rows that were measured together, such as those of one clip, and so share errors. */
  readonly batch?: string;
  readonly doubts?: readonly RowDoubt[];
  /** Whether a filmed shot went into the pot, where that could be seen. */
  readonly potted?: boolean;
  readonly provenance: Provenance;
  readonly source?: string;
  readonly note?: string;
  /** Why the row is left out of the fit. */
  readonly exclude?: string;
}

/** Something a user should know, in words they can act on. `rows` holds ids. */
export interface Warning {
  readonly code: string;
  readonly message: string;
  readonly rows: readonly string[];
}

export interface Sheet {
  readonly file: string;
  /** Of the bytes as they were read. */
  readonly sha256: string;
  readonly rows: readonly Row[];
  readonly notices: readonly Warning[];
  /** The relative sd of a ruler's scale, shared by every length on the sheet. */
  readonly rulerError?: number;
}
