import { fallOf, FEWEST_FLIGHT_POINTS, findFlight, type Expectation } from "./flight-finder.ts";
import { extentOf, pathOf, toleranceOf, type Path } from "./path.ts";
import { straysOf } from "./strays.ts";
import { stretchesOf, type Stretch } from "./stretches.ts";
import type { Sample, Segment, SegmentKind } from "./track.ts";

export const FEWEST_BOUNCE_POINTS = 3;
/** A bounce falls at the flight's rate, to within this share. */
const SAME_FALL = 0.3;

function isBounce({ samples, isStill }: Stretch, flightFall: number, path: Path): boolean {
  if (isStill || samples.length < FEWEST_BOUNCE_POINTS) return false;
  const fall = fallOf(samples, path);
  return fall.value > 2 * fall.sd && Math.abs(fall.value - flightFall) < SAME_FALL * flightFall + 2 * fall.sd;
}

function kindsOf(stretches: readonly Stretch[], flight: number, path: Path): SegmentKind[] {
  const flown = stretches[flight]?.samples;
  const fall = flown ? fallOf(flown, path).value : 0;
  const height = extentOf(flown ?? [], "y");
  const level = Math.max(8 * toleranceOf(path).y, height / 50);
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
      hasRested = extentOf(samples, "y") < height / 4;
      if (!hasRested) return "flight";
    }
    return extentOf(samples, "y") < Math.max(level, extentOf(samples, "x") / 20) ? "slide" : "other";
  });
}

/** Splits a path into rest, flight, bounces and slide, and marks the stray points. */
export function segmentPath(path: Path, expected: Expectation): { path: Path; segments: Segment[] } {
  const stretches = stretchesOf(path);
  const kinds = kindsOf(stretches, findFlight(stretches, path, expected), path);
  const kept = new Set(stretches.flatMap(({ samples }) => samples));
  const flown = stretches[kinds.indexOf("flight")]?.samples ?? [];
  for (const stray of straysOf(flown, path)) kept.delete(stray);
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
  return { path: pathOf(samples), segments };
}

/** Moves the cut before `segments[index]` so that it starts at the sample `first`. Both sides keep a sample. */
export function moveCut(segments: readonly Segment[], index: number, first: number): Segment[] {
  const [before, after] = [segments[index - 1], segments[index]];
  if (!before || !after) return [...segments];
  const cut = Math.min(Math.max(Math.round(first), before.first + 1), after.last);
  return segments.toSpliced(index - 1, 2, { ...before, last: cut - 1 }, { ...after, first: cut });
}
