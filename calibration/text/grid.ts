import Papa from "papaparse";
import { countOf } from "../../engine/words.ts";
import { unguard, writeCsv } from "./csv-out.ts";
import { checkCount, checkFileSize, LIMITS } from "./limits.ts";
import { looksNumeric } from "./number.ts";
import { CellsError, quote } from "./problems.ts";

export interface GridRow {
  /** Where the row starts, counted from 1. */
  readonly line: number;
  readonly cells: readonly string[];
}

/** Every row of a text table, titles and empty rows too, as strings. */
export interface Grid {
  /** A space stands for any run of spaces and tabs. */
  readonly delimiter: string;
  readonly rows: readonly GridRow[];
}

/** Says how well the first rows make sense when split one way. The highest score wins, and then the first. */
export type SplitScore = (rows: readonly GridRow[]) => number;

const DELIMITERS = ["\t", ";", ",", "|", " "];
const QUOTE_CURE = "Close the mark in its own cell, or remove it.";
const PREVIEW_LINES = 200;
const PREVIEW_LENGTH = 200_000;

export function readGrid(source: string, file: string, score: SplitScore): Grid {
  checkFileSize(source.length, file);
  checkCount(occurrences(source, "\r", 2 * LIMITS.lines) / 2, "lines", file);
  // Old DOS programs end a file with Ctrl-Z, and fixed-width exports pad with NUL.
  // oxlint-disable-next-line no-control-regex
  const text = source.replace(/[\ufeff\0\x1a]+/g, "").replace(/\r+\n?/g, lineEnds);
  checkCount(occurrences(text, "\n", LIMITS.lines), "lines", file);
  const delimiter = /^"?sep=([^\w\n"])/i.exec(text)?.[1] ?? bestDelimiter(text, score);
  checkCount(occurrences(text, delimiter, LIMITS.cells), "cells", file);
  const { rows, badQuoteRow } = splitWithDittos(text, delimiter);
  if (badQuoteRow) {
    const value = badQuoteRow.cells.find((cell) => /["\n]/.test(cell)) ?? badQuoteRow.cells.at(-1) ?? "";
    const message = `a quotation mark is not closed near ${quote(value)}. ${QUOTE_CURE}`;
    throw new CellsError(file, [{ line: badQuoteRow.line, column: null, value, message }]);
  }
  for (const row of rows) checkRow(row, delimiter, file);
  return { delimiter, rows };
}

/** A lone quotation mark opens a quoted cell, unless the table is more regular with it as a ditto mark. */
function splitWithDittos(text: string, delimiter: string): ReturnType<typeof split> {
  const plain = split(text, delimiter);
  if (!text.includes('"')) return plain;
  const mark = asPattern(delimiter);
  const escaped = text.replace(new RegExp(`(^|${mark}) {0,20}" {0,20}(?=${mark}|$)`, "gm"), '$1""""');
  if (escaped === text) return plain;
  const dittoed = split(escaped, delimiter);
  if (dittoed.badQuoteRow) return plain;
  const closers = (rows: readonly GridRow[]): number =>
    rows.flatMap(({ cells }) => cells.filter((cell) => cell.length > 1 && cell.endsWith('"'))).length;
  // A closing mark that is left over shows that a lone mark did open a cell.
  const isTidier =
    rowsOfUsualWidth(dittoed.rows) > rowsOfUsualWidth(plain.rows) &&
    closers(dittoed.rows) <= closers(plain.rows);
  return plain.badQuoteRow || isTidier ? dittoed : plain;
}

function rowsOfUsualWidth(rows: readonly GridRow[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

function asPattern(delimiter: string): string {
  return delimiter === "\t" ? "\\t" : `[\\${delimiter}]`;
}

/** CR CR LF is one line end that was converted twice. */
function lineEnds(run: string): string {
  return run.endsWith("\n") ? "\n" : "\n".repeat(run.length);
}

/** Stops counting once past `limit`. */
function occurrences(text: string, mark: string, limit = Infinity): number {
  let count = 0;
  for (let at = text.indexOf(mark); at >= 0 && count <= limit; at = text.indexOf(mark, at + 1)) count++;
  return count;
}

/** Papa's own guess goes wrong on decimal commas, so the reader that knows what it wants is the judge. */
function bestDelimiter(text: string, score: SplitScore): string {
  const preview = text.slice(0, PREVIEW_LENGTH).split("\n", PREVIEW_LINES).join("\n");
  // A comma that is absent leaves one column, which spaces, as in "25 ± 1", must then improve on.
  const present = DELIMITERS.filter((delimiter) => delimiter === "," || preview.includes(delimiter));
  const scores = present.map((delimiter) =>
    score(
      splitWithDittos(preview, delimiter).rows.map(({ line, cells }) => ({
        line,
        cells: cells.slice(0, LIMITS.columns),
      })),
    ),
  );
  return present[scores.indexOf(Math.max(...scores))]!;
}

function split(text: string, delimiter: string): { rows: GridRow[]; badQuoteRow?: GridRow } {
  const { data, errors } = Papa.parse<string[]>(tighten(text, delimiter), { delimiter, newline: "\n" });
  if (text.endsWith("\n") && data.at(-1)?.join("") === "") data.pop();
  let next = 1;
  const rows = data.map((cells) => {
    const line = next++;
    cells.forEach((cell, index) => {
      if (cell === "") return;
      next += occurrences(cell, "\n");
      cells[index] = unguard(cell.trim());
    });
    return { line, cells };
  });
  return { rows, badQuoteRow: errors[0] && rows[errors[0].row ?? 0] };
}

/** Takes out the padding that would hide a quoted cell from Papa, or make empty cells of a run of spaces. */
function tighten(text: string, delimiter: string): string {
  if (delimiter === " ") return text.replace(/[ \t]+/g, " ").replace(/^ | $/gm, "");
  if (!text.includes(`${delimiter} `) || !text.includes(' "')) return text;
  const mark = asPattern(delimiter);
  return text.replace(new RegExp(`(^|${mark}) *("[^"]*(?:""[^"]*){0,1000}")`, "gm"), "$1$2");
}

function checkRow({ line, cells }: GridRow, delimiter: string, file: string): void {
  if (cells.length > LIMITS.columns) checkCount(filledWidth(cells), "columns", `${file}, line ${line}`);
  const refuse = (column: number, message: string): never => {
    throw new CellsError(file, [{ line, column, value: "", message }]);
  };
  cells.forEach((cell, column) => {
    if (cell.length > LIMITS.cellLength)
      refuse(column, `the cell is over the limit of ${countOf(LIMITS.cellLength, "character")}. Shorten it.`);
    if (!cell.includes("\n")) return;
    // Two stray marks make one cell of all that lies between them, whole rows included.
    const pieces = cell.split(delimiter);
    if (pieces.length >= cells.length && pieces.filter(looksNumeric).length >= 2) {
      const last = line + occurrences(cell, "\n");
      refuse(column, `quotation marks join lines ${line} to ${last} into one cell. ${QUOTE_CURE}`);
    }
  });
}

/** The number of cells, less the empty ones at the end. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex(Boolean) + 1;
}

/** Empty rows, and the fences and rules that come with a table copied from Markdown. */
export function isFiller({ cells }: GridRow): boolean {
  return cells.every((cell) => cell === "" || /^(?:```\w*|:?[-=]{3,}:?)$/.test(cell));
}

export function gridText({ rows, delimiter }: Grid): string {
  return writeCsv(
    rows.map((row) => row.cells),
    delimiter === " " ? "\t" : delimiter,
  );
}
