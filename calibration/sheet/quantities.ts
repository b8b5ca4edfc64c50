/** The quantities of every kind of row, as a sheet's columns. */
import { formatValue } from "../display.ts";
import { wordsFor, type QuantitySpec } from "../kinds/quantity.ts";
import { kindOf, ROW_KINDS, type Quantity } from "./row.ts";

/** "flightTime" is `flight_time`. */
export function columnName(field: string): string {
  return wordsFor(field).replaceAll(" ", "_");
}

/** `column` is the column's name, without its unit. */
export const QUANTITY_SPECS = Object.fromEntries(
  ROW_KINDS.flatMap((kind) => Object.entries(kindOf(kind).quantities)).map(([name, spec]) => [
    name,
    { ...spec, column: columnName(name) },
  ]),
) as Readonly<Record<Quantity, QuantitySpec & { readonly column: string }>>;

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
