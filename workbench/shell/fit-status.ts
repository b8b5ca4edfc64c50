import { verdictOf } from "../../reports/verdict.ts";
import { listOf } from "../../engine/words.ts";
import { callout, live } from "./cells.ts";
import { type Content, html } from "../../reports/html.ts";
import { progressBar } from "./job.ts";
import { fitJob } from "./live-fit.ts";

/** For a notebook that shows the fit but does not edit it: which sheets it is of, and how far to trust it. */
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
    return callout(tone, [verdictOf(result).headline, " ", change], `Fitted to ${files}`);
  });
  return [summary, progressBar(fitJob, "Fitting")];
}
