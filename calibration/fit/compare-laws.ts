/** A user's own law against the built-in one. */
import { FITTED_NAMES, isOfHand } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { checkLaws, type ConstantsWith, type Laws } from "../../engine/laws/own-laws.ts";
import type { Profile } from "../profile/profile.ts";
import type { Sheet } from "../sheet/row.ts";
import { analyse, type Analysis } from "./analyse.ts";
import { DECISIVE, screenedScoreOf } from "./compare-models.ts";
import { resultOf } from "./fit.ts";
import { isFixed } from "./prepare.ts";
import type { FitOptions, FitResult, FittedConstant, ModelScore } from "./result.ts";

/** A fit, with the constants that its laws added. */
export type FitResultWith<Name extends string> = FitResult & {
  readonly constants: Readonly<Record<Name, FittedConstant>>;
  readonly engine: ConstantsWith<Name>;
};

export interface LawComparison<Name extends string = never> {
  readonly own: ModelScore & { readonly fit: FitResultWith<Name> };
  readonly builtIn: ModelScore & { readonly fit: FitResult };
  /** The law with the lower AIC. */
  readonly preferred: "own" | "builtIn";
  /** Whether both fits converged, and the difference is large enough to act on. */
  readonly decisive: boolean;
  readonly message: string;
}

/** `fix` may name the laws' own constants too. */
export type LawOptions<Name extends string> = Omit<FitOptions, "laws" | "fix" | "free"> & {
  readonly fix?: FitOptions["fix"] & Readonly<Partial<Record<Name, number | null>>>;
};

/** Fits the sheets by the given laws and by the built-in ones. Neither fit holds a constant that these rows inform. */
export function compareLaws<OfFelt extends string = never, OfLaunch extends string = never>(
  sheets: readonly Sheet[],
  profile: Profile,
  laws: Laws<OfFelt, OfLaunch>,
  options: LawOptions<NoInfer<OfFelt | OfLaunch>> = {},
): LawComparison<OfFelt | OfLaunch> {
  checkLaws(laws);
  if (Object.values(laws ?? {}).every((law) => law === undefined))
    throw new InputError("There is no law to compare. Give { feltLaw }, { launchLaw } or both.");
  const free = FITTED_NAMES.filter((name) => !isOfHand(name) && !isFixed(options, name));
  const fitBy = (changes: FitOptions): ModelScore & { fit: FitResult } => {
    const analysed = (robust?: boolean): Analysis =>
      analyse({ sheets, profile, options: { ...options, free, ...changes, robust } });
    const analysis = analysed(options.robust);
    // The robust loss lets a poor law set aside the rows that show it up.
    return { ...screenedScoreOf(options.robust ? analysed() : analysis), fit: resultOf(analysis) };
  };
  const own = fitBy({ laws }) as LawComparison<OfFelt | OfLaunch>["own"];
  const fixed = Object.entries(options.fix ?? {}).filter(([name]) => name in profile.constants);
  const builtIn = fitBy({ fix: Object.fromEntries(fixed) });

  const converged = own.fit.converged && builtIn.fit.converged;
  const gap = Math.abs(own.aic - builtIn.aic);
  const preferred = own.aic < builtIn.aic ? "own" : "builtIn";
  const decisive = converged && gap >= DECISIVE;
  const winner = preferred === "own" ? "your law" : "the built-in law";
  const message = !converged
    ? `The fit to ${own.fit.converged ? "the built-in law" : "your law"} did not converge, so the two cannot be compared. Check the priors and the units.`
    : decisive
      ? `The rows favour ${winner}, by ${gap.toFixed(0)} in AIC.`
      : `These rows do not tell the laws apart: the AIC favours ${winner} by only ${gap.toFixed(1)}.`;
  return { own, builtIn, preferred, decisive, message };
}
