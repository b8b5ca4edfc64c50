/** Do the shots show air resistance? */
import { type FlightModel, priorSd } from "../../engine/constants.ts";
import { formatConstant } from "../display.ts";
import { aicOf, LEAST_DEGREES, overallAgreement } from "../inference/goodness-of-fit.ts";
import { normalOf, posteriorOf } from "../inference/normal-equations.ts";
import { noiseOf } from "../inference/problem.ts";
import { solve, type Solution } from "../inference/solve.ts";
import { ROW_KINDS } from "../sheet/row.ts";
import type { Analysis } from "./analyse.ts";
import { FitModel, type Entry } from "./model.ts";
import { isFixed } from "./prepare.ts";
import type { ModelComparison, ModelScore } from "./result.ts";

/** A flight in air costs many in vacuum, and this many rows of a kind settle the question. */
const MOST_ROWS = 500;
/** A difference in AIC that makes one model twenty times as likely as the other. */
export const DECISIVE = 6;
/** Rows that say less of the drag than this share of what its prior does cannot tell the models apart. */
const LEAST_INFORMATION = 1e-3;
/** What an outlier adds to an AIC: about the χ² at which a row is named as one. */
const OUTLIER_COST = 12;

/** Fits both flight models to the same rows, with the same constants held. Null if the shots cannot test a model, or either fit fails. */
export function compareModels(analysis: Analysis): ModelComparison | null {
  const { solution, parameters, entries, options, base } = analysis;
  const kept = thinned(entries);
  const shots = kept.filter((index) => entries[index]!.row.kind === "shot").length;
  if (shots === 0 || options.laws?.flightLaw !== undefined || !hasShotToSpare(solution)) return null;
  const [inVacuum, inAir] = [refit(analysis, kept, "vacuum"), refit(analysis, kept, "air")];
  const slot = parameters.slotOf("dragCoefficient");
  if (!inVacuum.converged || !inAir.converged) return null;
  // Speed, elevation and spin at the release, as a track gives them, are the same in air as in vacuum.
  if (normalOf(inAir).information[slot]![slot]! < LEAST_INFORMATION) return null;
  const [vacuum, air] = [scoreOf(inVacuum), scoreOf(inAir)];
  const value = parameters.valueIn(inAir.point, "dragCoefficient");
  const sd =
    priorSd(parameters.spec("dragCoefficient"), value) *
    Math.sqrt(posteriorOf(inAir).covariance[slot]![slot]!);
  const preferred = air.aic < vacuum.aic ? "air" : "vacuum";
  const gap = Math.abs(air.aic - vacuum.aic);
  const decisive = gap >= DECISIVE;
  const verdict = !decisive
    ? `These shots do not show air resistance clearly: the AIC favours the ${preferred} model by only ${gap.toFixed(1)}. Longer shots with flight times would tell.`
    : preferred === "vacuum"
      ? `The vacuum model fits better, by ${gap.toFixed(0)} in AIC.`
      : `The air model fits better, by ${gap.toFixed(0)} in AIC, with a drag coefficient of ${formatConstant("dragCoefficient", value, sd)}.`;
  const message =
    decisive && preferred !== base.model ? `${verdict} Fit again with the ${preferred} model.` : verdict;
  return { vacuum, air, preferred, decisive, dragCoefficient: { value, sd }, shots, message };
}

/** Shots that the constants can always be made to match fit either model equally well. */
function hasShotToSpare(fit: Solution<Entry>): boolean {
  const weights = fit.problem.rows.map(({ row }) => Number(row.kind === "shot"));
  return overallAgreement({ ...fit, weights }).degrees > LEAST_DEGREES;
}

/** Takes every nth row of each kind. A stride with no factor under 5 keeps both styles of a sheet that alternates them. */
export function thinned(entries: readonly Entry[]): number[] {
  return ROW_KINDS.flatMap((kind) => {
    const places = [...entries.keys()].filter((index) => entries[index]!.row.kind === kind);
    let stride = Math.ceil(places.length / MOST_ROWS) || 1;
    while (stride % 2 === 0 || stride % 3 === 0) stride++;
    return places.filter((_, at) => at % stride === 0);
  });
}

function refit(
  { base, parameters, options, entries, trials, solution }: Analysis,
  kept: readonly number[],
  flight: FlightModel,
): Solution<Entry> {
  if (flight === base.model && kept.length === entries.length) return solution;
  const pick = <T>(list: readonly T[]): T[] => kept.map((index) => list[index]!);
  const model = new FitModel({ ...base, model: flight }, parameters);
  const rows = pick(entries).map(({ row, slots }) => model.entryOf(row, slots)!);
  const dragIsFree = flight === "air" && !isFixed(options, "dragCoefficient");
  return solve({
    problem: model.problemOf(rows, trials, solution.problem.estimated),
    point: solution.point,
    free: solution.free.with(parameters.slotOf("dragCoefficient"), dragIsFree),
    blocks: pick(solution.blocks),
    weights: pick(solution.weights),
    noise: noiseOf(model.effects, solution.noise.widening, solution.noise.scatters),
  });
}

/** With the outliers or without them at a fixed cost, whichever is better, so that one blunder cannot choose a law. */
export function screenedScoreOf({ solution, screening: { clean, outliers } }: Analysis): ModelScore {
  const [whole, screened] = [scoreOf(solution), scoreOf(clean)];
  const aic = screened.aic + OUTLIER_COST * outliers.length;
  return outliers.length > 0 && aic < whole.aic ? { ...screened, aic } : whole;
}

function scoreOf(fit: Solution): ModelScore {
  const { chiSquare, degrees } = overallAgreement(fit);
  return { aic: aicOf(fit), chiSquare, degreesOfFreedom: Math.round(degrees) };
}
