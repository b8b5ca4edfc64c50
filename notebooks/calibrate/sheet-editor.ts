import { computed, effect, signal } from "@preact/signals-core";
import { QUANTITIES, QUANTITY_SPECS } from "../../calibration/sheet/quantities.ts";
import { rowName, type Action } from "../../calibration/study/edits.ts";
import { sheetPath } from "../../calibration/study/history.ts";
import { filledRows, linesOf, openSheet, rowsAt } from "../../calibration/study/sheet-text.ts";
import { pooledSheets, type StudySheet } from "../../calibration/study/study.ts";
import { countOf } from "../../engine/words.ts";
import { html, type Content } from "../../reports/html.ts";
import { callout, live } from "../../workbench/shell/cells.ts";
import { undoEditButtons } from "../../workbench/shell/history-cells.ts";
import { button, buttons, checkbox, linked, pager, textInput } from "../../workbench/shell/inputs.ts";
import { badCells, fitJob } from "../../workbench/shell/live-fit.ts";
import { attempt, confirmed } from "../../workbench/shell/notify.ts";
import { TAB } from "../../workbench/shell/stores/start.ts";
import { edit, set, sheets, storeExamples, study } from "../../workbench/shell/study.ts";
import { downloadSheet, poolingChoices, removedSheets } from "./pooling.ts";
import { sheetGrid } from "./sheet-grid.ts";

const ROWS_A_PAGE = 10;

const chosenId = signal("");
const open = computed(() => sheets.value.find(({ id }) => id === chosenId.value) ?? sheets.value[0]);
const openText = computed(() => open.value?.text);
const openFile = computed(() => open.value?.file);

/** Null if there is no sheet, or an edit has left no table to show. The fit says why, and Undo brings it back. */
const opened = computed(() => {
  try {
    return openSheet(openText.value ?? "", openFile.value ?? "");
  } catch {
    return null;
  }
});

/** The last is the blank row that adds a row. */
const dataRows = computed(() =>
  opened.value === null ? [] : [...filledRows(opened.value), opened.value.rows.length],
);
const problems = computed(() => badCells.value[open.value?.id ?? ""] ?? []);

function hasBadCell({ id }: StudySheet): boolean {
  return badCells.value[id]?.some(({ column }) => column !== null) ?? false;
}

const fittedByLine = computed(() => {
  const rows = fitJob.result.value?.result.rows ?? [];
  return new Map(
    rows.filter(({ row }) => row.file === openFile.value).map((fitted) => [fitted.row.line, fitted]),
  );
});

const pages = pager(() => Math.ceil(dataRows.value.length / ROWS_A_PAGE), "rows");

function choose(id: string): void {
  chosenId.value = id;
  pages.turnTo(0);
}

/** A sheet that this tab has just brought in is the one to show. One from another tab must not interrupt the typing here. */
function followNewSheets(): void {
  let known = sheets.peek();
  chosenId.value = known[0]?.id ?? "";
  sheets.subscribe((now) => {
    const arrived = now.find(({ id }) => !known.some((sheet) => sheet.id === id));
    known = now;
    if (arrived !== undefined && study.value.history.at(-1)?.by === TAB) choose(arrived.id);
  });
}

function editSheet(action: Action): void {
  storeExamples();
  edit(action);
}

function setOnOpenSheet(
  says: (file: string) => string,
  field: "date" | "leftOut" | "removed",
  value: unknown,
): void {
  const sheet = open.value;
  if (sheet === undefined) return;
  storeExamples();
  set(says(sheet.file), [[sheetPath(sheet.id, field), value]]);
}

/** Names the cell now, so that what is typed goes to it whatever other tabs do meanwhile. */
function cellWriter(row: number, column: number | null): (value: string) => void {
  const { head, rows } = opened.value!;
  const sheet = open.value!.id;
  const header = column === null ? "exclude" : (head.columns[column]?.header ?? "");
  const named = row < rows.length ? rowName(study.value, sheet, row) : null;
  return (value) =>
    void attempt(() => editSheet({ type: "set-cell", sheet, row: named, column, header, value }));
}

function tabs(): Content {
  const pooled = pooledSheets({ sheets: [...sheets.value] });
  const byDate = sheets.value.toSorted((first, second) =>
    (first.date ?? "").localeCompare(second.date ?? ""),
  );
  return buttons(
    byDate.map((sheet) => {
      const tab = button(sheet.file, () => choose(sheet.id));
      tab.className = pooled.includes(sheet) ? "sheet-tab" : "sheet-tab left-out";
      tab.title = pooled.includes(sheet) ? "" : "Left out of the fit";
      tab.setAttribute("aria-pressed", String(sheet === open.value));
      return tab;
    }),
  );
}

/** Null if the user thinks better of it. */
async function askForHeader(title: string, action: string, initial = ""): Promise<string | null> {
  const known = QUANTITIES.map((name) =>
    [QUANTITY_SPECS[name].column, QUANTITY_SPECS[name].suffix].join("_"),
  );
  const header = html<HTMLInputElement>`<input type="text" list="known-columns" value=${initial} required />`;
  const form = html`<div>
    <p>
      Name a quantity with its unit, such as <code>apex_mm</code>, or its error, such as <code>apex_sd</code>.
      Shots that share a <code>series</code> were meant to be the same shot. Any other header, such as
      <code>player</code>, is a column of your own, to group or plot by.
    </p>
    <label class="control"><span>Header</span>${header}</label>
    <datalist id="known-columns">
      ${[...known, "landing_height_mm", "target", "attempts", "successes", "series", "squidger", "player", "note"].map((name) => html`<option value=${name}></option>`)}
    </datalist>
  </div>`;
  return (await confirmed(title, form, action)) ? header.value : null;
}

