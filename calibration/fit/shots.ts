/** What each shot says by itself, and the table of one row a shot. */
import { DEGREES, MILLIMETRES } from "../display.ts";
import { rowSolverFor } from "../inference/row-solver.ts";
import { dot, multiply, sandwich } from "../inference/vectors.ts";
import { engineOf, type Engine } from "../kinds/kind.ts";
import { launchAt } from "../kinds/shot.ts";
import { QUANTITY_SPECS } from "../sheet/quantities.ts";
import { KIND_QUANTITIES, kindOf, type Quantity, type Row } from "../sheet/row.ts";
import { columnKey, ownColumnsOf } from "./columns.ts";
import type { FitResult, FittedRow } from "./result.ts";

export interface ShotEstimate {
  readonly value: number;
  readonly sd: number;
  /** The covariance of its error with that of the shot's offset. */
  readonly withOffset: number;
}

const DIFFERENCE_STEP = 1e-6;
/** An unknown that the readings cannot see gets an sd of this many times its usual size. */
const UNSEEN = 100;
/** An estimate that owes more than this share of its variance to that is no measurement. */
const MOST_UNSEEN = 0.01;

/**
 * Fits one shot to these of its readings, with no pull towards the other shots, and gives any quantity of that flight.
 * Null where the readings do not fix it. `start` is where the fit left the shot's unknowns.
 */
export function shotAlone(
  engine: Engine,
  row: Row,
  readings: readonly { quantity: Quantity; measured: number; sd: number }[],
  start: readonly number[],
): (wanted: Quantity | "offset") => ShotEstimate | null {
  const kind = kindOf("shot");
  const quantities = readings.map(({ quantity }) => quantity);
  const problem = {
    unknowns: kind.unknowns,
    count: readings.length,
    residuals(values: Float64Array, into: Float64Array): boolean {
      if (!kind.predict(engine, row, quantities, values, into)) return false;
      readings.forEach(({ measured, sd }, at) => (into[at] = (measured - into[at]!) / sd));
      return true;
    },
  };
  const solver = rowSolverFor(problem);
  // With no reading of it, the kind puts a usual forward speed in place of the shot's own.
  if (!solver.solve(problem, start) || solver.slopes[0]!.every((slope) => slope === 0)) return () => null;
  const best = Float64Array.from(solver.values);
  const anchors = kind.unknowns.map(({ size }) => (UNSEEN * size) ** -2);
  const covariance = inverseOf3(
    solver.slopes.map((first, line) =>
      solver.slopes.map((second, column) => dot(first, second) + (line === column ? anchors[line]! : 0)),
    ),
  );
  const into = new Float64Array(1);
  const valueOf = (wanted: Quantity | "offset", unknowns: Float64Array): number => {
    if (wanted === "offset") return launchAt(engine.constants, engine.winks[row.wink], row, unknowns).offset;
    return kind.predict(engine, row, [wanted], unknowns, into) ? into[0]! : NaN;
  };
  const slopesOf = (wanted: Quantity | "offset"): number[] => {
    const value = valueOf(wanted, best);
    return kind.unknowns.map(({ size }, at) => {
      const step = DIFFERENCE_STEP * size;
      return (valueOf(wanted, best.with(at, best[at]! + step)) - value) / step;
    });
  };
  return (wanted) => {
    const slopes = slopesOf(wanted);
    const response = multiply(covariance, slopes);
    const variance = sandwich(slopes, covariance);
    const unseen = dot(
      anchors,
      response.map((each) => each ** 2),
    );
    if (!(unseen < MOST_UNSEEN * variance)) return null;
    return {
      value: valueOf(wanted, best),
      sd: Math.sqrt(variance),
      withOffset: dot(response, slopesOf("offset")),
    };
  };
}

/** By cofactors, which for a symmetric matrix are the cross products of its lines. */
function inverseOf3(matrix: readonly (readonly number[])[]): number[][] {
  const at = (line: number, column: number): number => matrix[line % 3]![column % 3]!;
  const cofactors = matrix.map((_, i) =>
    matrix.map((_, j) => at(i + 1, j + 1) * at(i + 2, j + 2) - at(i + 1, j + 2) * at(i + 2, j + 1)),
  );
  const determinant = dot(matrix[0]!, cofactors[0]!);
  return cofactors.map((line) => line.map((each) => each / determinant));
}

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
