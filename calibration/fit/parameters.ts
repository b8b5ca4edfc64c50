/**
 * The fit works in coordinates where every prior is a standard normal: (value − centre)/sd for a normal prior,
 * and ln(value/centre)/ln(factor) for a log-normal one. A point holds one coordinate for each of PARAMETERS,
 * then one for each sheet whose ruler has a stated error.
 */
import { FITTED_SPECS, type Constants, type FittedName } from "../../engine/constants.ts";
import { clamp } from "../inference/vectors.ts";

/** Stiffness comes first because it is the first to be held. */
export const PARAMETERS = [
  "feltStiffness",
  "energyReturn",
  "dragCoefficient",
  "squopOffset",
  "potOffset",
  "matRestitution",
  "matFriction",
] as const;
export type Parameter = (typeof PARAMETERS)[number];

/** These set the errors, not the predictions, so they are estimated apart from the rest. */
export const SCATTERS = ["squopScatter", "potScatter"] as const;
export type Scatter = (typeof SCATTERS)[number];

export const OFFSET_OF = { squopScatter: "squopOffset", potScatter: "potOffset" } as const;
/** Metres. A scatter of exactly zero would be an infinite weight. */
export const LEAST_SCATTER = 1e-9;

export const SLOT = Object.fromEntries(PARAMETERS.map((name, slot) => [name, slot])) as Record<
  Parameter,
  number
>;

export function isScatter(name: FittedName): name is Scatter {
  return name === "squopScatter" || name === "potScatter";
}

export function coordinateOf(name: Parameter, value: number): number {
  const { prior, value: centre } = FITTED_SPECS[name];
  return prior.shape === "normal"
    ? (value - centre) / prior.sd
    : Math.log(value / centre) / Math.log(prior.factor);
}

export function coordinateBounds(name: Parameter): [low: number, high: number] {
  const [low, high] = FITTED_SPECS[name].bounds;
  return [coordinateOf(name, low), coordinateOf(name, high)];
}

/** Never beyond a bound, and exactly on it where the coordinate is. */
export function valueAt(name: Parameter, coordinate: number): number {
  const { prior, value: centre, bounds } = FITTED_SPECS[name];
  const [low, high] = coordinateBounds(name);
  if (coordinate <= low || coordinate >= high) return bounds[coordinate <= low ? 0 : 1];
  const value =
    prior.shape === "normal" ? centre + coordinate * prior.sd : centre * prior.factor ** coordinate;
  return clamp(value, ...bounds);
}

/** The slope of value against coordinate. It turns an sd in coordinates into one in SI units. */
export function priorSdAt(name: FittedName, value: number): number {
  const { prior } = FITTED_SPECS[name];
  return prior.shape === "normal" ? prior.sd : value * Math.log(prior.factor);
}

export function constantsAt(base: Constants, point: readonly number[]): Constants {
  const constants = { ...base };
  for (const name of PARAMETERS) constants[name] = valueAt(name, point[SLOT[name]]!);
  return constants;
}

/** The slopes of ln(η/K) against the coordinates. */
export function ratioSlopes(size: number): number[] {
  return Array.from({ length: size }, (_, slot) => {
    if (slot === SLOT.energyReturn) return priorSdAt("energyReturn", 1);
    return slot === SLOT.feltStiffness ? -priorSdAt("feltStiffness", 1) : 0;
  });
}
