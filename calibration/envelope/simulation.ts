/**
 * A simulation asks for shots in rounds, and is told how they went. It does not know who plays them, so the
 * same code runs in the worker pool and in a single thread, and gives the same answer in both.
 */
import { range } from "d3";
import { clamp } from "../inference/vectors.ts";
import { playBatch, type Batch, type Experiment, type Trial } from "./trial.ts";
import { mean } from "d3";
import { chanceOf } from "./chance.ts";

export interface Round<Result> {
  readonly batches: readonly Batch[];
  /** The result of the rounds before this one. */
  readonly soFar: (() => Result) | null;
}

/** Each round is answered with the trials of each of its batches, in order. */
export type Rounds<Result, Return = Result> = Generator<Round<Result>, Return, readonly Trial[][]>;

export interface Simulation<Result> {
  /** How many shots it will ask for, at most. */
  readonly shots: number;
  rounds(): Rounds<Result>;
}

/** An experiment, and how it has gone so far. */
export interface Tally {
  readonly experiment: Experiment;
  readonly trials: Trial[];
}

export function tallyOf(experiment: Experiment): Tally {
  return { experiment, trials: [] };
}

/** Enough to keep every worker busy. */
const BATCHES_A_ROUND = 24;
/** Long enough to repay a message, and short enough to cancel. A shot on an open mat is several times quicker. */
const BATCH_SIZES = { open: [8, 100], aimed: [4, 16] } as const;

/** One round, which brings each tally up to the count wanted of it. */
export function* topUp<Result>(
  tallies: readonly Tally[],
  wanted: (index: number) => number,
  soFar: Round<Result>["soFar"],
): Rounds<Result, void> {
  const shots = tallies.reduce(
    (sum, { trials }, index) => sum + Math.max(0, wanted(index) - trials.length),
    0,
  );
  const [least, most] = BATCH_SIZES[tallies[0]?.experiment.shot.target ? "aimed" : "open"];
  const size = clamp(Math.ceil(shots / BATCHES_A_ROUND), least, most);
  const orders = tallies.flatMap((tally, index) =>
    range(tally.trials.length, wanted(index), size).map((from) => ({
      tally,
      batch: { ...tally.experiment, from, to: Math.min(from + size, wanted(index)) },
    })),
  );
  if (orders.length === 0) return;
  const played = yield { batches: orders.map(({ batch }) => batch), soFar };
  orders.forEach(({ tally }, index) => tally.trials.push(...played[index]!));
}

/** Counts that start small, for a first picture, and double up to `samples`. */
export function doublings(first: number, samples: number): number[] {
  const counts: number[] = [];
  for (let count = first; count < samples; count *= 2) counts.push(count);
  return [...counts, samples];
}

/** Plays a whole simulation in this thread. */
export function runSimulation<Result>(simulation: Simulation<Result>): Result {
  const rounds = simulation.rounds();
  let step = rounds.next();
  while (!step.done) step = rounds.next(step.value.batches.map(playBatch));
  return step.value;
}

/** Choosing among shots by playing them: the worse ones drop out early, and their share goes to the rest. */

/** How many shots each entrant has played by the end of a heat, and how many entrants then go on. */
export interface Heat {
  readonly shots: number;
  readonly keep: number;
}

export function shotsIn(heats: readonly Heat[], entrants: number): number {
  return heats.reduce((sum, { shots }, index) => {
    const before = heats[index - 1] ?? { shots: 0, keep: entrants };
    return sum + Math.min(entrants, before.keep) * (shots - before.shots);
  }, 0);
}

/** Best first. Shots that were made equally often are told apart by how near they stopped. */
export function ranked<Entrant extends Tally>(entrants: readonly Entrant[]): Entrant[] {
  const scored = entrants.map((entrant) => {
    const distance = entrant.experiment.shot.target?.distance ?? 0;
    const miss = mean(entrant.trials, ({ rest }) => Math.hypot(rest.x - distance, rest.y)) ?? Infinity;
    return { entrant, made: chanceOf(entrant.trials, "made").value, miss };
  });
  return scored.sort((a, b) => b.made - a.made || a.miss - b.miss).map(({ entrant }) => entrant);
}
