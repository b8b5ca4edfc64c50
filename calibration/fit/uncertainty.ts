/** Covariances and 95% intervals, in the fit's coordinates. */
import { studentQuantile, normalTail, Z_95 } from "../inference/distributions.ts";
import { dot, sandwich } from "../inference/vectors.ts";
import type { Analysis } from "./analyse.ts";
import { correlationBetween } from "./covariance.ts";
import { heldSd } from "./holding.ts";
import { agreementOf } from "./linear/noise.ts";
import { posteriorOf, type Linearised, type Normal, type Posterior } from "./linear/normal-equations.ts";
import { normalOf, steadyNormal } from "./linear/sums.ts";
import { ScatterLikelihood, type ScatterCase } from "./linear/scatter.ts";
import { coordinateBounds, PARAMETERS, priorSdAt, SLOT, type Parameter } from "./parameters.ts";
import type { Prepared } from "./prepare.ts";
import type { Interval } from "./result.ts";
import { ROW_KINDS } from "../sheet/row.ts";

export interface Uncertainty {
  readonly normal: Normal;
  /** From today's rows and the priors, with whatever is held taken as exact. */
  readonly posterior: Posterior;
  /** With the errors of the held constants carried in. */
  readonly covariance: number[][];
  readonly cases: readonly ScatterCase[];
  /** For each kind whose errors were widened, its sums and how well its factor is known. */
  readonly widened: readonly { readonly normal: Normal; readonly degrees: number }[];
}

export function uncertaintyOf({ prepared, problem, solution }: Analysis): Uncertainty {
  const normal = normalOf(solution);
  const posterior = posteriorOf(normal, solution);
  const widened = ROW_KINDS.filter((kind) => solution.noise.widening[kind] > 1).map((kind) => ({
    normal: steadyNormal(solution, [kind]),
    degrees: Math.max(agreementOf(solution)[kind].degrees, 1),
  }));
  const cases = new ScatterLikelihood(solution, problem.scatters).cases();
  return { normal, posterior, covariance: carryHeld(prepared, normal, posterior, solution), cases, widened };
}

/**
 * Moving the held constants by δ moves the free ones by −C·N·δ, with N the information and C the free ones' covariance.
 * So with T = I − C·N, the held constants' covariance Σ adds T·Σ·Tᵀ.
 */
export function carryHeld(
  prepared: Prepared,
  normal: Normal,
  posterior: Posterior,
  { free }: Pick<Linearised, "free">,
): number[][] {
  const { profile, base } = prepared;
  const sds = PARAMETERS.map((name, slot) =>
    free[slot] ? 0 : heldSd(prepared, name) / priorSdAt(name, base[name]),
  );
  const held = PARAMETERS.map((first, line) =>
    PARAMETERS.map(
      (second, column) => sds[line]! * sds[column]! * correlationBetween(profile.covariance, first, second),
    ),
  );
  const response = PARAMETERS.map((_, line) =>
    PARAMETERS.map(
      (_, column) => Number(line === column) - dot(posterior.covariance[line]!, normal.information[column]!),
    ),
  );
  return response.map((first, line) =>
    response.map((second, column) => posterior.covariance[line]![column]! + sandwich(first, held, second)),
  );
}

/** How far below and above its best value a free constant has its 95% limits, bounds ignored. */
function reachOf({ posterior, covariance: whole, cases, widened }: Uncertainty, slot: number): Interval {
  const carried = Math.max(whole[slot]![slot]! - posterior.covariance[slot]![slot]!, 0);
  const bells = cases.map(({ probability, posterior: { shift, covariance } }) => ({
    probability,
    mean: shift[slot]! - posterior.shift[slot]!,
    sd: Math.sqrt(covariance[slot]![slot]! + carried),
  }));
  // Welch and Satterthwaite: a widening factor is itself an estimate, and counts by its share of the variance.
  const influence = posterior.covariance[slot]!;
  const variance = influence[slot]! + carried;
  const unsureness = widened.reduce(
    (sum, { normal, degrees }) => sum + (sandwich(influence, normal.information) / variance) ** 2 / degrees,
    0,
  );
  const stretch = studentQuantile(0.975, 1 / unsureness) / Z_95;
  const mirrored = bells.map((bell) => ({ ...bell, mean: -bell.mean }));
  return [stretch * upperLimit(mirrored), stretch * upperLimit(bells)];
}

/** Where 2.5% of a mixture of normals lies beyond. Newton's method from the middle, where it cannot overshoot. */
function upperLimit(bells: readonly { probability: number; mean: number; sd: number }[]): number {
  let limit = 0;
  for (let count = 0, step = Infinity; count < 50 && Math.abs(step) > 1e-6 * limit; count++) {
    let [tail, density] = [0, 0];
    for (const { probability, mean, sd } of bells) {
      const z = (limit - mean) / sd;
      tail += probability * normalTail(z);
      density += (probability * Math.exp(-(z ** 2) / 2)) / (sd * Math.sqrt(2 * Math.PI));
    }
    step = (tail - 0.025) / density;
    limit = Math.max(limit + step, limit / 2);
  }
  return limit;
}

/** How much wider a constant's interval is than it would be if the errors, and all that is held, were known exactly. */
export function stretchOf(uncertainty: Uncertainty, name: Parameter): number {
  const variance = uncertainty.posterior.covariance[SLOT[name]]![SLOT[name]]!;
  if (variance === 0) return 1;
  const [below, above] = reachOf(uncertainty, SLOT[name]);
  return (below + above) / (2 * Z_95 * Math.sqrt(variance));
}

/** −1 or 1 where a coordinate sits on its lower or upper bound, and otherwise 0. */
export function boundSide(name: Parameter, point: readonly number[]): number {
  const [low, high] = coordinateBounds(name);
  return Number(point[SLOT[name]]! >= high) - Number(point[SLOT[name]]! <= low);
}

/**
 * The interval of a free constant. Where the rows' own best value lies a distance d beyond a bound, χ² rises by as
 * much as it would over a reach r within √(r² + d²) − d of that bound.
 */
export function intervalOf(uncertainty: Uncertainty, point: readonly number[], name: Parameter): Interval {
  const slot = SLOT[name];
  const beyond = Math.max(boundSide(name, point) * uncertainty.posterior.shift[slot]!, 0);
  const [below, above] = reachOf(uncertainty, slot).map((reach) => Math.hypot(reach, beyond) - beyond);
  return [point[slot]! - below!, point[slot]! + above!];
}
