import { extent, median } from "d3";
import { listSome } from "../../engine/words.ts";
import { fitPolynomial, type Polynomial } from "./polynomial.ts";
import type { Position, Sample } from "./track.ts";

/** The analysis works in frames and the file's own lengths, with y up, so it needs neither frame rate nor scale. */
export interface Path {
  readonly samples: readonly Sample[];
  /** The sd of one position, along each axis. */
  readonly noise: Position;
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

/** No track is trusted to better than this share of its size. */
const FINEST_NOISE = 1e-6;
/** The median of |z| for a standard normal z. */
export const MEDIAN_DEVIATION = 0.6745;

export function pathOf(samples: readonly Sample[]): Path {
  const sound = samples.filter((sample) => !sample.flaw);
  const size = Math.hypot(extentOf(sound, "x"), extentOf(sound, "y"));
  const least = Math.max(FINEST_NOISE * size, 1e-12);
  return {
    samples,
    size,
    noise: { x: Math.max(noiseOf(sound, "x"), least), y: Math.max(noiseOf(sound, "y"), least) },
  };
}

/**
 * A third divided difference is zero on any parabola, so what is left is noise. The median ignores impacts.
 * Rest that was never clicked afresh has no noise at all, and says nothing of the rest of the track.
 */
function noiseOf(samples: readonly Sample[], axis: keyof Position): number {
  const sizes = samples.slice(3).flatMap((_, at) => {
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
  return Math.max((median(sizes) ?? 0) / MEDIAN_DEVIATION, roundingNoise(samples, axis));
}

/** Whole pixels, or whole millimetres, can give differences that are mostly zero. */
export function roundingNoise(samples: readonly Sample[], axis: keyof Position): number {
  const isMultipleOf = (unit: number): boolean =>
    samples.every((sample) => Math.abs(sample[axis] / unit - Math.round(sample[axis] / unit)) < 1e-6);
  const unit = extentOf(samples, axis) > 0 ? [1, 0.5, 0.1, 0.01, 0.001, 0.0005].find(isMultipleOf) : 0;
  return (unit ?? 0) / Math.sqrt(12);
}

/** Lenses and drag bend a real path by about this share of its size, however small the noise. */
const ROUGHEST_DETAIL = 4e-4;

export function toleranceOf({ noise, size }: Path): Position {
  return { x: Math.max(noise.x, ROUGHEST_DETAIL * size), y: Math.max(noise.y, ROUGHEST_DETAIL * size) };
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

/** "lines 7, 8" for a file, and "points 7, 8" for clicks. */
export function listPlaces(
  samples: readonly Sample[],
  points: readonly { readonly line?: number }[],
): string {
  const noun = points[0]?.line === undefined ? "point" : "line";
  const numbers = samples.map(({ point }) => points[point]?.line ?? point + 1);
  return `${noun}${samples.length === 1 ? "" : "s"} ${listSome(numbers)}`;
}
