import type { FitResult } from "../../calibration/fit/result.ts";
import { countOf } from "../../engine/words.ts";
import { isAboutColumns } from "../../reports/group-tables.ts";
import { verdictOf, warningsBeyondVerdict } from "../../reports/verdict.ts";
import { callout, disclosure } from "../../workbench/shell/cells.ts";
import { type Content, html } from "../../reports/html.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { fitJob, setOptions } from "../../workbench/shell/live-fit.ts";

const MOST_WARNINGS_OPEN = 4;
/** These open the notes however many there are. */
const SERIOUS = ["outlier", "model-misfit", "better-model", "group-effect"];
/** The page gives these a place of their own. */
const SAID_ELSEWHERE = ["sheets-disagree", "steadiness-only"];

export function headline(): Content {
  const result = fitJob.result.value?.result;
  if (result === undefined)
    return fitJob.problem.value === null ? null : callout("note", "See the problem above.", "No fit yet");
  const verdict = verdictOf(result);
  if (!result.converged) return callout("problem", verdict.headline);
  const invented = verdict.findings.find(({ topic }) => topic === "reconstructed");
  const learnt =
    Boolean(result.hand?.message) || verdict.findings.some(({ topic }) => topic === "determined");
  return callout(
    learnt && !invented ? "good" : "warning",
    invented?.lines.join(" ") ?? null,
    verdict.headline,
  );
}

/** A button for each law that the rows clearly prefer to the one that was fitted. */
function betterLaws({ engine, modelComparison: flight, feltComparison: felt }: FitResult): Content {
  const offers = [
    flight?.decisive && flight.preferred === "air" && engine.model !== "air"
      ? button("Fit with air", () => setOptions([["model"], "air"]))
      : [],
    felt?.decisive && felt.preferred === "power" && engine.felt !== "power"
      ? button("Fit with felt that stiffens", () => setOptions([["felt"], "power"]))
      : [],
  ].flat();
  return offers.length > 0 ? buttons(offers) : null;
}

/** What the table cannot say: why a constant is not determined, what to check, and what to measure next. */
export function findings(): Content {
  const result = fitJob.result.value?.result;
  if (result === undefined) return null;
  const shown = verdictOf(result).findings.filter(
    ({ topic }) => !["determined", "reconstructed", "check", "untouched"].includes(topic),
  );
  const notes = warningsBeyondVerdict(result).filter(
    (warning) =>
      !SAID_ELSEWHERE.includes(warning.code) && (warning.code === "group-effect" || !isAboutColumns(warning)),
  );
  const warnings = disclosure(
    `${countOf(notes.length, "note")} on this fit`,
    html`<ul class="small">
      ${notes.map(({ message }) => html`<li>${message}</li>`)}
    </ul>`,
  );
  warnings.open = notes.length <= MOST_WARNINGS_OPEN || notes.some(({ code }) => SERIOUS.includes(code));
  return [
    html`<dl class="findings">
      ${shown.map(({ heading, lines }) => html.fragment`<dt>${heading}</dt><dd>${lines.map((line) => html`<p>${line}</p>`)}</dd>`)}
    </dl>`,
    notes.length > 0 ? warnings : null,
    betterLaws(result),
  ];
}
