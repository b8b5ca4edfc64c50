import { max, sum } from "d3";
import { distance, extentOf, fitAxis, toleranceOf, type Path } from "./path.ts";
import { accelerationOf, estimate, slopeAt } from "./polynomial.ts";
import type { Stretch } from "./stretches.ts";
import type { Estimate, Sample } from "./track.ts";

/** What is known of a track besides its shape. */
export interface Expectation {
  /** Gravity in the file's lengths a frame squared, if the scale and the frame rate are to be believed. */
  readonly fall: number | null;
  /** Whether anything says that the points are evenly spaced in time. */
  readonly isTimed: boolean;
}

export const FEWEST_FLIGHT_POINTS = 4;
/** A flight's fall must be this many sds from none. */
const CLEAR_FALL = 5;
/** A flight bows from its chord by at least this share of it. A shot at 5° bows by 0.022. */
const LEAST_BOW = 0.02;
/** Sideways acceleration, as a share of the fall, that drag or a tilted camera can explain. */
const MOST_SIDEWAYS = 0.5;
/** Misfit, as a share of the bow, under which an arc needs nothing else to vouch for it. */
const CLEAN = 0.03;
/** And under which gravity can, or many points that miss by no more than the noise. */
const PASSABLE = 0.1;
const MANY_POINTS = 12;
/** A fall within this factor of gravity is no coincidence. */
const NEAR_GRAVITY = 1.4;
/** An arc with this share of all the moving points is what the user meant to track. */
const MOST_OF_TRACK = 0.75;
/** The highest flight covers at least this share of the heights in the track, unless gravity vouches for it. */
const LEAST_HEIGHT_SHARE = 0.5;

export function fallOf(samples: readonly Sample[], path: Path): Estimate {
  return estimate([fitAxis(samples, "y", 2, path)], ([y]) => -accelerationOf(y));
}

/** The shape of a flight outlives any fault in its times. */
export function isParabolaInSpace(samples: readonly Sample[], path: Path): boolean {
  if (samples.length <= MANY_POINTS) return false;
  const byDistance = samples.map((sample) => ({ ...sample, time: sample.x })).sort((a, b) => a.time - b.time);
  const shape = fitAxis(byDistance, "y", 2, path);
  const bow = (-accelerationOf(shape) * extentOf(samples, "x") ** 2) / 8;
  const hasApex = slopeAt(shape, byDistance[0]!.time) > 0 && slopeAt(shape, byDistance.at(-1)!.time) < 0;
  return hasApex && shape.scatter < Math.min(CLEAN * bow, 4 * toleranceOf(path).y);
}

/**
 * A swinging foot or a waved hand has stretches that bow downwards too. An arc is believed when it is
 * a clean parabola, when it falls at about gravity, or when it is most of the track and so was meant as one.
 */
function isFlight(
  { samples, isStill }: Stretch,
  path: Path,
  expected: Expectation,
  movingPoints: number,
): boolean {
  if (isStill || samples.length < FEWEST_FLIGHT_POINTS) return false;
  const [first, last] = [samples[0]!, samples.at(-1)!];
  const fall = fallOf(samples, path);
  const bow = (fall.value * (last.time - first.time) ** 2) / 8;
  if (isParabolaInSpace(samples, path)) return true;
  if (fall.value < CLEAR_FALL * fall.sd || bow < LEAST_BOW * distance(first, last)) return false;
  const [x, y] = [fitAxis(samples, "x", 2, path), fitAxis(samples, "y", 2, path)];
  const sideways = estimate([x], ([fit]) => accelerationOf(fit));
  if (Math.abs(sideways.value) > MOST_SIDEWAYS * fall.value + 2 * sideways.sd) return false;
  const share = samples.length / movingPoints;
  const misfit = Math.hypot(x.scatter, y.scatter) / bow;
  const tolerance = toleranceOf(path);
  const isOnlyNoisy =
    samples.length >= MANY_POINTS && x.scatter < 1.5 * tolerance.x && y.scatter < 1.5 * tolerance.y;
  if (misfit < (isOnlyNoisy ? PASSABLE : CLEAN) && samples.length > FEWEST_FLIGHT_POINTS + 1) return true;
  if ((misfit < PASSABLE || isOnlyNoisy) && fallsAtGravity(fall, expected)) return true;
  return expected.isTimed && share >= MOST_OF_TRACK;
}

function fallsAtGravity(fall: Estimate, expected: Expectation): boolean {
  return expected.fall !== null && Math.abs(Math.log(fall.value / expected.fall)) < Math.log(NEAR_GRAVITY);
}

/** The index of the first stretch that falls freely through a good part of the track's height, or -1. */
export function findFlight(stretches: readonly Stretch[], path: Path, expected: Expectation): number {
  const moving = sum(stretches, ({ samples, isStill }) => (isStill ? 0 : samples.length));
  const flights = stretches.filter((stretch) => isFlight(stretch, path, expected, moving));
  const heightOf = ({ samples }: Stretch): number => extentOf(samples, "y");
  const highest = max(flights, heightOf) ?? 0;
  const main = flights.find((stretch) => heightOf(stretch) === highest);
  if (!main) return -1;
  const fall = fallOf(main.samples, path);
  const settled = stretches.filter(({ samples }) => samples.length > 2).flatMap(({ samples }) => samples);
  if (highest < LEAST_HEIGHT_SHARE * extentOf(settled, "y") && !fallsAtGravity(fall, expected)) return -1;
  const isLikeMain = (stretch: Stretch): boolean =>
    heightOf(stretch) >= highest / 10 &&
    fallsAtGravity(fallOf(stretch.samples, path), { ...expected, fall: fall.value });
  return stretches.indexOf(flights.find(isLikeMain) ?? main);
}
