import type { EQUIPMENT_SPECS } from "../../engine/constants.ts";
import { checkEquipment } from "../../engine/equipment.ts";
import { withOffsets } from "./offsets.ts";
import { constantsOf, OFFSET_NAMES, type OffsetSet, type Profile } from "./profile.ts";
import { followingMasses, massesOf } from "./masses.ts";

export type EquipmentName = keyof typeof EQUIPMENT_SPECS;

const DIAMETERS = ["largeDiameter", "smallDiameter"] as const;
/** Each goes as the square of the diameter that its fit took, or as the inverse. */
const FITTED_WITH_SIZE: readonly string[] = [
  ...OFFSET_NAMES,
  "feltStiffness",
  "energyReturn",
  "dragCoefficient",
];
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
  const doubted = <Held extends OffsetSet["constants"]>(held: Held): Held => {
    const stale = Object.entries(held).flatMap(([name, constant]) => {
      if (!isResized || !FITTED_WITH_SIZE.includes(name) || constant.provenance !== "calibrated") return [];
      const source = `${constant.source} The winks' size has changed since: fit the sheets again.`;
      return [[name, { ...constant, provenance: "qualified", source }]];
    });
    return { ...held, ...Object.fromEntries(stale) };
  };
  const resized = withOffsets(
    { ...profile, constants: doubted(constants) },
    (profile.offsets ?? []).map((set) => ({ ...set, constants: doubted(set.constants) })),
  );
  // A profile from version 1 has no record, but was fitted with the masses that it holds.
  const fittedMasses = profile.fittedMasses ?? massesOf(profile);
  const edited = followingMasses({ ...resized, ...(fittedMasses && { fittedMasses }) });
  checkEquipment(constantsOf(edited));
  return edited;
}
