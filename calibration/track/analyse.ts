import { type Constants } from "../../engine/constants.ts";
import { offsetAt, rotationAt, spinRatio } from "../../engine/laws/launch.ts";
import { winkOf, type WinkSize } from "../../engine/wink.ts";
import { measureFlight, type MeasuredFlight } from "./flight.ts";
import { NO_MEASURES } from "./measures.ts";
import { noFlight, segmentWarnings } from "./segment-warnings.ts";
import { segmentBothWays } from "./segmented.ts";
import {
  verdictOf,
  type FlightMeasures,
  type Guess,
  type Position,
  type Track,
  type TrackAnalysis,
  type TrackSettings,
} from "./track.ts";
import type { TrackFile } from "./read-track.ts";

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
  const tilt = tiltOf(measured, settings.tilt, constants, premises.wink);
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
    verdict: verdictOf(warnings),
    doubts: tilt?.guess.basis === "assumed" ? ["guessed-tilt"] : [],
    slides: [],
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
export function tiltOf(
  { rotation, range, elevation }: FlightMeasures,
  tilt: number | undefined,
  constants: Constants,
  wink: WinkSize,
): { value: number; guess: Guess } | null {
  const named = (value: number): string => ["squop", "pot"][value] ?? String(value);
  if (tilt !== undefined)
    return { value: tilt, guess: { topic: "tilt", value: named(tilt), basis: "given" } };
  if (!rotation || !range || !elevation) return null;
  const midway = spinRatio(winkOf(constants, wink), offsetAt(constants, 0.5));
  const value = rotation.value > rotationAt(midway, range.value, elevation.value) ? 1 : 0;
  return { value, guess: { topic: "tilt", value: named(value), basis: "assumed" } };
}

/** A track that is repaired and cut into segments, and ready to be measured. */
export interface FoundFlights {
  readonly analysis: TrackAnalysis;
}

export function findFlights(
  track: Track,
  settings: TrackSettings,
  constants: Constants,
  { guesses, warnings }: Omit<TrackFile, "tracks"> = { guesses: [], warnings: [] },
): FoundFlights {
  const own = analyseTrack(track, settings, constants);
  return {
    analysis: { ...own, guesses: [...guesses, ...own.guesses], warnings: [...own.warnings, ...warnings] },
  };
}

/** For each track, one analysis a flight, and at least one. */
export function measureTogether(tracks: readonly FoundFlights[], _constants: Constants): TrackAnalysis[][] {
  return tracks.map(({ analysis }) => [analysis]);
}
