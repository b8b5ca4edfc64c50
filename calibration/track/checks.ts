/** Whether what was found is free flight on a steady clock, and if not, why not. */
import { greatest, max, maxIndex, mean, range, sum } from "d3";
import { countOf } from "../../engine/words.ts";
import { FITTED_SPECS } from "../../engine/constants.ts";
import { DEGREE } from "../../engine/units.ts";
import type { Calibration } from "./batch.ts";
import { launchOf, ownFall, type Flight } from "./flight.ts";
import {
  AXES,
  distance,
  durationOf,
  extentOf,
  fitAxis,
  fitCurve,
  listPlaces,
  shapeOf,
  sizeOf,
  soundSamples,
  type Arc,
  type Path,
} from "./path.ts";
import { accelerationOf, estimate, slopeAt, valueAt } from "./polynomial.ts";
import type { Repaired } from "./repair.ts";
import { expectedFall, gravityWarnings, SPREAD_THE_MARKS, type Scales, type Setup } from "./scale.ts";
import { FEWEST_FLIGHT_POINTS, isParabolaInSpace } from "./segments.ts";
import {
  warning,
  type Estimate,
  type Sample,
  type Segment,
  type Slide,
  type Track,
  type TrackWarning,
} from "./track.ts";

interface FlightInTrack {
  readonly track: Track;
  readonly repaired: Repaired;
  readonly flight: Flight;
  /** The segment before the flight's, the flight's own, and those up to the next flight. */
  readonly before: Segment | undefined;
  readonly own: Segment;
  readonly later: readonly Segment[];
  /** How many bounces were measured. */
  readonly bounces: number;
}

/** In frames. The hops after the last bounce are too short for the frames, and look like frames out of order. */
const LAST_HOPS = 2;

/** A clip that changes speed upsets every other check, so that is said alone. */
export function flightWarnings(found: FlightInTrack): TrackWarning[] {
  const { track, repaired, flight, own, later, bounces } = found;
  const { path, seen } = flight;
  const last = later.filter((part) => part.kind === "bounce")[bounces - 1];
  const end = last ? Math.max(last.first, last.last - LAST_HOPS) : own.last;
  const frames = repaired.frameWarnings(path.samples[own.first]!, path.samples[end]!);
  const ramp = speedRamp(alongParabola(seen.samples, path), path, track) ?? gradualRamp(seen, path);
  if (ramp) return [ramp];
  const slips = frames.every(({ severity }) => severity === "note")
    ? slippedClock(fitCurve(seen.samples, path), path, track)
    : [];
  return [
    ...frames,
    ...slips,
    ...strayWarnings(found),
    ...roughWarnings(seen, path),
    ...startWarnings(found),
    ...unmeasuredWarnings(later, path, track),
  ];
}

function strayWarnings({ track, flight, own }: FlightInTrack): TrackWarning[] {
  const from = flight.lay[0] ? flight.path.samples.lastIndexOf(flight.lay[0], own.first) : own.first;
  const strays = flight.path.samples.slice(from, own.last + 1).filter((sample) => sample.flaw === "stray");
  if (strays.length === 0) return [];
  const severity = strays.length > 1 + (own.last - from) / 10 ? "doubt" : "note";
  return [
    warning(severity, "stray-points", `Off the wink's path, and left out: ${listPlaces(strays, track)}.`),
  ];
}

/** Movement from one rest to the next may be a shot that touched the mat too soon to be measured. */
export function unmeasuredWarnings(later: readonly Segment[], path: Path, track: Track): TrackWarning[] {
  const isLong = (part: Segment | undefined): boolean =>
    !!part && part.last - part.first >= FEWEST_FLIGHT_POINTS;
  const starts = later
    .slice(0, -1)
    .filter(
      (part, at) =>
        part.kind === "other" && isLong(part) && later[at - 1]?.kind === "rest" && isLong(later[at - 1]),
    )
    .map(({ first }) => path.samples[first]!);
  if (starts.length === 0) return [];
  return [
    warning(
      "note",
      "unmeasured",
      `The movement from ${listPlaces(starts, track)} is no free flight, and is not measured.`,
    ),
  ];
}

