import { max, sum } from "d3";
import { distance, extentOf, fitAxis, pathOf, type Path } from "./path.ts";
import { accelerationOf, estimate, slopeAt, valueAt } from "./polynomial.ts";
import { stretchesOf, toleranceOf, type Stretch } from "./stretches.ts";
import type { Estimate, Sample, Segment, SegmentKind } from "./track.ts";

export const FEWEST_FLIGHT_POINTS = 4;
export const FEWEST_BOUNCE_POINTS = 3;
/** A flight's fall must be this many sds from none. */
const CLEAR_FALL = 5;
/** A flight bows from its chord by at least this share of it. A shot at 5° bows by 0.022. */
const LEAST_BOW = 0.02;
/** Sideways acceleration, as a share of the fall, that drag or a tilted camera can explain. */
const MOST_SIDEWAYS = 0.5;
/** The highest flight covers at least this share of the heights in the track. */
const LEAST_HEIGHT_SHARE = 0.5;
/** A bounce falls at the flight's rate, to within this share. */
const SAME_FALL = 0.3;

function fallOf(samples: readonly Sample[], path: Path): Estimate {
  return estimate([fitAxis(samples, "y", 2, path)], ([y]) => -accelerationOf(y));
}

function isFalling({ samples, isStill }: Stretch, path: Path): boolean {
  if (isStill || samples.length < FEWEST_FLIGHT_POINTS) return false;
  const [first, last] = [samples[0]!, samples.at(-1)!];
  const fall = fallOf(samples, path);
  const bow = (fall.value * (last.time - first.time) ** 2) / 8;
  if (fall.value < CLEAR_FALL * fall.sd || bow < LEAST_BOW * distance(first, last)) return false;
  const sideways = estimate([fitAxis(samples, "x", 2, path)], ([x]) => accelerationOf(x));
  return (
    Math.abs(sideways.value) < MOST_SIDEWAYS * fall.value + 2 * sideways.sd ||
    isParabolaInSpace(samples, path)
  );
}

/** The shape of a flight outlives any fault in its times. */
export function isParabolaInSpace(samples: readonly Sample[], path: Path): boolean {
  const byDistance = samples.map((sample) => ({ ...sample, time: sample.x })).sort((a, b) => a.time - b.time);
  const shape = fitAxis(byDistance, "y", 2, path);
  const bow = (-accelerationOf(shape) * extentOf(samples, "x") ** 2) / 8;
  const hasApex = slopeAt(shape, byDistance[0]!.time) > 0 && slopeAt(shape, byDistance.at(-1)!.time) < 0;
  return (
    hasApex &&
    samples.length > 2 * FEWEST_FLIGHT_POINTS &&
    shape.scatter < Math.min(bow / 30, 4 * toleranceOf(path).y)
  );
}

function isBounce({ samples, isStill }: Stretch, flightFall: number, path: Path): boolean {
  if (isStill || samples.length < FEWEST_BOUNCE_POINTS) return false;
  const fall = fallOf(samples, path);
  return fall.value > 2 * fall.sd && Math.abs(fall.value - flightFall) < SAME_FALL * flightFall + 2 * fall.sd;
}

/** The first stretch that falls freely through a good part of the track's height, or -1. */
function findFlight(stretches: readonly Stretch[], path: Path): number {
  const heights = stretches.map((stretch) => (isFalling(stretch, path) ? extentOf(stretch.samples, "y") : 0));
  const highest = max(heights) ?? 0;
  const settled = stretches
    .filter(({ samples }) => samples.length >= FEWEST_BOUNCE_POINTS)
    .flatMap(({ samples }) => samples);
  if (highest === 0 || highest < LEAST_HEIGHT_SHARE * extentOf(settled, "y")) return -1;
  return heights.findIndex((height) => height >= highest / 10);
}

