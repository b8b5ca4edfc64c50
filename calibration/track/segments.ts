/**
 * Finds every flight in a path, and names what lies between: rest, bounces, slides and other movement.
 * Physics decides: a flight falls freely, and starts where the wink lay; a bounce starts on the mat.
 */
import { extent, greatest, maxIndex, range, sum } from "d3";
import {
  distance,
  durationOf,
  extentOf,
  fallOf,
  fitCurve,
  fitAxis,
  missFrom,
  pathOf,
  shapeOf,
  closestApproach,
  missAtClosest,
  sizeOf,
  type Path,
} from "./path.ts";
import { accelerationOf, estimate, slopeAt } from "./polynomial.ts";
import { stretchesOf, type Stretch } from "./stretches.ts";
import type { Estimate, Position, Sample, Segment, SegmentKind } from "./track.ts";

/** What is known of a track besides its shape. */
interface Expectation {
  /** Gravity in the file's lengths a frame squared, if the scale and the frame rate are to be believed. */
  readonly fall: number | null;
  /** Whether anything says that the points are evenly spaced in time. */
  readonly isTimed: boolean;
}

interface Part {
  kind: SegmentKind;
  samples: readonly Sample[];
}

/** The path comes back with more of its strays marked. */
export function findSegments(path: Path, expected: Expectation): { path: Path; segments: Segment[] } {
  const parts = nameStretches(stretchesOf(path), path, expected);
  for (let at = parts.length - 1; at >= 0; at--)
    if (parts[at]!.kind === "flight") settleFlight(parts, at, path);
  const kept = new Set(parts.flatMap(({ samples }) => samples));
  const indexOf = new Map(path.samples.map((sample, index) => [sample, index]));
  const segments: Segment[] = [];
  parts
    .filter(({ samples }) => samples.length > 0)
    .forEach(({ kind }, at, all) => {
      const [next, previous] = [all[at + 1], segments.at(-1)];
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

export const FEWEST_FLIGHT_POINTS = 4;
export const FEWEST_BOUNCE_POINTS = 3;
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

function fallIn(samples: readonly Sample[], path: Path): Estimate {
  return fallOf(fitAxis(samples, "y", 2, path));
}

/** The shape of a flight outlives any fault in its times. */
export function isParabolaInSpace(samples: readonly Sample[], path: Path, withinSds = 4): boolean {
  if (samples.length <= MANY_POINTS) return false;
  const shape = shapeOf(samples, 2, path);
  const [left = 0, right = 0] = extent(samples, ({ x }) => x);
  const bow = (-accelerationOf(shape) * (right - left) ** 2) / 8;
  const hasApex = slopeAt(shape, left) > 0 && slopeAt(shape, right) < 0;
  return hasApex && shape.scatter < Math.min(CLEAN * bow, withinSds * path.tolerance.y);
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
  const fall = fallIn(samples, path);
  const bow = (fall.value * (last.time - first.time) ** 2) / 8;
  if (isParabolaInSpace(samples, path)) return true;
  if (fall.value < CLEAR_FALL * fall.sd || bow < LEAST_BOW * distance(first, last)) return false;
  const { x, y } = fitCurve(samples, path);
  const sideways = estimate([x], ([fit]) => accelerationOf(fit));
  if (Math.abs(sideways.value) > MOST_SIDEWAYS * fall.value + 2 * sideways.sd) return false;
  const share = samples.length / movingPoints;
  const misfit = Math.hypot(x.scatter, y.scatter) / bow;
  const { tolerance } = path;
  const isOnlyNoisy =
    samples.length >= MANY_POINTS && x.scatter < 1.5 * tolerance.x && y.scatter < 1.5 * tolerance.y;
  if (misfit < (isOnlyNoisy ? PASSABLE : CLEAN) && samples.length > FEWEST_FLIGHT_POINTS + 1) return true;
  if ((misfit < PASSABLE || isOnlyNoisy) && fallsLike(fall, expected.fall)) return true;
  return expected.isTimed && share >= MOST_OF_TRACK;
}

function fallsLike(fall: Estimate, expected: number | null): boolean {
  return expected !== null && Math.abs(Math.log(fall.value / expected)) < Math.log(NEAR_GRAVITY);
}

function heightOf({ samples }: Pick<Stretch, "samples">): number {
  return extentOf(samples, "y");
}

/** The highest of the arcs shows how things fall in this track. Gives it, and all that fall as it does. */
function believedArcs(
  stretches: readonly Stretch[],
  path: Path,
  expected: Expectation,
): { highest: Stretch; arcs: Set<Stretch> } | null {
  const moving = sum(stretches, ({ samples, isStill }) => (isStill ? 0 : samples.length));
  const arcs = stretches.filter((stretch) => isFlight(stretch, path, expected, moving));
  const highest = greatest(arcs, heightOf);
  if (!highest) return null;
  const fall = fallIn(highest.samples, path);
  const settled = stretches.filter(({ samples }) => samples.length > 2).flatMap(({ samples }) => samples);
  if (heightOf(highest) < LEAST_HEIGHT_SHARE * extentOf(settled, "y") && !fallsLike(fall, expected.fall))
    return null;
  const isAlike = (arc: Stretch): boolean =>
    arc === highest ||
    [fall.value, expected.fall].some((usual) => fallsLike(fallIn(arc.samples, path), usual));
  return { highest, arcs: new Set(arcs.filter(isAlike)) };
}

/** A bounce falls at the flight's rate, to within this share. */
const SAME_FALL = 0.3;
/** How much higher than the mat a wink may touch it, on its edge or in a tilted picture: shares of the flight's height, and of the distance gone. */
const ABOVE_MAT = { ofHeight: 0.25, ofDistance: 0.1 };

/** Whether `sample` is as low as the mat, which the `others` cannot be below. */
function isOnMat(sample: Position, others: readonly Position[], slack: number): boolean {
  return others.every(({ x, y }) => sample.y - y < slack + ABOVE_MAT.ofDistance * Math.abs(sample.x - x));
}

function isBounce({ samples }: Stretch, flight: Stretch, path: Path): boolean {
  if (samples.length < FEWEST_BOUNCE_POINTS) return false;
  const [fall, usual] = [fallIn(samples, path), fallIn(flight.samples, path).value];
  const slack = path.near + ABOVE_MAT.ofHeight * heightOf(flight) + Math.abs(samples[1]!.y - samples[0]!.y);
  const fallsFreely =
    fall.value > 2 * fall.sd && Math.abs(fall.value - usual) < SAME_FALL * usual + 2 * fall.sd;
  return fallsFreely && isOnMat(samples[0]!, samples, slack);
}

/** The steepest that the mat looks to a camera that is not level. */
const STEEPEST_MAT = 1 / 6;

function isAlongMat(samples: readonly Sample[], path: Path): boolean {
  const [width, height] = [extentOf(samples, "x"), extentOf(samples, "y")];
  if (height < width / 20) return true;
  return (
    height < STEEPEST_MAT * width &&
    samples.length > FEWEST_FLIGHT_POINTS &&
    shapeOf(samples, 1, path).scatter < path.near / 3
  );
}

/** Whether the track leaves off in one place and takes up again in another, as when only the flights were marked. */
function jumps(before: readonly Sample[], after: readonly Sample[], path: Path): boolean {
  const [end, start] = [before.at(-1)!, after[0]!];
  const step = Math.max(distance(before.at(-2) ?? end, end), distance(start, after[1]!));
  const isLate = start.time - end.time > durationOf(after);
  return isLate || distance(end, start) > path.near + 3 * step * (start.time - end.time);
}

/** Stillness for this share of the highest flight's time is a wink that has stopped, and no lull between hops. */
const PAUSE = 0.25;
/** An arc lower than this share of the highest is a flight only after a pause. */
const LOW_ARC = 0.1;
/** No bounce regains this share of its flight's height after lying still. */
const REGAINED = 0.7;

function nameStretches(stretches: readonly Stretch[], path: Path, expected: Expectation): Part[] {
  const believed = believedArcs(stretches, path, expected);
  const height = believed ? heightOf(believed.highest) : 0;
  const pause = Math.max(FEWEST_FLIGHT_POINTS, believed ? PAUSE * durationOf(believed.highest.samples) : 0);
  const level = Math.max(8 * path.tolerance.y, height / 50);
  let [flight, moved]: (Stretch | undefined)[] = [];
  let hasStopped = false;

  const startsFlight = (stretch: Stretch, before: Stretch | undefined): boolean => {
    if (!believed?.arcs.has(stretch)) return false;
    const isAfterGap =
      before && stretch.samples[0]!.time - before.samples.at(-1)!.time > durationOf(believed.highest.samples);
    if (heightOf(stretch) < LOW_ARC * height)
      return heightOf(stretch) > level && !!(isAfterGap || (hasStopped && before!.isStill));
    if (!flight || hasStopped || jumps(moved!.samples, stretch.samples, path)) return true;
    return before!.isStill && before!.samples.length > 1 && heightOf(stretch) > REGAINED * heightOf(flight);
  };
  const kindOf = (stretch: Stretch, at: number): SegmentKind => {
    const { samples, isStill } = stretch;
    if (isStill) {
      hasStopped ||= durationOf(samples) >= pause;
      if (samples.length >= FEWEST_FLIGHT_POINTS) return "rest";
      // A few points are rest only on the mat. One alone is so only at the very end, as in a strobe photograph.
      const isLow =
        !flight || isOnMat(samples[0]!, flight.samples, path.near + ABOVE_MAT.ofHeight * heightOf(flight));
      return isLow && (samples.length > 1 || at === stretches.length - 1) ? "rest" : "other";
    }
    if (startsFlight(stretch, stretches[at - 1])) {
      [flight, hasStopped] = [stretch, false];
      return "flight";
    }
    if (flight && !hasStopped && isBounce(stretch, flight, path)) return "bounce";
    return heightOf(stretch) < level || isAlongMat(samples, path) ? "slide" : "other";
  };
  return stretches.map((stretch, at) => {
    const kind = kindOf(stretch, at);
    if (!stretch.isStill && stretch.samples.length >= FEWEST_BOUNCE_POINTS) moved = stretch;
    return { kind, samples: stretch.samples };
  });
}

/** A bad click cuts at most this many points off either end of a flight, and leaves them in parts as short as this. */
const LOOSE = { points: 6, partLength: 3 };
/** In sds. */
const ON_ARC = 4;

/** The parts next to `parts[at]`, going one `way`, that are too short to be believed by themselves. */
function looseParts(parts: readonly Part[], at: number, way: 1 | -1): Part[] {
  const loose: Part[] = [];
  for (let index = at + way; sum(loose, ({ samples }) => samples.length) < LOOSE.points; index += way) {
    const part = parts[index];
    if (!part || part.kind === "flight" || part.samples.length > LOOSE.partLength) break;
    loose.push(part);
  }
  return loose;
}

/** Leaves out a flight's strays, takes back the points that they cut off it, and finds where the wink lay before it. */
function settleFlight(parts: Part[], at: number, path: Path): void {
  const flight = parts[at]!;
  flight.samples = withoutStrays(flight.samples, path);
  for (const way of [1, -1] as const) {
    const loose = looseParts(parts, at, way);
    const outwards = loose.flatMap(({ samples }) => (way > 0 ? samples : samples.toReversed()));
    let reached = 0;
    outwards.forEach((sample, index) => {
      if (index > reached + 1 || missFrom(fitCurve(flight.samples, path), sample, path.tolerance) > ON_ARC)
        return;
      flight.samples = way > 0 ? [...flight.samples, sample] : [sample, ...flight.samples];
      reached = index + 1;
    });
    const taken = new Set(outwards.slice(0, reached));
    for (const part of loose) part.samples = part.samples.filter((sample) => !taken.has(sample));
  }
  settleRest(parts, at, path);
}

/** How far a flight, followed back, may pass from a place of rest that one point shows, as a share of its own size. */
const LONE_REST_MISS = 0.01;

/** Makes rest of the loose point that the flight passes through. A point between the rest and the flight is a stray. */
function settleRest(parts: Part[], at: number, path: Path): void {
  const loose = looseParts(parts, at, -1);
  const earlier = parts[at - loose.length - 1];
  const arc = fitCurve(parts[at]!.samples, path);
  const lead = loose.toReversed().flatMap(({ samples }) => samples);
  const restBefore = [...loose, earlier].find((part) => part?.kind === "rest" && part.samples.length > 1);
  const missOf = (place: Position): number => missAtClosest(arc, place);
  const allowed = path.near + LONE_REST_MISS * sizeOf(arc.samples);
  const isLeft = (sample: Sample): boolean =>
    missOf(sample) < allowed &&
    closestApproach(arc, sample) > sample.time - 1 &&
    isOnMat(
      sample,
      lead.filter(({ time }) => time < sample.time),
      path.near,
    );
  const since = restBefore?.samples.at(-1);
  const isReached =
    since && arc.samples[0]!.time - since.time < LOOSE.partLength + 1 && missOf(since) < 2 * allowed;
  // Where the flight passes through two places, nothing tells which is the bad click.
  const places = lead.slice(-LOOSE.partLength).filter(isLeft);
  const lay = isReached ? since : sizeOf(places) < path.near ? places.at(-1) : undefined;
  if (!lay) return;
  for (const part of loose)
    part.samples = part.samples.filter(({ time }) => time < lay.time || (isReached && time === lay.time));
  if (!isReached) parts.splice(at, 0, { kind: "rest", samples: [lay] });
}

const FEWEST_TO_JUDGE = 6;
const MOST_STRAYS = 5;
/** In sds of the scatter about the arc. */
const STRAY = 5;
/** A stray misses by this many times more than its neighbours. A bend in the path takes them along with it. */
const ISOLATED = 3;

/** Leaves out at most a tenth of an arc's points, each shown by the others to be a slip of the hand or of the tracker. */
function withoutStrays(all: readonly Sample[], path: Path): readonly Sample[] {
  const missesFrom = (samples: readonly Sample[]): ((sample: Sample | undefined) => number) => {
    const curve = fitCurve(samples, path);
    return (sample) => (sample ? missFrom(curve, sample, path.tolerance) : 0);
  };
  let samples = all;
  while (
    samples.length >= FEWEST_TO_JUDGE &&
    all.length - samples.length < Math.min(MOST_STRAYS, all.length / 10)
  ) {
    // A stray at an end pulls the fit to itself, so the ends are tried as well as the worst point.
    const trials = [maxIndex(samples.map(missesFrom(samples))), 0, samples.length - 1].map((at) => {
      const missOf = missesFrom(samples.toSpliced(at, 1));
      const [before, own, after] = range(at - 1, at + 2).map((index) => missOf(samples[index]));
      return { at, miss: own! > ISOLATED * Math.max(before!, after!) ? own! : 0 };
    });
    const worst = greatest(trials, ({ miss }) => miss)!;
    if (worst.miss < STRAY) break;
    samples = samples.toSpliced(worst.at, 1);
  }
  return samples;
}
