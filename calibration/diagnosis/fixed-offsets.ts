/** Any other constant that is fixed at a wrong value shows in χ². A wrong offset does not: its scatter grows to cover it. */
import { FITTED_SPECS } from "../../engine/constants.ts";
import { formatConstant } from "../display.ts";
import type { Analysis } from "../fit/analyse.ts";
import { estimateOf } from "../fit/estimates.ts";
import { isFixed } from "../fit/options.ts";
import { OFFSET_OF, SLOT } from "../fit/parameters.ts";
import { solve } from "../fit/solve.ts";
import { uncertaintyOf } from "../fit/uncertainty.ts";
import type { Warning } from "../sheet/row.ts";

/** In half-widths of the shots' own 95% interval: about 3 sds. */
const TOO_FAR = 1.5;

export function fixedOffsetWarnings(analysis: Analysis): Warning[] {
  const { prepared, problem, solution } = analysis;
  return problem.scatters.flatMap((scatter) => {
    const name = OFFSET_OF[scatter];
    if (!solution.converged || !isFixed(prepared.options, name)) return [];
    const freed = {
      ...analysis,
      solution: solve(problem, { ...solution, free: solution.free.with(SLOT[name], true) }),
    };
    if (!freed.solution.converged) return [];
    const { value, sd, interval95, status } = estimateOf(freed, uncertaintyOf(freed), name);
    const fixed = prepared.base[name];
    const reach = Math.abs(interval95[fixed < value ? 0 : 1] - value);
    if (status === "undetermined" || Math.abs(fixed - value) <= TOO_FAR * reach) return [];
    const message =
      `${FITTED_SPECS[name].title} is fixed at ${formatConstant(name, fixed, null)}, but the shots give ${formatConstant(name, value, sd)}. ` +
      `The ${FITTED_SPECS[scatter].title.toLowerCase()} has grown to cover the difference, and is too large.`;
    return { code: "model-misfit", message, rows: [] };
  });
}
