import { computed } from "@preact/signals-core";
import type { FitOptions, FitResult } from "../../calibration/fit/result.ts";
import type { Profile } from "../../calibration/profile/profile.ts";
import type { Sheet } from "../../calibration/sheet/row.ts";
import { InputError } from "../../engine/input-error.ts";
import type { Figure } from "../../reports/figure.ts";
import { browserPool } from "../pool/browser.ts";
import type * as FitTasks from "../pool/tasks/fit.ts";
import { profileState } from "./active-profile.ts";
import { figureCell } from "./figure-cell.ts";
import { liveJob } from "./job.ts";
import type { ProfileState } from "./profile-source.ts";
import { fitOptions, readingOf, sheetTexts } from "./work.ts";

export interface Fit {
  readonly request: { readonly sheets: Sheet[]; readonly profile: Profile; readonly options: FitOptions };
  /** The copy of the profile that the fit started from. */
  readonly basedOn: ProfileState;
  readonly result: FitResult;
}

export const fitPool = browserPool<typeof FitTasks>("fit");

/** The fit of the current sheets. Comparing flight models is slow, so it follows the first result. */
export const fitJob = liveJob(
  () => ({
    readings: sheetTexts.value.map(readingOf),
    options: fitOptions.value,
    basedOn: profileState.value,
  }),
  async ({ readings, options, basedOn }, { signal, progress }): Promise<Fit> => {
    const problems = readings.filter((reading) => reading instanceof Error);
    if (problems.length > 0) throw new InputError(problems.map(({ message }) => message).join("\n"));
    const request = { sheets: readings as Sheet[], profile: basedOn.profile, options };
    const quick = { ...request, options: { ...options, compareModels: false } };
    progress(0.5, { request, basedOn, result: await fitPool.run("fit", quick, { signal }) });
    return { request, basedOn, result: await fitPool.run("fit", request, { signal }) };
  },
);

/** Null while there is none, and when it did not converge. */
export const fitResult = computed(() => {
  const result = fitJob.result.value?.result;
  return result?.converged ? result : null;
});

export function fitFigure(make: (result: FitResult) => Figure | null): HTMLElement {
  return figureCell(() => fitResult.value && make(fitResult.value));
}