function kindsOf(stretches: readonly Stretch[], path: Path): SegmentKind[] {
  const flight = findFlight(stretches, path);
  const flown = stretches[flight]?.samples;
  const fall = flown ? fallOf(flown, path).value : 0;
  const level = Math.max(8 * toleranceOf(path).y, extentOf(flown ?? [], "y") / 50);
  let hasRested = false;
  return stretches.map((stretch, at): SegmentKind => {
    const { samples, isStill } = stretch;
    if (at === flight) return "flight";
    // One point is rest only where a strobe photograph has it: before the flight, or at the very end.
    if (isStill && samples.length === 1)
      return at === flight - 1 || at === stretches.length - 1 ? "rest" : "other";
    if (isStill) {
      hasRested ||= at > flight && samples.length > 2 * FEWEST_FLIGHT_POINTS;
      return "rest";
    }
    if (flown && at > flight && isBounce(stretch, fall, path)) {
      if (!hasRested) return "bounce";
      if (extentOf(samples, "y") > extentOf(flown, "y") / 4) return ((hasRested = false), "flight");
    }
    return extentOf(samples, "y") < Math.max(level, extentOf(samples, "x") / 20) ? "slide" : "other";
  });
}

/** In sds of the scatter about the arc. */
const STRAY = 5;

/** The worst point of an arc, if the other points show it to be a slip of the hand or of the tracker. */
function strayOf(samples: readonly Sample[], path: Path): Sample | undefined {
  if (samples.length < 2 * FEWEST_FLIGHT_POINTS) return undefined;
  const tolerance = toleranceOf(path);
  const missOf = (sample: Sample, among: readonly Sample[]): ((other: Sample) => number) => {
    const others = among.filter((other) => other !== sample);
    const [x, y] = [fitAxis(others, "x", 2, path), fitAxis(others, "y", 2, path)];
    return (other) =>
      Math.hypot(
        (other.x - valueAt(x, other.time)) / Math.max(x.scatter, tolerance.x),
        (other.y - valueAt(y, other.time)) / Math.max(y.scatter, tolerance.y),
      );
  };
  const miss = missOf({ ...samples[0]! }, samples);
  const worst = samples.reduce((a, b) => (miss(b) > miss(a) ? b : a));
  return missOf(worst, samples)(worst) > STRAY * Math.sqrt(1 + 9 / samples.length) ? worst : undefined;
}

/** Splits a path into rest, flight, bounces and slide, and marks the stray points. */
export function segmentPath(path: Path): { path: Path; segments: Segment[] } {
  const stretches = stretchesOf(path);
  const kinds = kindsOf(stretches, path);
  const kept = new Set(stretches.flatMap(({ samples }) => samples));
  const flown = stretches[kinds.indexOf("flight")]?.samples ?? [];
  for (let left = Math.min(5, flown.length / 10); left > 0; left--) {
    const stray = strayOf(
      flown.filter((sample) => kept.has(sample)),
      path,
    );
    if (!stray) break;
    kept.delete(stray);
  }
  const indexOf = new Map(path.samples.map((sample, index) => [sample, index]));
  const segments: Segment[] = [];
  stretches.forEach((_, at) => {
    const [kind, next, previous] = [kinds[at]!, stretches[at + 1], segments.at(-1)];
    const last = next ? indexOf.get(next.samples[0]!)! - 1 : path.samples.length - 1;
    const joins = previous?.kind === kind && (kind === "other" || kind === "slide");
    segments.push({ kind, first: joins ? segments.pop()!.first : (previous?.last ?? -1) + 1, last });
  });
  const samples = path.samples.map((sample): Sample =>
    sample.flaw || kept.has(sample) ? sample : { ...sample, flaw: "stray" },
  );
  return {
    path: sum(samples, (sample) => Number(sample.flaw === "stray")) > 0 ? pathOf(samples) : path,
    segments,
  };
}

/** Moves the cut before `segments[index]` so that it starts at the sample `first`. Both sides keep a sample. */
export function moveCut(segments: readonly Segment[], index: number, first: number): Segment[] {
  const [before, after] = [segments[index - 1], segments[index]];
  if (!before || !after) return [...segments];
  const cut = Math.min(Math.max(Math.round(first), before.first + 1), after.last);
  return segments.toSpliced(index - 1, 2, { ...before, last: cut - 1 }, { ...after, first: cut });
}
