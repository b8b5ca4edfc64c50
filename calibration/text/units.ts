import { GRAVITY } from "../../engine/constants.ts";
import { INCH } from "../../engine/units.ts";
import { plainCharacters } from "./number.ts";

const POUND = 0.45359237;
const TURN = 2 * Math.PI;

/** Each entry is a unit's spellings, after `squash`, and its size in SI. */
type UnitList = readonly (readonly [spellings: string, size: number])[];

const LENGTHS: UnitList = [
  ["mm millimetre millimetres millimeter millimeters", 1e-3],
  ["cm centimetre centimetres centimeter centimeters", 1e-2],
  ["m metre metres meter meters", 1],
  ["um micron microns", 1e-6],
  ["in ins inch inches", INCH],
  ["ft foot feet", 12 * INCH],
];

const ANGLES: UnitList = [
  ["deg degs degree degrees", TURN / 360],
  ["rad rads radian radians", 1],
  ["turn turns rev revs revolution revolutions", TURN],
  ["halfturn halfturns", TURN / 2],
];

function perSecond(units: UnitList): UnitList {
  const endings = ["s", "s1", "ps", "sec", "pers", "persec", "persecond"];
  return units.map(([spellings, size]) => [
    spellings.replace(/\S+/g, (unit) => endings.map((ending) => unit + ending).join(" ")),
    size,
  ]);
}

function dimension(usual: string, units: UnitList): { usual: string; sizes: ReadonlyMap<string, number> } {
  const sizes = units.flatMap(([spellings, size]) =>
    spellings.split(" ").map((name) => [name, size] as const),
  );
  return { usual, sizes: new Map(sizes) };
}

const DIMENSIONS = {
  length: dimension("mm, cm, m, in or ft", LENGTHS),
  angle: dimension("deg, rad, turns or half turns", ANGLES),
  time: dimension("s or ms", [
    ["s sec secs second seconds", 1],
    ["ms msec millisecond milliseconds", 1e-3],
    ["us microsecond microseconds", 1e-6],
  ]),
  speed: dimension("m/s, cm/s, mm/s, in/s, ft/s, km/h or mph", [
    ...perSecond(LENGTHS),
    ["kmh kph kmperh", 1 / 3.6],
    ["mph", 0.44704],
  ]),
  spin: dimension("rad/s, deg/s, turns/s, Hz or rpm", [
    ...perSecond(ANGLES),
    ["hz rps", TURN],
    ["rpm revmin", TURN / 60],
  ]),
  // A kitchen scale shows a force as the mass that would weigh as much.
  force: dimension("N, g, kg, oz or lb", [
    ["n newton newtons", 1],
    ["mn", 1e-3],
    ["g gf gram grams gramme grammes", GRAVITY / 1000],
    ["kg kgf kilogram kilograms", GRAVITY],
    ["oz ozf ounce ounces", (POUND * GRAVITY) / 16],
    ["lb lbs lbf pound pounds", POUND * GRAVITY],
  ]),
  share: dimension("%", [["pct percent", 0.01]]),
} as const;

export type Dimension = keyof typeof DIMENSIONS;

/** Only the letters and digits, in lower case, with symbols spelt out: "Spin (°/s)" is "spindegs". */
export function squash(text: string): string {
  return plainCharacters(text)
    .replace(/±|\+\/?-|σ/g, "sd")
    .replace(/[°º˚]/g, "deg")
    .replace(/["″”]/g, "in")
    .replace(/[µμ]/g, "u")
    .replaceAll("%", "pct")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** How many SI units one of `unit` holds. */
export function unitSize(unit: string, kind: Dimension): number | undefined {
  const { sizes } = DIMENSIONS[kind];
  return sizes.get(unit) ?? (/^[-+±]|\d{2}|²/.test(unit) ? undefined : sizes.get(squash(unit)));
}

export function isUnit(text: string): boolean {
  const name = squash(text);
  return Object.values(DIMENSIONS).some(({ sizes }) => sizes.has(name));
}

export function usualUnits(kind: Dimension): string {
  return DIMENSIONS[kind].usual;
}
