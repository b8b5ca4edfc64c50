export { sampleForReport } from "../../../calibration/envelope/for-report.ts";
export { playBatch } from "../../../calibration/envelope/trial.ts";
