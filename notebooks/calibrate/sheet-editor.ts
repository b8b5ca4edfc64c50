import { computed, effect, signal } from "@preact/signals-core";
import { countOf } from "../../engine/words.ts";
import { QUANTITIES, QUANTITY_SPECS } from "../../calibration/sheet/quantities.ts";
import { addColumn, readTable, setCell } from "../../calibration/sheet/table.ts";
import { writeCsv } from "../../calibration/text/csv-out.ts";
import { isFiller } from "../../calibration/text/grid.ts";
import { CellsError } from "../../calibration/text/problems.ts";
import { callout, live } from "../../workbench/shell/cells.ts";
import { type Content, html } from "../../reports/html.ts";
import { confirmed, attempt } from "../../workbench/shell/notify.ts";
import { download } from "../../workbench/shell/files.ts";
import { button, buttons, pager } from "../../workbench/shell/inputs.ts";
import { fitJob } from "../../workbench/shell/live-fit.ts";
import {
  canUndoSheets,
  editSheet,
  readingOf,
  replaceSheets,
  sheetTexts,
  undoSheets,
  type SheetText,
} from "../../workbench/shell/work.ts";
import { sheetGrid } from "./sheet-grid.ts";

const ROWS_A_PAGE = 10;

const chosenFile = signal("");
const open = computed(
  () => (sheetTexts.value.find(({ file }) => file === chosenFile.value) ?? sheetTexts.value[0]) as SheetText,
);

/** Null if an edit has left no table to show. The fit says why, and Undo brings it back. */
const table = computed(() => {
  try {
    return readTable(open.value.text, open.value.file);
  } catch {
    return null;
  }
});

const dataRows = computed(() => {
  if (table.value === null) return [];
  const { grid, firstDataRow } = table.value;
  const filled = grid.rows.flatMap((row, index) => (index >= firstDataRow && !isFiller(row) ? index : []));
  return [...filled, grid.rows.length];
});

const problems = computed(() => {
  const reading = readingOf(open.value);
  return reading instanceof CellsError ? reading.problems : [];
});

function hasBadCell(sheet: SheetText): boolean {
  const reading = readingOf(sheet);
  return reading instanceof CellsError && reading.problems.some(({ column }) => column !== null);
}

const fittedByLine = computed(() => {
  const rows = fitJob.result.value?.result.rows ?? [];
  return new Map(
    rows.filter(({ row }) => row.file === open.value.file).map((fitted) => [fitted.row.line, fitted]),
  );
});

const pages = pager(() => Math.ceil(dataRows.value.length / ROWS_A_PAGE), "rows");

/** A sheet that has just arrived is the one to show. */
function followNewSheets(): void {
  let known = sheetTexts.value.map(({ file }) => file);
  effect(() => {
    const files = sheetTexts.value.map(({ file }) => file);
    const arrived = files.find((file) => !known.includes(file));
    known = files;
    if (arrived !== undefined) choose(arrived);
  });
}

function choose(file: string): void {
  chosenFile.value = file;
  pages.turnTo(0);
}

function tabs(): Content {
  return buttons(
    sheetTexts.value.map(({ file }) => {
      const tab = button(file, () => choose(file));
      tab.className = "sheet-tab";
      tab.setAttribute("aria-pressed", String(file === open.value.file));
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
    </p>
    <label class="control"><span>Header</span>${header}</label>
    <datalist id="known-columns">
      ${[...known, "landing_height_mm", "note"].map((name) => html`<option value=${name}></option>`)}
    </datalist>
  </div>`;
  return (await confirmed(title, form, action)) ? header.value : null;
}

async function askForColumn(): Promise<void> {
  const header = await askForHeader("Add a column", "Add");
  if (header !== null && table.value) editSheet(open.value.file, addColumn(table.value, header));
}

async function renameColumn(column: number): Promise<void> {
  const old = table.value?.grid.rows[table.value.headerRow]?.cells[column];
  const header = await askForHeader("Rename the column", "Rename", old);
  if (header === null || table.value === null) return;
  editSheet(open.value.file, setCell(table.value, table.value.headerRow, column, header));
  document.querySelector<HTMLElement>(`.sheet-grid [data-column="${column}"]`)?.focus();
}

function startRow(): void {
  pages.turnTo(Math.floor((dataRows.value.length - 1) / ROWS_A_PAGE));
  document.querySelector<HTMLElement>(".sheet-grid tr:last-child input:enabled")?.focus();
}

function downloadOpenSheet(): void {
  const rows = table.value?.grid.rows.map(({ cells }) => cells) ?? [[open.value.text]];
  download(
    open.value.file.replace(/(\.\w+)?$/, ".csv"),
    writeCsv(rows, table.value?.grid.delimiter),
    "text/csv",
  );
}

function showFirstProblem(): void {
  choose([open.value, ...sheetTexts.value].find(hasBadCell)?.file ?? open.value.file);
  const line = problems.value[0]?.line;
  const position = dataRows.value.findIndex((row) => table.value?.grid.rows[row]?.line === line);
  pages.turnTo(Math.floor(Math.max(position, 0) / ROWS_A_PAGE));
  document.querySelector<HTMLElement>('.sheet-grid [aria-invalid="true"]')?.focus();
}

function problemReport(): Content {
  if (fitJob.problem.value === null) return null;
  if (dataRows.value.length === 1)
    return callout(
      "note",
      "Type your first shot in the row marked “new”. Its elevation, range and rotation are enough; leave blank what you did not measure.",
      "An empty sheet",
    );
  const goThere = button("Go to the first bad cell", showFirstProblem, { look: "quiet" });
  const title =
    problems.value.length > 0
      ? `${countOf(problems.value.length, "thing")} to mend before the fit can run`
      : "The fit cannot run";
  const retry = button("Try again", () => fitJob.retry(), { look: "quiet" });
  return callout(
    "problem",
    [fitJob.problem.value, "\n", sheetTexts.value.some(hasBadCell) ? goThere : retry],
    title,
  );
}

export function sheetEditor(): Content {
  const grid = sheetGrid(
    (text) => void attempt(() => editSheet(open.value.file, text)),
    (column) => void attempt(() => renameColumn(column)),
  );
  followNewSheets();
  effect(() => {
    grid.element.toggleAttribute("hidden", table.value === null);
    if (table.value === null) return;
    const rows = dataRows.value.slice(pages.page.value * ROWS_A_PAGE, (pages.page.value + 1) * ROWS_A_PAGE);
    grid.update({ table: table.value, rows, problems: problems.value, fitted: fittedByLine.value });
  });
  const quiet = { look: "quiet" } as const;
  return [
    live(tabs),
    grid.element,
    buttons(
      pages.element,
      button("Undo edit", undoSheets, { ...quiet, disabled: () => !canUndoSheets.value }),
      button("Add a row", startRow, quiet),
      button("Add a column…", askForColumn, quiet),
      button("Download sheet", downloadOpenSheet, quiet),
      button(
        "Remove sheet",
        () => replaceSheets(sheetTexts.value.filter((sheet) => sheet !== open.value)),
        quiet,
      ),
    ),
    live(problemReport),
  ];
}
