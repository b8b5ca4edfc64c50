// Puts each cell under its own header, where the delimiter or the header leaves that in doubt.
import { max, median } from "d3";
import { filledWidth } from "../../text/grid.ts";
import { plainCharacters } from "../../text/number.ts";
import { CellsError } from "../../text/problems.ts";
import { describeColumns, type TrackTable } from "./headers.ts";

const SAMPLED_ROWS = 200;
const WHOLE_PART = /^[+-]?\d+$/;
const DECIMALS_WITH_EXPONENT = /^\d+e[+-]?\d+$/i;

export function alignTable(
  table: TrackTable,
  delimiter: string,
  isKinovea: boolean,
  file: string,
): TrackTable {
  const split =
    delimiter === "," ? rejoinDecimals(table, file) : delimiter === " " ? withoutFlags(table) : table;
  return withUnnamedColumns(split, isKinovea);
}

/** A column for each one that most rows have beyond the header. Kinovea puts all of a line's points under one "X Y". */
function withUnnamedColumns(table: TrackTable, isKinovea: boolean): TrackTable {
  const headers = table.columns.map(({ header }) => header);
  const widths = table.rows.map(({ cells }) => filledWidth(cells));
  if ((median(widths) ?? 0) <= headers.length) return table;
  const extra = Array.from({ length: max(widths)! - headers.length }, (_, at) =>
    isKinovea ? (headers.at((at % 2) - 2) ?? "") : "",
  );
  return { ...table, columns: describeColumns([...headers, ...extra]) };
}

/** MTrack2 follows each point with a flag, which is a star or else a space. */
function withoutFlags(table: TrackTable): TrackTable {
  const headers = table.columns.map(({ header }) => header).filter((header) => !/^Flag\d+$/.test(header));
  if (headers.length === table.columns.length) return table;
  const rows = table.rows.map(({ line, cells }) => ({ line, cells: cells.filter((cell) => cell !== "*") }));
  return { ...table, columns: describeColumns(headers), rows };
}

/** Tracker, in a language with decimal commas, will also put commas between the cells. */
function rejoinDecimals(table: TrackTable, file: string): TrackTable {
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
