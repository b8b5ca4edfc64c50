import type { EQUIPMENT_SPECS } from "../../engine/constants.ts";
import { checkEquipment } from "../../engine/equipment.ts";
import { constantsOf, type Profile } from "./profile.ts";
import { followingMasses, massesOf } from "./masses.ts";

export type EquipmentName = keyof typeof EQUIPMENT_SPECS;

const DIAMETERS = ["largeDiameter", "smallDiameter"] as const;
/** Each goes as the square of the diameter that its fit took, or as the inverse. */
const FITTED_WITH_SIZE = [
  "squopOffset",
  "potOffset",
  "squopScatter",
  "potScatter",
  "feltStiffness",
  "energyReturn",
  "dragCoefficient",
] as const;
/** A smaller change of diameter moves them by under 2%, which is within most error bars. */
const RESIZED = 0.01;

/** A typed-in value is `measured` only if the user says so. */
export function withEquipment(
  profile: Profile,
  values: Readonly<Partial<Record<EquipmentName, number>>>,
  measured: boolean,
): Profile {
  const constants = { ...profile.constants };
  for (const [name, value] of Object.entries(values) as [EquipmentName, number][]) {
    constants[name] = {
      value,
      sd: null,
      unit: constants[name].unit,
      provenance: measured ? "measured" : "reconstructed",
      source: measured
        ? "Measured by the user, with no stated error."
        : "Typed in by the user, and not measured.",
    };
  }
  const isResized = DIAMETERS.some(
    (name) => Math.abs(constants[name].value / profile.constants[name].value - 1) > RESIZED,
  );
  for (const name of isResized ? FITTED_WITH_SIZE : []) {
    const { provenance, source } = constants[name];
    if (provenance === "calibrated")
      constants[name] = {
        ...constants[name],
        provenance: "qualified",
        source: `${source} The winks' size has changed since: fit the sheets again.`,
      };
  }
  // A profile from version 1 has no record, but was fitted with the masses that it holds.
  const fittedMasses = profile.fittedMasses ?? massesOf(profile);
  const edited = followingMasses({ ...profile, constants, ...(fittedMasses && { fittedMasses }) });
  checkEquipment(constantsOf(edited));
  return edited;
}
