/** The felt's constants mean something only under the law that they were fitted to. */
import { FITTED_SPECS, type FeltModel, type FittedName } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { checkFeltModel } from "../../engine/laws/felt.ts";
import { covarianceAmong, priorConstant, type Profile } from "./profile.ts";

export const FELT_NAMES: readonly FittedName[] = ["feltStiffness", "feltExponent", "energyReturn"];

/** The profile under a felt law. If that is not its own, the felt's constants go back to their priors. */
export function withFeltModel(profile: Profile, felt: FeltModel = "linear"): Profile {
  const { felt: own = "linear", misfits, ...rest } = profile;
  if (felt === own) return profile;
  const isKept = (name: FittedName): boolean => !FELT_NAMES.includes(name);
  const standing = misfits
    ?.map((misfit) => ({ ...misfit, constants: misfit.constants.filter(isKept) }))
    .filter(({ constants }) => constants.length > 0);
  return {
    ...rest,
    ...(felt !== "linear" && { felt }),
    constants: {
      ...profile.constants,
      ...Object.fromEntries(FELT_NAMES.map((name) => [name, priorConstant(FITTED_SPECS[name])])),
    },
    returnPerStiffness: null,
    covariance: covarianceAmong(profile.covariance, isKept),
    ...(standing?.length && { misfits: standing }),
  };
}

/** The profile that a fit starts from, under the law that it asks for. `fix` holds at the profile's value whatever it gives as null. */
export function profileToFit(
  profile: Profile,
  felt = profile.felt,
  fix: Readonly<Partial<Record<FittedName, number | null>>> = {},
): Profile {
  checkFeltModel(felt);
  const changed = withFeltModel(profile, felt);
  const lost = FELT_NAMES.find(
    (name) => fix[name] === null && changed.constants[name].value !== profile.constants[name].value,
  );
  if (lost === undefined) return changed;
  throw new InputError(
    `The profile's ${FITTED_SPECS[lost].title.toLowerCase()} belongs to another law of the felt, so it cannot be held. Fix it at a value, or leave it free.`,
  );
}

/** For a write that changes the law: what the profile knew of the felt, and the new fit has not measured again. */
export function feltChangeNotes(before: Profile, after: Profile): string[] {
  if ((before.felt ?? "linear") === (after.felt ?? "linear")) return [];
  const lost = [
    ...(before.returnPerStiffness !== null && after.returnPerStiffness === null ? ["forces"] : []),
    ...(before.constants.feltStiffness.sd !== null && after.constants.feltStiffness.sd === null
      ? ["presses"]
      : []),
  ];
  return lost.length === 0
    ? []
    : [
        `The felt's law has changed, so what earlier ${lost.join(" and ")} gave no longer holds. Fit their sheets again, together with these.`,
      ];
}
