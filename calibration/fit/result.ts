/** What goes into a fit and what comes out. All of it is plain data in SI units, and every number is finite. */
import type { Constants, ConstantUnit, FeltModel, FittedName, FlightModel } from "../../engine/constants.ts";
import type { Laws } from "../../engine/laws/own-laws.ts";
import type { Provenance } from "../../engine/provenance.ts";
import type { FittedHand } from "../hand/summary.ts";
import type { DisplayUnit } from "../display.ts";
import type { Interval } from "../inference/problem.ts";
import type { Covariance, FittedSheet, Misfit } from "../profile/profile.ts";
import type { Quantity, Row, RowKind, Warning } from "../sheet/row.ts";

export interface FitOptions {
  /** The profile's, unless given. */
  readonly model?: FlightModel;
  /** The felt's law. The profile's, unless given. */
  readonly felt?: FeltModel;
  /** Constants to hold: at a value, or with `null` at the profile's. */
  readonly fix?: Readonly<Partial<Record<FittedName, number | null>>>;
  /** Calibrated constants to refit even though today's rows cannot determine them. */
  readonly free?: readonly FittedName[];
  /** Give less weight to rows that lie far from the rest. */
  readonly robust?: boolean;
  /** The relative sd of the ruler, for each sheet that does not state its own. */
  readonly rulerError?: number;
  /** Fit the other flight model too, and compare them. On unless `false`; it costs more than the fit itself. */
  readonly compareModels?: boolean;
  /** Told the share of the hand's simulated shots that is done, since they take a second or more. */
  readonly onProgress?: (share: number) => void;
  /** Columns whose values split the rows into groups, each with constants of its own. */
  readonly by?: readonly string[];
  /** Numeric columns, or quantities of a shot, against which to fit the offsets' slopes. */
  readonly trend?: readonly string[];
  /** In place of the built-in laws. */
  readonly laws?: Laws;
}

export type Status = "determined" | "undetermined" | "fixed" | "at-bound";

/** `closed`: the rows set this end. `bound`: the constant's allowed range does. `open`: only the prior does. */
export type IntervalEnd = "closed" | "bound" | "open";

export type { Interval };

export interface FittedConstant {
  readonly value: number;
  /** Zero only for a constant that was fixed with no known error. */
  readonly sd: number;
  readonly interval95: Interval;
  readonly intervalEnds: readonly [low: IntervalEnd, high: IntervalEnd];
  readonly unit: ConstantUnit;
  readonly status: Status;
  readonly provenance: Provenance;
  /** Where the value came from: today's rows, the profile, the `fix` option, or the profile's η/K. */
  readonly origin: "rows" | "profile" | "option" | "ratio";
  /** What a profile records as its source. */
  readonly source: string;
  /** Why it has this status, and what to measure if it is not determined. */
  readonly explanation: string;
  /** What a determined value rests on that may be wrong. The explanation ends with it too. */
  readonly caveat?: string;
}

/** A combination of constants that the rows fix, even where they cannot fix its parts. */
export interface Combination {
  /** η/K, in m/Pa. */
  readonly name: "returnPerStiffness" | "offsetAtTilt";
  /** For `offsetAtTilt`: the one tilt at which all the shots were played. */
  readonly tilt?: number;
  readonly value: number;
  readonly sd: number;
  readonly provenance: Provenance;
  readonly source: string;
  readonly explanation: string;
}

/** One measured quantity of one row. */
export interface Reading {
  readonly quantity: Quantity;
  readonly measured: number;
  /** As stated, times the widening factor of its kind. */
  readonly sd: number;
  /** By the engine, at the row's own fitted unknowns. */
  readonly predicted: number;
  /** (measured − predicted)/sd. */
  readonly residual: number;
  /** Measured, less what everything else predicts of it. Null where nothing else can predict it. */
  readonly leaveOneOut: { readonly error: number; readonly sd: number } | null;
}

/** A shot's own unknowns, as fitted. Backspin is a negative spin, from a positive offset. */
export interface FittedLaunch {
  readonly speed: number;
  readonly elevation: number;
  readonly spin: number;
  readonly offset: number;
}

