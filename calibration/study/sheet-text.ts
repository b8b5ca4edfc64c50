/** Reads and changes a few rows of a sheet without parsing the rest, so that a long sheet is as quick to edit as a short one. */
import { findHeader, headerScore } from "../sheet/columns.ts";
import { readTable, type SheetTable } from "../sheet/table.ts";
import { writeCsv } from "../text/csv-out.ts";
import { filledWidth, gridText, isFiller, readGrid, type GridRow } from "../text/grid.ts";

/** The header and the delimiter are looked for in the first 200 rows, and a row of units may follow them. */
const HEAD_ROWS = 202;
/** Enough where the first line is a header, and much quicker. */
const USUAL_HEAD_ROWS = 4;

export interface SheetText {
  /** The sheet's own, or the same cells written so that each row can be edited alone. */
  readonly text: string;
  /** The first rows only, for the header, the columns and the delimiter. */
  readonly head: SheetTable;
  /** The text of every row, titles and empty ones too. */
  readonly rows: readonly string[];
}

export type NumberedRow = GridRow & { readonly row: number };

/** Throws when there is no table to show. */
export function openSheet(source: string, file: string): SheetText {
  const lines = linesIn(source);
  const top = lines.slice(0, isHeader(lines[0] ?? "") ? USUAL_HEAD_ROWS : HEAD_ROWS);
  const hasDittos = source.includes('"') && /(^|[,;\t|]) *" *([,;\t|]|$)/m.test(source);
  const head = readTable(hasDittos || top.some(hasOddQuotes) ? source : top.join("\n"), file);
  // A row parted by spaces cannot hold an empty cell, and one with ditto marks cannot be read alone.
  const text = hasDittos || head.grid.delimiter === " " ? gridText(readTable(source, file).grid) : source;
  const tidied = text === source ? head : readTable(text, file);
  return { text, head: tidied, rows: splitRows(text, tidied.grid.delimiter) };
}

function isHeader(line: string): boolean {
  const cells = line.split(/[,;\t]/);
  return findHeader([{ line: 1, cells }]) === 0 && headerScore({ line: 1, cells }) >= 2;
}

function linesIn(text: string): string[] {
  const lines = text.split(/\r*\n|\r/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

const hasOddQuotes = (line: string): boolean => line.split('"').length % 2 === 0;

function gridRows(text: string, delimiter: string): readonly GridRow[] {
  return readGrid(`sep=${delimiter}\n${text}`, "The sheet", () => 0).rows.slice(1);
}

/** A row is a line, unless a quoted cell may hold a line break. Then the parser says where each row starts. */
function splitRows(text: string, delimiter: string): string[] {
  const lines = linesIn(text);
  if (!text.includes('"') || !lines.some(hasOddQuotes)) return lines;
  const starts = gridRows(text, delimiter).map(({ line }) => line - 2);
  return starts.map((start, row) => lines.slice(start, starts[row + 1]).join("\n"));
}

export function cellsOf(row: string, delimiter: string): readonly string[] {
  return gridRows(row, delimiter)[0]?.cells ?? [];
}

/** The line on which each row starts. */
export function linesOf({ rows }: SheetText): number[] {
  let next = 1;
  return rows.map((row) => {
    const line = next;
    next += row.includes("\n") ? row.split("\n").length : 1;
    return line;
  });
}

/** A row past the end has no cells, and line 0. */
export function rowsAt(sheet: SheetText, wanted: readonly number[]): NumberedRow[] {
  const lines = linesOf(sheet);
  return wanted.map((row) => ({
    row,
    line: lines[row] ?? 0,
    cells: cellsOf(sheet.rows[row] ?? "", sheet.head.grid.delimiter),
  }));
}

/** The rows under the header that hold anything. */
export function filledRows({ head, rows }: SheetText): number[] {
  const isFilled = (row: string): boolean =>
    /^[^`]*\w/.test(row) || !isFiller({ line: 0, cells: cellsOf(row, head.grid.delimiter) });
  return [...rows.keys()].filter((row) => row >= head.firstDataRow && isFilled(rows[row]!));
}

/** Beyond any stray cell, which must not pass for a value of a new column. */
export function firstFreeColumn({ head, rows }: SheetText): number {
  const { delimiter } = head.grid;
  return rows
    .slice(head.headerRow)
    .reduce(
      (width, row) =>
        row.split(delimiter).length > width ? Math.max(width, filledWidth(cellsOf(row, delimiter))) : width,
      head.columns.length,
    );
}

/** The text with the cells of one row changed, and every other row as it was. The row after the last is added. */
export function withRow(
  text: string,
  delimiter: string,
  row: number,
  change: (cells: string[]) => void,
): string {
  const rows = splitRows(text, delimiter);
  const cells = [...cellsOf(rows[row] ?? "", delimiter)];
  change(cells);
  rows[row] = cells.some(Boolean) ? writeCsv([Array.from(cells)], delimiter).replace(/\n$/, "") : "";
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  return rows.join(end) + end;
}
