import { InputError } from "../../engine/input-error.ts";
import { isSummaryLabel } from "../sheet/words.ts";
import { isFiller, readGrid, type GridRow } from "../text/grid.ts";
import { checkCount } from "../text/limits.ts";
import { looksNumeric, plainCharacters } from "../text/number.ts";
import { CellsError, quote } from "../text/problems.ts";
import { describeColumn, namesPosition, type TrackColumn } from "./track-columns.ts";

/** Rows of numbers under one header. A file may hold several, one after another. */
export interface TrackTable {
  readonly headerLine: number;
  readonly columns: readonly TrackColumn[];
  /** The row above the header, where Tracker and WebPlotDigitizer name each point. */
  readonly names: readonly string[];
  readonly rows: GridRow[];
}

export interface TrackTables {
  readonly delimiter: string;
  readonly tables: readonly TrackTable[];
  /** Lines with numbers that are no points, such as a summary below the table. */
  readonly skipped: readonly number[];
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

function isData({ cells }: GridRow): boolean {
  const numbers = cells.filter(isNumber).length;
  return numbers >= 2 && 2 * numbers >= cells.filter(Boolean).length;
}

function isHeader({ cells }: GridRow): boolean {
  return (
    !cells.some(isNumber) && cells.filter(Boolean).length >= 2 && namesPosition(cells.map(describeColumn))
  );
}

const TITLE_ROWS = 200;

export function readTrackTables(text: string, file: string): TrackTables {
  const grid = readGrid(text, file, numbersLessWords);
  const rows = grid.rows.filter((row) => !isFiller(row));
  const header = rows.slice(0, TITLE_ROWS).findIndex(isHeader);
  const start = rows.findIndex(
    (row, at) => at > header && (isData(row) || (header >= 0 && isNumber(row.cells[0]!))),
  );
  if (start < 0) throw noNumbers(rows[header + 1] ?? rows[0], file, grid.delimiter);
  const tables = [tableUnder(rows.slice(0, start), header, rows.slice(start, start + TITLE_ROWS))];
  const skipped: number[] = [];
  let [words, isSummary]: [GridRow[], boolean] = [[], false];
  for (const row of rows.slice(start)) {
    if (!row.cells.some(isNumber)) {
      words = [...words.slice(-3), row];
      continue;
    }
    const next = words.findIndex(isHeader);
    if (next >= 0) checkCount(tables.push(tableUnder(words, next, [row])), "tracks", file);
    isSummary = next < 0 && (isSummary || words.some(isSummaryHeader));
    words = [];
    if (isSummary || isSummaryLabel(row.cells.find(Boolean) ?? "")) skipped.push(row.line);
    else tables.at(-1)!.rows.push(row);
  }
  const rejoined = grid.delimiter === "," ? tables.map((table) => rejoinDecimals(table, file)) : tables;
  return { delimiter: grid.delimiter, tables: rejoined, skipped };
}

/** Another table's header, such as the one over ImageJ's track lengths, and not a row of NaN. */
function isSummaryHeader({ cells }: GridRow): boolean {
  const words = cells.filter(Boolean);
  return new Set(words).size >= 2 && !words.some((word) => /^(?:#|nan$)/i.test(word));
}

function tableUnder(titles: readonly GridRow[], named: number, data: readonly GridRow[]): TrackTable {
  const width = data.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(Boolean) + 1), 0);
  const at = named >= 0 ? named : titles.findLastIndex(({ cells }) => cells.filter(Boolean).length === width);
  const header = titles[at];
  const units = header && titles[at + 1]?.cells;
  const written = header?.cells.slice(header.cells[0] === "#" && header.cells.length > width ? 1 : 0);
  const headers = written?.slice(0, written.findLastIndex(Boolean) + 1) ?? Array<string>(width).fill("");
  const columns = headers.map((title, index) => {
    const unit = /^[([]?([^\s\d()[\]]{1,8})[)\]]?$/.exec(units?.[index] ?? "")?.[1];
    const plain = describeColumn(title, index);
    return unit && plain.unit === "" ? describeColumn(`${title} (${unit})`, index) : plain;
  });
  const names = (header ? titles[at - 1] : titles.at(-1))?.cells ?? [];
  return { headerLine: (header ?? data[0])?.line ?? 1, columns, names, rows: [] };
}

function noNumbers(row: GridRow | undefined, file: string, delimiter: string): InputError {
  const cure = "A track has one line a frame, with plain numbers for t, x and y; units belong in the header.";
  if (!row) return new InputError(`${file} is empty. ${cure}`);
  return new InputError(
    `${file}, line ${row.line}: no points start at ${quote(row.cells.join(delimiter))} or below it. ${cure}`,
  );
}

const WHOLE_PART = /^[+-]?\d+$/;
const DECIMALS_WITH_EXPONENT = /^\d+e[+-]?\d+$/i;

/** Tracker, in a language with decimal commas, will also put commas between the cells. */
function rejoinDecimals(table: TrackTable, file: string): TrackTable {
  const filled = (cells: readonly string[]): number => cells.findLastIndex(Boolean) + 1;
  const sample = table.rows.slice(0, TITLE_ROWS).map(({ cells }) => cells.map(plainCharacters));
  const hasPoint = sample.some((cells) => cells.some((cell) => /[.,]/.test(cell)));
  const hasExponents = sample.some((cells) => cells.some((cell) => DECIMALS_WITH_EXPONENT.test(cell)));
  const isNamed = table.columns.some(({ header }) => header !== "");
  const isTooWide = sample.some((cells) => filled(cells) > table.columns.length);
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
  const width = rows.reduce((most, { cells }) => Math.max(most, filled(cells)), 0);
  return { ...table, rows, columns: isNamed ? table.columns : table.columns.slice(0, width) };
}
