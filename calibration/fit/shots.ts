/** The table of one row a shot. */
import { DEGREES, MILLIMETRES } from "../display.ts";
import { engineOf, type Engine } from "../kinds/kind.ts";
import { QUANTITY_SPECS } from "../sheet/quantities.ts";
import { KIND_QUANTITIES, kindOf } from "../sheet/row.ts";
import { shotAlone } from "../shot-alone.ts";
import { columnKey, ownColumnsOf } from "./columns.ts";
import type { FitResult, FittedRow } from "./result.ts";

const FITTED = [
  ["speed", QUANTITY_SPECS.speed.suffix, 1],
  ["elevation", "deg", DEGREES.size],
  ["offset", "mm", MILLIMETRES.size],
] as const;
const FIGURES = 6;

type Cell = string | number | null;

/**
 * One row a shot: the sheet's own columns, its readings, and its fitted speed, elevation and offset, in the units that
 * the headers name. Those three come from the shot's own flight, so the rows can be analysed as independent
 * measurements. Their sds leave out errors that rows share.
 */
export function shotTable(result: FitResult): { columns: string[]; rows: Cell[][] } {
  const shots = result.rows.filter(({ row }) => row.kind === "shot");
  const rows = shots.map(({ row }) => row);
  const own = ownColumnsOf(rows);
  const measured = KIND_QUANTITIES.shot.filter((name) => rows.some((row) => row.measured[name]));
  const taken = new Set(own.map(({ name }) => columnKey(name)));
  const unique = (name: string): string => (taken.has(columnKey(name)) ? unique(`${name}_2`) : name);
  const engine = engineOf(result.engine);
  const shown = (value: number | undefined, size: number): Cell =>
    value === undefined ? null : Number((value / size).toPrecision(FIGURES));
  return {
    columns: [
      ...["id", "sheet", "wink", "tilt"].map(unique),
      ...own.map(({ name }) => name),
      ...[
        ...measured.map((name) => `${QUANTITY_SPECS[name].column}_${QUANTITY_SPECS[name].suffix}`),
        ...FITTED.flatMap(([name, suffix]) => [`fitted_${name}_${suffix}`, `fitted_${name}_sd_${suffix}`]),
        "use",
      ].map(unique),
    ],
    rows: shots.map((fitted) => {
      const { row } = fitted;
      const estimateOf = flightAlone(engine, fitted);
      return [
        row.id,
        row.file,
        row.wink,
        row.tilt ?? null,
        ...own.map((column) => column.cellOf(row)),
        ...measured.map((name) => shown(row.measured[name]?.value, QUANTITY_SPECS[name].unit.size)),
        ...FITTED.flatMap(([name, , size]) => {
          const estimate = estimateOf?.(name);
          return [shown(estimate?.value, size), shown(estimate?.sd, size)];
        }),
        fitted.outlier ? "outlier" : fitted.use,
      ];
    }),
  };
}

/** A force gives a speed only through the felt, which every shot shares, so it is left out. */
export function flightAlone(
  engine: Engine,
  { row, launch, readings }: FittedRow,
): ReturnType<typeof shotAlone> | null {
  if (launch === null) return null;
  const [speed, elevation] = [launch.speed, launch.elevation].map((value) => ({ value, sd: 0 }));
  const start = kindOf("shot").start(engine, { ...row, measured: { speed, elevation } });
  return shotAlone(
    engine,
    row,
    readings.filter(({ quantity }) => quantity !== "force"),
    start,
  );
}
