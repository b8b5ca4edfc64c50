/**
 * A shot's unknowns are its forward speed, its spare upward speed, and its own offset.
 * "Spare" is what it has, in quadrature, beyond the least that reaches the landing height. Every value of it lands,
 * and the flight time is smooth in it even for a shot that only grazes the rim, which is not so of speed and elevation.
 */
import { GRAVITY } from "../../../engine/constants.ts";
import { apexOf, fly, type Flight } from "../../../engine/laws/flight.ts";
import { FASTEST_LAUNCH, offsetAt, speedPerForce, spinRatio } from "../../../engine/laws/launch.ts";
import type { Quantity, Row } from "../../sheet/row.ts";
import type { Parameter } from "../parameters.ts";
import type { FittedLaunch } from "../result.ts";
import type { RowModel, World } from "./row-model.ts";

/** The offset's place among a shot's unknowns. */
export const OFFSET = 2;

/** Where the search starts when the row does not say: m/s, and radians for squop-style and pot-style. */
const USUAL_SPEED = 1.5;
const USUAL_ELEVATION = [0.65, 1.05] as const;
/** Keeps the least upward speed just clear of falling short. */
const CLEARANCE = { vacuum: 1 + 1e-9, air: 1 + 1e-3 };

export const SHOT_MODEL: RowModel = {
  unknowns: [
    { lower: 0, upper: FASTEST_LAUNCH, size: 1 },
    { lower: 1e-3, upper: FASTEST_LAUNCH, size: 1 },
    { lower: -Infinity, upper: Infinity, size: 1e-3 },
  ],

  start({ constants }, { measured, tilt = 0.5, landingHeight }) {
    const speed = measured.speed?.value ?? USUAL_SPEED;
    const elevation =
      measured.elevation?.value ?? (1 - tilt) * USUAL_ELEVATION[0] + tilt * USUAL_ELEVATION[1];
    const upward = speed * Math.sin(elevation);
    const spare = Math.max(upward ** 2 - 2 * GRAVITY * Math.max(landingHeight, 0), upward ** 2 / 10);
    return [speed * Math.cos(elevation), Math.sqrt(spare), offsetAt(constants, tilt)];
  },

  predict(world, row, quantities, unknowns, into) {
    const wink = world.winks[row.wink];
    const launch = launchAt(world, row, unknowns);
    const flight = fly(world.constants, wink, launch, row.landingHeight);
    if (flight === null) return false;
    const force = launch.speed / speedPerForce(world.constants, wink);
    for (let index = 0; index < quantities.length; index++) {
      into[index] = quantities[index] === "force" ? force : valueOf(quantities[index]!, launch, flight);
    }
    return true;
  },

  reads({ constants }, { measured }) {
    const names: Parameter[] = measured.force === undefined ? [] : ["feltStiffness", "energyReturn"];
    return constants.model === "air" ? [...names, "dragCoefficient"] : names;
  },
};

function valueOf(quantity: Quantity, launch: FittedLaunch, flight: Flight): number {
  switch (quantity) {
    case "speed":
      return launch.speed;
    case "elevation":
      return launch.elevation;
    case "spin":
      return launch.spin;
    case "range":
      return flight.range;
    case "apex":
      return flight.apex;
    case "flightTime":
      return flight.flightTime;
    case "rotation":
      return flight.rotation;
    default:
      throw new Error(`A flight has no ${quantity}.`);
  }
}

export function launchAt(world: World, row: Row, unknowns: ArrayLike<number>): FittedLaunch {
  // In air, heights and times say a very little of the forward speed: too little to let the search chase it.
  const forward = seesForwardSpeed(row) ? unknowns[0]! : USUAL_SPEED / 2;
  const upward = Math.sqrt(unknowns[1]! ** 2 + leastUpwardSpeed(world, row, forward) ** 2);
  const speed = Math.sqrt(forward ** 2 + upward ** 2);
  const offset = unknowns[OFFSET]!;
  return {
    speed,
    elevation: Math.atan2(upward, forward),
    spin: speed * spinRatio(world.winks[row.wink], offset),
    offset,
  };
}

function seesForwardSpeed({ measured }: Row): boolean {
  return (measured.range ?? measured.elevation ?? measured.speed ?? measured.force) !== undefined;
}

function leastUpwardSpeed({ constants, winks }: World, row: Row, forward: number): number {
  if (row.landingHeight <= 0) return 0;
  let upward = Math.sqrt(2 * GRAVITY * row.landingHeight);
  // The apex goes very nearly as the square of the upward speed, so two corrections are enough.
  for (let round = 0; round < 2 && constants.model === "air"; round++) {
    const launch = { speed: Math.hypot(forward, upward), elevation: Math.atan2(upward, forward), spin: 0 };
    upward *= Math.sqrt(row.landingHeight / apexOf(constants, winks[row.wink], launch));
  }
  return upward * CLEARANCE[constants.model];
}
