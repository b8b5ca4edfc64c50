import { median, min, sum } from "d3";
import { MEDIAN_DEVIATION } from "./path.ts";
import { fitPolynomial, type Polynomial } from "./polynomial.ts";
import type { Sample } from "./track.ts";

/** The attitude through one arc, in radians and frames. */
export interface Turning {
  /** The slowest steady turn that fits, where half turns cannot be seen. */
  readonly line: Polynomial;
  /** Rates that differ by a multiple of this look the same on an unmarked wink. */
  readonly aliasStep: number;
  /** The slowest rate that also keeps the rim's ends apart, or null if they change places. */
  readonly markedRate: number | null;
}

const HALF_TURN = Math.PI;
const FEWEST_ATTITUDES = 3;
const FINEST_ANGLE = 1e-6;
/** Radians. Attitudes picked at random would scatter by 0.9. */
export const WORST_SCATTER = 0.35;
/** The share of frames in which the ends must keep their order for the wink to count as marked. */
const ENDS_KEPT = 0.9;

/** Into the range from −period/2 to period/2. */
export function wrapped(angle: number, period: number): number {
  return angle - period * Math.round(angle / period);
}

/** `noise` is the sd of one attitude, where the positions tell it, and otherwise 0. */
export function fitTurning(arcSamples: readonly Sample[], noise: number): Turning | null {
  const samples = arcSamples.flatMap(({ time, attitude }) =>
    attitude === undefined ? [] : [{ time, attitude }],
  );
  if (samples.length < FEWEST_ATTITUDES) return null;
  const steps = samples.slice(1).map((next, at) => ({
    time: next.time - samples[at]!.time,
    turn: next.attitude - samples[at]!.attitude,
  }));
  const shortest = Math.max(
    min(steps, (step) => step.time)!,
    median(steps, (step) => step.time)! / 2,
  );
  const short = steps.filter((step) => step.time < 1.5 * shortest);
  // Doubling the angles makes half a turn a whole one, so that their mean direction ignores swapped ends.
  const meanTurn =
    Math.atan2(
      sum(short, ({ turn }) => Math.sin(2 * turn)),
      sum(short, ({ turn }) => Math.cos(2 * turn)),
    ) / 2;
  const gap = median(short, (step) => step.time) ?? shortest;
  let angle = samples[0]!.attitude;
  const unwrapped = [
    angle,
    ...steps.map(
      ({ time, turn }) =>
        (angle += (meanTurn * time) / gap + wrapped(turn - (meanTurn * time) / gap, HALF_TURN)),
    ),
  ];
  const line = steadyTurn(samples, unwrapped, noise);
  const aliasStep = HALF_TURN / gap;
  const rate = line.coefficients[1]!;
  const markedRate = [rate, rate - Math.sign(rate || 1) * aliasStep].find((candidate) =>
    keepsEnds(samples, candidate),
  );
  return { line, aliasStep, markedRate: markedRate ?? null };
}

type Attitudes = readonly { readonly time: number; readonly attitude: number }[];

/** In sds. */
const SLIP = 5;

/** A line through medians finds the slips, such as a last frame that has already landed. Least squares fits the rest. */
function steadyTurn(samples: Attitudes, unwrapped: readonly number[], noise: number): Polynomial {
  const times = samples.map(({ time }) => time);
  const half = Math.floor(samples.length / 2);
  const rate = median(
    times.slice(half),
    (time, at) => (unwrapped[at + half]! - unwrapped[at]!) / (time - times[at]!),
  )!;
  const offset = median(times, (time, at) => unwrapped[at]! - rate * time)!;
  const misses = samples.map(({ time, attitude }) => wrapped(attitude - offset - rate * time, HALF_TURN));
  // Among a few points the median miss is small by chance.
  const sd = Math.max(
    median(misses, Math.abs)! / MEDIAN_DEVIATION,
    Math.min(noise, WORST_SCATTER / 2),
    FINEST_ANGLE,
  );
  const kept = [...times.keys()].filter(
    (at) => Math.abs(misses[at]!) <= Math.max(SLIP * sd, WORST_SCATTER / 2),
  );
  const used = kept.length < FEWEST_ATTITUDES ? [...times.keys()] : kept;
  return fitPolynomial(
    used.map((at) => times[at]!),
    used.map((at) => offset + rate * times[at]! + misses[at]!),
    1,
    sd,
  );
}

function keepsEnds(samples: Attitudes, rate: number): boolean {
  const phases = samples.map(({ time, attitude }) => attitude - rate * (time - samples[0]!.time));
  const mean = Math.atan2(sum(phases, Math.sin), sum(phases, Math.cos));
  return phases.filter((phase) => Math.cos(phase - mean) > 0).length >= ENDS_KEPT * samples.length;
}
