/** A track's points as every later step sees them, with their noise, and the arcs that are fitted to them. */
import { extent, median, quantile } from "d3";
import { listSome } from "../../engine/words.ts";
import {
  accelerationOf,
  estimate,
  fitPolynomial,
  slopeAt,
  valueAt,
  varianceAt,
  type Polynomial,
} from "./polynomial.ts";
import type { Estimate, Position, Sample, Track } from "./track.ts";

export const AXES = ["x", "y"] as const;

/** In frames and the file's own lengths, with y up, so that it needs neither frame rate nor scale. */
export interface Path {
  readonly samples: readonly Sample[];
  /** The sd of one position, along each axis. */
  readonly noise: Position;
  /** The noise, or what lenses and drag do to a path if that is more. */
  readonly tolerance: Position;
  /** Two points closer than this may be the same place. */
  readonly near: number;
  /** The diagonal of the box that holds the path. */
  readonly size: number;
}

export function distance(from: Position, to: Position): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

export function extentOf(samples: readonly Position[], axis: keyof Position): number {
  const [low = 0, high = 0] = extent(samples, (sample) => sample[axis]);
  return high - low;
}

export function sizeOf(samples: readonly Position[]): number {
  return Math.hypot(extentOf(samples, "x"), extentOf(samples, "y"));
}

export function durationOf(samples: readonly Sample[]): number {
  return samples.at(-1)!.time - samples[0]!.time;
}

/** No track is trusted to better than this share of its size. */
const FINEST_NOISE = 1e-6;
/** Lenses and drag bend a real path by about this share of its size, however small the noise. */
const ROUGHEST_DETAIL = 4e-4;
/** The median of |z| for a standard normal z, and its lower quartile. */
export const MEDIAN_DEVIATION = 0.6745;
const QUARTILE_DEVIATION = 0.3186;

export function pathOf(samples: readonly Sample[], noiseOf = usualNoise): Path {
  const sound = samples.filter((sample) => !sample.flaw);
  const size = sizeOf(sound);
  const [x, y] = AXES.map((axis) =>
    Math.max(noiseOf(thirdDifferences(sound, axis)), roundingNoise(sound, axis), FINEST_NOISE * size, 1e-12),
  ) as [number, number];
  const tolerance = { x: Math.max(x, ROUGHEST_DETAIL * size), y: Math.max(y, ROUGHEST_DETAIL * size) };
  return { samples, size, noise: { x, y }, tolerance, near: 6 * Math.hypot(tolerance.x, tolerance.y) };
}

/** The median ignores impacts. */
function usualNoise(differences: readonly number[]): number {
  return (median(differences) ?? 0) / MEDIAN_DEVIATION;
}

/** In a short track one stray and two impacts spoil the median, so this goes by the smoothest quarter as well. */
export function quietPath({ samples }: Path): Path {
  return pathOf(samples, (differences) =>
    Math.min(usualNoise(differences), (2 * (quantile(differences, 0.25) ?? 0)) / QUARTILE_DEVIATION),
  );
}

/**
 * A third divided difference is zero on any parabola, so what is left is noise. Each is scaled to the sd of one
 * position. Rest that was never clicked afresh has no noise at all, and says nothing of the rest of the track.
 */
function thirdDifferences(samples: readonly Sample[], axis: keyof Position): number[] {
  return samples.slice(3).flatMap((_, at) => {
    const four = samples.slice(at, at + 4);
    if (distance(four[0]!, four[1]!) === 0 || distance(four[2]!, four[3]!) === 0) return [];
    const weights = four.map(
      (own) =>
        1 / four.reduce((product, other) => (other === own ? product : product * (own.time - other.time)), 1),
    );
    const difference = four.reduce(
      (sum, sample, index) => sum + weights[index]! * (sample[axis] - four[0]![axis]),
      0,
    );
    return [Math.abs(difference) / Math.hypot(...weights)];
  });
}

