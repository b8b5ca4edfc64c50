import type { FitRequest } from "../../../calibration/fit/prepare.ts";
import type {
  BootstrapResult,
  Contour,
  FitResult,
  ProfileInterval,
} from "../../../calibration/fit/result.ts";
import type { FittedName } from "../../../engine/constants.ts";
import {
  profiledNames,
  runBootstrap,
  runContours,
  runProfileIntervals,
  type CheckRun,
} from "../../pool/cross-checks.ts";
import { nodePool } from "../../pool/node.ts";
import { withProgress } from "../progress.ts";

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
  request: FitRequest,
  result: FitResult,
  flags: CrossCheckFlags,
): Promise<CrossChecks> {
  const { contour, intervals, bootstrap, seed } = flags;
  const pool: CheckRun["pool"] = nodePool("fit", flags.workers);
  const shown = <T>(label: string, total: number, check: (run: CheckRun) => Promise<T>): Promise<T> =>
    withProgress(label, total, ({ reach, signal }) => check({ pool, request, signal, progress: reach }));
  const free = profiledNames(result);
  try {
    return {
      contours: contour && (await shown("Contours", contour.length, (run) => runContours(run, contour))),
      profileIntervals: intervals
        ? await shown("Profile intervals", free.length, (run) => runProfileIntervals(run, result))
        : undefined,
      bootstrap: bootstrap
        ? await shown("Bootstrap", bootstrap, (run) => runBootstrap(run, seed, bootstrap))
        : undefined,
    };
  } finally {
    pool.close();
  }
}
