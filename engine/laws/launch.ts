import type { Constants } from "../constants.ts";
import type { Launch } from "./flight.ts";
import type { Stroke } from "../scene.ts";
import { faceArea, gyrationRadiusSquared, type Wink } from "../wink.ts";

/** m/s. Several times the hardest real shot, and the fastest that the engine will play. */
export const FASTEST_LAUNCH = 30;

/** How far from the centre the impulse acts: linear from squop-style (tilt 0) to pot-style (tilt 1). */
export function offsetAt(constants: Constants, tilt: number): number {
  return (1 - tilt) * constants.squopOffset + tilt * constants.potOffset;
}

/** The shot-to-shot sd of the offset, linear in tilt like the offset itself. */
export function offsetScatterAt(constants: Constants, tilt: number): number {
  return (1 - tilt) * constants.squopScatter + tilt * constants.potScatter;
}

/** Radians turned per metre of path at launch: c = ℓ/k². It holds no speed, so force cannot change it. */
export function spinRatio(wink: Wink, offset: number): number {
  return offset / gyrationRadiusSquared(wink);
}

/**
 * A load F at offset ℓ stores F²(1 + ℓ²/k²)/(2KA) in the felt, which returns the share η of it.
 * The wink leaves with ½mv²(1 + ℓ²/k²), so the offset cancels: v = F·√(η/(mKA)).
 */
export function speedPerForce(constants: Constants, wink: Wink): number {
  return Math.sqrt(constants.energyReturn / (wink.mass * constants.feltStiffness * faceArea(wink)));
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
  const speed = stroke.force * speedPerForce(constants, wink);
  const offset = offsetAt(constants, stroke.tilt) + (stroke.offsetError ?? 0);
  return { speed, elevation: stroke.angle, spin: speed * spinRatio(wink, offset) };
}
