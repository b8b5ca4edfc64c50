import { GRAVITY, type Constants } from "../../engine/constants.ts";
import { FEWEST_FLIGHT_POINTS } from "./flight-finder.ts";
import { extentOf, fitAxis, soundSamples, type Path } from "./path.ts";
import { accelerationOf } from "./polynomial.ts";
import { isInPixels, premisesOf, type Premises } from "./premises.ts";
import { prepare, type Prepared } from "./prepare.ts";
import { segmentPath } from "./segments.ts";
import type { Segment, Track, TrackSettings } from "./track.ts";

export interface Segmented extends Prepared {
  readonly yDown: boolean;
  readonly premises: Premises;
  readonly segments: readonly Segment[];
  /** The index of the flight's segment, or -1. */
  readonly flight: number;
}

/**
 * Pixels run either way, so for them the direction in which things fall is the guess.
 * In real units y is up unless the user says otherwise.
 */
export function segmentBothWays(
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
