/** A fit from start to end: solve, estimate, check, label, and put into words. */
import { isOfHand, type Constants, type FittedName } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { FLIGHT_LAWS, flightLawOf } from "../../engine/laws/flight.ts";
import { listOf } from "../../engine/words.ts";
import { formatConstant } from "../display.ts";
import { overallAgreement } from "../inference/goodness-of-fit.ts";
import type { Uncertainty } from "../inference/uncertainty.ts";
import { fittedLabel, isTrusted } from "../profile/labels.ts";
import type { Profile } from "../profile/profile.ts";
import { mapKinds, type Sheet } from "../sheet/row.ts";
import { adviceOf } from "./advice.ts";
import { analyse, uncertaintyIn, type Analysis } from "./analyse.ts";
import { combinationsOf } from "./combinations.ts";
import { compareModels } from "./compare-models.ts";
import { covarianceOf, estimateOf, followStiffness, withCaveat } from "./estimates.ts";
import { fittedRowsOf, predictionErrorsOf } from "./fitted-rows.ts";
import { withHand } from "./hand.ts";
import { misfitsOf } from "./misfit.ts";
import { describeOutliers, influenceOf } from "./outliers.ts";
import { isFixed } from "./prepare.ts";
import type { Combination, FitOptions, FitResult, FittedConstant } from "./result.ts";
import { sanityOf, type Concern } from "./sanity.ts";
import { warningsOf } from "./warnings.ts";

type Estimates = Record<FittedName, FittedConstant>;

/** Fits the constants to these sheets alone. The profile supplies the equipment, and whatever the rows cannot. */
export function fitSheets(sheets: readonly Sheet[], profile: Profile, options: FitOptions = {}): FitResult {
  return resultOf(analyse({ sheets, profile, options }));
}

export function resultOf(analysis: Analysis): FitResult {
  const { base, options, parameters, solution, sheets } = analysis;
  const uncertainty = uncertaintyIn(analysis);
  const estimates = estimatesOf(analysis, uncertainty);
  const outliers = describeOutliers(analysis);
  const influence = influenceOf(analysis, estimates, outliers);
  const sanity = sanityOf(analysis, estimates);
  const concerns = [...sanity, ...influence];
  const constants = labelled(analysis, estimates, concerns);
  const engine: Constants = {
    ...base,
    ...Object.fromEntries(parameters.all.map((name) => [name, constants[name].value])),
  };
  const names = parameters.all.filter((name) =>
    isOfHand(name)
      ? isFixed(options, name)
      : !(name in FLIGHT_LAWS.air.constants) || name in flightLawOf(base).constants,
  );
  const rows = fittedRowsOf(analysis, uncertainty.posterior);
  const { chiSquare, degrees } = overallAgreement(solution);
  const modelComparison =
    options.compareModels === false || !solution.converged ? null : compareModels(analysis);
  const misfits = misfitsOf(analysis, modelComparison);
  const forced = analysis.entries.filter(({ informs }) => informs.includes("energyReturn"));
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
    misfits: misfits.map(({ warning, constants }) => ({ message: warning.message, constants })),
    ...(forced.length > 0 && {
      largeShare: forced.filter(({ row }) => row.wink === "large").length / forced.length,
    }),
    restsOnReconstructed: rows.some(({ use, row }) => use === "fitted" && row.provenance === "reconstructed"),
    sheets: sheets.map(({ file, sha256, rows }) => ({ file, sha256, rows: rows.length })),
  };
  const warningsIn = (found: readonly Pick<Concern, "warning">[]): Concern["warning"][] =>
    found.map(({ warning }) => warning);
  const hand = withHand(analysis, findings);
  const ofFit = [...warningsIn([...influence, ...misfits]), ...hand.warnings];
  return {
    ...hand.findings,
    warnings: warningsOf(analysis, hand.findings, warningsIn(sanity), ofFit),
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

/** A value that a concern spoils is no better than `qualified`, and says why. */
function labelled(analysis: Analysis, estimates: Estimates, concerns: readonly Concern[]): Estimates {
  const constants = { ...estimates };
  for (const { spoilt, caveat } of concerns) {
    for (const name of spoilt) {
      const { origin, status, provenance } = constants[name];
      if (origin !== "rows" || status === "undetermined") continue;
      constants[name] = withCaveat(
        { ...constants[name], provenance: fittedLabel([provenance, "qualified"]) },
        caveat,
      );
    }
  }
  const followed = followStiffness(analysis, constants.feltStiffness);
  return { ...constants, energyReturn: followed ?? withMassCaveat(analysis, constants.energyReturn) };
}

function labelledCombination(combination: Combination, concerns: readonly Concern[]): Combination {
  const part = combination.name === "returnPerStiffness" ? "energyReturn" : "potOffset";
  const isSpoilt = concerns.some(({ spoilt }) => spoilt.includes(part));
  return isSpoilt
    ? { ...combination, provenance: fittedLabel([combination.provenance, "qualified"]) }
    : combination;
}

/** Energy return is in proportion to the wink's mass. Shots go as far whatever the mass, so it keeps its label. */
function withMassCaveat({ entries, profile }: Analysis, energyReturn: FittedConstant): FittedConstant {
  const assumed = (["large", "small"] as const).flatMap((size) => {
    const { value, provenance } = profile.constants[`${size}Mass`];
    const isUsed = entries.some(({ row, informs }) => row.wink === size && informs.includes("energyReturn"));
    return isUsed && !isTrusted(provenance)
      ? `${formatConstant(`${size}Mass`, value, null)} for a ${size} wink`
      : [];
  });
  if (assumed.length === 0 || energyReturn.origin !== "rows" || energyReturn.status === "undetermined")
    return energyReturn;
  const caveat =
    `It rests on an assumed mass (${listOf(assumed)}), and is in proportion to it. ` +
    "Weigh ten winks and enter the mass: it will follow, and shots will go as far.";
  return { ...withCaveat(energyReturn, caveat), source: energyReturn.source };
}
