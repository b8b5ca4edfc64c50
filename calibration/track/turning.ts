import { median, min, sum } from "d3";
import { fitPolynomial, valueAt, type Polynomial } from "./polynomial.ts";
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
/** Radians. Attitudes picked at random would scatter by 0.9. */
export const WORST_SCATTER = 0.35;
/** The share of frames in which the ends must keep their order for the wink to count as marked. */
const ENDS_KEPT = 0.9;

/** Into the range from −period/2 to period/2. */
export function wrapped(angle: number, period: number): number {
  return angle - period * Math.round(angle / period);
}

export function fitTurning(arcSamples: readonly Sample[]): Turning | null {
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
  const line = refitted(
    samples,
    fitPolynomial(
      samples.map(({ time }) => time),
      unwrapped,
      1,
      0,
    ),
  );
  const aliasStep = HALF_TURN / gap;
  const rate = line.coefficients[1]!;
  const markedRate = [rate, rate - Math.sign(rate || 1) * aliasStep].find((candidate) =>
    keepsEnds(samples, candidate),
  );
  return { line, aliasStep, markedRate: markedRate ?? null };
}

type Attitudes = readonly { readonly time: number; readonly attitude: number }[];

/** Unwraps again about the line, and leaves out slips of the hand. */
function refitted(samples: Attitudes, line: Polynomial): Polynomial {
  const misses = samples.map(({ time, attitude }) => wrapped(attitude - valueAt(line, time), HALF_TURN));
  const typical = median(misses, Math.abs)!;
  const kept = samples.flatMap(({ time }, at) =>
    Math.abs(misses[at]!) <= 8 * typical ? [{ time, angle: valueAt(line, time) + misses[at]! }] : [],
  );
  if (kept.length < FEWEST_ATTITUDES) return line;
  return fitPolynomial(
    kept.map(({ time }) => time),
    kept.map(({ angle }) => angle),
    1,
    Math.max(1.5 * typical, 1e-6),
  );
}

function keepsEnds(samples: Attitudes, rate: number): boolean {
  const phases = samples.map(({ time, attitude }) => attitude - rate * (time - samples[0]!.time));
  const mean = Math.atan2(sum(phases, Math.sin), sum(phases, Math.cos));
  return phases.filter((phase) => Math.cos(phase - mean) > 0).length >= ENDS_KEPT * samples.length;
}
