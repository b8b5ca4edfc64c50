/**
 * A kind of measurement declares itself once, in a file of its own that registry.ts lists. The sheet's reader and
 * writer, the fit, its advice, synthetic sheets and the report all work from that.
 */
import type { Constants, FittedName } from "../../engine/constants.ts";
import type { Random } from "../../engine/random.ts";
import { winkOf, type Wink, type WinkSize } from "../../engine/wink.ts";
import type { Unknown } from "../inference/problem.ts";
import type { Measurement, QuantitySpec } from "./quantity.ts";
import type { Trials } from "./trial-table.ts";

/** What is known exactly of a row. */
export interface Conditions {
  readonly wink: WinkSize;
  /** 0 is squop-style and 1 is pot-style. Absent when the sheet does not say. */
  readonly tilt?: number;
  /** Measured from the centre's height at launch. */
  readonly landingHeight: number;
  /** Of a shot's spin. Where it is absent, a spin or rotation that is plainly negative is backward. */
  readonly sense?: "forward" | "backward";
  /** Shots of one sheet that share it were meant to be the same shot. */
  readonly series?: string;
  /** A tally has these three. */
  readonly target?: "pot" | "squop";
  readonly attempts?: number;
  readonly successes?: number;
}

export interface Observation<Quantity extends string> extends Conditions {
  readonly measured: Readonly<Partial<Record<Quantity, Measurement>>>;
}

/** A row as the engine says it would come out, before any measuring error. */
export interface Experiment<Quantity extends string = string> extends Conditions {
  readonly values: Readonly<Partial<Record<Quantity, number>>>;
}

/** The engine at one set of constants. */
export interface Engine {
  readonly constants: Constants;
  readonly winks: Readonly<Record<WinkSize, Wink>>;
  readonly trials: Trials;
}

/** A trial depends on its own constant alone, so finding what a row depends on needs no simulation. */
const NO_SIMULATION: Trials = { resultOf: ({ constant }, constants) => constants[constant] };

export function engineOf(constants: Constants, trials = NO_SIMULATION): Engine {
  return {
    constants,
    trials,
    winks: { large: winkOf(constants, "large"), small: winkOf(constants, "small") },
  };
}

/** Something that a club player can measure five times in a few minutes. */
export interface Practical<Quantity extends string = string> {
  readonly code: string;
  /** It says "five". */
  readonly action: string;
  /** The constant that it is meant for. */
  readonly constant: FittedName;
  expect(constants: Constants): Experiment<Quantity>;
}

/** What a row can say. */
export interface Usage {
  /** The constants that it informs. Unless given, all that its predictions depend on. */
  readonly informs?: readonly FittedName[];
  /** The place among its unknowns of an offset that the hand draws from around the launch law's. */
  readonly offset?: number;
}

/** The fitted constants that a function of the constants depends on. */
export type Dependence = (prediction: (constants: Constants) => number) => FittedName[];

export interface Kind<Quantity extends string = string, Plural extends string = string> {
  readonly plural: Plural;
  /** The name of each is that of its column, in camel case. */
  readonly quantities: Readonly<Record<Quantity, QuantitySpec>>;

  /** Every reading has error, so what was truly done, such as a drop's height, is an unknown of the row. */
  readonly unknowns: readonly Unknown[];
  start(engine: Engine, row: Observation<Quantity>): number[];
  /** Writes one value for each of `quantities`, which are those that the row has. False where the engine has none. */
  predict(
    engine: Engine,
    row: Observation<Quantity>,
    quantities: readonly Quantity[],
    unknowns: Float64Array,
    into: Float64Array,
  ): boolean;

  /**
   * Null if the row's own unknowns use up all its readings. Rows that have the same quantities and style share one
   * answer, so it must not depend on their values.
   */
  usage(row: Observation<Quantity>, constants: Constants, dependsOn: Dependence): Usage | null;
  /** A sentence for a row that informs no constant. */
  whatToAdd(row: Observation<Quantity>): string;
  /** Whether the size of the wink matters enough to say so when a sheet leaves it out. */
  needsWink?(row: Observation<Quantity>): boolean;
  /** Why no constants could give this row, even with each reading `allowance` sds in its favour, and the cure. */
  whyImpossible?(row: Observation<Quantity>, constants: Constants, allowance: number): string | null;

  /** How a wrong model would show: as a relative error in these quantities that drifts with the size of the row. */
  readonly trend: {
    readonly quantities: readonly Quantity[];
    /** "the height of the drop". */
    readonly along: string;
    readonly cure: string;
    /** Unless given, the size is the first unknown. */
    size?(engine: Engine, row: Observation<Quantity>, unknowns: readonly number[]): number;
  };

  readonly practicals: readonly Practical<Quantity>[];

  readonly synthetic: {
    /** Ids start with it. */
    readonly prefix: string;
    readonly usualCount: number;
    draw(truths: Constants, count: number, random: Random): Experiment<Quantity>[];
  };
}

/**
 * For a kind whose rows follow from the hand's luck, so that no one of them has a prediction. They stay out of the
 * least squares, and calibration/hand fits their distribution.
 */
export const OF_THE_HAND = {
  unknowns: [],
  start: () => [],
  predict: () => false,
  usage: () => null,
  trend: { quantities: [], along: "", cure: "" },
  practicals: [],
} satisfies Partial<Kind>;

export function positive(size: number): Unknown {
  return { lower: size * 1e-4, upper: Infinity, size };
}

/** Goes round the settings, with the two sizes of wink by turns. Each is run once, however many rows repeat it. */
export function byTurns<Quantity extends string>(
  settings: readonly number[],
  run: (constants: Constants, wink: WinkSize, setting: number) => Experiment<Quantity>,
): (truths: Constants, count: number) => Experiment<Quantity>[] {
  return (truths, count) => {
    const known: Experiment<Quantity>[] = [];
    return Array.from({ length: count }, (_, index) => {
      const turn = index % (2 * settings.length);
      return (known[turn] ??= run(
        truths,
        turn % 2 === 0 ? "large" : "small",
        settings[turn % settings.length]!,
      ));
    });
  };
}

export function omit<Quantity extends string>(
  experiment: Experiment<Quantity>,
  ...quantities: readonly Quantity[]
): Experiment<Quantity> {
  const values: Partial<Record<Quantity, number>> = { ...experiment.values };
  for (const quantity of quantities) delete values[quantity];
  return { ...experiment, values };
}
