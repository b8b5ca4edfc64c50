import { writeCsv, type CsvCell } from "../text/csv-out.ts";
import { QUANTITIES, QUANTITY_SPECS } from "./quantities.ts";
import { ownCell, ownColumnNames, type Quantity, type Row } from "./row.ts";
import { writeSharedErrors } from "./shared-errors.ts";

type OutputColumn = readonly [header: string, cell: (row: Row) => CsvCell];

function quantityColumns(quantity: Quantity): OutputColumn[] {
  const { column, suffix, unit } = QUANTITY_SPECS[quantity];
  return [
    [`${column}_${suffix}`, ({ measured: { [quantity]: reading } }) => reading && reading.value / unit.size],
    [
      `${column}_sd`,
      ({ measured: { [quantity]: reading } }) =>
        reading && !reading.defaultSd ? reading.sd / unit.size : null,
    ],
  ];
}

const TILT_NAMES = new Map<number | undefined, string>([
  [0, "squop"],
  [1, "pot"],
]);

/** CSV that `readSheet` reads back as the same rows. Columns that no row uses are left out. */
export function writeSheet(rows: readonly Row[], rulerError?: number): string {
  const all: OutputColumn[] = [
    ["id", (row) => row.id],
    ["kind", (row) => row.kind],
    ["wink", (row) => row.wink],
    ["tilt", (row) => TILT_NAMES.get(row.tilt) ?? row.tilt],
    ["sense", (row) => row.sense],
    ["series", (row) => row.series],
    ["target", (row) => row.target],
    ["landing_height_mm", (row) => (row.kind === "shot" ? row.landingHeight * 1000 : null)],
    ...QUANTITIES.flatMap(quantityColumns),
    ["attempts", (row) => row.attempts],
    ["successes", (row) => row.successes],
    ["in_pot", ({ potted }) => (potted === undefined ? null : potted ? "yes" : "no")],
    ["ruler_error_pct", () => rulerError && 100 * rulerError],
    ["provenance", (row) => row.provenance],
    ["source", (row) => row.source],
    ["note", (row) => row.note],
    ["exclude", (row) => row.exclude],
    ["doubts", (row) => row.doubts?.join(" ") || null],
    ["shared_by", (row) => row.batch],
    ["shared_errors", writeSharedErrors],
    ...ownColumnNames(rows).map((name): OutputColumn => [name, (row) => ownCell(row, name)]),
  ];
  const used = all.filter(([, cell]) => rows.length === 0 || rows.some((row) => cell(row) != null));
  return writeCsv([used.map(([header]) => header), ...rows.map((row) => used.map(([, cell]) => cell(row)))]);
}
