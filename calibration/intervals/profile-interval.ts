/** Holds one constant at a run of values, refits the rest without priors, and sees how far χ² rises. */
import type { FittedName } from "../../engine/constants.ts";
import { analyse, uncertaintyIn, type Analysis } from "../fit/analyse.ts";
import type { FitRequest } from "../fit/prepare.ts";
import type { IntervalEnd, ProfileInterval } from "../fit/result.ts";
import { isDetermined, ROWS_ALONE, rowsAlone } from "../inference/normal-equations.ts";
import { noiseOf } from "../inference/problem.ts";
import { ScatterLikelihood } from "../inference/scatter.ts";
import { minimise } from "../inference/solve.ts";
import { stretchOf } from "../inference/uncertainty.ts";
import { Z_95 } from "../inference/distributions.ts";
import { clamp } from "../inference/vectors.ts";

/** One constant, in a coordinate along which χ² is roughly a parabola. */
interface Axis {
  readonly centre: number;
  readonly sd: number;
  readonly bounds: readonly [low: number, high: number];
  readonly threshold: number;
  /** What to call an end that reaches a bound. */
  readonly unreached: readonly [low: IntervalEnd, high: IntervalEnd];
  readonly chiSquareAt: (coordinate: number) => number;
  readonly valueAt: (coordinate: number) => number;
}

interface Sample {
  readonly coordinate: number;
  readonly chiSquare: number;
}

/** In sds. Steps lengthen once past the parabola, so that a flat profile is crossed quickly. */
const STEP = 0.3;
const EVEN_STEPS = 10;
const LENGTHENING = 1.3;
/** The curve goes on to this many times the threshold. */
const OVERSHOOT = 2;
const REFINEMENTS = 6;
/** Metres: a scatter that no sheet could tell from zero. */
const NO_SCATTER = 1e-8;

export function profileInterval({
  name,
  ...request
}: FitRequest & { readonly name: FittedName }): ProfileInterval {
  const analysis = analyse(request);
  const { parameters, touched } = analysis;
  const { bounds } = parameters.spec(name);
  if (!touched.has(name)) {
    const curve = bounds.map((value) => ({ value, deltaChiSquare: 0 }));
    return { name, interval95: bounds, intervalEnds: ["open", "open"], threshold: Z_95 ** 2, curve };
  }
  const axis = parameters.scatters.includes(name)
    ? scatterAxis(analysis, name)
    : parameterAxis(analysis, name);
  const samples = walk(axis);
  const least = Math.min(...samples.map(({ chiSquare }) => chiSquare));
  const lowest = samples.findIndex(({ chiSquare }) => chiSquare === least);
  const [low, high] = [samples.slice(0, lowest + 1).reverse(), samples.slice(lowest)].map((side) =>
    crossing(axis, side, least + axis.threshold),
  ) as [number | null, number | null];
  return {
    name,
    interval95: [
      low === null ? bounds[0] : axis.valueAt(low),
      high === null ? bounds[1] : axis.valueAt(high),
    ],
    intervalEnds: [low === null ? axis.unreached[0] : "closed", high === null ? axis.unreached[1] : "closed"],
    threshold: axis.threshold,
    curve: samples.map(({ coordinate, chiSquare }) => ({
      value: axis.valueAt(coordinate),
      deltaChiSquare: chiSquare - least,
    })),
  };
}

function parameterAxis(analysis: Analysis, name: FittedName): Axis {
  const { parameters, solution } = analysis;
  const slot = parameters.slotOf(name);
  const uncertainty = uncertaintyIn(analysis);
  const best = minimise({ ...solution, free: solution.free.with(slot, true) }, ROWS_ALONE);
  const alone = rowsAlone(uncertainty.normal, best);
  const unreached = isDetermined(alone, slot) ? "bound" : "open";
  const free = best.free.with(slot, false);
  return {
    centre: best.point[slot]!,
    sd: Math.min(Math.sqrt(alone.covariance[slot]![slot]!), 1),
    bounds: parameters.bounds[slot]!,
    threshold: (Z_95 * stretchOf(uncertainty, slot)) ** 2,
    unreached: [unreached, unreached],
    chiSquareAt: (coordinate) =>
      minimise({ ...best, free, point: best.point.with(slot, coordinate) }, ROWS_ALONE).cost,
    valueAt: (coordinate) => parameters.valueAt(name, coordinate),
  };
}

function scatterAxis({ parameters, solution }: Analysis, name: FittedName): Axis {
  const { problem, noise } = solution;
  const index = parameters.scatters.indexOf(name);
  const best = Math.max(noise.scatters[index]!, NO_SCATTER);
  const fit = {
    ...solution,
    noise: noiseOf(problem.effects, noise.widening, noise.scatters.with(index, best)),
  };
  const likelihood = new ScatterLikelihood(fit, [...new Set([...problem.estimated, index])]);
  return {
    centre: Math.log(best),
    sd: likelihood.logSd(index),
    bounds: [Math.log(NO_SCATTER), Math.log(parameters.spec(name).bounds[1])],
    threshold: Z_95 ** 2,
    unreached: ["bound", "open"],
    chiSquareAt: (coordinate) => likelihood.withoutPrior(index, Math.exp(coordinate)),
    valueAt: Math.exp,
  };
}

/** Outwards each way, until χ² is well past the threshold or a bound is met. In order of coordinate. */
function walk({ centre, sd, bounds, threshold, chiSquareAt }: Axis): Sample[] {
  const middle = { coordinate: centre, chiSquare: chiSquareAt(centre) };
  const [below, above] = ([0, 1] as const).map((side) => {
    const samples: Sample[] = [];
    let step = (2 * side - 1) * STEP * sd;
    for (
      let last = middle;
      last.coordinate !== bounds[side] && last.chiSquare < middle.chiSquare + OVERSHOOT * threshold;
    ) {
      if (samples.length >= EVEN_STEPS) step *= LENGTHENING;
      const coordinate = clamp(last.coordinate + step, ...bounds);
      last = { coordinate, chiSquare: chiSquareAt(coordinate) };
      if (Number.isFinite(last.chiSquare)) samples.push(last);
    }
    return samples;
  });
  return [...below!.reverse(), middle, ...above!];
}

/** Where χ² first passes `level` going outwards, by bisection and then a straight line; null if it never does. */
function crossing({ chiSquareAt }: Axis, outwards: readonly Sample[], level: number): number | null {
  const index = outwards.findIndex(({ chiSquare }) => chiSquare > level);
  if (index < 0) return null;
  let [inside, outside] = [outwards[index - 1]!, outwards[index]!];
  for (let count = 0; count < REFINEMENTS; count++) {
    const coordinate = (inside.coordinate + outside.coordinate) / 2;
    const sample = { coordinate, chiSquare: chiSquareAt(coordinate) };
    if (sample.chiSquare > level) outside = sample;
    else inside = sample;
  }
  const share = (level - inside.chiSquare) / (outside.chiSquare - inside.chiSquare);
  return inside.coordinate + share * (outside.coordinate - inside.coordinate);
}
