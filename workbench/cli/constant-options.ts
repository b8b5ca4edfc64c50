import { InvalidArgumentError } from "commander";
import { displayUnitOf, formatConstant } from "../../calibration/display.ts";
import { squash, unitSize } from "../../calibration/text/units.ts";
import { FITTED_NAMES, FITTED_SPECS, type FittedName } from "../../engine/constants.ts";
import { notice } from "./output.ts";

const STIFFNESS_UNITS = new Map([
  ["kpamm", 1e6],
  ["mpam", 1e6],
  ["pam", 1],
  ["nm3", 1],
  ["nmm3", 1e9],
]);
const NUMBER_THEN_UNIT = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*([a-zµμ°%].*)?$/i;
/** A bare number this many times beyond a bound cannot have been meant in SI units. */
const ABSURD_FACTOR = 10;

/** Takes feltStiffness, felt-stiffness or "Felt stiffness". */
function constantName(text: string): FittedName {
  const name = FITTED_NAMES.find((candidate) => squash(candidate) === squash(text));
  if (name !== undefined) return name;
  throw new InvalidArgumentError(
    `"${text}" is not a fitted constant. Choose from ${FITTED_NAMES.join(", ")}.`,
  );
}

/** A parser for an option that may be repeated, or take a list with commas. */
export function constantNames(text: string, earlier: readonly FittedName[] = []): FittedName[] {
  return [...new Set([...earlier, ...text.split(",").map(constantName)])];
}

export type Settings = Readonly<Partial<Record<FittedName, number | null>>>;

/** A parser for a repeated `name` or `name=value`. A name alone gives null. */
export function constantSettings(text: string, earlier: Settings = {}): Settings {
  const settings = { ...earlier };
  for (const item of text.split(/,(?=\s*[a-z])/i)) {
    const [nameText = "", ...rest] = item.split("=");
    const name = constantName(nameText);
    const value = rest.length === 0 ? null : constantValue(name, rest.join("="));
    if (name in settings && settings[name] !== value)
      throw new InvalidArgumentError(`${name} is given twice. Keep one.`);
    settings[name] = value;
  }
  return settings;
}

function constantValue(name: FittedName, text: string): number {
  const { bounds } = FITTED_SPECS[name];
  const [, digits, unit] = NUMBER_THEN_UNIT.exec(text.trim().replace("−", "-")) ?? [];
  const size = unit === undefined ? 1 : sizeOf(name, unit);
  if (digits === undefined || size === undefined) {
    const example = formatConstant(name, FITTED_SPECS[name].value, null).replace(" ", "");
    throw new InvalidArgumentError(`"${text}" is not a value of ${name}. Write it like ${name}=${example}.`);
  }
  const value = unit === undefined ? bareValue(name, Number(digits)) : scaled(Number(digits), size);
  if (value >= bounds[0] && value <= bounds[1]) return value;
  const range = bounds.map((end) => formatConstant(name, end, null)).join(" to ");
  const hint =
    unit === undefined && FITTED_SPECS[name].unit !== "1" ? " Write the unit after the number." : "";
  throw new InvalidArgumentError(`${name} must be from ${range}.${hint}`);
}

function sizeOf(name: FittedName, unit: string): number | undefined {
  if (FITTED_SPECS[name].unit === "m") return unitSize(unit, "length");
  if (FITTED_SPECS[name].unit === "rad") return unitSize(unit, "angle");
  if (name === "forceScatter") return unitSize(unit, "share");
  return FITTED_SPECS[name].unit === "Pa/m" ? STIFFNESS_UNITS.get(squash(unit)) : undefined;
}

/** Without the binary dust, so that 0.35 mm is exactly 0.00035. */
function scaled(number: number, size: number): number {
  return Number((number * size).toPrecision(15));
}

/** SI, as in the JSON. A number that only makes sense in the table's unit is read in that, aloud. */
function bareValue(name: FittedName, number: number): number {
  const [low, high] = FITTED_SPECS[name].bounds;
  const asShown = scaled(number, displayUnitOf(name).size);
  const absurd = number > high * ABSURD_FACTOR || number < low / ABSURD_FACTOR;
  if (!absurd || asShown < low || asShown > high) return number;
  notice(`Reading ${name}=${number} as ${formatConstant(name, asShown, null)}.`);
  return asShown;
}
