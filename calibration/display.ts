import { CONSTANT_SPECS, type ConstantName, type ConstantUnit } from "../engine/constants.ts";

/** A unit that people read, and how many SI units one of it holds. */
export interface DisplayUnit {
  readonly symbol: string;
  readonly size: number;
}

export const MILLIMETRES: DisplayUnit = { symbol: "mm", size: 1e-3 };
export const DEGREES: DisplayUnit = { symbol: "°", size: Math.PI / 180 };
export const PURE_NUMBER: DisplayUnit = { symbol: "", size: 1 };

const CONSTANT_UNITS: Record<ConstantUnit, DisplayUnit> = {
  m: MILLIMETRES,
  kg: { symbol: "g", size: 1e-3 },
  "Pa/m": { symbol: "kPa/mm", size: 1e6 },
  rad: DEGREES,
  "1": PURE_NUMBER,
};

export function constantUnit(unit: ConstantUnit): DisplayUnit {
  return CONSTANT_UNITS[unit];
}

export function displayUnitOf(name: ConstantName): DisplayUnit {
  return constantUnit(CONSTANT_SPECS[name].unit);
}

/** Rounds to where the sd has two figures if they are under 25, and otherwise one. With no sd, to four figures. */
export function roundToSd(value: number, sd: number | null): string {
  if (sd === null || !(sd > 0) || !Number.isFinite(sd)) return String(Number(value.toPrecision(4)));
  const exponent = Math.floor(Math.log10(sd) + 1e-9);
  const places = (sd / 10 ** exponent < 2.5 ? 1 : 0) - exponent;
  const rounded = Math.round(value * 10 ** places) / 10 ** places;
  return (rounded + 0).toFixed(Math.min(Math.max(places, 0), 20));
}

export function withUnit(text: string, { symbol }: DisplayUnit): string {
  return symbol === "" || symbol === "°" ? text + symbol : `${text} ${symbol}`;
}

/** "0.26 ± 0.10 mm", from SI values. */
export function formatValue(value: number, sd: number | null, unit: DisplayUnit): string {
  if (sd === null || !(sd > 0)) return withUnit(roundToSd(value / unit.size, null), unit);
  const shownSd = sd / unit.size;
  return withUnit(`${roundToSd(value / unit.size, shownSd)} ± ${roundToSd(shownSd, shownSd)}`, unit);
}

/** "0.06 to 0.46 mm", from SI values, rounded like the value that it belongs to. */
export function formatInterval(
  ends: readonly [number, number],
  sd: number | null,
  unit: DisplayUnit,
): string {
  const shown = ends.map((end) => roundToSd(end / unit.size, sd === null ? null : sd / unit.size));
  return withUnit(shown.join(" to "), unit);
}

export function titleOf(name: ConstantName): string {
  return CONSTANT_SPECS[name].title;
}

export function formatConstant(name: ConstantName, value: number, sd: number | null): string {
  return formatValue(value, sd, displayUnitOf(name));
}
