import { FITTED_SPECS, type Constants, type FittedName } from "../../engine/constants.ts";
import { winkOf, type Wink, type WinkSize } from "../../engine/wink.ts";
import { clamp } from "../inference/vectors.ts";

/** A run of the contact simulation that measures one constant, from one input such as a height or a speed. */
export interface Trial {
  readonly run: (constants: Constants, wink: Wink, input: number) => number;
  readonly constant: FittedName;
  /** The inputs that are simulated. Beyond them the trend of the last cell goes on. */
  readonly span: readonly [low: number, high: number];
}

export interface Trials {
  resultOf(trial: Trial, constants: Constants, size: WinkSize, input: number): number;
}

/** Along each axis. Both results are all but straight in logarithms, so this is good to about 0.1%. */
const CELLS = 12;
/** Metres. Stands in for a result of zero, which has no logarithm. */
const NOTHING = 1e-9;

/**
 * Drops and slides go through the contact simulation, which is too slow to run for every row at every step.
 * So it runs on demand at the nodes of a grid of height (or speed) and constant, and rows interpolate between them.
 * A sheet of any length then costs a few dozen simulations.
 */
export class TrialTable implements Trials {
  private readonly base: Constants;
  private readonly nodes = new Map<Trial, Record<WinkSize, number[]>>();

  /** Every constant but a trial's own stays as it is in `base`. */
  constructor(base: Constants) {
    this.base = base;
  }

  get isEmpty(): boolean {
    return this.nodes.size === 0;
  }

  resultOf(trial: Trial, constants: Constants, size: WinkSize, input: number): number {
    const { constant, span } = trial;
    const along = positionIn(span, input);
    const across = positionIn(FITTED_SPECS[constant].bounds, constants[constant]);
    const column = clamp(Math.floor(along), 0, CELLS - 1);
    const line = clamp(Math.floor(across), 0, CELLS - 1);
    const below = blend(
      this.node(trial, size, column, line),
      this.node(trial, size, column + 1, line),
      along - column,
    );
    const above = blend(
      this.node(trial, size, column, line + 1),
      this.node(trial, size, column + 1, line + 1),
      along - column,
    );
    return Math.exp(blend(below, above, across - line));
  }

  private node(trial: Trial, size: WinkSize, column: number, line: number): number {
    if (!this.nodes.has(trial)) this.nodes.set(trial, { large: [], small: [] });
    return (this.nodes.get(trial)![size][column * (CELLS + 1) + line] ??= this.simulate(
      trial,
      size,
      column,
      line,
    ));
  }

  private simulate({ run, constant, span }: Trial, size: WinkSize, column: number, line: number): number {
    const constants = { ...this.base, [constant]: valueIn(FITTED_SPECS[constant].bounds, line) };
    return Math.log(Math.max(run(constants, winkOf(constants, size), valueIn(span, column)), NOTHING));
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
