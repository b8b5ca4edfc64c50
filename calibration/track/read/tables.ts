import { greatest, max } from "d3";
import { InputError } from "../../../engine/input-error.ts";
import { isSummaryLabel } from "../../sheet/keywords.ts";
import { filledWidth, isFiller, readGrid, type GridRow } from "../../text/grid.ts";
import { checkCount } from "../../text/limits.ts";
import { looksNumeric } from "../../text/number.ts";
import { quote } from "../../text/problems.ts";
import { alignTable } from "./alignment.ts";
import { countsRows } from "./columns.ts";
import { describeColumns, isTrackUnit, rolesNamed, type TrackTable } from "./headers.ts";

export interface TrackTables {
  readonly delimiter: string;
  readonly tables: readonly TrackTable[];
  /** Lines that are no points, such as a summary below the table. */
  readonly skipped: readonly number[];
  readonly isKinovea: boolean;
}

/** Kinovea's h:mm:ss:hundredths, and the usual m:ss.sss and h:mm:ss.sss. */
export const CLOCK_TIME = /^-?\d+(?::\d+){1,3}(?:[.,]\d+)?$/;

function isNumber(cell: string): boolean {
  return cell !== "" && (looksNumeric(cell) || CLOCK_TIME.test(cell));
}

function numbersLessWords(rows: readonly GridRow[]): number {
  return rows.reduce((score, { cells }) => {
    const numbers = cells.filter(isNumber).length;
    return numbers === 0 ? score : score + 2 * numbers - cells.filter(Boolean).length;
  }, 0);
}

