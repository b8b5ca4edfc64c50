/** Which of the study's work goes into the fit: days, kinds of row, and sheets that were removed. */
import { computed, effect } from "@preact/signals-core";
import { groups } from "d3";
import { kindOf, ROW_KINDS, type RowKind } from "../../calibration/sheet/row.ts";
import { readTable } from "../../calibration/sheet/table.ts";
import { sheetPath } from "../../calibration/study/history.ts";
import type { StudySheet } from "../../calibration/study/study.ts";
import { writeCsv } from "../../calibration/text/csv-out.ts";
import { capitalised, countOf, listOf } from "../../engine/words.ts";
import { dataTable, html, type Content } from "../../reports/html.ts";
import { formatDay } from "../../reports/figures/diagnostics/by-date.ts";
import { disclosure, live } from "../../workbench/shell/cells.ts";
import { download } from "../../workbench/shell/files.ts";
import { button, checkbox, given } from "../../workbench/shell/inputs.ts";
import { fitJob } from "../../workbench/shell/live-fit.ts";
import { set, sheets, storeExamples, study } from "../../workbench/shell/study.ts";

const leftOutKinds = computed(() => study.value.leftOutKinds);
const storedSheets = computed(() => study.value.sheets);

/** Through the CSV writer, which keeps a spreadsheet from running a cell as a formula. */
export function downloadSheet({ file, text }: StudySheet): void {
  let csv: string;
  try {
    const { rows, delimiter } = readTable(text, file).grid;
    csv = writeCsv(
      rows.map(({ cells }) => cells),
      delimiter,
    );
  } catch {
    csv = writeCsv(text.split(/\r?\n/).map((line) => [line]));
  }
  download(file.replace(/(\.\w+)?$/, ".csv"), csv, "text/csv");
}

const verb = (isIn: boolean): string => (isIn ? "putting back" : "leaving out");

function dayBox([date, ofDay]: [string | null, StudySheet[]]): Content {
  const day = date === null ? "Undated" : formatDay(date);
  const choose = (isIn: boolean): void => {
    storeExamples();
    set(
      `${verb(isIn)} ${date === null ? "the undated sheets" : day}`,
      ofDay.map(({ id }) => [sheetPath(id, "leftOut"), !isIn || undefined]),
    );
  };
  const label = `${day}: ${listOf(
    ofDay.map(({ file }) => file),
    2,
  )}`;
  return checkbox(
    given(
      ofDay.some(({ leftOut }) => !leftOut),
      choose,
    ),
    label,
  );
}

function kindBox(kind: RowKind): Content {
  const choose = (isIn: boolean): void =>
    set(`${verb(isIn)} the ${kindOf(kind).plural}`, [[["leftOutKinds", kind], !isIn || undefined]]);
  return checkbox(given(!leftOutKinds.value[kind], choose), capitalised(kindOf(kind).plural));
}

/** Those that the study has, or all of them while a fit cannot say which. */
function kindsToOffer(): readonly RowKind[] {
  const rows = fitJob.result.value?.result.rows;
  return ROW_KINDS.filter(
    (kind) => leftOutKinds.value[kind] || (rows?.some(({ row }) => row.kind === kind) ?? true),
  );
}

/** As text, so that a new fit does not rebuild the boxes and take the focus. */
const offered = computed(() => kindsToOffer().join(" "));

export function poolingChoices(): Content {
  const days = live(() =>
    groups(sheets.value, ({ date }) => date)
      .sort(([first], [second]) => (first ?? "").localeCompare(second ?? ""))
      .map(dayBox),
  );
  const choices = disclosure(
    "",
    html`<div class="pooling">
      <fieldset>
        <legend>Days in the fit</legend>
        ${days}
      </fieldset>
      <fieldset>
        <legend>Kinds of row in the fit</legend>
        ${live(() => (offered.value.split(" ") as RowKind[]).map(kindBox))}
      </fieldset>
    </div>`,
  );
  effect(() => {
    const count = sheets.value.filter(({ leftOut }) => leftOut).length;
    const out = [
      ...(count > 0 ? [countOf(count, "sheet")] : []),
      ...ROW_KINDS.filter((kind) => leftOutKinds.value[kind]).map((kind) => `the ${kindOf(kind).plural}`),
    ];
    choices.firstElementChild!.textContent = `Leave out a day or a kind of row${out.length > 0 ? ` (now leaving out ${listOf(out)})` : ""}`;
  });
  return choices;
}

export function removedSheets(): Content {
  const removed = computed(() => storedSheets.value.filter((sheet) => sheet.removed));
  const row = (sheet: StudySheet): Content[] => [
    sheet.file,
    sheet.example ? "An example" : sheet.date === null ? "Undated" : formatDay(sheet.date),
    [
      button(
        "Bring back",
        () => set(`bringing back ${sheet.file}`, [[sheetPath(sheet.id, "removed"), undefined]]),
        { look: "quiet", name: `Bring back ${sheet.file}` },
      ),
      button("Download", () => downloadSheet(sheet), { look: "quiet", name: `Download ${sheet.file}` }),
    ],
  ];
  const list = disclosure(
    "",
    live(() => dataTable("Removed sheets", ["Sheet", "Measured on", "Actions"], removed.value.map(row))),
  );
  effect(() => {
    list.hidden = removed.value.length === 0;
    list.firstElementChild!.textContent = `Removed sheets (${removed.value.length})`;
  });
  return list;
}
