/**
 * The row-to-row scatter of a random effect. Integrating the parameters out of the likelihood (restricted maximum
 * likelihood) avoids the low bias of a small sample, and the prior takes over where the rows are too few.
 * Intervals then average over every scatter that the rows allow, as Student's t does for a plain mean.
 */
import { Z_95 } from "./distributions.ts";
import {
  addEffects,
  copyNormal,
  normalWithoutEffects,
  Posterior,
  type NormalEquations,
} from "./normal-equations.ts";
import {
  DETERMINED_BELOW,
  effectEquation,
  noiseOf,
  type Interval,
  type Linearised,
  type Noise,
  type RandomEffects,
  type Scatter,
} from "./problem.ts";
import { clamp } from "./vectors.ts";

/** One set of scatters, how probable it is, and the fit that it would give. */
export interface ScatterCase {
  readonly noise: Noise;
  readonly probability: number;
  readonly posterior: Posterior;
}

export interface ScatterEstimate {
  readonly sd: number;
  readonly interval95: Interval;
  /** The rows would be as likely with no scatter at all. */
  readonly couldBeZero: boolean;
  readonly determined: boolean;
}

/** In ln(scatter). */
const DIFFERENCE_STEP = 0.01;
const SETTLED = 0.002;
const MOST_STEPS = 40;
/** Cases whose deviance is this far above the best have a probability under 1e-5 of it. */
const NEGLIGIBLE = 24;
const STEPS_PER_SD = 3;
/** Fewer can agree closely by luck, and say little of a scatter. */
const FEWEST_ROWS = 5;

/** Scatters are named by their place in the problem's list. */
export class ScatterLikelihood {
  private readonly fit: Linearised;
  private readonly estimated: readonly number[];
  private readonly scatters: readonly Scatter[];
  private readonly withoutEffects: NormalEquations;

  /** A scatter that is not estimated stays as it is in the fit's noise. */
  constructor(fit: Linearised, estimated = fit.problem.estimated) {
    this.fit = fit;
    this.estimated = estimated;
    this.scatters = fit.problem.effects.scatters;
    this.withoutEffects = normalWithoutEffects(fit);
  }

  /** The most probable scatters, on a logarithmic scale. Newton's method, on each in turn. */
  best(): Noise {
    let values = this.fit.noise.scatters;
    for (let count = 0, moved = Infinity; count < MOST_STEPS && moved > SETTLED; count++) {
      moved = 0;
      for (const index of this.estimated) {
        const { slope, curvature } = this.shapeAt(values, index);
        const step = clamp(-slope / curvature, -1, 1) * (count < MOST_STEPS / 2 ? 1 : 0.25);
        const next = this.scaled(values, index, step);
        moved = Math.max(moved, Math.abs(Math.log(next[index]! / values[index]!)));
        values = next;
      }
    }
    return noiseOf(this.fit.problem.effects, this.fit.noise.widening, values);
  }

  /** The sd of ln(scatter), prior included. */
  logSd(index: number): number {
    return Math.sqrt(2 / this.shapeAt(this.fit.noise.scatters, index).curvature);
  }

  /** The deviance with one scatter at this value, from the rows alone. */
  withoutPrior(index: number, value: number): number {
    const values = this.fit.noise.scatters.with(index, Math.max(value, this.scatters[index]!.bounds[0]));
    return this.at(values).deviance - this.priorDeviance(values, index);
  }

  estimate(index: number): ScatterEstimate {
    const { problem, point, noise, blocks } = this.fit;
    const scatter = this.scatters[index]!;
    const value = noise.scatters[index]!;
    const logSd = this.logSd(index);
    const scan = this.scan(index, STEPS_PER_SD);
    const couldBeZero = this.withoutPrior(index, 0) - this.withoutPrior(index, value) < Z_95 ** 2;
    const low = couldBeZero ? 0 : value * Math.exp(quantileOf(scan, 0.025));
    const high = value * Math.exp(quantileOf(scan, couldBeZero ? 0.95 : 0.975));
    // A scatter too small to see has no size on a logarithmic scale, yet is known if it must be less than the prior's.
    const isSharp = couldBeZero
      ? high < scatter.priorCentre(point)
      : logSd ** -2 - scatter.priorSd ** -2 > (DETERMINED_BELOW * scatter.priorSd) ** -2;
    const shares = scatterShares(problem.effects, index);
    const showing = blocks.filter((block) => (shares[effectEquation(block)?.condition ?? -1] ?? 0) > 0);
    return {
      sd: value * logSd,
      interval95: [Math.min(low, value), Math.max(high, value)],
      couldBeZero,
      determined: isSharp && showing.length >= FEWEST_ROWS,
    };
  }

