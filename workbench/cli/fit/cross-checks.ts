import type {
  BootstrapResult,
  Contour,
  FitResult,
  ProfileInterval,
} from "../../../calibration/fit/result.ts";
import { bootstrapBatches, summariseBootstrap } from "../../../calibration/intervals/bootstrap.ts";
import type { FittedName } from "../../../engine/constants.ts";
import { nodePool } from "../../pool/node.ts";
import type { Pool } from "../../pool/pool.ts";
import type * as FitTasks from "../../pool/tasks/fit.ts";
import { withProgress } from "../progress.ts";

type FitPool = Pool<typeof FitTasks>;
type Request = Parameters<typeof FitTasks.fit>[0];

export interface CrossCheckFlags {
  readonly intervals?: boolean;
  readonly contour?: readonly (readonly [FittedName, FittedName])[];
  readonly bootstrap?: number;
  readonly seed: number;
  readonly workers?: number;
}

/** Those that were asked for, as they appear in the JSON. */
export interface CrossChecks {
  readonly profileIntervals?: readonly ProfileInterval[];
  readonly contours?: readonly Contour[];
  readonly bootstrap?: BootstrapResult;
}

export async function runCrossChecks(
  request: Request,
  result: FitResult,
  flags: CrossCheckFlags,
): Promise<CrossChecks> {
  const pool = nodePool<typeof FitTasks>("fit", flags.workers);
  try {
    return {
      contours: flags.contour && (await contours(pool, request, flags.contour)),
      profileIntervals: flags.intervals ? await profileIntervals(pool, request, result) : undefined,
      bootstrap: flags.bootstrap ? await bootstrap(pool, request, flags.seed, flags.bootstrap) : undefined,
    };
  } finally {
    pool.close();
  }
}

function contours(
  pool: FitPool,
  request: Request,
  pairs: NonNullable<CrossCheckFlags["contour"]>,
): Promise<Contour[]> {
  const inputs = pairs.map((names) => ({ ...request, names }));
  return withProgress("Contours", inputs.length, ({ advance, signal }) =>
    pool.map("contour", inputs, { signal, onResult: () => advance() }),
  );
}

function profileIntervals(pool: FitPool, request: Request, result: FitResult): Promise<ProfileInterval[]> {
  const inputs = result.names
    .filter((name) => result.constants[name].status !== "fixed")
    .map((name) => ({ ...request, name }));
  return withProgress("Profile intervals", inputs.length, ({ advance, signal }) =>
    pool.map("profileInterval", inputs, { signal, onResult: () => advance() }),
  );
}

async function bootstrap(
  pool: FitPool,
  request: Request,
  seed: number,
  count: number,
): Promise<BootstrapResult> {
  const batches = await withProgress("Bootstrap", count, ({ advance, signal }) =>
    pool.map("bootstrapBatch", bootstrapBatches(request, seed, count), {
      signal,
      onResult: (replicates) => advance(replicates.length),
    }),
  );
  return summariseBootstrap(seed, batches.flat());
}
