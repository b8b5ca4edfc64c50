import { range } from "d3";
import { FITTED_SPECS, type Constants } from "../../engine/constants.ts";
import { spinRatio } from "../../engine/laws/launch.ts";
import { winkOf } from "../../engine/wink.ts";
import { fitArc, positionAt, type Arc } from "./arc.ts";
import { impactsAfter } from "./bounces.ts";
import { withoutDrag } from "./drag.ts";
import { gravityWarnings } from "./gravity.ts";
import { landingsOf } from "./landings.ts";
import { inSiUnits, rawMeasures } from "./measures.ts";
import { extentOf, soundSamples, type Path } from "./path.ts";
import { slopeAt } from "./polynomial.ts";
import type { Premises } from "./premises.ts";
import { rampWarnings, shapeWarnings } from "./shape.ts";
import { spinOf, type SpinContext } from "./spin.ts";
import {
  warning,
  type FlightMeasures,
  type Segment,
  type TrackAnalysis,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";
import { fitTurning } from "./turning.ts";

export interface FlightContext {
  readonly path: Path;
  readonly segments: readonly Segment[];
  readonly rimSpan: number | null;
  readonly premises: Premises;
  readonly settings: TrackSettings;
  readonly constants: Constants;
}

/** `start`, `curves` and the bounces' times are still in frames and the file's lengths. */
export type MeasuredFlight = FlightMeasures &
  Pick<TrackAnalysis, "start" | "curves" | "bounces" | "spinCandidates" | "warnings">;

const CURVE_POINTS = 48;

const NO_X = warning(
  "doubt",
  "no-x",
  "The track has no x, so speed and elevation are those of the rise alone. Export x too, or choose its column.",
);

export function measureFlight(context: FlightContext, index: number): MeasuredFlight {
  const { path, segments, premises, settings } = context;
  const seen = fitArc(soundSamples(path, segments[index]!), path);
  const { arc, start } = withoutDrag(seen, segments[index - 1], context);
  const raw = rawMeasures(start);
  const time = start.timeOf(start.fits);
  const impacts = impactsAfter(seen, segments.slice(index + 1), path);
  const end = seen.samples.at(-1)!.time;
  const landing =
    impacts[0]?.time ??
    (segments[index + 1] ? end + 0.5 : Math.max(end, time + (raw.flightTime?.value ?? 0)));
  // The midpoint of two ends is out by σ/√2, and their direction by σ·√2 over their span.
  const angleNoise = context.rimSpan
    ? (Math.SQRT2 * Math.hypot(path.noise.x, path.noise.y)) / context.rimSpan
    : 0;
  const spin = spinOf(
    fitTurning(seen.samples, angleNoise),
    spinContext(context, seen, raw.speed.value, landing - time),
    settings,
  );
  const { first, last } = segments[index]!;
  const beside = [path.samples.slice(0, first).reverse(), path.samples.slice(last + 1)];
  const misshapen = shapeWarnings(arc, path);
  // A segment that the user cut short goes on along its path, of course.
  const ramps = misshapen.length > 0 || settings.segments ? [] : rampWarnings(seen, beside, path);
  const warnings = [...misshapen, ...ramps, ...gravityWarnings(raw.fall, premises), ...spin.warnings];
  if (!start.isRelease && raw.range) warnings.push(noRelease(seen, segments[index - 1], path));
  if (raw.range && extentOf(seen.samples, "x") === 0) warnings.push(NO_X);
  const landings = landingsOf(impacts, settings, premises.metresPerUnit, angleNoise);
  const ends = [...impacts.slice(1).map((impact) => impact.time), impacts.at(-1)?.after.samples.at(-1)!.time];
  return {
    ...inSiUnits(raw, spin.rate, premises),
    start: { ...positionAt(arc, time), time, isRelease: start.isRelease },
    curves: [
      curveOf(seen, time, impacts[0]?.time ?? end),
      ...impacts.map((impact, at) => curveOf(impact.after, impact.time, ends[at]!)),
    ],
    bounces: landings.bounces,
    spinCandidates: spin.candidates,
    warnings: [...warnings, ...landings.warnings],
  };
}

function noRelease({ samples }: Arc, before: Segment | undefined, path: Path): TrackWarning {
  const earlier = before?.kind === "other" ? soundSamples(path, before) : [];
  if (earlier.some((sample) => sample.y > samples[0]!.y + extentOf(samples, "y") / 2)) {
    const message =
      "The wink was higher before this arc, so it may be a bounce, after a flight too short to measure. Film faster.";
    return warning("doubt", "no-release", message);
  }
  const message =
    "No rest precedes the flight, so speed and elevation are those at its first point. For the launch itself, track a frame or two before it.";
  return warning("note", "no-release", message);
}

function curveOf(arc: Arc, from: number, to: number): TrackAnalysis["curves"][number] {
  return range(CURVE_POINTS + 1).map((step) => {
    const time = from + ((to - from) * step) / CURVE_POINTS;
    return { time, ...positionAt(arc, time) };
  });
}

/** Room for a shot whose offset strays beyond the bound on the mean. */
const OFFSET_MARGIN = 1.15;

function spinContext(
  { premises, constants, rimSpan }: FlightContext,
  arc: Arc,
  speed: number,
  airTime: number,
): SpinContext {
  const wink = winkOf(constants, premises.wink);
  // The rim is a ruler that no wrong unit can spoil.
  const metres = rimSpan ? (2 * wink.radius) / rimSpan : premises.metresPerUnit;
  const ratio = spinRatio(wink, OFFSET_MARGIN * FITTED_SPECS.potOffset.bounds[1]);
  return {
    airTime,
    secondsPerFrame: premises.secondsPerFrame,
    fastest: metres === null ? null : ratio * speed * metres,
    forward: rimSpan === null ? 0 : -Math.sign(slopeAt(arc.x, 0)),
  };
}
