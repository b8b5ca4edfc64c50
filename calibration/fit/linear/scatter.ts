/**
 * The shot-to-shot scatter of the offset. Integrating the constants out of the likelihood (restricted maximum
 * likelihood) avoids the low bias of a small sample, and the prior takes over where the shots are too few.
 * Intervals then average over every scatter that the shots allow, as Student's t does for a plain mean.
 */
import { FITTED_SPECS } from "../../../engine/constants.ts";
import { clamp } from "../../inference/vectors.ts";
import { LEAST_SCATTER, priorSdAt, SLOT, valueAt, type Scatter } from "../parameters.ts";
import {
  copyNormal,
  posteriorOf,
  type Linearised,
  type Noise,
  type Normal,
  type Posterior,
} from "./normal-equations.ts";
import { addOffsets, steadyNormal } from "./sums.ts";

/** One pair of scatters, how probable it is, and the fit that it would give. */
export interface ScatterCase {
  readonly noise: Noise;
  readonly probability: number;
  readonly posterior: Posterior;
}

/** Metres. A tenth of an offset of zero would claim a perfect hand, so the prior's centre stops falling here. */
const LEAST_OFFSET = 0.05e-3;
/** The sd of ln(scatter) under the prior. */
export const SCATTER_PRIOR_SD = priorSdAt("potScatter", 1);
/** In ln(scatter). */
const DIFFERENCE_STEP = 0.01;
const SETTLED = 0.002;
const MOST_STEPS = 40;
/** Cases whose deviance is this far above the best have a probability under 1e-5 of it. */
const NEGLIGIBLE = 24;

export function scatterPriorCentre(name: Scatter, point: readonly number[]): number {
  const { prior } = FITTED_SPECS[name];
  if (prior.shape === "normal" || prior.shareOf === undefined) return FITTED_SPECS[name].value;
  const { name: offset, share } = prior.shareOf;
  return share * Math.max(valueAt(offset, point[SLOT[offset]]!), LEAST_OFFSET);
}

export class ScatterLikelihood {
  private readonly fit: Linearised;
  private readonly names: readonly Scatter[];
  private readonly steady: Normal;

  /** `names` are the scatters to estimate; any other stays as it is in the fit's noise. */
  constructor(fit: Linearised, names: readonly Scatter[]) {
    this.fit = fit;
    this.names = names;
    this.steady = steadyNormal(fit);
  }

  /** The most probable scatters, on a logarithmic scale. Newton's method, on each in turn. */
  best(): Noise {
    let { noise } = this.fit;
    for (let count = 0, moved = Infinity; count < MOST_STEPS && moved > SETTLED; count++) {
      moved = 0;
      for (const name of this.names) {
        const { slope, curvature } = this.shapeAt(noise, name);
        const next = scaled(
          noise,
          name,
          clamp(-slope / curvature, -1, 1) * (count < MOST_STEPS / 2 ? 1 : 0.25),
        );
        moved = Math.max(moved, Math.abs(Math.log(next[name] / noise[name])));
        noise = next;
      }
    }
    return noise;
  }

  /** The sd of ln(scatter), prior included. */
  spread(name: Scatter): number {
    return Math.sqrt(2 / this.shapeAt(this.fit.noise, name).curvature);
  }

  /** The deviance with one scatter at this value, from the shots alone. */
  withoutPrior(name: Scatter, value: number): number {
    const noise = { ...this.fit.noise, [name]: Math.max(value, LEAST_SCATTER) };
    return this.at(noise).deviance - this.priorDeviance(noise, name);
  }

  /** The rise in deviance along one scatter, at even steps in its logarithm, as far as it matters. */
  scan(name: Scatter, stepsPerSd: number): { logFactor: number; rise: number }[] {
    const step = this.spread(name) / stepsPerSd;
    const least = this.at(this.fit.noise).deviance;
    const points = [{ logFactor: 0, rise: 0 }];
    for (const direction of [-1, 1]) {
      for (let count = 1, rise = 0; rise < NEGLIGIBLE && count < MOST_STEPS * stepsPerSd; count++) {
        const logFactor = direction * count * step;
        const noise = scaled(this.fit.noise, name, logFactor);
        rise = this.at(noise).deviance - least;
        points.push({ logFactor: Math.log(noise[name] / this.fit.noise[name]), rise });
        if (noise[name] <= LEAST_SCATTER || noise[name] >= FITTED_SPECS[name].bounds[1]) break;
      }
    }
    return points.sort((first, second) => first.logFactor - second.logFactor);
  }

  /** A grid over the scatters. One step an sd is enough: the trapezoid rule converges fast on a bell. */
  cases(): ScatterCase[] {
    let grid = [{ noise: this.fit.noise, rise: 0 }];
    for (const name of this.names) {
      const scan = this.scan(name, 1);
      grid = grid
        .flatMap(({ noise, rise }) =>
          scan.map((point) => ({ noise: scaled(noise, name, point.logFactor), rise: rise + point.rise })),
        )
        .filter(({ rise }) => rise < NEGLIGIBLE);
    }
    const cases = grid.map(({ noise }) => ({ noise, ...this.at(noise) }));
    const least = Math.min(...cases.map(({ deviance }) => deviance));
    const heights = cases.map(({ deviance }) => Math.exp((least - deviance) / 2));
    const total = heights.reduce((sum, height) => sum + height, 0);
    return cases.map(({ noise, posterior }, index) => ({
      noise,
      posterior,
      probability: heights[index]! / total,
    }));
  }

  private at(noise: Noise): { posterior: Posterior; deviance: number } {
    const normal = copyNormal(this.steady);
    let deviance = addOffsets(normal, this.fit, noise);
    for (const name of this.names) deviance += this.priorDeviance(noise, name);
    const posterior = posteriorOf(normal, this.fit);
    return { posterior, deviance: deviance + posterior.deviance };
  }

  private priorDeviance(noise: Noise, name: Scatter): number {
    return (Math.log(noise[name] / scatterPriorCentre(name, this.fit.point)) / SCATTER_PRIOR_SD) ** 2;
  }

  /** The curvature is never taken as less than the prior's own. */
  private shapeAt(noise: Noise, name: Scatter): { slope: number; curvature: number } {
    const [below, here, above] = [-1, 0, 1].map(
      (steps) => this.at({ ...noise, [name]: noise[name] * Math.exp(steps * DIFFERENCE_STEP) }).deviance,
    ) as [number, number, number];
    return {
      slope: (above - below) / (2 * DIFFERENCE_STEP),
      curvature: Math.max((above - 2 * here + below) / DIFFERENCE_STEP ** 2, 2 / SCATTER_PRIOR_SD ** 2),
    };
  }
}

function scaled(noise: Noise, name: Scatter, logFactor: number): Noise {
  return {
    ...noise,
    [name]: clamp(noise[name] * Math.exp(logFactor), LEAST_SCATTER, FITTED_SPECS[name].bounds[1]),
  };
}
