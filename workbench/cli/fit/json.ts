/** The JSON of `fit`. Keys are picked one by one, because each that is printed must be kept for ever. */
import type { FitResult, FittedGroup, SheetComparison } from "../../../calibration/fit/result.ts";
import type { FittedHand } from "../../../calibration/hand/summary.ts";
import { HAND_NAMES, type FittedName } from "../../../engine/constants.ts";
import { verdictOf } from "../../../reports/verdict.ts";

function pick<T, Key extends keyof T>(source: T, ...keys: Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, source[key]])) as Pick<T, Key>;
}

function constantsJson(
  constants: FittedGroup["constants"],
  names = Object.keys(constants) as FittedName[],
): object {
  return Object.fromEntries(
    names.map((name) => [
      name,
      pick(
        constants[name]!,
        "value",
        "sd",
        "interval95",
        "intervalEnds",
        "unit",
        "status",
        "provenance",
        "explanation",
      ),
    ]),
  );
}

function handJson(hand: FittedHand | undefined): object | undefined {
  return (
    hand && {
      ...pick(hand, "message", "steadiness"),
      tallies: hand.tallies.map((each) =>
        pick(
          each,
          "target",
          "distance",
          "wink",
          "tilt",
          "elevation",
          "attempts",
          "successes",
          "chance",
          "interval95",
          "rows",
        ),
      ),
    }
  );
}

export function fitJson(result: FitResult): object {
  const { modelComparison: models } = result;
  return {
    ...pick(result, "converged", "model", "robust", "chiSquare", "degreesOfFreedom"),
    felt: result.engine.felt ?? "linear",
    constants: constantsJson(result.constants, [...new Set([...result.names, ...HAND_NAMES])]),
    hand: handJson(result.hand),
    groups: result.groups?.map(({ by, rows, constants, hand }) => ({
      by,
      rows,
      constants: constantsJson(constants),
      hand: handJson(hand),
    })),
    groupTests: result.groupTests?.map((each) =>
      pick(each, "column", "constant", "pValue", "differs", "confoundedWith", "message"),
    ),
    trends: result.trends?.map((each) =>
      pick(
        each,
        "column",
        "constant",
        "slope",
        "sd",
        "interval95",
        "pValue",
        "centre",
        "provenance",
        "message",
      ),
    ),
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
    feltComparison: result.feltComparison ?? null,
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
