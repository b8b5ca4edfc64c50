/** Where one force can send a wink, over all angles. It is found from the engine's flights, so it holds in air too. */
import { range } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { apexOf, flightAtDistance, fly, type Launch } from "../../engine/laws/flight.ts";
import { launchOf } from "../../engine/laws/launch.ts";
import type { Point } from "../../engine/shadow.ts";
import { winkOf, type WinkSize } from "../../engine/wink.ts";
import { checkForce, type Shot } from "./shot.ts";

export interface Farthest {
  readonly distance: number;
  readonly angle: number;
}

export interface Reach {
  readonly constants: Constants;
  readonly size: WinkSize;
  readonly force: number;
  readonly speed: number;
  readonly highest: number;
  readonly farthest: Farthest;
  /** The farthest that it comes down through the height of the pot's rim. Null if it never gets that high. */
  readonly farthestPot: Farthest | null;
  /** The greatest height y at each distance x. In vacuum, y = v²/2g − g·x²/2v². */
  readonly bound: readonly Point[];
}

const BOUND_STEPS = 48;
const UPRIGHT = Math.PI / 2;

export function reachOf(constants: Constants, size: WinkSize, force: number): Reach {
  checkForce(constants, size, force);
  const wink = winkOf(constants, size);
  const launchAt = (angle: number): Launch => launchOf(constants, wink, { force, tilt: 0, angle });
  const farthestAt = (height: number): Farthest => {
    // A flight that stays too low scores what it lacks, which leads the search up to those that do not.
    const rangeAt = (angle: number): number =>
      fly(constants, wink, launchAt(angle), height)?.range ??
      apexOf(constants, wink, launchAt(angle)) - height;
    const angle = summitOf(rangeAt);
    return { distance: Math.max(0, rangeAt(angle)), angle };
  };
  const highest = apexOf(constants, wink, launchAt(UPRIGHT));
  const farthest = farthestAt(0);
  const bound = range(1, BOUND_STEPS + 1).map((step) => {
    const x = (farthest.distance * step) / BOUND_STEPS;
    const heightAt = (angle: number): number =>
      flightAtDistance(constants, wink, launchAt(angle), x)?.height ?? -Infinity;
    return { x, y: Math.max(0, heightAt(summitOf(heightAt))) };
  });
  return {
    constants,
    size,
    force,
    speed: launchAt(0).speed,
    highest,
    farthest,
    farthestPot: highest > constants.potHeight ? farthestAt(constants.potHeight) : null,
    bound: [{ x: 0, y: highest }, ...bound],
  };
}

export function farthestShotOf({ size, force, farthest }: Reach): Shot {
  return { size, force, tilt: 0, angle: farthest.angle, target: null };
}

const GOLDEN = (Math.sqrt(5) - 1) / 2;
/** These narrow the angle to 1e-5 rad, which near a summit leaves an error of a part in 1e9. */
const SECTIONS = 25;

/** The angle at which a function with one summit is greatest, by golden sections. A tie goes to the lower angle. */
function summitOf(valueAt: (angle: number) => number): number {
  let [low, high] = [0, UPRIGHT];
  for (let round = 0; round < SECTIONS; round++) {
    const step = GOLDEN * (high - low);
    if (valueAt(high - step) >= valueAt(low + step)) high = low + step;
    else low = high - step;
  }
  return (low + high) / 2;
}
