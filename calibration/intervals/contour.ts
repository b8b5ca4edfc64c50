/** Joint regions of two constants: along each ray from the best fit, where χ² has risen enough with the rest refitted. */
import { isOfHand, type FittedName } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { analyse, uncertaintyIn } from "../fit/analyse.ts";
import type { FitParameters } from "../fit/parameters.ts";
import type { FitRequest } from "../fit/prepare.ts";
import type { Contour } from "../fit/result.ts";
import { posteriorOf } from "../inference/normal-equations.ts";
import { minimise } from "../inference/solve.ts";
import { stretchOf } from "../inference/uncertainty.ts";
import { chiSquareQuantile } from "../inference/distributions.ts";
import { clamp } from "../inference/vectors.ts";

type Pair<T> = readonly [x: T, y: T];

const PROBABILITIES = [0.68, 0.95];
const RAYS = 48;
const MOST_STEPS = 12;
/** A ray's length is good enough once a step changes it by less than this share. */
const SETTLED = 0.005;

export function contour({ names, ...request }: FitRequest & { readonly names: Pair<FittedName> }): Contour {
  const analysis = analyse(request);
  const { parameters, solution } = analysis;
  const slots = slotsOf(parameters, names);
  const [xSlot, ySlot] = slots;
  const best = minimise({ ...solution, free: solution.free.with(xSlot, true).with(ySlot, true) });
  const free = best.free.with(xSlot, false).with(ySlot, false);
  const at = (move: Pair<number>): Pair<number> =>
    both((axis) => clamp(best.point[slots[axis]]! + move[axis], ...parameters.bounds[slots[axis]]!));
  const riseAt = (move: Pair<number>): number => {
    const [x, y] = at(move);
    const held = minimise({ ...best, free, point: best.point.with(xSlot, x).with(ySlot, y) });
    // A held constant's prior is not in the cost.
    return held.cost + x ** 2 + y ** 2 - best.cost;
  };
  const uncertainty = uncertaintyIn(analysis);
  const stretch = both((axis) => stretchOf(uncertainty, slots[axis]));
  const valuesAt = (move: Pair<number>): Pair<number> =>
    both((axis) => parameters.valueAt(names[axis], at(both((each) => move[each] * stretch[each]))[axis]));
  const rays = raysOf(posteriorOf(best).covariance, xSlot, ySlot);
  const levels = PROBABILITIES.map((probability) => {
    const outline = rays.map((ray) => valuesAt(reach(ray, chiSquareQuantile(probability, 2), riseAt)));
    return { probability, outline: [...outline, outline[0]!] };
  });
  return { names, best: valuesAt([0, 0]), levels };
}

function slotsOf(parameters: FitParameters, [x, y]: Pair<FittedName>): Pair<number> {
  if (x === y)
    throw new InputError(
      `A contour needs two constants, and both are ${parameters.wordsFor(x)}. Choose another.`,
    );
  if (isOfHand(x) || isOfHand(y)) {
    throw new InputError(
      "The hand is fitted apart from the mat, and has no contour. Its correlations are in the fit's covariance. Choose two of the mat's constants.",
    );
  }
  if (parameters.scatters.includes(x) || parameters.scatters.includes(y)) {
    throw new InputError(
      "A scatter is all but independent of the other constants, so has no contour. Ask for its profile interval.",
    );
  }
  return [parameters.slotOf(x), parameters.slotOf(y)];
}

function both<T>(valueOf: (axis: 0 | 1) => T): Pair<T> {
  return [valueOf(0), valueOf(1)];
}

/** Evenly round the ellipse of one sd, so that a long thin region gets as many rays at its tips as along its sides. */
function raysOf(covariance: readonly (readonly number[])[], xSlot: number, ySlot: number): Pair<number>[] {
  const xSd = Math.sqrt(covariance[xSlot]![xSlot]!);
  const shared = covariance[xSlot]![ySlot]! / xSd;
  const own = Math.sqrt(Math.max(covariance[ySlot]![ySlot]! - shared ** 2, 0));
  return Array.from({ length: RAYS }, (_, index) => {
    const angle = (2 * Math.PI * index) / RAYS;
    return [xSd * Math.cos(angle), shared * Math.cos(angle) + own * Math.sin(angle)];
  });
}

/** The rise is nearly a parabola, so each step scales the ray by the root of what is lacking. */
function reach(ray: Pair<number>, level: number, riseAt: (move: Pair<number>) => number): Pair<number> {
  let [length, short, long] = [Math.sqrt(level), 0, Infinity];
  for (let count = 0; count < MOST_STEPS; count++) {
    const rise = riseAt(both((axis) => length * ray[axis]));
    if (rise < level) short = length;
    else long = length;
    const scaled = length * Math.min(Math.sqrt(level / Math.max(rise, 0)), 2);
    const next = scaled >= short && scaled <= long ? scaled : (short + long) / 2;
    const settled = Math.abs(next / length - 1) < SETTLED;
    length = next;
    if (settled) break;
  }
  return both((axis) => length * ray[axis]);
}
