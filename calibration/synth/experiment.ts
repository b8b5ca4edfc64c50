/** Rows as the engine says they would come out, before any measuring error. Synthetic sheets and advice both use them. */
import type { Constants } from "../../engine/constants.ts";
import { reboundHeight, sinkDepth, slideDistance, slipAngle } from "../../engine/felt-trials.ts";
import { fly } from "../../engine/laws/flight.ts";
import { offsetAt, speedPerForce, spinRatio } from "../../engine/laws/launch.ts";
import { winkOf, type WinkSize } from "../../engine/wink.ts";
import { DEGREES } from "../display.ts";
import type { Quantity, Row, RowKind } from "../sheet/row.ts";

export type Values = Partial<Record<Quantity, number>>;

export interface Experiment extends Pick<Row, "kind" | "wink" | "tilt" | "landingHeight"> {
  readonly values: Values;
}

export interface ShotPlan {
  readonly wink: WinkSize;
  readonly tilt: number;
  readonly speed: number;
  readonly elevation: number;
  readonly landingHeight?: number;
  /** How far this shot's offset strays from the style's. */
  readonly stray?: number;
}

/** Null if the shot does not reach its landing height. */
export function shotOf(
  constants: Constants,
  { wink: size, tilt, speed, elevation, landingHeight = 0, stray = 0 }: ShotPlan,
): Experiment | null {
  const wink = winkOf(constants, size);
  const spin = speed * spinRatio(wink, offsetAt(constants, tilt) + stray);
  const flight = fly(constants, wink, { speed, elevation, spin }, landingHeight);
  if (flight === null) return null;
  const { range, flightTime, rotation } = flight;
  const values = { force: speed / speedPerForce(constants, wink), elevation, range, flightTime, rotation };
  return { kind: "shot", wink: size, tilt, landingHeight, values };
}

export function dropOf(constants: Constants, wink: WinkSize, dropHeight: number): Experiment {
  return onFelt("drop", wink, {
    dropHeight,
    reboundHeight: reboundHeight(constants, winkOf(constants, wink), dropHeight),
  });
}

export function pressOf(constants: Constants, wink: WinkSize, load: number): Experiment {
  return onFelt("press", wink, { load, depth: sinkDepth(constants, winkOf(constants, wink), load) });
}

export function slideOf(constants: Constants, wink: WinkSize, speed: number): Experiment {
  return onFelt("slide", wink, {
    speed,
    slideDistance: slideDistance(constants, winkOf(constants, wink), speed),
  });
}

export function slipOf(constants: Constants, wink: WinkSize): Experiment {
  return onFelt("slide", wink, { slipAngle: slipAngle(constants) });
}

function onFelt(kind: RowKind, wink: WinkSize, values: Values): Experiment {
  return { kind, wink, landingHeight: 0, values };
}

export function omit(experiment: Experiment, ...quantities: readonly Quantity[]): Experiment {
  const kept = Object.entries(experiment.values).filter(
    ([quantity]) => !quantities.includes(quantity as Quantity),
  );
  return { ...experiment, values: Object.fromEntries(kept) };
}

/** What careful work with a ruler, a kitchen scale and a phone's slow motion might give. Invented, like the rows. */
export const CAREFUL_SDS: Readonly<Record<Quantity, number>> = {
  force: 0.3,
  elevation: 1.5 * DEGREES.size,
  speed: 0.02,
  spin: 2,
  range: 2e-3,
  apex: 2e-3,
  flightTime: 3e-3,
  rotation: 8 * DEGREES.size,
  dropHeight: 1e-3,
  reboundHeight: 1e-3,
  load: 0.05,
  depth: 0.02e-3,
  diameter: 0.1e-3,
  slideDistance: 2e-3,
  slipAngle: 1 * DEGREES.size,
};

/** `read` turns a true value into a measurement. */
export function rowOf(
  { kind, wink, tilt, landingHeight, values }: Experiment,
  { id, file, line, source }: Pick<Row, "id" | "file" | "line" | "source">,
  read: (quantity: Quantity, value: number) => { value: number; sd: number },
): Row {
  const measured = Object.entries(values).map(
    ([quantity, value]) => [quantity, read(quantity as Quantity, value)] as const,
  );
  return {
    id,
    file,
    line,
    kind,
    wink,
    tilt,
    landingHeight,
    measured: Object.fromEntries(measured),
    provenance: "reconstructed",
    source,
  };
}
