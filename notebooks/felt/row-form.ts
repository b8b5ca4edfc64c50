import { signal } from "@preact/signals-core";
import { QUANTITY_SPECS } from "../../calibration/sheet/quantities.ts";
import { readSheet } from "../../calibration/sheet/read-sheet.ts";
import type { Quantity, RowKind } from "../../calibration/sheet/row.ts";
import { writeCsv } from "../../calibration/text/csv-out.ts";
import { CellsError } from "../../calibration/text/problems.ts";
import { InputError } from "../../engine/input-error.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { capitalised } from "../../engine/words.ts";
import { button, buttons, controls, numberInput, select } from "../../workbench/shell/inputs.ts";
import { holdsRefusal, notify } from "../../workbench/shell/notify.ts";
import { addCsvRows, study } from "../../workbench/shell/study.ts";
import { mayLeaveExample } from "../calibrate/sheet-sources.ts";

const SHEET = "felt-tests.csv";

/** Takes one test's readings as a row of today's sheet. The last box empties, ready for a repeat of the same test. */
export function rowForm(
  kind: RowKind,
  labels: Partial<Record<Quantity, string>>,
  noun: string = kind,
): Element {
  const wink = signal<WinkSize>("large");
  const readings = Object.entries(labels).map(([quantity, label]) => {
    const { column, suffix, unit } = QUANTITY_SPECS[quantity as Quantity];
    return {
      header: `${column}_${suffix}`,
      label: `${label} (${unit.symbol})`,
      value: signal<number | undefined>(undefined),
    };
  });

  async function add(): Promise<void> {
    if (holdsRefusal(form)) return;
    const blank = readings.find(({ value }) => value.value === undefined);
    if (blank) throw new InputError(`Fill in “${blank.label}” first.`);
    const text = writeCsv([
      ["kind", "wink", ...readings.map(({ header }) => header)],
      [kind, wink.value, ...readings.map(({ value }) => value.value)],
    ]);
    checkRow(text);
    if (!(await mayLeaveExample())) return;
    notify(`Added a ${noun} to ${addCsvRows(SHEET, text)} in “${study.value.name}”.`);
    readings.at(-1)!.value.value = undefined;
  }

  const form = controls(
    readings.map(({ value, label }) => numberInput(value, { label, min: 0, placeholder: "your reading" })),
    select(wink, `Wink for the ${noun}`, { large: "Large", small: "Small" }),
    buttons(button(`Add this ${noun}`, add)),
  );
  form.classList.add("row-form");
  return form;
}

/** A row that the sheet's reader would refuse is refused here, before it can stop the fit. */
function checkRow(text: string): void {
  try {
    readSheet(text, SHEET);
  } catch (error) {
    throw error instanceof CellsError
      ? new InputError(error.problems.map(({ message }) => capitalised(message)).join("\n"))
      : error;
  }
}
