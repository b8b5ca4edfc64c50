/** The nonlinear fit: least squares for the constants, taking turns with estimating how large the errors are. */
import type { Constants } from "../../engine/constants.ts";
import { chiSquareQuantile } from "../inference/distributions.ts";
import type { Jacobian } from "../inference/jacobian.ts";
import { leastSquares } from "../inference/least-squares.ts";
import { dot } from "../inference/vectors.ts";
import { estimateNoise } from "./linear/noise.ts";
import { varianceOf, withPriors, type Linearised, type Noise } from "./linear/normal-equations.ts";
import { normalOf } from "./linear/sums.ts";
import { coordinateBounds, PARAMETERS, SCATTERS, type Scatter } from "./parameters.ts";
import { linearise, neighbourhoodOf, type Block, type Neighbourhood } from "./rows/linearise.ts";
import type { Entry } from "./rows/row-model.ts";
import type { TrialTable } from "./rows/trial-table.ts";
import { ROW_KINDS } from "../sheet/row.ts";

export interface Problem {
  /** The equipment and the flight model. */
  readonly base: Constants;
  readonly trials: TrialTable;
  readonly entries: readonly Entry[];
  /** The scatters to estimate. */
  readonly scatters: readonly Scatter[];
  readonly robust: boolean;
}

export interface Solution extends Linearised {
  readonly converged: boolean;
  /** χ² with the priors: what the fit made least. */
  readonly cost: number;
}

/** Where to begin. `blocks`, if there are any, are the entries as last solved. */
export type Start = Linearised;

/** In sds. */
const TOLERANCE = 0.003;
const MOST_ITERATIONS = 200;
const WARM_DAMPING = 1e-9;
/** The errors have settled once none changes by more than this share. */
const SETTLED = 0.01;
const MOST_ROUNDS = 12;
/** Under the robust loss, a row counts for half where a sound one would lie so far out this rarely. */
const HALF_WEIGHT_CHANCE = 0.0005;

export function solve(problem: Problem, start: Start): Solution {
  let solution = minimise(problem, start);
  for (let round = 0; round < MOST_ROUNDS && Number.isFinite(solution.cost); round++) {
    const weights = problem.robust ? robustWeights(solution) : solution.weights;
    const noise = estimateNoise({ ...solution, weights }, problem.scatters);
    const reweighted = weights.some((weight, index) => Math.abs(weight - solution.weights[index]!) > SETTLED);
    if (solution.converged && !reweighted && isSettled(solution.noise, noise)) break;
    solution = minimise(problem, { ...solution, weights, noise });
  }
  return solution;
}

export function aroundOf(
  { base, trials }: Problem,
  { point, noise }: Pick<Start, "point" | "noise">,
): Neighbourhood {
  return neighbourhoodOf(
    { ...base, squopScatter: noise.squopScatter, potScatter: noise.potScatter },
    trials,
    point,
  );
}

/** The best constants for errors of a given size. Rows are solved one by one, so the cost is linear in them. */
export function minimise(problem: Problem, start: Start, priorWeight = 1): Solution {
  const slots = [...start.point.keys()].filter((slot) => start.free[slot]);
  const valuesOf = ({ point }: Linearised): number[] => slots.map((slot) => point[slot]!);
  let best = evaluate(problem, start, priorWeight);
  if (slots.length === 0 || !Number.isFinite(best.fit.cost)) return best.fit;
  const at = (values: readonly number[]): Evaluation => {
    if (valuesOf(best.fit).every((value, index) => value === values[index])) return best;
    const point = start.point.map((kept, slot) => values[slots.indexOf(slot)] ?? kept);
    const trial = evaluate(problem, { ...best.fit, point }, priorWeight);
    if (dot(trial.residuals, trial.residuals) < dot(best.residuals, best.residuals)) best = trial;
    return trial;
  };
  const bounds = slots.map((slot) =>
    slot < PARAMETERS.length ? coordinateBounds(PARAMETERS[slot]!) : [-Infinity, Infinity],
  );
  const { converged } = leastSquares({
    residuals: (values) => at(values).residuals,
    jacobian: (values) => at(values).jacobian,
    start: valuesOf(best.fit),
    lower: bounds.map(([low]) => low!),
    upper: bounds.map(([, high]) => high!),
    scale: best.jacobian.map((column) => 1 / Math.sqrt(dot(column, column))),
    tolerance: TOLERANCE,
    maxIterations: MOST_ITERATIONS,
    ...(start.blocks.length > 0 && { damping: WARM_DAMPING }),
  });
  return { ...best.fit, converged };
}

interface Evaluation {
  readonly fit: Solution;
  readonly residuals: readonly number[];
  readonly jacobian: Jacobian;
}

/**
 * The solver sees a system of one residual a constant, and one more, that has the same χ², gradient and curvature
 * as all the rows together. With information LLᵀ and gradient g, the residuals are −L⁻¹g and the Jacobian is Lᵀ.
 */
function evaluate(problem: Problem, start: Start, priorWeight: number): Evaluation {
  const around = aroundOf(problem, start);
  const failed = { fit: { ...start, converged: false, cost: Infinity }, residuals: [NaN], jacobian: [] };
  const blocks: Block[] = [];
  for (const [index, entry] of problem.entries.entries()) {
    const block = linearise(
      entry,
      around,
      start.noise.widening[entry.row.kind],
      start.blocks[index]?.unknowns,
    );
    if (block === null) return failed;
    blocks.push(block);
  }
  const normal = normalOf({ ...start, blocks });
  if (!Number.isFinite(normal.chiSquare) || !normal.information.flat().every(Number.isFinite)) return failed;
  if (!start.free.includes(true)) {
    return {
      fit: { ...start, blocks, converged: true, cost: normal.chiSquare },
      residuals: [],
      jacobian: [],
    };
  }
  const { gradient, chiSquare, factor } = withPriors(normal, start, priorWeight);
  const lower = factor.lowerTriangularMatrix.to2DArray();
  const residuals: number[] = [];
  lower.forEach((line, index) => residuals.push(-(gradient[index]! + dot(residuals, line)) / line[index]!));
  residuals.push(Math.sqrt(Math.max(chiSquare - dot(residuals, residuals), 0)));
  const jacobian = lower.map((line) => [...line, 0]);
  return { fit: { ...start, blocks, converged: false, cost: chiSquare }, residuals, jacobian };
}

function isSettled(before: Noise, after: Noise): boolean {
  const close = (first: number, second: number): boolean => Math.abs(first - second) <= SETTLED * first;
  return (
    SCATTERS.every((name) => close(before[name], after[name])) &&
    ROW_KINDS.every((kind) => close(before.widening[kind], after.widening[kind]))
  );
}

/**
 * The robust loss is −2 ln(exp(−χ²/2) + exp(−c/2)): a row is either sound or a blunder that could lie anywhere.
 * Its weight is then the chance that it is sound. A gentler loss would leave a blunder enough pull to inflate
 * the scatter, and so to hide itself.
 */
function robustWeights({ blocks, noise }: Linearised): number[] {
  const limits: number[] = [];
  return blocks.map(({ entry, equations }) => {
    if (equations.length === 0) return 1;
    const limit = (limits[equations.length] ??= chiSquareQuantile(1 - HALF_WEIGHT_CHANCE, equations.length));
    const chiSquare = equations.reduce(
      (sum, each) => sum + each.residual ** 2 / varianceOf(each, entry.row.kind, noise),
      0,
    );
    return 1 / (1 + Math.exp((chiSquare - limit) / 2));
  });
}
