/** One flight: where it starts, and its launch once the air and the camera's roll are taken out of its points. */
import { GRAVITY, type Constants } from "../../engine/constants.ts";
import { dragPerMetre, flightAtTime } from "../../engine/laws/flight.ts";
import type { Wink } from "../../engine/wink.ts";
import {
  closestApproach,
  distance,
  durationOf,
  fallOf,
  fitArc,
  fitAxis,
  fitCurve,
  missAtClosest,
  positionAt,
  sizeOf,
  soundSamples,
  velocityAt,
  type Arc,
  type Path,
} from "./path.ts";
import { accelerationOf, estimate, slopeAt, withAcceleration, type Polynomial } from "./polynomial.ts";
import type { Scales } from "./scale.ts";
import type { Estimate, Position, Sample, Segment } from "./track.ts";

export interface Flight {
  readonly path: Path;
  /** Fitted to the points as they are. */
  readonly seen: Arc;
  /** Shot from rest, let go from rest, or already in the air. */
  readonly start: "release" | "drop" | "first point";
  /** The points that show where it lay before, and afterwards. Either may be empty. */
  readonly lay: readonly Sample[];
  readonly landed: readonly Sample[];
  /** The frames between the release as the attitudes give it and as the positions do. Absent if nothing turns. */
  readonly releaseLag?: Estimate;
  /** Null where nothing tells the flight's real size, so that drag cannot be worked out. */
  readonly air: Air | null;
}

export interface Air {
  readonly constants: Constants;
  readonly wink: Wink;
  readonly metresPerUnit: number;
}

/** What acts on a flight's points besides its launch. */
export interface Conditions extends Scales {
  readonly dragCoefficient: number;
  /** Radians by which the picture is turned anticlockwise. */
  readonly roll: number;
  /** Gravity in the file's lengths a frame squared, where a batch gives it. Otherwise each arc has its own. */
  readonly fall: number | null;
}

/** Only the last of the rest counts: the squidger may have nudged the wink before that. */
const REST_POINTS = 12;
/** How far the flight, followed back, may pass from the place of rest, as a share of its own length. */
const RELEASE_MISS = 0.05;
/** Under the squidger a wink sinks and creeps by this share of its flight, which a sharp track shows as movement. */
const CREEP = 0.015;

export function flightOf(path: Path, segments: readonly Segment[], index: number, air: Air | null): Flight {
  const samples = soundSamples(path, segments[index]!);
  const [before, after] = [segments[index - 1], segments[index + 1]];
  const latest = before ? soundSamples(path, before).slice(-REST_POINTS) : [];
  const isStill = before?.kind === "rest" || (latest.length > 3 && sizeOf(latest) < CREEP * sizeOf(samples));
  const start =
    isStill && latest.length > 0 ? startFrom(latest, fitCurve(samples, path), path) : "first point";
  return {
    path,
    seen: fitArc(
      start === "release" && after?.kind === "slide" ? beforeTouch(samples, latest.at(-1)!, air) : samples,
      path,
    ),
    start,
    lay: start === "first point" ? [] : latest,
    landed: after?.kind === "rest" ? soundSamples(path, after).slice(0, REST_POINTS) : [],
    air,
  };
}

/** A wink that skids down onto the mat hardly bends its path, so its flight is ended where its rim comes down to the mat. */
function beforeTouch(samples: readonly Sample[], lay: Sample, air: Air | null): readonly Sample[] {
  const radius = air ? air.wink.radius / air.metresPerUnit : 0;
  const touches = ({ y, attitude = 0 }: Sample, at: number): boolean =>
    at > Math.max(samples.length / 2, FEWEST_BEFORE_TOUCH) &&
    y - lay.y < radius * Math.abs(Math.sin(attitude));
  const first = samples.findIndex(touches);
  return first < 0 ? samples : samples.slice(0, first);
}

const FEWEST_BEFORE_TOUCH = 8;

function placeOf(samples: readonly Sample[], path: Path): Pick<Arc, "x" | "y"> {
  return { x: fitAxis(samples, "x", 0, path), y: fitAxis(samples, "y", 0, path) };
}

function apexTime(y: Polynomial): number {
  return y.origin - slopeAt(y, y.origin) / accelerationOf(y);
}

