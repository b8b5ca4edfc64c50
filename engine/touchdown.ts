/**
 * First touch: the moment when a tumbling wink's lowest point reaches the felt. A leaning rim hangs below the
 * centre, so this comes before the centre is back at its starting height, which is where a `Flight` ends.
 */
import { GRAVITY, type Constants } from "./constants.ts";
import { apexOf, flightAtTime, fly, type FlightState, type Launch } from "./laws/flight.ts";
import type { Orientation } from "./scene.ts";
import type { Wink } from "./wink.ts";

/** `lean` is the stroke's: how far the axis of the tumble is rolled about the line of launch. */
type LeaningLaunch = Launch & { readonly lean?: number };

export interface Touchdown extends FlightState {
  /** The angle between the wink's face and the mat: 0 is flat, either way up, and π/2 is on edge. */
  readonly lean: number;
  /** The wink rose too little to turn freely: its rim was still on the felt at the top of its flight. */
  readonly scrapes: boolean;
}

/** Metres by which one step of the search may pass the felt. A shallower graze than this can be missed. */
const OVERSHOOT = 10e-6;

/**
 * Where a wink that was launched lying flat first touches a surface `floor` above the one that it lay on.
 *
 * Like the simulation's launch, this ignores the felt on the way up, where a fast tumble swings the rim down
 * more quickly than the centre rises. A wink whose rim is still in the felt at the top of its flight is turned
 * towards level by the least that frees it, and flies on from there.
 */
export function touchdownOf(constants: Constants, wink: Wink, launch: LeaningLaunch, floor = 0): Touchdown {
  return touchdownsOf(constants, wink, launch, floor)(launch.spin);
}

/** The same for any spin in place of the launch's own. Spin does not change the path, so that is found once. */
export function touchdownsOf(
  constants: Constants,
  wink: Wink,
  launch: LeaningLaunch,
  floor = 0,
): (spin: number) => Touchdown {
  const reach = Math.hypot(wink.radius, wink.thickness / 2);
  const apex = apexOf(constants, wink, launch);
  // Nothing can touch until the centre has come down to within `reach` of the floor.
  const inReach = Math.min(apex, floor + reach - wink.thickness / 2);
  const start = flightAtTime(constants, wink, launch, fly(constants, wink, launch, inReach)!.flightTime);
  const descent = {
    speed: Math.hypot(start.forwardSpeed, start.upwardSpeed),
    elevation: Math.atan2(start.upwardSpeed, start.forwardSpeed),
    spin: 0,
  };
  const fastestFall = Math.sqrt(
    start.upwardSpeed ** 2 + 2 * GRAVITY * Math.max(OVERSHOOT, start.height - floor),
  );
  const gapAt = (drop: number, rotation: number): number =>
    start.height + drop - floor - overhang(wink, leanAfter(rotation, launch));

  return (spin) => {
    const scrapes = gapAt(0, spin * start.time) < -OVERSHOOT;
    const turned = scrapes ? freedRotation(spin * start.time, (each) => gapAt(0, each)) : spin * start.time;
    const delay = firstZero(
      (time) => gapAt(flightAtTime(constants, wink, descent, time).height, turned + spin * time),
      fastestFall + reach * Math.abs(spin),
    );
    const { distance, height, forwardSpeed, upwardSpeed } = flightAtTime(constants, wink, descent, delay);
    const rotation = turned + spin * delay;
    return {
      time: start.time + delay,
      distance: start.distance + distance,
      height: start.height + height,
      forwardSpeed,
      upwardSpeed,
      rotation,
      lean: leanAfter(rotation, launch),
      scrapes,
    };
  };
}

/** When a gap first closes. It closes no faster than `fastest`, so a step of gap/fastest cannot pass that moment. */
function firstZero(gapAt: (time: number) => number, fastest: number): number {
  let time = 0;
  let gap = Math.max(0, gapAt(0));
  for (;;) {
    const step = (gap + OVERSHOOT) / fastest;
    const next = gapAt(time + step);
    if (!(next >= 0)) return time + (step * gap) / (gap - next);
    time += step;
    gap = next;
  }
}

/** How far below its underside, when it lay flat, a wink's lowest point hangs at this lean. */
export function overhang({ radius, thickness }: Wink, lean: number): number {
  return radius * Math.sin(lean) + (thickness / 2) * (Math.cos(lean) - 1);
}

/**
 * The angle between the wink's face and the mat after turning by `rotation`. The wink's axis swings round its
 * angular momentum, which a leaning stroke tips out of the horizontal: with s the upward part of that direction,
 * the upward part of the axis is s² + (1 − s²)·cos φ.
 */
export function leanAfter(rotation: number, launch?: LeaningLaunch): number {
  if (!launch?.lean) return Math.abs(rotation - Math.PI * Math.round(rotation / Math.PI));
  const upwardSquared = (Math.sin(launch.lean) * Math.cos(launch.elevation)) ** 2;
  return Math.acos(Math.min(1, Math.abs(upwardSquared + (1 - upwardSquared) * Math.cos(rotation))));
}

/** The attitude after turning by `rotation` on a flight along `aim`, but for any twist about the wink's own axis. */
export function orientationAfter(
  rotation: number,
  { elevation, aim, lean = 0 }: LeaningLaunch & { readonly aim: number },
): Orientation {
  const sine = Math.sin(rotation / 2);
  const [forward, leftward] = [-Math.sin(lean) * Math.sin(elevation), Math.cos(lean)];
  return {
    x: sine * (forward * Math.cos(aim) - leftward * Math.sin(aim)),
    y: sine * (forward * Math.sin(aim) + leftward * Math.cos(aim)),
    z: sine * Math.sin(lean) * Math.cos(elevation),
    w: Math.cos(rotation / 2),
  };
}

/** Halvings that narrow a quarter turn to 1e-7 rad. */
const BISECTIONS = 24;

/** Of the rotations between this one and the nearest half turn, the nearest that leaves a gap. */
function freedRotation(rotation: number, gapAt: (rotation: number) => number): number {
  let [caught, free] = [rotation, Math.PI * Math.round(rotation / Math.PI)];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (caught + free) / 2;
    if (gapAt(middle) < 0) caught = middle;
    else free = middle;
  }
  return free;
}
