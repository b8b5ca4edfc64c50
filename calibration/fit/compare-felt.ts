/** Does the felt stiffen as it is pressed? */
import { priorSd, type FeltModel, type FittedName, type FlightModel } from "../../engine/constants.ts";
import { isInputError } from "../../engine/input-error.ts";
import { REFERENCE_DEPTH } from "../../engine/laws/felt.ts";
import { faceArea, winkOf } from "../../engine/wink.ts";
import { scoreTest } from "../inference/goodness-of-fit.ts";
import { posteriorOf } from "../inference/normal-equations.ts";
import type { Linearised } from "../inference/problem.ts";
import { dot } from "../inference/vectors.ts";
import { FELT_NAMES } from "../profile/felt.ts";
import type { Quantity } from "../sheet/row.ts";
import { analyse, type Analysis } from "./analyse.ts";
import { DECISIVE, screenedScoreOf, thinned } from "./compare-models.ts";
import type { MisfitFinding } from "./misfit.ts";
import type { Entry } from "./model.ts";
import { isFixed } from "./prepare.ts";
import type { FeltComparison, ModelScore } from "./result.ts";
import type { Concern } from "./sanity.ts";

export interface FeltFindings {
  /** Null unless both laws were fitted. */
  readonly comparison: FeltComparison | null;
  /** The fit as it was given, but that no row is an outlier only because the felt was taken as linear. */
  readonly analysis: Analysis;
  /** The fit by which to judge the rest of the model: that to the power law, if the rows want it. */
  readonly best: Analysis;
  readonly concerns: readonly Concern[];
  readonly misfits: readonly MisfitFinding[];
}

/**
 * A linear fit is compared with the power law only if one step in the exponent would lower χ² by this much. That costs
 * next to nothing, is half of what would be decisive, and spares 95% of linear mats the second fit.
 */
const WORTH_FITTING = 4;

export function feltUnjudged(analysis: Analysis): FeltFindings {
  return { comparison: null, analysis, best: analysis, concerns: [], misfits: [] };
}

export function judgeFelt(analysis: Analysis): FeltFindings {
  const { base, options, solution, touched } = analysis;
  const isLinear = base.felt !== "power";
  const unchanged = feltUnjudged(analysis);
  if (options.laws?.feltLaw !== undefined || !solution.converged || !touched.has("feltStiffness"))
    return unchanged;
  if (isLinear ? gainFromExponent(analysis) < WORTH_FITTING : options.compareModels === false)
    return unchanged;
  const found = compare(analysis);
  if (found === null) return unchanged;
  const { comparison, power } = found;
  if (!isLinear || !comparison.decisive || comparison.preferred === "linear")
    return { ...unchanged, comparison };

  const warning = { code: "better-model", message: comparison.message, rows: [] };
  const spoilt = ["feltStiffness", "energyReturn"] as const;
  const caveat = "It takes the felt as linear, and the rows show that it is not.";
  return {
    comparison,
    analysis: withOutliersOf(power, analysis),
    best: power,
    concerns: [{ warning, spoilt, caveat }],
    misfits: [{ warning, constants: spoilt }],
  };
}

interface Rival {
  readonly analysis: Analysis;
  readonly score: ModelScore;
}

/** Null if either fit fails, or if a fault in the depths explains them better than either law. */
function compare(analysis: Analysis): { comparison: FeltComparison; power: Analysis } | null {
  const { base, parameters } = analysis;
  const [linear, power] = [rivalOf(analysis, "linear", base.model), rivalOf(analysis, "power", base.model)];
  if (linear === null || power === null) return null;
  const isClose = Math.abs(linear.score.aic - power.score.aic) < DECISIVE;
  // Drag also makes long shots need more force, so each law is given the flight model that suits it.
  const [ofLinear, ofPower] = isClose ? [linear, power] : [inBestFlight(linear), inBestFlight(power)];
  const gain = ofLinear.score.aic - ofPower.score.aic;
  const decisive = Math.abs(gain) >= DECISIVE;
  const overOffset = decisive && gain > 0 ? gainOverOffset(ofLinear.analysis, ofPower.analysis) : Infinity;
  if (overOffset <= -DECISIVE && base.felt !== "power") return null;

  const feltExponent = estimateIn(ofPower.analysis, "feltExponent");
  const feltStiffness = estimateIn(ofPower.analysis, "feltStiffness");
  const exponent = `an exponent of ${parameters.format("feltExponent", feltExponent.value, feltExponent.sd || null)}`;
  const preferred = gain > 0 ? "power" : "linear";
  const gap = Math.abs(gain);
  const sentences = [
    !decisive
      ? `These rows do not show clearly that the felt stiffens: the AIC favours ${gain > 0 ? "the power law" : "linear felt"} by only ${gap.toFixed(1)}. A wider span of loads and forces would tell.`
      : gain < 0
        ? `Linear felt fits better, by ${gap.toFixed(0)} in AIC.`
        : `The felt ${feltExponent.value > 1 ? "stiffens" : "softens"} as it is pressed: the power law fits better than linear felt, by ${gap.toFixed(0)} in AIC, with ${exponent}.`,
    overOffset < DECISIVE &&
      "Depths that were all out by the same amount would look much the same. Soft and hard shots with their forces would tell the two apart.",
    decisive &&
      preferred !== (base.felt ?? "linear") &&
      `${gain > 0 ? "Linear felt will misjudge soft and hard shots. " : ""}Fit again with the felt set to ${preferred} (--felt ${preferred}).`,
  ];
  const message = sentences.filter(Boolean).join(" ");
  return {
    comparison: {
      linear: ofLinear.score,
      power: ofPower.score,
      preferred,
      decisive,
      feltExponent,
      feltStiffness,
      message,
    },
    power: power.analysis,
  };
}