/** The release falls between frames: it is where the flight, followed back, meets the place where the wink lay. */
function startFrom(lay: readonly Sample[], curve: Arc, path: Path): Flight["start"] {
  const [first, last] = [curve.samples[0]!, curve.samples.at(-1)!];
  const place = positionAt(placeOf(lay, path), 0);
  if (distance(positionAt(curve, apexTime(curve.y)), place) < path.near + sizeOf(lay)) return "drop";
  const time = closestApproach(curve, place);
  const { x: across, y: up } = velocityAt(curve, first.time);
  // Slow frames just after the release can pass for rest, and the other way round.
  const slack = 1 + path.near / Math.hypot(across, up) + durationOf(curve.samples) / 50;
  const isBetween = time > lay.at(-1)!.time - slack && time < first.time + slack;
  const isClose = missAtClosest(curve, place) < path.near + RELEASE_MISS * distance(first, last);
  return isBetween && isClose ? "release" : "first point";
}

function levelled(samples: readonly Sample[], roll: number): Sample[] {
  const [cos, sin] = [Math.cos(roll), Math.sin(roll)];
  return samples.map((sample) => ({
    ...sample,
    x: sample.x * cos + sample.y * sin,
    y: sample.y * cos - sample.x * sin,
  }));
}

/** The share of its speed that drag takes in a second. A faster loss cannot be followed back in time. */
export const FASTEST_LOSS = 3.5;
/** Past this loss of speed in all, as a logarithm, or these seconds, the scale or the clock is wrong. */
const PLAUSIBLE = { loss: 2, duration: 3 };

/** How far the air moves each point of an arc from the parabola that has the arc's velocity at `time`. */
function dragOffsets(arc: Arc, time: number, dragCoefficient: number, air: Air | null): Position[] {
  const none = arc.samples.map(() => ({ x: 0, y: 0 }));
  if (!air || dragCoefficient === 0) return none;
  const { wink, metresPerUnit: metres } = air;
  // The arc's own fall is its clock, so the shape that drag gives it does not rest on the frame rate.
  const seconds = Math.sqrt((-accelerationOf(arc.y) * metres) / GRAVITY);
  const { x: across, y: up } = velocityAt(arc, time);
  const speed = (Math.hypot(across, up) * metres) / seconds;
  // Followed back in time, a flight is one with the opposite velocity and the opposite drag.
  const inAir = (way: number): Constants => ({
    ...air.constants,
    model: "air",
    dragCoefficient: way * dragCoefficient,
  });
  const [onwards, backwards] = [inAir(1), inAir(-1)];
  const [rate, duration] = [Math.abs(dragPerMetre(onwards, wink)) * speed, durationOf(arc.samples) * seconds];
  if (!(rate < FASTEST_LOSS && rate * duration < PLAUSIBLE.loss && duration < PLAUSIBLE.duration))
    return none;
  const offsets = arc.samples.map((sample) => {
    const [way, elapsed] = [sample.time < time ? -1 : 1, Math.abs(sample.time - time) * seconds];
    const launch = { speed, elevation: Math.atan2(way * up, Math.abs(across)), spin: 0 };
    const flown = flightAtTime(
      way > 0 ? onwards : backwards,
      wink,
      launch,
      Math.min(elapsed, PLAUSIBLE.duration),
    );
    return {
      x: way * Math.sign(across) * (flown.distance / metres - (Math.abs(across) * elapsed) / seconds),
      y: (flown.height + (GRAVITY * elapsed ** 2) / 2) / metres - (way * up * elapsed) / seconds,
    };
  });
  return offsets.every(({ x, y }) => Number.isFinite(x + y)) ? offsets : none;
}

/** Each round leaves about a tenth of the last one's error. */
const DRAG_ROUNDS = 3;

/**
 * The parabola that a wink would have followed in vacuum, before a level camera, with the velocity that it had at
 * `timeOf`. A parabola through the points as they are understates a launch in air by 3% to 10%.
 */
export function freeArc(
  samples: readonly Sample[],
  { path, air }: Flight,
  { dragCoefficient, roll }: Conditions,
  fall: Estimate | null,
  timeOf: (arc: Arc) => number,
): Arc {
  const fit = (points: readonly Sample[]): Arc => {
    const arc = fitArc(points, path);
    return fall ? { ...arc, y: withAcceleration(arc.y, { value: -fall.value, sd: fall.sd }) } : arc;
  };
  const level = levelled(samples, roll);
  let arc = fit(level);
  for (let round = 0; round < DRAG_ROUNDS && air && dragCoefficient !== 0; round++) {
    const offsets = dragOffsets(arc, timeOf(arc), dragCoefficient, air);
    arc = fit(
      level.map((sample, at) => ({ ...sample, x: sample.x - offsets[at]!.x, y: sample.y - offsets[at]!.y })),
    );
  }
  return arc;
}

