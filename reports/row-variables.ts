/** Everything that is known of a row, one named variable at a time: for a reader's own plots, and for their cells. */
import { DEGREES, MILLIMETRES, PURE_NUMBER, type DisplayUnit } from "../calibration/display.ts";
import { categoriesOf, numbersOf, ownColumnsOf } from "../calibration/fit/columns.ts";
import type { FitResult, FittedRow } from "../calibration/fit/result.ts";
import { flightAlone } from "../calibration/fit/shots.ts";
import type { ShotEstimate } from "../calibration/shot-alone.ts";
import { engineOf } from "../calibration/kinds/kind.ts";
import { QUANTITIES, QUANTITY_SPECS } from "../calibration/sheet/quantities.ts";
import { labelled, quantityTitle } from "./quantities.ts";

export type RowValue = number | string | undefined;

export interface RowVariable {
  readonly name: string;
  /** With its unit. */
  readonly label: string;
  readonly group: "own" | "measured" | "fitted" | "other";
  /** Null for text. A sheet's own numbers are as typed, and all others in SI. */
  readonly unit: DisplayUnit | null;
  valueOf(row: FittedRow): RowValue;
  sdOf?(row: FittedRow): number | undefined;
}

type Rows = Pick<FitResult, "rows" | "engine">;

function variable(
  group: RowVariable["group"],
  name: string,
  title: string,
  unit: DisplayUnit | null,
  valueOf: RowVariable["valueOf"],
  sdOf?: RowVariable["sdOf"],
): RowVariable {
  return { group, name, label: unit ? labelled(title, unit) : title, unit, valueOf, sdOf };
}

const CONDITIONS = [
  variable("other", "kind", "Kind", null, ({ row }) => row.kind),
  variable("other", "wink", "Wink", null, ({ row }) => row.wink),
  variable("other", "tilt", "Tilt (0 squop, 1 pot)", PURE_NUMBER, ({ row }) => row.tilt),
  variable("other", "series", "Series", null, ({ row }) => row.series),
  variable("other", "target", "Target", null, ({ row }) => row.target),
  variable("other", "attempts", "Attempts", PURE_NUMBER, ({ row }) => row.attempts),
  variable("other", "successes", "Successes", PURE_NUMBER, ({ row }) => row.successes),
  variable("other", "successRate", "Success rate", { symbol: "%", size: 0.01 }, ({ row }) =>
    row.attempts ? (row.successes ?? 0) / row.attempts : undefined,
  ),
];

const MEASURED = QUANTITIES.map((name) =>
  variable(
    "measured",
    name,
    quantityTitle(name),
    QUANTITY_SPECS[name].unit,
    ({ row }) => row.measured[name]?.value,
    ({ row }) => row.measured[name]?.sd,
  ),
);

const RESIDUALS = QUANTITIES.map((name) =>
  variable(
    "fitted",
    `${name}Residual`,
    `${quantityTitle(name)} residual`,
    { symbol: "sds", size: 1 },
    ({ readings }) => readings.find(({ quantity }) => quantity === name)?.residual,
  ),
);

const BOOKKEEPING = [
  variable("other", "file", "Sheet", null, ({ row }) => row.file),
  variable("other", "line", "Line in its sheet", PURE_NUMBER, ({ row }) => row.line),
  variable("other", "provenance", "Provenance", null, ({ row }) => row.provenance),
  variable("other", "use", "Use in the fit", null, ({ use, outlier }) => (outlier ? "outlier" : use)),
];

const LAUNCH = [
  ["speed", "fittedSpeed", QUANTITY_SPECS.speed.unit],
  ["elevation", "fittedElevation", DEGREES],
  ["offset", "fittedOffset", MILLIMETRES],
] as const;

/** The same numbers as `shotTable`. Each shot is fitted again alone, so that is put off until one is asked for. */
function launchVariables(fit: Rows): RowVariable[] {
  const engine = engineOf(fit.engine);
  const flights = new Map<FittedRow, ReturnType<typeof flightAlone>>();
  return LAUNCH.map(([part, name, unit]) => {
    const estimates = new Map<FittedRow, ShotEstimate | null>();
    function estimateOf(row: FittedRow): ShotEstimate | null | undefined {
      if (!flights.has(row)) flights.set(row, flightAlone(engine, row));
      if (!estimates.has(row)) estimates.set(row, flights.get(row)?.(part) ?? null);
      return estimates.get(row);
    }
    const [valueOf, sdOf] = (["value", "sd"] as const).map(
      (key) => (row: FittedRow) => estimateOf(row)?.[key],
    );
    return variable("fitted", name, `Fitted ${part}`, unit, valueOf!, sdOf);
  });
}

/** A column is numbers if every filled cell is one. "007" is a name. */
function ownVariables(fit: Rows, taken: ReadonlySet<string>): RowVariable[] {
  const rows = fit.rows.map(({ row }) => row);
  return ownColumnsOf(rows).map((column) => {
    const [numberOf, texts] = [numbersOf(column, rows), categoriesOf(column, rows)];
    const isNumeric = rows.every(
      (row) =>
        numberOf(row) === null || (typeof numberOf(row) === "number" && !/^0\d/.test(column.cellOf(row))),
    );
    const name = taken.has(column.name) ? `${column.name} (own)` : column.name;
    return isNumeric
      ? variable(
          "own",
          name,
          column.name,
          PURE_NUMBER,
          ({ row }) => (numberOf(row) as number | null) ?? undefined,
        )
      : variable("own", name, column.name, null, ({ row }) => texts.valueOf(row) || undefined);
  });
}

const found = new WeakMap<Rows, RowVariable[]>();

/** Those that some row has, with the sheets' own columns first. */
export function variablesOf(fit: Rows): RowVariable[] {
  if (!found.has(fit)) {
    const known = [...CONDITIONS, ...MEASURED, ...launchVariables(fit), ...RESIDUALS, ...BOOKKEEPING];
    const taken = new Set(["id", ...known.flatMap(({ name }) => [name, `${name}Sd`])]);
    const all = [...ownVariables(fit, taken), ...known];
    found.set(
      fit,
      all.filter((each) => fit.rows.some((row) => each.valueOf(row) !== undefined)),
    );
  }
  return found.get(fit)!;
}

/** One flat record a row, as Plot and d3 like them. Every record has every key. */
export function rowTable(fit: Rows): Record<string, RowValue>[] {
  const variables = variablesOf(fit);
  return fit.rows.map((row) =>
    Object.fromEntries([
      ["id", row.row.id],
      ...variables.flatMap((each): [string, RowValue][] => [
        [each.name, each.valueOf(row)],
        ...(each.sdOf ? [[`${each.name}Sd`, each.sdOf(row)] as [string, RowValue]] : []),
      ]),
    ]),
  );
}
