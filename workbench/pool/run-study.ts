import type { Study } from "../../calibration/envelope/study.ts";
import type { Pool } from "./pool.ts";
import type * as EnvelopeTasks from "./tasks/envelope.ts";

export type EnvelopePool = Pool<typeof EnvelopeTasks>;

interface StudyOptions<Result> {
  readonly signal?: AbortSignal;
  /** Hears how many shots each batch held, as it finishes. */
  readonly onShots?: (count: number) => void;
  /** Awaited before each round, with the result so far if there is one. */
  readonly beforeRound?: (soFar: (() => Result) | null) => Promise<void>;
}

/** Plays a study's shots on the pool's workers. The result does not depend on how many there are. */
export async function runStudyOn<Result>(
  pool: EnvelopePool,
  study: Study<Result>,
  { signal, onShots, beforeRound }: StudyOptions<Result> = {},
): Promise<Result> {
  const rounds = study.rounds();
  const options = {
    ...(signal && { signal }),
    onResult: (trials: readonly unknown[]) => onShots?.(trials.length),
  };
  let step = rounds.next();
  while (!step.done) {
    await beforeRound?.(step.value.soFar);
    step = rounds.next(await pool.map("playBatch", step.value.batches, options));
  }
  return step.value;
}
