/** What a set of trials adds up to. */
import { deviation, mean, quantileSorted } from "d3";
import type { Point } from "../../engine/shadow.ts";
import type { Interval } from "../inference/problem.ts";
import { chanceFrom, chanceOf, type Chance } from "./chance.ts";
import { regionOf, type Region } from "./region.ts";
import type { Target } from "./shot.ts";
import type { Trial } from "./trial.ts";
import { range } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { flightAtDistance, type Launch } from "../../engine/laws/flight.ts";
import type { Wink } from "../../engine/wink.ts";

/** The intervals are central: they leave as many shots short as long. */
export interface Distances {
  readonly mean: number;
  readonly sd: number;
  readonly median: number;
  readonly interval50: Interval;
  readonly interval95: Interval;
}

export interface Regions {
  readonly half: Region;
  readonly most: Region;
}

export interface Spread {
  readonly samples: number;
  /** Of the free flight, down to the mat, as if nothing were in the way. */
  readonly range: Distances;
  /** From the start to where the wink stops. */
  readonly rest: Distances;
  /** Of those shots that get as high as the target, and null if none does. */
  readonly landingRegions: Regions | null;
  readonly tooLow: Chance | null;
  readonly restRegions: Regions;
  /** Of the pot or the squop. Null with no target. */
  readonly made: Chance | null;
  /** Of going into the pot and coming out again. Null with no pot. */
  readonly bouncedOut: Chance | null;
  /** The first shots, for drawing. */
  readonly examples: readonly Trial[];
}

const MOST_EXAMPLES = 400;

export function spreadOf(trials: readonly Trial[], target: Target | null): Spread {
  const landings = trials.flatMap(({ landing }) => landing ?? []);
  const low = trials.length - landings.length;
  return {
    samples: trials.length,
    range: distancesOf(trials.map(({ range }) => range)),
    rest: distancesOf(trials.map(restDistanceOf)),
    landingRegions: landings.length === 0 ? null : regionsOf(landings),
    tooLow: low === 0 ? null : chanceFrom(low, trials.length),
    restRegions: regionsOf(trials.map(({ rest }) => rest)),
    made: target && chanceOf(trials, "made"),
    bouncedOut: target?.kind === "pot" ? chanceOf(trials, "bounced-out") : null,
    examples: trials.slice(0, MOST_EXAMPLES),
  };
}

export function restDistanceOf({ rest }: Trial): number {
  return Math.hypot(rest.x, rest.y);
}

function distancesOf(values: readonly number[]): Distances {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share: number): number => quantileSorted(sorted, share)!;
  return {
    mean: sorted[0] === sorted.at(-1) ? sorted[0]! : mean(values)!,
    sd: deviation(values) ?? 0,
    median: at(0.5),
    interval50: [at(0.25), at(0.75)],
    interval95: [at(0.025), at(0.975)],
  };
}

function regionsOf(points: readonly Point[]): Regions {
  return { half: regionOf(points, 0.5), most: regionOf(points, 0.95) };
}

interface BandSlice {
  readonly distance: number;
  readonly heights: Distances;
}

const BAND_STEPS = 60;
/** Metres. Stands for the height of a flight that never gets this far. */
const LONG_FALLEN = -10;

/**
 * The heights at which free flights pass each distance, up to `farthest`. One that has already landed counts
 * as below the mat, so a band meets the mat at the same quantiles of range.
 */
export function flightBand(
  constants: Constants,
  wink: Wink,
  launches: readonly Launch[],
  farthest: number,
): BandSlice[] {
  return range(BAND_STEPS + 1).map((step) => {
    const distance = (farthest * step) / BAND_STEPS;
    const heightOf = (launch: Launch): number =>
      Math.max(LONG_FALLEN, flightAtDistance(constants, wink, launch, distance)?.height ?? LONG_FALLEN);
    return { distance, heights: distancesOf(launches.map(heightOf)) };
  });
}
