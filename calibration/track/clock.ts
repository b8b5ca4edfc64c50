import { mean, median, min, pairs } from "d3";
import { fitPolynomial, valueAt } from "./polynomial.ts";

export interface Clock {
  /** For each time, the frames since the first. They are whole numbers where the clock is regular. */
  readonly frames: readonly number[];
  /** Seconds a frame. */
  readonly step: number;
  readonly isRegular: boolean;
}

/** Times closer than this, in seconds, are the same time. */
const SAME_TIME = 1e-7;
/** How far a time may stray from its frame, beyond rounding, as a share of a frame. */
const JITTER = 0.15;
const ROUNDINGS = [1e-2, 1e-3, 1e-4];

export function stepsOf(values: readonly number[]): number[] {
  return pairs(values, (earlier, later) => later - earlier);
}

function roundingOf(times: readonly number[]): number {
  return (
    ROUNDINGS.find((unit) => times.every((time) => Math.abs(time / unit - Math.round(time / unit)) < 1e-3)) ??
    0
  );
}

/**
 * Finds the even frames behind sorted times that were rounded and may have gaps. At 240 fps, a time rounded
 * to the millisecond is out by an eighth of a frame, which is more than the error in the position.
 */
export function clockOf(times: readonly number[]): Clock {
  const steps = stepsOf(times);
  const moving = steps.filter((step) => step > SAME_TIME);
  if (moving.length === 0) return { frames: times.map(() => 0), step: 1, isRegular: false };
  const rounding = roundingOf(times);
  const typical = median(moving)!;
  // Times so coarse that some repeat can only be read as one frame a row.
  const isCoarse = rounding > 0 && typical < 1.5 * rounding && steps.length - moving.length > 1;
  const counts = isCoarse ? [times.map((_, at) => at)] : [];
  for (const guess of [typical, min(moving)!]) {
    const slack = Math.max(guess > 1.5 * rounding ? 1.01 * rounding : 0, 2 * JITTER * guess);
    const step = mean(moving.filter((other) => Math.abs(other - guess) <= slack)) ?? guess;
    let frame = 0;
    if (step > typical / 4) counts.push([0, ...steps.map((gap) => (frame += Math.round(gap / step)))]);
  }
  for (const frames of counts) {
    const line = fitPolynomial(frames, times, 1, 0);
    const step = line.coefficients[1]!;
    const isCounted = frames.at(-1) === frames.length - 1 && moving.length < steps.length;
    const allowed = JITTER * step + (isCounted || step > 1.5 * rounding ? 0.6 * rounding : 0);
    const fits = frames.every((frame, at) => Math.abs(times[at]! - valueAt(line, frame)) <= allowed);
    const skipsNone = frames.every(
      (frame, at) => at === 0 || frame > frames[at - 1]! || steps[at - 1]! <= SAME_TIME,
    );
    if (fits && skipsNone && step > 0) return { frames, step, isRegular: true };
  }
  return { frames: times.map((time) => (time - times[0]!) / typical), step: typical, isRegular: false };
}