/** So few points before a flight are a bad click or a rest that it misses, and not a hand that throws. */
const FEW_POINTS = 3;

function startWarnings({ track, flight, before, own }: FlightInTrack): TrackWarning[] {
  const { path, seen, start } = flight;
  const first = seen.samples[0]!;
  const rise = estimate([seen.y], ([y]) => slopeAt(y, first.time));
  if (start === "drop" || rise.value < 3 * rise.sd) return [];
  if (extentOf(seen.samples, "x") === 0) {
    const message =
      "The track has no x, so speed and elevation are those of the rise alone. Export x too, or choose its column.";
    return [warning("doubt", "no-x", message)];
  }
  if (start === "release") return [];
  const isLeadIn = !before || before.kind === "other" || before.kind === "slide" || before.kind === "rest";
  const lead = isLeadIn ? path.samples.slice(before?.first ?? 0, path.samples.indexOf(first, own.first)) : [];
  if (
    lead.length > FEW_POINTS &&
    before?.kind === "other" &&
    lead.some(({ y, flaw }) => !flaw && y > first.y + extentOf(seen.samples, "y") / 2)
  ) {
    const message =
      "The wink was higher before this arc, so it may be a bounce, after a flight too short to measure. Film faster.";
    return [warning("doubt", "no-release", message)];
  }
  if (lead.length > 0 && (lead.length <= FEW_POINTS || before?.kind === "rest")) {
    const message = `Followed back, the flight misses ${listPlaces(lead.slice(-FEW_POINTS), track)}, so its release is not known. Check the marks there.`;
    const cure = {
      label: "Start at the flight's first point",
      settings: { from: track.points[first.point]!.tick },
    };
    return [warning("doubt", "no-release", message, [cure])];
  }
  const message =
    "No rest precedes the flight, so speed and elevation are those at its first point. For the launch itself, track a frame or two before it.";
  return [warning("note", "no-release", message)];
}

/** Misfit, as a share of the flight's size, that lenses and a little drag do not explain. */
const MISFIT = 0.012;
/** The share of its forward speed that a flight may gain or lose without remark, and without doubt. */
const SLOWING = { remarked: 0.1, doubted: 0.3 };

function roughWarnings({ samples, y }: Arc, path: Path): TrackWarning[] {
  const [size, misfit] = [sizeOf(samples), Math.hypot(fitAxis(samples, "x", 2, path).scatter, y.scatter)];
  if (misfit < MISFIT * size || (misfit < 3 * MISFIT * size && misfit < path.near / 2)) return [];
  const message = `The path is not ballistic: it misses a parabola by ${((100 * misfit) / size).toFixed(1)}% of its size. Check the times, and that the camera stood still and the wink hit nothing.`;
  return [warning("doubt", "not-ballistic", message)];
}

/** The share of its speed that a wink loses in going forward along an arc. */
function slowingOf({ samples, x, y }: Arc, path: Path): Estimate {
  const [start, duration] = [samples[0]!.time, durationOf(samples)];
  const speed = Math.max(Math.abs(slopeAt(x, start)), (-accelerationOf(y) * duration) / 2);
  const way = Math.sign(slopeAt(x, start));
  return estimate(
    [fitAxis(samples, "x", 2, path)],
    ([fit]) => (-way * accelerationOf(fit) * duration) / speed,
  );
}

/** Of an arc with the air and the camera's roll already taken out. */
function slowingWarnings(arc: Arc, path: Path): TrackWarning[] {
  const slowing = slowingOf(arc, path);
  const change = Math.abs(slowing.value) - 2 * slowing.sd;
  if (!(change > SLOWING.remarked)) return [];
  const cause =
    slowing.value > 0
      ? "air drag, a tilted camera or a flight away from it"
      : "a tilted camera or a flight towards it";
  const message = `The forward speed ${slowing.value > 0 ? "falls" : "rises"} by ${Math.round(100 * Math.abs(slowing.value))}% in flight. It looks like ${cause}.`;
  return [warning(change > SLOWING.doubted ? "doubt" : "note", "not-ballistic", message)];
}

