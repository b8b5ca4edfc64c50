import { decodeText } from "../text/decode.ts";
import { isFiller, type GridRow } from "../text/grid.ts";
import { numberStyleOf } from "../text/number.ts";
import { CellsError, PROBLEMS_KEPT, quote, type Problem } from "../text/problems.ts";
import { fileText } from "../text/workbook.ts";
import { findHeader, sdColumnOf } from "./columns.ts";
import { withUniqueIds } from "./ids.ts";
import { defaultSdNotices, layoutNotices, remarkNotices, type LineRemark } from "./notices.ts";
import { readRow } from "./read-row.ts";
import type { Layout } from "./row-cells.ts";
import type { Row, Sheet, Warning } from "./row.ts";
import { readTable, type SheetTable } from "./table.ts";
import { ANY_KIND, isSummaryLabel } from "./keywords.ts";
import { sha256Of } from "../text/hash.ts";

/** A sheet from a CSV file's bytes, or from text. Throws a `CellsError` that lists every bad cell. */
export function readSheet(source: Uint8Array | string, file: string): Sheet {
  const isText = typeof source === "string";
  return sheetOf(isText ? source : decodeText(source, file), file, isText ? null : source);
}

/** Like `readSheet`, and takes an .xlsx workbook too. */
export async function readSheetFile(bytes: Uint8Array, file: string): Promise<Sheet> {
  const { text, notices } = await sheetText(bytes, file);
  const sheet = sheetOf(text, file, bytes);
  return { ...sheet, notices: [...notices, ...sheet.notices] };
}

/** The text to keep and edit: a CSV file decoded, or the first tab of a workbook that has a header. */
export async function sheetText(
  bytes: Uint8Array,
  file: string,
): Promise<{ text: string; notices: Warning[] }> {
  const { text, notice } = await fileText(bytes, file, (rows) => findHeader(rows) >= 0);
  return { text, notices: notice ? [{ code: "workbook", message: notice, rows: [] }] : [] };
}

function sheetOf(text: string, file: string, bytes: Uint8Array | null): Sheet {
  const table = readTable(text, file);
  const layout = layoutOf(table);
  const { rows, remarks, rulerError } = readRows(table, layout);
  const unique = withUniqueIds(rows);
  const repeats = unique.filter((row, index) => row !== rows[index]).map((row) => row.line);
  if (repeats.length > 0) remarks.set("repeated-id", repeats);
  return {
    file,
    sha256: sha256Of(bytes ?? text),
    rows: unique,
    notices: [
      ...layoutNotices(table),
      ...remarkNotices(file, remarks, unique),
      ...defaultSdNotices(file, unique),
    ],
    ...(rulerError !== undefined && { rulerError }),
  };
}

function layoutOf({ file, grid, headerRow, firstDataRow, columns }: SheetTable): Layout {
  const numeric = columns.flatMap(({ role }, index) => (role === "value" || role === "sd" ? [index] : []));
  function* numberCells(): Generator<string> {
    for (const { cells } of grid.rows.slice(firstDataRow)) {
      for (const index of numeric) if (cells[index]) yield cells[index];
    }
  }
  return {
    file,
    headerLine: grid.rows[headerRow]?.line ?? 1,
    columns,
    sdColumns: columns.map((column, index) => sdColumnOf(column, index, columns)),
    style: numberStyleOf(numberCells(), grid.delimiter),
  };
}

interface Body {
  readonly rows: Row[];
  readonly remarks: Map<LineRemark, number[]>;
  rulerError?: number;
}

function readRows({ file, grid, headerRow, firstDataRow }: SheetTable, layout: Layout): Body {
  const body: Body = { rows: [], remarks: new Map() };
  const headings = grid.rows.slice(headerRow, firstDataRow);
  // Sheets that were joined end to end repeat their header.
  const isHeading = ({ cells }: GridRow): boolean =>
    headings.some((heading) => heading.cells.every((cell, index) => cell === (cells[index] ?? "")));
  const lines = grid.rows.slice(firstDataRow).filter((row) => !isFiller(row) && !isHeading(row));
  const hasOddWidth = oddWidthTest(lines, headings[0]?.cells.length ?? 0, layout.columns.length);
  const problems: Problem[] = [];
  const badHeaders = new Set<number | null>();
  let total = 0;
  for (const line of lines) {
    for (const problem of readLine(line, layout, body, hasOddWidth(line))) {
      if (problem.line === layout.headerLine) {
        if (badHeaders.has(problem.column)) continue;
        badHeaders.add(problem.column);
      }
      if (total++ < PROBLEMS_KEPT) problems.push(problem);
    }
  }
  if (total > 0)
    throw new CellsError(
      file,
      problems.sort((a, b) => a.line - b.line),
      total,
    );
  if (body.rows.length > 0) return body;
  const message = `there are no measurements under this header. Add one row for each ${ANY_KIND}.`;
  throw new CellsError(file, [{ line: layout.headerLine, column: null, value: "", message }]);
}

/** Leaving off the last cells, or ending on a delimiter, is harmless as a habit, and a sign of a slip as an exception. */
function oddWidthTest(
  lines: readonly GridRow[],
  headerCells: number,
  columns: number,
): (row: GridRow) => boolean {
  const shortIsOdd = lines.filter(({ cells }) => cells.length < columns).length < lines.length / 2;
  const longIsOdd = lines.some(({ cells }) => cells.length !== headerCells + 1);
  return ({ cells }) => (cells.length < columns ? shortIsOdd : cells.length > headerCells && longIsOdd);
}

/** Adds the line to `body`, and gives the problems that stop the sheet from being used. */
function readLine(source: GridRow, layout: Layout, body: Body, hasOddWidth: boolean): readonly Problem[] {
  const { line, cells } = source;
  const remark = (code: LineRemark): void => {
    const lines = body.remarks.get(code) ?? [];
    if (lines.at(-1) !== line) lines.push(line);
    body.remarks.set(code, lines);
  };
  const first = cells.findIndex(Boolean);
  const value = cells[first] ?? "";
  const isAlone = cells.findLastIndex(Boolean) === first;
  if (isSummaryLabel(value) || (isAlone && /^(?:#\s|\/\/)/.test(value))) {
    remark(isAlone ? "no-measurement" : "summary-row");
    return [];
  }
  const { row, rulerError, problems, remarks } = readRow(source, layout);
  if (!row && isAlone && /(?:[;,\t]\d.*){2}/.test(value.slice(0, 200))) {
    const message = `${quote(value)} is all in one cell. Separate its cells as the header does.`;
    return [{ line, column: first, value, message }];
  }
  if (rulerError !== undefined && (body.rulerError ??= rulerError) !== rulerError) {
    const message =
      "this ruler error differs from an earlier one. A sheet has one ruler: state it once, or split the sheet.";
    return [...problems, { line, column: null, value: `${100 * rulerError}%`, message }];
  }
  if (!row) {
    if (rulerError === undefined) remark("no-measurement");
    return problems;
  }
  body.rows.push(row);
  if (!row.exclude) remarks.forEach(remark);
  if (hasOddWidth) remark("odd-width");
  // A row that has slipped a column may have anything in its exclude cell.
  const hasSlipped = problems.some(({ column }) => column !== null && column >= layout.columns.length);
  if (!row.exclude || hasSlipped) return problems;
  if (problems.length > 0) remark("excluded-bad-cell");
  return [];
}
