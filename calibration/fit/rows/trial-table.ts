import { FITTED_SPECS, type Constants } from "../../../engine/constants.ts";
import { reboundHeight, slideDistance } from "../../../engine/felt-trials.ts";
import { winkOf, type WinkSize } from "../../../engine/wink.ts";
import { clamp } from "../../inference/vectors.ts";

/** `span` is the heights or speeds that are simulated; beyond it the trend of the last cell goes on. */
const TRIALS = {
  drop: { run: reboundHeight, constant: "matRestitution", span: [0.005, 2] },
  slide: { run: slideDistance, constant: "matFriction", span: [0.05, 5] },
} as const;

/** Along each axis. Both results are all but straight in logarithms, so this is good to about 0.1%. */
const CELLS = 12;
/** Metres. Stands in for a result of zero, which has no logarithm. */
const NOTHING = 1e-9;

/**
 * Drops and slides go through the contact simulation, which is too slow to run for every row at every step.
 * So it runs on demand at the nodes of a grid of height (or speed) and constant, and rows interpolate between them.
 * A sheet of any length then costs a few dozen simulations.
 */
export class TrialTable {
  private readonly base: Constants;
  private readonly nodes = {
    drop: { large: new Map<number, number>(), small: new Map<number, number>() },
    slide: { large: new Map<number, number>(), small: new Map<number, number>() },
  };

  /** Every constant but a trial's own stays as it is in `base`. */
  constructor(base: Constants) {
    this.base = base;
  }

  /** The rebound from a height, or the slide from a speed. */
  resultOf(kind: keyof typeof TRIALS, constants: Constants, size: WinkSize, input: number): number {
    const { constant, span } = TRIALS[kind];
    const along = positionIn(span, input);
    const across = positionIn(FITTED_SPECS[constant].bounds, constants[constant]);
    const column = clamp(Math.floor(along), 0, CELLS - 1);
    const line = clamp(Math.floor(across), 0, CELLS - 1);
    const below = blend(
      this.node(kind, size, column, line),
      this.node(kind, size, column + 1, line),
      along - column,
    );
    const above = blend(
      this.node(kind, size, column, line + 1),
      this.node(kind, size, column + 1, line + 1),
      along - column,
    );
    return Math.exp(blend(below, above, across - line));
  }

  private node(kind: keyof typeof TRIALS, size: WinkSize, column: number, line: number): number {
    const known = this.nodes[kind][size];
    const key = column * (CELLS + 1) + line;
    let logResult = known.get(key);
    if (logResult === undefined) {
      const { run, constant, span } = TRIALS[kind];
      const constants = { ...this.base, [constant]: valueIn(FITTED_SPECS[constant].bounds, line) };
      logResult = Math.log(Math.max(run(constants, winkOf(constants, size), valueIn(span, column)), NOTHING));
      known.set(key, logResult);
    }
    return logResult;
  }
}

function positionIn([low, high]: readonly [number, number], value: number): number {
  return (CELLS * Math.log(value / low)) / Math.log(high / low);
}

function valueIn([low, high]: readonly [number, number], position: number): number {
  return low * (high / low) ** (position / CELLS);
}

function blend(first: number, second: number, share: number): number {
  return first + share * (second - first);
}
