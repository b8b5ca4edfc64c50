import { formatValue } from "../display.ts";
import {
  hasThousandsMark,
  notANumber,
  parseNumber,
  plainCharacters,
  type NumberStyle,
} from "../text/number.ts";
import { quote } from "../text/problems.ts";
import { unitSize, usualUnits, type Dimension } from "../text/units.ts";
import { QUANTITY_SPECS } from "./quantities.ts";
import type { Measurement, Quantity } from "./row.ts";
import { NOISE_ALLOWANCE } from "../kinds/quantity.ts";

/** A number as it was written, with the size of any unit beside it. */
export interface Amount {
  readonly number: number;
  readonly unit?: number | "%";
  readonly hasThousandsMark: boolean;
}

export interface Reading {
  readonly value: Amount;
  readonly sd?: Amount;
}

export interface Refusal {
  readonly problem: string;
}

const PLUS_MINUS = /±|\+\/?-/;
const NUMBER_THEN_UNIT = /^([+-]?[.,]?\d(?:[\d.,'’ /-]*\d)?\.?(?:e[+-]?\d+)?) ?(.*)$/i;
/** No number with its unit and sd is longer. */
const LONGEST_READING = 100;

function readAmount(text: string, dimension: Dimension, style: NumberStyle): Amount | Refusal {
  const [, digits, unitText] = NUMBER_THEN_UNIT.exec(text) ?? [];
  if (digits === undefined) return { problem: notANumber(text) };
  const number = parseNumber(digits, style);
  if (typeof number !== "number") return number;
  const amount = { number, hasThousandsMark: hasThousandsMark(digits, style) };
  if (!unitText) return amount;
  const unit = unitText === "%" ? "%" : unitSize(unitText, dimension);
  if (unit !== undefined) return { ...amount, unit };
  if (!/^[\p{L}°"/ ]+$/u.test(unitText) || /^[oOlI]+$/.test(unitText)) return { problem: notANumber(text) };
  return { problem: `${quote(text)} has no unit of ${dimension}. Use ${usualUnits(dimension)}.` };
}

/** Reads "102", "102 mm", "102 ± 2", "(102 +/- 2) mm", "10.2 cm ± 2 mm" and "102 ± 2%". */
export function readCell(cell: string, dimension: Dimension, style: NumberStyle): Reading | Refusal {
  if (cell.length > LONGEST_READING) return { problem: notANumber(cell) };
  const text = plainCharacters(cell).replace(/^\((.*(?:±|\+\/?-).*)\)/, "$1");
  const [valueText = "", sdText, extra] = text.split(PLUS_MINUS).map((part) => part.trim());
  if (extra !== undefined || valueText === "" || sdText === "") return { problem: notANumber(cell) };
  const value = readAmount(valueText, dimension, style);
  if ("problem" in value) return value;
  if (sdText === undefined) return { value };
  const sd = readAmount(sdText, dimension, style);
  if ("problem" in sd) return sd;
  return { value: value.unit === undefined && sd.unit !== "%" ? { ...value, unit: sd.unit } : value, sd };
}

/** In SI units. Far outside any game, and far inside what the arithmetic can square. */
export const LARGEST_VALUE = 1e6;
const SMALLEST_SD = 1e-12;

export function sdProblem(sd: number): string | null {
  if (sd < SMALLEST_SD) return "is no usable sd: every reading has some error. Give one above zero, or none.";
  return sd > LARGEST_VALUE ? "is far too large for an sd. Check the number and its unit." : null;
}

/** Why no wink could give this reading, or null. What is merely unlikely is left for the fit to name. */
export function valueProblem(quantity: Quantity, { value, sd }: Measurement): string | null {
  const { values, unit } = QUANTITY_SPECS[quantity];
  if (Math.abs(value) > LARGEST_VALUE) return "is far too large. Check the number and its unit.";
  if ((values === "small" && value < -NOISE_ALLOWANCE * sd) || (values === "not negative" && value < 0))
    return "is negative. Give its size, without a sign.";
  if ((values === "positive" || values === "slope") && value < 1 / LARGEST_VALUE)
    return "must be above zero. Leave it blank if it was not measured.";
  // A wink can leave straight up, but would not stay on a wall.
  const steepest = Math.PI / 2 + (quantity === "elevation" ? NOISE_ALLOWANCE * sd : -1 / LARGEST_VALUE);
  if (values === "slope" && value > steepest) {
    return `is ${formatValue(value, null, unit)}. Measure it from the horizontal, between 0° and 90°.`;
  }
  return null;
}
