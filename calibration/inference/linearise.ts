/**
 * Reduces a row to what it says of the parameters.
 *
 * At the row's best unknowns its standardised readings are r = A·δunknowns + J·δparameters + noise. Rotating the
 * readings until A is triangular keeps the noise white, and leaves equations that the unknowns do not enter.
 * A random effect is an unknown too, but is drawn from around a mean, so the combination that measures it gives one
 * more equation: "this row's effect, less the mean", whose error includes the scatter.
 */
import type { Block, DataRow, Effect, Equation, Linearised, Noise, Unknown } from "./problem.ts";
import { rowSolverFor, type RowProblem, type RowSolver } from "./row-solver.ts";
import { addScaled, rowDot, zeros } from "./vectors.ts";

/** The model at a point, and a small step from it along each parameter. */
export interface Neighbourhood {
  readonly point: readonly number[];
  readonly noise: Noise;
  readonly state: unknown;
  readonly probes: readonly { readonly state: unknown; readonly step: number }[];
  /** For each condition. */
  readonly means: readonly number[];
  readonly meanSlopes: readonly Column[];
}

/** Slopes along one coordinate. */
interface Column {
  readonly slot: number;
  readonly slopes: readonly number[];
}

const DIFFERENCE_STEP = 1e-6;
/** Stands in for a scatter of zero, as a share of the effect's typical size. */
const LEAST_SCATTER = 1e-6;
/** In its own sds. An effect smaller than this is too near zero to show what share of it a shared error takes. */
const NO_EFFECT = 1e-3;
/** A column that keeps less than this share of its length is a combination of those before it. */
const DEPENDENT = 1e-5;

export function neighbourhoodOf({
  problem,
  point,
  noise,
}: Pick<Linearised, "problem" | "point" | "noise">): Neighbourhood {
  const state = problem.stateAt(point);
  const probes = problem.bounds.map(([, high], slot) => {
    const step = point[slot]! + DIFFERENCE_STEP < high ? DIFFERENCE_STEP : -DIFFERENCE_STEP;
    return { step, state: problem.stateAt(point.with(slot, point[slot]! + step)) };
  });
  const means = problem.effects.means(state);
  const meanSlopes = problem.effects.reads.map((slot) => {
    const probe = probes[slot]!;
    const moved = problem.effects.means(probe.state);
    return { slot, slopes: moved.map((mean, condition) => (mean - means[condition]!) / probe.step) };
  });
  return { point, noise, state, probes, means, meanSlopes };
}

/** Every row at the fit's point, starting from its blocks if it has any. Null if any row has no prediction there. */
export function lineariseAll<Row extends DataRow>(fit: Linearised<Row>): Block<Row>[] | null {
  const around = neighbourhoodOf(fit);
  const blocks: Block<Row>[] = [];
  for (const [index, row] of fit.problem.rows.entries()) {
    const block = linearise(row, around, fit.blocks[index]?.unknowns);
    if (block === null) return null;
    blocks.push(block);
  }
  return blocks;
}

/** Null where the model has no prediction for the row. `warm` is where to start the search for its unknowns. */
export function linearise<Row extends DataRow>(
  row: Row,
  around: Neighbourhood,
  warm?: readonly number[],
): Block<Row> | null {
  const problem = new Residuals(row, around);
  const solver = rowSolverFor(problem);
  if (!(warm && solver.solve(problem, warm)) && !solver.solve(problem, row.start(around.state))) return null;
  const count = row.readings.length;
  const residuals = copyOf(solver.residuals, count);
  const unknowns = copyOf(solver.values, row.unknowns.length);
  const slopes = row.unknowns.map((_, index) => copyOf(solver.slopes[index]!, count));
  const columns = coordinateSlopes(row, problem, solver, around, residuals);
  const { spare, pivots } = triangulate(slopes, count);
  const { group, effect } = row;
  const equations: Equation[] = [];
  for (const mix of spare) {
    const residual = rowDot(mix, residuals);
    equations.push({ residual, slopes: combined(columns, mix, around), sd: 1, group, condition: null, mix });
  }
  const pivot = effect === null ? undefined : pivots[effect.unknown];
  if (effect !== null && pivot !== undefined) {
    const { unknown, condition } = effect;
    const sd = 1 / rowDot(pivot, slopes[unknown]!);
    const mix = zeros(count);
    addScaled(mix, pivot, sd);
    const along = combined(columns, mix, around);
    for (const { slot, slopes: ofMeans } of around.meanSlopes) along[slot]! += ofMeans[condition]!;
    if (effect.regression) for (const { slot, slope } of effect.regression.terms) along[slot]! += slope;
    const residual = rowDot(mix, residuals) + unknowns[unknown]! - meanOf(effect, around);
    const equation = { residual, slopes: along, sd: Math.abs(sd), group, condition, mix };
    equations.push(
      row.shared.length === 0 ? equation : asMeasured(equation, row, unknowns[unknown]!, around),
    );
  }
  return { row, unknowns, residuals, equations };
}

function meanOf(
  { condition, regression }: Effect,
  { means, point }: Pick<Neighbourhood, "means" | "point">,
): number {
  const mean = means[condition]!;
  if (regression === undefined) return mean;
  return regression.terms.reduce(
    (sum, { slot, slope }) => sum + slope * point[slot]!,
    mean + regression.known,
  );
}

/**
 * A shared error scales every row's effect, and so their spread too. Left like that, the fit would shrink the effects
 * to make them agree, by more the more rows it had (D'Agostini's bias). So the equation scales the mean instead, and
 * compares it with the effect as it was measured.
 */
