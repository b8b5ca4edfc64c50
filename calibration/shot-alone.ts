/** What one shot says by itself, with no pull towards the other shots. */
import { rowSolverFor } from "./inference/row-solver.ts";
import { dot, multiply, sandwich } from "./inference/vectors.ts";
import type { Engine } from "./kinds/kind.ts";
import { launchAt } from "./kinds/shot.ts";
import { kindOf, type Quantity, type Row } from "./sheet/row.ts";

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
 * Fits one shot to these of its readings, and gives any quantity of that flight.
 * Null where the readings do not fix it. The search for its unknowns begins at `start`.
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
