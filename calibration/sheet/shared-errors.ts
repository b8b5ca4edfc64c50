/** The cell that says what errors a row shares with its batch: "scale: speed +0.021 m/s; roll: elevation -0.3 deg". */
import { group } from "d3";
import { quote } from "../text/problems.ts";
import { readCell } from "./read-values.ts";
import type { Refusal } from "./row-cells.ts";
import { QUANTITIES, QUANTITY_SPECS } from "./quantities.ts";
import type { Quantity, Row } from "./row.ts";

export type Shifts = Partial<Record<Quantity, Record<string, number>>>;

/** Far more than a camera has, and few enough that a sheet cannot make the fit crawl. */
const MOST_ERRORS = 20;
const FIGURES = 4;
/** The text is ours, so it has decimal points whatever a spreadsheet has done to the other cells. */
const POINTS = { decimalMark: ".", thousandsMark: null } as const;

export function writeSharedErrors({ measured }: Row): string | undefined {
  const shifts = QUANTITIES.flatMap((quantity) => {
    const { column, unit, suffix } = QUANTITY_SPECS[quantity];
    return Object.entries(measured[quantity]?.shared ?? {}).flatMap(([name, shift]) => {
      const shown = Number((shift / unit.size).toPrecision(FIGURES));
      return shown === 0
        ? []
        : { name, words: `${column} ${shown > 0 ? "+" : ""}${shown} ${suffix.replace("_", "/")}` };
    });
  });
  const errors = Array.from(
    group(shifts, ({ name }) => name),
    ([name, its]) => `${name}: ${its.map(({ words }) => words).join(" & ")}`,
  );
  return errors.length === 0 ? undefined : errors.join("; ");
}

export function readSharedErrors(cell: string): Shifts | Refusal {
  const refusal = {
    problem: `${quote(cell)} is not a list of shared errors, such as "scale: speed +0.02 m/s". Measure the rows again, or clear the cell.`,
  };
  const errors = cell.split(";");
  if (errors.length > MOST_ERRORS) return refusal;
  const shifts: Partial<Record<Quantity, [string, number][]>> = {};
  for (const error of errors) {
    const [name = "", list = "", extra] = error.toLowerCase().split(":");
    for (const item of list.split("&")) {
      const [column, ...amount] = item.trim().split(/\s+/);
      const quantity = QUANTITIES.find((each) => QUANTITY_SPECS[each].column === column);
      if (quantity === undefined || extra !== undefined) return refusal;
      const reading = readCell(amount.join(" "), QUANTITY_SPECS[quantity].dimension, POINTS);
      if ("problem" in reading || typeof reading.value.unit !== "number") return refusal;
      (shifts[quantity] ??= []).push([name.trim(), reading.value.number * reading.value.unit]);
    }
  }
  return Object.fromEntries(
    Object.entries(shifts).map(([quantity, named]) => [quantity, Object.fromEntries(named)]),
  );
}
