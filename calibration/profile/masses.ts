/**
 * Forces and flights fix η/m and Cd/m, and cannot tell the mass. So when a mass is entered after a fit, on the page or
 * by hand in the file, the energy return and the drag coefficient follow it, and measured shots go as far as they did.
 */
import { CONSTANT_SPECS, specOf, type ConstantName } from "../../engine/constants.ts";
import { clamp } from "../inference/vectors.ts";
import { isTrusted } from "./labels.ts";
import type { FittedMasses, Profile, Sourced } from "./profile.ts";

const SIZES = [
  ["largeMass", "smallMass"],
  ["smallMass", "largeMass"],
] as const;

/** What to remember of a profile that has just been fitted. Undefined if nothing in it rests on the masses. */
export function massesOf(
  profile: Profile,
  largeShare = profile.fittedMasses?.largeShare ?? 0.5,
): FittedMasses | undefined {
  const { largeMass, smallMass, energyReturn, dragCoefficient } = profile.constants;
  if (
    profile.returnPerStiffness === null &&
    energyReturn.sd === null &&
    !isTrusted(dragCoefficient.provenance)
  )
    return undefined;
  return {
    largeMass: largeMass.value,
    smallMass: smallMass.value,
    largeShare,
    energyReturn: energyReturn.value,
  };
}

/** An energy return that was changed along with the masses is the user's own, and stands. */
export function followingMasses(profile: Profile): Profile {
  const fitted = profile.fittedMasses;
  if (fitted === undefined || SIZES.every(([name]) => profile.constants[name].value === fitted[name]))
    return profile;
  if (profile.constants.energyReturn.value !== fitted.energyReturn)
    return { ...profile, fittedMasses: massesOf(profile) };
  let next = withOneDensity(profile, fitted);
  const { largeMass, smallMass, energyReturn, feltStiffness, dragCoefficient } = next.constants;
  const factor =
    (largeMass.value / fitted.largeMass) ** fitted.largeShare *
    (smallMass.value / fitted.smallMass) ** (1 - fitted.largeShare);
  if (isTrusted(dragCoefficient.provenance)) next = scaled(next, "dragCoefficient", factor);
  const ratio = profile.returnPerStiffness;
  if (ratio !== null || energyReturn.sd !== null) {
    // Where a bound would stop η, a stiffness that no one has measured takes up the rest of η/K.
    const taken =
      clamp(energyReturn.value * factor, ...CONSTANT_SPECS.energyReturn.bounds) / energyReturn.value;
    const stiffnessGives = Math.abs(taken / factor - 1) > 1e-9 && !isTrusted(feltStiffness.provenance);
    // Under the power law a shot's energy goes as K to the power −1/p.
    const exponent = profile.felt === "power" ? next.constants.feltExponent.value : 1;
    next = stiffnessGives
      ? scaled(scaled(next, "energyReturn", taken), "feltStiffness", (taken / factor) ** exponent)
      : scaled(next, "energyReturn", factor);
    next = { ...next, returnPerStiffness: ratio && times(ratio, factor) };
  }
  return { ...next, fittedMasses: massesOf(next) };
}

/** The two sizes are of one plastic, so a mass that is still a guess follows the other. */
function withOneDensity(profile: Profile, fitted: FittedMasses): Profile {
  const { constants } = profile;
  for (const [entered, other] of SIZES) {
    if (constants[other].value !== fitted[other] || isTrusted(constants[other].provenance)) continue;
    const value = clamp(
      (fitted[other] * constants[entered].value) / fitted[entered],
      ...CONSTANT_SPECS[other].bounds,
    );
    const source = "Not weighed: it keeps its ratio to the mass of the other size of wink.";
    return { ...profile, constants: { ...constants, [other]: { ...constants[other], value, source } } };
  }
  return profile;
}

function times<Value extends Sourced>(sourced: Value, factor: number): Value {
  return { ...sourced, value: sourced.value * factor, sd: sourced.sd === null ? null : sourced.sd * factor };
}

function scaled(profile: Profile, name: ConstantName, wanted: number): Profile {
  const before = profile.constants[name];
  const value = clamp(before.value * wanted, ...specOf(name, profile.felt).bounds);
  const factor = before.value === 0 ? 1 : value / before.value;
  const isStopped = before.value !== 0 && Math.abs(factor / wanted - 1) > 1e-9;
  const after = {
    ...times(before, factor),
    value,
    ...(isStopped && {
      provenance: "reconstructed",
      source:
        "At its bound: the masses that were entered call for more. Check them, and fit the sheets again.",
    }),
  };
  const { names, matrix } = profile.covariance;
  const along = names.map((each) => (each === name ? factor : 1));
  return {
    ...profile,
    constants: { ...profile.constants, [name]: after },
    covariance: {
      names,
      matrix: matrix.map((line, row) => line.map((entry, column) => entry * along[row]! * along[column]!)),
    },
  };
}