export interface FittedRow {
  readonly row: Row;
  /** An `uninformative` row says nothing of any constant. */
  readonly use: "fitted" | "excluded" | "uninformative";
  /** Why it is excluded, or what to add to it. */
  readonly reason?: string;
  /** Null unless it is a shot that took part in the fit. */
  readonly launch: FittedLaunch | null;
  /** Empty for a row that took no part in the fit. */
  readonly readings: readonly Reading[];
  /** Below 1 only under the robust loss. */
  readonly weight: number;
  readonly outlier: boolean;
}

export interface Outlier {
  readonly id: string;
  /** The reading most at odds with the rest. */
  readonly quantity: Quantity;
  readonly cause: "half-turn" | "wrong-unit" | "wrong-wink" | "wrong-tilt" | "unknown";
  /** The value of that reading that would fit, for a half turn or a wrong unit. */
  readonly suggested: number | null;
  readonly message: string;
}

/** The root mean square of the leave-one-out errors of one quantity, and of the sds expected of them. */
export interface PredictionError {
  readonly kind: RowKind;
  readonly quantity: Quantity;
  readonly count: number;
  readonly rms: number;
  readonly expectedRms: number;
}

export interface Advice {
  readonly code: string;
  /** "Drop a wink flat from 20 cm five times, and note each rebound". */
  readonly action: string;
  /** The constant that gains most, with its sd now and as expected afterwards. */
  readonly constant: FittedName;
  readonly sdNow: number;
  readonly sdAfter: number;
  /** The action and its gain in one sentence. */
  readonly message: string;
  /** The rows to measure, holding the values expected and the sds assumed. */
  readonly rows: readonly Row[];
}

export interface ModelScore {
  readonly aic: number;
  readonly chiSquare: number;
  readonly degreesOfFreedom: number;
}

export interface FeltComparison {
  readonly linear: ModelScore;
  readonly power: ModelScore;
  /** The law with the lower AIC. */
  readonly preferred: FeltModel;
  /** Whether the difference is large enough to act on. */
  readonly decisive: boolean;
  /** As the power law has them. */
  readonly feltExponent: { readonly value: number; readonly sd: number };
  readonly feltStiffness: { readonly value: number; readonly sd: number };
  readonly message: string;
}

export interface ModelComparison {
  readonly vacuum: ModelScore;
  readonly air: ModelScore;
  /** The model with the lower AIC. */
  readonly preferred: FlightModel;
  /** Whether the difference is large enough to act on. */
  readonly decisive: boolean;
  readonly dragCoefficient: { readonly value: number; readonly sd: number };
  /** How many shots were compared: a very long sheet is thinned evenly. */
  readonly shots: number;
  readonly message: string;
}

/** The rows that have the same values in the columns of the `by` option. */
export interface FittedGroup {
  /** Under each column's name as the option gives it, and "" for a blank. A felt's group has only the columns that split the felt. */
  readonly by: Readonly<Record<string, string>>;
  /** How many rows inform its constants. */
  readonly rows: number;
  /** Only those that its rows inform, and that it does not share with every other group. */
  readonly constants: Readonly<Partial<Record<FittedName, FittedConstant>>>;
  /** Absent unless its tallies, stops or series inform the hand. */
  readonly hand?: FittedHand;
}

/** Tallies fix only the hand's overall steadiness, so that is what they are compared on. */
export type Compared = FittedName | "steadiness";

/** Does one constant differ between groups that are alike in every column but this one? */
export interface GroupTest {
  readonly column: string;
  readonly constant: Compared;
  /** The chance of so large a difference if there were none. Null where the column changes only with another. */
  readonly pValue: number | null;
  /** At 5%, allowing for how many tests were made. */
  readonly differs: boolean;
  /** Columns that could as well be the cause. */
  readonly confoundedWith: readonly string[];
  readonly message: string;
}

/** How an offset changes with a column, within groups if there are any. */
export interface Trend {
  readonly column: string;
  readonly constant: FittedName;
  /** Per unit of a sheet's own column as it was typed, or per SI unit of a quantity. */
  readonly slope: number;
  readonly sd: number;
  readonly interval95: Interval;
  /** The chance of so steep a slope if there were none. */
  readonly pValue: number;
  /** `calibrated` unless its rows are weaker than that, or something else may account for it. */
  readonly provenance: Provenance;
  /** How people read the column. A sheet's own has no symbol, and a size of 1. */
  readonly columnUnit: DisplayUnit;
  /** The line passes through the column's mean and the offset there. */
  readonly centre: readonly [x: number, offset: number];
  /** Each shot's offset, less what its group and any other trend account for. */
  readonly points: readonly { readonly id: string; readonly x: number; readonly offset: number }[];
  readonly message: string;
}

