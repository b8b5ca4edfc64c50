/** Near the best fit the rows are linear in the parameters, and all the statistics come from these sums. */
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { DETERMINED_BELOW, type Block, type Equation, type Linearised, type Noise } from "./problem.ts";
import { addScaled, dot, rowDot, zeros } from "./vectors.ts";

/** After a step δ, χ² is `chiSquare` − 2·`gradient`·δ + δ·`information`·δ. */
export interface NormalEquations {
  readonly information: number[][];
  readonly gradient: number[];
  chiSquare: number;
}

/** Where a fit stands, and what it may move. */
export type Position = Pick<Linearised, "problem" | "point" | "free">;

/** A prior's weight that leaves the rows alone, yet keeps a parameter they cannot see finite: its sd is 100 priors. */
export const ROWS_ALONE = 1e-4;

/** Far above the rounding error of the sums, and far below anything that shows in an sd. */
const ROUNDING = 1e-13;

export function residualAfter(equation: Equation, shift: readonly number[]): number {
  return equation.residual - rowDot(equation.slopes, shift);
}

export function emptyNormal(size: number): NormalEquations {
  return { information: zeros(size).map(() => zeros(size)), gradient: zeros(size), chiSquare: 0 };
}

/** target += factor · source */
export function addNormal(target: NormalEquations, source: NormalEquations, factor: number): NormalEquations {
  target.chiSquare += factor * source.chiSquare;
  addScaled(target.gradient, source.gradient, factor);
  target.information.forEach((line, slot) => addScaled(line, source.information[slot]!, factor));
  return target;
}

export function copyNormal({ information, gradient, chiSquare }: NormalEquations): NormalEquations {
  return { information: information.map((line) => line.slice()), gradient: gradient.slice(), chiSquare };
}

export function addEquation(
  normal: NormalEquations,
  { residual, slopes }: Equation,
  precision: number,
): void {
  normal.chiSquare += precision * residual ** 2;
  for (let slot = 0; slot < slopes.length; slot++) {
    const weighted = precision * slopes[slot]!;
    if (weighted === 0) continue;
    normal.gradient[slot]! += weighted * residual;
    addScaled(normal.information[slot]!, slopes, weighted);
  }
}

/**
 * A fit asks for its sums hundreds of times while it estimates the errors, so the rows are read once. Whatever a
 * widening factor merely scales is summed by group, and the random effects, whose weights depend on the scatter, are
 * packed into one flat array.
 */
interface Sums {
  readonly weights: readonly number[];
  /** For each group, without its random effects, and with the sds as stated. `count` is of equations, by weight. */
  readonly groups: readonly { readonly normal: NormalEquations; count: number }[];
  /** For each random effect: its weight, group, condition, sd and residual, and then its slopes along `slots`. */
  readonly effects: Float64Array;
  readonly slots: readonly number[];
}

const HEAD = 5;
const SAFE_PRODUCT = 1e-150;
const lastSums = new WeakMap<readonly Block[], Sums>();

function sumsOf({ blocks, weights, point, noise }: Linearised): Sums {
  const last = lastSums.get(blocks);
  if (last?.weights === weights) return last;
  const groups = noise.widening.map(() => ({ normal: emptyNormal(point.length), count: 0 }));
  const size = HEAD + point.length;
  const full = new Float64Array(blocks.length * size);
  const used = point.map(() => false);
  let end = 0;
  blocks.forEach(({ equations }, index) => {
    const weight = weights[index]!;
    for (const equation of equations) {
      const { group, condition, sd, residual, slopes } = equation;
      if (condition === null) {
        addEquation(groups[group]!.normal, equation, weight);
        groups[group]!.count += weight;
        continue;
      }
      full.set([weight, group, condition, sd, residual], end);
      end += HEAD;
      for (let slot = 0; slot < slopes.length; slot++) {
        full[end++] = slopes[slot]!;
        if (slopes[slot] !== 0) used[slot] = true;
      }
    }
  });
  // Most parameters enter no random effect, and are left out.
  let kept = 0;
  const slots = [...point.keys()].filter((slot) => used[slot]);
  for (let at = 0; at < end; at += size) {
    for (let part = 0; part < HEAD; part++) full[kept++] = full[at + part]!;
    for (const slot of slots) full[kept++] = full[at + HEAD + slot]!;
  }
  const sums = { weights, groups, effects: full.subarray(0, kept), slots };
  lastSums.set(blocks, sums);
  return sums;
}

export function normalOf(fit: Linearised): NormalEquations {
  const normal = normalWithoutEffects(fit);
  addEffects(normal, fit, fit.noise);
  return normal;
}

/** Of one group, or else of all. */
export function normalWithoutEffects(fit: Linearised, only?: number): NormalEquations {
  const sum = emptyNormal(fit.point.length);
  sumsOf(fit).groups.forEach(({ normal, count }, group) => {
    if (count > 0 && (only ?? group) === group) addNormal(sum, normal, fit.noise.widening[group]! ** -2);
  });
  return sum;
}

export function countWithoutEffects(fit: Linearised, group: number): number {
  return sumsOf(fit).groups[group]!.count;
}

