/** Do the rows agree with the model, within their stated errors? */
import { scaledChiSquareTail } from "./distributions.ts";
import {
  countWithoutEffects,
  leverageOf,
  normalOf,
  normalWithoutEffects,
  posteriorOf,
  residualAfter,
  type BestFit,
  type Posterior,
} from "./normal-equations.ts";
import { varianceOf, type Block, type DataRow, type Equation, type Linearised } from "./problem.ts";
import { addScaled, dot, sandwich, zeros } from "./vectors.ts";

export interface Agreement {
  /** With the sds as stated. */
  readonly chiSquare: number;
  readonly degrees: number;
}

/** With less freedom than this, the rows have nothing to disagree with. */
export const LEAST_DEGREES = 0.5;

/**
 * How well the rows of each group agree among themselves. Bounds are ignored, since rows that agree on a value
 * beyond one still agree. Random effects are left to the scatter.
 */
export function agreementOf(fit: Linearised, posterior: BestFit = posteriorOf(fit)): Agreement[] {
  const { shift } = posterior;
  return fit.noise.widening.map((widening, group) => {
    const normal = normalWithoutEffects(fit, group);
    const least = normal.chiSquare - 2 * dot(normal.gradient, shift) + sandwich(shift, normal.information);
    return {
      chiSquare: least * widening ** 2,
      degrees: countWithoutEffects(fit, group) - leverageOf(posterior, normal),
    };
  });
}

/** The whole fit's χ² where it stands, with the sds as stated and the scatter as fitted. */
export function overallAgreement(fit: Linearised): Agreement {
  const posterior = posteriorOf(fit);
  let { chiSquare } = normalOf({
    ...fit,
    noise: { ...fit.noise, widening: fit.noise.widening.map(() => 1) },
  });
  let degrees = -leverageOf(posterior, normalOf(fit));
  fit.blocks.forEach(({ equations }, index) => (degrees += fit.weights[index]! * equations.length));
  for (let slot = fit.problem.bounds.length; slot < fit.point.length; slot++) {
    chiSquare += fit.point[slot]! ** 2;
    degrees += 1 - posterior.covariance[slot]![slot]!;
  }
  return { chiSquare, degrees: Math.max(degrees, 0) };
}

/** AIC = −2 ln L + 2k. The scatters and widening factors are fitted too, so L keeps its variances and k counts them. */
export function aicOf({ problem, blocks, weights, free, noise }: Linearised): number {
  let deviance = 0;
  blocks.forEach(({ equations }, index) => {
    for (const equation of equations) {
      const variance = varianceOf(equation, noise);
      deviance +=
        weights[index]! * (equation.residual ** 2 / variance + Math.log(variance / equation.sd ** 2));
    }
  });
  const widened = noise.widening.filter((factor) => factor > 1);
  return deviance + 2 * (free.filter(Boolean).length + problem.estimated.length + widened.length);
}

/**
 * A score test: how much χ² would fall if one more parameter were fitted, with these slopes.
 * Null where the rows could not tell a value of 1 from 0.
 */
export function scoreTest<Row extends DataRow>(
  fit: Linearised<Row>,
  { shift, covariance }: Posterior,
  places: readonly number[],
  slopeOf: (block: Block<Row>, equation: Equation, at: number) => number,
): number | null {
  const overlap = zeros(shift.length);
  let [score, information] = [0, 0];
  places.forEach((place, at) => {
    const block = fit.blocks[place]!;
    for (const equation of block.equations) {
      const slope = slopeOf(block, equation, at);
      if (slope === 0) continue;
      const weighted = slope / varianceOf(equation, fit.noise);
      score += weighted * residualAfter(equation, shift);
      information += weighted * slope;
      addScaled(overlap, equation.slopes, weighted);
    }
  });
  const own = information - sandwich(overlap, covariance);
  return own > 1 ? score ** 2 / own : null;
}

/** Widening made χ² equal its degrees of freedom, the score included, so the score is set against what it leaves: an F test. */
export function chanceAmongWidened(score: number, degrees: number): number {
  const left = Math.max(degrees - score, degrees * 1e-6);
  return degrees < 1 + LEAST_DEGREES
    ? 1
    : scaledChiSquareTail((score * (degrees - 1)) / left, 1, degrees - 1);
}
