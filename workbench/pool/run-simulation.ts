import type { Simulation } from "../../calibration/envelope/simulation.ts";
import type { Trial } from "../../calibration/envelope/trial.ts";
import type { Pool } from "./pool.ts";
import type * as EnvelopeTasks from "./tasks/envelope.ts";

interface SimulationOptions<Result> {
  readonly signal?: AbortSignal;
  /** Hears how many shots each batch held, as it finishes. */
  readonly onShots?: (count: number) => void;
  /** Hears the result so far, after each round but the last. */
  readonly onRound?: (soFar: Result) => void;
  /** For a pool that is shared: batches are then queued a few at a time, and this is awaited before each few. */
  readonly waitForTurn?: () => Promise<void>;
}

/** For each worker: enough that it is seldom idle, and few enough that another simulation is not kept waiting. */
const BATCHES_A_TURN = 4;

/** Plays a simulation's shots on the pool's workers. The result does not depend on how many there are. */
export async function runSimulationOn<Result>(
  pool: Pool<typeof EnvelopeTasks>,
  simulation: Simulation<Result>,
  { signal, onShots, onRound, waitForTurn }: SimulationOptions<Result> = {},
): Promise<Result> {
  const options = { signal, onResult: (trials: Trial[]): void => onShots?.(trials.length) };
  const rounds = simulation.rounds();
  let step = rounds.next();
  while (!step.done) {
    const { batches, soFar } = step.value;
    if (soFar && onRound) onRound(soFar());
    const stride = waitForTurn ? BATCHES_A_TURN * pool.size : batches.length;
    const turns: Trial[][][] = [];
    for (let first = 0; first < batches.length; first += stride) {
      await waitForTurn?.();
      turns.push(await pool.map("playBatch", batches.slice(first, first + stride), options));
    }
    step = rounds.next(turns.flat());
  }
  return step.value;
}
