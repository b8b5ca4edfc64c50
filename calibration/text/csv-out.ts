import Papa from "papaparse";

export type CsvCell = string | number | null | undefined;

/** Apostrophes count too, so that text which already looks escaped survives the round trip. */
const FORMULA_START = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NEGATIVE_NUMBER = /^-\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$/i;

/** Drops the noise that a change of unit leaves in the last bits. */
const FIGURES = 15;

function cellText(cell: CsvCell): string {
  if (typeof cell === "number") return Number.isFinite(cell) ? String(Number(cell.toPrecision(FIGURES))) : "";
  if (cell == null) return "";
  return FORMULA_START.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
}

/** Undoes the writer's guard against formulas. */
export function unguard(cell: string): string {
  return cell.startsWith("'") && FORMULA_START.test(cell) ? cell.slice(1) : cell;
}

/**
 * The one CSV writer. Text that a spreadsheet would run as a formula gets a leading apostrophe,
 * which our readers take off again. Numbers stay numbers, and those that are not finite are blank.
 */
export function writeCsv(rows: readonly (readonly CsvCell[])[], delimiter = ","): string {
  const cells = rows.map((row) => row.map(cellText));
  // A spreadsheet may split at another delimiter than ours, and start a formula in mid-cell.
  const quotes = (cell: string): boolean => /[;\t]/.test(cell);
  return `${Papa.unparse(cells, { delimiter, newline: "\n", quotes })}\n`;
}
