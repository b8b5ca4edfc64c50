/**
 * The rows' normal equations, for any size of error. A fit asks for them hundreds of times while it estimates the
 * errors, so the rows are read once: whatever a widening factor merely scales is summed by kind, and the shots'
 * offsets, whose weights depend on the scatter, are packed into one flat array.
 */
import { ROW_KINDS, type RowKind } from "../../sheet/row.ts";
import type { Block } from "../rows/linearise.ts";
import {
  addEquation,
  addNormal,
  emptyNormal,
  mapKinds,
  type Linearised,
  type Noise,
  type Normal,
} from "./normal-equations.ts";

interface Sums {
  readonly weights: readonly number[];
  /** With the sds as stated. `count` is of equations, by weight. */
  readonly steady: Record<RowKind, { readonly normal: Normal; count: number }>;
  /** For each offset: its weight, tilt, sd and residual, and then its slopes along `slots`. */
  readonly offsets: Float64Array;
  readonly slots: readonly number[];
}

const HEAD = 4;
const lastSums = new WeakMap<readonly Block[], Sums>();

export function normalOf(fit: Linearised): Normal {
  const normal = steadyNormal(fit);
  addOffsets(normal, fit, fit.noise);
  return normal;
}

/** Of every equation but the shots' offsets. */
export function steadyNormal(fit: Linearised, kinds: readonly RowKind[] = ROW_KINDS): Normal {
  const { steady } = sumsOf(fit);
  return kinds.reduce(
    (sum, kind) => addNormal(sum, steady[kind].normal, fit.noise.widening[kind] ** -2),
    emptyNormal(fit.point.length),
  );
}

export function steadyCount(fit: Linearised, kind: RowKind): number {
  return sumsOf(fit).steady[kind].count;
}

/** Gives the sum of the logarithms of their variances, which a likelihood needs besides χ². */
export function addOffsets(
  normal: Normal,
  fit: Linearised,
  { squopScatter, potScatter, widening }: Noise,
): number {
  const { offsets, slots } = sumsOf(fit);
  // The residual comes just before the slopes, so one triangle of products holds χ², the gradient and the information.
  const width = slots.length + 1;
  const products = new Float64Array(width * width);
  let logVariances = 0;
  for (let at = 0; at < offsets.length; at += HEAD + slots.length) {
    const tilt = offsets[at + 1]!;
    const variance =
      (offsets[at + 2]! * widening.shot) ** 2 + ((1 - tilt) * squopScatter + tilt * potScatter) ** 2;
    const precision = offsets[at]! / variance;
    logVariances += offsets[at]! * Math.log(variance);
    for (let line = 0, first = at + HEAD - 1; line < width; line++) {
      const weighted = precision * offsets[first + line]!;
      for (let column = 0; column <= line; column++)
        products[line * width + column]! += weighted * offsets[first + column]!;
    }
  }
  normal.chiSquare += products[0]!;
  slots.forEach((slot, line) => {
    normal.gradient[slot]! += products[(line + 1) * width]!;
    slots.forEach((other, column) => {
      normal.information[slot]![other]! +=
        products[(Math.max(line, column) + 1) * width + Math.min(line, column) + 1]!;
    });
  });
  return logVariances;
}

function sumsOf({ blocks, weights, point }: Linearised): Sums {
  const last = lastSums.get(blocks);
  if (last?.weights === weights) return last;
  const steady = mapKinds(() => ({ normal: emptyNormal(point.length), count: 0 }));
  const size = HEAD + point.length;
  const full = new Float64Array(blocks.length * size);
  const used = point.map(() => false);
  let end = 0;
  blocks.forEach(({ kind, equations }, index) => {
    const weight = weights[index]!;
    for (const equation of equations) {
      if (equation.tilt === null) {
        addEquation(steady[kind].normal, equation, weight);
        steady[kind].count += weight;
        continue;
      }
      for (const value of [weight, equation.tilt, equation.sd, equation.residual]) full[end++] = value;
      equation.slopes.forEach((slope, slot) => {
        full[end++] = slope;
        if (slope !== 0) used[slot] = true;
      });
    }
  });
  // Most constants enter no offset, and are left out.
  let kept = 0;
  for (let at = 0; at < end; at++) if (at % size < HEAD || used[(at % size) - HEAD]) full[kept++] = full[at]!;
  const sums = {
    weights,
    steady,
    offsets: full.subarray(0, kept),
    slots: [...point.keys()].filter((slot) => used[slot]),
  };
  lastSums.set(blocks, sums);
  return sums;
}
