/**
 * Bounded nonlinear least squares. ml-levenberg-marquardt takes each step; this file supplies what it lacks:
 * scaling, relative differences, a damping schedule, bounds that hold, a convergence test and a covariance.
 */
import { levenbergMarquardt } from "ml-levenberg-marquardt";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { differentiate, type Jacobian, type Residuals } from "./jacobian.ts";
import { clamp, dot } from "./vectors.ts";

export interface LeastSquaresProblem {
  /** Each already divided by its sd. A NaN rejects the point. */
  readonly residuals: Residuals;
  /** Without it, finite differences. */
  readonly jacobian?: (parameters: readonly number[]) => Jacobian;
  readonly start: readonly number[];
  readonly lower?: readonly number[];
  readonly upper?: readonly number[];
  /** Each parameter's typical size. Give it where a parameter may be near zero. */
  readonly scale?: readonly number[];
  /** The relative difference step. Raise it for a model with a ripple of its own. */
  readonly differenceStep?: number;
  /** Stop once the remaining step is under this many sds. By default, go on while any step leads downhill. */
  readonly tolerance?: number;
  /** The first damping, as a share of JᵀJ's largest diagonal. Lower it for a start known to be close. */
  readonly damping?: number;
  readonly maxIterations?: number;
}

export interface LeastSquaresFit {
  readonly parameters: number[];
  readonly chiSquare: number;
  /** (JᵀJ)⁻¹, or null where the residuals do not fix every parameter. */
  readonly covariance: number[][] | null;
  readonly converged: boolean;
}

/** In sds. A fit whose next step would be longer has not converged. */
const CONVERGED_STEP = 0.1;
/** Each balances rounding against truncation: about the square root and the cube root of a double's precision. */
const FORWARD_STEP = 1e-7;
const CENTRAL_STEP = 5e-6;
/** After this many failures in a row the damping has grown by 2⁷⁸, and the step is nothing. */
const MOST_REJECTIONS = 12;
/** A singular value under this share of the largest is a direction that the residuals do not see. */
const SINGULAR = 1e-11;

interface Point {
  readonly parameters: number[];
  readonly residuals: ArrayLike<number>;
  readonly chiSquare: number;
}

type Bounded = LeastSquaresProblem & { readonly lower: readonly number[]; readonly upper: readonly number[] };

export function leastSquares(given: LeastSquaresProblem): LeastSquaresFit {
  const { start, lower = start.map(() => -Infinity), upper = start.map(() => Infinity) } = given;
  const problem = { ...given, lower, upper };
  let point = evaluate(problem, start);
  if (!Number.isFinite(point.chiSquare)) {
    return { parameters: point.parameters, chiSquare: point.chiSquare, covariance: null, converged: false };
  }
  const damping = { share: problem.damping ?? 1e-3, value: NaN };
  let central = false;
  for (let iteration = 0; iteration < (problem.maxIterations ?? 5000); iteration++) {
    const slopes = slopesAt(problem, point, central);
    const moving = movingParameters(problem, point, slopes);
    if (problem.tolerance !== undefined && remainingStep(point, slopes, moving) < problem.tolerance) break;
    const next = descend(problem, point, slopes, moving, damping);
    if (next !== null) point = next;
    else if (central || problem.jacobian !== undefined) break;
    else [central, damping.share, damping.value] = [true, Number.EPSILON, NaN];
  }
  const slopes = slopesAt(problem, point, true);
  return {
    parameters: point.parameters,
    chiSquare: point.chiSquare,
    covariance: covarianceOf(slopes),
    converged: remainingStep(point, slopes, movingParameters(problem, point, slopes)) < CONVERGED_STEP,
  };
}

function evaluate(problem: Bounded, unbounded: readonly number[]): Point {
  const parameters = unbounded.map((value, index) =>
    clamp(value, problem.lower[index]!, problem.upper[index]!),
  );
  const residuals = problem.residuals(parameters);
  return { parameters, residuals, chiSquare: dot(residuals, residuals) };
}

function slopesAt(problem: Bounded, { parameters, residuals }: Point, central: boolean): Jacobian {
  if (problem.jacobian !== undefined) return problem.jacobian(parameters);
  const share = problem.differenceStep ?? (central ? CENTRAL_STEP : FORWARD_STEP);
  const steps = parameters.map(
    (value, index) => share * (Math.max(Math.abs(value), problem.scale?.[index] ?? 0) || 1),
  );
  return differentiate(problem.residuals, parameters, residuals, { ...problem, steps, central });
}