function asMeasured(equation: Equation, row: DataRow, effect: number, around: Neighbourhood): Equation {
  if (Math.abs(effect) < NO_EFFECT * equation.sd) return equation;
  const slopes = [...equation.slopes];
  let logScale = 0;
  for (const { slot } of row.shared) {
    const share = slopes[slot]! / effect;
    slopes[slot] = share * meanOf(row.effect!, around);
    logScale += share * around.point[slot]!;
  }
  const scale = Math.exp(logScale);
  return {
    ...equation,
    residual: scale * equation.residual,
    slopes: slopes.map((slope) => scale * slope),
    sd: scale * equation.sd,
    mix: equation.mix.map((share) => scale * share),
  };
}

/** A row's standardised readings, and then how far its random effect lies from the mean. */
class Residuals implements RowProblem {
  readonly unknowns: readonly Unknown[];
  readonly count: number;
  /** For each reading, the factor that the shared errors put on it. Null if there are none. */
  readonly stretch: number[] | null = null;
  private readonly row: DataRow;
  private readonly state: unknown;
  private readonly mean: number = 0;
  private readonly scatter: number = 0;

  constructor(row: DataRow, around: Neighbourhood) {
    const { state, point, noise } = around;
    const { readings, unknowns, effect, shared } = row;
    this.row = row;
    this.state = state;
    this.unknowns = unknowns;
    this.count = readings.length + Number(effect !== null);
    if (effect !== null) {
      this.mean = meanOf(effect, around);
      // The readings keep their stated sds here, so widening them is the same as narrowing the scatter.
      const scatter = noise.effectSds[effect.condition]! / noise.widening[row.group]!;
      this.scatter = Math.max(scatter, LEAST_SCATTER * unknowns[effect.unknown]!.size);
    }
    if (shared.length > 0) {
      const logs = zeros(readings.length);
      for (const { slot, shares } of shared) addScaled(logs, shares, point[slot]!);
      this.stretch = logs.map(Math.exp);
    }
  }

  residuals(values: Float64Array, into: Float64Array, state = this.state): boolean {
    const { row, stretch } = this;
    const { readings, effect } = row;
    if (!row.predict(state, values, into)) return false;
    for (let index = 0; index < readings.length; index++) {
      const { value, sd } = readings[index]!;
      into[index] = (value - (stretch === null ? into[index]! : into[index]! * stretch[index]!)) / sd;
    }
    if (effect !== null) into[readings.length] = (this.mean - values[effect.unknown]!) / this.scatter;
    return true;
  }
}

/** How fast each coordinate lowers each residual. */
function coordinateSlopes(
  { reads, shared, readings }: DataRow,
  problem: Residuals,
  { values, trial }: RowSolver,
  { probes }: Neighbourhood,
  residuals: readonly number[],
): Column[] {
  const columns: Column[] = [];
  for (const slot of reads) {
    const { state, step } = probes[slot]!;
    if (!problem.residuals(values, trial, state)) continue;
    const slopes = zeros(residuals.length);
    for (let index = 0; index < slopes.length; index++)
      slopes[index] = (residuals[index]! - trial[index]!) / step;
    columns.push({ slot, slopes });
  }
  for (const { slot, shares } of shared) {
    const slopes = readings.map(({ value, sd }, index) => shares[index]! * (value / sd - residuals[index]!));
    columns.push({ slot, slopes });
  }
  return columns;
}

function combined(columns: readonly Column[], mix: readonly number[], { point }: Neighbourhood): number[] {
  const sums = zeros(point.length);
  for (const { slot, slopes } of columns) sums[slot] = rowDot(mix, slopes);
  return sums;
}

function copyOf(source: Float64Array, count: number): number[] {
  const copy = zeros(count);
  for (let index = 0; index < count; index++) copy[index] = source[index]!;
  return copy;
}

/**
 * Givens rotations of `count` readings, given each unknown's slopes. Each unknown that the row can see takes one
 * combination of the readings, its pivot, which no earlier unknown enters. The spare combinations do not depend on
 * any of the unknowns.
 */
export function triangulate(
  columns: readonly (readonly number[])[],
  count: number,
): { pivots: (number[] | undefined)[]; spare: number[][] } {
  const spare: number[][] = [];
  for (let index = 0; index < count; index++) {
    spare.push(zeros(count));
    spare[index]![index] = 1;
  }
  return { pivots: columns.map((column) => takePivot(spare, column)), spare };
}

function takePivot(spare: number[][], column: readonly number[]): number[] | undefined {
  const shares = zeros(spare.length);
  let whole = 0;
  let seen = 0;
  for (let at = 0; at < column.length; at++) whole += column[at]! * column[at]!;
  for (let index = 0; index < spare.length; index++) {
    const mix = spare[index]!;
    let share = 0;
    for (let at = 0; at < mix.length; at++) share += mix[at]! * column[at]!;
    shares[index] = share;
    seen += share * share;
  }
  if (!(seen > DEPENDENT ** 2 * whole)) return undefined;
  const pivot = spare.pop()!;
  let gathered = shares[spare.length]!;
  for (let index = 0; index < spare.length; index++) {
    const share = shares[index]!;
    const length = Math.sqrt(gathered * gathered + share * share);
    if (share !== 0 || gathered < 0) rotate(pivot, spare[index]!, gathered / length, share / length);
    gathered = length;
  }
  return pivot;
}

function rotate(first: number[], second: number[], cosine: number, sine: number): void {
  for (let index = 0; index < first.length; index++) {
    const kept = first[index]!;
    first[index] = cosine * kept + sine * second[index]!;
    second[index] = cosine * second[index]! - sine * kept;
  }
}