/** The same rows under one law, with nothing of the felt held from the profile, which knows only one of the two. */
function rivalOf(
  { sheets, entries, profile, options }: Analysis,
  felt: FeltModel,
  model: FlightModel,
): Rival | null {
  const kept = new Set(thinned(entries).map((index) => entries[index]!.row));
  const free = [...(options.free ?? []), ...FELT_NAMES.filter((name) => !isFixed(options, name))];
  try {
    const analysis = analyse({
      sheets: sheets.map((sheet) => ({ ...sheet, rows: sheet.rows.filter((row) => kept.has(row)) })),
      profile,
      options: { ...options, felt, model, free, robust: false },
    });
    return analysis.solution.converged ? { analysis, score: screenedScoreOf(analysis) } : null;
  } catch (error) {
    // A constant may be fixed at a value that only the other law allows.
    if (isInputError(error)) return null;
    throw error;
  }
}

function inBestFlight(rival: Rival): Rival {
  const { base, options, touched } = rival.analysis;
  if (!touched.has("energyReturn") || options.laws?.flightLaw !== undefined) return rival;
  const other = rivalOf(rival.analysis, base.felt ?? "linear", base.model === "air" ? "vacuum" : "air");
  return other !== null && other.score.aic < rival.score.aic ? other : rival;
}

function estimateIn({ solution, parameters }: Analysis, name: FittedName): { value: number; sd: number } {
  const slot = parameters.slotOf(name);
  const value = parameters.valueIn(solution.point, name);
  const variance = posteriorOf(solution).covariance[slot]![slot]!;
  return { value, sd: priorSd(parameters.spec(name), value) * Math.sqrt(variance) };
}

function withOutliersOf(power: Analysis, linear: Analysis): Analysis {
  const rowsOf = ({ entries }: Analysis, places: Iterable<number>): Set<unknown> =>
    new Set(Array.from(places, (index) => entries[index]!.row));
  const [tried, remaining] = [rowsOf(power, power.entries.keys()), rowsOf(power, power.screening.outliers)];
  const outliers = linear.screening.outliers.filter((index) => {
    const { row, informs } = linear.entries[index]!;
    return tried.has(row) ? remaining.has(row) : !informs.includes("feltStiffness");
  });
  return { ...linear, screening: { ...linear.screening, outliers } };
}

// One more parameter, tried without fitting it

/** Every row in full, with its sds as stated: a fit that is at odds with its rows has widened their errors to hide it. */
function asStated({ solution }: Analysis): Linearised<Entry> {
  const { noise, weights, problem } = solution;
  return {
    ...solution,
    noise: { ...noise, widening: noise.widening.map(() => 1) },
    weights: problem.robust ? weights.map(() => 1) : weights,
  };
}

/** How much χ² would fall with a parameter that moves each predicted depth or force at this rate. */
function gainFrom(
  analysis: Analysis,
  slopeOf: (quantity: Quantity, predicted: number, entry: Entry) => number,
): number {
  const fit = asStated(analysis);
  const places = [...fit.blocks.keys()].filter((index) =>
    fit.blocks[index]!.row.informs.includes("feltStiffness"),
  );
  const score = scoreTest(fit, posteriorOf(fit), places, ({ row: entry, residuals }, { mix, condition }) => {
    const index = entry.quantities.findIndex((quantity) => quantity === "depth" || quantity === "force");
    if (index < 0 || condition !== null) return 0;
    const { value, sd } = entry.readings[index]!;
    const predicted = value - residuals[index]! * sd;
    return predicted > 0 ? (mix[index]! * slopeOf(entry.quantities[index]!, predicted, entry)) / sd : 0;
  });
  return score ?? 0;
}

/** At p = 1, ∂ln d/∂p = −ln(d/d₀) under a given load, and ∂ln F/∂p = ln(d/d₀)/2 + 1/4 for a given speed. */
function gainFromExponent(analysis: Analysis): number {
  const { base, parameters, solution } = analysis;
  const stiffness = parameters.valueIn(solution.point, "feltStiffness");
  return gainFrom(analysis, (quantity, predicted, { row }) => {
    if (quantity === "depth") return -predicted * Math.log(predicted / REFERENCE_DEPTH);
    const depth = predicted / (stiffness * faceArea(winkOf(base, row.wink)));
    return predicted * (Math.log(depth / REFERENCE_DEPTH) / 2 + 1 / 4);
  });
}

/** By how much, in χ², the power law beats linear felt with a false zero of depth. Each has one parameter more. */
function gainOverOffset(linear: Analysis, power: Analysis): number {
  if (!linear.entries.some(({ row }) => row.kind === "press")) return Infinity;
  const leastOf = (analysis: Analysis): number => {
    const { chiSquare, pull } = posteriorOf(asStated(analysis));
    return chiSquare - dot(pull, pull);
  };
  const withOffset = leastOf(linear) - gainFrom(linear, (quantity) => Number(quantity === "depth"));
  return (withOffset - leastOf(power)) / Math.max(...power.solution.noise.widening) ** 2;
}
