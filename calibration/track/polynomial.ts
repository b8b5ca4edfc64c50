import { Matrix, pseudoInverse } from "ml-matrix";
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

export function fitPolynomial(
  times: readonly number[],
  values: readonly number[],
  degree: number,
  noise: number,
): Polynomial {
  const origin = (times[0]! + times.at(-1)!) / 2;
  const reach = times.at(-1)! - origin || 1;
  const powers = Array.from({ length: degree + 1 }, (_, power) => power);
  const design = new Matrix(times.map((time) => powers.map((power) => ((time - origin) / reach) ** power)));
  const transposed = design.transpose();
  const inverse = pseudoInverse(transposed.mmul(design));
  const solution = inverse.mmul(transposed.mmul(Matrix.columnVector(values)));
  const squares = design.mmul(solution).subColumnVector(values).norm() ** 2;
  const freedom = Math.max(0, times.length - powers.length);
  const variance = (squares + NOISE_WEIGHT * noise ** 2) / (freedom + NOISE_WEIGHT);
  return {
    origin,
    coefficients: powers.map((power) => solution.get(power, 0) / reach ** power),
    covariance: powers.map((row) =>
      powers.map((column) => (variance * inverse.get(row, column)) / reach ** (row + column)),
    ),
    scatter: Math.sqrt(variance),
  };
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
