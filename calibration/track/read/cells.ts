import { filledWidth, type GridRow } from "../../text/grid.ts";
import { isNotMeasured, numberStyleOf, parseNumber, type NumberStyle } from "../../text/number.ts";
import { CellsError, PROBLEMS_KEPT, quote, type Problem } from "../../text/problems.ts";
import type { TrackColumn } from "./headers.ts";
import { CLOCK_TIME, type TrackTable } from "./tables.ts";

const SAMPLED_ROWS = 50;
/** Room for a time in milliseconds since 1970, and none for overflow. */
const LARGEST_NUMBER = 1e14;

function isMissed(cell: string): boolean {
  return cell === "" || cell.toLowerCase() === "nan" || isNotMeasured(cell);
}

function clockSeconds(cell: string): number {
  const fields = cell.replace("-", "").replace(",", ".").split(":");
  const fraction = fields.length === 4 ? Number(`0.${fields.pop()}`) : 0;
  const seconds = fields.reduce((sum, field) => 60 * sum + Number(field), 0) + fraction;
  return cell.startsWith("-") ? -seconds : seconds;
}

/** Types the cells of one track file, and gathers the bad ones so that all are reported together. */
export class TrackCells {
  readonly file: string;
  readonly assumesDecimalCommas: boolean;
  private readonly style: NumberStyle;
  private readonly problems: Problem[] = [];
  private total = 0;

  constructor(tables: readonly TrackTable[], delimiter: string, file: string) {
    function* cells(): Generator<string> {
      for (const { rows } of tables) for (const row of rows) yield* row.cells;
    }
    this.file = file;
    const style = numberStyleOf(cells(), delimiter);
    // No tracking program writes thousands marks, so 123,456 pixels is a decimal.
    this.assumesDecimalCommas =
      style.decimalMark === null &&
      style.thousandsMark === null &&
      tables.some(({ rows }) => rows.some((row) => row.cells.some((cell) => /\d,\d/.test(cell))));
    this.style = this.assumesDecimalCommas ? { decimalMark: ",", thousandsMark: null } : style;
  }

  /** Null for a missed frame, and for a bad cell. */
  number(row: GridRow, column: TrackColumn): number | null {
    const cell = row.cells[column.index] ?? "";
    if (isMissed(cell)) return null;
    const value = parseNumber(cell, this.style);
    if (typeof value !== "number") return this.refuse(row, column, value.problem);
    return this.inRange(value, row, column);
  }

  tick(row: GridRow, column: TrackColumn, unit: number): number | null {
    const cell = row.cells[column.index] ?? "";
    if (isMissed(cell))
      return this.refuse(row, column, `the point has no ${column.role}. Fill it in, or delete the line.`);
    if (CLOCK_TIME.test(cell)) return this.inRange(clockSeconds(cell), row, column);
    const value = this.number(row, column);
    return value === null ? null : value * unit;
  }

  firstValues({ rows }: TrackTable, { index }: TrackColumn): number[] {
    return rows.slice(0, SAMPLED_ROWS).flatMap(({ cells: { [index]: cell = "" } }) => {
      const value = CLOCK_TIME.test(cell) ? clockSeconds(cell) : parseNumber(cell, this.style);
      return typeof value === "number" ? [value] : [];
    });
  }

  /** Only Kinovea's times have four fields. It writes pixels, unless it was calibrated, with y up. */
  isKinovea({ rows }: TrackTable): boolean {
    return rows[0]?.cells[0]?.split(":").length === 4;
  }

  /** One row wider than the header has slipped. When all are, the header merely leaves the last columns unnamed. */
  checkWidths({ rows, columns }: TrackTable): void {
    const wide = rows.filter(({ cells }) => filledWidth(cells) > columns.length);
    if (wide.length > rows.length / 2) return;
    for (const row of wide) {
      this.refuse(
        row,
        { index: columns.length, header: "" },
        "the line has more cells than the header. Check its delimiters and decimal marks.",
      );
    }
  }

  throwProblems(): void {
    if (this.total === 0) return;
    throw new CellsError(
      this.file,
      this.problems.sort((a, b) => a.line - b.line),
      this.total,
    );
  }

  private inRange(value: number, row: GridRow, column: TrackColumn): number | null {
    if (Math.abs(value) <= LARGEST_NUMBER) return value;
    return this.refuse(
      row,
      column,
      `${quote(row.cells[column.index] ?? "")} is far too large. Check its exponent.`,
    );
  }

  private refuse(
    { line, cells }: GridRow,
    { index, header }: Pick<TrackColumn, "index" | "header">,
    message: string,
  ): null {
    if (this.total++ < PROBLEMS_KEPT)
      this.problems.push({ line, column: index, header, value: cells[index] ?? "", message });
    return null;
  }
}
