import { effect, signal } from "@preact/signals-core";
import { version } from "../../package.json";
import type { ReportInput } from "../../reports/report/section.ts";
import { browserPool } from "../pool/browser.ts";
import type * as EnvelopeTasks from "../pool/tasks/envelope.ts";
import { download } from "./files.ts";
import { button } from "./inputs.ts";
import { fitJob, fitResult } from "./live-fit.ts";
import { usingBundled } from "./work.ts";

const envelopePool = browserPool<typeof EnvelopeTasks>("envelope", 1);

/** `extras` adds what the page has worked out beyond the fit. */
export function reportButton(extras: () => Pick<ReportInput, "crossChecks" | "seed"> = () => ({})): Element {
  async function save(): Promise<void> {
    const fit = fitJob.result.value;
    if (fit === null) return;
    const [{ buildReport }, { envelopeRequestOf }] = await Promise.all([
      import("../../reports/report/report.ts"),
      import("../../reports/report/sections/envelope.ts"),
    ]);
    const { profile, options } = fit.request;
    const input = { result: fit.result, profile, options, version, bundled: usingBundled.value, ...extras() };
    const envelope = await envelopePool.run("sampleForReport", envelopeRequestOf(input));
    const report = buildReport({ ...input, envelope, document });
    download("calibration-report.html", report, "text/html");
  }
  /** The report's shots take a few seconds to play. */
  const saving = signal(false);
  async function saveOnce(): Promise<void> {
    if (saving.value) return;
    saving.value = true;
    await save().finally(() => (saving.value = false));
  }
  const element = button("Download report", saveOnce, {
    disabled: () => fitResult.value === null || fitJob.progress.value !== null,
  });
  effect(() => void (element.textContent = saving.value ? "Making the report…" : "Download report"));
  return element;
}
