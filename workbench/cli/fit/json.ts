/** The JSON of `fit`. Keys are picked one by one, because each that is printed must be kept for ever. */
import type { FitResult, SheetComparison } from "../../../calibration/fit/result.ts";
import { verdictOf } from "../../../reports/verdict.ts";

function pick<T, Key extends keyof T>(source: T, ...keys: Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, source[key]])) as Pick<T, Key>;
}

export function fitJson(result: FitResult): object {
  const constants = result.names.map((name) => [
    name,
    pick(
      result.constants[name],
      "value",
      "sd",
      "interval95",
      "intervalEnds",
      "unit",
      "status",
      "provenance",
      "explanation",
    ),
  ]);
  const { modelComparison: models } = result;
  return {
    ...pick(result, "converged", "model", "robust", "chiSquare", "degreesOfFreedom"),
    constants: Object.fromEntries(constants) as object,
    warnings: result.warnings.map((warning) => pick(warning, "code", "message", "rows")),
    verdict: verdictOf(result).headline,
    ...pick(result, "restsOnReconstructed", "covariance", "widening"),
    combinations: result.combinations.map((each) =>
      pick(each, "name", "tilt", "value", "sd", "provenance", "explanation"),
    ),
    outliers: result.outliers.map((each) => pick(each, "id", "quantity", "cause", "suggested")),
    predictionErrors: result.predictionErrors.map((each) =>
      pick(each, "kind", "quantity", "count", "rms", "expectedRms"),
    ),
    modelComparison:
      models && pick(models, "vacuum", "air", "preferred", "decisive", "dragCoefficient", "message"),
    advice: result.advice.map((each) => pick(each, "code", "constant", "sdNow", "sdAfter", "message")),
    sheets: result.sheets.map((sheet) => pick(sheet, "file", "sha256", "rows")),
  };
}

export function rowsJson(result: FitResult): object[] {
  return result.rows.map((fitted) => ({
    ...pick(fitted.row, "id", "file", "line", "kind"),
    ...pick(fitted, "use", "reason", "weight", "outlier"),
    readings: fitted.readings.map((each) =>
      pick(each, "quantity", "measured", "sd", "predicted", "residual", "leaveOneOut"),
    ),
  }));
}

export function comparisonJson(comparison: SheetComparison): object {
  return {
    converged: comparison.first.converged && comparison.second.converged,
    ...pick(comparison, "differs", "message"),
    differences: comparison.differences.map((each) =>
      pick(each, "name", "first", "second", "sigmas", "differs"),
    ),
    first: fitJson(comparison.first),
    second: fitJson(comparison.second),
  };
}
