/** Every row of every sheet, with what the fit made of it. */
import { leaveOneOut } from "../inference/leave-one-out.ts";
import type { Posterior } from "../inference/normal-equations.ts";
import { launchAt } from "../kinds/shot.ts";
import { KIND_QUANTITIES, kindOf, ROW_KINDS, type Row } from "../sheet/row.ts";
import type { Analysis } from "./analyse.ts";
import type { FittedRow, PredictionError, Reading } from "./result.ts";

export function fittedRowsOf(
  { sheets, copies, model, solution }: Analysis,
  posterior: Posterior,
  outliers: ReadonlySet<number>,
): FittedRow[] {
  const { constants, winks } = model.engineAt(solution.point);
  const unused = { launch: null, readings: [], weight: 1, outlier: false };
  const uninformative = (row: Row): Pick<FittedRow, "use" | "reason"> => ({
    use: "uninformative",
    reason: kindOf(row.kind).whatToAdd(row),
  });
  let index = 0;
  const fittedRowOf = (row: Row): FittedRow => {
    if (row.exclude) return { row, use: "excluded", reason: row.exclude, ...unused };
    if (copies.has(row))
      return { row, use: "excluded", reason: `It repeats ${copies.get(row)!.id}.`, ...unused };
    const block = solution.blocks[index];
    if (block?.row.row !== row) return { row, ...uninformative(row), ...unused };
    const entry = block.row;
    const weight = solution.weights[index]!;
    const widening = solution.noise.widening[entry.group]!;
    const errors = leaveOneOut(block, weight, solution.noise, posterior);
    const readings = entry.readings.map(({ value, sd }, at): Reading => ({
      quantity: entry.quantities[at]!,
      measured: value,
      sd: sd * widening,
      predicted: value - block.residuals[at]! * sd,
      residual: block.residuals[at]! / widening,
      leaveOneOut: errors[at]!,
    }));
    return {
      row,
      ...(entry.informs.length > 0 ? { use: "fitted" } : uninformative(row)),
      launch: row.kind === "shot" ? launchAt(constants, winks[row.wink], row, block.unknowns) : null,
      readings,
      weight,
      outlier: outliers.has(index++),
    };
  };
  return sheets.flatMap(({ rows }) => rows.map(fittedRowOf));
}

export function predictionErrorsOf(rows: readonly FittedRow[]): PredictionError[] {
  return ROW_KINDS.flatMap((kind) =>
    KIND_QUANTITIES[kind].flatMap((quantity) => {
      let [count, squares, variances] = [0, 0, 0];
      for (const { row, readings } of rows) {
        const found =
          row.kind === kind ? readings.find((reading) => reading.quantity === quantity)?.leaveOneOut : null;
        if (found)
          [count, squares, variances] = [count + 1, squares + found.error ** 2, variances + found.sd ** 2];
      }
      return count === 0
        ? []
        : {
            kind,
            quantity,
            count,
            rms: Math.sqrt(squares / count),
            expectedRms: Math.sqrt(variances / count),
          };
    }),
  );
}
