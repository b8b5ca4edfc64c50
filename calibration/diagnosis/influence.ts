/** An outlier stays in the fit, so the user is told what it is doing there. */
import { FITTED_SPECS } from "../../engine/constants.ts";
import { formatConstant } from "../display.ts";
import type { Analysis } from "../fit/analyse.ts";
import { estimateOf } from "../fit/estimates.ts";
import { SCATTERS } from "../fit/parameters.ts";
import type { FitResult } from "../fit/result.ts";
import { solve } from "../fit/solve.ts";
import { uncertaintyOf } from "../fit/uncertainty.ts";
import type { Warning } from "../sheet/row.ts";

/** A constant is worth naming if it moves by this many of its sds, or its error bar grows by this factor. */
const NOTABLE = { sds: 1, widening: 1.5 };

export function influenceWarnings(
  analysis: Analysis,
  { names, constants, outliers, converged, robust }: Omit<FitResult, "warnings">,
): Warning[] {
  if (outliers.length === 0 || robust || !converged) return [];
  const clean = withoutOutliers(analysis);
  if (!clean.solution.converged) return [];
  const uncertainty = uncertaintyOf(clean);
  const changes = names.flatMap((name) => {
    const now = constants[name];
    if (now.origin !== "rows") return [];
    const { value, sd, status } = estimateOf(clean, uncertainty, name);
    const moves = Math.abs(now.value - value) > NOTABLE.sds * sd || now.sd > NOTABLE.widening * sd;
    if (!moves || (status === "undetermined" && now.status === "undetermined")) return [];
    const title = FITTED_SPECS[name].title.toLowerCase();
    return `${title} would be ${formatConstant(name, value, sd)}, not ${formatConstant(name, now.value, now.sd)}`;
  });
  const subject = outliers.length === 1 ? outliers[0]!.id : `these ${outliers.length} outliers`;
  const outcome =
    changes.length === 0 ? "no constant would move by more than its error bar" : changes.join("; ");
  return [{ code: "influence", message: `Without ${subject}, ${outcome}.`, rows: [] }];
}

/** The screening came before earlier results were held, so its fit is brought into line with the final one. */
function withoutOutliers(analysis: Analysis): Analysis {
  const { problem, solution, screening } = analysis;
  const { clean } = screening;
  const { free } = solution;
  const point = solution.point.map((held, slot) => (free[slot] ? clean.point[slot]! : held));
  const noise = { ...clean.noise };
  for (const name of SCATTERS) if (!problem.scatters.includes(name)) noise[name] = solution.noise[name];
  return { ...analysis, solution: solve(problem, { ...clean, free, point, noise }) };
}
