import type { GridRow } from "../text/grid.ts";
import { isNotMeasured, type NumberStyle } from "../text/number.ts";
import { quote, type Problem } from "../text/problems.ts";
import { usualUnits } from "../text/units.ts";
import {
  LARGEST_VALUE,
  readCell,
  sdProblem,
  valueProblem,
  type Amount,
  type Reading,
  type Refusal,
} from "./cell.ts";
import { columnName, dimensionOf, type Column, type NumberColumn, type TextField } from "./columns.ts";
import { defaultSdOf, QUANTITY_SPECS } from "./quantities.ts";
import { KIND_QUANTITIES, type Measurement, type Quantity, type Row, type RowKind } from "./row.ts";
import { readExclude, readKind, readProvenance, readTilt, readWink } from "./words.ts";

export interface Layout {
  readonly file: string;
  readonly headerLine: number;
  readonly columns: readonly Column[];
  /** For each value column, the index of its sd column, or -1. */
  readonly sdColumns: readonly number[];
  readonly style: NumberStyle;
}

/** Something that was read one way and could have been meant another. */
export type Remark = "default-wink" | "not-measured" | "thousands-mark";

export interface RowReading {
  /** Null when the line holds no measurement. */
  readonly row: Row | null;
  readonly rulerError?: number;
  readonly problems: readonly Problem[];
  readonly remarks: readonly Remark[];
}

const ROW_KINDS = Object.keys(KIND_QUANTITIES) as readonly RowKind[];
const LARGEST_RULER_ERROR = 0.2;

function holds(kind: RowKind, quantity: Quantity): boolean {
  return (KIND_QUANTITIES[kind] as readonly Quantity[]).includes(quantity);
}

/** Reads one line, and goes on past a bad cell so that all are reported together. */
class RowReader {
  private readonly problems: Problem[] = [];
  private readonly remarks: Remark[] = [];
  private readonly measured: Partial<Record<Quantity, Measurement>> = {};
  private readonly exact: { landingHeight?: number; rulerError?: number } = {};
  /** The column that each quantity was given in, even if its cell was bad. */
  private readonly given = new Map<Quantity, number>();
  private readonly source: GridRow;
  private readonly layout: Layout;

  constructor(source: GridRow, layout: Layout) {
    this.source = source;
    this.layout = layout;
  }

  read(): RowReading {
    const { columns } = this.layout;
    columns.forEach((column, index) => column.role === "value" && this.readValue(column, index));
    const stray = this.source.cells.findIndex((cell, index) => index >= columns.length && cell !== "");
    if (stray >= 0) {
      this.refuse(
        stray,
        "is beyond the last column. Name its column, or quote a cell that holds the delimiter.",
      );
    }
    const row = this.given.size > 0 ? this.buildRow() : null;
    return { row, rulerError: this.exact.rulerError, problems: this.problems, remarks: this.remarks };
  }

  private buildRow(): Row {
    const { line } = this.source;
    const wink = this.word("wink", readWink);
    const tilt = this.word("tilt", (cell) => readTilt(cell, this.layout.style));
    const [source, note, exclude] = [
      this.text("source"),
      this.text("note"),
      readExclude(this.text("exclude")),
    ];
    const kind = this.kind();
    if (!wink && (kind === "shot" || (kind === "press" && !this.measured.diameter)))
      this.remarks.push("default-wink");
    return {
      id: this.text("id") || `line ${line}`,
      file: this.layout.file,
      line,
      kind,
      wink: wink ?? "large",
      ...(tilt !== undefined && { tilt }),
      landingHeight: this.exact.landingHeight ?? 0,
      measured: this.measured,
      provenance: this.word("provenance", readProvenance) ?? "measured",
      ...(source && { source }),
      ...(note && { note }),
      ...(exclude && { exclude }),
    };
  }

  private kind(): RowKind {
    const quantities = [...this.given.keys()];
    const count = (kind: RowKind): number => quantities.filter((quantity) => holds(kind, quantity)).length;
    const kind =
      this.word("kind", readKind) ??
      ROW_KINDS.reduce((best, next) => (count(next) > count(best) ? next : best));
    for (const [quantity, index] of this.given) {
      if (holds(kind, quantity)) continue;
      const allowed = KIND_QUANTITIES[kind].map(columnName).join(", ");
      this.refuse(
        index,
        `does not belong in a ${kind} row, which holds ${allowed}. Give it a row of its own.`,
      );
      delete this.measured[quantity];
    }
    return kind;
  }

