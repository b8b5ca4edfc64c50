import { group } from "d3";
import { MILLIMETRES } from "../../../calibration/display.ts";
import { countOf, capitalised, listOf } from "../../../engine/words.ts";
import type { FittedRow } from "../../../calibration/fit/result.ts";
import { QUANTITY_SPECS } from "../../../calibration/sheet/quantities.ts";
import {
  KIND_QUANTITIES,
  type Quantity,
  type Row,
  type RowKind,
  kindOf,
  ownCell,
  ownColumnNames,
  ROW_KINDS,
} from "../../../calibration/sheet/row.ts";
import { writeSheet } from "../../../calibration/sheet/write-sheet.ts";
import { labelled, quantityTitle } from "../../quantities.ts";
import { html, type Content } from "../../html.ts";
import { table, unbroken, type Section } from "../section.ts";
import { labelOf } from "./constants.ts";

/** Of each kind: about three printed pages. */
const MOST_PRINTED = 150;
const MOST_SOURCES = 12;
const MOST_IDS = 4;
/** More of a sheet's own columns would not fit across a page. */
const MOST_OWN_COLUMNS = 3;

type Column = readonly [heading: string, cell: (fitted: FittedRow) => Content];

/** As it was given, less the noise of a change of unit. */
const asGiven = (value: number, figures: number): string =>
  String(Number(value.toPrecision(figures))).replace("-", "−");

function quantityColumn(quantity: Quantity): Column {
  const { unit } = QUANTITY_SPECS[quantity];
  const cell = ({ row }: FittedRow): Content => {
    const reading = row.measured[quantity];
    if (reading === undefined) return null;
    return [
      asGiven(reading.value / unit.size, 6),
      " ",
      unbroken(`± ${asGiven(reading.sd / unit.size, 3)}${reading.defaultSd ? "*" : ""}`),
    ];
  };
  return [labelled(quantityTitle(quantity), unit), cell];
}

function remarkOn({ use, outlier, row }: FittedRow): Content {
  return (
    [use === "fitted" ? "" : use, outlier ? "outlier" : "", row.note ?? ""].filter(Boolean).join("; ") || null
  );
}

const TILT_NAMES = ["squop", "pot"];

function kindTable(kind: RowKind, rows: readonly FittedRow[]): Content {
  const printed = rows.slice(0, MOST_PRINTED);
  const own = ownColumnNames(printed.map(({ row }) => row)).slice(0, MOST_OWN_COLUMNS);
  const all: Column[] = [
    ["Id", ({ row }) => row.id],
    ["Wink", ({ row }) => row.wink],
    ["Tilt", ({ row: { tilt } }) => (tilt === undefined ? null : (TILT_NAMES[tilt] ?? tilt))],
    ["Target", ({ row }) => row.target ?? null],
    ["Made", ({ row }) => (row.attempts === undefined ? null : `${row.successes} of ${row.attempts}`)],
    ...KIND_QUANTITIES[kind].map(quantityColumn),
    [
      "Landing height (mm)",
      ({ row }) => (row.landingHeight === 0 ? null : asGiven(row.landingHeight / MILLIMETRES.size, 6)),
    ],
    ["Series", ({ row }) => row.series ?? null],
    ...own.map((name): Column => [name, ({ row }) => ownCell(row, name) || null]),
    ["Label", ({ row }) => labelOf(row.provenance)],
    ["Remarks", remarkOn],
  ];
  const columns = all.filter(([, cell]) => printed.some((row) => cell(row) !== null));
  const caption =
    printed.length < rows.length
      ? `The first ${printed.length} of ${countOf(rows.length, kind, kindOf(kind).plural)}`
      : capitalised(kindOf(kind).plural);
  return table(
    caption,
    columns.map(([heading]) => heading),
    printed.map((row) => columns.map(([, cell]) => cell(row))),
    "dense",
  );
}

function sources(rows: readonly Row[]): Content {
  const bySource = [
    ...group(
      rows.filter(({ source }) => source),
      ({ source }) => source ?? "",
    ),
  ];
  return bySource.slice(0, MOST_SOURCES).map(([source, members]) => {
    const ids =
      members.length === rows.length
        ? "every row"
        : listOf(
            members.map(({ id }) => id),
            MOST_IDS,
          );
    return html`<p class="key">Source of ${ids}: ${source}</p>`;
  });
}

export const ROWS: Section = {
  id: "rows",
  title: "The input rows",
  body({ result }) {
    const byKind = group(result.rows, ({ row }) => row.kind);
    const rows = result.rows.map(({ row }) => row);
    const cut = [...byKind.values()].some(({ length }) => length > MOST_PRINTED);
    const defaults = rows.some(({ measured }) => Object.values(measured).some(({ defaultSd }) => defaultSd));
    return [
      html`<p>
        Each reading is followed by its
        sd.${defaults ? " An asterisk marks a default sd, where the sheet gave none." : null}
        ${cut ? "The tables are cut short for printing; the report’s HTML file holds every row beneath them." : null}
      </p>`,
      ROW_KINDS.map((kind) => (byKind.has(kind) ? kindTable(kind, byKind.get(kind) ?? []) : null)),
      sources(rows),
      html`<details>
        <summary>${rows.length === 1 ? "The row" : `All ${countOf(rows.length, "row")}`}, as CSV</summary>
        <pre>${writeSheet(rows)}</pre>
      </details>`,
    ];
  },
};
