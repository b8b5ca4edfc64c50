import { computed, effect, signal, untracked } from "@preact/signals-core";
import { sort } from "d3";
import type { FittedName } from "../../engine/constants.ts";
import { titleOf } from "../../calibration/display.ts";
import {
  runBootstrap,
  runContours,
  runProfileIntervals,
  type CheckRun,
} from "../../workbench/pool/cross-checks.ts";
import {
  controls,
  select,
  slider,
  button,
  buttons,
  linked,
  type State,
} from "../../workbench/shell/inputs.ts";
import { fitResult, fitJob, fitPool, type Fit } from "../../workbench/shell/live-fit.ts";
import { reportButton } from "../../workbench/shell/fit-cells.ts";
import { constantsByRelevance } from "../../reports/verdict.ts";
import { callout, live } from "../../workbench/shell/cells.ts";
import type { Content } from "../../reports/html.ts";
import { createJob, progressBar, type Job } from "../../workbench/shell/job.ts";
import { set, study } from "../../workbench/shell/study.ts";

const request = computed(() => fitJob.result.value?.request);

/** A slow check of the current fit, behind a button. Its result goes when the fit changes, as it would then mislead. */
function onRequest<Result>(
  action: string,
  work: (run: CheckRun, fit: Fit) => Promise<Result>,
): { result: Job<Result>["result"]; controls: Content } {
  const job = createJob<Result>();
  effect(() => {
    if (request.value !== undefined || fitJob.problem.value !== null) untracked(() => job.clear());
  });
  function start(): void {
    const fit = fitJob.result.value;
    if (fit !== null) job.start((context) => work({ ...context, pool: fitPool, request: fit.request }, fit));
  }
  const shown = [
    buttons(
      button(action, start, { disabled: () => fitResult.value === null }),
      progressBar(job, "Working", { cancellable: true }),
    ),
    live(() => (job.problem.value === null ? null : callout("problem", job.problem.value))),
  ];
  return { result: job.result, controls: shown };
}

const PAIRABLE = [
  "feltStiffness",
  "feltExponent",
  "energyReturn",
  "squopOffset",
  "potOffset",
  "matRestitution",
  "matFriction",
  "dragCoefficient",
] as const satisfies FittedName[];
type Pairable = (typeof PAIRABLE)[number];

/** Those that the rows touch come first. */
const pairable = computed(() => {
  const { touched = [] } = fitResult.value ? constantsByRelevance(fitResult.value) : {};
  const inPlay = PAIRABLE.filter((name) => name !== "feltExponent" || fitResult.value?.names.includes(name));
  return sort(inPlay, (name) => !touched.includes(name));
});
const titles = (): [Pairable, string][] => pairable.value.map((name) => [name, titleOf(name)]);

/** Until the reader chooses, it is the one in this place. */
function axisChoice(place: number): State<Pairable> {
  const chosen = signal<Pairable | null>(null);
  return linked(
    () => pairable.value.find((name) => name === chosen.value) ?? pairable.value[place]!,
    (name) => (chosen.value = name),
  );
}

const [across, up] = [axisChoice(0), axisChoice(1)];
const replicates = signal(300);
const seed = linked(
  () => study.value.seed,
  (value) => set("a change to the seed", [[["seed"], value]], false),
);

const profiles = onRequest("Profile the constants", (run, { result }) => runProfileIntervals(run, result));
const contours = onRequest("Draw the contours", (run) => runContours(run, [[across.value, up.value]]));
const bootstrap = onRequest("Run the bootstrap", (run) => runBootstrap(run, seed.value, replicates.value));

/** Each is null until its check has been run. */
export const CHECKS = {
  profileIntervals: profiles.result,
  contours: contours.result,
  bootstrap: bootstrap.result,
};

export const profileControls = profiles.controls;
export const contourControls = [
  controls(select(across, "Across", titles), select(up, "Up", titles)),
  contours.controls,
];
export const bootstrapControls = [
  controls(
    slider(replicates, { label: "Resampled sheets", min: 100, max: 2000, step: 100, integer: true }),
    slider(seed, { label: "Seed", min: 1, max: 100, step: 1, integer: true }),
  ),
  bootstrap.controls,
];

export const reportWithChecks = reportButton(() => ({
  crossChecks: {
    profileIntervals: profiles.result.value ?? undefined,
    contours: contours.result.value ?? undefined,
    bootstrap: bootstrap.result.value ?? undefined,
  },
}));
