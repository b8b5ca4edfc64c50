import { signal } from "@preact/signals-core";
import type { FittedName } from "../../engine/constants.ts";
import { bootstrapFigure } from "../../reports/figures/diagnostics/bootstrap.ts";
import { contoursFigure } from "../../reports/figures/diagnostics/contours.ts";
import { profilesFigure } from "../../reports/figures/diagnostics/profiles.ts";
import { titleOf } from "../../calibration/display.ts";
import {
  runBootstrap,
  runContours,
  runProfileIntervals,
  type CheckRun,
} from "../../workbench/pool/cross-checks.ts";
import { controls, select, slider, button, buttons, linked } from "../../workbench/shell/inputs.ts";
import { fitResult, fitJob, fitPool, type Fit } from "../../workbench/shell/live-fit.ts";
import { reportButton } from "../../workbench/shell/fit-cells.ts";
import { effect, computed, untracked } from "@preact/signals-core";
import type { Figure } from "../../reports/figure.ts";
import { callout, live } from "../../workbench/shell/cells.ts";
import type { Content } from "../../reports/html.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { createJob, progressBar, type Job } from "../../workbench/shell/job.ts";
import { set, study } from "../../workbench/shell/study.ts";

const request = computed(() => fitJob.result.value?.request);

/** A slow check of the current fit, behind a button. Its result goes when the fit changes, as it would then mislead. */
function onRequest<Result>(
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

const PAIRABLE = [
  "squopOffset",
  "potOffset",
  "feltStiffness",
  "energyReturn",
  "matRestitution",
  "matFriction",
  "dragCoefficient",
] as const satisfies FittedName[];
type Pairable = (typeof PAIRABLE)[number];
const titles = Object.fromEntries(PAIRABLE.map((name) => [name, titleOf(name)])) as Record<Pairable, string>;

const across = signal<Pairable>("feltStiffness");
const up = signal<Pairable>("energyReturn");
const replicates = signal(300);
const seed = linked(
  () => study.value.seed,
  (value) => set("a change to the seed", [[["seed"], value]], false),
);

const profiles = onRequest(
  "Profile the constants",
  (run, { result }) => runProfileIntervals(run, result),
  profilesFigure,
);
const contours = onRequest(
  "Draw the contours",
  (run) => runContours(run, [[across.value, up.value]]),
  contoursFigure,
);
const bootstrap = onRequest(
  "Run the bootstrap",
  (run) => runBootstrap(run, seed.value, replicates.value),
  (result) =>
    fitResult.value && bootstrapFigure(fitResult.value, result, profiles.job.result.value ?? undefined),
);

export const profileCell = profiles.cell;
export const contourCell = [
  controls(select(across, "Across", titles), select(up, "Up", titles)),
  contours.cell,
];
export const bootstrapCell = [
  controls(
    slider(replicates, { label: "Resampled sheets", min: 100, max: 2000, step: 100, integer: true }),
    slider(seed, { label: "Seed", min: 1, max: 100, step: 1, integer: true }),
  ),
  bootstrap.cell,
];

export const reportWithChecks = reportButton(() => ({
  crossChecks: {
    profileIntervals: profiles.job.result.value ?? undefined,
    contours: contours.job.result.value ?? undefined,
    bootstrap: bootstrap.job.result.value ?? undefined,
  },
}));
