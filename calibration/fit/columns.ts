/** The columns that rows can be grouped by: a sheet's own, and a few that every row has. */
import { greatest, groups, rollup } from "d3";
import { InputError } from "../../engine/input-error.ts";
import { listSome } from "../../engine/words.ts";
import { sheetName } from "../profile/labels.ts";
import { nameKey } from "../profile/offsets.ts";
import { ownCell, ownColumnNames, type Row } from "../sheet/row.ts";
import { isNotMeasured, numberStyleOf, parseNumber, type Parsed } from "../text/number.ts";
import { quote } from "../text/problems.ts";
import { nearestWord } from "../text/spelling.ts";

export interface Column {
  readonly name: string;
  /** Whether it is one of the sheet's own. */
  readonly isOwn: boolean;
  /** As it was typed. */
  cellOf(row: Row): string;
}

/** A column's cells, with those that differ only in case or spacing taken as one value. */
export interface Categories extends Column {
  /** In its commonest spelling. Empty for a blank cell. */
  valueOf(row: Row): string;
  /** The spellings of each value that has several. */
  readonly merged: readonly (readonly string[])[];
}

export const WINK: Column = { name: "wink", isOwn: false, cellOf: (row) => row.wink };

const BUILT_IN: readonly Column[] = [
  WINK,
  { name: "sheet", isOwn: false, cellOf: (row) => sheetName(row.file) },
  ...(["series", "source", "note", "sense"] as const).map((name) => ({
    name,
    isOwn: false,
    cellOf: (row: Row) => row[name] ?? "",
  })),
];

const ALIASES: ReadonlyMap<string, string> = new Map([
  ["size", "wink"],
  ["winksize", "wink"],
  ["file", "sheet"],
  ["notes", "note"],
]);

/** Names that give one key are one column: "Squidger size" and `squidger_size`. A comma cannot be typed in a flag. */
export function columnKey(name: string): string {
  return nameKey(name).replace(/[_,-]/g, "") || name;
}

/** Cells that give one key are one value: "Big Red" and "big  red", or 25 and 25.0. Empty for a blank, "-" or "n/a". */
function valueKey(cell: string): string {
  const key = nameKey(cell);
  return isNotMeasured(key) ? "" : key.replace(/^(\d+)\.0+$/, "$1");
}

/** In the order of the sheets' headers. */
export function ownColumnsOf(rows: readonly Row[]): Column[] {
  return groups(ownColumnNames(rows), columnKey).map(([, spellings]) => ({
    name: spellings[0]!,
    isOwn: true,
    cellOf: (row) => spellings.reduce((cell, header) => cell || (ownCell(row, header) ?? ""), ""),
  }));
}

/** Those that hold anything. A sheet's own column hides a built-in one of the same name. */
export function columnsOf(rows: readonly Row[]): Column[] {
  const own = ownColumnsOf(rows);
  const others = BUILT_IN.filter(({ name }) => !own.some((column) => columnKey(column.name) === name));
  return [...own, ...others].filter((column) => rows.some((row) => valueKey(column.cellOf(row)) !== ""));
}

/** "Temperature (°C)" answers to `temperature`, if no other column does. */
export function findColumn<Named extends { name: string }>(
  columns: readonly Named[],
  name: string,
): Named | undefined {
  const key = columnKey(name);
  const named = (wanted: string | undefined): Named | undefined =>
    columns.find((column) => columnKey(column.name) === wanted);
  const withUnit = columns.filter((column) => columnKey(column.name.replace(/[([].*/, "")) === key);
  return named(key) ?? (withUnit.length === 1 ? withUnit[0] : named(ALIASES.get(key)));
}

/** The names of the columns that would split these rows into groups, and not into single rows. */
export function groupingChoices(rows: readonly Row[]): string[] {
  return columnsOf(rows).flatMap((column) => {
    const categories = categoriesOf(column, rows);
    const count = new Set(rows.map((row) => categories.valueOf(row))).size;
    return count > 1 && count < rows.length && !["source", "note"].includes(column.name) ? column.name : [];
  });
}

/** `purpose` is "group by", and `choices` are the names that would do. */
export function noSuchColumn(name: string, purpose: string, choices: readonly string[]): InputError {
  const near = nearestWord(columnKey(name), choices.map(columnKey));
  const meant = choices.find((choice) => columnKey(choice) === near);
  const cure =
    meant === undefined
      ? `Choose from ${listSome(choices.map(quote), 12)}, or add such a column to the sheet and fill it in.`
      : `Did you mean ${quote(meant)}?`;
  return new InputError(`The rows in the fit have no column ${quote(name)} to ${purpose}. ${cure}`);
}

export function categoriesOf(column: Column, rows: readonly Row[]): Categories {
  const counts = rollup(
    rows,
    ({ length }) => length,
    (row) => column.cellOf(row),
  );
  const values = new Map<string, string>();
  const merged: string[][] = [];
  for (const [key, cells] of groups(counts.keys(), valueKey)) {
    const value = key === "" ? "" : tidied(greatest(cells, (cell) => counts.get(cell))!);
    for (const cell of cells) values.set(cell, value);
    const spellings = [...new Set(cells.map(tidied))];
    if (key !== "" && spellings.length > 1) merged.push(spellings);
  }
  return { ...column, merged, valueOf: (row) => values.get(column.cellOf(row)) ?? "" };
}

function tidied(cell: string): string {
  return cell.replace(/\s+/g, " ").trim();
}

/** A cell's number, or why it is none. Null for a blank. A unit that every cell ends in, as in "21 °C", is passed over. */
export function numbersOf(column: Column, rows: readonly Row[]): (row: Row) => Parsed | null {
  const cells = [...new Set(rows.map((row) => column.cellOf(row)))].filter((cell) => valueKey(cell) !== "");
  const split = cells.map((cell) => /^(.*\d)\s*([\p{L}°%/]{1,5})$/u.exec(cell.trim()));
  const hasUnit = split.every((parts) => parts !== null && parts[2] === split[0]![2]);
  const texts = hasUnit ? split.map((parts) => parts![1]!) : cells;
  const style = numberStyleOf(texts, ",");
  const numbers = new Map(cells.map((cell, index) => [cell, parseNumber(texts[index]!, style)]));
  return (row) => numbers.get(column.cellOf(row)) ?? null;
}