/** A clip's speed changes by at least this factor. Drag takes less than that off a wink's forward speed. */
const RAMP = 1.6;
const FEWEST_FOR_SHAPE = 6;

/**
 * The shape of a flight outlives any fault in its times. So the forward speed, which should be steady, is compared
 * `along` points that keep to one parabola in space.
 */
function speedRamp(along: readonly Sample[], path: Path, track: Track): TrackWarning | null {
  if (along.length < FEWEST_FOR_SHAPE) return null;
  const paceOf = (from: number, to: number): Estimate => {
    const frames = along[to]!.time - along[from]!.time;
    return {
      value: Math.abs(along[to]!.x - along[from]!.x) / frames,
      sd: (Math.SQRT2 * path.tolerance.x) / frames,
    };
  };
  const exceeds = (fast: Estimate, slow: Estimate): boolean =>
    slow.value > 2 * slow.sd && fast.value - RAMP * slow.value > 3 * Math.hypot(fast.sd, RAMP * slow.sd);
  const last = along.length - 1;
  const changesAt = (at: number): boolean => {
    const [from, to, others] = 2 * at < last ? [0, at, paceOf(at, last)] : [at, last, paceOf(0, at)];
    // Both halves of the shorter side must be out of pace, since a lost frame or the release itself can upset one.
    const middle = Math.round((from + to) / 2);
    const halves = [paceOf(from, middle), paceOf(middle, to)];
    // Slow motion has many frames, so two slow steps are only a release and a bad click.
    return (
      halves.every((half) => exceeds(half, others)) ||
      (to - from > 2 && halves.every((half) => exceeds(others, half)))
    );
  };
  const contrast = (at: number): number => Math.abs(Math.log(paceOf(0, at).value / paceOf(at, last).value));
  const at = greatest(range(2, last - 1).filter(changesAt), contrast);
  return at === undefined ? null : rampWarning(`near ${listPlaces([along[at]!], track)}`);
}

/** Drag that changed the forward speed as much would bend the path away from a parabola. */
function gradualRamp(arc: Arc, path: Path): TrackWarning | null {
  const { value, sd } = slowingOf(arc, path);
  const isRamp =
    Math.abs(value) - 2 * sd > SLOWING.doubted && isParabolaInSpace(arc.samples, path, value < 0 ? 4 : 1.2);
  return isRamp ? rampWarning("during the flight") : null;
}

function rampWarning(where: string): TrackWarning {
  const message = `The path is a parabola, but the wink does not keep time along it. The clip changes speed ${where}: export it again with all of the flight in slow motion.`;
  return warning("doubt", "speed-ramp", message);
}

/** The moving points of `seed` and beside it that lie on one parabola in space, or none if `seed` itself does not. */
function alongParabola(seed: readonly Sample[], path: Path): Sample[] {
  const along = [...seed];
  if (
    along.length < FEWEST_FLIGHT_POINTS ||
    extentOf(along, "x") < Math.max(4 * path.near, extentOf(along, "y") / 5)
  )
    return [];
  let shape = shapeOf(along, 2, path);
  const way = Math.sign(along.at(-1)!.x - along[0]!.x);
  const allowed = (): number => Math.max(path.near, MISFIT * sizeOf(along));
  if (shape.scatter > allowed() || accelerationOf(shape) >= 0) return [];
  // A wink that lands on its edge goes on down its path, slowed, so an arc that is nearly down is followed no further.
  const isDown =
    along.at(-1)!.y - along[0]!.y < extentOf(along, "y") / 4 &&
    max(along, ({ y }) => y)! - along[0]!.y > extentOf(along, "y") * 0.75;
  for (const step of isDown ? [-1] : [1, -1]) {
    const from = path.samples.indexOf(seed.at(step > 0 ? -1 : 0)!);
    for (let at = from + step, added = 0; added < MOST_ADDED; at += step) {
      const [sample, edge] = [path.samples[at], along.at(step > 0 ? -1 : 0)!];
      if (!sample) break;
      if (sample.flaw === "repeated" || sample.flaw === "swapped") continue;
      const miss = Math.abs(valueAt(shape, sample.x) - sample.y) / Math.hypot(1, slopeAt(shape, sample.x));
      if (miss > allowed() || way * step * (sample.x - edge.x) <= 0 || distance(sample, edge) < path.near / 2)
        break;
      along.splice(step > 0 ? along.length : 0, 0, sample);
      shape = shapeOf(along, 2, path);
      added++;
    }
  }
  return along;
}

