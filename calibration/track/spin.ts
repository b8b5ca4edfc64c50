/** The spin of a flight, from the attitudes or a count of half turns, and the other spins that the frames allow. */
import { least, median, min, range, sum } from "d3";
import { DEGREE } from "../../engine/units.ts";
import { MEDIAN_DEVIATION } from "./path.ts";
import { estimate, fitPolynomial, valueAt, type Polynomial } from "./polynomial.ts";
import {
  warning,
  type Estimate,
  type Sample,
  type SpinCandidate,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";

/** The attitude through one arc, in radians and frames. */
interface Turning {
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
const WORST_SCATTER = 0.35;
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

interface SpinContext {
  /** Frames from the release to the landing. */
  readonly airTime: number;
  readonly secondsPerFrame: number | null;
  /** The fastest turn that a shot at this speed could have, in radians a frame; null where lengths are unknown. */
  readonly fastest: number | null;
  /** The sign of a forward tumble's rate, or 0 where the attitude's own sign is not known. */
  readonly forward: number;
}

export interface Spin {
  /** Radians a frame. Negative for backspin, where the sense is known. */
  readonly rate: Estimate | null;
  readonly candidates: readonly SpinCandidate[];
  readonly warnings: readonly TrackWarning[];
}

/** A count to the nearest half turn is out by anything up to a quarter turn either way. */
const COUNT_SD = Math.PI / Math.sqrt(12);
/** The engine's winks tumble forward, so a backward alias is preferred only when it is this many times slower. */
const BACKWARD_HANDICAP = 4;
const MOST_CANDIDATES = 6;

export function spinOf(turning: Turning | null, context: SpinContext, settings: TrackSettings): Spin {
  const { halfTurns } = settings;
  const counted =
    halfTurns === undefined
      ? null
      : { value: (halfTurns * Math.PI) / context.airTime, sd: COUNT_SD / context.airTime };
  if (!turning) return { rate: counted, candidates: [], warnings: [] };
  if (turning.line.scatter > WORST_SCATTER) {
    const scatter = Math.round(turning.line.scatter / DEGREE);
    const message = `The attitude does not turn steadily: it scatters by ${scatter}°. Check that the points are the rim's two ends, seen from the side, or count the half turns.`;
    return {
      rate: counted,
      candidates: [],
      warnings: [warning(counted ? "note" : "doubt", "unsteady-spin", message)],
    };
  }
  const slowest = estimate([turning.line], ([line]) => line.coefficients[1]!);
  const marked = settings.unmarked ? null : turning.markedRate;
  const ifUnmarked = aliases(slowest.value, turning.aliasStep, context, counted);
  const possible = marked === null ? ifUnmarked : aliases(marked, 2 * turning.aliasStep, context, counted);
  // A count outranks the order of the ends, which is easily kept by habit on an unmarked wink.
  const chosen = counted ? nearest([...possible, ...ifUnmarked], counted.value, context) : possible[0]!;
  const shown = [
    ...new Set([chosen, ...possible, ...(settings.unmarked === false ? [] : ifUnmarked)].map(tidy)),
  ].slice(0, MOST_CANDIDATES);
  const candidates = shown.map((rate) => candidateOf(rate, context));
  const rate = { value: context.forward === 0 ? Math.abs(chosen) : chosen * context.forward, sd: slowest.sd };
  if (counted) return { rate, candidates, warnings: countWarnings(rate, counted, context) };
  if (candidates.length === 1) return { rate, candidates, warnings: [] };
  const isBackward = chosen * context.forward < -3 * slowest.sd;
  // With the ends told apart, a spin that is both faster and backward is no serious rival.
  const isRival = (other: number): boolean =>
    marked === null || other * context.forward >= 0 || Math.abs(other) < Math.abs(chosen);
  const isInDoubt = isBackward || possible.slice(1).some(isRival);
  return { rate, candidates, warnings: [aliasingWarning(candidates, isInDoubt, marked !== null)] };
}

/**
 * The frames between `time` and the moment when a wink that turns at `rate` had the attitude that it `lay` in.
 */
export function turningLag(
  { line }: Turning,
  rate: number,
  first: number,
  lay: number,
  time: number,
  noise: number,
): Estimate {
  // An alias agrees with the true turn only at whole frames.
  const miss = Math.abs(wrapped(valueAt(line, first) + rate * (time - first) - lay, HALF_TURN));
  return { value: miss / Math.abs(rate), sd: Math.max(noise, line.scatter) / Math.abs(rate) };
}

/** So that one rate reached by two routes is one candidate. */
function tidy(rate: number): number {
  return Number(rate.toPrecision(9));
}

/** The rates that the frames cannot tell from `slowest` and that a wink could have, likeliest first. */
function aliases(
  slowest: number,
  step: number,
  { fastest, forward }: SpinContext,
  counted: Estimate | null,
): number[] {
  // With no lengths to judge by, anything up to 135° a frame is possible.
  const limit = Math.max(fastest ?? 0.75 * Math.PI, counted ? counted.value + step / 2 : 0);
  const reach = Math.min(Math.ceil(limit / step) + 1, 50);
  const cost = (rate: number): number => Math.abs(rate) * (rate * forward < 0 ? BACKWARD_HANDICAP : 1);
  return range(-reach, reach + 1)
    .map((turns) => slowest + turns * step)
    .filter((rate) => rate === slowest || Math.abs(rate) <= limit)
    .sort((a, b) => cost(a) - cost(b));
}

/** The first rate that agrees with the count, or failing that the closest. */
function nearest(rates: readonly number[], counted: number, { airTime }: SpinContext): number {
  const miss = (rate: number): number => Math.max(Math.abs(Math.abs(rate) - counted) * airTime, Math.PI / 2);
  return least(rates, miss)!;
}

function candidateOf(rate: number, { secondsPerFrame, airTime, forward }: SpinContext): SpinCandidate {
  return {
    spin: secondsPerFrame === null ? null : Math.abs(rate) / secondsPerFrame,
    halfTurns: Number(((Math.abs(rate) * airTime) / Math.PI).toFixed(1)),
    sense: forward === 0 ? null : rate * forward >= 0 ? "forward" : "backward",
  };
}

function describe({ spin, halfTurns, sense }: SpinCandidate): string {
  const count = `${halfTurns} half turns${sense ? ` ${sense}` : ""}`;
  return spin === null ? count : `${spin.toFixed(0)} rad/s (${count})`;
}

function aliasingWarning(
  candidates: readonly SpinCandidate[],
  isInDoubt: boolean,
  isMarked: boolean,
): TrackWarning {
  const list = candidates.map(describe).join(", ");
  const reason = isMarked
    ? "The frames are too far apart to follow the wink round"
    : "An unmarked wink looks the same every half turn";
  const message = isInDoubt
    ? `${reason}, so several spins fit: ${list}. The first is shown. Count the half turns to choose, or film faster.`
    : `The spin holds if the rim's two ends were told apart, and the wink tumbles forward. Otherwise these frames fit any of: ${list}.`;
  const cures = candidates.map((candidate) => ({
    label: describe(candidate),
    settings: { halfTurns: candidate.halfTurns },
  }));
  return warning(isInDoubt ? "doubt" : "note", "aliasing", message, cures);
}

function countWarnings(rate: Estimate, counted: Estimate, { airTime }: SpinContext): TrackWarning[] {
  const [seen, said] = [rate, counted].map(({ value }) => Math.abs(value * airTime) / Math.PI) as [
    number,
    number,
  ];
  if (Math.abs(seen - said) <= Math.max(1, said / 10)) return [];
  const message = `The attitudes give ${seen.toFixed(1)} half turns, and ${said.toFixed(1)} were counted. Count again, from the release to the landing.`;
  return [warning("doubt", "half-turns", message)];
}
