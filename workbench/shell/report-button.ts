import { version } from "../../package.json";
import type { ReportInput } from "../../reports/report/input.ts";
import { download } from "./download.ts";
import { button } from "./inputs.ts";
import { fitJob, fitResult } from "./live-fit.ts";

/** `extras` adds what the page has worked out beyond the fit. */
export function reportButton(extras: () => Pick<ReportInput, "crossChecks" | "seed"> = () => ({})): Element {
  async function save(): Promise<void> {
    const fit = fitJob.result.value;
    if (fit === null) return;
    const { buildReport } = await import("../../reports/report/report.ts");
    const { profile, options } = fit.request;
    const report = buildReport({ result: fit.result, profile, options, version, document, ...extras() });
    download("calibration-report.html", report, "text/html");
  }
  return button("Download report", save, {
    disabled: () => fitResult.value === null || fitJob.progress.value !== null,
  });
}
