import { Z_95 } from "../inference/distributions.ts";
import { DETERMINED_BELOW } from "./holding.ts";
import type { Linearised } from "./linear/normal-equations.ts";
import { SCATTER_PRIOR_SD, ScatterLikelihood, scatterPriorCentre } from "./linear/scatter.ts";
import type { Scatter } from "./parameters.ts";
import type { Interval } from "./result.ts";

export interface ScatterEstimate {
  readonly sd: number;
  readonly interval95: Interval;
  /** The shots would be as likely from a hand with no scatter at all. */
  readonly couldBeZero: boolean;
  readonly determined: boolean;
}

const STEPS_PER_SD = 3;
/** Fewer can agree closely by luck, and say little of a hand. */
const FEWEST_SHOTS = 5;

export function estimateScatter(fit: Linearised, names: readonly Scatter[], name: Scatter): ScatterEstimate {
  const likelihood = new ScatterLikelihood(fit, names);
  const value = fit.noise[name];
  const spread = likelihood.spread(name);
  const scan = likelihood.scan(name, STEPS_PER_SD);
  const couldBeZero = likelihood.withoutPrior(name, 0) - likelihood.withoutPrior(name, value) < Z_95 ** 2;
  const high = value * Math.exp(quantileOf(scan, couldBeZero ? 0.95 : 0.975));
  const precisionFromShots = 1 / spread ** 2 - 1 / SCATTER_PRIOR_SD ** 2;
  // A scatter too small to see has no size on a logarithmic scale, yet is known if it must be less than the prior's.
  const isSharp = couldBeZero
    ? high < scatterPriorCentre(name, fit.point)
    : precisionFromShots > 1 / (DETERMINED_BELOW * SCATTER_PRIOR_SD) ** 2;
  const determined = isSharp && shotsShowing(fit, name) >= FEWEST_SHOTS;
  const low = couldBeZero ? 0 : value * Math.exp(quantileOf(scan, 0.025));
  return {
    sd: value * spread,
    interval95: [Math.min(low, value), Math.max(high, value)],
    couldBeZero,
    determined,
  };
}

function shotsShowing({ blocks }: Linearised, name: Scatter): number {
  const otherStyle = name === "potScatter" ? 0 : 1;
  return blocks.filter(({ equations }) => (equations.at(-1)?.tilt ?? otherStyle) !== otherStyle).length;
}

/** By the trapezoid rule. */
function quantileOf(scan: readonly { logFactor: number; rise: number }[], probability: number): number {
  const areas = scan.slice(1).map((point, index) => {
    const before = scan[index]!;
    return (
      ((Math.exp(-point.rise / 2) + Math.exp(-before.rise / 2)) / 2) * (point.logFactor - before.logFactor)
    );
  });
  let left = probability * areas.reduce((sum, area) => sum + area, 0);
  for (const [index, area] of areas.entries()) {
    if (left < area)
      return scan[index]!.logFactor + (left / area) * (scan[index + 1]!.logFactor - scan[index]!.logFactor);
    left -= area;
  }
  return scan.at(-1)!.logFactor;
}
