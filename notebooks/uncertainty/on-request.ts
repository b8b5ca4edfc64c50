import { effect, computed, untracked } from "@preact/signals-core";
import type { Figure } from "../../reports/figure.ts";
import type { CheckRun } from "../../workbench/pool/cross-checks.ts";
import { callout, live } from "../../workbench/shell/cells.ts";
import type { Content } from "../../reports/html.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { createJob, progressBar, type Job } from "../../workbench/shell/job.ts";
import { fitJob, fitPool, fitResult, type Fit } from "../../workbench/shell/live-fit.ts";

const request = computed(() => fitJob.result.value?.request);

/** A slow check of the current fit, behind a button. Its result goes when the fit changes, as it would then mislead. */
export function onRequest<Result>(
  action: string,
  work: (run: CheckRun, fit: Fit) => Promise<Result>,
  figure: (result: Result) => Figure | null,
): { job: Job<Result>; cell: Content } {
  const job = createJob<Result>();
  effect(() => {
    if (request.value !== undefined || fitJob.problem.value !== null) untracked(() => job.clear());
  });
  function start(): void {
    const fit = fitJob.result.value;
    if (fit !== null) job.start((context) => work({ ...context, pool: fitPool, request: fit.request }, fit));
  }
  const cell = [
    buttons(
      button(action, start, { disabled: () => fitResult.value === null }),
      progressBar(job, "Working", { cancellable: true }),
    ),
    live(() => (job.problem.value === null ? null : callout("problem", job.problem.value))),
    figureCell(() => (job.result.value === null ? null : figure(job.result.value))),
  ];
  return { job, cell };
}
