/**
 * Least squares for many blocks, each with unknowns of its own, that share a few more. Each block's own unknowns are
 * eliminated from the normal equations (the Schur complement), so the work grows only in step with the blocks. A
 * dense solver would take minutes over the 600 unknowns of forty shots.
 */
import { dot } from "../inference/vectors.ts";
import { solverOf, unitVector } from "./curve.ts";

export interface Block {
  /** Each already divided by its sd, and with the priors of the block's own unknowns. */
  readonly residuals: (shared: readonly number[], own: readonly number[]) => ArrayLike<number>;
  /** The shared unknowns that it depends on. */
  readonly uses: readonly number[];
}

/** Every unknown should be scaled so that a millionth is a small step. Each shared one has a standard normal prior. */
export interface Unknowns {
  readonly shared: readonly number[];
  readonly own: readonly (readonly number[])[];
}

export interface JointFit extends Unknowns {
  readonly chiSquare: number;
  readonly sharedCovariance: readonly (readonly number[])[];
  /** For each block: its own unknowns' covariance while the shared are held, and their slopes by each shared one. */
  readonly blocks: readonly { readonly covariance: number[][]; readonly slopes: number[][] }[];
}

const STEP = 1e-6;
const MOST_ITERATIONS = 40;
/** A fall in chi-square smaller than this moves nothing by more than a fifth of an sd. */
const CONVERGED = 0.04;

interface Linearised {
  readonly own: readonly Float64Array[];
  readonly shared: readonly Float64Array[];
  readonly residuals: ArrayLike<number>;
  readonly uses: readonly number[];
}

/** Levenberg and Marquardt's method. */
export function fitJointly(blocks: readonly Block[], start: Unknowns): JointFit {
  const chiSquareAt = ({ shared, own }: Unknowns): number =>
    blocks.reduce(
      (sum, block, at) => {
        const residuals = block.residuals(shared, own[at]!);
        return sum + dot(residuals, residuals);
      },
      dot(shared, shared),
    );
  let [point, chiSquare, damping] = [start, chiSquareAt(start), 1e-5];
  for (let iteration = 1; ; iteration++) {
    const linear = blocks.map((block, at) => linearise(block, point.shared, point.own[at]!));
    const before = chiSquare;
    for (let rejections = 0; rejections < 10 && chiSquare === before; rejections++) {
      const trial = eliminate(linear, point, damping).next();
      const tried = chiSquareAt(trial);
      if (tried < chiSquare) [point, chiSquare, damping] = [trial, tried, damping / 10];
      else damping = Math.max(10 * damping, 1e-7);
    }
    if (!(before - chiSquare > CONVERGED) || iteration === MOST_ITERATIONS) {
      return { ...point, chiSquare, ...eliminate(linear, point, 0).errors() };
    }
  }
}

function linearise(
  { residuals: at, uses }: Block,
  shared: readonly number[],
  own: readonly number[],
): Linearised {
  const residuals = at(shared, own);
  const slopesTo = (moved: ArrayLike<number>): Float64Array => {
    const slopes = new Float64Array(residuals.length);
    for (let row = 0; row < slopes.length; row++) slopes[row] = (moved[row]! - residuals[row]!) / STEP;
    return slopes;
  };
  return {
    residuals,
    uses,
    own: own.map((value, index) => slopesTo(at(shared, own.with(index, value + STEP)))),
    shared: uses.map((index) => slopesTo(at(shared.with(index, shared[index]! + STEP), own))),
  };
}

function eliminate(
  linear: readonly Linearised[],
  point: Unknowns,
  damping: number,
): { next: () => Unknowns; errors: () => Pick<JointFit, "sharedCovariance" | "blocks"> } {
  const size = point.shared.length;
  const reduced = new Float64Array(size * size);
  const gradient = point.shared.map((value) => -value);
  for (let index = 0; index < size; index++) reduced[index * size + index] = 1;
  const parts = linear.map(({ own, shared, residuals, uses }) => {
    const matrix = new Float64Array(own.length ** 2);
    own.forEach((slopes, row) => {
      for (let column = 0; column <= row; column++)
        matrix[row * own.length + column] = dot(slopes, own[column]!);
      matrix[row * own.length + row]! *= 1 + damping;
    });
    const solve = solverOf(matrix, own.length);
    const step = solve(own.map((slopes) => -dot(slopes, residuals)));
    const crossed = shared.map((column) => own.map((slopes) => dot(slopes, column)));
    const pulls = crossed.map(solve);
    uses.forEach((row, one) => {
      gradient[row]! -= dot(shared[one]!, residuals) + dot(crossed[one]!, step);
      uses.forEach((column, other) => {
        reduced[row * size + column]! +=
          dot(shared[one]!, shared[other]!) - dot(crossed[one]!, pulls[other]!);
      });
    });
    const slopes = own.map((_, index) =>
      point.shared.map((__, by) => -(pulls[uses.indexOf(by)]?.[index] ?? 0)),
    );
    return { solve, step, slopes };
  });
  for (let index = 0; index < size; index++) reduced[index * size + index]! *= 1 + damping;
  const solveShared = solverOf(reduced, size);
  const inverse = (solve: typeof solveShared, length: number): number[][] =>
    Array.from({ length }, (_, index) => solve(unitVector(length, index)));
  return {
    next: () => {
      const move = solveShared(gradient);
      return {
        shared: point.shared.map((value, index) => value + move[index]!),
        own: parts.map(({ step, slopes }, block) =>
          point.own[block]!.map((value, index) => value + step[index]! + dot(slopes[index]!, move)),
        ),
      };
    },
    errors: () => ({
      sharedCovariance: inverse(solveShared, size),
      blocks: parts.map(({ solve, step, slopes }) => ({ covariance: inverse(solve, step.length), slopes })),
    }),
  };
}
