import { fitSheets } from "../../../calibration/fit/fit.ts";
import type { FitRequest } from "../../../calibration/fit/prepare.ts";
import type { FitResult } from "../../../calibration/fit/result.ts";

export { compareSheets } from "../../../calibration/diagnosis/compare-sheets.ts";
export { bootstrapBatch } from "../../../calibration/intervals/bootstrap.ts";
export { contour } from "../../../calibration/intervals/contour.ts";
export { profileInterval } from "../../../calibration/intervals/profile-interval.ts";

export function fit({ sheets, profile, options }: FitRequest): FitResult {
  return fitSheets(sheets, profile, options);
}
