/** Which constants today's rows can determine, and which earlier results to hold because they cannot. */
import { type FittedName, priorSd } from "../../engine/constants.ts";
import { launchStiffness } from "../../engine/laws/felt.ts";
import {
  isDetermined,
  rowsAlone,
  type NormalEquations,
  type Position,
} from "../inference/normal-equations.ts";
import { DETERMINED_BELOW } from "../inference/problem.ts";
import { sandwich } from "../inference/vectors.ts";
import { cites, isTrusted } from "../profile/labels.ts";
import { correlationBetween } from "../profile/profile.ts";
import { isFixed, type Prepared } from "./prepare.ts";

/** The slopes of ln(η/K) against the coordinates. Under the power law, the K of that ratio is `launchStiffness`. */
export function ratioSlopes({ parameters, base }: Prepared, point: readonly number[]): number[] {
  return parameters.slopesOf((each) => Math.log(each.energyReturn / launchStiffness(each)), base, point);
}

/** η/K is judged as η would be with K known. It sets a shot's speed only on the built-in felt. */
export function determinesRatio(prepared: Prepared, normal: NormalEquations, fit: Position): boolean {
  const { parameters, options } = prepared;
  if (options.laws?.feltLaw !== undefined) return false;
  const free = fit.free
    .with(parameters.slotOf("feltStiffness"), true)
    .with(parameters.slotOf("energyReturn"), true);
  const variance = sandwich(ratioSlopes(prepared, fit.point), rowsAlone(normal, { ...fit, free }).covariance);
  return Math.sqrt(variance) < DETERMINED_BELOW * priorSd(parameters.spec("energyReturn"), 1);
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
  return isFixed(prepared.options, name) || isHeldInProfile(prepared, name)
    ? 0
    : priorSd(prepared.parameters.spec(name), value);
}

/** In coordinates, and zero for the parameters that are free. */
export function heldCovariance(prepared: Prepared, free: readonly boolean[]): number[][] {
  const { profile, base, parameters } = prepared;
  const { names } = parameters;
  const sds = names.map((name, slot) =>
    free[slot] ? 0 : heldSd(prepared, name) / priorSd(parameters.spec(name), base[name]),
  );
  return names.map((first, line) =>
    names.map(
      (second, column) => sds[line]! * sds[column]! * correlationBetween(profile.covariance, first, second),
    ),
  );
}

/** Whether the profile's η/K stands, so that η is whatever keeps it. */
export function keepsRatio(prepared: Prepared, normal: NormalEquations, fit: Position): boolean {
  const { profile, options, parameters } = prepared;
  if (profile.returnPerStiffness === null || isFixed(options, "energyReturn")) return false;
  if (options.laws?.feltLaw !== undefined) return false;
  if (!fit.free[parameters.slotOf("energyReturn")]) return true;
  if (options.free?.includes("energyReturn")) return false;
  return isTrusted(profile.returnPerStiffness.provenance) && !determinesRatio(prepared, normal, fit);
}

/**
 * What is left free once the calibrated constants that the rows cannot determine are held. They are taken in turn,
 * each judged with those before it held, so that holding K lets forces determine η.
 */
export function freeAfterHolding(
  prepared: Prepared,
  normal: NormalEquations,
  fit: Position,
  ratioKept: boolean,
): boolean[] {
  const free = [...fit.free];
  for (const name of holdingOrder(prepared)) {
    const slot = prepared.parameters.slotOf(name);
    // An η that follows K takes up today's forces, which are too vague to be allowed a say in K.
    if (!free[slot] || (name === "energyReturn" && ratioKept)) continue;
    const holdable =
      isWorthHolding(prepared, name) ||
      (name === "feltStiffness" && ratioKept && !prepared.options.free?.includes(name));
    if (!holdable || isDetermined(rowsAlone(normal, { ...fit, free }), slot)) continue;
    free[slot] = false;
    // A stiffness describes the earlier presses only along with the exponent that was fitted beside it.
    const exponent = prepared.parameters.slotOf("feltExponent");
    if (name === "feltStiffness" && exponent >= 0 && isWorthHolding(prepared, "feltExponent"))
      free[exponent] = false;
  }
  return free;
}

/** Those that were fitted from these very sheets come last, so that a refit holds what the first fit held. */
function holdingOrder({ profile, sheets, parameters }: Prepared): FittedName[] {
  const again = sheets.filter((sheet) => profile.fittedFrom.some(({ sha256 }) => sha256 === sheet.sha256));
  const isRefit = (name: FittedName): number =>
    Number(again.some(({ file }) => cites(profile.constants[name].source, file)));
  return parameters.names.toSorted((first, second) => isRefit(first) - isRefit(second));
}
