/**
 * Reduces a row to what it says of the constants.
 *
 * At the row's best unknowns its standardised readings are r = A·δunknowns + J·δconstants + noise. Rotating the
 * readings until A is triangular keeps the noise white, and leaves equations that the unknowns do not enter.
 * A shot's offset is an unknown too, but a hand draws it from around the style's offset, so the line that measures
 * it gives one more equation: "this shot's offset, less the style's", whose error includes the scatter.
 */
import type { Constants } from "../../../engine/constants.ts";
import { offsetAt, offsetScatterAt } from "../../../engine/launch.ts";
import { dot, zeros } from "../../least-squares/vectors.ts";
import type { Quantity, RowKind } from "../../sheet/row.ts";
import { constantsAt, coordinateBounds, PARAMETERS, priorSdAt, SLOT } from "../parameters.ts";
import { worldOf, type Entry, type World } from "./row-model.ts";
import { OFFSET } from "./shot-model.ts";
import { solveRow, type RowSolution } from "./solve-row.ts";
import type { TrialTable } from "./trial-table.ts";

/** After a step δ of the coordinates, the residual is `residual` − `slopes`·δ. */
export interface Equation {
  readonly residual: number;
  readonly slopes: readonly number[];
  /** From the stated errors alone. */
  readonly sd: number;
  /** The tilt whose scatter adds to the error, for the equation of a shot's offset. Otherwise null. */
  readonly tilt: number | null;
  /** How much of each standardised reading it holds. */
  readonly mix: readonly number[];
}

export interface Block {
  readonly entry: Entry;
  readonly kind: RowKind;
  readonly unknowns: readonly number[];
  /** (measured − predicted)/stated sd, for each of the entry's quantities. */
  readonly residuals: readonly number[];
  readonly equations: readonly Equation[];
}

/** The engine at a point, and a small step from it along each constant. */
export interface Neighbourhood {
  readonly point: readonly number[];
  readonly world: World;
  readonly probes: readonly { readonly world: World; readonly step: number }[];
}

const DIFFERENCE_STEP = 1e-6;
/** A column that keeps less than this share of its length is a blend of those before it. */
const DEPENDENT = 1e-5;
/** Metres. A scatter of exactly zero would be an infinite weight. */
const LEAST_SCATTER = 1e-9;

/** What a ruler's scale error stretches. */
export const LENGTHS = new Set<Quantity>([
  "range",
  "apex",
  "dropHeight",
  "reboundHeight",
  "depth",
  "diameter",
  "slideDistance",
]);

export function neighbourhoodOf(
  base: Constants,
  trials: TrialTable,
  point: readonly number[],
): Neighbourhood {
  const probes = PARAMETERS.map((name, slot) => {
    const step =
      point[slot]! + DIFFERENCE_STEP < coordinateBounds(name)[1] ? DIFFERENCE_STEP : -DIFFERENCE_STEP;
    return { step, world: worldOf(constantsAt(base, point.with(slot, point[slot]! + step)), trials) };
  });
  return { point, probes, world: worldOf(constantsAt(base, point), trials) };
}

/** Null where the engine has no prediction for the row. `widening` weighs its readings against the scatter. */
export function linearise(
  entry: Entry,
  around: Neighbourhood,
  widening: number,
  warm?: readonly number[],
): Block | null {
  const solution = solveUnknowns(entry, around, widening, warm);
  if (solution === null) return null;
  const count = entry.quantities.length;
  const residuals = solution.residuals.slice(0, count);
  if (!residuals.every(Number.isFinite)) return null;
  const columns = constantSlopes(entry, around, solution.values, residuals);
  const equationOf = (mix: readonly number[]): { residual: number; slopes: number[] } => {
    const slopes = zeros(around.point.length);
    for (const { slot, column } of columns) slopes[slot] = dot(mix, column);
    return { residual: dot(mix, residuals), slopes };
  };
  const { spare, pivots } = triangulate(solution.slopes, count);
  const equations: Equation[] = spare.map((mix) => {
    const { residual, slopes } = equationOf(mix);
    return { residual, slopes, sd: 1, tilt: null, mix };
  });
  const tilt = tiltOf(entry);
  const pivot = pivots[OFFSET];
  if (tilt !== null && pivot !== undefined) {
    const sd = 1 / dot(pivot, solution.slopes[OFFSET]!);
    const mix = pivot.map((share) => share * sd);
    const { residual, slopes } = equationOf(mix);
    slopes[SLOT.squopOffset] = (1 - tilt) * priorSdAt("squopOffset", 0);
    slopes[SLOT.potOffset] = tilt * priorSdAt("potOffset", 0);
    const stray = solution.values[OFFSET]! - offsetAt(around.world.constants, tilt);
    equations.push({ residual: residual + stray, slopes, sd: Math.abs(sd), tilt, mix });
  }
  return { entry, kind: entry.row.kind, unknowns: solution.values, residuals, equations };
}

