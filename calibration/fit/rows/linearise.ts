/**
 * Reduces a row to what it says of the constants.
 *
 * At the row's best unknowns its standardised readings are r = A·δunknowns + J·δconstants + noise. Rotating the
 * readings until A is triangular keeps the noise white, and leaves equations that the unknowns do not enter.
 * A shot's offset is an unknown too, but a hand draws it from around the style's offset, so the line that measures
 * it gives one more equation: "this shot's offset, less the style's", whose error includes the scatter.
 */
import type { Constants } from "../../../engine/constants.ts";
import { offsetAt, offsetScatterAt } from "../../../engine/laws/launch.ts";
import { addScaled, dot, zeros } from "../../inference/vectors.ts";
import type { Quantity, RowKind } from "../../sheet/row.ts";
import { constantsAt, coordinateBounds, LEAST_SCATTER, PARAMETERS, priorSdAt, SLOT } from "../parameters.ts";
import { worldOf, type Entry, type Unknown, type World } from "./row-model.ts";
import { OFFSET } from "./shot-model.ts";
import { MOST_RESIDUALS, RowSolver, type RowProblem } from "./solve-row.ts";
import type { TrialTable } from "./trial-table.ts";
import { triangulate } from "./triangulate.ts";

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

const solver = new RowSolver();
const probed = new Float64Array(MOST_RESIDUALS);

/** Null where the engine has no prediction for the row. `widening` weighs its readings against the scatter. */
export function linearise(
  entry: Entry,
  around: Neighbourhood,
  widening: number,
  warm?: readonly number[],
): Block | null {
  const { row, model, quantities } = entry;
  const problem = new Readings(entry, around, widening);
  if (!(warm && solver.solve(problem, warm)) && !solver.solve(problem, model.start(around.world, row)))
    return null;
  const residuals = copyOf(solver.residuals, quantities.length);
  const slopes = model.unknowns.map((_, index) => copyOf(solver.slopes[index]!, quantities.length));
  const columns = constantSlopes(problem, around, residuals);
  const { spare, pivots } = triangulate(slopes, quantities.length);
  const equations: Equation[] = [];
  for (const mix of spare) {
    equations.push({
      residual: dot(mix, residuals),
      slopes: blend(columns, mix, around),
      sd: 1,
      tilt: null,
      mix,
    });
  }
  const pivot = pivots[OFFSET];
  if (problem.tilt !== null && pivot !== undefined) {
    const { tilt } = problem;
    const sd = 1 / dot(pivot, slopes[OFFSET]!);
    const mix = zeros(pivot.length);
    addScaled(mix, pivot, sd);
    const blended = blend(columns, mix, around);
    blended[SLOT.squopOffset] = (1 - tilt) * priorSdAt("squopOffset", 0);
    blended[SLOT.potOffset] = tilt * priorSdAt("potOffset", 0);
    const residual = dot(mix, residuals) + solver.values[OFFSET]! - problem.usualOffset;
    equations.push({ residual, slopes: blended, sd: Math.abs(sd), tilt, mix });
  }
  return {
    entry,
    kind: row.kind,
    unknowns: copyOf(solver.values, model.unknowns.length),
    residuals,
    equations,
  };
}

/** A row's standardised readings, and for a shot with a tilt, how far its offset strays from the style's. */
class Readings implements RowProblem {
  readonly unknowns: readonly Unknown[];
  readonly count: number;
  readonly tilt: number | null;
  readonly usualOffset: number;
  readonly entry: Entry;
  readonly stretch: number;
  private readonly world: World;
  private readonly scatter: number;

  constructor(entry: Entry, { world, point }: Neighbourhood, widening: number) {
    const { row, ruler } = entry;
    this.entry = entry;
    this.world = world;
    this.unknowns = entry.model.unknowns;
    this.tilt = entry.followsStyle ? (row.tilt ?? null) : null;
    this.count = entry.quantities.length + Number(this.tilt !== null);
    this.usualOffset = offsetAt(world.constants, this.tilt ?? 0);
    this.scatter = Math.max(offsetScatterAt(world.constants, this.tilt ?? 0) / widening, LEAST_SCATTER);
    this.stretch = ruler === null ? 1 : Math.exp(ruler.error * point[ruler.slot]!);
  }

  residuals(values: Float64Array, into: Float64Array, world = this.world, stretch = this.stretch): boolean {
    const { model, row, quantities, readings } = this.entry;
    if (!model.predict(world, row, quantities, values, into)) return false;
    for (let index = 0; index < readings.length; index++) {
      const { value, sd } = readings[index]!;
      into[index] =
        (value - into[index]! * (stretch !== 1 && LENGTHS.has(quantities[index]!) ? stretch : 1)) / sd;
    }
    if (this.tilt !== null) into[readings.length] = (this.usualOffset - values[OFFSET]!) / this.scatter;
    return true;
  }
}

/** How fast one coordinate lowers each residual. */
interface Column {
  readonly slot: number;
  readonly slopes: readonly number[];
}

function constantSlopes(
  problem: Readings,
  { world, probes }: Neighbourhood,
  residuals: readonly number[],
): Column[] {
  const { model, row, ruler } = problem.entry;
  const columns: Column[] = [];
  for (const name of model.reads(world, row)) {
    const probe = probes[SLOT[name]]!;
    if (problem.residuals(solver.values, probed, probe.world))
      columns.push(probedColumn(SLOT[name], residuals, probe.step));
  }
  if (
    ruler !== null &&
    problem.residuals(solver.values, probed, world, problem.stretch * (1 + DIFFERENCE_STEP))
  ) {
    columns.push(probedColumn(ruler.slot, residuals, DIFFERENCE_STEP / ruler.error));
  }
  return columns;
}

function probedColumn(slot: number, residuals: readonly number[], step: number): Column {
  const slopes = zeros(residuals.length);
  for (let index = 0; index < slopes.length; index++)
    slopes[index] = (residuals[index]! - probed[index]!) / step;
  return { slot, slopes };
}

function blend(columns: readonly Column[], mix: readonly number[], { point }: Neighbourhood): number[] {
  const blended = zeros(point.length);
  for (const { slot, slopes } of columns) blended[slot] = dot(mix, slopes);
  return blended;
}

function copyOf(source: Float64Array, count: number): number[] {
  const copy = zeros(count);
  for (let index = 0; index < count; index++) copy[index] = source[index]!;
  return copy;
}
