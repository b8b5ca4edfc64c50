import { leaveOneOut } from "../diagnosis/leave-one-out.ts";
import type { Row } from "../sheet/row.ts";
import type { Analysis } from "./analyse.ts";
import type { Posterior } from "./linear/normal-equations.ts";
import type { FittedRow, Reading } from "./result.ts";
import { launchAt } from "./rows/shot-model.ts";
import { whatToAdd } from "./rows/usefulness.ts";
import { aroundOf } from "./solve.ts";

/** Every row of every sheet, with what the fit made of it. */
export function fittedRowsOf(
  { prepared, problem, solution, screening }: Analysis,
  posterior: Posterior,
): FittedRow[] {
  const { world } = aroundOf(problem, solution);
  const outliers = new Set(screening.outliers);
  const unused = { launch: null, readings: [], weight: 1, outlier: false };
  let index = 0;
  const fittedRowOf = (row: Row): FittedRow => {
    if (row.exclude) return { row, use: "excluded", reason: row.exclude, ...unused };
    const block = solution.blocks[index];
    if (block?.entry.row !== row) return { row, use: "uninformative", reason: whatToAdd(row), ...unused };
    const weight = solution.weights[index]!;
    const widening = solution.noise.widening[row.kind];
    const errors = leaveOneOut(block, weight, solution.noise, posterior);
    const readings = block.entry.quantities.map((quantity, at): Reading => {
      const { value, sd } = row.measured[quantity]!;
      const residual = block.residuals[at]!;
      return {
        quantity,
        measured: value,
        sd: sd * widening,
        predicted: value - residual * sd,
        residual: residual / widening,
        leaveOneOut: errors[at]!,
      };
    });
    return {
      row,
      ...(block.entry.informs.length > 0
        ? { use: "fitted" }
        : { use: "uninformative", reason: whatToAdd(row) }),
      launch: row.kind === "shot" ? launchAt(world, row, block.unknowns) : null,
      readings,
      weight,
      outlier: outliers.has(index++),
    };
  };
  return prepared.sheets.flatMap(({ rows }) => rows.map(fittedRowOf));
}