function tiltOf({ row }: Entry): number | null {
  return row.kind === "shot" ? (row.tilt ?? null) : null;
}

function solveUnknowns(
  entry: Entry,
  around: Neighbourhood,
  widening: number,
  warm?: readonly number[],
): RowSolution | null {
  const { world, point } = around;
  const tilt = tiltOf(entry);
  const usual = offsetAt(world.constants, tilt ?? 0);
  const scatter = Math.max(offsetScatterAt(world.constants, tilt ?? 0) / widening, LEAST_SCATTER);
  const problem = {
    unknowns: entry.model.unknowns,
    residuals(values: readonly number[]): number[] | null {
      const residuals = residualsAt(entry, world, point, values);
      if (tilt !== null) residuals?.push((usual - values[OFFSET]!) / scatter);
      return residuals;
    },
  };
  return (warm && solveRow(problem, warm)) ?? solveRow(problem, entry.model.start(world, entry.row));
}

function residualsAt(
  entry: Entry,
  world: World,
  point: readonly number[],
  values: readonly number[],
): number[] | null {
  const { row, quantities, readings, ruler } = entry;
  const predicted = entry.model.predict(world, row, quantities, values);
  if (predicted === null) return null;
  for (let index = 0; index < quantities.length; index++) {
    const { value, sd } = readings[index]!;
    const stretch =
      ruler !== null && LENGTHS.has(quantities[index]!) ? Math.exp(ruler.error * point[ruler.slot]!) : 1;
    predicted[index] = (value - stretch * predicted[index]!) / sd;
  }
  return predicted;
}

function constantSlopes(
  entry: Entry,
  { point, world, probes }: Neighbourhood,
  values: readonly number[],
  residuals: readonly number[],
): { slot: number; column: number[] }[] {
  const columnOf = (probed: readonly number[] | null, step: number): number[] =>
    residuals.map((residual, index) => (residual - (probed ?? residuals)[index]!) / step);
  const columns = entry.model.reads(world, entry.row).map((name) => {
    const probe = probes[SLOT[name]]!;
    return { slot: SLOT[name], column: columnOf(residualsAt(entry, probe.world, point, values), probe.step) };
  });
  if (entry.ruler !== null) {
    const { slot, error } = entry.ruler;
    const step = DIFFERENCE_STEP / error;
    columns.push({
      slot,
      column: columnOf(residualsAt(entry, world, point.with(slot, point[slot]! + step), values), step),
    });
  }
  return columns;
}

/**
 * Givens rotations of the first `count` readings. Each unknown that the row can see takes one blend of them, its pivot,
 * which no earlier unknown enters. The spare blends are blind to all the unknowns.
 */
function triangulate(
  columns: readonly (readonly number[])[],
  count: number,
): { pivots: (number[] | undefined)[]; spare: number[][] } {
  const spare: number[][] = [];
  for (let index = 0; index < count; index++) spare.push(zeros(count).fill(1, index, index + 1));
  const pivots = columns.map((column) => {
    const shares = spare.map((mix) => dot(mix, column));
    let whole = 0;
    for (let index = 0; index < count; index++) whole += column[index]! ** 2;
    if (!(dot(shares, shares) > DEPENDENT ** 2 * whole)) return undefined;
    const pivot = spare.pop()!;
    let gathered = shares.pop()!;
    spare.forEach((mix, index) => {
      const length = Math.sqrt(gathered ** 2 + shares[index]! ** 2);
      if (length > 0) rotate(pivot, mix, gathered / length, shares[index]! / length);
      gathered = length;
    });
    return pivot;
  });
  return { pivots, spare };
}

function rotate(first: number[], second: number[], cosine: number, sine: number): void {
  for (let index = 0; index < first.length; index++) {
    const kept = first[index]!;
    first[index] = cosine * kept + sine * second[index]!;
    second[index] = cosine * second[index]! - sine * kept;
  }
}
