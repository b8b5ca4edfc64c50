import { FITTED_NAMES, FITTED_SPECS, type FittedName } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { displayUnitOf, formatConstant, formatInterval } from "../display.ts";
import { quote } from "../text/problems.ts";
import type { FitOptions } from "./result.ts";

/** A ruler that is out by more than a half is not a ruler. */
const WORST_RULER = 0.5;

export function isFixed({ fix = {} }: FitOptions, name: FittedName): boolean {
  return fix[name] !== undefined;
}

export function checkOptions(options: FitOptions): void {
  const { fix = {}, free = [], rulerError = 0 } = options;
  for (const name of [...Object.keys(fix), ...free]) {
    if (!(FITTED_NAMES as readonly string[]).includes(name)) {
      throw new InputError(
        `${quote(name)} is not a fitted constant. Choose from ${FITTED_NAMES.join(", ")}.`,
      );
    }
  }
  for (const name of FITTED_NAMES) {
    const { title, bounds } = FITTED_SPECS[name];
    const value = fix[name];
    if (value != null && !(value >= bounds[0] && value <= bounds[1])) {
      const range = formatInterval(bounds, null, displayUnitOf(name));
      throw new InputError(
        `${title} cannot be fixed at ${formatConstant(name, value, null)}. Give a value from ${range}.`,
      );
    }
    if (isFixed(options, name) && free.includes(name))
      throw new InputError(`${title} is both fixed and freed. Choose one.`);
  }
  if (!(rulerError >= 0 && rulerError <= WORST_RULER)) {
    const percent = Number((100 * rulerError).toPrecision(4));
    throw new InputError(
      `A ruler error of ${percent}% cannot be used. Give one from 0 to ${100 * WORST_RULER}%; 1% is usual for a tape.`,
    );
  }
}
