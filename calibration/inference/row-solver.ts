/**
 * One row's own unknowns, at fixed parameters. This runs for every row at every step of the outer fit, on two or three
 * unknowns, so it is a bare damped Gauss–Newton loop on reused arrays: a general solver's set-up would cost more than the work.
 */
import type { Unknown } from "./problem.ts";
import { clamp } from "./vectors.ts";

export interface RowProblem {
  readonly unknowns: readonly Unknown[];
  /** How many residuals there are. */
  readonly count: number;
  /** Writes each (measured − predicted)/sd. False where there is no prediction. */
  residuals(values: Float64Array, into: Float64Array): boolean;
}

const DIFFERENCE_STEP = 1e-7;
/** Stop when a step would lower χ² by less than this share. The outer fit removes what is left to first order. */
const SETTLED = 1e-8;
const MOST_STEPS = 100;
const DAMPING = { least: 1e-7, afterFailure: 1e-4, most: 1e6 };
/** Holds still an unknown that the row cannot see. */
const ANCHOR = 1e-4;

const solvers: RowSolver[][] = [];

/** Rows of one shape share a solver, whose arrays hold the last row solved until the next overwrites them. */
export function rowSolverFor({ unknowns, count }: RowProblem): RowSolver {
  return ((solvers[unknowns.length] ??= [])[count] ??= new RowSolver(unknowns.length, count));
}

export class RowSolver {
  readonly values: Float64Array;
  readonly residuals: Float64Array;
  /** For each unknown, how fast it lowers each residual. All zero for one that is pressed against a bound. */
  readonly slopes: readonly Float64Array[];
  /** Room for the residuals at another point. */
  readonly trial: Float64Array;
  private readonly moved: Float64Array;
  private readonly gradient: Float64Array;
  private readonly step: Float64Array;
  private readonly matrix: readonly Float64Array[];

  constructor(unknowns: number, count: number) {
    this.values = new Float64Array(unknowns);
    this.residuals = new Float64Array(count);
    this.slopes = Array.from({ length: unknowns }, () => new Float64Array(count));
    this.trial = new Float64Array(count);
    this.moved = new Float64Array(unknowns);
    this.gradient = new Float64Array(unknowns);
    this.step = new Float64Array(unknowns);
    this.matrix = Array.from({ length: unknowns }, () => new Float64Array(unknowns));
  }

  /** False if there is no prediction at the start. */
  solve(problem: RowProblem, start: readonly number[]): boolean {
    this.values.set(start);
    this.step.fill(0);
    let chiSquare = this.tryStep(problem);
    if (!(chiSquare < Infinity)) return false;
    this.accept(problem);
    for (let count = 0, damping = DAMPING.least; count < MOST_STEPS && damping < DAMPING.most; count++) {
      if (!(this.findStep(problem, damping) > SETTLED * (1 + chiSquare))) break;
      const reached = this.tryStep(problem);
      if (reached < chiSquare) {
        chiSquare = reached;
        this.accept(problem);
        damping = Math.max(damping / 5, DAMPING.least);
      } else {
        damping = Math.max(damping * 8, DAMPING.afterFailure);
      }
    }
    return true;
  }

  /** χ² after the step, cut short at the bounds. */
  private tryStep(problem: RowProblem): number {
    const { unknowns, count } = problem;
    for (let index = 0; index < unknowns.length; index++) {
      this.moved[index] = clamp(
        this.values[index]! + this.step[index]!,
        unknowns[index]!.lower,
        unknowns[index]!.upper,
      );
    }
    return problem.residuals(this.moved, this.trial) ? dotOver(count, this.trial, this.trial) : Infinity;
  }

  /** Moves to the point last tried, and finds the slopes there. */
  private accept(problem: RowProblem): void {
    const { values, residuals } = this;
    values.set(this.moved);
    residuals.set(this.trial);
    for (let index = 0; index < problem.unknowns.length; index++) {
      const { lower, upper, size } = problem.unknowns[index]!;
      const value = values[index]!;
      const column = this.slopes[index]!;
      const step = DIFFERENCE_STEP * Math.max(size, Math.abs(value));
      values[index] = value + step;
      if (!problem.residuals(values, column)) column.set(residuals);
      values[index] = value;
      for (let at = 0; at < problem.count; at++) column[at] = (residuals[at]! - column[at]!) / step;
      const pull = dotOver(problem.count, column, residuals);
      const isPressed = (value <= lower && pull < 0) || (value >= upper && pull > 0);
      if (isPressed) column.fill(0);
      this.gradient[index] = isPressed ? 0 : pull;
    }
  }

  /** Solves the damped normal equations, which are positive definite and so need no pivoting. Gives the fall in χ² expected. */
  private findStep({ unknowns, count }: RowProblem, damping: number): number {
    const { matrix, step, slopes } = this;
    const size = unknowns.length;
    step.set(this.gradient);
    for (let line = 0; line < size; line++) {
      for (let column = 0; column < size; column++)
        matrix[line]![column] = dotOver(count, slopes[line]!, slopes[column]!);
      matrix[line]![line] = matrix[line]![line]! * (1 + damping) + ANCHOR / unknowns[line]!.size ** 2;
    }
    for (let pivot = 0; pivot < size; pivot++) {
      for (let line = 0; line < size; line++) {
        if (line === pivot) continue;
        const factor = matrix[line]![pivot]! / matrix[pivot]![pivot]!;
        for (let column = pivot; column < size; column++)
          matrix[line]![column]! -= factor * matrix[pivot]![column]!;
        step[line]! -= factor * step[pivot]!;
      }
    }
    for (let index = 0; index < size; index++) step[index]! /= matrix[index]![index]!;
    return dotOver(size, step, this.gradient);
  }
}

function dotOver(count: number, first: Float64Array, second: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < count; index++) sum += first[index]! * second[index]!;
  return sum;
}
