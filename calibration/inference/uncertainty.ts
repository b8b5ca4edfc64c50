/** Covariances and 95% intervals, in the fit's coordinates. */
import { studentQuantile, normalTail, Z_95 } from "./distributions.ts";
import { agreementOf, type Agreement } from "./goodness-of-fit.ts";
import {
  normalOf,
  normalWithoutEffects,
  Posterior,
  type NormalEquations,
  type Position,
} from "./normal-equations.ts";
import type { Interval, Linearised } from "./problem.ts";
import { ScatterLikelihood, type ScatterCase } from "./scatter.ts";
import { dot, sandwich } from "./vectors.ts";

type Covariance = readonly (readonly number[])[];

export interface Uncertainty {
  readonly normal: NormalEquations;
  /** From the rows and the priors, with whatever is held taken as exact. */
  readonly posterior: Posterior;
  /** Of the parameters, with the errors of the held ones carried in. */
  readonly covariance: Covariance;
  readonly cases: readonly ScatterCase[];
  /** For each group whose errors were widened, its sums and how well its factor is known. */
  readonly widened: readonly { readonly normal: NormalEquations; readonly degrees: number }[];
}

/**
 * `held` is the covariance of the parameters that are not free, and zero for the rest. `agreement` is that from
 * which the widening factors came, if it was not of these rows alone.
 */
export function uncertaintyOf(
  fit: Linearised,
  held: Covariance,
  agreement?: readonly Agreement[],
): Uncertainty {
  const normal = normalOf(fit);
  const posterior = new Posterior(normal, fit);
  const widened = fit.noise.widening.flatMap((factor, group) =>
    factor > 1
      ? {
          normal: normalWithoutEffects(fit, group),
          degrees: Math.max((agreement ?? agreementOf(fit))[group]!.degrees, 1),
        }
      : [],
  );
  const cases = new ScatterLikelihood(fit).cases();
  return { normal, posterior, covariance: carryHeld(held, normal, posterior), cases, widened };
}

/**
 * Moving the held parameters by δ moves the free ones by −C·N·δ, with N the information and C the free ones' covariance.
 * So with T = I − C·N, the held parameters' covariance Σ adds T·Σ·Tᵀ.
 */
export function carryHeld(
  held: Covariance,
  { information }: NormalEquations,
  { covariance }: Posterior,
): Covariance {
  const response = held.map((_, line) =>
    held.map((_, column) => Number(line === column) - dot(covariance[line]!, information[column]!)),
  );
  return response.map((first, line) =>
    response.map((second, column) => covariance[line]![column]! + sandwich(first, held, second)),
  );
}

/** How far below and above its best value a free parameter has its 95% limits, bounds ignored. */
function reachOf({ posterior, covariance: whole, cases, widened }: Uncertainty, slot: number): Interval {
  const carried = Math.max(whole[slot]![slot]! - posterior.covariance[slot]![slot]!, 0);
  const mixture = cases.map(({ probability, posterior: { shift, covariance } }) => ({
    probability,
    mean: shift[slot]! - posterior.shift[slot]!,
    sd: Math.sqrt(covariance[slot]![slot]! + carried),
  }));
  // Welch and Satterthwaite: a widening factor is itself an estimate, and counts by its share of the variance.
  const influence = posterior.covariance[slot]!;
  const variance = influence[slot]! + carried;
  const inverseDegrees = widened.reduce(
    (sum, { normal, degrees }) => sum + (sandwich(influence, normal.information) / variance) ** 2 / degrees,
    0,
  );
  const stretch = studentQuantile(0.975, 1 / inverseDegrees) / Z_95;
  const mirrored = mixture.map((part) => ({ ...part, mean: -part.mean }));
  return [stretch * upperLimit(mirrored), stretch * upperLimit(mixture)];
}

/** Where 2.5% of a mixture of normals lies beyond. Newton's method from the middle, where it cannot overshoot. */
function upperLimit(mixture: readonly { probability: number; mean: number; sd: number }[]): number {
  let limit = 0;
  for (let count = 0, step = Infinity; count < 50 && Math.abs(step) > 1e-6 * limit; count++) {
    let [tail, density] = [0, 0];
    for (const { probability, mean, sd } of mixture) {
      const z = (limit - mean) / sd;
      tail += probability * normalTail(z);
      density += (probability * Math.exp(-(z ** 2) / 2)) / (sd * Math.sqrt(2 * Math.PI));
    }
    step = (tail - 0.025) / density;
    limit = Math.max(limit + step, limit / 2);
  }
  return limit;
}

/** How much wider a parameter's interval is than it would be if the errors, and all that is held, were known exactly. */
export function stretchOf(uncertainty: Uncertainty, slot: number): number {
  const variance = uncertainty.posterior.covariance[slot]![slot]!;
  if (variance === 0) return 1;
  const [below, above] = reachOf(uncertainty, slot);
  return (below + above) / (2 * Z_95 * Math.sqrt(variance));
}

/** −1 or 1 where a parameter sits on its lower or upper bound, and otherwise 0. */
export function boundSide({ problem, point }: Position, slot: number): number {
  const [low, high] = problem.bounds[slot]!;
  return Number(point[slot]! >= high) - Number(point[slot]! <= low);
}

/**
 * The interval of a free parameter. Where the rows' own best value lies a distance d beyond a bound, χ² rises by as
 * much as it would over a reach r within √(r² + d²) − d of that bound.
 */
export function intervalOf(uncertainty: Uncertainty, fit: Position, slot: number): Interval {
  const beyond = Math.max(boundSide(fit, slot) * uncertainty.posterior.shift[slot]!, 0);
  const [below, above] = reachOf(uncertainty, slot).map((reach) => Math.hypot(reach, beyond) - beyond);
  return [fit.point[slot]! - below!, fit.point[slot]! + above!];
}
