/** A fit from start to end: solve, estimate, check, label, and put into words. */
import { isInUse, isOfHand, type Constants } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { FLIGHT_LAWS, flightLawOf } from "../../engine/laws/flight.ts";
import { overallAgreement } from "../inference/goodness-of-fit.ts";
import type { Uncertainty } from "../inference/uncertainty.ts";
import type { Profile } from "../profile/profile.ts";
import { mapKinds, type Sheet } from "../sheet/row.ts";
import { adviceOf } from "./advice.ts";
import { analysisOf, uncertaintyIn, type Analysis } from "./analyse.ts";
import { combinationsOf } from "./combinations.ts";
import { feltUnjudged, judgeFelt } from "./compare-felt.ts";
import { compareModels } from "./compare-models.ts";
import { covarianceOf, estimateOf } from "./estimates.ts";
import { fittedRowsOf, predictionErrorsOf } from "./fitted-rows.ts";
import { withHand } from "./hand.ts";
import { checkColumns, subdivide } from "./groups/subdivide.ts";
import { labelled, labelledCombination, qualified, type Caveat } from "./labelling.ts";
import { misfitsOf } from "./misfit.ts";
import { describeOutliers, influenceOf } from "./outliers.ts";
import { isFixed, prepare } from "./prepare.ts";
import type { Estimates, FitOptions, FitResult } from "./result.ts";
import { sanityOf, type Concern } from "./sanity.ts";
import { ofPooledFit, warningsOf } from "./warnings.ts";

/** Fits the constants to these sheets alone. The profile supplies the equipment, and whatever the rows cannot. */
export function fitSheets(sheets: readonly Sheet[], profile: Profile, options: FitOptions = {}): FitResult {
  const prepared = prepare({ sheets, profile, options });
  checkColumns(prepared);
  return resultOf(analysisOf(prepared));
}

export function resultOf(given: Analysis): FitResult {
  const pooledFelt = judgeFelt(given);
  const { analysis } = pooledFelt;
  const { base, options, parameters, solution, sheets } = analysis;
  const uncertainty = uncertaintyIn(analysis);
  const estimates = estimatesOf(analysis, uncertainty);
  const sanity = sanityOf(analysis, estimates);
  const split = subdivide(analysis, estimates, sanity);
  // Two mats that were pressed with different loads can look like one that stiffens.
  const felt = split.explainsMisfit ? feltUnjudged(analysis) : pooledFelt;
  // A small group that differs from the rest looks like outliers, until each row is judged within its own group.
  const outlying = split.outliers?.places ?? analysis.screening.outliers;
  const outliers = split.outliers?.described ?? describeOutliers(analysis);
  const influence =
    outlying.join() === analysis.screening.outliers.join() ? influenceOf(analysis, estimates, outliers) : [];
  const concerns = [...sanity, ...influence, ...felt.concerns, ...split.caveats];
  const constants = labelled(analysis, estimates, concerns);
  const engine: Constants = {
    ...base,
    ...Object.fromEntries(parameters.all.map((name) => [name, constants[name].value])),
  };
  const names = parameters.all.filter((name) =>
    isOfHand(name)
      ? isFixed(options, name)
      : name in FLIGHT_LAWS.air.constants
        ? name in flightLawOf(base).constants
        : isInUse(name, base),
  );
  const rows = fittedRowsOf(analysis, uncertainty.posterior, new Set(outlying));
  const { chiSquare, degrees } = overallAgreement(solution);
  const modelComparison =
    options.compareModels === false || !solution.converged ? null : compareModels(felt.best);
  const misfits = [...felt.misfits, ...misfitsOf(felt.best, modelComparison)].filter(
    ({ warning }) => !(split.explainsMisfit && warning.code === "model-misfit"),
  );
  const forced = analysis.entries.filter(({ informs }) => informs.includes("energyReturn"));
  const { groups } = split.found;
  const findings = {
    converged: solution.converged,
    model: base.model,
    robust: options.robust === true,
    chiSquare,
    degreesOfFreedom: Math.round(degrees),
    names,
    constants,
    engine,
    covariance: covarianceOf(analysis, uncertainty, names, constants),
    combinations: combinationsOf(analysis, uncertainty, engine).map((each) =>
      labelledCombination(each, concerns),
    ),
    widening: mapKinds((_, group) => solution.noise.widening[group]!),
    rows,
    outliers,
    predictionErrors: predictionErrorsOf(rows),
    advice: adviceOf(analysis, uncertainty.normal, { names, constants, engine }),
    modelComparison,
    ...(felt.comparison && { feltComparison: felt.comparison }),
    misfits: misfits.map(({ warning, constants }) => ({ message: warning.message, constants })),
    ...(forced.length > 0 && {
      largeShare: forced.filter(({ row }) => row.wink === "large").length / forced.length,
    }),
    ...split.found,
    ...(groups && {
      groups: groups.map((each) => ({ ...each, constants: qualified(each.constants, felt.concerns) })),
    }),
    restsOnReconstructed: rows.some(({ use, row }) => use === "fitted" && row.provenance === "reconstructed"),
    sheets: sheets.map(({ file, sha256, rows }) => ({ file, sha256, rows: rows.length })),
  };
  const warningsIn = (found: readonly Pick<Concern, "warning">[]): Concern["warning"][] =>
    found.map(({ warning }) => warning);
  const hand = withHand(analysis, findings);
  const ofFit = [
    ...warningsIn([...influence, ...misfits]),
    ...(split.handsDiffer ? hand.warnings.map(ofPooledFit) : hand.warnings),
  ];
  const ofHand = (each: Caveat): Caveat => ({ ...each, spoilt: each.spoilt.filter(isOfHand) });
  return {
    ...hand.findings,
    constants: qualified(hand.findings.constants, split.caveats.map(ofHand)),
    warnings: warningsOf(analysis, hand.findings, [...warningsIn(sanity), ...split.warnings], ofFit),
  };
}

function estimatesOf(analysis: Analysis, uncertainty: Uncertainty): Estimates {
  const estimates = analysis.parameters.all.map(
    (name) => [name, estimateOf(analysis, uncertainty, name)] as const,
  );
  if (estimates.every(([, { value, sd, interval95 }]) => [value, sd, ...interval95].every(Number.isFinite)))
    return Object.fromEntries(estimates) as Estimates;
  throw new InputError(
    "These rows give no finite result. Check for a value or an sd that is wrong by many powers of ten.",
  );
}