/** In frames and the file's lengths. Those of the whole flight are for vacuum, and null unless it starts upwards. */
export interface Launched {
  readonly arc: Arc;
  readonly time: number;
  readonly speed: Estimate;
  readonly elevation: Estimate | null;
  readonly range: Estimate | null;
  readonly apex: Estimate | null;
  readonly flightTime: Estimate | null;
}

export function launchOf(flight: Flight, conditions: Conditions): Launched {
  const { seen, start, path } = flight;
  const lay = levelled(start === "first point" ? seen.samples.slice(0, 1) : flight.lay, conditions.roll);
  const startOf = (arc: Arc, place: Pick<Arc, "x" | "y">): number => {
    if (start === "release") return closestApproach(arc, positionAt(place, 0));
    return start === "drop" ? apexTime(arc.y) : seen.samples[0]!.time;
  };
  const fall = conditions.fall === null ? null : { value: conditions.fall, sd: 0 };
  const arc = freeArc(seen.samples, flight, conditions, fall, (fitted) =>
    startOf(fitted, placeOf(lay, path)),
  );
  const noise = lay.length === 1 ? loneRestNoise(lay[0]!, arc, flight, conditions.roll) : path.noise;
  const place = placeOf(lay, { ...path, noise });
  const of = (formula: (across: number, up: number, fall: number) => number): Estimate =>
    estimate([arc.x, arc.y, place.x, place.y], ([x, y, restX, restY]) => {
      const time = startOf({ ...arc, x, y }, { x: restX, y: restY });
      return formula(Math.abs(slopeAt(x, time)), slopeAt(y, time), -accelerationOf(y));
    });
  const rise = of((_, up) => up);
  const rises = start !== "drop" && rise.value > 3 * rise.sd;
  return {
    arc,
    time: startOf(arc, place),
    speed: of((across, up) => Math.hypot(across, up)),
    elevation: start === "drop" ? null : of((across, up) => Math.atan2(up, across)),
    range: rises ? of((across, up, pull) => (2 * across * up) / pull) : null,
    apex: rises ? of((_, up, pull) => up ** 2 / (2 * pull)) : null,
    flightTime: rises ? of((_, up, pull) => (2 * up) / pull) : null,
  };
}

/** In frames. A release lies between two frames, and with this sd any point of that span is within 3 sds. */
const UNCHECKED_RELEASE = 0.6;
/** A check shows a slip of over two of its own sds. With this share of one as the sd, a slip that it hides is within 3 sds. */
const HIDDEN_SLIP = 0.8;

/**
 * One point of rest has no neighbour to vouch for it, and a slip along the flight's path moves the release unseen.
 * Only the moment when the wink began to turn, or the mat's level on landing, can show such a slip. So the point is
 * taken to be no surer than the better of those, and with neither, to fix the release only to within a frame.
 */
function loneRestNoise(rest: Sample, arc: Arc, flight: Flight, roll: number): Position {
  const { path, releaseLag } = flight;
  const { x: across, y: rise } = velocityAt(arc, rest.time);
  const travel = Math.hypot(across, rise);
  const landed = levelled(flight.landed, roll);
  const step = landed.length > 0 ? Math.abs(positionAt(placeOf(landed, path), 0).y - rest.y) : Infinity;
  // More than a frame's rise is no slip, but a landing at another height.
  const landingLag =
    step < 1.5 * Math.abs(rise)
      ? { value: step / Math.abs(rise), sd: path.noise.y / Math.abs(rise) }
      : undefined;
  const lags = [releaseLag, landingLag].filter((lag) => lag !== undefined);
  const seen = lags.flatMap(({ value, sd }) => (value > 2 * sd ? Math.min(value, 1) : []));
  const unseen = Math.min(UNCHECKED_RELEASE, ...lags.map(({ sd }) => HIDDEN_SLIP * sd));
  const miss = missAtClosest(arc, rest);
  const slip = Math.max(
    travel * Math.max(unseen, ...seen),
    miss > 2 * Math.hypot(path.noise.x, path.noise.y) ? 2 * miss : 0,
  );
  return { x: Math.max(path.noise.x, slip), y: Math.max(path.noise.y, slip) };
}

/** The flight's own fall, whatever a batch says of it. */
export function ownFall(flight: Flight, conditions: Conditions): Estimate {
  return fallOf(launchOf(flight, { ...conditions, fall: null }).arc.y);
}
