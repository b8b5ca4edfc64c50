import { GRAVITY, PRIOR_CONSTANTS, type Constants } from "../../engine/constants.ts";
import { offsetAt, rotationAt, spinRatio } from "../../engine/launch.ts";
import { winkOf, type Wink } from "../../engine/wink.ts";
import { countOf } from "../display.ts";
import { FEWEST_FLIGHT_POINTS } from "./flight-finder.ts";
import { measureFlight, type MeasuredFlight } from "./flight.ts";
import { NO_MEASURES } from "./measures.ts";
import { extentOf, fitAxis, listPlaces, soundSamples, type Path } from "./path.ts";
import { accelerationOf } from "./polynomial.ts";
import { isInPixels, premisesOf, type Premises } from "./premises.ts";
import { prepare, type Prepared } from "./prepare.ts";
import { segmentPath } from "./segments.ts";
import {
  warning,
  type Guess,
  type Position,
  type Segment,
  type Track,
  type TrackAnalysis,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";

interface Segmented extends Prepared {
  readonly yDown: boolean;
  readonly premises: Premises;
  readonly segments: readonly Segment[];
  /** The index of the flight's segment, or -1. */
  readonly flight: number;
}

const NO_FLIGHT: Omit<MeasuredFlight, "warnings"> = {
  ...NO_MEASURES,
  start: null,
  curves: [],
  bounces: [],
  spinCandidates: [],
};

/** Never throws: a track that cannot be measured is rejected, with the reason. */
export function analyseTrack(track: Track, settings: TrackSettings, constants: Constants): TrackAnalysis {
  const { chosen, flipped } = segmentBothWays(track, settings, constants);
  const { path, segments, flight, premises } = chosen;
  const measured =
    flight >= 0
      ? measureFlight({ ...chosen, settings, constants }, flight)
      : { ...NO_FLIGHT, warnings: [noFlight(chosen, flipped)] };
  const warnings = [
    ...chosen.warnings,
    ...segmentWarnings(chosen, track, measured.bounces.length),
    ...measured.warnings,
    ...premises.warnings,
  ];
  const tilt = tiltOf(measured, settings, winkOf(constants, premises.wink));
  const has = (severity: TrackWarning["severity"]): boolean =>
    warnings.some((found) => found.severity === severity);
  const [metres, seconds] = [premises.metresPerUnit ?? 1, premises.secondsPerFrame ?? 1];
  const timeOf = (frame: number): number => chosen.timeOffset + frame * seconds;
  const shown = <Point extends Position & { time: number }>(point: Point): Point => ({
    ...point,
    time: timeOf(point.time),
    x: point.x * metres,
    y: point.y * metres,
  });
  return {
    ...measured,
    file: track.file,
    name: track.name,
    points: track.points.length,
    verdict: has("fault") ? "rejected" : has("doubt") ? "suspect" : "ok",
    warnings,
    guesses: [...premises.guesses, ...(tilt ? [tilt.guess] : [])],
    wink: premises.wink,
    ...(tilt && { tilt: tilt.value }),
    units: {
      length: premises.metresPerUnit === null ? "px" : "m",
      time: premises.secondsPerFrame === null ? "frames" : "s",
    },
    samples: path.samples.map(shown),
    segments,
    start: measured.start && shown(measured.start),
    curves: measured.curves.map((curve) => curve.map(shown)),
    bounces: measured.bounces.map((bounce) => ({ ...bounce, time: timeOf(bounce.time) })),
  };
}

/** A fit can use a spin only with a tilt, so where none is given the style is guessed from the spin itself. */
function tiltOf(
  { rotation, range, elevation }: MeasuredFlight,
  { tilt }: TrackSettings,
  wink: Wink,
): { value: number; guess: Guess } | null {
  const named = (value: number): string => ["squop", "pot"][value] ?? String(value);
  if (tilt !== undefined)
    return { value: tilt, guess: { topic: "tilt", value: named(tilt), basis: "given" } };
  if (!rotation || !range || !elevation) return null;
  const midway = spinRatio(wink, offsetAt(PRIOR_CONSTANTS, 0.5));
  const value = rotation.value > rotationAt(midway, range.value, elevation.value) ? 1 : 0;
  return { value, guess: { topic: "tilt", value: named(value), basis: "assumed" } };
}

/**
 * Pixels run either way, so for them the direction in which things fall is the guess.
 * In real units y is up unless the user says otherwise.
 */
function segmentBothWays(
  track: Track,
  settings: TrackSettings,
  constants: Constants,
): { chosen: Segmented; flipped: Segmented | null } {
  const known = settings.yDown ?? track.yDown;
  const isOpen = known === null && isInPixels(track, settings);
  const first = segment(track, settings, known ?? isOpen, constants);
  if (first.flight >= 0) return { chosen: first, flipped: null };
  const flipped = segment(track, settings, !first.yDown, constants);
  return { chosen: isOpen && flipped.flight >= 0 ? flipped : first, flipped };
}

function segment(track: Track, settings: TrackSettings, yDown: boolean, constants: Constants): Segmented {
  const prepared = prepare(track, settings, yDown);
  const premises = premisesOf(track, settings, prepared, yDown, constants);
  const { secondsPerFrame, metresPerUnit } = premises;
  const { path, segments: found } = segmentPath(prepared.path, {
    fall: secondsPerFrame && metresPerUnit && (GRAVITY * secondsPerFrame ** 2) / metresPerUnit,
    isTimed: secondsPerFrame !== null,
  });
  const count = path.samples.length;
  // Cuts made for other points, as before a click was added, no longer mean anything.
  const given = settings.segments?.at(-1)?.last === count - 1 ? settings.segments : undefined;
  const segments = given ?? found;
  const flight = segments.findIndex((part) => part.kind === "flight");
  return {
    ...prepared,
    path,
    yDown,
    premises,
    segments,
    flight: flight >= 0 && falls(path, segments[flight]!) ? flight : -1,
  };
}

function falls(path: Path, part: Segment): boolean {
  const samples = soundSamples(path, part);
  return (
    samples.length >= FEWEST_FLIGHT_POINTS &&
    extentOf(samples, "y") > 0 &&
    accelerationOf(fitAxis(samples, "y", 2, path)) < 0
  );
}

function noFlight({ path, yDown }: Segmented, flipped: Segmented | null): TrackWarning {
  if (path.samples.length < FEWEST_FLIGHT_POINTS) {
    const message = `The track has ${countOf(path.samples.length, "point")}, and a flight needs at least ${FEWEST_FLIGHT_POINTS}. Track more frames.`;
    return warning("fault", "no-flight", message);
  }
  if (flipped && flipped.flight >= 0) {
    const way = yDown ? "up" : "down";
    const cure = { label: `y ${way}`, settings: { yDown: !yDown } };
    return warning("fault", "y-direction", `The path falls upwards. It looks like y points ${way}.`, [cure]);
  }
  const message = `No flight was found: no part of the path falls freely for ${FEWEST_FLIGHT_POINTS} frames or more. Film from the side with a still camera, and check which columns are x and y.`;
  return warning("fault", "no-flight", message);
}

function segmentWarnings(segmented: Segmented, track: Track, bounces: number): TrackWarning[] {
  const { path, segments, flight } = segmented;
  const flown = segments[flight];
  if (!flown) return [];
  const last = segments.slice(flight).filter((part) => part.kind === "bounce")[bounces - 1] ?? flown;
  const warnings = segmented.frameWarnings(path.samples[flown.first]!, path.samples[last.last]!);
  const strays = path.samples.slice(flown.first, flown.last + 1).filter((sample) => sample.flaw === "stray");
  if (strays.length > 0) {
    const severity = strays.length > 1 + (flown.last - flown.first) / 10 ? "doubt" : "note";
    warnings.push(
      warning(
        severity,
        "stray-points",
        `Off the flight's path, and left out: ${listPlaces(strays, track.points)}.`,
      ),
    );
  }
  const next = segments.findIndex((part, at) => at > flight && part.kind === "flight");
  if (next >= 0) {
    const from = track.points[path.samples[segments[next - 1]!.first]!.point]!.tick;
    const message = `Only the first flight is measured. Another starts at ${listPlaces([path.samples[segments[next]!.first]!], track.points)}.`;
    warnings.push(
      warning("note", "more-flights", message, [{ label: "The next flight", settings: { from } }]),
    );
  }
  return warnings;
}
