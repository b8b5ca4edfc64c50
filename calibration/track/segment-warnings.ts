import { countOf } from "../../engine/words.ts";
import { slippedClock } from "./clock-slip.ts";
import { FEWEST_FLIGHT_POINTS } from "./flight-finder.ts";
import { listPlaces, soundSamples, type Path } from "./path.ts";
import type { Segmented } from "./segmented.ts";
import { warning, type Segment, type Track, type TrackWarning } from "./track.ts";

export function noFlight({ path, yDown }: Segmented, flipped: Segmented | null): TrackWarning {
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

/** In frames. */
const LAST_HOPS = 2;

export function segmentWarnings(segmented: Segmented, track: Track, bounces: number): TrackWarning[] {
  const { path, segments, flight } = segmented;
  const flown = segments[flight];
  if (!flown) return [];
  const last = segments.slice(flight).filter((part) => part.kind === "bounce")[bounces - 1] ?? flown;
  // The hops after the last bounce are too short for the frames, and look like frames out of order.
  const end = last === flown ? flown.last : Math.max(last.first, last.last - LAST_HOPS);
  const warnings = segmented.frameWarnings(path.samples[flown.first]!, path.samples[end]!);
  if (warnings.every(({ severity }) => severity === "note"))
    warnings.push(...slipWarnings(path, flown, track));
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

function slipWarnings(path: Path, flown: Segment, track: Track): TrackWarning[] {
  const slip = slippedClock(soundSamples(path, flown), path);
  if (!slip) return [];
  const [code, where, fate] =
    slip.frames > 0 ? ["dropped-frames", "ahead of", "lost"] : ["repeated-frames", "behind", "repeated"];
  const message = `From about ${listPlaces([slip.after], track.points)} the wink is one frame ${where} the clock. It looks like a frame that was ${fate}: look at the video there, or measure only the part before it.`;
  const cure = { label: "The part before it", settings: { to: track.points[slip.before.point]!.tick } };
  return [warning("doubt", code, message, [cure])];
}
