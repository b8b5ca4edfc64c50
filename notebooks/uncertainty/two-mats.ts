import { z } from "zod";
import type { SheetComparison } from "../../calibration/fit/result.ts";
import { comparisonFigure } from "../../reports/figures/diagnostics/comparison.ts";
import { callout, live } from "../../workbench/shell/cells.ts";
import type { Content } from "../../reports/html.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { dropZone } from "../../workbench/shell/files.ts";
import { button } from "../../workbench/shell/inputs.ts";
import { liveJob, progressBar } from "../../workbench/shell/job.ts";
import { fitJob, fitPool, SHEET_TYPES, uploadedSheet } from "../../workbench/shell/live-fit.ts";
import { savedSignal } from "../../workbench/shell/study.ts";

const others = savedSignal(
  "other-mat",
  "the other mat’s sheets",
  z.array(z.object({ file: z.string(), text: z.string() })),
  [],
);

const job = liveJob(
  () => ({ request: fitJob.result.value?.request, texts: others.value }),
  async ({ request, texts }, { signal }): Promise<SheetComparison | null> => {
    if (request === undefined || texts.length === 0) return null;
    return fitPool.run("compareMats", { request, others: texts }, { signal });
  },
);

export const comparison = job.result;

export const twoMatsCell: Content = [
  dropZone(
    {
      label: "Choose the other sheets…",
      accept: SHEET_TYPES,
      multiple: true,
      onFiles: async (files) => (others.value = await Promise.all(files.map(uploadedSheet))),
    },
    "Drop the other mat’s sheets here. They are fitted on their own, and never mixed with yours. No constant is fixed in either fit.",
    button("Clear", () => (others.value = []), { disabled: () => others.value.length === 0 }),
  ),
  progressBar(job, "Fitting both"),
  live(() => {
    if (job.problem.value !== null) return callout("problem", job.problem.value);
    return comparison.value && callout("note", comparison.value.message, "The two mats");
  }),
  figureCell(() => (comparison.value?.differences.length ? comparisonFigure(comparison.value) : null)),
];
