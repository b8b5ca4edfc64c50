import { range } from "d3";
import { FITTED_SPECS, type Constants } from "../../engine/constants.ts";
import { flightAtTime } from "../../engine/flight.ts";
import { spinRatio } from "../../engine/launch.ts";
import { winkOf } from "../../engine/wink.ts";
import { fitArc, positionAt, startOf, type Arc, type Start } from "./arc.ts";
import { impactsAfter, type Impact } from "./bounces.ts";
import { gravityWarnings, rampWarnings, shapeWarnings } from "./checks.ts";
import { inSiUnits, rawMeasures } from "./measures.ts";
import { extentOf, soundSamples, type Path } from "./path.ts";
import { scaled, slopeAt, valueAt } from "./polynomial.ts";
import type { Premises } from "./premises.ts";
import { spinOf, type SpinContext } from "./spin.ts";
import {
  warning,
  type FlightMeasures,
  type Segment,
  type TrackAnalysis,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";
import { fitTurning, wrapped } from "./turning.ts";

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
  const spin = spinOf(
    fitTurning(seen.samples),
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
  const { metresPerUnit } = premises;
  const bounces = impacts.map((impact, at) => ({
    time: impact.time,
    restitution: impact.restitution,
    flat: isFlat(impact, context) ?? (at === 0 ? (settings.flat ?? (isStraightDrop(impact) || null)) : null),
    dropHeight: metresPerUnit === null ? null : scaled(impact.dropHeight, metresPerUnit),
    reboundHeight: metresPerUnit === null ? null : scaled(impact.reboundHeight, metresPerUnit),
  }));
  if (
    bounces[0]?.flat &&
    bounces[0].dropHeight &&
    settings.flat === undefined &&
    seen.samples[0]!.attitude === undefined
  ) {
    const message =
      "It falls and rises straight, so the first landing is assumed to be flat, and gives a drop row.";
    warnings.push(
      warning("note", "assumed-flat", message, [{ label: "It was not flat", settings: { flat: false } }]),
    );
  }
  const ends = [...impacts.slice(1).map((impact) => impact.time), impacts.at(-1)?.after.samples.at(-1)!.time];
  return {
    ...inSiUnits(raw, spin.rate, premises),
    start: { ...positionAt(arc, time), time, isRelease: start.isRelease },
    curves: [
      curveOf(seen, time, impacts[0]?.time ?? end),
      ...impacts.map((impact, at) => curveOf(impact.after, impact.time, ends[at]!)),
    ],
    bounces,
    spinCandidates: spin.candidates,
    warnings,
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

const DRAG_ROUNDS = 3;
/** In m/s and seconds: beyond these the scale or the clock is wrong, and drag cannot be worked out. */
const PLAUSIBLE = { speed: 15, duration: 3 };

/**
 * A parabola through a flight in air understates the launch speed. So, for a profile that has the air model,
 * the engine's drag is taken out of the points before the parabola is fitted.
 */
function withoutDrag(
  seen: Arc,
  before: Segment | undefined,
  { path, premises, constants }: FlightContext,
): { arc: Arc; start: Start } {
  const { secondsPerFrame: seconds, metresPerUnit: metres } = premises;
  let [arc, start] = [seen, startOf(seen, before, path)];
  if (constants.model === "vacuum" || seconds === null || metres === null) return { arc, start };
  const [wink, vacuum] = [winkOf(constants, premises.wink), { ...constants, model: "vacuum" } as const];
  for (let round = 0; round < DRAG_ROUNDS; round++) {
    const time = start.timeOf(start.fits);
    const [across, up] = [slopeAt(arc.x, time), slopeAt(arc.y, time)];
    const launch = {
      speed: (Math.hypot(across, up) * metres) / seconds,
      elevation: Math.atan2(up, Math.abs(across)),
      spin: 0,
    };
    if (!(
      launch.speed < PLAUSIBLE.speed && (seen.samples.at(-1)!.time - time) * seconds < PLAUSIBLE.duration
    ))
      break;
    const corrected = seen.samples.map((sample) => {
      const elapsed = Math.max(0, sample.time - time) * seconds;
      const [free, dragged] = [
        flightAtTime(vacuum, wink, launch, elapsed),
        flightAtTime(constants, wink, launch, elapsed),
      ];
      const x = sample.x + (Math.sign(across) * (free.distance - dragged.distance)) / metres;
      return { ...sample, x, y: sample.y + (free.height - dragged.height) / metres };
    });
    arc = fitArc(corrected, path);
    start = startOf(arc, before, path);
  }
  return { arc, start };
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

/** Radians from level, and radians turned in a whole arc, within which a landing is flat. */
const FLAT = { lean: 0.1, turn: 0.5 };
/** Sideways speed as a share of the vertical, under which a fall is straight. */
const STRAIGHT = 0.15;

/** Null without attitudes. A wink that lands on its edge leaves spinning, so both arcs are asked. */
function isFlat({ before, after, time }: Impact, { settings }: FlightContext): boolean | null {
  if (settings.flat === false) return false;
  const [arriving, leaving] = [fitTurning(before.samples), fitTurning(after.samples)];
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