/** Enough to show a pace. */
const MOST_ADDED = 32;

/** The points on each side that show a slip. */
const SIDE = 4;
/** In χ²: five sds, since every gap in the arc has its chance. */
const CLEAR_GAIN = 25;
/** The share of the misfit that a slip must explain. Drag and lenses leave a misfit that it does not. */
const EXPLAINED = 0.25;

/**
 * Where noise hides one long or short step, the whole arc still shows it: later points all lead or lag by a frame.
 * The likeliest place is where the lead changes most, and it is believed if moving the later times fits far better.
 */
function slippedClock(arc: Arc, path: Path, track: Track): TrackWarning[] {
  const { samples } = arc;
  if (samples.length < 3 * SIDE) return [];
  const leads = samples.map(({ time, x, y }) => {
    const [across, up] = [slopeAt(arc.x, time), slopeAt(arc.y, time)];
    return ((x - valueAt(arc.x, time)) * across + (y - valueAt(arc.y, time)) * up) / Math.hypot(across, up);
  });
  const jumpAt = (at: number): number =>
    mean(leads.slice(at, at + SIDE))! - mean(leads.slice(at - SIDE, at))!;
  const at = greatest(range(SIDE, samples.length - SIDE + 1), (gap) => Math.abs(jumpAt(gap)));
  if (at === undefined) return [];
  const frames = Math.sign(jumpAt(at));
  const moved = samples.map((sample, index) =>
    index < at ? sample : { ...sample, time: sample.time + frames },
  );
  const [asItIs, ifMoved] = [chiSquare(arc, path), chiSquare(fitCurve(moved, path), path)];
  const isClear =
    asItIs - ifMoved > Math.max(CLEAR_GAIN * Math.max(1, ifMoved / (2 * samples.length)), EXPLAINED * asItIs);
  if (!isClear) return [];
  const [code, where, fate] =
    frames > 0 ? ["dropped-frames", "ahead of", "lost"] : ["repeated-frames", "behind", "repeated"];
  const message = `From about ${listPlaces([samples[at]!], track)} the wink is one frame ${where} the clock. It looks like a frame that was ${fate}: look at the video there, or measure only the part before it.`;
  const cure = { label: "The part before it", settings: { to: track.points[samples[at - 1]!.point]!.tick } };
  return [warning("doubt", code, message, [cure])];
}

function chiSquare(arc: Arc, { tolerance }: Path): number {
  return sum(AXES, (axis) =>
    sum(arc.samples, (sample) => ((sample[axis] - valueAt(arc[axis], sample.time)) / tolerance[axis]) ** 2),
  );
}

/** Marks that are this many times the noise off their chord are needed to show a flight. */
const CLEAR_BOW = 10;
/** So many marks in a row, with no frame rate to judge by, are probably neighbouring frames. */
const FEW_FRAMES = 15;

