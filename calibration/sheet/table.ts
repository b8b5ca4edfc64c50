import { InputError } from "../../engine/input-error.ts";
import { filledWidth, isFiller, readGrid, type Grid, type GridRow } from "../text/grid.ts";
import { quote } from "../text/problems.ts";
import { columnsOf, findHeader, headerScore, isUnitsRow, type Column } from "./columns.ts";

/** A sheet as cells, before any is typed. Row numbers here index `grid.rows`. */
export interface SheetTable {
  readonly file: string;
  readonly grid: Grid;
  readonly headerRow: number;
  /** The row after the header, or after its row of units. */
  readonly firstDataRow: number;
  readonly columns: readonly Column[];
}

function bestHeaderScore(rows: readonly GridRow[]): number {
  return Math.max(0, ...rows.map(headerScore));
}

/** Throws only when there is no table to show: a limit is passed, a quote is open, or no header is found. */
export function readTable(text: string, file: string): SheetTable {
  const grid = readGrid(text, file, bestHeaderScore);
  const headerRow = findHeader(grid.rows);
  const named = grid.rows[headerRow]?.cells;
  if (!named) throw noHeader(grid, file);
  const headers = named.slice(0, filledWidth(named));
  const columns = columnsOf(headers);
  const below = grid.rows[headerRow + 1];
  const startingAt = (firstDataRow: number): Omit<SheetTable, "columns"> => ({
    file,
    grid: withDittosFilled(grid, firstDataRow),
    headerRow,
    firstDataRow,
  });
  if (!isUnitsRow(below, columns)) return { ...startingAt(headerRow + 1), columns };
  const withUnits = columnsOf(headers.map((header, index) => `${header} ${below.cells[index] ?? ""}`.trim()));
  const merged = columns.map((column, index) =>
    (column.role === "value" || column.role === "sd") && !column.unit ? (withUnits[index] ?? column) : column,
  );
  return { ...startingAt(headerRow + 2), columns: merged };
}

const DITTO = /^(?:["“”„〃″]|''|ditto)$/i;

/** A ditto mark stands for the cell in the row of data above it. */
function withDittosFilled(grid: Grid, firstDataRow: number): Grid {
  let above: readonly string[] = [];
  const rows = grid.rows.map((row, index) => {
    if (index < firstDataRow || isFiller(row)) return row;
    const hasDitto = row.cells.some((cell) => DITTO.test(cell));
    above = hasDitto
      ? row.cells.map((cell, at) => (DITTO.test(cell) ? (above[at] ?? cell) : cell))
      : row.cells;
    return hasDitto ? { line: row.line, cells: above } : row;
  });
  return { ...grid, rows };
}

function noHeader(grid: Grid, file: string): InputError {
  const example = "A sheet starts with a header such as: id,wink,tilt,elevation_deg,range_mm,rotation_deg";
  const filled = grid.rows.filter((row) => !isFiller(row));
  const first = filled[0];
  if (!first) return new InputError(`${file} is empty. ${example}`);
  const isTrack = filled
    .slice(0, 5)
    .some(({ cells }) => ["x", "y"].every((axis) => cells.some((cell) => cell[0]?.toLowerCase() === axis)));
  const hints = columnsOf(first.cells).flatMap((column) =>
    column.role === "ignored" && column.suggestion
      ? [`For ${quote(column.header)}, did you mean ${column.suggestion}? `]
      : [],
  );
  const hint = isTrack
    ? "This looks like a track: make it a sheet with `winkbench track --csv` or the Measure notebook. "
    : hints.slice(0, 3).join("");
  return new InputError(
    `${file}, line ${first.line}: ${quote(first.cells.join(grid.delimiter))} names no quantity, nor does a line below it. ${hint}${example}`,
  );
}
