import type { GridRow } from "../text/grid.ts";
import { isNotMeasured, type NumberStyle } from "../text/number.ts";
import { quote, type Problem } from "../text/problems.ts";
import type { Column, TextField } from "./columns.ts";

export interface Layout {
  readonly file: string;
  readonly headerLine: number;
  readonly columns: readonly Column[];
  /** For each value column, the index of its sd column, or -1. */
  readonly sdColumns: readonly number[];
  readonly style: NumberStyle;
}

/** Why a cell cannot be read, and the cure. */
export interface Refusal {
  readonly problem: string;
}

/** Something that was read one way and could have been meant another. */
export type Remark = "default-wink" | "default-target" | "not-measured" | "thousands-mark";

/** One line's cells. A bad one reads as undefined and is noted, so that all are reported together. */
export class RowCells {
  readonly problems: Problem[] = [];
  readonly remarks: Remark[] = [];
  readonly source: GridRow;
  readonly layout: Layout;

  constructor(source: GridRow, layout: Layout) {
    this.source = source;
    this.layout = layout;
  }

  at(index: number): string {
    return index < 0 ? "" : (this.source.cells[index] ?? "");
  }

  isBlank(index: number): boolean {
    const cell = this.at(index);
    if (cell === "") return true;
    if (!isNotMeasured(cell)) return false;
    this.remarks.push("not-measured");
    return true;
  }

  text(field: TextField): string {
    return this.at(this.indexOf(field));
  }

  has(field: TextField): boolean {
    return !this.isBlank(this.indexOf(field));
  }

  word<Value>(field: TextField, read: (cell: string) => Value | Refusal): Value | undefined {
    const index = this.indexOf(field);
    return this.isBlank(index) ? undefined : this.accept(read(this.at(index)), index);
  }

  accept<Value>(result: Value | Refusal, index: number): Value | undefined {
    if (typeof result !== "object" || result === null || !("problem" in result)) return result;
    return this.report(this.source.line, index, this.at(index), result.problem);
  }

  /** `predicate` follows the quoted cell in the message. */
  refuse(index: number, predicate: string): undefined {
    return this.report(this.source.line, index, this.at(index), `${quote(this.at(index))} ${predicate}`);
  }

  refuseHeader(index: number, message: string): undefined {
    return this.report(this.layout.headerLine, index, this.layout.columns[index]?.header ?? "", message);
  }

  refuseRow(message: string): undefined {
    this.problems.push({ line: this.source.line, column: null, value: "", message });
    return undefined;
  }

  indexOf(field: TextField): number {
    return this.layout.columns.findIndex((column) => column.role === "text" && column.field === field);
  }

  private report(line: number, column: number, value: string, message: string): undefined {
    this.problems.push({ line, column, header: this.layout.columns[column]?.header, value, message });
  }
}
