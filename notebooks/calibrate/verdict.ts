import { countOf } from "../../engine/words.ts";
import { verdictOf, warningsBeyondVerdict } from "../../reports/verdict.ts";
import { callout, disclosure } from "../../workbench/shell/cells.ts";
import { type Content, html } from "../../reports/html.ts";
import { fitJob } from "../../workbench/shell/live-fit.ts";

const MOST_WARNINGS_OPEN = 4;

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

/** What the table cannot say: why a constant is not determined, what to check, and what to measure next. */
export function findings(): Content {
  const result = fitJob.result.value?.result;
  if (result === undefined) return null;
  const shown = verdictOf(result).findings.filter(
    ({ topic }) => !["determined", "reconstructed", "check", "untouched"].includes(topic),
  );
  const notes = warningsBeyondVerdict(result).filter(
    ({ code }) => code !== "sheets-disagree" && code !== "steadiness-only",
  );
  const warnings = disclosure(
    `${countOf(notes.length, "note")} on this fit`,
    html`<ul class="small">
      ${notes.map(({ message }) => html`<li>${message}</li>`)}
    </ul>`,
  );
  warnings.open =
    notes.length <= MOST_WARNINGS_OPEN ||
    notes.some(({ code }) => code === "outlier" || code === "model-misfit");
  return [
    html`<dl class="findings">
      ${shown.map(({ heading, lines }) => html.fragment`<dt>${heading}</dt><dd>${lines.map((line) => html`<p>${line}</p>`)}</dd>`)}
    </dl>`,
    notes.length > 0 ? warnings : null,
  ];
}