function isComment({ cells }: GridRow): boolean {
  // A spreadsheet's #N/A or #REF! is a cell.
  return /^(?:#(?![A-Z]+[/!?])|%|\/\/)/.test(cells[0] ?? "") || isTrackRange(cells);
}

/** MTrack2's line under its header. */
function isTrackRange(cells: readonly string[]): boolean {
  return cells[0]?.startsWith("Tracks") === true && /^Tracks \d+ to \d+ *$/.test(cells.join(" "));
}

function isData(row: GridRow): boolean {
  const numbers = row.cells.filter(isNumber).length;
  return numbers >= 2 && 2 * numbers >= row.cells.filter(Boolean).length && !isComment(row);
}

/** The first row that names the most of t, x and y, since a title such as "Pion x" may name one. Otherwise -1. */
function findHeader(rows: readonly GridRow[]): number {
  const scores = rows.map(({ cells }) =>
    cells.some(isNumber) || cells.filter(Boolean).length < 2 ? 0 : rolesNamed(cells),
  );
  const best = max(scores);
  return best ? scores.indexOf(best) : -1;
}

const TITLE_ROWS = 200;
/** Of the lines between two tables, only the last few can be the second's name, header and units. */
const HEADING_ROWS = 6;

export function readTrackTables(text: string, file: string): TrackTables {
  refuseProjectFile(text, file);
  const { delimiter, rows: all } = readGrid(text, file, numbersLessWords);
  const rows = all
    .filter((row) => !isFiller(row))
    .map((row) => (delimiter === " " ? withUnitsJoined(row) : row));
  const { header, start } = findFirstTable(rows);
  if (start < 0) throw noNumbers(rows[header + 1] ?? rows[0], file, delimiter);
  const titles = rows.slice(0, start);
  const tables = [tableUnder(titles, header, rows.slice(start, start + TITLE_ROWS), delimiter)];
  const isSectioned = commentedName(titles.slice(header + 1), delimiter) !== undefined;
  const skipped = titles.filter(mayBePoint);
  let [words, isSummary]: [GridRow[], boolean] = [[], false];
  rows.slice(start).forEach((row, at) => {
    const namesPoints = words.length > 0 && numbersPoints(row, rows[start + at + 1]);
    if (!row.cells.some(isNumber) || isComment(row) || namesPoints) return void words.push(row);
    const table = tables.at(-1)!;
    const heading = words.slice(-HEADING_ROWS);
    const next = findHeader(heading);
    const name = isSectioned && commentedName(heading, delimiter);
    const remark = heading.find(isSummaryHeader);
    if (next >= 0) tables.push(tableUnder(heading, next, [row], delimiter));
    else if (name) tables.push({ ...table, names: [name], rows: [] });
    else if (remark && !follows(row, table.rows.at(-1))) isSummary = true;
    const isNewTable = table !== tables.at(-1);
    if (isNewTable) isSummary = false;
    checkCount(tables.length, "tracks", file);
    for (const word of words) if (isNewTable ? mayBePoint(word) : isRemark(word)) skipped.push(word);
    words = [];
    if (isSummary || isSummaryLabel(row.cells.find(Boolean) ?? "")) skipped.push(row);
    else tables.at(-1)!.rows.push(row);
  });
  const lists = tables.every(isListOfMarks) ? [] : tables.filter(isListOfMarks);
  // Only Kinovea's times have four fields.
  const isKinovea = /^\W*Kinovea/.test(rows[0]!.cells[0]!) || rows[start]!.cells[0]!.split(":").length === 4;
  return {
    delimiter,
    tables: tables
      .filter((table) => !lists.includes(table))
      .map((table) => alignTable(table, delimiter, isKinovea, file)),
    skipped: [...skipped, ...words.filter(isRemark), ...lists.flatMap((list) => list.rows)]
      .map(({ line }) => line)
      .sort((a, b) => a - b),
    isKinovea,
  };
}

/** Spaces as the delimiter also part "x (m)". */
function withUnitsJoined(row: GridRow): GridRow {
  const isBracketed = (cell = ""): boolean => /^[([].*[)\]]$/.test(cell);
  if (!row.cells.some(isBracketed) || row.cells.every(isBracketed)) return row;
  const cells = row.cells.flatMap((cell, at) =>
    at > 0 && isBracketed(cell)
      ? []
      : [isBracketed(row.cells[at + 1]) ? `${cell} ${row.cells[at + 1]}` : cell],
  );
  return { line: row.line, cells };
}

/** Among titles and headers, a line that has the look of data, if only as "0.1s, 2cm". */
function mayBePoint(row: GridRow): boolean {
  return !isComment(row) && row.cells.filter((cell) => /^[-+.]?\d/.test(cell)).length >= 2;
}

/** Words among the points, other than a comment or a frame that was missed. */
function isRemark(row: GridRow): boolean {
  return !isComment(row) && row.cells.some((cell) => cell !== "" && !/^nan$/i.test(cell));
}

/** Between a drawing's name and its header, Kinovea numbers its points. */
function numbersPoints({ cells }: GridRow, next: GridRow | undefined): boolean {
  return cells[0] === "" && cells.every((cell) => /^\d*$/.test(cell)) && !!next && findHeader([next]) === 0;
}

/** Such as Kinovea's block of positions, in which each line starts with a marker's name. */
function isListOfMarks({ columns, rows }: TrackTable): boolean {
  return (
    /^(?:name|label)$/i.test(columns[0]?.header ?? "") && rows.every(({ cells }) => !isNumber(cells[0]!))
  );
}

/** Settings above the header may hold numbers too, so the points start only below it. */
function findFirstTable(rows: readonly GridRow[]): { header: number; start: number } {
  const top = rows.slice(0, TITLE_ROWS);
  const first = top.findIndex((row) => findHeader([row]) === 0);
  const start = rows.findIndex(
    (row, at) => at > first && (isData(row) || (first >= 0 && isNumber(row.cells[0]!))),
  );
  return { header: findHeader(start < 0 ? top : top.slice(0, start)), start };
}

/** Whether a row carries on from the one before: as wide, and later in its first column. */
function follows({ cells }: GridRow, before: GridRow | undefined): boolean {
  const lead = (row: readonly string[]): number => Number(row[0]?.replace(",", "."));
  return !!before && filledWidth(cells) === filledWidth(before.cells) && lead(cells) > lead(before.cells);
}

/** Kinovea puts "# name" over each track. */
function commentedName(words: readonly GridRow[], delimiter: string): string | undefined {
  return /^# (.+)/.exec(words.at(-1)?.cells.join(delimiter) ?? "")?.[1];
}

/** Another table's header, such as the one over ImageJ's track lengths, and not a row of NaN. */
function isSummaryHeader(row: GridRow): boolean {
  const words = row.cells.filter(Boolean);
  return new Set(words).size >= 2 && !isComment(row) && !words.some((word) => /^(?:#|nan$)/i.test(word));
}

function tableUnder(
  titles: readonly GridRow[],
  named: number,
  data: readonly GridRow[],
  delimiter: string,
): TrackTable {
  const width = max(data, ({ cells }) => filledWidth(cells)) ?? 0;
  const at = named >= 0 ? named : titles.findLastIndex(({ cells }) => cells.filter(Boolean).length === width);
  const header = titles[at];
  if (!header) {
    const columns = describeColumns(Array<string>(width).fill(""));
    return { headerLine: data[0]?.line ?? 1, columns, names: titles.at(-1)?.cells ?? [], rows: [] };
  }
  const below = titles.slice(at + 1);
  // Kinovea's spreadsheets have "Label :" and "Coords (x,y:cm; t:time)" above the header.
  const above = titles.slice(Math.max(0, at - 2), at).map(({ cells }) => cells.join(delimiter));
  const axisUnit = /\(x,y:\s*(\w+)/.exec(above.at(-1) ?? "")?.[1];
  const units =
    greatest(
      below.filter((row) => !isComment(row)),
      ({ cells }) => cells.filter(isTrackUnit).length,
    )?.cells ?? [];
  const plain = describeColumns(header.cells.slice(0, filledWidth(header.cells)));
  const headers = plain.map(({ header: title, unit: own, role, index }) => {
    const unit =
      (role === "x" || role === "y" ? axisUnit : undefined) ??
      units[index]?.replace(/^[([]|[)\]]$/g, "") ??
      "";
    return own === "" && isTrackUnit(unit) ? `${title} (${unit})` : title;
  });
  const name = commentedName(below, delimiter) ?? (axisUnit && titles[at - 2]?.cells[1]);
  const isNumbered = at >= 2 && numbersPoints(titles[at - 1]!, header);
  const names = name ? [name] : axisUnit ? [] : (titles[at - (isNumbered ? 2 : 1)]?.cells ?? []);
  return {
    headerLine: header.line,
    columns: describeColumns(aligned(headers, data, width)),
    names,
    rows: [],
  };
}

/** A header may start with a comment mark that the rows lack, or lack a title for their numbers, as R's does. */
function aligned(headers: readonly string[], data: readonly GridRow[], width: number): readonly string[] {
  if (headers[0] === "#" && headers.length > width) return headers.slice(1);
  const isShort = headers.length === width - 1 && describeColumns(headers)[0]?.role !== "frame";
  return isShort && countsRows(data.map(({ cells }) => Number(cells[0]))) ? ["", ...headers] : headers;
}

function refuseProjectFile(text: string, file: string): void {
  if (/^\s*MTrackJ \S+ Data File/.test(text)) {
    throw new InputError(
      `${file}, line 1: this is MTrackJ's saved project, and not a table. In MTrackJ, press Measure and export the data: save its table of points.`,
    );
  }
  if (!/^\s*(?:<[?!a-z]|\{\s*")/i.test(text)) return;
  const cure = /schemas-microsoft-com:office|<table/i.test(text)
    ? "Open it in a spreadsheet, and save it as CSV or .xlsx."
    : "Open it in the program that made it, and export the data as text or CSV.";
  throw new InputError(
    `${file}, line 1: this is XML, HTML or JSON, as a saved project is, and not a table. ${cure}`,
  );
}

function noNumbers(row: GridRow | undefined, file: string, delimiter: string): InputError {
  const cure = "A track has one line a frame, with plain numbers for t, x and y; units belong in the header.";
  if (!row) return new InputError(`${file} is empty. ${cure}`);
  return new InputError(
    `${file}, line ${row.line}: no points start at ${quote(row.cells.join(delimiter))} or below it. ${cure}`,
  );
}
