import type { FittedName } from "../../engine/constants.ts";

/** An offset and its scatter share their words, so that a verdict gives them one line. */
const shots = (style: string): string =>
  `Play five to ten ${style}-style shots, and note each one's tilt, elevation, range and rotation.`;

/** What to measure for a constant that is not determined. */
export const CURES: Record<FittedName, string> = {
  squopOffset: shots("squop"),
  potOffset: shots("pot"),
  squopScatter: shots("squop"),
  potScatter: shots("pot"),
  feltStiffness: "Stand a known weight on a wink, and measure how far it sinks.",
  energyReturn: "Put the mat on a kitchen scale, and note the peak force of five shots.",
  matRestitution: "Drop a wink flat from 20 cm five times, and note each rebound.",
  matFriction: "Tilt the mat until a flat wink slips, and note the angle.",
  dragCoefficient:
    "Play five shots of half a metre or more, and note each one's elevation, range and flight time.",
};

const NO_SQUOPS = "No squop-style shot shows both its spin and its speed.";
const NO_POTS = "No pot-style shot shows both its spin and its speed.";

/** Why no row informs a constant. */
export const UNTOUCHED: Record<FittedName, string> = {
  squopOffset: NO_SQUOPS,
  potOffset: NO_POTS,
  squopScatter: NO_SQUOPS,
  potScatter: NO_POTS,
  feltStiffness: "There is no press, and flights alone say nothing of it.",
  energyReturn: "No shot has a force.",
  matRestitution: "There is no drop.",
  matFriction: "There is no slide.",
  dragCoefficient: "No shot is fitted in the air model.",
};
