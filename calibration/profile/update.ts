/** The profile after a fit. People calibrate over several days, so whatever today's rows did not set stays as it was. */
import {
  FITTED_NAMES,
  FITTED_SPECS,
  mapConstants,
  type Constants,
  type FittedName,
} from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { formatConstant, formatValue } from "../display.ts";
import { offsetChanges, RETURN_PER_STIFFNESS } from "./compare.ts";
import { feltChangeNotes, withFeltModel } from "./felt.ts";
import { cites, isTrusted } from "./labels.ts";
import { massesOf } from "./masses.ts";
import { profileFor, titleOfChoice, withOffsets } from "./offsets.ts";
import {
  correlationBetween,
  OFFSET_NAMES,
  PROFILE_VERSION,
  type Covariance,
  type FittedSheet,
  type Misfit,
  type Profile,
  type ProfileConstant,
  type Sourced,
} from "./profile.ts";
import { offsetsAfter, storedValue, type FittedValue, type GroupedFit } from "./update-offsets.ts";

/** As much of a fit's result as a profile takes. */
interface Fitted extends Pick<Profile, "model" | "covariance" | "misfits">, GroupedFit {
  readonly converged: boolean;
  readonly names: readonly FittedName[];
  readonly constants: Readonly<Record<FittedName, FittedValue>>;
  readonly combinations: readonly (Sourced & { readonly name: string })[];
  readonly engine: Constants;
  readonly sheets: readonly FittedSheet[];
  readonly largeShare?: number;
}

export interface ProfileUpdate {
  readonly profile: Profile;
  /** A sentence for each calibrated value that would give way to a weaker label. Any at all needs the user's consent. */
  readonly downgrades: readonly string[];
  /** What became of the felt's constants, and of offsets by squidger and by size, where old against new does not say why. */
  readonly notes: readonly string[];
}

/** `given` must be the profile that the fit was given. */
export function updateProfile(given: Profile, result: Fitted): ProfileUpdate {
  if (!result.converged)
    throw new InputError("The fit did not converge, so it cannot be written. The profile is as it was.");
  if (Object.values(result.engine).some((value) => typeof value === "object"))
    throw new InputError("A profile holds the built-in laws only, so a fit to other laws cannot be written.");
  const before = withFeltModel(given, result.engine.felt);
  const written = result.names.filter((name) => result.constants[name].origin !== "profile");
  const offsets = offsetsAfter(
    before.offsets ?? [],
    result,
    OFFSET_NAMES.filter((name) => written.includes(name)),
  );
  const constants = mapConstants((name): ProfileConstant => {
    const fitted = written.find((each) => each === name);
    const old = before.constants[name];
    if (fitted === undefined) return old;
    const today = storedValue(result.constants[fitted]);
    // The groups' own values are the news. An average over them is no reason to give up a calibrated one.
    const isAverage = offsets.fitted.some((set) => name in set.constants);
    return isAverage && isTrusted(old.provenance) && !isTrusted(today.provenance) ? old : today;
  });
  const ratio = result.combinations.find(({ name }) => name === "returnPerStiffness");
  const returnPerStiffness = ratio
    ? { value: ratio.value, sd: ratio.sd, provenance: ratio.provenance, source: ratio.source }
    : before.returnPerStiffness;
  const { misfits: _misfits, fittedMasses: _masses, ...kept } = before;
  const earlierOffsets = new Set((before.offsets ?? []).flatMap((set) => Object.values(set.constants)));
  const standing = [
    ...FITTED_NAMES.filter((name) => constants[name] === before.constants[name]).map(
      (name) => constants[name],
    ),
    ...(ratio || returnPerStiffness === null ? [] : [returnPerStiffness]),
    ...offsets.sets
      .flatMap((set) => Object.values(set.constants))
      .filter((value) => earlierOffsets.has(value)),
  ];
  const merged = {
    ...kept,
    version: PROFILE_VERSION,
    model: result.model,
    constants,
    returnPerStiffness,
    covariance: mergedCovariance(before, result.covariance, constants),
    fittedFrom: sheetsBehind(standing, before.fittedFrom, result.sheets),
  };
  const misfits = misfitsAfter(
    before,
    result.misfits ?? [],
    (name) => constants[name] !== before.constants[name],
  );
  const fittedMasses = massesOf(merged, result.largeShare ?? before.fittedMasses?.largeShare);
  const profile = withOffsets(
    { ...merged, ...(misfits.length > 0 && { misfits }), ...(fittedMasses && { fittedMasses }) },
    offsets.sets,
  );
  return {
    profile,
    downgrades: downgradesOf(given, profile),
    notes: [...feltChangeNotes(given, profile), ...offsets.notes],
  };
}

/** A misfit goes with the values that its fit wrote, and is cleared once later fits have replaced them all. */
function misfitsAfter(
  before: Profile,
  today: readonly Misfit[],
  isWritten: (name: FittedName) => boolean,
): Misfit[] {
  return [
    ...(before.misfits ?? []).map((misfit) => ({
      ...misfit,
      constants: misfit.constants.filter((name) => !isWritten(name)),
    })),
    ...today.map((misfit) => ({ ...misfit, constants: misfit.constants.filter(isWritten) })),
  ].filter(({ constants }) => constants.length > 0);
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
        ? before.covariance.matrix[before.covariance.names.indexOf(first)]?.[
            before.covariance.names.indexOf(second)
          ]
        : undefined;
    return (
      earlier ?? correlationBetween(today, first, second) * (constants[first].sd! * constants[second].sd!)
    );
  };
  return { names, matrix: names.map((first) => names.map((second) => entry(first, second))) };
}

/** An earlier sheet stays on the list for as long as an earlier value names it, even if a later sheet has its name. */
function sheetsBehind(
  values: readonly Sourced[],
  earlier: readonly FittedSheet[],
  today: readonly FittedSheet[],
): FittedSheet[] {
  const isCited = ({ file }: FittedSheet): boolean => values.some((value) => cites(value.source, file));
  const kept = earlier.flatMap(
    (sheet) => today.find((other) => other.sha256 === sheet.sha256) ?? (isCited(sheet) ? sheet : []),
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
    ...offsetChanges(before, after).flatMap(({ choice, name, old, next }) =>
      check(
        `${titleOfChoice(choice)}: ${FITTED_SPECS[name].title.toLowerCase()}`,
        // Offsets for a size take the place of the profile's own, where a new squidger takes the place of nothing.
        old ?? (choice.squidger === undefined ? before.constants[name] : null),
        next ?? profileFor(after, choice).constants[name],
        ({ value, sd }) => formatConstant(name, value, sd),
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
