/** Which constants today's rows can determine, and which earlier results to hold because they cannot. */
import type { FittedName } from "../../engine/constants.ts";
import { sandwich } from "../inference/vectors.ts";
import { cites, isTrusted } from "./labels.ts";
import {
  posteriorOf,
  ROWS_ALONE,
  type Linearised,
  type Normal,
  type Posterior,
} from "./linear/normal-equations.ts";
import { PARAMETERS, priorSdAt, ratioSlopes, SLOT, type Parameter } from "./parameters.ts";
import { isFixed } from "./options.ts";
import type { Prepared } from "./prepare.ts";

/** A constant is determined when the rows alone give it an sd under this share of its prior's. */
export const DETERMINED_BELOW = 0.5;

type Freedom = Pick<Linearised, "point" | "free">;

export function rowsAlone(normal: Normal, fit: Freedom): Posterior {
  return posteriorOf(normal, fit, ROWS_ALONE);
}

export function isDetermined({ covariance }: Posterior, name: Parameter): boolean {
  return covariance[SLOT[name]]![SLOT[name]]! < DETERMINED_BELOW ** 2;
}

/** η/K is judged as η would be with K known. */
export function determinesRatio(normal: Normal, { point, free }: Freedom): boolean {
  const both = free.with(SLOT.feltStiffness, true).with(SLOT.energyReturn, true);
  const variance = sandwich(ratioSlopes(point.length), rowsAlone(normal, { point, free: both }).covariance);
  return Math.sqrt(variance) < DETERMINED_BELOW * priorSdAt("energyReturn", 1);
}

/**
 * A K that η was calibrated against is held like a calibrated one, for as long as that η stands.
 * Otherwise forces would "measure" it back from that η.
 */
export function isHeldInProfile({ profile: { constants }, base }: Prepared, name: FittedName): boolean {
  const { provenance, value } = constants.energyReturn;
  return (
    isTrusted(constants[name].provenance) ||
    (name === "feltStiffness" && isTrusted(provenance) && base.energyReturn === value)
  );
}

export function isWorthHolding(prepared: Prepared, name: FittedName): boolean {
  return isHeldInProfile(prepared, name) && !prepared.options.free?.includes(name);
}

/** The sd of a constant that is not being fitted: its own if it was measured, none if it was chosen, and else its prior's. */
export function heldSd(prepared: Prepared, name: FittedName): number {
  const { value, sd, provenance } = prepared.profile.constants[name];
  if (isTrusted(provenance) && prepared.base[name] === value) return sd ?? 0;
  return isFixed(prepared.options, name) || isHeldInProfile(prepared, name) ? 0 : priorSdAt(name, value);
}

/** Whether the profile's η/K stands, so that η is whatever keeps it. */
export function keepsRatio(prepared: Prepared, normal: Normal, fit: Freedom): boolean {
  const { profile, options } = prepared;
  if (profile.returnPerStiffness === null || isFixed(options, "energyReturn")) return false;
  if (!fit.free[SLOT.energyReturn]) return true;
  if (options.free?.includes("energyReturn")) return false;
  return isTrusted(profile.returnPerStiffness.provenance) && !determinesRatio(normal, fit);
}

/**
 * What is left free once the calibrated constants that the rows cannot determine are held. They are taken in turn,
 * each judged with those before it held, so that holding K lets forces determine η.
 */
export function freeAfterHolding(
  prepared: Prepared,
  normal: Normal,
  fit: Freedom,
  ratioKept: boolean,
): boolean[] {
  const free = [...fit.free];
  for (const name of holdingOrder(prepared)) {
    // An η that follows K takes up today's forces, which are too vague to be allowed a say in K.
    if (!free[SLOT[name]] || (name === "energyReturn" && ratioKept)) continue;
    const holdable =
      isWorthHolding(prepared, name) ||
      (name === "feltStiffness" && ratioKept && !prepared.options.free?.includes(name));
    if (holdable && !isDetermined(rowsAlone(normal, { point: fit.point, free }), name))
      free[SLOT[name]] = false;
  }
  return free;
}

/** Those that were fitted from these very sheets come last, so that a refit holds what the first fit held. */
function holdingOrder({ profile, sheets }: Prepared): Parameter[] {
  const again = sheets.filter((sheet) => profile.fittedFrom.some(({ sha256 }) => sha256 === sheet.sha256));
  const isRefit = (name: Parameter): number =>
    Number(again.some(({ file }) => cites(profile.constants[name].source, file)));
  return PARAMETERS.toSorted((first, second) => isRefit(first) - isRefit(second));
}
