import { chiSquareTail } from "../../inference/distributions.ts";
import { dot, sandwich } from "../../inference/vectors.ts";
import type { RowKind } from "../../sheet/row.ts";
import { PARAMETERS, type Scatter } from "../parameters.ts";
import {
  AS_STATED,
  leverageOf,
  mapKinds,
  posteriorOf,
  type Linearised,
  type Noise,
} from "./normal-equations.ts";
import { normalOf, steadyCount, steadyNormal } from "./sums.ts";
import { ScatterLikelihood } from "./scatter.ts";

export interface Agreement {
  /** With the sds as stated. */
  readonly chiSquare: number;
  readonly degrees: number;
}

/** Stated sds stand unless honest ones would give so large a χ² less often than this. */
const WIDEN_BELOW = 0.01;
/** With less freedom than this, the rows have nothing to disagree with. */
export const LEAST_DEGREES = 0.5;

/**
 * How well the rows of each kind agree among themselves. Bounds are ignored, since rows that agree on a value
 * beyond one still agree. Shots' offsets are left to the scatter.
 */
export function agreementOf(fit: Linearised): Record<RowKind, Agreement> {
  const posterior = posteriorOf(normalOf(fit), fit);
  return mapKinds((kind) => {
    const normal = steadyNormal(fit, [kind]);
    const { shift } = posterior;
    const least = normal.chiSquare - 2 * dot(normal.gradient, shift) + sandwich(shift, normal.information);
    return {
      chiSquare: least * fit.noise.widening[kind] ** 2,
      degrees: steadyCount(fit, kind) - leverageOf(normal, posterior),
    };
  });
}

/** The whole fit's χ² where it stands, with the sds as stated and the scatter as fitted. */
export function overallAgreement(fit: Linearised): Agreement {
  const normal = normalOf(fit);
  const posterior = posteriorOf(normal, fit);
  let { chiSquare } = normalOf({ ...fit, noise: { ...fit.noise, widening: AS_STATED } });
  let degrees = -leverageOf(normal, posterior);
  fit.blocks.forEach(({ equations }, index) => (degrees += fit.weights[index]! * equations.length));
  for (let slot = PARAMETERS.length; slot < fit.point.length; slot++) {
    chiSquare += fit.point[slot]! ** 2;
    degrees += 1 - posterior.covariance[slot]![slot]!;
  }
  return { chiSquare, degrees: Math.max(degrees, 0) };
}

/** The widening factors, and then the scatters in `names`, that the rows call for. */
export function estimateNoise(fit: Linearised, names: readonly Scatter[]): Noise {
  const agreement = agreementOf(fit);
  const widening = mapKinds((kind) => {
    const { chiSquare, degrees } = agreement[kind];
    const disagree = degrees > LEAST_DEGREES && chiSquareTail(chiSquare, degrees) < WIDEN_BELOW;
    return disagree ? Math.sqrt(chiSquare / degrees) : 1;
  });
  const noise = { ...fit.noise, widening };
  return names.length === 0 ? noise : new ScatterLikelihood({ ...fit, noise }, names).best();
}
