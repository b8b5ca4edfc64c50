import type { CheckResult } from "../../../calibration/check/result.ts";
import type { FitResult, SheetComparison } from "../../../calibration/fit/result.ts";
import { readSheet } from "../../../calibration/sheet/read-sheet.ts";
import type { Sheet } from "../../../calibration/sheet/row.ts";
import { compareSheets } from "../../../calibration/fit/compare-sheets.ts";
import type { FitRequest } from "../../../calibration/fit/prepare.ts";
import {
  fitTogether,
  readStudy,
  UnreadableSheets,
  type StudyInputs,
} from "../../../calibration/study/fit-study.ts";
import { checkAgainstStudy } from "../../../calibration/study/scoring.ts";
import { isInputError } from "../../../engine/input-error.ts";

export { bootstrapBatch } from "../../../calibration/intervals/bootstrap.ts";
export { contour } from "../../../calibration/intervals/contour.ts";
export { profileInterval } from "../../../calibration/intervals/profile-interval.ts";
export { decodeSheet, fitDays } from "../../../calibration/study/fit-study.ts";
export { nextRecord } from "../../../calibration/study/scoring.ts";

type Refusal = { readonly problem: string; readonly badCells: UnreadableSheets["badCells"] };

/** A refusal is returned and not thrown, because an error loses its list of cells on its way out of a worker. */
export function fitStudy(
  study: StudyInputs,
  onProgress?: (share: number) => void,
): { sheets: Sheet[]; result: FitResult } | Refusal {
  try {
    const sheets = readStudy(study);
    return { sheets, result: fitTogether(sheets, study, onProgress) };
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { problem: error.message, badCells: error instanceof UnreadableSheets ? error.badCells : {} };
  }
}

export function checkSheets({
  study,
  others,
}: {
  study: StudyInputs;
  others: readonly { file: string; text: string; sha256?: string }[];
}): CheckResult {
  const sheets = others.map(({ text, file, sha256 }) => ({
    ...readSheet(text, file),
    ...(sha256 && { sha256 }),
  }));
  return checkAgainstStudy(sheets, study);
}

/** Constants that are fixed or freed for one mat say nothing of another, so neither fit holds any. */
export function compareMats({
  request,
  others,
}: {
  request: FitRequest;
  others: readonly { file: string; text: string }[];
}): SheetComparison {
  const second = others.map(({ text, file }) => readSheet(text, file));
  const options = { ...request.options, fix: undefined, free: undefined };
  return compareSheets({ first: request.sheets, second, profile: request.profile, options });
}
