import type { Constants } from "./constants.ts";

export const WINK_SIZES = ["large", "small"] as const;
export type WinkSize = (typeof WINK_SIZES)[number];

/** A uniform disc. */
export interface Wink {
  readonly radius: number;
  readonly thickness: number;
  readonly mass: number;
}

export function winkOf(constants: Constants, size: WinkSize): Wink {
  const large = size === "large";
  return {
    radius: (large ? constants.largeDiameter : constants.smallDiameter) / 2,
    thickness: constants.winkThickness,
    mass: large ? constants.largeMass : constants.smallMass,
  };
}

export function faceArea(wink: Wink): number {
  return Math.PI * wink.radius ** 2;
}

/** k² = r²/4 + h²/12: the moment of inertia about a diameter, per unit mass. */
export function gyrationRadiusSquared(wink: Wink): number {
  return wink.radius ** 2 / 4 + wink.thickness ** 2 / 12;
}
