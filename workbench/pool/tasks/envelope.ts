import type { ReportEnvelope, ReportRequest } from "../../../calibration/envelope/for-report.ts";

export { playBatch } from "../../../calibration/envelope/trial.ts";

/** Loaded on demand, so that a worker that only plays batches starts quickly. */
export async function sampleForReport(request: ReportRequest): Promise<ReportEnvelope> {
  return (await import("../../../calibration/envelope/for-report.ts")).sampleForReport(request);
}
