/** Least-squares lines and parabolas, and the errors of whatever is worked out from them. */
import { mean, range, sum } from "d3";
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

/** `degree` is at most 2. */
export function fitPolynomial(
  times: readonly number[],
  values: readonly number[],
  degree: number,
  noise: number,
): Polynomial {
  const origin = (times[0]! + times.at(-1)!) / 2;
  const powers = range(degree + 1);
  const terms = orthogonalTerms(times.map((time) => time - origin)).slice(0, degree + 1);
  let residuals = values;
  const amounts = terms.map((term) => {
    const amount = sum(residuals, (residual, at) => residual * term.values[at]!) / term.norm;
    residuals = residuals.map((residual, at) => residual - amount * term.values[at]!);
    return amount;
  });
  const freedom = Math.max(0, times.length - powers.length);
  const variance =
    (sum(residuals, (residual) => residual ** 2) + NOISE_WEIGHT * noise ** 2) / (freedom + NOISE_WEIGHT);
  return {
    origin,
    coefficients: powers.map((power) => sum(terms, (term, at) => amounts[at]! * term.coefficients[power]!)),
    covariance: powers.map((row) =>
      powers.map((column) =>
        sum(
          terms,
          ({ coefficients, norm }) => (variance * coefficients[row]! * coefficients[column]!) / norm,
        ),
      ),
    ),
    scatter: Math.sqrt(variance),
  };
}

interface Term {
  readonly coefficients: readonly number[];
  readonly values: readonly number[];
  /** The sum of the squared values, or infinity for a term that the times cannot tell from the lower ones. */
  readonly norm: number;
}

/** A constant, a line and a parabola that are orthogonal over these times, so that each is fitted by itself. */
function orthogonalTerms(times: readonly number[]): Term[] {
  const term = (c0: number, c1: number, c2: number, least: number): Term => {
    const values = times.map((time) => c0 + (c1 + c2 * time) * time);
    const norm = sum(values, (value) => value ** 2);
    return { coefficients: [c0, c1, c2], values, norm: norm > least ? norm : Infinity };
  };
  const [meanTime, meanSquare] = [mean(times)!, mean(times, (time) => time ** 2)!];
  const line = term(-meanTime, 1, 0, 1e-20 * meanSquare);
  const skew = sum(times, (time, at) => time ** 2 * line.values[at]!) / line.norm;
  return [term(1, 0, 0, 0), line, term(skew * meanTime - meanSquare, -skew, 1, 1e-20 * meanSquare ** 2)];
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
