import { GRAVITY } from "../../../engine/constants.ts";
import { QUANTITY_SPECS } from "../../sheet/quantities.ts";
import type { Quantity } from "../../sheet/row.ts";

/** A value written in one unit and read in another: multiply it by `factor` to mend it. */
export interface UnitSlip {
  readonly factor: number;
  /** "centimetres written as millimetres". */
  readonly words: string;
}

const LENGTHS = { millimetres: 1e-3, centimetres: 1e-2, inches: 0.0254, metres: 1 };

/** The units that people mix up, commonest first, with their sizes in SI. */
const CONFUSED: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  length: LENGTHS,
  angle: { degrees: Math.PI / 180, turns: 2 * Math.PI, radians: 1, "half turns": Math.PI },
  time: { milliseconds: 1e-3, seconds: 1 },
  speed: { "m/s": 1, "cm/s": 1e-2, "mm/s": 1e-3 },
  spin: { "rad/s": 1, "turns a second": 2 * Math.PI, "degrees a second": Math.PI / 180, rpm: Math.PI / 30 },
  force: { newtons: 1, kilograms: GRAVITY, grams: GRAVITY / 1000, pounds: 0.45359237 * GRAVITY },
};

/** The sheet's own unit is not kept, so every pair is tried; of those with one factor, the commonest names it. */
export function unitSlipsOf(quantity: Quantity): UnitSlip[] {
  const units = Object.entries(CONFUSED[QUANTITY_SPECS[quantity].dimension] ?? {});
  const slips = units.flatMap(([read, readSize]) =>
    units.flatMap(([meant, meantSize]) =>
      meant === read ? [] : [{ factor: meantSize / readSize, words: `${meant} written as ${read}` }],
    ),
  );
  return slips.filter(
    (slip, index) => slips.findIndex(({ factor }) => Math.abs(factor / slip.factor - 1) < 1e-9) === index,
  );
}
