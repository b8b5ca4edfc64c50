/** The cells that every page with a fit shares: its options, its standing, and the ways to hand it on. */
import { effect, signal } from "@preact/signals-core";
import { updateProfile } from "../../calibration/profile/update.ts";
import type { FeltModel } from "../../engine/constants.ts";
import { listOf } from "../../engine/words.ts";
import { version } from "../../package.json";
import { html, type Content } from "../../reports/html.ts";
import type { ReportInput } from "../../reports/report/section.ts";
import { verdictOf } from "../../reports/verdict.ts";
import { browserPool } from "../pool/browser.ts";
import type * as EnvelopeTasks from "../pool/tasks/envelope.ts";
import { callout, live } from "./cells.ts";
import { download } from "./files.ts";
import { consent, writeProfile } from "./history-cells.ts";
import { button, checkbox, controls, linked, radio, slider, typingIn } from "./inputs.ts";
import { progressBar } from "./job.ts";
import { fitJob, fitOptions, fitResult, latestFit, setOptions } from "./live-fit.ts";
import { profile, shownStudy } from "./study.ts";

export function feltChoice(): Element {
  const own = (): FeltModel => profile.value.felt ?? "linear";
  const felt = linked(
    () => fitOptions.value.felt ?? own(),
    (chosen) => setOptions([["felt"], chosen === own() ? undefined : chosen]),
  );
  return radio(felt, "Felt", { linear: "Linear", power: "Stiffens" });
}

/** An option at its default is left out, so that it follows the profile. */
export function fitControls(): Element {
  const model = linked(
    () => fitOptions.value.model ?? profile.value.model,
    (chosen) => setOptions([["model"], chosen === profile.value.model ? undefined : chosen]),
  );
  const rulerPercent = linked(
    () => 100 * (fitOptions.value.rulerError ?? 0),
    (percent) => setOptions([["rulerError"], percent / 100 || undefined]),
  );
  const robust = linked(
    () => fitOptions.value.robust ?? false,
    (on) => setOptions([["robust"], on || undefined]),
  );
  return controls(
    radio(model, "Flight model", { vacuum: "Vacuum", air: "Air" }),
    feltChoice(),
    slider(rulerPercent, { label: "Ruler error, shared by a sheet (%)", min: 0, max: 5, step: 0.1 }),
    checkbox(robust, "Give outliers less weight"),
  );
}

export function disagreements(): Content {
  const found = fitJob.result.value?.result.warnings.filter(({ code }) => code === "sheets-disagree") ?? [];
  return found.length === 0
    ? null
    : callout(
        "warning",
        found.map(({ message }) => html`<p>${message}</p>`),
        "The sheets disagree",
      );
}

/** For a notebook that shows the fit: which sheets it is of, and how far to trust it. */
export function fitStatus(): Content {
  const summary = live(() => {
    const change = html`<a href="calibrate.html">Change the sheets in Calibrate.</a>`;
    if (fitJob.problem.value !== null) return callout("problem", [fitJob.problem.value, "\n", change]);
    const result = fitJob.result.value?.result;
    if (result === undefined) return null;
    const tone = !result.converged ? "problem" : result.restsOnReconstructed ? "warning" : "note";
    const files = listOf(
      result.sheets.map(({ file }) => file),
      4,
    );
    return [callout(tone, [verdictOf(result).headline, " ", change], `Fitted to ${files}`), disagreements()];
  });
  return [summary, progressBar(fitJob, "Fitting")];
}

/** A button that waits for the latest fit. It stays live meanwhile, because pressing it may be what enters the last cell. */
function fitButton(
  label: string,
  action: () => Promise<void>,
  { look, busyLabel = label }: { look?: "primary"; busyLabel?: string },
): HTMLButtonElement {
  const busy = signal(false);
  async function once(): Promise<void> {
    if (busy.value) return;
    busy.value = true;
    await action().finally(() => (busy.value = false));
  }
  const disabled = (): boolean =>
    fitResult.value === null && fitJob.progress.value === null && typingIn.value === null;
  const element = button(label, once, { look, disabled });
  effect(() => void (element.textContent = busy.value ? busyLabel : label));
  return element;
}

async function writeFit(): Promise<void> {
  const { request, result } = await latestFit();
  const { profile: next, downgrades, notes } = updateProfile(request.profile, result);
  const weaker = html`<ul>
    ${downgrades.map((sentence) => html`<li>${sentence}</li>`)}
  </ul>`;
  await writeProfile(request.profile, next, {
    what: "these constants",
    says: `writing the fit of ${listOf(
      result.sheets.map(({ file }) => file),
      3,
    )}`,
    warnings: [
      disagreements(),
      notes.map((note) => html`<p class="small">${note}</p>`),
      downgrades.length === 0
        ? null
        : callout(
            "warning",
            [weaker, consent("Overwrite the calibrated values")],
            "This replaces measured values with weaker ones",
          ),
    ],
  });
}

export function writeButton(): Element {
  return fitButton("Write to engine", writeFit, { look: "primary" });
}

const envelopePool = browserPool<typeof EnvelopeTasks>("envelope", 1);

/** `extras` adds what the page has worked out beyond the fit. */
export function reportButton(extras: () => Pick<ReportInput, "crossChecks"> = () => ({})): Element {
  async function save(): Promise<void> {
    const [{ buildReport }, { envelopeRequestOf }] = await Promise.all([
      import("../../reports/report/report.ts"),
      import("../../reports/report/sections/envelope.ts"),
    ]);
    const { request, result } = await latestFit();
    const [study, { profile, options }] = [shownStudy(), request];
    const input = { result, profile, options, version, study, seed: study.seed, ...extras() };
    const envelope = await envelopePool.run("sampleForReport", envelopeRequestOf(input));
    download("calibration-report.html", buildReport({ ...input, envelope, document }), "text/html");
  }
  return fitButton("Download report", save, { busyLabel: "Making the report…" });
}