  private readValue(column: NumberColumn, index: number): void {
    const { field } = column;
    const sdIndex = this.layout.sdColumns[index] ?? -1;
    if (this.isBlank(index)) return;
    const isExact = field === "landingHeight" || field === "rulerError";
    if (isExact ? field in this.exact : this.given.has(field)) {
      return this.refuse(index, `is this row's second ${columnName(field)}. Keep one, or rename a column.`);
    }
    if (!isExact) this.given.set(field, index);
    const reading = this.reading(index, column);
    const unit = reading && this.unitOf(reading.value, column, index);
    if (!reading || !unit) return;
    const value = reading.value.number * unit;
    if (isExact) return this.setExact(field, value, index);
    const sd = this.sdOf(reading, value, unit, index, sdIndex);
    const measurement: Measurement = sd
      ? { value, sd }
      : { value, sd: defaultSdOf(field, value), defaultSd: true };
    const problem = valueProblem(field, measurement);
    if (problem) this.refuse(index, problem);
    else this.measured[field] = measurement;
  }

  private setExact(field: "landingHeight" | "rulerError", value: number, index: number): void {
    if (field === "rulerError" && !(value >= 0 && value <= LARGEST_RULER_ERROR)) {
      return this.refuse(index, `is not a ruler's error. Give 0 to ${100 * LARGEST_RULER_ERROR}%.`);
    }
    if (Math.abs(value) > LARGEST_VALUE)
      return this.refuse(index, "is far too large. Check the number and its unit.");
    this.exact[field] = value;
  }

  private unitOf({ unit }: Amount, column: NumberColumn, index: number): number | undefined {
    const { field, header } = column;
    if (field === "rulerError") return 0.01;
    const size = unit ?? column.unit;
    if (typeof size === "number") return size;
    const units = usualUnits(dimensionOf(field));
    if (size === "%") return void this.refuse(index, `is a percentage. Use ${units}.`);
    const example = `${columnName(field)}_${field === "landingHeight" ? "mm" : QUANTITY_SPECS[field].suffix}`;
    const fault = column.badUnit
      ? `${quote(column.badUnit)} is no unit of ${dimensionOf(field)}`
      : "it has no unit";
    const message = `${fault}. Put one (${units}) in the header, as in ${example}, or in each cell.`;
    return void this.problems.push({
      line: this.layout.headerLine,
      column: index,
      header,
      value: header,
      message,
    });
  }

  private sdOf(
    reading: Reading,
    value: number,
    unit: number,
    index: number,
    sdIndex: number,
  ): number | undefined {
    const inSi = (sd: Amount, fallback: number | "%", at: number): number | undefined => {
      const size = sd.unit ?? fallback;
      const result = sd.number * (size === "%" ? Math.abs(value) / 100 : size);
      const problem = sdProblem(result);
      return problem ? void this.refuse(at, problem) : result;
    };
    const inCell = reading.sd && inSi(reading.sd, unit, index);
    const [column, sdColumn] = [this.layout.columns[index], this.layout.columns[sdIndex]];
    if (column?.role !== "value" || sdColumn?.role !== "sd" || this.isBlank(sdIndex)) return inCell;
    if (sdColumn.badUnit)
      return void this.refuse(
        sdIndex,
        `is in no known unit. Name the column ${columnName(column.field)}_sd.`,
      );
    const beside = this.reading(sdIndex, sdColumn)?.value;
    const inColumn = beside && inSi(beside, sdColumn.unit ?? column.unit ?? unit, sdIndex);
    if (inCell && inColumn && Math.abs(inCell / inColumn - 1) > 1e-6) {
      this.refuse(sdIndex, "differs from the sd in the value's own cell. Keep one of them.");
    }
    return inColumn;
  }

  private reading(index: number, { field, role }: NumberColumn): Reading | undefined {
    const cell = role === "sd" ? this.cell(index).replace(/^(?:±|\+\/?-)\s*/, "") : this.cell(index);
    const reading = this.accept(readCell(cell, dimensionOf(field), this.layout.style), index);
    if (reading?.value.hasThousandsMark) this.remarks.push("thousands-mark");
    return reading;
  }

  private isBlank(index: number): boolean {
    const cell = this.cell(index);
    if (cell === "") return true;
    if (!isNotMeasured(cell)) return false;
    this.remarks.push("not-measured");
    return true;
  }

  private indexOf(field: TextField): number {
    return this.layout.columns.findIndex((column) => column.role === "text" && column.field === field);
  }

  private text(field: TextField): string {
    return this.cell(this.indexOf(field));
  }

  private word<Value>(field: TextField, read: (cell: string) => Value | Refusal): Value | undefined {
    const index = this.indexOf(field);
    return this.isBlank(index) ? undefined : this.accept(read(this.cell(index)), index);
  }

  private accept<Value>(result: Value | Refusal, index: number): Value | undefined {
    if (typeof result !== "object" || result === null || !("problem" in result)) return result;
    return void this.report(index, result.problem);
  }

  private cell(index: number): string {
    return index < 0 ? "" : (this.source.cells[index] ?? "");
  }

  private refuse(index: number, predicate: string): void {
    this.report(index, `${quote(this.cell(index))} ${predicate}`);
  }

  private report(column: number, message: string): void {
    const header = this.layout.columns[column]?.header;
    this.problems.push({ line: this.source.line, column, header, value: this.cell(column), message });
  }
}

export function readRow(source: GridRow, layout: Layout): RowReading {
  return new RowReader(source, layout).read();
}