async function askForColumn(): Promise<void> {
  const sheet = open.value!.id;
  const header = await askForHeader("Add a column", "Add");
  if (header !== null) editSheet({ type: "add-column", sheet, header });
}

async function renameColumn(column: number): Promise<void> {
  const { grid, headerRow } = opened.value!.head;
  const write = cellWriter(headerRow, column);
  const header = await askForHeader("Rename the column", "Rename", grid.rows[headerRow]?.cells[column]);
  if (header === null) return;
  write(header);
  document.querySelector<HTMLElement>(`.sheet-grid [data-column="${column}"]`)?.focus();
}

function startRow(): void {
  pages.turnTo(Math.floor((dataRows.value.length - 1) / ROWS_A_PAGE));
  document.querySelector<HTMLElement>(".sheet-grid tr:last-child input:enabled")?.focus();
}

function showFirstProblem(): void {
  const sheet = [open.value!, ...sheets.value].find(hasBadCell);
  if (sheet !== undefined) choose(sheet.id);
  if (opened.value === null) return;
  const lines = linesOf(opened.value);
  const position = dataRows.value.findIndex((row) => lines[row] === problems.value[0]?.line);
  pages.turnTo(Math.floor(Math.max(position, 0) / ROWS_A_PAGE));
  document.querySelector<HTMLElement>('.sheet-grid [aria-invalid="true"]')?.focus();
}

function howToBegin(): string {
  const has = (field: string): boolean =>
    opened.value!.head.columns.some((column) => column.role !== "ignored" && column.field === field);
  if (has("attempts"))
    return "Type your first tally in the row marked “new”: the distance from the wink’s centre to the target’s, how many you tried, and how many you made.";
  if (has("rest"))
    return "Play one shot at a spot many times, and type each in the row marked “new”: the distance to the spot, how far along the wink stopped, and how far to the left (or to the right, with a minus sign).";
  return "Type your first shot in the row marked “new”. Its elevation, range and rotation are enough; leave blank what you did not measure.";
}

function problemReport(): Content {
  if (fitJob.problem.value === null) return null;
  if (open.value === undefined) return callout("note", fitJob.problem.value, "Nothing to fit");
  if (dataRows.value.length === 1) return callout("note", howToBegin(), "An empty sheet");
  const goThere = button("Go to the first bad cell", showFirstProblem, { look: "quiet" });
  const title =
    problems.value.length > 0
      ? `${countOf(problems.value.length, "thing")} to mend before the fit can run`
      : "The fit cannot run";
  const retry = button("Try again", () => fitJob.retry(), { look: "quiet" });
  return callout(
    "problem",
    [fitJob.problem.value, "\n", sheets.value.some(hasBadCell) ? goThere : retry],
    title,
  );
}

function sheetFacts(): HTMLElement {
  const date = linked(
    () => open.value?.date ?? "",
    (day) =>
      setOnOpenSheet(
        (file) => (day ? `dating ${file} ${day}` : `clearing the date of ${file}`),
        "date",
        day || null,
      ),
  );
  const leftOut = linked(
    () => open.value?.leftOut ?? false,
    (out) =>
      setOnOpenSheet(
        (file) => (out ? `leaving out ${file}` : `putting ${file} back in`),
        "leftOut",
        out || undefined,
      ),
  );
  return html`<div class="sheet-facts">
    ${textInput(date, "Measured on", "date")}${checkbox(leftOut, "Leave this sheet out of the fit")}
  </div>`;
}

export function sheetEditor(): Content {
  const grid = sheetGrid(cellWriter, (column) => void attempt(() => renameColumn(column)));
  followNewSheets();
  const quiet = { look: "quiet" } as const;
  const inTable = { ...quiet, disabled: () => opened.value === null };
  const editor = html`<div>
    ${live(tabs)}${sheetFacts()}${grid.element}
    ${buttons(
      pages.element,
      button("Add a row", startRow, inTable),
      button("Add a column…", askForColumn, inTable),
      button("Download sheet", () => downloadSheet(open.value!), quiet),
      button("Remove sheet", () => setOnOpenSheet((file) => `removing ${file}`, "removed", true), quiet),
    )}
  </div>`;
  effect(() => {
    editor.hidden = open.value === undefined;
    grid.element.toggleAttribute("hidden", opened.value === null);
    if (opened.value === null) return;
    const shown = dataRows.value.slice(pages.page.value * ROWS_A_PAGE, (pages.page.value + 1) * ROWS_A_PAGE);
    grid.update({
      table: opened.value.head,
      rows: rowsAt(opened.value, shown),
      problems: problems.value,
      fitted: fittedByLine.value,
    });
  });
  return [editor, undoEditButtons(), live(problemReport), poolingChoices(), removedSheets()];
}
