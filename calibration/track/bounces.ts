import { fitArc, type Arc } from "./arc.ts";
import { fitAxis, soundSamples, type Path } from "./path.ts";
import { accelerationOf, estimate, slopeAt, valueAt, type Polynomial } from "./polynomial.ts";
import { FEWEST_BOUNCE_POINTS } from "./segments.ts";
import type { Estimate, Segment } from "./track.ts";

/** In frames and the file's lengths. */
export interface Impact {
  readonly before: Arc;
  readonly after: Arc;
  readonly time: number;
  readonly restitution: Estimate;
  readonly dropHeight: Estimate;
  readonly reboundHeight: Estimate;
}

/** An arc too short to give its own fall to this share takes the flight's. */
const OWN_FALL = 0.02;
/** A restitution less sure than this is not worth stating. */
const WORST_SD = 0.1;

function fitBounce(segment: Segment, flight: Arc, path: Path): Arc | null {
  const samples = soundSamples(path, segment);
  if (samples.length < FEWEST_BOUNCE_POINTS) return null;
  const arc = fitArc(samples, path);
  const own = estimate([arc.y], ([y]) => accelerationOf(y));
  if (own.sd < -OWN_FALL * own.value) return arc;
  const [curve, curveVariance] = [flight.y.coefficients[2]!, flight.y.covariance[2]![2]!];
  const straightened = samples.map((sample) => ({
    ...sample,
    y: sample.y - curve * (sample.time - arc.y.origin) ** 2,
  }));
  const line = fitAxis(straightened, "y", 1, path);
  const covariance = [...line.covariance.map((row) => [...row, 0]), [0, 0, curveVariance]];
  return { ...arc, y: { ...line, coefficients: [...line.coefficients, curve], covariance } };
}

/** Where two arcs' heights meet, by Newton's method. Their difference is nearly a straight line. */
function meetingTime(before: Polynomial, after: Polynomial, from: number): number {
  let time = from;
  for (let round = 0; round < 4; round++) {
    time -= (valueAt(after, time) - valueAt(before, time)) / (slopeAt(after, time) - slopeAt(before, time));
  }
  return time;
}

/** Differencing the frames on either side would mix the speeds before and after, so both arcs are followed to the impact. */
function impactOf(before: Arc, after: Arc): Impact | null {
  const [end, start] = [before.samples.at(-1)!.time, after.samples[0]!.time];
  const fits = [before.y, after.y] as const;
  const timeOf = ([down, up]: typeof fits): number => meetingTime(down, up, (end + start) / 2);
  const heightOf = (side: 0 | 1): Estimate =>
    estimate(fits, (both) => slopeAt(both[side], timeOf(both)) ** 2 / (-2 * accelerationOf(both[side])));
  const time = timeOf(fits);
  const restitution = estimate(
    fits,
    (both) => -slopeAt(both[1], timeOf(both)) / slopeAt(both[0], timeOf(both)),
  );
  const isImpact = slopeAt(before.y, time) < 0 && restitution.value > 0 && time > end - 2 && time < start + 2;
  if (!isImpact || !(restitution.sd < WORST_SD)) return null;
  return { before, after, time, restitution, dropHeight: heightOf(0), reboundHeight: heightOf(1) };
}

/** The impacts that follow one another from the flight on. `later` are the segments after the flight's. */
export function impactsAfter(flight: Arc, later: readonly Segment[], path: Path): Impact[] {
  const impacts: Impact[] = [];
  let before = flight;
  for (const segment of later) {
    if (segment.kind === "flight") break;
    if (segment.kind !== "bounce") continue;
    const after = fitBounce(segment, flight, path);
    // A longer gap could hide a whole bounce.
    const isNext = after && after.samples[0]!.time - before.samples.at(-1)!.time <= 3 + duration(after) / 2;
    const impact = isNext ? impactOf(before, after) : null;
    if (!impact) break;
    impacts.push(impact);
    before = impact.after;
  }
  return impacts;
}

function duration({ samples }: Arc): number {
  return samples.at(-1)!.time - samples[0]!.time;
}
