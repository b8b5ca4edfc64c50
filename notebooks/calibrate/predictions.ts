/** How well the study predicted rows before it fitted them, and a test on sheets that do not join it. */
import { computed, effect, signal } from "@preact/signals-core";
import { VERDICT_WORDS, type CheckResult } from "../../calibration/check/result.ts";
import type { CheckRecord } from "../../calibration/study/study.ts";
import { countOf, listOf } from "../../engine/words.ts";
import { formatDay } from "../../reports/figures/diagnostics/by-date.ts";
import { predictionsFigure } from "../../reports/figures/diagnostics/predictions.ts";
import { dataTable, html, type Content } from "../../reports/html.ts";
import { callout, disclosure, live, section } from "../../workbench/shell/cells.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { fileButton } from "../../workbench/shell/files.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { liveJob, progressBar } from "../../workbench/shell/job.ts";
import { fitPool, SHEET_TYPES, studyInputs, uploadedSheet } from "../../workbench/shell/live-fit.ts";
import { checkRecords } from "../../workbench/shell/scoring.ts";
import { study } from "../../workbench/shell/study.ts";

const TONES = { holds: "good", fails: "warning", "cannot-tell": "note" } as const;

/** Sheets that are tested and not added. */
const visitors = signal<readonly Awaited<ReturnType<typeof uploadedSheet>>[]>([]);
/** The id of an earlier record, to show in place of the latest. */
const chosen = signal<string | null>(null);

const trial = liveJob(
  () => (visitors.value.length === 0 ? null : { study: studyInputs.value, others: visitors.value }),
  async (input, { signal }): Promise<CheckResult | null> =>
    input && fitPool.run("checkSheets", input, { signal }),
);

const newest = computed(() => checkRecords.value.at(-1)?.id);
function show(id: string | null): void {
  chosen.value = id;
  visitors.value = [];
}
newest.subscribe(() => show(null));

const record = computed(() => checkRecords.value.find(({ id }) => id === (chosen.value ?? newest.value)));
const shown = computed(() => (visitors.value.length > 0 ? trial.result.value : (record.value ?? null)));

/** Lines are given where a sheet's rows came in more than one batch. */
function rowsOf({ files, spans, id }: CheckRecord): string {
  const [{ sheet, from, to }] = spans as [CheckRecord["spans"][number]];
  const isPart = study
    .peek()
    .checks.some((other) => other.id !== id && other.spans.some((span) => span.sheet === sheet));
  if (!isPart || spans.length > 1) return listOf(files, 3);
  return `${files[0]}, ${from === to ? `line ${from}` : `lines ${from} to ${to}`}`;
}

function verdictBox({ verdict, headline, subjects, warnings }: CheckResult, rows: string): Content {
  const notes = [
    ...subjects.filter((each) => each.verdict !== "holds" && !headline.includes(each.message)),
    // The sheets' own notices are given with the fit.
    ...warnings.filter(({ code }) =>
      ["seen-rows", "same-name", "outlier", "unscored-rows", "reconstructed-rows"].includes(code),
    ),
  ];
  const list = html`<ul>
    ${notes.map(({ message }) => html`<li>${message}</li>`)}
  </ul>`;
  return callout(
    TONES[verdict],
    [headline, notes.length > 0 ? list : null],
    `${VERDICT_WORDS[verdict]}: ${rows}`,
  );
}

function outcome(): Content {
  const visiting = visitors.value.map(({ file }) => file);
  if (visiting.length > 0) {
    if (trial.problem.value !== null) return callout("problem", trial.problem.value);
    return trial.result.value && verdictBox(trial.result.value, `${listOf(visiting, 3)}, not added`);
  }
  return record.value
    ? verdictBox(record.value, rowsOf(record.value))
    : html`<p class="small">Nothing has been scored yet. The next rows that you add will be.</p>`;
}

function recordTable(): Content {
  const rows = checkRecords.value
    .toReversed()
    .map((each) => [
      rowsOf(each),
      each.date === null ? "Undated" : formatDay(each.date),
      `${each.held} of ${each.count}`,
      VERDICT_WORDS[each.verdict],
      button("Show", () => show(each.id), { look: "quiet", name: `Show the score of ${rowsOf(each)}` }),
    ]);
  return dataTable("Scores", ["Rows", "Measured on", "Held", "Verdict", "Action"], rows);
}

/** One line for the top of the fit, so that a failed test is not missed. */
export function latestScore(): Content {
  const latest = checkRecords.value.at(-1);
  if (latest?.verdict !== "fails") return null;
  return html`<p class="small">
    The latest rows (${rowsOf(latest)}) were not what the earlier ones predicted.
    <a href="#did-the-predictions-hold">See their score.</a>
  </p>`;
}

export function predictionsSection(): Element {
  const history = disclosure("", live(recordTable));
  effect(() => {
    const { length } = checkRecords.value;
    history.hidden = length < 2;
    history.firstElementChild!.textContent = `All ${countOf(length, "score")} of this study`;
  });
  const choose = async (files: File[]): Promise<void> => {
    visitors.value = await Promise.all(files.map(uploadedSheet));
  };
  return section(
    "Did the predictions hold?",
    html`<p>
      Any model can be fitted to rows that it has seen. So when rows join this study, the earlier rows first
      predict them, and the score is kept. This is how you find out whether the engine is true of your winks.
    </p>`,
    live(outcome),
    figureCell(() => (shown.value?.predictions.length ? predictionsFigure(shown.value) : null)),
    history,
    buttons(
      fileButton({
        label: "Test a sheet without adding it…",
        accept: SHEET_TYPES,
        multiple: true,
        onFiles: choose,
      }),
      live(() =>
        visitors.value.length > 0
          ? button("Clear the test", () => (visitors.value = []), { look: "quiet" })
          : null,
      ),
    ),
    progressBar(trial, "Predicting"),
  );
}
