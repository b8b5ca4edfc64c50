// The numbers of one line of a sheet: each with its unit and its sd, checked and put in SI units.
import { formatValue } from "../display.ts";
import { NOISE_ALLOWANCE } from "../kinds/quantity.ts";
import {
  hasThousandsMark,
  notANumber,
  parseNumber,
  plainCharacters,
  type NumberStyle,
} from "../text/number.ts";
import { quote } from "../text/problems.ts";
import { unitSize, usualUnits, type Dimension } from "../text/units.ts";
import { dimensionOf, type NumberColumn } from "./columns.ts";
import { columnName, defaultSdOf, QUANTITY_SPECS } from "./quantities.ts";
import type { Refusal, RowCells } from "./row-cells.ts";
import type { Measurement, Quantity } from "./row.ts";

/** The numbers of one line, in SI units. */
export interface Values {
  readonly measured: Partial<Record<Quantity, Measurement>>;
  readonly exact: { landingHeight?: number; rulerError?: number };
  /** The column that each quantity was given in, even if its cell was bad. */
  readonly given: Map<Quantity, number>;
}

const LARGEST_RULER_ERROR = 0.2;
const PERCENT = 0.01;

export function readValues(cells: RowCells): Values {
  const values: Values = { measured: {}, exact: {}, given: new Map() };
  cells.layout.columns.forEach((column, index) => {
    if (column.role !== "value" || cells.isBlank(index)) return;
    const { field } = column;
    const isExact = field === "landingHeight" || field === "rulerError";
    if (isExact ? field in values.exact : values.given.has(field)) {
      cells.refuse(index, `is this row's second ${columnName(field)}. Keep one, or rename a column.`);
    } else if (isExact) {
      values.exact[field] = exactValue(cells, column, index);
    } else {
      values.given.set(field, index);
      const measurement = measurementOf(cells, field, column, index);
      if (measurement) values.measured[field] = measurement;
    }
  });
  return values;
}

function readingAt(cells: RowCells, { field, role }: NumberColumn, index: number): Reading | undefined {
  const cell = role === "sd" ? cells.at(index).replace(/^(?:±|\+\/?-)\s*/, "") : cells.at(index);
  const reading = cells.accept(readCell(cell, dimensionOf(field), cells.layout.style), index);
  if (reading?.value.hasThousandsMark) cells.remarks.push("thousands-mark");
  return reading;
}

function unitOf(cells: RowCells, { unit }: Amount, column: NumberColumn, index: number): number | undefined {
  const { field, badUnit } = column;
  if (field === "rulerError") return PERCENT;
  const size = unit ?? column.unit;
  if (typeof size === "number") return size;
  const units = usualUnits(dimensionOf(field));
  if (size === "%") return cells.refuse(index, `is a percentage. Use ${units}.`);
  const example = `${columnName(field)}_${field === "landingHeight" ? "mm" : QUANTITY_SPECS[field].suffix}`;
  const fault = badUnit ? `${quote(badUnit)} is no unit of ${dimensionOf(field)}` : "it has no unit";
  return cells.refuseHeader(
    index,
    `${fault}. Put one (${units}) in the header, as in ${example}, or in each cell.`,
  );
}

function exactValue(cells: RowCells, column: NumberColumn, index: number): number | undefined {
  const amount = readingAt(cells, column, index)?.value;
  const unit = amount && unitOf(cells, amount, column, index);
  if (!amount || !unit) return undefined;
  const value = amount.number * unit;
  if (column.field === "rulerError" && !(value >= 0 && value <= LARGEST_RULER_ERROR)) {
    return cells.refuse(index, `is not a ruler's error. Give 0 to ${LARGEST_RULER_ERROR / PERCENT}%.`);
  }
  return Math.abs(value) <= LARGEST_VALUE
    ? value
    : cells.refuse(index, "is far too large. Check the number and its unit.");
}

function measurementOf(
  cells: RowCells,
  quantity: Quantity,
  column: NumberColumn,
  index: number,
): Measurement | undefined {
  const reading = readingAt(cells, column, index);
  const unit = reading && unitOf(cells, reading.value, column, index);
  if (!reading || !unit) return undefined;
  const value = reading.value.number * unit;
  const inCell = reading.sd && sdInSi(cells, reading.sd, unit, value, index);
  const sdIndex = cells.layout.sdColumns[index] ?? -1;
  const beside = sdBeside(cells, sdIndex, column.unit ?? unit, value);
  if (inCell && beside && Math.abs(inCell / beside - 1) > 1e-6) {
    cells.refuse(sdIndex, "differs from the sd in the value's own cell. Keep one of them.");
  }
  const sd = beside ?? inCell;
  const measurement: Measurement = sd
    ? { value, sd }
    : { value, sd: defaultSdOf(quantity, value), defaultSd: true };
  const problem = valueProblem(quantity, measurement);
  return problem ? cells.refuse(index, problem) : measurement;
}

function sdBeside(
  cells: RowCells,
  index: number,
  valueUnit: number | "%",
  value: number,
): number | undefined {
  const column = cells.layout.columns[index];
  if (column?.role !== "sd" || cells.isBlank(index)) return undefined;
  if (column.badUnit)
    return cells.refuseHeader(
      index,
      `${quote(column.badUnit)} is no unit for it. Name the column ${columnName(column.field)}_sd.`,
    );
  const amount = readingAt(cells, column, index)?.value;
  return amount && sdInSi(cells, amount, column.unit ?? valueUnit, value, index);
}

function sdInSi(
  cells: RowCells,
  sd: Amount,
  fallback: number | "%",
  value: number,
  index: number,
): number | undefined {
  const unit = sd.unit ?? fallback;
  const result = sd.number * (unit === "%" ? PERCENT * Math.abs(value) : unit);
  const problem = sdProblem(result);
  return problem ? cells.refuse(index, problem) : result;
}

/** A number as it was written, with the size of any unit beside it. */
interface Amount {
  readonly number: number;
  readonly unit?: number | "%";
  readonly hasThousandsMark: boolean;
}

interface Reading {
  readonly value: Amount;
  readonly sd?: Amount;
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
const LARGEST_VALUE = 1e6;
const SMALLEST_SD = 1e-12;

function sdProblem(sd: number): string | null {
  if (sd < SMALLEST_SD) return "is no usable sd: every reading has some error. Give one above zero, or none.";
  return sd > LARGEST_VALUE ? "is far too large for an sd. Check the number and its unit." : null;
}

/** Why no wink could give this reading, or null. What is merely unlikely is left for the fit to name. */
function valueProblem(quantity: Quantity, { value, sd }: Measurement): string | null {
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