  /** A grid over the scatters. One step an sd is enough: the trapezoid rule converges fast on a normal density. */
  cases(): ScatterCase[] {
    let grid = [{ values: this.fit.noise.scatters, rise: 0 }];
    for (const index of this.estimated) {
      const scan = this.scan(index, 1);
      grid = grid
        .flatMap(({ values, rise }) =>
          scan.map((point) => ({
            values: this.scaled(values, index, point.logFactor),
            rise: rise + point.rise,
          })),
        )
        .filter(({ rise }) => rise < NEGLIGIBLE);
    }
    const cases = grid.map(({ values }) => this.at(values));
    const least = Math.min(...cases.map(({ deviance }) => deviance));
    const heights = cases.map(({ deviance }) => Math.exp((least - deviance) / 2));
    const total = heights.reduce((sum, height) => sum + height, 0);
    return cases.map(({ noise, posterior }, index) => ({
      noise,
      posterior,
      probability: heights[index]! / total,
    }));
  }

  /** The rise in deviance along one scatter, at even steps in its logarithm, as far as it matters. */
  private scan(index: number, stepsPerSd: number): { logFactor: number; rise: number }[] {
    const best = this.fit.noise.scatters;
    const [low, high] = this.scatters[index]!.bounds;
    const step = this.logSd(index) / stepsPerSd;
    const least = this.at(best).deviance;
    const points = [{ logFactor: 0, rise: 0 }];
    for (const direction of [-1, 1]) {
      for (let count = 1, rise = 0; rise < NEGLIGIBLE && count < MOST_STEPS * stepsPerSd; count++) {
        const values = this.scaled(best, index, direction * count * step);
        rise = this.at(values).deviance - least;
        points.push({ logFactor: Math.log(values[index]! / best[index]!), rise });
        if (values[index]! <= low || values[index]! >= high) break;
      }
    }
    return points.sort((first, second) => first.logFactor - second.logFactor);
  }

  private at(values: readonly number[]): { noise: Noise; posterior: Posterior; deviance: number } {
    const { fit } = this;
    const noise = noiseOf(fit.problem.effects, fit.noise.widening, values);
    const normal = copyNormal(this.withoutEffects);
    let deviance = addEffects(normal, fit, noise);
    for (const index of this.estimated) deviance += this.priorDeviance(values, index);
    const posterior = new Posterior(normal, fit);
    return { noise, posterior, deviance: deviance + posterior.deviance };
  }

  private priorDeviance(values: readonly number[], index: number): number {
    const scatter = this.scatters[index]!;
    return (Math.log(values[index]! / scatter.priorCentre(this.fit.point)) / scatter.priorSd) ** 2;
  }

  /** The curvature is never taken as less than the prior's own. */
  private shapeAt(values: readonly number[], index: number): { slope: number; curvature: number } {
    const [below, here, above] = [-1, 0, 1].map(
      (steps) => this.at(values.with(index, values[index]! * Math.exp(steps * DIFFERENCE_STEP))).deviance,
    ) as [number, number, number];
    return {
      slope: (above - below) / (2 * DIFFERENCE_STEP),
      curvature: Math.max(
        (above - 2 * here + below) / DIFFERENCE_STEP ** 2,
        2 / this.scatters[index]!.priorSd ** 2,
      ),
    };
  }

  private scaled(values: readonly number[], index: number, logFactor: number): number[] {
    return values.with(index, clamp(values[index]! * Math.exp(logFactor), ...this.scatters[index]!.bounds));
  }
}

/** For each condition, the sd that one unit of this scatter alone would give it. */
export function scatterShares(effects: RandomEffects, index: number): number[] {
  return effects.sds(effects.scatters.map((_, other) => Number(other === index)));
}

/** By the trapezoid rule. */
function quantileOf(scan: readonly { logFactor: number; rise: number }[], probability: number): number {
  const areas = scan.slice(1).map((point, index) => {
    const before = scan[index]!;
    return (
      ((Math.exp(-point.rise / 2) + Math.exp(-before.rise / 2)) / 2) * (point.logFactor - before.logFactor)
    );
  });
  let left = probability * areas.reduce((sum, area) => sum + area, 0);
  for (const [index, area] of areas.entries()) {
    if (left < area)
      return scan[index]!.logFactor + (left / area) * (scan[index + 1]!.logFactor - scan[index]!.logFactor);
    left -= area;
  }
  return scan.at(-1)!.logFactor;
}
