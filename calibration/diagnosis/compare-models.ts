import type { FlightModel } from "../../engine/constants.ts";
import { formatConstant } from "../display.ts";
import type { Analysis } from "../fit/analyse.ts";
import { LEAST_DEGREES, overallAgreement } from "../fit/linear/noise.ts";
import { posteriorOf, varianceOf } from "../fit/linear/normal-equations.ts";
import { normalOf } from "../fit/linear/sums.ts";
import { priorSdAt, SLOT, valueAt } from "../fit/parameters.ts";
import { isFixed } from "../fit/options.ts";
import type { ModelComparison, ModelScore } from "../fit/result.ts";
import { solve, type Solution } from "../fit/solve.ts";
import { ROW_KINDS } from "../sheet/row.ts";

/** A flight in air costs many in vacuum, and this many rows of a kind settle the question. */
const MOST_ROWS = 500;
/** A difference in AIC that makes one model twenty times as likely as the other. */
const DECISIVE = 6;

/** Fits both flight models to the same rows, with the same constants held. Null if the shots cannot test a model, or either fit fails. */
export function compareModels(analysis: Analysis): ModelComparison | null {
  const kept = thinned(analysis.solution);
  const shots = kept.filter((index) => analysis.problem.entries[index]!.row.kind === "shot").length;
  if (shots === 0 || !hasShotToSpare(analysis.solution)) return null;
  const [inVacuum, inAir] = [refit(analysis, kept, "vacuum"), refit(analysis, kept, "air")];
  if (!inVacuum.converged || !inAir.converged) return null;
  const [vacuum, air] = [scoreOf(inVacuum, analysis), scoreOf(inAir, analysis)];
  const slot = SLOT.dragCoefficient;
  const value = valueAt("dragCoefficient", inAir.point[slot]!);
  const sd =
    priorSdAt("dragCoefficient", value) *
    Math.sqrt(posteriorOf(normalOf(inAir), inAir).covariance[slot]![slot]!);
  const preferred = air.aic < vacuum.aic ? "air" : "vacuum";
  const gap = Math.abs(air.aic - vacuum.aic);
  const decisive = gap >= DECISIVE;
  const verdict = !decisive
    ? `These shots do not show air resistance clearly: the AIC favours the ${preferred} model by only ${gap.toFixed(1)}. Longer shots with flight times would tell.`
    : preferred === "vacuum"
      ? `The vacuum model fits better, by ${gap.toFixed(0)} in AIC.`
      : `The air model fits better, by ${gap.toFixed(0)} in AIC, with a drag coefficient of ${formatConstant("dragCoefficient", value, sd)}.`;
  const message =
    decisive && preferred !== analysis.problem.base.model
      ? `${verdict} Fit again with the ${preferred} model.`
      : verdict;
  return { vacuum, air, preferred, decisive, dragCoefficient: { value, sd }, shots, message };
}

/** Shots that the constants can always be made to match fit either model equally well. */
function hasShotToSpare(fit: Solution): boolean {
  const weights = fit.blocks.map(({ kind }) => Number(kind === "shot"));
  return overallAgreement({ ...fit, weights }).degrees > LEAST_DEGREES;
}

/** Takes every nth row of each kind. A stride with no factor under 5 keeps both styles of a sheet that alternates them. */
function thinned({ blocks }: Solution): number[] {
  return ROW_KINDS.flatMap((kind) => {
    const places = [...blocks.keys()].filter((index) => blocks[index]!.kind === kind);
    let stride = Math.ceil(places.length / MOST_ROWS) || 1;
    while (stride % 2 === 0 || stride % 3 === 0) stride++;
    return places.filter((_, at) => at % stride === 0);
  });
}

function refit(
  { prepared, problem, solution }: Analysis,
  kept: readonly number[],
  model: FlightModel,
): Solution {
  if (model === problem.base.model && kept.length === solution.blocks.length) return solution;
  const pick = <T>(list: readonly T[]): T[] => kept.map((index) => list[index]!);
  const dragIsFree = model === "air" && !isFixed(prepared.options, "dragCoefficient");
  return solve(
    { ...problem, base: { ...problem.base, model }, entries: pick(problem.entries), robust: false },
    {
      ...solution,
      free: solution.free.with(SLOT.dragCoefficient, dragIsFree),
      blocks: pick(solution.blocks),
      weights: pick(solution.weights),
    },
  );
}

/** AIC = −2 ln L + 2k. The scatters and widening factors are fitted too, so L keeps its variances and k counts them. */
function scoreOf(fit: Solution, { problem }: Analysis): ModelScore {
  let deviance = 0;
  fit.blocks.forEach(({ entry, equations }, index) => {
    for (const equation of equations) {
      const variance = varianceOf(equation, entry.row.kind, fit.noise);
      deviance +=
        fit.weights[index]! * (equation.residual ** 2 / variance + Math.log(variance / equation.sd ** 2));
    }
  });
  const widened = ROW_KINDS.filter((kind) => fit.noise.widening[kind] > 1);
  const fitted = fit.free.filter(Boolean).length + problem.scatters.length + widened.length;
  const { chiSquare, degrees } = overallAgreement(fit);
  return { aic: deviance + 2 * fitted, chiSquare, degreesOfFreedom: Math.round(degrees) };
}
