import { listSome } from "../../engine/words.ts";
import { listLines, quote } from "../text/problems.ts";
import { columnsOf, sdColumnOf } from "./columns.ts";
import { columnName, describeDefaultSd, QUANTITIES } from "./quantities.ts";
import type { Remark } from "./row-cells.ts";
import { isTallyOrStop, type Quantity, type Row, type Warning } from "./row.ts";
import type { SheetTable } from "./table.ts";

export type LineRemark =
  Remark | "no-measurement" | "summary-row" | "odd-width" | "repeated-id" | "excluded-bad-cell";

const REMARKS: Record<LineRemark, string> = {
  "default-wink": "no wink is named, so a large one is assumed. Add a wink column (large or small).",
  "default-target": "no target is named, so these are taken as pots. Add a target column (pot or squop).",
  "not-measured": "a dash, a question mark or n/a is read as a blank.",
  "thousands-mark":
    "a mark before three digits is read as a thousands mark, going by the sheet's other numbers.",
  "no-measurement": "no quantity is given, so there is nothing to fit.",
  "summary-row": "a total or an average is no measurement, and is left out.",
  "odd-width":
    "the number of cells differs from the header's. Check that none has slipped a column, as a decimal comma can make it.",
  "repeated-id": 'the id was used before, so a number is added to it, as in "S1 (2)".',
  "excluded-bad-cell": "a cell cannot be read. Mend it before including the row again.",
};

export function remarkNotices(
  file: string,
  remarks: ReadonlyMap<LineRemark, number[]>,
  rows: readonly Row[],
): Warning[] {
  const ids = new Map(rows.map((row) => [row.line, row.id]));
  return [...remarks].map(([code, lines]) => ({
    code,
    message: `${file}, ${listLines(lines)}: ${REMARKS[code]}`,
    rows: lines.flatMap((line) => ids.get(line) ?? []),
  }));
}

export function defaultSdNotices(file: string, rows: readonly Row[]): Warning[] {
  const fitted = rows.filter((row) => !row.exclude);
  // What a tally or a stop was meant to be is taken as exact.
  const hasDefault = ({ kind, measured }: Row, quantity: Quantity): boolean =>
    measured[quantity]?.defaultSd === true &&
    !(isTallyOrStop(kind) && (quantity === "distance" || quantity === "elevation"));
  const quantities = QUANTITIES.filter((quantity) => fitted.some((row) => hasDefault(row, quantity)));
  if (quantities.length === 0) return [];
  const defaults = quantities.map((quantity) => `${columnName(quantity)} ± ${describeDefaultSd(quantity)}`);
  const example = `${columnName(quantities[0] ?? "range")}_sd`;
  return [
    {
      code: "default-sd",
      message: `${file}: where no sd is given, a default applies (${defaults.join("; ")}). Give your own in a column such as ${example}.`,
      rows: fitted
        .filter((row) => quantities.some((quantity) => hasDefault(row, quantity)))
        .map((row) => row.id),
    },
  ];
}

/** Columns that are not read, and title lines that look like settings or measurements. */
export function layoutNotices({ file, grid, headerRow, firstDataRow, columns }: SheetTable): Warning[] {
  const hasCells = (index: number): boolean =>
    grid.rows.some(({ cells }, row) => row >= firstDataRow && cells[index]);
  const usedSds = new Set(columns.map((column, index) => sdColumnOf(column, index, columns)));
  const ignored = columns.flatMap((column, index) => {
    const isOrphanSd = column.role === "sd" && !usedSds.has(index);
    const isRepeat =
      column.role === "text" &&
      columns.findIndex((other) => other.role === "text" && other.field === column.field) < index;
    if (column.role !== "ignored" && !isOrphanSd && !isRepeat) return [];
    if (column.header === "")
      return hasCells(index) ? [{ header: "", words: `column ${index + 1} (no name)` }] : [];
    const hint =
      column.role === "ignored"
        ? column.suggestion && `did you mean ${column.suggestion}?`
        : isRepeat
          ? `a second ${column.field} column`
          : "an sd without a quantity of its own";
    return [{ header: column.header, words: quote(column.header) + (hint ? ` (${hint})` : "") }];
  });
  const settings = grid.rows.slice(0, headerRow).filter(({ cells }) => {
    const [name = "", ...rest] = cells.flatMap((cell) => cell.split(/[:=]/)).filter(Boolean);
    const [column] = columnsOf([name]);
    const isSetting =
      column?.role === "value" || (column?.role === "text" && /wink|tilt|provenance/.test(column.field));
    return (
      (isSetting && rest.length > 0) ||
      cells.some((cell) => /^[-+.]?\d[\d.,]*(?: ?\D{0,8}| ?±.*)$/.test(cell))
    );
  });
  const notices: Warning[] = [];
  if (ignored.length > 0) {
    notices.push({
      code: "unknown-column",
      message: `${file}: columns that are kept, but not read as measurements: ${listSome(
        ignored.map(({ words }) => words),
        20,
      )}.`,
      rows: [],
      columns: ignored.map(({ header }) => header),
    });
  }
  if (settings.length > 0) {
    const lines = listLines(settings.map((row) => row.line));
    const message = `${file}, ${lines}: lines above the header are titles, and are not read. Put a setting in a column, and a measurement below the header.`;
    notices.push({ code: "title-setting", message, rows: [] });
  }
  return notices;
}
