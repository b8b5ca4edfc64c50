import type { FitRequest } from "../../calibration/fit/prepare.ts";
import type { BootstrapResult, Contour, FitResult, ProfileInterval } from "../../calibration/fit/result.ts";
import { bootstrapBatches, summariseBootstrap } from "../../calibration/intervals/bootstrap.ts";
import { isOfHand, type FittedName } from "../../engine/constants.ts";
import type { Pool } from "./pool.ts";
import type * as FitTasks from "./tasks/fit.ts";

/** Where a check runs and who hears of it, for the command line and the notebooks alike. */
export interface CheckRun {
  readonly pool: Pool<typeof FitTasks>;
  readonly request: FitRequest;
  readonly signal: AbortSignal;
  /** Hears the share that is done. */
  readonly progress: (share: number) => void;
}

function tracked({ signal, progress }: CheckRun, total: number): { signal: AbortSignal; onResult(): void } {
  let done = 0;
  return { signal, onResult: () => progress(++done / total) };
}

/** The hand is fitted apart, and the intervals that it comes with are profile intervals already. */
export function profiledNames({ names, constants }: FitResult): FittedName[] {
  return names.filter((name) => !isOfHand(name) && constants[name].status !== "fixed");
}

export function runProfileIntervals(run: CheckRun, result: FitResult): Promise<ProfileInterval[]> {
  const inputs = profiledNames(result).map((name) => ({ ...run.request, name }));
  return run.pool.map("profileInterval", inputs, tracked(run, inputs.length));
}

export function runContours(run: CheckRun, pairs: readonly Contour["names"][]): Promise<Contour[]> {
  const inputs = pairs.map((names) => ({ ...run.request, names }));
  return run.pool.map("contour", inputs, tracked(run, inputs.length));
}

export async function runBootstrap(
  run: CheckRun,
  seed: number,
  replicates: number,
): Promise<BootstrapResult> {
  const inputs = bootstrapBatches(run.request, seed, replicates);
  const batches = await run.pool.map("bootstrapBatch", inputs, tracked(run, inputs.length));
  return summariseBootstrap(seed, batches.flat());
}
