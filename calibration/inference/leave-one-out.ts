/**
 * How well each reading is predicted by everything else: the other rows, through the parameters, and the rest of its own.
 * In a linear fit this needs no refitting. With D the variances of a row's equations, G their slopes, r their residuals,
 * C the parameters' covariance and a the reading's share in each, the error is aᵀD⁻¹r/p and its variance 1/p,
 * where p = aᵀD⁻¹a − (GᵀD⁻¹a)ᵀ·C·(GᵀD⁻¹a). For a row that the fit gave no weight, C widens D and takes nothing from p.
 */
import type { Posterior } from "./normal-equations.ts";
import { varianceOf, type Block, type Noise } from "./problem.ts";
import { addScaled, sandwich, zeros } from "./vectors.ts";

/** Below this share of its own precision, a reading is predicted by little but the priors. */
const LEAST_CHECKED = 0.01;
/** An error this many times its stated sd is no prediction at all. */
const VAGUEST = 1e4;

export function leaveOneOut(
  { row, equations }: Block,
  weight: number,
  noise: Noise,
  { covariance }: Posterior,
): ({ error: number; sd: number } | null)[] {
  const variances = equations.map(
    (equation) =>
      varianceOf(equation, noise) + (weight < 1 ? (1 - weight) * sandwich(equation.slopes, covariance) : 0),
  );
  return row.readings.map(({ sd }, reading) => {
    const pull = zeros(covariance.length);
    let [score, own] = [0, 0];
    equations.forEach(({ mix, residual, slopes }, index) => {
      const share = mix[reading]! / variances[index]!;
      score += share * residual;
      own += share * mix[reading]!;
      addScaled(pull, slopes, share);
    });
    const precision = own - weight * sandwich(pull, covariance);
    if (!(precision > LEAST_CHECKED * own && precision * (VAGUEST * noise.widening[row.group]!) ** 2 > 1))
      return null;
    return { error: (sd * score) / precision, sd: sd / Math.sqrt(precision) };
  });
}
