import type { Constants } from "../../../engine/constants.ts";
import { winkOf, type Wink, type WinkSize } from "../../../engine/wink.ts";
import type { Measurement, Quantity, Row } from "../../sheet/row.ts";
import type { Parameter } from "../parameters.ts";
import type { TrialTable } from "./trial-table.ts";

/** The engine at one set of constants. */
export interface World {
  readonly constants: Constants;
  readonly winks: Readonly<Record<WinkSize, Wink>>;
  readonly trials: TrialTable;
}

export function worldOf(constants: Constants, trials: TrialTable): World {
  return {
    constants,
    trials,
    winks: { large: winkOf(constants, "large"), small: winkOf(constants, "small") },
  };
}

/** Something true of one row that no instrument read exactly, such as a shot's speed. */
export interface Unknown {
  readonly lower: number;
  readonly upper: number;
  /** A typical size, for difference steps. */
  readonly size: number;
}

/** How the engine predicts one kind of row. */
export interface RowModel {
  readonly unknowns: readonly Unknown[];
  start(world: World, row: Row): number[];
  /** Writes one value for each quantity. False where the engine has none. */
  predict(
    world: World,
    row: Row,
    quantities: readonly Quantity[],
    unknowns: Float64Array,
    into: Float64Array,
  ): boolean;
  /** The constants that its predictions depend on. */
  reads(world: World, row: Row): readonly Parameter[];
}

/** A sheet's ruler: its place among the coordinates, and its relative sd. */
export interface Ruler {
  readonly slot: number;
  readonly error: number;
}

/** A row that takes part in the fit. */
export interface Entry {
  readonly row: Row;
  readonly model: RowModel;
  readonly quantities: readonly Quantity[];
  /** One for each quantity. */
  readonly readings: readonly Measurement[];
  readonly informs: readonly Parameter[];
  /** The shot's own offset is drawn from around its style's. Not so where its spin was measured but cannot give an offset. */
  readonly followsStyle: boolean;
  readonly ruler: Ruler | null;
}

/** The entry with another row of the same quantities. */
export function withRow(entry: Omit<Entry, "row" | "readings">, row: Row): Entry {
  const { model, quantities, informs, followsStyle, ruler } = entry;
  return {
    row,
    model,
    quantities,
    readings: quantities.map((quantity) => row.measured[quantity]!),
    informs,
    followsStyle,
    ruler,
  };
}

/** For unknowns that are known to have a prediction. */
export function predictionsOf(
  { model, row, quantities }: Pick<Entry, "model" | "row" | "quantities">,
  world: World,
  unknowns: readonly number[],
): number[] {
  const predicted = new Float64Array(quantities.length);
  model.predict(world, row, quantities, Float64Array.from(unknowns), predicted);
  return [...predicted];
}
