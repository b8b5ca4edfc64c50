/** The nonlinear fit: least squares for the parameters, taking turns with estimating how large the errors are. */
import { chiSquareQuantile, chiSquareTail } from "./distributions.ts";
import { agreementOf, LEAST_DEGREES, type Agreement } from "./goodness-of-fit.ts";
import type { Jacobian } from "./jacobian.ts";
import { leastSquares } from "./least-squares.ts";
import { lineariseAll } from "./linearise.ts";
import { normalOf, Posterior } from "./normal-equations.ts";
import { varianceOf, type DataRow, type Linearised, type Noise } from "./problem.ts";
import { ScatterLikelihood } from "./scatter.ts";
import { dot } from "./vectors.ts";

export interface Solution<Row extends DataRow = DataRow> extends Linearised<Row> {
  readonly converged: boolean;
  /** χ² with the priors: what the fit made least. */
  readonly cost: number;
}

/** In sds. */
const TOLERANCE = 0.003;
const MOST_ITERATIONS = 200;
const WARM_DAMPING = 1e-9;
/** The errors have settled once none changes by more than this share. */
const SETTLED = 0.01;
const MOST_ROUNDS = 12;
/** Under the robust loss, a row counts for half where a sound one would lie so far out this rarely. */
const HALF_WEIGHT_CHANCE = 0.0005;
/** Stated sds stand unless honest ones would give so large a χ² less often than this. */
const WIDEN_BELOW = 0.01;

/** The start's blocks, if it has any, are the rows as they were last solved. */
export function solve<Row extends DataRow>(start: Linearised<Row>): Solution<Row> {
  let solution = minimise(start);
  for (let round = 0; round < MOST_ROUNDS && Number.isFinite(solution.cost); round++) {
    const weights = weightsFor(solution);
    const noise = estimateNoise({ ...solution, weights });
    if (solution.converged && isSettled(solution, { weights, noise })) break;
    solution = minimise({ ...solution, weights, noise });
  }
  return solution;
}

/** The widening factors, and then the scatters, that the rows call for. */
export function estimateNoise(fit: Linearised): Noise {
  return withScatters(fit, agreementOf(fit).map(wideningFor));
}

export function wideningFor({ chiSquare, degrees }: Agreement): number {
  const disagree = degrees > LEAST_DEGREES && chiSquareTail(chiSquare, degrees) < WIDEN_BELOW;
  return disagree ? Math.sqrt(chiSquare / degrees) : 1;
}

/** The scatters that the rows call for once their errors are widened by these factors. */
export function withScatters(fit: Linearised, widening: readonly number[]): Noise {
  const noise = { ...fit.noise, widening };
  return fit.problem.estimated.length === 0 ? noise : new ScatterLikelihood({ ...fit, noise }).best();
}

/** The best parameters for errors of a given size. Rows are solved one by one, so the cost is linear in them. */
export function minimise<Row extends DataRow>(start: Linearised<Row>, priorWeight = 1): Solution<Row> {
  const slots = [...start.point.keys()].filter((slot) => start.free[slot]);
  const valuesOf = ({ point }: Linearised): number[] => slots.map((slot) => point[slot]!);
  let best = evaluate(start, priorWeight);
  if (slots.length === 0 || !Number.isFinite(best.fit.cost)) return best.fit;
  const at = (values: readonly number[]): Evaluation<Row> => {
    if (valuesOf(best.fit).every((value, index) => value === values[index])) return best;
    const point = start.point.map((kept, slot) => values[slots.indexOf(slot)] ?? kept);
    const trial = evaluate({ ...best.fit, point }, priorWeight);
    if (dot(trial.residuals, trial.residuals) < dot(best.residuals, best.residuals)) best = trial;
    return trial;
  };
  const { bounds } = start.problem;
  const { converged } = leastSquares({
    residuals: (values) => at(values).residuals,
    jacobian: (values) => at(values).jacobian,
    start: valuesOf(best.fit),
    lower: slots.map((slot) => bounds[slot]?.[0] ?? -Infinity),
    upper: slots.map((slot) => bounds[slot]?.[1] ?? Infinity),
    scale: best.jacobian.map((column) => 1 / Math.sqrt(dot(column, column))),
    tolerance: TOLERANCE,
    maxIterations: MOST_ITERATIONS,
    ...(start.blocks.length > 0 && { damping: WARM_DAMPING }),
  });
  return { ...best.fit, converged };
}

interface Evaluation<Row extends DataRow> {
  readonly fit: Solution<Row>;
  readonly residuals: readonly number[];
  readonly jacobian: Jacobian;
}

/**
 * The solver sees a system of one residual a parameter, and one more, that has the same χ², gradient and curvature
 * as all the rows together. With information LLᵀ and gradient g, the residuals are −L⁻¹g and the Jacobian is Lᵀ.
 */
function evaluate<Row extends DataRow>(start: Linearised<Row>, priorWeight: number): Evaluation<Row> {
  const failed = { fit: { ...start, converged: false, cost: Infinity }, residuals: [NaN], jacobian: [] };
  const blocks = lineariseAll(start);
  if (blocks === null) return failed;
  const normal = normalOf({ ...start, blocks });
  if (!Number.isFinite(normal.chiSquare) || !normal.information.flat().every(Number.isFinite)) return failed;
  const { chiSquare, root, pull } = new Posterior(normal, start, priorWeight);
  return {
    fit: { ...start, blocks, converged: pull.length === 0, cost: chiSquare },
    residuals: [...pull.map((each) => -each), Math.sqrt(Math.max(chiSquare - dot(pull, pull), 0))],
    jacobian: root.map((line) => [...line, 0]),
  };
}

type Errors = Pick<Linearised, "weights" | "noise">;

export function isSettled(before: Errors, after: Errors): boolean {
  return (
    after.weights.every((weight, index) => Math.abs(weight - before.weights[index]!) <= SETTLED) &&
    (["scatters", "widening"] as const).every((part) =>
      before.noise[part].every(
        (value, index) => Math.abs(value - after.noise[part][index]!) <= SETTLED * value,
      ),
    )
  );
}

/**
 * The robust loss is −2 ln(exp(−χ²/2) + exp(−c/2)): a row is either sound or a blunder that could lie anywhere.
 * Its weight is then the chance that it is sound. A gentler loss would leave a blunder enough pull to inflate
 * the scatter, and so to hide itself.
 */
export function weightsFor({ problem, blocks, weights, noise }: Linearised): readonly number[] {
  if (!problem.robust) return weights;
  const limits: number[] = [];
  return blocks.map(({ equations }) => {
    if (equations.length === 0) return 1;
    const limit = (limits[equations.length] ??= chiSquareQuantile(1 - HALF_WEIGHT_CHANCE, equations.length));
    const chiSquare = equations.reduce((sum, each) => sum + each.residual ** 2 / varianceOf(each, noise), 0);
    return 1 / (1 + Math.exp((chiSquare - limit) / 2));
  });
}