/** Why a path has no flight. */
export function noFlight(path: Path, scales: Scales, track: Track): TrackWarning {
  const samples = soundSamples(path, { first: 0, last: path.samples.length - 1 });
  if (samples.length < FEWEST_FLIGHT_POINTS) {
    const message = `The track has ${countOf(samples.length, "point")}, and a flight needs at least ${FEWEST_FLIGHT_POINTS}. Track more frames.`;
    return warning("fault", "no-flight", message);
  }
  const top = maxIndex(samples, ({ y }) => y);
  const ramp = [3, 6, 12]
    .map((side) => alongParabola(samples.slice(Math.max(0, top - side), top + side + 1), path))
    .filter((along) => isWholeArch(along, samples, path))
    .map((along) => speedRamp(along, path, track))
    .find(Boolean);
  if (ramp) return { ...ramp, severity: "fault" };
  const [fall, frames] = [expectedFall(scales), durationOf(samples)];
  const isBrief =
    frames <= FEW_FRAMES || (fall !== null && (fall * frames ** 2) / 8 < CLEAR_BOW * path.noise.y);
  if (isBrief && path.size > 2 * path.near) {
    const message = `No flight was found. The marks cover only ${countOf(Math.round(frames) + 1, "frame")}, which may be too little of a flight to show its curve. ${SPREAD_THE_MARKS}`;
    return warning("fault", scales.secondsPerFrame === null ? "no-flight" : "short-arc", message);
  }
  const message = `No flight was found: no part of the path falls freely for ${FEWEST_FLIGHT_POINTS} frames or more. Film from the side with a still camera, and check which columns are x and y.`;
  return warning("fault", "no-flight", message);
}

/** Whether points rise and fall on a clean parabola, through most of the track's height. */
function isWholeArch(along: readonly Sample[], all: readonly Sample[], path: Path): boolean {
  if (along.length < FEWEST_FOR_SHAPE) return false;
  const [shape, height] = [shapeOf(along, 2, path), extentOf(all, "y")];
  const top = max(along, ({ y }) => y)!;
  return shape.scatter < MISFIT * height && [along[0]!, along.at(-1)!].every(({ y }) => top - y > height / 3);
}

/** The most that a camera which looks level is out. */
const MOST_ROLL = 10 * DEGREE;

/** Whether the flight falls at gravity, and keeps its forward speed once believable drag and roll are allowed for. */
export function fallWarnings(
  flight: Flight,
  setup: Setup,
  { conditions, gravity }: Calibration,
): TrackWarning[] {
  const within = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
  const { arc, flightTime } = launchOf(flight, {
    ...conditions,
    dragCoefficient: within(conditions.dragCoefficient, ...FITTED_SPECS.dragCoefficient.bounds),
    roll: within(conditions.roll, -MOST_ROLL, MOST_ROLL),
  });
  const fall = ownFall(flight, conditions);
  // Where no release was seen, the arc is taken to be part of a flight as long as its speed could give.
  const across = flight.start === "first point" ? Math.SQRT1_2 : 0;
  const fastest = greatest(
    [arc.samples[0]!, arc.samples.at(-1)!].map(({ time }) =>
      Math.hypot(across * slopeAt(arc.x, time), slopeAt(arc.y, time)),
    ),
  )!;
  const whole = Math.max(flightTime?.value ?? 0, ((flight.start === "drop" ? 1 : 2) * fastest) / fall.value);
  const shareOfFlight = durationOf(arc.samples) / whole;
  return [
    ...(gravity ? [] : gravityWarnings(fall, shareOfFlight, setup)),
    ...slowingWarnings(arc, flight.path),
  ];
}

export function frictionWarnings(slides: readonly Pick<Slide, "friction">[]): TrackWarning[] {
  const [low, high] = FITTED_SPECS.matFriction.bounds;
  const odd = slides.find(({ friction }) => friction.value < low || friction.value > high);
  if (!odd) return [];
  const message = `The slide gives a friction of ${Number(odd.friction.value.toPrecision(2))}, and felt has ${low} to ${high}. Check the frame rate and the unit, and that the wink is not rolling or pushed.`;
  return [warning("doubt", "friction", message, [{ label: "It was not flat", settings: { flat: false } }])];
}
