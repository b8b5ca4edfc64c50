import { signal } from "@preact/signals-core";
import type { FittedName } from "../../engine/constants.ts";
import { bootstrapFigure } from "../../reports/figures/diagnostics/bootstrap.ts";
import { contoursFigure } from "../../reports/figures/diagnostics/contours.ts";
import { profilesFigure } from "../../reports/figures/diagnostics/profiles.ts";
import { titleOf } from "../../reports/words.ts";
import { runBootstrap, runContours, runProfileIntervals } from "../../workbench/pool/cross-checks.ts";
import { controls, select, slider } from "../../workbench/shell/inputs.ts";
import { fitResult } from "../../workbench/shell/live-fit.ts";
import { reportButton } from "../../workbench/shell/report-button.ts";
import { onRequest } from "./on-request.ts";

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
const seed = signal(1);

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
    slider(replicates, { label: "Resampled sheets", min: 100, max: 2000, step: 100 }),
    slider(seed, { label: "Seed", min: 1, max: 100, step: 1 }),
  ),
  bootstrap.cell,
];

export const reportWithChecks = reportButton(() => ({
  crossChecks: {
    profileIntervals: profiles.job.result.value ?? undefined,
    contours: contours.job.result.value ?? undefined,
    bootstrap: bootstrap.job.result.value ?? undefined,
  },
  seed: bootstrap.job.result.value?.seed,
}));
