import { InputError } from "../../../engine/input-error.ts";
import { filledWidth, type GridRow } from "../../text/grid.ts";
import { isNotMeasured, numberStyleOf, parseNumber, type NumberStyle } from "../../text/number.ts";
import { CellsError, PROBLEMS_KEPT, quote, type Problem } from "../../text/problems.ts";
import { unitSize } from "../../text/units.ts";
import type { ReadSettings, TrackPoint } from "../track.ts";
import { nameOf, type TrackColumn, type TrackTable } from "./headers.ts";
import { CLOCK_TIME } from "./tables.ts";

const SAMPLED_ROWS = 50;
/** Room for a time in milliseconds since 1970, and none for overflow. */
const LARGEST_NUMBER = 1e14;

export function isMissed(cell: string): boolean {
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

  /** One row wider than the header has slipped. */
  checkWidths({ rows, columns }: TrackTable): void {
    for (const row of rows.filter(({ cells }) => filledWidth(cells) > columns.length)) {
      this.refuse(
        row,
        { index: columns.length, header: "" },
        "the line has more cells than the header. Check its delimiters and decimal marks.",
      );
    }
  }

  /** Where spaces part the cells, a blank leaves no trace, and the cells after it slip to the left. */
  checkShortRows({ rows, columns }: TrackTable, used: readonly TrackColumn[], points: number): void {
    const last = Math.max(...used.map(({ index }) => index));
    const mayHaveGaps = points > 1 || columns.slice(0, last).some(({ role }) => role === "rate");
    const fullWidth = rows.reduce((most, { cells }) => Math.max(most, cells.length), last + 1);
    const short = rows.find(({ cells }) => cells.length > 1 && cells.length < fullWidth);
    if (!mayHaveGaps || !short) return;
    const owner = points > 1 ? "track" : "column";
    const message = `some cells are blank, and spaces hide which ${owner} each value belongs to. Export with tabs or commas.`;
    throw new CellsError(this.file, [
      { line: short.line, column: null, value: short.cells.join(" "), message },
    ]);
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

const TURN = 2 * Math.PI;
/** Radians. A column this close to the polar angle in every row is the polar angle, rounded. */
const POLAR_MATCH = 0.02;

/** Converts the attitudes that were read from `column`, and refuses a column that holds none. */
export function inRadians(
  points: TrackPoint[],
  column: TrackColumn,
  settings: ReadSettings,
  place: string,
): TrackPoint[] {
  const known = points.filter((point) => point.attitude !== undefined);
  const isPolarIn = (unit: number): boolean =>
    known.every(
      ({ x, y, attitude = 0 }) => Math.cos(attitude * unit - Math.atan2(y, x)) > Math.cos(POLAR_MATCH),
    );
  if (known.length > 2 && (isPolarIn(1) || isPolarIn(TURN / 360))) {
    throw new InputError(
      `${place}: ${nameOf(column)} is the point's polar angle about the origin, as Tracker's θ is, and says nothing of spin. Track both ends of the rim, or count the half turns.`,
    );
  }
  const isSmall = known.every(({ attitude = 0 }) => Math.abs(attitude) <= TURN + POLAR_MATCH);
  const size = unitSize(settings.attitudeUnit ?? column.unit, "angle");
  if (size === undefined && (isSmall || known.length === 0)) {
    throw new InputError(
      `${place}: ${nameOf(column)} could be in degrees or in radians. Say which, or put the unit in its header.`,
    );
  }
  return points.map((point) =>
    point.attitude === undefined ? point : { ...point, attitude: point.attitude * (size ?? TURN / 360) },
  );
}