/** Whole pixels, or whole millimetres, can give differences that are mostly zero. */
export function roundingNoise(samples: readonly Sample[], axis: keyof Position): number {
  const isMultipleOf = (unit: number): boolean =>
    samples.every((sample) => Math.abs(sample[axis] / unit - Math.round(sample[axis] / unit)) < 1e-6);
  const unit = extentOf(samples, axis) > 0 ? [1, 0.5, 0.1, 0.01, 0.001, 0.0005].find(isMultipleOf) : 0;
  return (unit ?? 0) / Math.sqrt(12);
}

export function soundSamples({ samples }: Path, { first, last }: { first: number; last: number }): Sample[] {
  return samples.slice(first, last + 1).filter((sample) => !sample.flaw);
}

export function fitAxis(
  samples: readonly Sample[],
  axis: keyof Position,
  degree: number,
  { noise }: Path,
): Polynomial {
  const times = samples.map((sample) => sample.time);
  return fitPolynomial(
    times,
    samples.map((sample) => sample[axis]),
    Math.min(degree, samples.length - 1),
    noise[axis],
  );
}

/** Height as a polynomial in distance, which no fault in the times can spoil. */
export function shapeOf(samples: readonly Sample[], degree: number, path: Path): Polynomial {
  return fitAxis(
    samples.map((sample) => ({ ...sample, time: sample.x })),
    "y",
    degree,
    path,
  );
}

/** Free flight: x is a line in time and y a parabola. Gravity is fitted, so that it can check the scale and the clock. */
export interface Arc {
  readonly samples: readonly Sample[];
  readonly x: Polynomial;
  readonly y: Polynomial;
}

export function fitArc(samples: readonly Sample[], path: Path): Arc {
  return { samples, x: fitAxis(samples, "x", 1, path), y: fitAxis(samples, "y", 2, path) };
}

/** As `fitArc`, but x may curve too, so that it follows a wink that the air slows or a camera that is not level. */
export function fitCurve(samples: readonly Sample[], path: Path): Arc {
  return { samples, x: fitAxis(samples, "x", 2, path), y: fitAxis(samples, "y", 2, path) };
}

export function positionAt({ x, y }: Pick<Arc, "x" | "y">, time: number): Position {
  return { x: valueAt(x, time), y: valueAt(y, time) };
}

export function velocityAt({ x, y }: Pick<Arc, "x" | "y">, time: number): Position {
  return { x: slopeAt(x, time), y: slopeAt(y, time) };
}

/** The moment when an arc, followed back, passes closest to a place: by Gauss–Newton from its first point. */
export function closestApproach(arc: Arc, place: Position): number {
  let time = arc.samples[0]!.time;
  for (let round = 0; round < 8; round++) {
    const [position, velocity] = [positionAt(arc, time), velocityAt(arc, time)];
    const ahead = (position.x - place.x) * velocity.x + (position.y - place.y) * velocity.y;
    time -= ahead / (velocity.x ** 2 + velocity.y ** 2);
  }
  return time;
}

export function missAtClosest(arc: Arc, place: Position): number {
  return distance(positionAt(arc, closestApproach(arc, place)), place);
}

/** The downward acceleration. */
export function fallOf(y: Polynomial): Estimate {
  return estimate([y], ([fit]) => -accelerationOf(fit));
}

/** How many sds a sample is from where an arc that was fitted without it expects it. */
export function missFrom(arc: Pick<Arc, "x" | "y">, sample: Sample, leastNoise: Position): number {
  const misses = AXES.map((axis) => {
    const fit = arc[axis];
    const sd =
      Math.max(fit.scatter, leastNoise[axis]) *
      Math.sqrt(1 + varianceAt(fit, sample.time) / fit.scatter ** 2);
    return (sample[axis] - valueAt(fit, sample.time)) / sd;
  });
  return Math.hypot(...misses);
}

/** "lines 7, 8" for a file, and "points 7, 8" for clicks. */
export function listPlaces(samples: readonly Sample[], { points }: Track): string {
  const noun = points[0]?.line === undefined ? "point" : "line";
  const numbers = samples.map(({ point }) => points[point]?.line ?? point + 1);
  return `${noun}${samples.length === 1 ? "" : "s"} ${listSome(numbers)}`;
}
