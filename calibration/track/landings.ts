/** What a wink does on the mat: its bounces, and its slides. In frames and the file's lengths. */
import { greatest, mean } from "d3";
import { freeArc, type Conditions, type Flight } from "./flight.ts";
import {
  durationOf,
  extentOf,
  fallOf,
  fitArc,
  fitCurve,
  shapeOf,
  soundSamples,
  type Arc,
  type Path,
} from "./path.ts";
import {
  accelerationOf,
  estimate,
  slopeAt,
  valueAt,
  withAcceleration,
  type Polynomial,
} from "./polynomial.ts";
import { FEWEST_BOUNCE_POINTS } from "./segments.ts";
import { fitTurning, wrapped } from "./spin.ts";
import { partition } from "./stretches.ts";
import {
  warning,
  type Estimate,
  type Sample,
  type Segment,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";

/** Between two arcs, each fitted to its points as they are. */
export interface Impact {
  readonly before: Arc;
  readonly after: Arc;
  readonly time: number;
}

/** An arc too short to give its own fall to this share takes the flight's. */
const OWN_FALL = 0.02;
/** A restitution less sure than this is not worth stating. */
const WORST_SD = 0.1;

function hasOwnFall(samples: readonly Sample[], path: Path): boolean {
  const { value, sd } = fallOf(fitArc(samples, path).y);
  return sd < OWN_FALL * value;
}

/** The impacts that follow one another from a flight on. `later` are the segments up to the next flight. */
export function impactsAfter({ seen, path }: Flight, later: readonly Segment[]): Impact[] {
  const impacts: Impact[] = [];
  const pull = estimate([seen.y], ([y]) => accelerationOf(y));
  let before = seen;
  for (const segment of later.filter(({ kind }) => kind === "bounce")) {
    const samples = soundSamples(path, segment);
    if (samples.length < FEWEST_BOUNCE_POINTS) break;
    const own = fitArc(samples, path);
    const after = hasOwnFall(samples, path) ? own : { ...own, y: withAcceleration(own.y, pull) };
    const [end, start] = [before.samples.at(-1)!.time, samples[0]!.time];
    const time = meetingTime(before.y, after.y, (end + start) / 2);
    const { restitution, arriving } = speedsAt(before.y, after.y, time);
    // A longer gap could hide a whole bounce.
    const isNext = start - end <= 3 + durationOf(samples) / 2 && time > end - 2 && time < start + 2;
    if (!(isNext && arriving.value > 0 && restitution.value > 0 && restitution.sd < WORST_SD)) break;
    impacts.push({ before, after, time });
    before = after;
  }
  return impacts;
}

/** Where two arcs' heights meet, by Newton's method. Their difference is nearly a straight line. */
function meetingTime(before: Polynomial, after: Polynomial, from: number): number {
  let time = from;
  for (let round = 0; round < 4; round++) {
    time -= (valueAt(after, time) - valueAt(before, time)) / (slopeAt(after, time) - slopeAt(before, time));
  }
  return time;
}

/** The speeds are vertical. */
interface ImpactSpeeds {
  readonly arriving: Estimate;
  readonly leaving: Estimate;
  readonly restitution: Estimate;
}

/** Differencing the frames on either side would mix the speeds before and after, so both arcs are followed to the impact. */
function speedsAt(before: Polynomial, after: Polynomial, near: number): ImpactSpeeds {
  const of = (formula: (down: number, up: number) => number): Estimate =>
    estimate([before, after], ([first, second]) => {
      const time = meetingTime(first, second, near);
      return formula(-slopeAt(first, time), slopeAt(second, time));
    });
  return {
    arriving: of((down) => down),
    leaving: of((_, up) => up),
    restitution: of((down, up) => up / down),
  };
}

/** With the air and the camera's roll taken out. `fall` is the flight's. */
export function impactSpeeds(
  { before, after, time }: Impact,
  flight: Flight,
  conditions: Conditions,
  fall: Estimate,
): ImpactSpeeds {
  const heightOf = ({ samples }: Arc): Polynomial => {
    const isOwn =
      conditions.fall === null && (samples === flight.seen.samples || hasOwnFall(samples, flight.path));
    return freeArc(samples, flight, conditions, isOwn ? null : fall, () => time).y;
  };
  return speedsAt(heightOf(before), heightOf(after), time);
}

/** Radians from level, and radians turned in a whole arc, within which a landing is flat. */
const FLAT = { lean: 0.1, turn: 0.5 };
/** Sideways speed as a share of the vertical, under which a fall is straight. */
const STRAIGHT = 0.15;

/** Null without attitudes. A wink that lands on its edge leaves spinning, so both arcs are asked. */
function looksFlat({ before, after, time }: Impact, angleNoise: number): boolean | null {
  const [arriving, leaving] = [fitTurning(before.samples, angleNoise), fitTurning(after.samples, angleNoise)];
  if (!arriving || !leaving) return null;
  const turn = Math.abs(slopeAt(leaving.line, time)) * (after.samples.at(-1)!.time - time);
  const isLevel = Math.abs(wrapped(valueAt(arriving.line, time), Math.PI)) < FLAT.lean;
  return isLevel && turn < FLAT.turn && Math.abs(slopeAt(arriving.line, time)) < FLAT.lean;
}

function isStraightDrop({ before, after, time }: Impact): boolean {
  return [before, after].every(
    ({ x, y }) => Math.abs(slopeAt(x, time)) < STRAIGHT * Math.abs(slopeAt(y, time)),
  );
}

const ASSUMED_FLAT = warning(
  "note",
  "assumed-flat",
  "It falls and rises straight, so the first landing is assumed to be flat, and gives a drop row.",
  [{ label: "It was not flat", settings: { flat: false } }],
);

/** Says which impacts were flat, or null where nothing tells. Without attitudes only the first can be flat. */
export function flatLandings(
  impacts: readonly Impact[],
  { flat: said }: TrackSettings,
  angleNoise: number,
): { flat: (boolean | null)[]; warnings: TrackWarning[] } {
  const flat = impacts.map((impact, at) =>
    said === false ? false : (looksFlat(impact, angleNoise) ?? (at === 0 ? said : null) ?? null),
  );
  const isAssumed = flat[0] === null && isStraightDrop(impacts[0]!);
  return isAssumed ? { flat: flat.with(0, true), warnings: [ASSUMED_FLAT] } : { flat, warnings: [] };
}

export interface Sliding {
  readonly curve: Arc;
  readonly speed: Estimate;
  readonly distance: Estimate;
  readonly deceleration: Estimate;
  /** No attitude shows that it is flat. */
  readonly isAssumedFlat: boolean;
}

const FEWEST_SLIDE_POINTS = 6;
/** Friction slows a wink evenly over at least this share of its slide, and a hand that moves it does not. */
const EVEN_SHARE = 0.7;
/** It must be followed until it has at most this share of its speed left. */
const NEARLY_STOPPED = 0.35;

/**
 * The slide in a segment, if friction alone stops a flat wink there. One that has just landed may be rolling on its
 * edge, so it counts only if its attitudes or the user say that it is flat.
 */
export function slideIn(
  segment: Segment,
  hasLanded: boolean,
  path: Path,
  { flat: said }: TrackSettings,
  angleNoise: number,
): Sliding | null {
  const all = soundSamples(path, segment);
  if (said === false || all.length < FEWEST_SLIDE_POINTS) return null;
  const pieces = partition(all, path.tolerance).map(({ first, last }) => all.slice(first, last + 1));
  // The point at either end of a piece may belong to the push before it, or to the rest after it.
  const samples = greatest(pieces, (piece) => extentOf(piece, "x"))!.slice(1, -1);
  if (samples.length < FEWEST_SLIDE_POINTS - 2) return null;
  const curve = fitCurve(samples, path);
  const [start, end] = [samples[0]!.time, samples.at(-1)!.time];
  // A camera that is not level shows the mat on a slope.
  const slope = Math.atan(slopeAt(shapeOf(samples, 1, path), 0));
  const way = Math.sign(slopeAt(curve.x, start)) / Math.cos(slope);
  const of = (formula: (speed: number, slowing: number) => number): Estimate =>
    estimate([curve.x], ([x]) => formula(way * slopeAt(x, start), -way * accelerationOf(x)));
  const [speed, deceleration] = [of((initial) => initial), of((_, slowing) => slowing)];
  const distance = of((initial, slowing) => initial ** 2 / (2 * slowing));
  const isEven =
    deceleration.value > 10 * deceleration.sd && distance.value > EVEN_SHARE * extentOf(all.slice(2), "x");
  const stops = Math.abs(slopeAt(curve.x, end)) < NEARLY_STOPPED * speed.value + 2 * deceleration.value;
  const lean = mean(samples, ({ attitude }) =>
    attitude === undefined ? undefined : wrapped(attitude - slope, Math.PI) ** 2,
  );
  const isFlat =
    lean === undefined ? (said ?? !hasLanded) : Math.sqrt(lean) < Math.hypot(FLAT.lean, 1.5 * angleNoise);
  if (!(isEven && stops && isFlat)) return null;
  return { curve, speed, distance, deceleration, isAssumedFlat: lean === undefined && !said };
}
