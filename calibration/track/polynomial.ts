/** Least-squares lines and parabolas, and the errors of whatever is worked out from them. */
import { sum } from "d3";
import type { Estimate } from "./track.ts";

/** c₀ + c₁·(t − origin) + c₂·(t − origin)², with its coefficients' covariance. */
export interface Polynomial {
  readonly origin: number;
  readonly coefficients: readonly number[];
  readonly covariance: readonly (readonly number[])[];
  /** The sd of the points about it. */
  readonly scatter: number;
}

/** The track's noise counts as this many residuals, so that a fit through few points does not claim to be perfect. */
const NOISE_WEIGHT = 2;

/** `degree` is at most 2. A constant, a line and a parabola that are orthogonal over the times are each fitted by themselves. */
export function fitPolynomial(
  times: readonly number[],
  values: readonly number[],
  degree: number,
  noise: number,
): Polynomial {
  const count = times.length;
  const origin = (times[0]! + times.at(-1)!) / 2;
  let [mean, meanSquare, meanCube] = [0, 0, 0];
  for (let at = 0; at < count; at++) {
    const time = times[at]! - origin;
    mean += time / count;
    meanSquare += (time * time) / count;
    meanCube += (time * time * time) / count;
  }
  const skew = (meanCube - mean * meanSquare) / (meanSquare - mean ** 2) || 0;
  const terms = [
    [1, 0, 0],
    [-mean, 1, 0],
    [skew * mean - meanSquare, -skew, 1],
  ] as const;
  const residuals = values.slice();
  const coefficients = [0, 0, 0].slice(0, degree + 1);
  const unscaled = coefficients.map(() => coefficients.slice());
  for (let power = 0; power <= degree; power++) {
    const term = terms[power]!;
    const [c0, c1, c2] = term;
    let [norm, overlap] = [0, 0];
    for (let at = 0; at < count; at++) {
      const time = times[at]! - origin;
      const value = c0 + (c1 + c2 * time) * time;
      norm += value * value;
      overlap += value * residuals[at]!;
    }
    // Times that are all alike cannot tell this term from the lower ones.
    if (!(norm > 1e-20 * meanSquare ** power)) continue;
    for (let at = 0; at < count; at++) {
      const time = times[at]! - origin;
      residuals[at]! -= (overlap / norm) * (c0 + (c1 + c2 * time) * time);
    }
    for (let row = 0; row <= power; row++) {
      coefficients[row]! += (overlap / norm) * term[row]!;
      for (let column = 0; column <= power; column++)
        unscaled[row]![column]! += (term[row]! * term[column]!) / norm;
    }
  }
  const squares = residuals.reduce((total, residual) => total + residual * residual, 0);
  const variance = (squares + NOISE_WEIGHT * noise ** 2) / (Math.max(0, count - degree - 1) + NOISE_WEIGHT);
  const covariance = unscaled.map((row) => row.map((entry) => variance * entry));
  return { origin, coefficients, covariance, scatter: Math.sqrt(variance) };
}

/** The parabola that fits best once its acceleration is known from elsewhere. */
export function withAcceleration(fit: Polynomial, { value, sd }: Estimate): Polynomial {
  const [own, ownVariance] = [fit.coefficients[2]!, fit.covariance[2]![2]!];
  const follows = fit.covariance.map((row) => row[2]! / ownVariance);
  return {
    ...fit,
    coefficients: fit.coefficients.map((coefficient, at) => coefficient + follows[at]! * (value / 2 - own)),
    covariance: fit.covariance.map((row, first) =>
      row.map((entry, second) => entry + follows[first]! * follows[second]! * ((sd / 2) ** 2 - ownVariance)),
    ),
  };
}

/** The variance of the fitted value at `time`. */
export function varianceAt({ origin, covariance }: Polynomial, time: number): number {
  return sum(covariance, (row, first) =>
    sum(row, (entry, second) => entry * (time - origin) ** (first + second)),
  );
}

export function valueAt(
  { origin, coefficients: [c0 = 0, c1 = 0, c2 = 0] }: Polynomial,
  time: number,
): number {
  return c0 + (c1 + c2 * (time - origin)) * (time - origin);
}

export function slopeAt({ origin, coefficients: [, c1 = 0, c2 = 0] }: Polynomial, time: number): number {
  return c1 + 2 * c2 * (time - origin);
}

export function accelerationOf({ coefficients: [, , c2 = 0] }: Polynomial): number {
  return 2 * c2;
}

/** In sds: small enough to be linear, and far above rounding. */
const NUDGE = 1e-3;

/** A function of independent fits, with the sd that their covariances give it to first order. */
export function estimate<const Fits extends readonly Polynomial[]>(
  fits: Fits,
  of: (fits: Fits) => number,
): Estimate {
  const value = of(fits);
  let variance = 0;
  fits.forEach((fit, at) => {
    const gradient = fit.coefficients.map((coefficient, power) => {
      const step = NUDGE * Math.sqrt(fit.covariance[power]![power]!);
      const nudged = { ...fit, coefficients: fit.coefficients.with(power, coefficient + step) };
      return step > 0 ? (of(fits.with(at, nudged) as unknown as Fits) - value) / step : 0;
    });
    gradient.forEach((first, row) =>
      gradient.forEach((second, column) => (variance += first * second * fit.covariance[row]![column]!)),
    );
  });
  return { value, sd: Math.sqrt(Math.max(variance, 0)) };
}

export function scaled({ value, sd }: Estimate, factor: number): Estimate {
  return { value: value * factor, sd: sd * Math.abs(factor) };
}
