/** Things that a club player can measure in a few minutes. */
import { GRAVITY, type Constants } from "../../engine/constants.ts";
import { DEGREES } from "../display.ts";
import type { Parameter } from "../fit/parameters.ts";
import { dropOf, omit, pressOf, shotOf, slideOf, slipOf, type Experiment } from "../synth/experiment.ts";

export interface Practical {
  readonly code: string;
  readonly action: string;
  /** The constant that it is meant for. */
  readonly constant: Parameter;
  /** One go, as the engine expects it. */
  readonly expect: (constants: Constants) => Experiment;
}

/** Each action says "five". */
export const REPEATS = 5;

/** Speeds in m/s that give about the range which each action names. */
const POT = { wink: "large", tilt: 1, speed: 1.5, elevation: 60 * DEGREES.size } as const;
const SQUOP = { wink: "large", tilt: 0, speed: 1.25, elevation: 38 * DEGREES.size } as const;
const LONG_SHOT = { wink: "large", tilt: 1, speed: 3.2, elevation: 60 * DEGREES.size } as const;

export const PRACTICALS: readonly Practical[] = [
  {
    code: "drop",
    action: "Drop a large wink flat from 20 cm five times, and note each rebound",
    constant: "matRestitution",
    expect: (constants) => dropOf(constants, "large", 0.2),
  },
  {
    code: "press",
    action: "Stand 1 kg on a large wink five times, and note how far it sinks",
    constant: "feltStiffness",
    expect: (constants) => pressOf(constants, "large", 1 * GRAVITY),
  },
  {
    code: "slip",
    action: "Tilt the mat until a flat wink slips, five times, and note each angle",
    constant: "matFriction",
    expect: (constants) => slipOf(constants, "large"),
  },
  {
    code: "slide",
    action: "Slide a large wink flat at about 1 m/s five times, and note each speed and distance",
    constant: "matFriction",
    expect: (constants) => slideOf(constants, "large", 1),
  },
  {
    code: "pots-with-force",
    action:
      "With the mat on a kitchen scale, play five pots of about 20 cm, and note each peak force, elevation and range",
    constant: "energyReturn",
    expect: (constants) => omit(shotOf(constants, POT)!, "flightTime", "rotation"),
  },
  {
    code: "pots",
    action: "Film five pots of about 20 cm, and note each elevation, range, flight time and rotation",
    constant: "potOffset",
    expect: (constants) => omit(shotOf(constants, POT)!, "force"),
  },
  {
    code: "squops",
    action: "Film five squops of about 15 cm, and note each elevation, range, flight time and rotation",
    constant: "squopOffset",
    expect: (constants) => omit(shotOf(constants, SQUOP)!, "force"),
  },
  {
    code: "long-shots",
    action: "Film five high shots of about 80 cm, and note each elevation, range and flight time",
    constant: "dragCoefficient",
    expect: (constants) => omit(shotOf(constants, LONG_SHOT)!, "force", "rotation"),
  },
];
