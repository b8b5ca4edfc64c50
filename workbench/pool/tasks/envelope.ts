import type { PlayedShot } from "../../../calibration/chance-interval.ts";
import type { Interval } from "../../../calibration/inference/problem.ts";
import type { ReportEnvelope, ReportRequest } from "../../../calibration/report-shots.ts";

export { playBatch } from "../../../calibration/envelope/trial.ts";

/** Loaded on demand, so that a worker that only plays batches starts quickly. */
export async function sampleForReport(request: ReportRequest): Promise<ReportEnvelope> {
  return (await import("../../../calibration/report-shots.ts")).sampleForReport(request);
}

export async function chanceIntervalOf(played: PlayedShot): Promise<Interval | null> {
  return (await import("../../../calibration/chance-interval.ts")).chanceIntervalOf(played);
}
