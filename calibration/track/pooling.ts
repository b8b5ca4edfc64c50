/**
 * Pools several flights' estimates of three unknowns, as in a meta-analysis with random effects: a flight's own values
 * scatter about the batch's by as much as the data show, so nothing is shared further than it really is.
 * Each unknown is scaled so that its prior is a standard normal.
 */
import { least, range, sum } from "d3";
import { CholeskyDecomposition, determinant, inverse, Matrix } from "ml-matrix";

export interface Gaussian {
  readonly mean: Matrix;
  readonly covariance: Matrix;
}

/** The sds that are tried for the scatter about the batch. */
const SPREADS = [1e-5, ...range(12).map((step) => 0.01 * 1.7 ** step)];
const NO_SPREAD = range(3).map(() => SPREADS[0]!);

interface Pool extends Gaussian {
  /** The variances of the flights' own values about the batch's. */
  readonly spread: Matrix;
  readonly weights: readonly Matrix[];
  /** −2 ln of the evidence's probability, but for a constant. */
  readonly deviance: number;
}

export function squaredLength(vector: Matrix, weight: Matrix): number {
  return vector.dot(weight.mmul(vector));
}

/** `sds` are those of the flights' own values about the batch's. */
export function pool(evidence: readonly Gaussian[], sds: readonly number[] = NO_SPREAD): Pool {
  const spread = Matrix.diag(sds.map((sd) => sd ** 2));
  const weights = evidence.map(({ covariance }) => inverse(Matrix.add(covariance, spread)));
  const precision = weights.reduce((total, weight) => total.add(weight), Matrix.eye(3));
  const covariance = inverse(precision);
  const mean = covariance.mmul(
    evidence.reduce((total, own, at) => total.add(weights[at]!.mmul(own.mean)), Matrix.zeros(3, 1)),
  );
  const misfit = sum(
    evidence,
    (own, at) =>
      squaredLength(Matrix.sub(own.mean, mean), weights[at]!) - Math.log(determinant(weights[at]!)),
  );
  return {
    mean,
    covariance,
    spread,
    weights,
    deviance: misfit + mean.dot(mean) + Math.log(determinant(precision)),
  };
}

/** With the spreads that make the evidence likeliest, found one unknown at a time. */
export function likeliestPool(evidence: readonly Gaussian[]): Pool {
  let sds = NO_SPREAD;
  for (const at of [1, 2, 0, 1, 2, 0])
    sds = least(
      SPREADS.map((sd) => sds.with(at, sd)),
      (trial) => pool(evidence, trial).deviance,
    )!;
  return pool(evidence, sds);
}

/** One flight's values, given the batch's. `own` is how far they follow its own points, and not the batch. */
export function ownValues(pooled: Pool, index: number, evidence: Gaussian): Gaussian & { own: Matrix } {
  const own = pooled.spread.mmul(pooled.weights[index]!);
  return {
    own,
    mean: own.mmul(Matrix.sub(evidence.mean, pooled.mean)).add(pooled.mean),
    covariance: own.mmul(evidence.covariance),
  };
}

/** Independent errors, each of one sd, that together have this covariance. Each moves its own unknown and the later ones. */
export function independentErrors(covariance: Matrix): Matrix[] {
  const symmetric = Matrix.add(covariance, covariance.transpose())
    .div(2)
    .add(Matrix.eye(3, 3, 1e-12));
  const root = new CholeskyDecomposition(symmetric).lowerTriangularMatrix;
  return range(3).map((at) => root.getColumnVector(at));
}
