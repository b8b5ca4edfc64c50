import type { GridRow } from "../text/grid.ts";
import type { Problem } from "../text/problems.ts";
import { columnName } from "./columns.ts";
import { readValues, type Values } from "./read-values.ts";
import { RowCells, type Layout, type Remark } from "./row-cells.ts";
import { ROW_KINDS, KIND_QUANTITIES, type Quantity, type Row, type RowKind } from "./row.ts";
import { readExclude, readKind, readProvenance, readTilt, readWink } from "./words.ts";

export interface RowReading {
  /** Null when the line holds no measurement. */
  readonly row: Row | null;
  readonly rulerError?: number;
  readonly problems: readonly Problem[];
  readonly remarks: readonly Remark[];
}

export function readRow(source: GridRow, layout: Layout): RowReading {
  const cells = new RowCells(source, layout);
  const values = readValues(cells);
  const stray = source.cells.findIndex((cell, index) => index >= layout.columns.length && cell !== "");
  if (stray >= 0)
    cells.refuse(
      stray,
      "is beyond the last column. Name its column, or quote a cell that holds the delimiter.",
    );
  const row = values.given.size > 0 ? rowOf(cells, values) : null;
  return { row, rulerError: values.exact.rulerError, problems: cells.problems, remarks: cells.remarks };
}

function rowOf(cells: RowCells, values: Values): Row {
  const { line } = cells.source;
  const wink = cells.word("wink", readWink);
  const tilt = cells.word("tilt", (cell) => readTilt(cell, cells.layout.style));
  const [source, note, exclude] = [
    cells.text("source"),
    cells.text("note"),
    readExclude(cells.text("exclude")),
  ];
  const kind = kindOf(cells, values);
  if (!wink && (kind === "shot" || (kind === "press" && !values.measured.diameter)))
    cells.remarks.push("default-wink");
  return {
    id: cells.text("id") || `line ${line}`,
    file: cells.layout.file,
    line,
    kind,
    wink: wink ?? "large",
    ...(tilt !== undefined && { tilt }),
    landingHeight: values.exact.landingHeight ?? 0,
    measured: values.measured,
    provenance: cells.word("provenance", readProvenance) ?? "measured",
    ...(source && { source }),
    ...(note && { note }),
    ...(exclude && { exclude }),
  };
}

function holds(kind: RowKind, quantity: Quantity): boolean {
  return (KIND_QUANTITIES[kind] as readonly Quantity[]).includes(quantity);
}

/** The stated kind, or else the one that holds most of the row's quantities. The others are refused. */
function kindOf(cells: RowCells, { given, measured }: Values): RowKind {
  const count = (kind: RowKind): number =>
    [...given.keys()].filter((quantity) => holds(kind, quantity)).length;
  const kind =
    cells.word("kind", readKind) ??
    ROW_KINDS.reduce((best, next) => (count(next) > count(best) ? next : best));
  for (const [quantity, index] of given) {
    if (holds(kind, quantity)) continue;
    const allowed = KIND_QUANTITIES[kind].map(columnName).join(", ");
    cells.refuse(
      index,
      `does not belong in a ${kind} row, which holds ${allowed}. Give it a row of its own.`,
    );
    delete measured[quantity];
  }
  return kind;
}
