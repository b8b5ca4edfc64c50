/**
 * One row's own unknowns, at fixed constants. This runs for every row at every step of the outer fit, on at most
 * three unknowns, so it is a bare damped Gauss–Newton loop: a general solver's set-up would cost more than the work.
 */
import { clamp, dot } from "../../least-squares/vectors.ts";
import type { Unknown } from "./row-model.ts";

export interface RowProblem {
  readonly unknowns: readonly Unknown[];
  /** (measured − predicted)/sd, or null where there is no prediction. */
  readonly residuals: (values: readonly number[]) => number[] | null;
}

export interface RowSolution {
  readonly values: readonly number[];
  readonly residuals: readonly number[];
  /** For each unknown, how fast it lowers each residual. All zero for one that is pressed against a bound. */
  readonly slopes: readonly (readonly number[])[];
}

const DIFFERENCE_STEP = 1e-7;
/** Stop when a step would lower χ² by less than this share. The outer fit removes what is left to first order. */
const SETTLED = 1e-8;
const MOST_STEPS = 100;
const LEAST_DAMPING = 1e-7;
const MOST_DAMPING = 1e6;
/** Holds still an unknown that the row cannot see. */
const ANCHOR = 1e-4;

export function solveRow(problem: RowProblem, start: readonly number[]): RowSolution | null {
  let values = within(problem.unknowns, start);
  let residuals = problem.residuals(values);
  if (residuals === null) return null;
  let slopes = slopesAt(problem, values, residuals);
  let damping = LEAST_DAMPING;
  for (let count = 0; count < MOST_STEPS && damping < MOST_DAMPING; count++) {
    const chiSquare: number = dot(residuals, residuals);
    const gradient = slopes.map((column) => dot(column, residuals!));
    const step = dampedStep(problem.unknowns, slopes, gradient, damping);
    if (!(dot(step, gradient) > SETTLED * (1 + chiSquare))) break;
    const moved = within(
      problem.unknowns,
      step.map((change, index) => values[index]! + change),
    );
    const trial = problem.residuals(moved);
    if (trial !== null && dot(trial, trial) < chiSquare) {
      [values, residuals, slopes] = [moved, trial, slopesAt(problem, moved, trial)];
      damping = Math.max(damping / 5, LEAST_DAMPING);
    } else {
      damping = Math.max(damping * 8, 1e-4);
    }
  }
  return { values, residuals, slopes };
}

function within(unknowns: readonly Unknown[], values: readonly number[]): number[] {
  return unknowns.map(({ lower, upper }, index) => clamp(values[index]!, lower, upper));
}

function slopesAt(problem: RowProblem, values: number[], residuals: readonly number[]): number[][] {
  return problem.unknowns.map(({ lower, upper, size }, index) => {
    const value = values[index]!;
    const step = DIFFERENCE_STEP * Math.max(size, Math.abs(value));
    values[index] = value + step;
    const column = problem.residuals(values) ?? residuals.slice();
    values[index] = value;
    let pull = 0;
    for (let reading = 0; reading < column.length; reading++) {
      column[reading] = (residuals[reading]! - column[reading]!) / step;
      pull += column[reading]! * residuals[reading]!;
    }
    return (value <= lower && pull < 0) || (value >= upper && pull > 0) ? column.fill(0) : column;
  });
}

/** Solves the damped normal equations by elimination. They are positive definite, so need no pivoting. */
function dampedStep(
  unknowns: readonly Unknown[],
  slopes: readonly (readonly number[])[],
  gradient: readonly number[],
  damping: number,
): number[] {
  const matrix = slopes.map((first) => slopes.map((second) => dot(first, second)));
  const step = gradient.slice();
  const count = step.length;
  for (let index = 0; index < count; index++) {
    matrix[index]![index] = matrix[index]![index]! * (1 + damping) + ANCHOR / unknowns[index]!.size ** 2;
  }
  for (let pivot = 0; pivot < count; pivot++) {
    for (let line = 0; line < count; line++) {
      if (line === pivot) continue;
      const factor = matrix[line]![pivot]! / matrix[pivot]![pivot]!;
      for (let column = pivot; column < count; column++)
        matrix[line]![column]! -= factor * matrix[pivot]![column]!;
      step[line]! -= factor * step[pivot]!;
    }
  }
  return step.map((value, index) => value / matrix[index]![index]!);
}
