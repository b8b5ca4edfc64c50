/** The profile after a fit. People calibrate over several days, so whatever today's rows did not set stays as it was. */
import { FITTED_NAMES, FITTED_SPECS, mapConstants, type FittedName } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { formatConstant, formatValue } from "../display.ts";
import { correlationBetween, covarianceBetween } from "../fit/covariance.ts";
import { cites, isTrusted } from "../fit/labels.ts";
import type { FitResult } from "../fit/result.ts";
import { RETURN_PER_STIFFNESS } from "./compare.ts";
import type { Covariance, FittedSheet, Profile, ProfileConstant, Sourced } from "./profile.ts";

export interface ProfileUpdate {
  readonly profile: Profile;
  /** A sentence for each calibrated value that would give way to a weaker label. Any at all needs the user's consent. */
  readonly downgrades: readonly string[];
}

/** `before` must be the profile that the fit was given. */
export function updateProfile(before: Profile, result: FitResult): ProfileUpdate {
  if (!result.converged)
    throw new InputError("The fit did not converge, so it cannot be written. The profile is as it was.");
  const constants = mapConstants((name): ProfileConstant => {
    const fitted = result.names.find((each) => each === name);
    if (fitted === undefined || result.constants[fitted].origin === "profile") return before.constants[name];
    const { value, sd, unit, provenance, source } = result.constants[fitted];
    return { value, sd: sd > 0 ? sd : null, unit, provenance, source };
  });
  const ratio = result.combinations.find(({ name }) => name === "returnPerStiffness");
  const returnPerStiffness = ratio
    ? { value: ratio.value, sd: ratio.sd, provenance: ratio.provenance, source: ratio.source }
    : before.returnPerStiffness;
  const profile = {
    ...before,
    model: result.model,
    constants,
    returnPerStiffness,
    covariance: mergedCovariance(before, result.covariance, constants),
    fittedFrom: sheetsBehind(
      [...Object.values(constants), returnPerStiffness],
      before.fittedFrom,
      result.sheets,
    ),
  };
  return { profile, downgrades: downgradesOf(before, profile) };
}

/** Two constants that have not changed keep their covariance. Any other pair takes the fit's correlation, at the sds stored. */
function mergedCovariance(before: Profile, today: Covariance, constants: Profile["constants"]): Covariance {
  const names = FITTED_NAMES.filter((name) => constants[name].sd !== null);
  const isUnchanged = (name: FittedName): boolean =>
    constants[name].value === before.constants[name].value &&
    constants[name].sd === before.constants[name].sd;
  const entry = (first: FittedName, second: FittedName): number => {
    const earlier =
      isUnchanged(first) && isUnchanged(second)
        ? covarianceBetween(before.covariance, first, second)
        : undefined;
    return (
      earlier ?? correlationBetween(today, first, second) * (constants[first].sd! * constants[second].sd!)
    );
  };
  return { names, matrix: names.map((first) => names.map((second) => entry(first, second))) };
}

/** An earlier sheet stays on the list for as long as some value still names it as a source. */
function sheetsBehind(
  values: readonly (Sourced | null)[],
  earlier: readonly FittedSheet[],
  today: readonly FittedSheet[],
): FittedSheet[] {
  const isCited = ({ file }: FittedSheet): boolean =>
    values.some((value) => value !== null && cites(value.source, file));
  const isSame = (first: FittedSheet, second: FittedSheet): boolean =>
    first.sha256 === second.sha256 || first.file === second.file;
  const kept = earlier.flatMap(
    (sheet) => today.find((other) => isSame(sheet, other)) ?? (isCited(sheet) ? sheet : []),
  );
  return [...new Set([...kept, ...today])];
}

function downgradesOf(before: Profile, after: Profile): string[] {
  const check = (
    title: string,
    old: Sourced | null,
    next: Sourced | null,
    show: (side: Sourced) => string,
  ): string[] =>
    old && next && isTrusted(old.provenance) && !isTrusted(next.provenance)
      ? [
          `${title} is ${old.provenance} at ${show(old)}, and would become ${next.provenance} at ${show(next)}.`,
        ]
      : [];
  return [
    ...FITTED_NAMES.flatMap((name) =>
      check(FITTED_SPECS[name].title, before.constants[name], after.constants[name], ({ value, sd }) =>
        formatConstant(name, value, sd),
      ),
    ),
    ...check(
      "Energy return ÷ stiffness",
      before.returnPerStiffness,
      after.returnPerStiffness,
      ({ value, sd }) => formatValue(value, sd, RETURN_PER_STIFFNESS),
    ),
  ];
}
