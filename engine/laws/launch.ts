/** The launch law: where a squidger's impulse acts on the wink, which sets its spin. The felt law sets its speed. */
import { FITTED_SPECS, type Constants, type FittedSpec } from "../constants.ts";
import type { Stroke } from "../scene.ts";
import { gyrationRadiusSquared, type Wink } from "../wink.ts";
import { launchSpeed } from "./felt.ts";
import type { Launch } from "./flight.ts";

export interface LaunchLaw {
  /** What a fit may vary. Its predictions read them from the constants that they are given. */
  readonly constants: Readonly<Record<string, FittedSpec>>;
  /** How far from the centre the impulse acts, at a tilt from 0 (squop-style) to 1 (pot-style). */
  offset(constants: Constants, tilt: number): number;
  /** The shot-to-shot sd of that offset. */
  scatter(constants: Constants, tilt: number): number;
}

/** m/s. Several times the hardest real shot, and the fastest that the engine will play. */
export const FASTEST_LAUNCH = 30;

const { squopOffset, potOffset, squopScatter, potScatter } = FITTED_SPECS;

export const LINEAR_IN_TILT: LaunchLaw = {
  constants: { squopOffset, potOffset, squopScatter, potScatter },
  offset: (constants, tilt) => (1 - tilt) * constants.squopOffset + tilt * constants.potOffset,
  scatter: (constants, tilt) => (1 - tilt) * constants.squopScatter + tilt * constants.potScatter,
};

/** Constants that carry a `launchLaw` are played by it. */
export function launchLawOf(constants: Constants & { readonly launchLaw?: LaunchLaw }): LaunchLaw {
  return constants.launchLaw ?? LINEAR_IN_TILT;
}

export function offsetAt(constants: Constants, tilt: number): number {
  return launchLawOf(constants).offset(constants, tilt);
}

export function offsetScatterAt(constants: Constants, tilt: number): number {
  return launchLawOf(constants).scatter(constants, tilt);
}

/** Radians turned per metre of path at launch: c = ℓ/k². It holds no speed, so force cannot change it. */
export function spinRatio(wink: Wink, offset: number): number {
  return offset / gyrationRadiusSquared(wink);
}

/** The rotation law, φ = c·x/cos α. Exact in vacuum. */
export function rotationAt(ratio: number, distance: number, elevation: number): number {
  return (ratio * distance) / Math.cos(elevation);
}

/** What a stroke gives a wink that takes all of its energy. */
export function launchOf(
  constants: Constants,
  wink: Wink,
  stroke: Pick<Stroke, "force" | "tilt" | "angle" | "offsetError">,
): Launch {
  const speed = launchSpeed(constants, wink, stroke.force);
  const offset = offsetAt(constants, stroke.tilt) + (stroke.offsetError ?? 0);
  return { speed, elevation: stroke.angle, spin: speed * spinRatio(wink, offset) };
}

/** What the top wink of a pile is left with. The dig takes its share of the energy, which goes as the square of the speed. */
export function afterDig<Whole extends Launch>(whole: Whole, dig: number): Whole {
  const kept = Math.sqrt(1 - dig);
  return { ...whole, speed: kept * whole.speed, spin: kept * whole.spin };
}