/** Gives the sum of the logarithms of their variances, which a likelihood needs besides χ². */
export function addEffects(normal: NormalEquations, fit: Linearised, { widening, effectSds }: Noise): number {
  const { effects, slots } = sumsOf(fit);
  // The residual comes just before the slopes, so one triangle of products holds χ², the gradient and the information.
  const width = slots.length + 1;
  const products = new Float64Array(width * width);
  let logVariances = 0;
  let product = 1;
  for (let at = 0; at < effects.length; at += HEAD + slots.length) {
    const variance =
      (effects[at + 3]! * widening[effects[at + 1]!]!) ** 2 + effectSds[effects[at + 2]!]! ** 2;
    const precision = effects[at]! / variance;
    // A logarithm costs more than all the rest, so variances are multiplied together for as long as they safely can be.
    if (effects[at] === 1) product *= variance;
    else logVariances += effects[at]! * Math.log(variance);
    if (product < SAFE_PRODUCT || product > 1 / SAFE_PRODUCT) {
      logVariances += Math.log(product);
      product = 1;
    }
    for (let line = 0, first = at + HEAD - 1; line < width; line++) {
      const weighted = precision * effects[first + line]!;
      if (weighted === 0) continue;
      for (let column = 0; column <= line; column++)
        products[line * width + column]! += weighted * effects[first + column]!;
    }
  }
  normal.chiSquare += products[0]!;
  slots.forEach((slot, line) => {
    normal.gradient[slot]! += products[(line + 1) * width]!;
    slots.forEach((other, column) => {
      normal.information[slot]![other]! +=
        products[(Math.max(line, column) + 1) * width + Math.min(line, column) + 1]!;
    });
  });
  return logVariances + Math.log(product);
}

/**
 * The sums over the free coordinates, with their priors. A shared error's stated size is a measurement, so its prior
 * always counts in full.
 */
export class Posterior {
  /** With the priors, where the fit stands. */
  readonly chiSquare: number;
  /** L, where LLᵀ is the free coordinates' information. */
  readonly root: readonly (readonly number[])[];
  /** L⁻¹g, for their gradient g: the step to the best fit, in sds. */
  readonly pull: readonly number[];
  private readonly slots: readonly number[];
  private readonly size: number;
  private readonly factor: CholeskyDecomposition | null;
  private inverse: number[][] | undefined;
  private step: number[] | undefined;

  constructor(normal: NormalEquations, { problem, point, free }: Position, priorWeight = 1) {
    const slots = [...point.keys()].filter((slot) => free[slot]);
    const information = slots.map((first) => slots.map((second) => normal.information[first]![second]!));
    let { chiSquare } = normal;
    const gradient = slots.map((slot, index) => {
      const weight = slot < problem.bounds.length ? priorWeight : 1;
      information[index]![index]! += weight + ROUNDING * information[index]![index]!;
      chiSquare += weight * point[slot]! ** 2;
      for (let other = 0; other < index; other++) information[index]![other] = information[other]![index]!;
      return normal.gradient[slot]! - weight * point[slot]!;
    });
    const pull: number[] = [];
    this.factor = slots.length === 0 ? null : new CholeskyDecomposition(information);
    this.root = this.factor?.lowerTriangularMatrix.to2DArray() ?? [];
    this.root.forEach((line, index) => pull.push((gradient[index]! - dot(pull, line)) / line[index]!));
    this.chiSquare = chiSquare;
    this.pull = pull;
    this.slots = slots;
    this.size = point.length;
  }

  /** −2 ln of the integral over the free coordinates, but for a constant. */
  get deviance(): number {
    const logDeterminant = this.root.reduce((sum, line, index) => sum + 2 * Math.log(line[index]!), 0);
    return this.chiSquare - dot(this.pull, this.pull) + logDeterminant;
  }

  /** The step to the best fit, bounds ignored. */
  get shift(): readonly number[] {
    if (this.step !== undefined) return this.step;
    const { slots, root, pull } = this;
    const step = (this.step = zeros(this.size));
    for (let line = slots.length - 1; line >= 0; line--) {
      let left = pull[line]!;
      for (let later = line + 1; later < slots.length; later++)
        left -= root[later]![line]! * step[slots[later]!]!;
      step[slots[line]!] = left / root[line]![line]!;
    }
    return step;
  }

  /** Zero for coordinates that are not free. */
  get covariance(): readonly (readonly number[])[] {
    if (this.inverse !== undefined) return this.inverse;
    const { slots } = this;
    const covariance = (this.inverse = emptyNormal(this.size).information);
    const inverse = this.factor?.solve(Matrix.eye(slots.length));
    slots.forEach((slot, line) =>
      slots.forEach((other, column) => (covariance[slot]![other] = inverse!.get(line, column))),
    );
    return covariance;
  }
}

/** What most tests need of a posterior. */
export type BestFit = Pick<Posterior, "shift" | "covariance">;

/** How many of the fit's parameters these sums pay for: the trace of covariance × information. */
export function leverageOf({ covariance }: BestFit, { information }: NormalEquations): number {
  return covariance.reduce((sum, line, slot) => sum + dot(line, information[slot]!), 0);
}

export function posteriorOf(fit: Linearised): Posterior {
  return new Posterior(normalOf(fit), fit);
}

export function rowsAlone(normal: NormalEquations, position: Position): Posterior {
  return new Posterior(normal, position, ROWS_ALONE);
}

/** Give it the posterior of the rows alone. */
export function isDetermined({ covariance }: Posterior, slot: number): boolean {
  return covariance[slot]![slot]! < DETERMINED_BELOW ** 2;
}
