import { filledWidth } from "../../text/grid.ts";
import { plainCharacters } from "../../text/number.ts";
import { CellsError } from "../../text/problems.ts";
import type { TrackTable } from "./tables.ts";

const SAMPLED_ROWS = 200;
const WHOLE_PART = /^[+-]?\d+$/;
const DECIMALS_WITH_EXPONENT = /^\d+e[+-]?\d+$/i;

/** Tracker, in a language with decimal commas, will also put commas between the cells. */
export function rejoinDecimals(table: TrackTable, file: string): TrackTable {
  const sample = table.rows.slice(0, SAMPLED_ROWS).map(({ cells }) => cells.map(plainCharacters));
  const hasPoint = sample.some((cells) => cells.some((cell) => /[.,]/.test(cell)));
  const hasExponents = sample.some((cells) => cells.some((cell) => DECIMALS_WITH_EXPONENT.test(cell)));
  const isNamed = table.columns.some(({ header }) => header !== "");
  const isTooWide = sample.some((cells) => filledWidth(cells) > table.columns.length);
  if (hasPoint || !(isNamed ? isTooWide : hasExponents)) return table;
  const decimals = hasExponents ? DECIMALS_WITH_EXPONENT : /^\d+$/;
  const rows = table.rows.map(({ line, cells }) => {
    const joined: string[] = [];
    for (const cell of cells.map(plainCharacters)) {
      if (decimals.test(cell) && WHOLE_PART.test(joined.at(-1) ?? "")) joined.push(`${joined.pop()}.${cell}`);
      else joined.push(cell);
    }
    // Without exponents, a whole number could be paired with its neighbour unnoticed.
    if (hasExponents || !joined.some((cell) => WHOLE_PART.test(cell))) return { line, cells: joined };
    const message =
      "the comma is both delimiter and decimal mark, and the cells cannot be told apart. Export with tabs or semicolons.";
    throw new CellsError(file, [{ line, column: null, value: cells.join(","), message }]);
  });
  const width = rows.reduce((most, { cells }) => Math.max(most, filledWidth(cells)), 0);
  return { ...table, rows, columns: isNamed ? table.columns : table.columns.slice(0, width) };
}
