/** The fit of the study's sheets, redone in a worker whenever something that it depends on changes. */
import { computed, signal, type ReadonlySignal } from "@preact/signals-core";
import type { FitOptions, FitResult } from "../../calibration/fit/result.ts";
import type { Profile } from "../../calibration/profile/profile.ts";
import type { Sheet } from "../../calibration/sheet/row.ts";
import type { StudyInputs, UnreadableSheets } from "../../calibration/study/fit-study.ts";
import { isSame } from "../../calibration/study/study.ts";
import { checkFileSize } from "../../calibration/text/limits.ts";
import { InputError } from "../../engine/input-error.ts";
import type { Figure } from "../../reports/figure.ts";
import { browserPool } from "../pool/browser.ts";
import type * as FitTasks from "../pool/tasks/fit.ts";
import { figureCell } from "./figure-cell.ts";
import { liveJob } from "./job.ts";
import { notify } from "./notify.ts";
import { scoreNewRows, studyPool } from "./scoring.ts";
import { set, sheets, study } from "./study.ts";

export interface Fit {
  readonly request: { readonly sheets: Sheet[]; readonly profile: Profile; readonly options: FitOptions };
  readonly result: FitResult;
}

/** For checks of the fit, on every core. */
export const fitPool = browserPool<typeof FitTasks>("fit");

/** Like `computed`, but an equal value is no change. */
function steady<T>(make: () => T): ReadonlySignal<T> {
  let last: T;
  return computed(() => {
    const next = make();
    return isSame(last, next) ? last : (last = next);
  });
}

export const studyInputs = steady((): StudyInputs => {
  const { leftOutKinds, profile, options } = study.value;
  return { sheets: [...sheets.value], leftOutKinds, profile, options };
});

const withoutDates = steady(() => ({
  ...studyInputs.value,
  sheets: studyInputs.value.sheets.map((sheet) => ({ ...sheet, date: null })),
}));

export const fitOptions = computed(() => studyInputs.value.options);

/** Each option is set alone, so that two tabs can set different ones. Undefined gives an option its default. */
export function setOptions(
  ...options: readonly (readonly [path: readonly string[], value: unknown])[]
): void {
  set(
    "a change to the fit’s options",
    options.map(([path, value]) => [["options", ...path], value]),
    false,
  );
}

/** What stopped the last fit, cell by cell. */
export const badCells = signal<UnreadableSheets["badCells"]>({});

export const fitJob = liveJob(
  () => withoutDates.value,
  async (inputs, { signal, progress }): Promise<Fit> => {
    await scoreNewRows(signal);
    const answer = await studyPool.run("fitStudy", inputs, {
      signal,
      onProgress: (share) => progress(share),
    });
    signal.throwIfAborted();
    badCells.value = "problem" in answer ? answer.badCells : {};
    if ("problem" in answer) throw new InputError(answer.problem);
    return {
      request: { sheets: answer.sheets, profile: inputs.profile, options: inputs.options },
      result: answer.result,
    };
  },
);

/** Null while there is none, and when it did not converge. */
export const fitResult = computed(() => {
  const result = fitJob.result.value?.result;
  return result?.converged ? result : null;
});

/** The fit of the sheets as they now stand, once it is ready. */
export async function latestFit(): Promise<Fit> {
  while (fitJob.progress.peek() !== null) await fitJob.idle();
  const fit = fitJob.result.peek();
  if (fit?.result.converged) return fit;
  throw new InputError(fitJob.problem.peek() ?? "The fit did not converge, so there is nothing to use.");
}

export function fitFigure(make: (result: FitResult) => Figure | null): HTMLElement {
  return figureCell(() => fitResult.value && make(fitResult.value));
}

export const SHEET_TYPES = ".csv,.tsv,.txt,.xlsx";

export async function uploadedSheet(upload: File): ReturnType<typeof FitTasks.decodeSheet> {
  checkFileSize(upload.size, upload.name);
  const sheet = await studyPool.run("decodeSheet", {
    bytes: new Uint8Array(await upload.arrayBuffer()),
    file: upload.name,
  });
  for (const { message } of sheet.notices ?? []) notify(message);
  return sheet;
}
