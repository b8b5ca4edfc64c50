// Turns an .xlsx file into tabs of plain cells, as a person sees them. SheetJS does the parsing.
import { read, SSF, utils, type CellObject, type WorkSheet } from "@e965/xlsx";
import { strFromU8, strToU8, Unzip, UnzipInflate, zipSync } from "fflate";
import { InputError } from "../../engine/input-error.ts";
import { countOf } from "../../engine/words.ts";
import type { CsvCell } from "./csv-out.ts";
import { checkCount, LIMITS, megabytes } from "./limits.ts";

export interface Tab {
  readonly name: string;
  readonly state: "visible" | "hidden" | "damaged";
  readonly rows: readonly (readonly CsvCell[])[];
}

/** Deflate expands at most about a thousandfold, so one step cannot overshoot the limit by more than 16 MB. */
const STEP_BYTES = 16_384;
const MOST_PARTS = 2000;
const HYPERLINK = /<(?:\w+:)?hyperlink [^<>]*>/g;
const WORKBOOK_PART = /^(?:\[Content_Types\]\.xml|_rels\/.*|xl\/.*\.(?:xml|rels))$/i;

const formats = SSF as { is_date(format: string): boolean; format(format: string, value: number): string };

/** Every tab but the charts and the empty ones. */
export function readTabs(bytes: Uint8Array, file: string): Tab[] {
  const { SheetNames, Sheets, Workbook } = read(repacked(bytes, file), {
    dense: true,
    cellNF: true,
    cellText: false,
    cellHTML: false,
    // So that a formula with no result is seen.
    sheetStubs: true,
  });
  let cells = 0;
  const count = (more: number): void => checkCount((cells += more), "cells", file);
  return SheetNames.flatMap((name, index): Tab[] => {
    const sheet = Sheets[name];
    if (sheet === undefined) return [{ name, state: "damaged", rows: [] }];
    const rows = sheet["!type"] === "chart" ? [] : rowsOf(sheet, file, count);
    return rows.length > 0
      ? [{ name, state: Workbook?.Sheets?.[index]?.Hidden ? "hidden" : "visible", rows }]
      : [];
  });
}

function rowsOf(sheet: WorkSheet, file: string, count: (cells: number) => void): CsvCell[][] {
  const sparse: CsvCell[][] = [];
  // `forEach` passes over the holes in these sparse arrays.
  (sheet["!data"] as CellObject[][] | undefined)?.forEach((cells, row) =>
    cells.forEach((cell, column) => {
      const value = shownValue(cell);
      if (value === "") return;
      checkCount(row + 1, "lines", file);
      checkCount(column + 1, "columns", file);
      const filled = (sparse[row] ??= []);
      count(column + 1 - filled.length);
      filled[column] = value;
    }),
  );
  for (const { s: first, e: last } of sheet["!merges"] ?? []) {
    // A cell merged down a column speaks for each of its rows, unless it is a heading, in a row with no number.
    const top = sparse[first.r];
    if (top?.[first.c] === undefined || !top.some((cell) => /^\W?\d/.test(String(cell)))) continue;
    const below = sparse.slice(first.r + 1, last.r + 1);
    count(below.length);
    below.forEach((row) => (row[first.c] = top[first.c]));
  }
  const width = sparse.reduce((most, row) => Math.max(most, row.length), 0);
  count(width * sparse.length - sparse.reduce((sum, row) => sum + row.length, 0));
  return Array.from(sparse, (row: CsvCell[] | undefined) =>
    Array.from({ length: width }, (_, at) => row?.[at]),
  );
}

/** An error, a date or a percentage becomes text, so that it never passes for a blank or a bare number. */
function shownValue(cell: CellObject): string | number {
  const { t: type, v: value, f: formula } = cell;
  if (type === "e") return utils.format_cell(cell) || "#ERROR";
  if (type === "z" || value === undefined || Number.isNaN(value))
    return formula ? "a formula that was never calculated" : "";
  if (typeof value !== "number") return String(value).replace(/[\r\n]+/g, " ");
  const format = String(cell.z ?? "");
  if (format.includes("%")) {
    // A quoted or escaped sign is only a label, and does not scale the number.
    const scale = format.replace(/"[^"]*"|\\./g, "").includes("%") ? 100 : 1;
    return `${Number((scale * value).toPrecision(12))}%`;
  }
  if (!formats.is_date(format)) return value;
  const pattern = value < 1 ? "h:mm:ss.000" : Number.isInteger(value) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss";
  return formats.format(pattern, value) || "#DATE";
}

/** SheetJS has no limits of its own. This counts the bytes that really come out, since a zip bomb lies about its sizes. */
function repacked(bytes: Uint8Array, file: string): Uint8Array {
  const parts = new Map<string, Uint8Array[]>();
  let [total, entries] = [0, 0];
  const unzip = new Unzip((entry) => {
    if (++entries > MOST_PARTS) throw new Error("Too many parts for a workbook.");
    if (!WORKBOOK_PART.test(entry.name)) return;
    const chunks: Uint8Array[] = [];
    parts.set(entry.name, chunks);
    total += entry.originalSize && entry.originalSize > LIMITS.unpackedBytes ? entry.originalSize : 0;
    entry.ondata = (error, chunk) => {
      if (error) throw error;
      total += chunk.length;
      chunks.push(chunk);
    };
    entry.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += STEP_BYTES) {
    unzip.push(bytes.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= bytes.length);
    if (total > LIMITS.unpackedBytes) {
      throw new InputError(
        `${file} unpacks to more than the limit of ${megabytes(LIMITS.unpackedBytes)}. Save the tab as CSV.`,
      );
    }
  }
  let cells = 0;
  const whole = [...parts].map(([name, chunks]) => {
    const part = joined(chunks);
    const xml = strFromU8(part);
    // Empty cells and rows cost memory too, and a few bytes of a zip file can hold millions.
    for (const _ of xml.matchAll(/<(?:\w+:)?(?:c|row)[\s/>]/g)) {
      if (++cells <= LIMITS.workbookCells) continue;
      throw new InputError(
        `${file} is over a workbook's limit of ${countOf(LIMITS.workbookCells, "cell")}. Save the tab as CSV.`,
      );
    }
    // SheetJS makes a cell for each one that a hyperlink covers, and one link can cover billions.
    return [name, xml.includes("hyperlink ") ? strToU8(xml.replace(HYPERLINK, "")) : part] as const;
  });
  return zipSync(Object.fromEntries(whole), { level: 0 });
}

function joined(chunks: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}
