import type { GridRow } from "../text/grid.ts";
import type { Problem } from "../text/problems.ts";
import { isHandColumn, type Column } from "./columns.ts";
import { readTally, SUCCESS_FIELDS } from "./read-tally.ts";
import { columnName, QUANTITY_SPECS } from "./quantities.ts";
import { readValues, type Values } from "./read-values.ts";
import { RowCells, type Layout, type Remark } from "./row-cells.ts";
import {
  isTallyOrStop,
  kindOf,
  ROW_KINDS,
  KIND_QUANTITIES,
  type Quantity,
  type Row,
  type RowKind,
} from "./row.ts";
import {
  readDoubts,
  readExclude,
  readInPot,
  readKind,
  readProvenance,
  readSense,
  readTilt,
  readWink,
} from "./keywords.ts";
import { readSharedErrors } from "./shared-errors.ts";
import { NOISE_ALLOWANCE } from "../kinds/quantity.ts";

export interface RowReading {
  /** Null when the line holds no measurement. */
  readonly row: Row | null;
  readonly rulerError?: number;
  readonly problems: readonly Problem[];
  readonly remarks: readonly Remark[];
}

export function readRow(source: GridRow, layout: Layout): RowReading {
  const cells = new RowCells(source, layoutFor(source, layout));
  const values = readValues(cells);
  const stray = source.cells.findIndex((cell, index) => index >= layout.columns.length && cell !== "");
  if (stray >= 0)
    cells.refuse(
      stray,
      "is beyond the last column. Name its column, or quote a cell that holds the delimiter.",
    );
  const row = values.given.size > 0 || isTally(cells) ? rowOf(cells, values) : null;
  return { row, rulerError: values.exact.rulerError, problems: cells.problems, remarks: cells.remarks };
}

/** In a row that is no tally or stop, their columns are the sheet's own. */
function layoutFor(source: GridRow, layout: Layout): Layout {
  const { columns } = layout;
  if (!columns.some(isHandColumn)) return layout;
  const cells = new RowCells(source, layout);
  const stated = cells.word("kind", readKind);
  const isOfAnother = (column: Column, index: number): boolean =>
    column.role === "value" &&
    column.field in QUANTITY_SPECS &&
    !holds("stop", column.field as Quantity) &&
    !cells.isBlank(index);
  if (stated ? isTallyOrStop(stated) : !columns.some(isOfAnother)) return layout;
  const own = (column: Column): Column =>
    isHandColumn(column) ? { role: "ignored", header: column.header } : column;
  return { ...layout, columns: columns.map(own) };
}

function isTally(cells: RowCells): boolean {
  const fields = ["attempts", "misses", ...SUCCESS_FIELDS] as const;
  return cells.layout.columns.some(isHandColumn) && fields.some((field) => cells.has(field));
}

/** Where two columns have one name, the first that is filled counts. */
function ownColumnsOf({ layout, source }: RowCells): Row["columns"] {
  const filled = layout.columns.flatMap(({ role, header }, index) =>
    role === "ignored" && header && source.cells[index] ? [[header, source.cells[index]] as const] : [],
  );
  const isFirst = ([header]: readonly string[], at: number): boolean =>
    filled.findIndex(([other]) => other === header) === at;
  return filled.length === 0 ? undefined : Object.fromEntries(filled.filter(isFirst));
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
  const kind = kindIn(cells, values);
  const sense = kind === "shot" ? cells.word("sense", readSense) : undefined;
  const [potted, doubts, batch] = [
    kind === "tally" ? undefined : cells.word("inPot", readInPot),
    cells.word("doubts", readDoubts),
    cells.text("sharedBy"),
  ];
  const [series, columns] = [cells.text("series"), ownColumnsOf(cells)];
  if (isTallyOrStop(kind) && !values.given.has("distance"))
    cells.refuseRow(
      `this ${kind} has no distance. Give how far away the ${kind === "stop" ? "spot" : "target"} was.`,
    );
  const row: Row = {
    id: cells.text("id") || `line ${line}`,
    file: cells.layout.file,
    line,
    kind,
    wink: wink ?? "large",
    ...(tilt !== undefined && { tilt }),
    landingHeight: values.exact.landingHeight ?? 0,
    measured: measuredIn(cells, values, sense),
    ...(sense && { sense }),
    ...(series && { series }),
    ...(kind === "tally" && readTally(cells)),
    ...(columns && { columns }),
    ...(batch && { batch }),
    ...(doubts && { doubts }),
    ...(potted !== undefined && { potted }),
    provenance: cells.word("provenance", readProvenance) ?? "measured",
    ...(source && { source }),
    ...(note && { note }),
    ...(exclude && { exclude }),
  };
  if (!wink && kindOf(kind).needsWink?.(row)) cells.remarks.push("default-wink");
  return row;
}

/** Adds the shared errors. Beside a backward sense, a spin may be written with its sign or without. */
function measuredIn(cells: RowCells, { measured, given }: Values, sense: Row["sense"]): Row["measured"] {
  const shifts = cells.word("sharedErrors", readSharedErrors);
  if (shifts === undefined && sense === undefined) return measured;
  for (const [quantity, index] of given) {
    const reading = measured[quantity];
    if (reading === undefined) continue;
    const isSigned = QUANTITY_SPECS[quantity].values === "signed";
    if (isSigned && sense === "forward" && reading.value < -NOISE_ALLOWANCE * reading.sd)
      cells.refuse(index, "is backspin, but the row's sense is forward. Correct one of them.");
    const value = isSigned && sense === "backward" ? -Math.abs(reading.value) : reading.value;
    measured[quantity] = { ...reading, value, ...(shifts?.[quantity] && { shared: shifts[quantity] }) };
  }
  return measured;
}

function holds(kind: RowKind, quantity: Quantity): boolean {
  return (KIND_QUANTITIES[kind] as readonly Quantity[]).includes(quantity);
}

/** The stated kind, or else the one that holds most of the row's quantities. The others are refused. */
function kindIn(cells: RowCells, { given, measured }: Values): RowKind {
  const count = (kind: RowKind): number =>
    [...given.keys()].filter((quantity) => holds(kind, quantity)).length;
  const likeliest = ROW_KINDS.reduce((best, next) => (count(next) > count(best) ? next : best));
  const kind = cells.word("kind", readKind) ?? (likeliest !== "stop" && isTally(cells) ? "tally" : likeliest);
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
