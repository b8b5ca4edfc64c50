import { FITTED_NAMES, type Constants, type FittedName } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { adviceOf } from "../advice/advice.ts";
import { compareModels } from "../diagnosis/compare-models.ts";
import { predictionErrorsOf } from "../diagnosis/leave-one-out.ts";
import { describeOutliers } from "../diagnosis/outliers.ts";
import type { Profile } from "../profile/profile.ts";
import type { Sheet } from "../sheet/row.ts";
import { analyse, type Analysis } from "./analyse.ts";
import { combinationsOf } from "./combinations.ts";
import { covarianceOf } from "./covariance.ts";
import { estimateOf, followStiffness } from "./estimates.ts";
import { fittedRowsOf } from "./fitted-rows.ts";
import { overallAgreement } from "./linear/noise.ts";
import type { FitOptions, FitResult, FittedConstant } from "./result.ts";
import { uncertaintyOf, type Uncertainty } from "./uncertainty.ts";
import { warningsOf } from "./warnings.ts";

/** Fits the constants to these sheets alone. The profile supplies the equipment, and whatever the rows cannot. */
export function fitSheets(sheets: readonly Sheet[], profile: Profile, options: FitOptions = {}): FitResult {
  return resultOf(analyse({ sheets, profile, options }));
}

export function resultOf(analysis: Analysis): FitResult {
  const { prepared, solution } = analysis;
  const { base, options } = prepared;
  const uncertainty = uncertaintyOf(analysis);
  const constants = constantsFrom(analysis, uncertainty);
  const engine: Constants = {
    ...base,
    ...Object.fromEntries(FITTED_NAMES.map((name) => [name, constants[name].value])),
  };
  const names = FITTED_NAMES.filter((name) => name !== "dragCoefficient" || base.model === "air");
  const rows = fittedRowsOf(analysis, uncertainty.posterior);
  const { chiSquare, degrees } = overallAgreement(solution);
  const modelComparison =
    options.compareModels === false || !solution.converged ? null : compareModels(analysis);
  const findings = {
    converged: solution.converged,
    model: base.model,
    robust: options.robust === true,
    chiSquare,
    degreesOfFreedom: Math.round(degrees),
    names,
    constants,
    engine,
    covariance: covarianceOf(names, constants, uncertainty.covariance),
    combinations: combinationsOf(analysis, uncertainty, engine),
    widening: solution.noise.widening,
    rows,
    outliers: describeOutliers(analysis),
    predictionErrors: predictionErrorsOf(rows),
    advice: adviceOf(analysis, uncertainty.normal, constants, engine),
    modelComparison,
    restsOnReconstructed: rows.some(({ use, row }) => use === "fitted" && row.provenance === "reconstructed"),
    sheets: prepared.sheets.map(({ file, sha256, rows }) => ({ file, sha256, rows: rows.length })),
  };
  return { ...findings, warnings: warningsOf(analysis, findings) };
}

function constantsFrom(analysis: Analysis, uncertainty: Uncertainty): Record<FittedName, FittedConstant> {
  const estimates = FITTED_NAMES.map((name) => [name, estimateOf(analysis, uncertainty, name)] as const);
  if (
    !estimates.every(([, { value, sd, interval95 }]) => [value, sd, ...interval95].every(Number.isFinite))
  ) {
    throw new InputError(
      "These rows give no finite result. Check for a value or an sd that is wrong by many powers of ten.",
    );
  }
  const constants = Object.fromEntries(estimates) as Record<FittedName, FittedConstant>;
  return {
    ...constants,
    energyReturn: followStiffness(analysis, constants.feltStiffness) ?? constants.energyReturn,
  };
}
