import { distance, extentOf, fitAxis, soundSamples, toleranceOf, type Path } from "./path.ts";
import { accelerationOf, slopeAt, valueAt, type Polynomial } from "./polynomial.ts";
import type { Position, Sample, Segment } from "./track.ts";

/** Free flight: x is a line in time and y a parabola. Gravity is fitted, so that it can check the scale and the clock. */
export interface Arc {
  readonly samples: readonly Sample[];
  readonly x: Polynomial;
  readonly y: Polynomial;
}

export function fitArc(samples: readonly Sample[], path: Path): Arc {
  return { samples, x: fitAxis(samples, "x", 1, path), y: fitAxis(samples, "y", 2, path) };
}

export function positionAt({ x, y }: Pick<Arc, "x" | "y">, time: number): Position {
  return { x: valueAt(x, time), y: valueAt(y, time) };
}

/** An arc's x and y, then those of the place where it starts. All four are independent. */
export type LaunchFits = readonly [x: Polynomial, y: Polynomial, restX: Polynomial, restY: Polynomial];

export interface Start {
  readonly fits: LaunchFits;
  readonly isRelease: boolean;
  /** Let go from rest, and not shot. */
  readonly isDrop: boolean;
  timeOf(fits: LaunchFits): number;
}

/** Only the last of the rest counts: the squidger may have nudged the wink before that. */
const REST_POINTS = 12;
/** How far the flight, followed back, may pass from the place of rest, as a share of its own length. */
const RELEASE_MISS = 0.05;
const CREEP = 0.015;
const ROUNDS = 8;

/** The moment when the arc passes closest to the place of rest, by Gauss–Newton from its first point. */
function closestApproach([x, y, restX, restY]: LaunchFits, from: number): number {
  let time = from;
  for (let round = 0; round < ROUNDS; round++) {
    const [across, up] = [slopeAt(x, time), slopeAt(y, time)];
    const ahead =
      (valueAt(x, time) - valueAt(restX, time)) * across + (valueAt(y, time) - valueAt(restY, time)) * up;
    time -= ahead / (across ** 2 + up ** 2);
  }
  return time;
}

function apexTime([, y]: LaunchFits): number {
  return y.origin - slopeAt(y, y.origin) / accelerationOf(y);
}

/** The release falls between frames: it is where the flight, followed back, meets the place where the wink lay. */
export function startOf(arc: Arc, before: Segment | undefined, path: Path): Start {
  const [first, last] = [arc.samples[0]!, arc.samples.at(-1)!];
  const latest = before ? soundSamples(path, before).slice(-REST_POINTS) : [];
  // Under the squidger a wink sinks and creeps a little, which a sharp track shows as movement.
  const creep = Math.hypot(extentOf(latest, "x"), extentOf(latest, "y"));
  const still = before?.kind === "rest" || creep < CREEP * extentOf(arc.samples, "x") ? latest : [];
  const place = still.length > 0 ? still : [first];
  const fits: LaunchFits = [arc.x, arc.y, fitAxis(place, "x", 0, path), fitAxis(place, "y", 0, path)];
  const atFirstPoint = { fits, isRelease: false, isDrop: false, timeOf: () => first.time };
  if (still.length === 0) return atFirstPoint;
  const rest = positionAt({ x: fits[2], y: fits[3] }, 0);
  const tolerance = toleranceOf(path);
  const near = 6 * Math.hypot(tolerance.x, tolerance.y);
  const misses = (time: number, allowed: number): boolean =>
    !(distance(positionAt(arc, time), rest) < allowed);
  if (!misses(apexTime(fits), near)) return { fits, isRelease: true, isDrop: true, timeOf: apexTime };
  const timeOf = (nudged: LaunchFits): number => closestApproach(nudged, first.time);
  const time = timeOf(fits);
  // Slow frames just after the release can pass for rest, and the other way round.
  const slack = 1 + near / Math.hypot(slopeAt(arc.x, first.time), slopeAt(arc.y, first.time));
  const isBetween = time > still.at(-1)!.time - slack && time < first.time + slack;
  if (!isBetween || misses(time, near + RELEASE_MISS * distance(first, last))) return atFirstPoint;
  return { fits, isRelease: true, isDrop: false, timeOf };
}
