/** Something that can be measured: its unit, its usual errors, and the slips that people make with it. */
import { GRAVITY } from "../../engine/constants.ts";
import { INCH } from "../../engine/units.ts";
import { DEGREES, MILLIMETRES, type DisplayUnit } from "../display.ts";

/** In SI units, with angles in radians. */
export interface Measurement {
  readonly value: number;
  readonly sd: number;
  /** The sheet gave no sd, so the default for the quantity applies. */
  readonly defaultSd?: true;
  /**
   * Errors that every row of the same `batch` shares, by name, such as "scale": how far this reading moves, with its
   * sign, when that error is one sd out. Errors of different names are independent. `sd` leaves them out.
   */
  readonly shared?: Readonly<Record<string, number>>;
}

/** `confused` holds the units that people mix up, commonest first, with their sizes in SI. */
const DIMENSIONS = {
  length: {
    unit: MILLIMETRES,
    suffix: "mm",
    confused: { millimetres: 1e-3, centimetres: 1e-2, inches: INCH, metres: 1 },
  },
  angle: {
    unit: DEGREES,
    suffix: "deg",
    confused: { degrees: DEGREES.size, turns: 2 * Math.PI, radians: 1, "half turns": Math.PI },
  },
  time: { unit: { symbol: "ms", size: 1e-3 }, suffix: "ms", confused: { milliseconds: 1e-3, seconds: 1 } },
  speed: {
    unit: { symbol: "m/s", size: 1 },
    suffix: "m_s",
    confused: { "m/s": 1, "cm/s": 1e-2, "mm/s": 1e-3 },
  },
  spin: {
    unit: { symbol: "rad/s", size: 1 },
    suffix: "rad_s",
    confused: {
      "rad/s": 1,
      "turns a second": 2 * Math.PI,
      "degrees a second": DEGREES.size,
      rpm: Math.PI / 30,
    },
  },
  force: {
    unit: { symbol: "N", size: 1 },
    suffix: "N",
    confused: { newtons: 1, kilograms: GRAVITY, grams: GRAVITY / 1000, pounds: 0.45359237 * GRAVITY },
  },
} as const;

/** In SI units. */
export interface QuantitySpec {
  readonly dimension: keyof typeof DIMENSIONS;
  readonly unit: DisplayUnit;
  /** How `unit` is spelt in a header that we write. */
  readonly suffix: string;
  /** The sd where a sheet gives none: `least`, or `share` of the value if that is more. */
  readonly defaultSd: { readonly least: number; readonly share: number };
  /** What careful work might give, for synthetic rows. Invented, like them. */
  readonly carefulSd: number;
  /** Where the median of a column may be expected to lie. A guess, which serves only to spot a wrong unit. */
  readonly usual: readonly [low: number, high: number];
  /** A `small` quantity's reading may come out just below zero, by noise. A `slope` lies between 0° and 90°. */
  readonly values: "positive" | "not negative" | "small" | "signed" | "slope";
  /** Other names for its column, in lower case and without spaces. */
  readonly aliases: readonly string[];
  /** For a quantity that is counted in steps, and so may be out by a whole one. */
  readonly countedIn?: number;
}

interface Declared extends Partial<Pick<QuantitySpec, "values" | "aliases" | "countedIn">> {
  /** What a ruler, a kitchen scale and a phone's slow motion can be expected to give. */
  readonly sd: number;
  readonly sdShare?: number;
  readonly carefulSd: number;
  readonly usual: QuantitySpec["usual"];
}

/** The sds and the usual span are given in the unit that people see: mm, degrees, ms, m/s, rad/s or N. */
export function quantity(
  dimension: QuantitySpec["dimension"],
  { sd, sdShare = 0, carefulSd, usual, ...rest }: Declared,
): QuantitySpec {
  const { unit, suffix } = DIMENSIONS[dimension];
  return {
    dimension,
    unit,
    suffix,
    defaultSd: { least: sd * unit.size, share: sdShare },
    carefulSd: carefulSd * unit.size,
    usual: [usual[0] * unit.size, usual[1] * unit.size],
    values: "positive",
    aliases: [],
    ...rest,
  };
}

/** Shots and slides share this column. */
export const SPEED = quantity("speed", {
  sd: 0.02,
  sdShare: 0.03,
  carefulSd: 0.02,
  usual: [0.3, 5],
  aliases: ["velocity", "launchspeed", "initialspeed"],
});

/** Tallies and stops share this column. It says what was aimed at, and is taken as exact. */
export const DISTANCE = quantity("length", {
  sd: 2,
  carefulSd: 1,
  usual: [30, 2000],
  aliases: ["dist", "distancetopot", "distancefrompot", "targetdistance", "target", "aimedat", "spot"],
});

/** How many sds past a physical limit noise can plausibly carry a reading. */
export const NOISE_ALLOWANCE = 4;

/** "flightTime" is "flight time". */
export function wordsFor(quantity: string): string {
  return quantity.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/** A value written in one unit and read in another: multiply it by `factor` to mend it. */
export interface UnitSlip {
  readonly factor: number;
  /** "centimetres written as millimetres". */
  readonly words: string;
}

/** The sheet's own unit is not kept, so every pair is tried; of those with one factor, the commonest names it. */
export function unitSlipsOf({ dimension }: QuantitySpec): UnitSlip[] {
  const units = Object.entries<number>(DIMENSIONS[dimension].confused);
  const slips = units.flatMap(([read, readSize]) =>
    units.flatMap(([meant, meantSize]) =>
      meant === read ? [] : [{ factor: meantSize / readSize, words: `${meant} written as ${read}` }],
    ),
  );
  return slips.filter(
    (slip, index) => slips.findIndex(({ factor }) => Math.abs(factor / slip.factor - 1) < 1e-9) === index,
  );
}
