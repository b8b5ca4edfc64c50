/**
 * The pipeline for tracks that have been read. `findFlights` repairs one track and finds what happens in it, and
 * `measureTogether` then measures any number of tracks, allowing for what they share.
 */
import { range } from "d3";
import { FITTED_SPECS, GRAVITY, type Constants, type FlightModel } from "../../engine/constants.ts";
import { offsetAt, rotationAt, spinRatio } from "../../engine/laws/launch.ts";

import { winkOf, type WinkSize } from "../../engine/wink.ts";
import { calibrate, type Calibration, type Member } from "./batch.ts";
import { fallWarnings, flightWarnings, frictionWarnings, noFlight, unmeasuredWarnings } from "./checks.ts";
import { flightOf, launchOf, type Air } from "./flight.ts";
import { flatLandings, impactsAfter, slideIn } from "./landings.ts";
import { measure, type Motion } from "./measure.ts";
import {
  closestApproach,
  distance,
  shapeOf,
  extentOf,
  fallOf,
  fitAxis,
  fitCurve,
  positionAt,
  soundSamples,
  type Arc,
  type Path,
} from "./path.ts";
import { estimate, scaled, slopeAt } from "./polynomial.ts";
import { repair, type Repaired } from "./repair.ts";
import { checkScale, expectedFall, isInPixels, RULER_RANGE, setupOf, type Setup } from "./scale.ts";
import { FEWEST_FLIGHT_POINTS, findSegments } from "./segments.ts";
import { fitTurning, spinOf, turningLag } from "./spin.ts";
import {
  verdictOf,
  warning,
  type Estimate,
  type FlightMeasures,
  type Sample,
  type Guess,
  type Position,
  type Segment,
  type SpinCandidate,
  type Track,
  type TrackAnalysis,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";

/** What was guessed and doubted in reading a track's file. */
interface Reading {
  readonly guesses: readonly Guess[];
  readonly warnings: readonly TrackWarning[];
}

/** A track that is repaired and cut into segments. */
interface Segmented {
  readonly track: Track;
  readonly settings: TrackSettings;
  readonly repaired: Repaired;
  readonly setup: Setup;
  readonly path: Path;
  readonly segments: readonly Segment[];
  /** The indices of the flights' segments. */
  readonly flights: readonly number[];
}

/** One flight and what follows it, or all of a track that has none. */
interface Episode extends Motion, Member {
  readonly flat: readonly (boolean | null)[];
  readonly spinCandidates: readonly SpinCandidate[];
  readonly warnings: readonly TrackWarning[];
}

/** A track that is ready to be measured. */
export interface FoundFlights extends Segmented {
  readonly episodes: readonly Episode[];
  readonly reading: Reading;
}

/** The first flight of a track, measured alone. Never throws: a track that cannot be measured is rejected, with the reason. */
export function analyseTrack(track: Track, settings: TrackSettings, constants: Constants): TrackAnalysis {
  const found = findFlights(track, settings, constants);
  const episode = found.episodes[0]!;
  const first = analysisOf(found, 0, calibrate([episode], constants)[0]!, constants, shownSamples(found));
  const next = found.segments[(found.flights[1] ?? 0) - 1];
  if (!next) return first;
  const from =
    track.points[found.path.samples[next.kind === "rest" ? next.first : next.last + 1]!.point]!.tick;
  const message = `This is the first of ${found.flights.length} flights in the track.`;
  const more = warning("note", "more-flights", message, [{ label: "The next flight", settings: { from } }]);
  return { ...first, warnings: [...first.warnings, more] };
}

export function findFlights(
  track: Track,
  settings: TrackSettings,
  constants: Constants,
  reading: Reading = { guesses: [], warnings: [] },
): FoundFlights {
  // Pixels run either way, so for them the direction in which things fall is the guess. In real units y is up.
  const known = settings.yDown ?? track.yDown;
  const isOpen = known === null && isInPixels(track, settings);
  const yDown = known ?? isOpen;
  const withEpisodes = (found: Segmented): FoundFlights => ({
    ...found,
    reading,
    episodes: found.flights.map((_, number) => flightEpisode(found, number, constants)),
  });
  const found = segment(track, settings, yDown, constants);
  if (found.flights.length > 0) return withEpisodes(found);
  const { vertical } = settings;
  const cure = vertical ? { vertical: { top: vertical.bottom, bottom: vertical.top } } : { yDown: !yDown };
  const inverted = segment(
    track,
    vertical ? { ...settings, ...cure } : settings,
    cure.yDown ?? yDown,
    constants,
  );
  if (inverted.flights.length === 0) return { ...found, reading, episodes: [flightlessEpisode(found)] };
  if (isOpen && !vertical) return withEpisodes(inverted);
  return { ...found, reading, episodes: [flightlessEpisode(found, fallsUpwards(cure))] };
}

/**
 * For each track, one analysis a flight, in order of time, and at least one. Drag is fitted unless `model` is "vacuum".
 * Tracks that plainly share no ruler or frame rate are measured apart.
 */
export function measureTogether(
  tracks: readonly FoundFlights[],
  constants: Constants,
  { model }: { model?: FlightModel } = {},
): TrackAnalysis[][] {
  const calibrations = calibrate(
    tracks.flatMap(({ episodes }) => episodes),
    constants,
    model,
  );
  let next = 0;
  return tracks.map((found) => {
    const samples = shownSamples(found);
    return found.episodes.map((_, number) =>
      analysisOf(found, number, calibrations[next++]!, constants, samples),
    );
  });
}

function segment(track: Track, settings: TrackSettings, yDown: boolean, constants: Constants): Segmented {
  const repaired = repair(track, settings, yDown);
  const given = setupOf(track, settings, repaired, yDown, constants);
  const { path, segments: found } = findSegments(repaired.path, {
    fall: expectedFall(given),
    isTimed: given.secondsPerFrame !== null,
  });
  // Cuts made for other points, as before a click was added, no longer mean anything.
  const segments = settings.segments?.at(-1)?.last === path.samples.length - 1 ? settings.segments : found;
  const falls = segments.map((part) => {
    const samples = part.kind === "flight" ? soundSamples(path, part) : [];
    const isArc = samples.length >= FEWEST_FLIGHT_POINTS && extentOf(samples, "y") > 0;
    return isArc ? fallOf(fitAxis(samples, "y", 2, path)).value : 0;
  });
  const flights = range(segments.length).filter((at) => falls[at]! > 0);
  const setup = setupOf(track, settings, repaired, yDown, constants, falls[flights[0] ?? -1]);
  return { track, settings, repaired, setup, path, segments, flights };
}

function fallsUpwards(cure: TrackSettings): TrackWarning {
  if (cure.vertical) {
    const message =
      "By the plumb line, the path falls upwards. It looks like the line was clicked from the bottom: click its top first.";
    return warning("fault", "plumb-line", message, [{ label: "Swap the plumb line's ends", settings: cure }]);
  }
  const way = cure.yDown ? "down" : "up";
  return warning("fault", "y-direction", `The path falls upwards. It looks like y points ${way}.`, [
    { label: `y ${way}`, settings: cure },
  ]);
}

/** The midpoint of two ends is out by σ/√2, and their direction by σ·√2 over their span. */
function angleNoiseOf({ path, setup }: Segmented): number {
  return setup.rimSpan ? (Math.SQRT2 * Math.hypot(path.noise.x, path.noise.y)) / setup.rimSpan.value : 0;
}

const ASSUMED_FLAT_SLIDE = warning(
  "note",
  "assumed-flat",
  "It slows evenly along the mat, so it is assumed to slide flat, and gives a slide row.",
  [{ label: "It was not flat", settings: { flat: false } }],
);

/** The slides in the segments from `from` up to `to`, if the scale and the frame rate are known. */
function slidesOf(found: Segmented, from: number, to: number): Pick<Episode, "slides" | "warnings"> {
  const { segments, path, settings, setup } = found;
  const slides = range(from, expectedFall(setup) ? to : from).flatMap((at) => {
    const hasLanded =
      segments.slice(from, at).findLast(({ kind }) => kind !== "other" && kind !== "slide")?.kind ?? "rest";
    // What came just before may be a shot that could not be measured, and its track must not pass for a slide's.
    const before = segments[at - 1];
    const isUnexplained =
      found.flights.length === 0 &&
      before?.kind === "other" &&
      before.last - before.first >= FEWEST_FLIGHT_POINTS;
    const slide =
      segments[at]!.kind === "slide" &&
      !isUnexplained &&
      slideIn(segments[at]!, hasLanded !== "rest", path, settings, angleNoiseOf(found));
    return slide ? [slide] : [];
  });
  return { slides, warnings: slides.some(({ isAssumedFlat }) => isAssumedFlat) ? [ASSUMED_FLAT_SLIDE] : [] };
}

function flightlessEpisode(found: Segmented, fault?: TrackWarning): Episode {
  const { path, setup, track, segments, repaired } = found;
  const { slides, warnings } = slidesOf(found, 0, fault ? 0 : segments.length);
  const frames = slides.flatMap(({ curve }) =>
    repaired.frameWarnings(curve.samples[0]!, curve.samples.at(-1)!),
  );
  return {
    flight: null,
    setup,
    hasPlumbLine: false,
    widening: null,
    isSound: false,
    spin: null,
    spinCandidates: [],
    impacts: [],
    flat: [],
    slides,
    warnings:
      slides.length > 0
        ? [...frames, ...unmeasuredWarnings(segments, path, track), ...warnings]
        : [fault ?? noFlight(path, setup, track)],
  };
}

/** What gives a flight its real size: the rim, which no wrong unit can spoil, or a scale that gravity does not deny. */
function airOf({ setup, path }: Segmented, own: Segment, constants: Constants): Air | null {
  const { rimSpan, metresPerUnit, isScaleSure } = setup;
  const wink = winkOf(constants, setup.wink);
  const [fall, expected] = [
    fallOf(fitAxis(soundSamples(path, own), "y", 2, path)).value,
    expectedFall(setup),
  ];
  const isBelieved = isScaleSure || (expected ? Math.abs(Math.log(fall / expected)) < RULER_RANGE : !rimSpan);
  const metres = (isBelieved ? metresPerUnit : null) ?? (rimSpan && (2 * wink.radius) / rimSpan.value);
  return metres === null ? null : { constants, wink, metresPerUnit: metres };
}

function wideningAlong(samples: readonly Sample[], { track, setup, path }: Segmented): Estimate | null {
  const spans = samples.flatMap(({ x, point, attitude }) => {
    const { otherEnd, ...end } = track.points[point]!;
    return otherEnd && attitude !== undefined ? [{ x, y: distance(end, otherEnd), time: 0, point }] : [];
  });
  if (!setup.rimSpan || spans.length < FEWEST_FLIGHT_POINTS || extentOf(spans, "x") < setup.rimSpan.value)
    return null;
  return scaled(
    estimate([shapeOf(spans, 1, path)], ([line]) => slopeAt(line, 0)),
    1 / setup.rimSpan.value,
  );
}

/** Room for a shot whose offset strays beyond the bound on the mean. */
const OFFSET_MARGIN = 1.15;

function flightEpisode(found: Segmented, number: number, constants: Constants): Episode {
  const { track, settings, repaired, setup, path, segments, flights } = found;
  const [index, end] = [flights[number]!, flights[number + 1] ?? segments.length];
  const [own, later] = [segments[index]!, segments.slice(index + 1, end)];
  const flight = flightOf(path, segments, index, airOf(found, own, constants));
  const impacts = impactsAfter(flight, later);
  const angleNoise = angleNoiseOf(found);
  const launched = launchOf(flight, { ...setup, dragCoefficient: 0, roll: 0, fall: null });
  const last = flight.seen.samples.at(-1)!.time;
  const landing =
    impacts[0]?.time ??
    (later[0] ? last + 0.5 : Math.max(last, launched.time + (launched.flightTime?.value ?? 0)));
  const wink = winkOf(constants, setup.wink);
  const metres = setup.rimSpan ? (2 * wink.radius) / setup.rimSpan.value : setup.metresPerUnit;
  const spinContext = {
    airTime: landing - launched.time,
    secondsPerFrame: setup.secondsPerFrame,
    fastest:
      metres &&
      spinRatio(wink, OFFSET_MARGIN * FITTED_SPECS.potOffset.bounds[1]) * launched.speed.value * metres,
    forward: setup.rimSpan && flight.start !== "drop" ? -Math.sign(slopeAt(flight.seen.x, 0)) : 0,
  };
  const turning = fitTurning(flight.seen.samples, angleNoise);
  const spin = spinOf(turning, spinContext, settings);
  const [rate, lay] = [(spin.rate?.value ?? 0) * spinContext.forward, flight.lay[0]?.attitude];
  const lag =
    turning && rate !== 0 && lay !== undefined
      ? turningLag(
          turning,
          rate,
          flight.seen.samples[0]!.time,
          lay,
          closestApproach(fitCurve(flight.seen.samples, path), flight.lay[0]!),
          angleNoise,
        )
      : undefined;
  const checks = flightWarnings({
    track,
    repaired,
    flight,
    before: segments[index - 1],
    own,
    later,
    bounces: impacts.length,
  });
  const landings = flatLandings(impacts, settings, angleNoise);
  const sliding = slidesOf(found, number === 0 ? 0 : index, end);
  return {
    flight: { ...flight, releaseLag: lag },
    setup,
    hasPlumbLine: settings.vertical !== undefined,
    widening: wideningAlong(flight.seen.samples, found),
    isSound: verdictOf([...repaired.warnings, ...checks]) === "ok",
    spin: spin.rate,
    spinCandidates: spin.candidates,
    impacts,
    flat: landings.flat,
    slides: sliding.slides,
    warnings: hasRamp(checks)
      ? checks
      : [...checks, ...spin.warnings, ...(setup.metresPerUnit ? landings.warnings : []), ...sliding.warnings],
  };
}

/** A clip that changes speed upsets every other check of its clock. */
function hasRamp(warnings: readonly TrackWarning[]): boolean {
  return warnings.some(({ code }) => code === "speed-ramp");
}

type Timed = Position & { readonly time: number };

/** In metres and seconds where those are known. Points are shown by the ruler and the clock as they were given. */
function shown<Point extends Timed>(point: Point, { setup, repaired }: Segmented): Point {
  const metres = setup.metresPerUnit ?? 1;
  return {
    ...point,
    time: repaired.timeOffset + point.time * (setup.secondsPerFrame ?? 1),
    x: point.x * metres,
    y: point.y * metres,
  };
}

function shownSamples(found: Segmented): TrackAnalysis["samples"] {
  return found.path.samples.map((sample) => shown(sample, found));
}

const CURVE_POINTS = 48;

function analysisOf(
  found: FoundFlights,
  number: number,
  calibration: Calibration,
  constants: Constants,
  samples: TrackAnalysis["samples"],
): TrackAnalysis {
  const { track, settings, setup, path, episodes, reading } = found;
  const episode = episodes[number]!;
  const { flight, impacts, slides } = episode;
  const measures = measure(episode, calibration, setup, constants);
  const tilt = tiltOf(measures, settings.tilt, constants, setup.wink);
  const gravity = calibration.gravity ?? (measures.gravity && scaled(measures.gravity, 1 / GRAVITY));
  const scale = checkScale(setup, calibration.conditions, gravity);
  const isMeasured = (flight || slides.length > 0) && !hasRamp(episode.warnings);
  const warnings = [
    ...found.repaired.warnings,
    ...(isMeasured && flight ? fallWarnings(flight, setup, calibration) : []),
    ...episode.warnings,
    ...(isMeasured ? [...scale.warnings, ...frictionWarnings(measures.slides), ...calibration.warnings] : []),
    ...reading.warnings,
  ];
  const start = flight && launchOf(flight, calibration.conditions).time;
  const pointAt = (arc: Arc, time: number): Timed => shown({ time, ...positionAt(arc, time) }, found);
  const arcs = flight ? [fitCurve(flight.seen.samples, path), ...impacts.map(({ after }) => after)] : [];
  const ends = [start!, ...impacts.map(({ time }) => time), arcs.at(-1)?.samples.at(-1)!.time ?? 0];
  return {
    ...measures,
    file: track.file,
    name: number === 0 ? track.name : `${track.name}, flight ${number + 1}`,
    points: track.points.length,
    ...(episodes.length > 1 && { flight: number + 1 }),
    batch: calibration.batch,
    ...(calibration.dragCoefficient && { dragCoefficient: calibration.dragCoefficient }),
    verdict: verdictOf(warnings),
    warnings,
    doubts: [
      ...(tilt?.guess.basis === "assumed" ? (["guessed-tilt"] as const) : []),
      ...(isMeasured ? scale.doubts : []),
    ].filter((doubt) => doubt !== "wink-size" || measures.spin || measures.rotation),
    guesses: [...reading.guesses, ...setup.guesses, ...(tilt ? [tilt.guess] : [])],
    wink: setup.wink,
    ...(tilt && { tilt: tilt.value }),
    units: {
      length: setup.metresPerUnit === null ? "px" : "m",
      time: setup.secondsPerFrame === null ? "frames" : "s",
    },
    samples,
    segments: found.segments,
    start: flight && { ...pointAt(arcs[0]!, start!), isRelease: flight.start !== "first point" },
    curves: arcs.map((arc, at) =>
      range(CURVE_POINTS + 1).map((step) =>
        pointAt(arc, ends[at]! + ((ends[at + 1]! - ends[at]!) * step) / CURVE_POINTS),
      ),
    ),
    bounces: measures.bounces.map((bounce, at) => ({
      time: pointAt(arcs[0]!, impacts[at]!.time).time,
      ...bounce,
      flat: episode.flat[at] ?? null,
    })),
    slides: measures.slides.map((slide, at) => ({
      time: shown(slides[at]!.curve.samples[0]!, found).time,
      ...slide,
    })),
    spinCandidates: episode.spinCandidates,
  };
}

/** A fit can use a spin only with a tilt, so where none is given the style is guessed from the profile's two offsets. */
export function tiltOf(
  { speed, spin, rotation, range: reach, elevation }: FlightMeasures,
  tilt: number | undefined,
  constants: Constants,
  wink: WinkSize,
): { value: number; guess: Guess } | null {
  const named = (value: number): string => ["squop", "pot"][value] ?? String(value);
  if (tilt !== undefined)
    return { value: tilt, guess: { topic: "tilt", value: named(tilt), basis: "given" } };
  if (!rotation || !reach || !elevation) return null;
  const ratio =
    speed && spin ? spin.value / speed.value : rotation.value / rotationAt(1, reach.value, elevation.value);
  const missAt = (style: number): number =>
    Math.abs(spinRatio(winkOf(constants, wink), offsetAt(constants, style)) - Math.abs(ratio));
  const value = missAt(1) < missAt(0) ? 1 : 0;
  return { value, guess: { topic: "tilt", value: named(value), basis: "assumed" } };
}
