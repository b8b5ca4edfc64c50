/**
 * What the code in this folder fits: rows of readings, each with a few unknowns of its own, that share some parameters.
 *
 * It works in coordinates where every prior is a standard normal. A point holds one coordinate for each parameter, and
 * then one for each error that rows share, and for each regression slope. A `state` is whatever the caller's model works out once from a point, and
 * is only passed back to it.
 */

export type Interval = readonly [low: number, high: number];

/** Something true of one row that no instrument read exactly. */
export interface Unknown {
  readonly lower: number;
  readonly upper: number;
  /** A typical size, for difference steps. */
  readonly size: number;
}

/** An error that acts on many rows alike, and so does not average away. */
export interface SharedError {
  readonly slot: number;
  /** For each reading, the share of itself by which it is too large when the error is one sd out. */
  readonly shares: readonly number[];
}

export interface Effect {
  readonly unknown: number;
  readonly condition: number;
  /** Moves this row's mean from its condition's: by a known amount, and along coordinates that are regression slopes. */
  readonly regression?: {
    readonly known: number;
    readonly terms: readonly { readonly slot: number; readonly slope: number }[];
  };
}

export interface DataRow {
  /** The rows of a group have their stated errors widened together. Groups count from 0. */
  readonly group: number;
  readonly readings: readonly { readonly value: number; readonly sd: number }[];
  readonly unknowns: readonly Unknown[];
  /** The slots of the parameters that its predictions depend on. */
  readonly reads: readonly number[];
  readonly shared: readonly SharedError[];
  /** The one unknown, if any, that is a random effect: drawn from around the mean of the row's condition. */
  readonly effect: Effect | null;
  /** The one reading, if any, that is counted, and so may be out by a whole step. */
  readonly counted: { readonly reading: number; readonly step: number } | null;
  start(state: unknown): number[];
  /** Writes one value for each reading. False where the model has none. */
  predict(state: unknown, unknowns: Float64Array, into: Float64Array): boolean;
}

/** A parameter of the random effects' sds. It sets errors and not predictions, so it is estimated apart from the rest. */
export interface Scatter {
  /** The lower bound is above zero, which would be an infinite weight. */
  readonly bounds: Interval;
  /** The sd of its logarithm under the prior. */
  readonly priorSd: number;
  priorCentre(point: readonly number[]): number;
}

/** Means and sds are given for every condition, in order. */
export interface RandomEffects {
  readonly scatters: readonly Scatter[];
  /** The slots of the parameters that the means depend on. */
  readonly reads: readonly number[];
  means(state: unknown): number[];
  sds(scatters: readonly number[]): number[];
}

export interface Problem<Row extends DataRow = DataRow> {
  /** One for each parameter. */
  readonly bounds: readonly Interval[];
  readonly rows: readonly Row[];
  readonly effects: RandomEffects;
  /** Which of the scatters to estimate. */
  readonly estimated: readonly number[];
  /** Weigh each row by the chance that it is sound. */
  readonly robust: boolean;
  stateAt(point: readonly number[]): unknown;
}

/** How large the errors are taken to be. */
export interface Noise {
  /** For each group, the factor on its stated sds. */
  readonly widening: readonly number[];
  readonly scatters: readonly number[];
  /** For each condition, the random effect's sd at those scatters. */
  readonly effectSds: readonly number[];
}

export function noiseOf(
  effects: RandomEffects,
  widening: readonly number[],
  scatters: readonly number[],
): Noise {
  return { widening, scatters, effectSds: effects.sds(scatters) };
}

/** After a step δ of the coordinates, the residual is `residual` − `slopes`·δ. */
export interface Equation {
  readonly residual: number;
  readonly slopes: readonly number[];
  /** From the stated errors alone. */
  readonly sd: number;
  readonly group: number;
  /** For the equation of a random effect, the condition whose scatter adds to the error. Otherwise null. */
  readonly condition: number | null;
  /** How much of each standardised reading it holds. */
  readonly mix: readonly number[];
}

export function varianceOf({ sd, group, condition }: Equation, noise: Noise): number {
  return (sd * noise.widening[group]!) ** 2 + (condition === null ? 0 : noise.effectSds[condition]! ** 2);
}

/** A row, solved for its own unknowns and reduced to what it says of the parameters. */
export interface Block<Row extends DataRow = DataRow> {
  readonly row: Row;
  readonly unknowns: readonly number[];
  /** (measured − predicted)/stated sd, for each reading. */
  readonly residuals: readonly number[];
  /** That of the random effect, if the row measures it, comes last. */
  readonly equations: readonly Equation[];
}

export function effectEquation({ equations }: Block): Equation | undefined {
  const last = equations.at(-1);
  return last?.condition === null ? undefined : last;
}

/** A problem, linearised at a point. With no blocks, it is somewhere to start. */
export interface Linearised<Row extends DataRow = DataRow> {
  readonly problem: Problem<Row>;
  readonly point: readonly number[];
  /** Which coordinates the fit may move. */
  readonly free: readonly boolean[];
  readonly blocks: readonly Block<Row>[];
  /** How much each block counts, from 0 to 1. */
  readonly weights: readonly number[];
  readonly noise: Noise;
}

/** A parameter is determined when the rows alone give it an sd under this share of its prior's. */
export const DETERMINED_BELOW = 0.5;
