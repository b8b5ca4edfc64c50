/** Near the best fit the rows are linear in the constants, and all the statistics come from these sums. */
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { addScaled, dot, multiply, zeros } from "../../inference/vectors.ts";
import { ROW_KINDS, type RowKind } from "../../sheet/row.ts";
import { PARAMETERS, type Scatter } from "../parameters.ts";
import type { Block, Equation } from "../rows/linearise.ts";

/** How large the errors are taken to be. */
export interface Noise extends Readonly<Record<Scatter, number>> {
  readonly widening: Readonly<Record<RowKind, number>>;
}

export function mapKinds<T>(valueOf: (kind: RowKind) => T): Record<RowKind, T> {
  return Object.fromEntries(ROW_KINDS.map((kind) => [kind, valueOf(kind)])) as Record<RowKind, T>;
}

export const AS_STATED: Noise["widening"] = { shot: 1, drop: 1, press: 1, slide: 1 };

/** The rows, linearised at a point. */
export interface Linearised {
  readonly point: readonly number[];
  /** Which coordinates the fit may move. */
  readonly free: readonly boolean[];
  readonly blocks: readonly Block[];
  /** How much each block counts, from 0 to 1. */
  readonly weights: readonly number[];
  readonly noise: Noise;
}

/** After a step δ, χ² is `chiSquare` − 2·`gradient`·δ + δ·`information`·δ. */
export interface Normal {
  readonly information: number[][];
  readonly gradient: number[];
  chiSquare: number;
}

export interface Posterior {
  /** The step to the best fit, bounds ignored. */
  readonly shift: readonly number[];
  /** Zero for coordinates that are not free. */
  readonly covariance: readonly (readonly number[])[];
  /** −2 ln of the integral over the free coordinates, but for a constant. */
  readonly deviance: number;
}

/** A prior's weight that leaves the rows alone, yet keeps a constant they cannot see finite: its sd is 100 priors. */
export const ROWS_ALONE = 1e-4;

/** Far above the rounding error of the sums, and far below anything that shows in an sd. */
const ROUNDING = 1e-13;

export function varianceOf({ sd, tilt }: Equation, kind: RowKind, noise: Noise): number {
  const scatter = tilt === null ? 0 : (1 - tilt) * noise.squopScatter + tilt * noise.potScatter;
  return (sd * noise.widening[kind]) ** 2 + scatter ** 2;
}

export function residualAfter(equation: Equation, shift: readonly number[]): number {
  return equation.residual - dot(equation.slopes, shift);
}

export function emptyNormal(size: number): Normal {
  return { information: zeros(size).map(() => zeros(size)), gradient: zeros(size), chiSquare: 0 };
}

/** target += factor · source */
export function addNormal(target: Normal, source: Normal, factor: number): Normal {
  target.chiSquare += factor * source.chiSquare;
  addScaled(target.gradient, source.gradient, factor);
  target.information.forEach((line, slot) => addScaled(line, source.information[slot]!, factor));
  return target;
}

export function copyNormal({ information, gradient, chiSquare }: Normal): Normal {
  return { information: information.map((line) => line.slice()), gradient: gradient.slice(), chiSquare };
}

export function addEquation(normal: Normal, { residual, slopes }: Equation, precision: number): void {
  normal.chiSquare += precision * residual ** 2;
  for (let slot = 0; slot < slopes.length; slot++) {
    const weighted = precision * slopes[slot]!;
    if (weighted === 0) continue;
    normal.gradient[slot]! += weighted * residual;
    addScaled(normal.information[slot]!, slopes, weighted);
  }
}

/** The sums over the free coordinates, with their priors. A ruler's stated error is a measurement, and always counts in full. */
export function withPriors(
  normal: Normal,
  { point, free }: Pick<Linearised, "point" | "free">,
  priorWeight: number,
): Normal & { readonly slots: number[]; readonly factor: CholeskyDecomposition } {
  const slots = [...point.keys()].filter((slot) => free[slot]);
  const information = slots.map((first) => slots.map((second) => normal.information[first]![second]!));
  let { chiSquare } = normal;
  const gradient = slots.map((slot, index) => {
    const weight = slot < PARAMETERS.length ? priorWeight : 1;
    information[index]![index]! += weight + ROUNDING * information[index]![index]!;
    chiSquare += weight * point[slot]! ** 2;
    for (let other = 0; other < index; other++) information[index]![other] = information[other]![index]!;
    return normal.gradient[slot]! - weight * point[slot]!;
  });
  return { information, gradient, chiSquare, slots, factor: new CholeskyDecomposition(information) };
}

export function posteriorOf(
  normal: Normal,
  fit: Pick<Linearised, "point" | "free">,
  priorWeight = 1,
): Posterior {
  const { information: covariance, gradient: shift } = emptyNormal(fit.point.length);
  if (!fit.free.includes(true)) return { shift, covariance, deviance: normal.chiSquare };
  const { gradient, chiSquare, slots, factor } = withPriors(normal, fit, priorWeight);
  const inverse = factor.solve(Matrix.eye(slots.length)).to2DArray();
  const step = multiply(inverse, gradient);
  let deviance = chiSquare - dot(step, gradient);
  slots.forEach((slot, index) => {
    shift[slot] = step[index]!;
    slots.forEach((other, column) => (covariance[slot]![other] = inverse[index]![column]!));
    deviance += 2 * Math.log(factor.lowerTriangularMatrix.get(index, index));
  });
  return { shift, covariance, deviance };
}

/** How many of the fit's parameters these sums pay for: the trace of covariance × information. */
export function leverageOf(normal: Normal, { covariance }: Posterior): number {
  return covariance.reduce((sum, line, slot) => sum + dot(line, normal.information[slot]!), 0);
}
