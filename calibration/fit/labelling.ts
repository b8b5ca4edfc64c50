/** What the checks on a fit do to its labels. */
import type { FittedName } from "../../engine/constants.ts";
import { listOf } from "../../engine/words.ts";
import { formatConstant } from "../display.ts";
import { fittedLabel, isTrusted } from "../profile/labels.ts";
import type { Analysis } from "./analyse.ts";
import { followStiffness, withCaveat } from "./estimates.ts";
import type { Combination, Estimates, FittedConstant } from "./result.ts";
import type { Concern } from "./sanity.ts";

export type Caveat = Omit<Concern, "warning">;

/** A value that a concern spoils is no better than `qualified`, and says why. */
export function qualified<Some extends Partial<Estimates>>(
  estimates: Some,
  concerns: readonly Caveat[],
): Some {
  const constants: Partial<Record<FittedName, FittedConstant>> = { ...estimates };
  for (const { spoilt, caveat } of concerns) {
    for (const name of spoilt) {
      const constant = constants[name];
      if (constant?.origin !== "rows" || constant.status === "undetermined") continue;
      constants[name] = withCaveat(
        { ...constant, provenance: fittedLabel([constant.provenance, "qualified"]) },
        caveat,
      );
    }
  }
  return constants as Some;
}

export function labelled(analysis: Analysis, estimates: Estimates, concerns: readonly Caveat[]): Estimates {
  const constants = qualified(estimates, concerns);
  const followed = followStiffness(analysis, constants);
  return { ...constants, energyReturn: followed ?? withMassCaveat(analysis, constants.energyReturn) };
}

export function labelledCombination(combination: Combination, concerns: readonly Caveat[]): Combination {
  const part = combination.name === "returnPerStiffness" ? "energyReturn" : "potOffset";
  const isSpoilt = concerns.some(({ spoilt }) => spoilt.includes(part));
  return isSpoilt
    ? { ...combination, provenance: fittedLabel([combination.provenance, "qualified"]) }
    : combination;
}

/** Energy return is in proportion to the wink's mass. Shots go as far whatever the mass, so it keeps its label. */
function withMassCaveat({ entries, profile }: Analysis, energyReturn: FittedConstant): FittedConstant {
  const assumed = (["large", "small"] as const).flatMap((size) => {
    const { value, provenance } = profile.constants[`${size}Mass`];
    const isUsed = entries.some(({ row, informs }) => row.wink === size && informs.includes("energyReturn"));
    return isUsed && !isTrusted(provenance)
      ? `${formatConstant(`${size}Mass`, value, null)} for a ${size} wink`
      : [];
  });
  if (assumed.length === 0 || energyReturn.origin !== "rows" || energyReturn.status === "undetermined")
    return energyReturn;
  const caveat =
    `It rests on an assumed mass (${listOf(assumed)}), and is in proportion to it. ` +
    "Weigh ten winks and enter the mass: it will follow, and shots will go as far.";
  return { ...withCaveat(energyReturn, caveat), source: energyReturn.source };
}
