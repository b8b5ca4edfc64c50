/**
 * How well each reading is foretold by everything else: the other rows, through the constants, and the rest of its own.
 * In a linear fit this needs no refitting. With D the variances of a row's equations, G their slopes, r their residuals,
 * C the constants' covariance and a the reading's share in each, the error is aᵀD⁻¹r/p and its variance 1/p,
 * where p = aᵀD⁻¹a − (GᵀD⁻¹a)ᵀ·C·(GᵀD⁻¹a). For a row that the fit gave no weight, C widens D and takes nothing from p.
 */
import { varianceOf, type Noise, type Posterior } from "../fit/linear/normal-equations.ts";
import type { FittedRow, PredictionError, Reading } from "../fit/result.ts";
import type { Block } from "../fit/rows/linearise.ts";
import { addScaled, sandwich, zeros } from "../inference/vectors.ts";
import { ROW_KINDS, KIND_QUANTITIES } from "../sheet/row.ts";

/** Below this share of its own precision, a reading is foretold by little but the priors. */
const LEAST_CHECKED = 0.01;
/** An error this many times its stated sd is no prediction at all. */
const VAGUEST = 1e4;

export function leaveOneOut(
  { entry, equations }: Block,
  weight: number,
  noise: Noise,
  { covariance }: Posterior,
): Reading["leaveOneOut"][] {
  const variances = equations.map(
    (equation) =>
      varianceOf(equation, entry.row.kind, noise) +
      (weight < 1 ? (1 - weight) * sandwich(equation.slopes, covariance) : 0),
  );
  return entry.quantities.map((quantity, reading) => {
    const pull = zeros(covariance.length);
    let [score, own] = [0, 0];
    equations.forEach(({ mix, residual, slopes }, index) => {
      const share = mix[reading]! / variances[index]!;
      score += share * residual;
      own += share * mix[reading]!;
      addScaled(pull, slopes, share);
    });
    const precision = own - weight * sandwich(pull, covariance);
    if (!(precision > LEAST_CHECKED * own && precision * (VAGUEST * noise.widening[entry.row.kind]) ** 2 > 1))
      return null;
    const { sd } = entry.row.measured[quantity]!;
    return { error: (sd * score) / precision, sd: sd / Math.sqrt(precision) };
  });
}

export function predictionErrorsOf(rows: readonly FittedRow[]): PredictionError[] {
  return ROW_KINDS.flatMap((kind) =>
    KIND_QUANTITIES[kind].flatMap((quantity) => {
      let [count, squares, variances] = [0, 0, 0];
      for (const { row, readings } of rows) {
        const found =
          row.kind === kind ? readings.find((reading) => reading.quantity === quantity)?.leaveOneOut : null;
        if (found)
          [count, squares, variances] = [count + 1, squares + found.error ** 2, variances + found.sd ** 2];
      }
      return count === 0
        ? []
        : {
            kind,
            quantity,
            count,
            rms: Math.sqrt(squares / count),
            expectedRms: Math.sqrt(variances / count),
          };
    }),
  );
}
