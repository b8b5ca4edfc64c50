import { DEGREES, formatValue, MILLIMETRES, type DisplayUnit } from "../display.ts";
import type { Dimension } from "../text/units.ts";
import type { Quantity } from "./row.ts";

export interface QuantitySpec {
  /** The column's name, without its unit. */
  readonly column: string;
  readonly dimension: Dimension;
  readonly unit: DisplayUnit;
  /** How `unit` is spelt in a header that we write. */
  readonly suffix: string;
  /** The sd where a sheet gives none: `least` in SI units, or `share` of the value if that is more. */
  readonly defaultSd: { readonly least: number; readonly share: number };
  /** A reading of a small quantity may come out at or just below zero. */
  readonly canBeZero: boolean;
}

const UNITS = {
  length: [MILLIMETRES, "mm"],
  angle: [DEGREES, "deg"],
  time: [{ symbol: "ms", size: 1e-3 }, "ms"],
  speed: [{ symbol: "m/s", size: 1 }, "m_s"],
  spin: [{ symbol: "rad/s", size: 1 }, "rad_s"],
  force: [{ symbol: "N", size: 1 }, "N"],
} as const;

/** `least` is in the unit that people see. */
function spec(column: string, dimension: keyof typeof UNITS, least: number, share = 0): QuantitySpec {
  const [unit, suffix] = UNITS[dimension];
  return {
    column,
    dimension,
    unit,
    suffix,
    defaultSd: { least: least * unit.size, share },
    canBeZero: false,
  };
}

function orZero(quantity: QuantitySpec): QuantitySpec {
  return { ...quantity, canBeZero: true };
}

/** The default sds are what a ruler, a kitchen scale and a phone's slow motion can be expected to give. */
export const QUANTITY_SPECS: Readonly<Record<Quantity, QuantitySpec>> = {
  force: spec("force", "force", 0.2, 0.1),
  elevation: spec("elevation", "angle", 2),
  speed: spec("speed", "speed", 0.02, 0.03),
  spin: orZero(spec("spin", "spin", 2, 0.05)),
  range: orZero(spec("range", "length", 3, 0.01)),
  apex: orZero(spec("apex", "length", 3, 0.01)),
  flightTime: spec("flight_time", "time", 5),
  rotation: orZero(spec("rotation", "angle", 20, 0.02)),
  dropHeight: spec("drop_height", "length", 2),
  reboundHeight: orZero(spec("rebound_height", "length", 2, 0.05)),
  load: spec("load", "force", 0.05, 0.02),
  depth: orZero(spec("depth", "length", 0.05)),
  diameter: spec("diameter", "length", 0.2),
  slideDistance: spec("slide_distance", "length", 3, 0.02),
  slipAngle: spec("slip_angle", "angle", 2),
};

export const QUANTITIES = Object.keys(QUANTITY_SPECS) as readonly Quantity[];

export function defaultSdOf(quantity: Quantity, value: number): number {
  const { least, share } = QUANTITY_SPECS[quantity].defaultSd;
  return Math.max(least, share * Math.abs(value));
}

/** "3 mm, or 1% if that is more". */
export function describeDefaultSd(quantity: Quantity): string {
  const { unit, defaultSd } = QUANTITY_SPECS[quantity];
  const least = formatValue(defaultSd.least, null, unit);
  return defaultSd.share > 0 ? `${least}, or ${Math.round(100 * defaultSd.share)}% if that is more` : least;
}

/** Rounds an SI value to so many figures of the unit that a sheet shows it in. */
export function roundForSheet(quantity: Quantity, value: number, figures: number): number {
  const { size } = QUANTITY_SPECS[quantity].unit;
  return Number((value / size).toPrecision(figures)) * size;
}