export type Estimates = Readonly<Record<FittedName, FittedConstant>>;

export interface FitResult {
  /** A fit that did not converge must never be written. */
  readonly converged: boolean;
  readonly model: FlightModel;
  readonly robust: boolean;
  /** Of the rows alone, with their sds as stated and the scatter as fitted. */
  readonly chiSquare: number;
  readonly degreesOfFreedom: number;
  /** The constants to show, in order. The drag coefficient is among them only in the air model. */
  readonly names: readonly FittedName[];
  readonly constants: Estimates;
  /** What the engine would play by once this fit is written. */
  readonly engine: Constants;
  readonly covariance: Covariance;
  readonly combinations: readonly Combination[];
  /** The factor by which each kind's stated sds were widened; 1 where they were not. */
  readonly widening: Readonly<Record<RowKind, number>>;
  /** Every row of every sheet, in order. */
  readonly rows: readonly FittedRow[];
  readonly outliers: readonly Outlier[];
  readonly predictionErrors: readonly PredictionError[];
  /** Best first. */
  readonly advice: readonly Advice[];
  /** Null if it was turned off, or if no shot can tell the models apart. */
  readonly modelComparison: ModelComparison | null;
  /** For a fit to the power law, and for a linear one whose rows hint at it. */
  readonly feltComparison?: FeltComparison;
  /** The warnings that the model does not fit, which a profile keeps. */
  readonly misfits?: readonly Misfit[];
  /** The share of the forces that were measured on large winks. Absent if there are none. */
  readonly largeShare?: number;
  /** Absent unless tallies, stops or a series inform the hand. */
  readonly hand?: FittedHand;
  /** With the `by` option. `constants` stays the fit of all the rows as one. */
  readonly groups?: readonly FittedGroup[];
  readonly groupTests?: readonly GroupTest[];
  /** With the `trend` option. */
  readonly trends?: readonly Trend[];
  readonly restsOnReconstructed: boolean;
  readonly sheets: readonly FittedSheet[];
  /** The fit's own warnings, then the sheets' notices. */
  readonly warnings: readonly Warning[];
}

/** From the rows alone, without priors, so an end is open where the rows set no limit. */
export interface ProfileInterval {
  readonly name: FittedName;
  /** An open end stands at the constant's bound. */
  readonly interval95: Interval;
  readonly intervalEnds: readonly [low: IntervalEnd, high: IntervalEnd];
  /** The rise in χ² that marks the interval's ends. It exceeds 3.84 where the scatter is itself unsure. */
  readonly threshold: number;
  /** The rise in χ² with this constant held and the others refitted, in order of value. */
  readonly curve: readonly { readonly value: number; readonly deltaChiSquare: number }[];
}

/** Joint regions of two constants, with priors, cut off at the bounds. */
export interface Contour {
  readonly names: readonly [x: FittedName, y: FittedName];
  readonly best: readonly [x: number, y: number];
  /** Each outline ends on its first point. */
  readonly levels: readonly {
    readonly probability: number;
    readonly outline: readonly (readonly [x: number, y: number])[];
  }[];
}

/** The constants fitted to one resampled sheet, or null if that fit did not converge. */
export type Replicate = Readonly<Partial<Record<FittedName, number>>> | null;

export interface BootstrapResult {
  readonly seed: number;
  readonly replicates: number;
  readonly failed: number;
  /** Only the constants that today's rows inform. */
  readonly constants: Readonly<
    Partial<
      Record<
        FittedName,
        { readonly sd: number; readonly interval95: Interval; readonly values: readonly number[] }
      >
    >
  >;
}

export interface SheetDifference {
  readonly name: FittedName | "returnPerStiffness";
  readonly first: { readonly value: number; readonly sd: number };
  readonly second: { readonly value: number; readonly sd: number };
  /** Second less first, in sds of that difference. */
  readonly sigmas: number;
  /** By more than the noise, allowing for how many constants were compared. */
  readonly differs: boolean;
  readonly message: string;
}

export interface SheetComparison {
  readonly first: FitResult;
  readonly second: FitResult;
  /** One for each constant that both sheets determine. */
  readonly differences: readonly SheetDifference[];
  readonly differs: boolean;
  readonly message: string;
}