/** Leaves out those pressed against a bound: the library would only clip them, and spoil the others' step. */
function movingParameters({ lower, upper }: Bounded, point: Point, slopes: Jacobian): number[] {
  return [...point.parameters.keys()].filter((index) => {
    const gradient = dot(slopes[index]!, point.residuals);
    const value = point.parameters[index]!;
    return !(value <= lower[index]! && gradient >= 0) && !(value >= upper[index]! && gradient <= 0);
  });
}

/** One downhill step, with more damping after each failure; null if there is none. */
function descend(
  problem: Bounded,
  from: Point,
  slopes: Jacobian,
  moving: readonly number[],
  damping: { share: number; value: number },
): Point | null {
  const sizes = moving.map(
    (index) =>
      problem.scale?.[index] ??
      (Math.max(Math.abs(from.parameters[index]!), Math.abs(problem.start[index]!)) || 1),
  );
  const columns = moving.map((index, slot) =>
    Float64Array.from(slopes[index]!, (slope) => slope * sizes[slot]!),
  );
  const largest = Math.max(0, ...columns.map((column) => dot(column, column)));
  if (!(largest > 0 && largest < Infinity)) return null;
  if (Number.isNaN(damping.value)) damping.value = damping.share * largest;
  const move = (offsets: readonly number[]): Point => {
    if (offsets.every((offset) => offset === 0)) return from;
    const parameters = [...from.parameters];
    moving.forEach((index, slot) => (parameters[index]! += offsets[slot]! * sizes[slot]!));
    return evaluate(problem, parameters);
  };
  for (let rejections = 1; rejections <= MOST_REJECTIONS; rejections++) {
    const trial = libraryStep(from, columns, damping.value, move);
    if (trial.chiSquare < from.chiSquare) {
      damping.value = Math.max(damping.value / 3, Number.MIN_VALUE);
      return trial;
    }
    damping.value *= 2 ** rejections;
  }
  return null;
}

/** The library fits curves, so each residual is a "point" whose x is its index and whose y is zero. */
function libraryStep(
  from: Point,
  columns: Jacobian,
  damping: number,
  move: (offsets: readonly number[]) => Point,
): Point {
  // It insists on two points; a residual beyond the end counts as zero.
  const x = Array.from({ length: Math.max(2, from.residuals.length) }, (_, row) => row);
  let trial = from;
  const curve = (offsets: number[]): ((row: number) => number) => {
    const { residuals } = (trial = move(offsets));
    return (row) => residuals[row] ?? 0;
  };
  try {
    levenbergMarquardt({ x, y: x.map(() => 0) }, curve, {
      initialValues: columns.map(() => 0),
      jacobianFunction: () => (row) => columns.map((column) => column[row] ?? 0),
      damping,
      maxIterations: 1,
      errorTolerance: 0,
    });
  } catch (error) {
    // With too little damping the matrix can be singular, which is just a failed step.
    if (!(error instanceof Error && error.message.includes("singular"))) throw error;
  }
  return trial;
}

/** Decomposes J with its columns at unit length, so that "singular" does not depend on the units. */
function decompose(slopes: Jacobian): { svd: SingularValueDecomposition; lengths: number[] } | null {
  const lengths = slopes.map((column) => Math.sqrt(dot(column, column)) || 1);
  if (!lengths.every(Number.isFinite)) return null;
  const matrix = Matrix.zeros(Math.max(slopes[0]!.length, slopes.length), slopes.length);
  slopes.forEach((column, index) => {
    for (let row = 0; row < column.length; row++) matrix.set(row, index, column[row]! / lengths[index]!);
  });
  return { svd: new SingularValueDecomposition(matrix), lengths };
}

/** The length of the Gauss–Newton step in sds, which is that of the residuals' projection on to J's columns. */
function remainingStep(point: Point, slopes: Jacobian, moving: readonly number[]): number {
  if (moving.length === 0) return 0;
  const svd = decompose(moving.map((index) => slopes[index]!))?.svd;
  if (svd === undefined) return Infinity;
  const seen = svd.diagonal.map((value, index) =>
    value > SINGULAR * svd.norm2 ? dot(point.residuals, svd.leftSingularVectors.getColumn(index)) : 0,
  );
  return Math.hypot(...seen);
}

function covarianceOf(slopes: Jacobian): number[][] | null {
  if (slopes.length === 0) return [];
  const decomposed = decompose(slopes);
  if (decomposed === null) return null;
  const { svd, lengths } = decomposed;
  if (!svd.diagonal.every((value) => value > SINGULAR * svd.norm2)) return null;
  const root = svd.rightSingularVectors.divRowVector(svd.diagonal).divColumnVector(lengths);
  return root.mmul(root.transpose()).to2DArray();
}
