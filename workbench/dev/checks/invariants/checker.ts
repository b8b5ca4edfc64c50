import { GRAVITY, type Constants } from "../../../../engine/constants.ts";
import { REFERENCE_DEPTH } from "../../../../engine/laws/felt.ts";
import { axisOf } from "../../../../engine/pose.ts";
import { potOf } from "../../../../engine/pot.ts";
import type { PlacedWink, Scene, ShotOutcome, Trajectory, Vector } from "../../../../engine/scene.ts";
import { solidOf, type Solid } from "../../../../engine/shadow.ts";
import { faceArea, gyrationRadiusSquared, winkOf, type Wink } from "../../../../engine/wink.ts";
import { depthBetween, depthInFelt, depthInPot } from "./overlap.ts";

/** The most that each measure may be. Lengths are in metres. */
export const LIMITS = {
  /** Into another wink or the pot, at any moment. Passing through would take half a wink's thickness, 0.5 mm at least. */
  movingOverlap: 0.25e-3,
  /** Into the felt at any moment, as a share of its thickness. */
  feltDepth: 1,
  restingOverlap: 0.1e-3,
  /** The rise of the total energy over any earlier value, as the height to which it would lift the winks that moved. */
  energyGain: 0.1e-3,
  /** Winks that moved and have no last event that ends their motion, or numbers that are not finite. */
  unfinished: 0,
};

export type Measures = Record<keyof typeof LIMITS, number>;

/** Metres of travel between looks at a moving wink. */
const LOOK_EVERY = 0.5e-3;
const MOVING_SAMPLES = 48;
const RESTING_SAMPLES = 720;

/** Measures a recorded shot against every invariant, from its trajectory alone. */
export function measureShot(constants: Constants, before: Scene, outcome: ShotOutcome): Measures {
  const { trajectory } = outcome;
  if (trajectory === undefined) throw new Error("Play the shot with `record` to check it.");
  const moved = before.winks.filter(({ id }) => trajectory.moved.includes(id));
  const ended = moved.filter(({ id }) => {
    const kind = outcome.events.findLast(({ wink }) => wink === id)?.kind;
    return kind === "rest" || kind === "off-mat";
  });
  const finite = !JSON.stringify([outcome.scene, outcome.events, outcome.duration]).includes("null");
  return {
    ...deepestInMotion(constants, before, outcome, trajectory),
    restingOverlap: restingOverlap(constants, outcome.scene, trajectory.moved),
    energyGain: energyGain(constants, moved, trajectory),
    unfinished: moved.length - ended.length + (finite ? 0 : 1),
  };
}

/** The invariants that a shot breaks, in words. */
export function violations(measures: Measures): string[] {
  return (Object.keys(LIMITS) as (keyof Measures)[])
    .filter((name) => !(measures[name] <= LIMITS[name]))
    .map((name) => `${name} is ${measures[name].toPrecision(3)}, over ${LIMITS[name]}`);
}

/** The deepest that any of these winks lies in another, or in the pot. */
export function restingOverlap(constants: Constants, scene: Scene, ids: readonly number[]): number {
  const solids = scene.winks.map((wink) => solidOf(winkOf(constants, wink.size), wink));
  let deepest = 0;
  for (const [index, solid] of solids.entries()) {
    if (!ids.includes(scene.winks[index]!.id)) continue;
    if (scene.pot) deepest = Math.max(deepest, depthInPot(solid, potOf(constants), RESTING_SAMPLES));
    for (const other of solids) {
      if (other !== solid) deepest = Math.max(deepest, depthBetween(solid, other, RESTING_SAMPLES));
    }
  }
  return deepest;
}

function deepestInMotion(
  constants: Constants,
  before: Scene,
  outcome: ShotOutcome,
  trajectory: Trajectory,
): Pick<Measures, "movingOverlap" | "feltDepth"> {
  const pot = potOf(constants);
  const winks = before.winks.map((placed) => followed(constants, placed, outcome, trajectory));
  let movingOverlap = 0;
  let feltDepth = 0;
  for (const each of winks.filter(({ moved }) => moved)) {
    for (const time of lookTimes(constants, trajectory, each.id)) {
      // A wink that has left the mat is still drawn at the edge, where others may pass through it.
      if (time >= each.goneAt) break;
      const solid = each.solidAt(time);
      if (time > each.clearAt) feltDepth = Math.max(feltDepth, depthInFelt(solid) / constants.feltThickness);
      if (before.pot) movingOverlap = Math.max(movingOverlap, depthInPot(solid, pot, MOVING_SAMPLES));
      for (const other of winks) {
        if (other === each || time >= other.goneAt) continue;
        const depth = depthBetween(solid, other.solidAt(time), MOVING_SAMPLES);
        if (depth > movingOverlap && !ignores(each, other, time) && !ignores(other, each, time))
          movingOverlap = depth;
      }
    }
  }
  return { movingOverlap, feltDepth };
}

interface Followed {
  readonly id: number;
  readonly moved: boolean;
  readonly start: Solid;
  /** When its launch ended, and when it left the mat. */
  readonly clearAt: number;
  readonly goneAt: number;
  solidAt(time: number): Solid;
}

function followed(
  constants: Constants,
  placed: PlacedWink,
  outcome: ShotOutcome,
  trajectory: Trajectory,
): Followed {
  const { id } = placed;
  const wink = winkOf(constants, placed.size);
  const start = solidOf(wink, placed);
  const moved = trajectory.moved.includes(id);
  return {
    id,
    moved,
    start,
    clearAt: endOfLaunch(constants, placed, outcome, trajectory),
    goneAt: outcome.events.find((event) => event.kind === "off-mat" && event.wink === id)?.time ?? Infinity,
    solidAt: (time) => (moved ? solidOf(wink, trajectory.poseAt(id, time)) : start),
  };
}

/** Whether one is still being launched from the other: lowered a little at the start, it would have been inside it. */
function ignores({ start, clearAt }: Followed, other: Followed, time: number): boolean {
  const lowered = {
    ...start,
    radius: start.radius + LIMITS.restingOverlap,
    centre: { ...start.centre, z: start.centre.z - LOOK_EVERY },
  };
  return time <= clearAt && depthBetween(lowered, other.start, RESTING_SAMPLES) > 0;
}

/** A launched wink may pass through what it rested on until it has risen by its radius, or starts to fall. */
function endOfLaunch(
  constants: Constants,
  placed: PlacedWink,
  outcome: ShotOutcome,
  trajectory: Trajectory,
): number {
  const { id, size, position } = placed;
  if (!outcome.events.some(({ kind, wink }) => kind === "launch" && wink === id)) return -1;
  const clear = position.z + winkOf(constants, size).radius - 1e-8;
  const isOver = (time: number): boolean =>
    trajectory.poseAt(id, time).position.z >= clear || trajectory.motionAt(id, time).velocity.z <= 1e-8;
  return (trajectory.stepTimes.find(isOver) ?? 0) + 1e-8;
}

/** Times close enough together that nothing can cross a surface between two of them. */
function* lookTimes(constants: Constants, trajectory: Trajectory, id: number): Generator<number> {
  let travelled = 0;
  for (const [index, start] of trajectory.stepTimes.entries()) {
    const duration = (trajectory.stepTimes[index + 1] ?? trajectory.duration) - start;
    const { velocity, angularVelocity } = trajectory.motionAt(id, start);
    const speed = length(velocity) + (length(angularVelocity) * constants.largeDiameter) / 2;
    if (speed === 0) continue;
    const travel = (speed + (GRAVITY * duration) / 2) * duration;
    for (travelled += travel; travelled > LOOK_EVERY; travelled -= LOOK_EVERY) {
      yield start + duration * (1 - (travelled - LOOK_EVERY) / travel);
    }
  }
}

/** Energy is compared only with moments when no wink was deeper than this many times its own weight would press it. */
const UNSTRAINED = 6;

function energyGain(constants: Constants, moved: readonly PlacedWink[], trajectory: Trajectory): number {
  const winks = moved.map(({ id, size }) => ({ id, wink: winkOf(constants, size) }));
  const weight = winks.reduce((sum, { wink }) => sum + wink.mass * GRAVITY, 0);
  let least = Infinity;
  let gain = 0;
  for (const time of [...trajectory.stepTimes, trajectory.duration]) {
    let energy = 0;
    let stored = 0;
    let strained = false;
    for (const { id, wink } of winks) {
      const pose = trajectory.poseAt(id, time);
      const { velocity, angularVelocity: spin } = trajectory.motionAt(id, time);
      const axis = axisOf(pose.orientation);
      const twist = spin.x * axis.x + spin.y * axis.y + spin.z * axis.z;
      const turning =
        gyrationRadiusSquared(wink) * (length(spin) ** 2 - twist ** 2) + (wink.radius * twist) ** 2 / 2;
      energy += wink.mass * (GRAVITY * pose.position.z + (length(velocity) ** 2 + turning) / 2);
      const load = (UNSTRAINED * wink.mass * GRAVITY) / referenceForce(constants, wink);
      // The engine crowns the edge, so a wink that is nearly upright meets the felt a little early.
      const crown =
        Math.abs(axis.z) < wink.thickness / wink.radius ? wink.thickness ** 2 / (4 * wink.radius) : 0;
      const depth = depthInFelt(solidOf(wink, pose));
      strained ||= depth + crown > REFERENCE_DEPTH * load ** (1 / exponentOf(constants));
      stored += springEnergy(constants, wink, depth, Math.hypot(axis.x, axis.y));
    }
    gain = Math.max(gain, energy - least);
    if (!strained || time === 0) least = Math.min(least, strained ? energy : energy + stored);
  }
  return weight > 0 ? gain / weight : 0;
}

/**
 * What the felt holds, and may give back: a fifth of its stiffness is under the lowest point of the rim, and
 * the rest 5r/4 up the slope. On the softest felt it can lift a wink by more than the limit on gain.
 */
function springEnergy(constants: Constants, wink: Wink, depth: number, slope: number): number {
  const inner = depth - (5 / 4) * wink.radius * slope;
  const power = exponentOf(constants) + 1;
  const shareAt = (sunk: number): number => (Math.max(0, sunk) / REFERENCE_DEPTH) ** power / power;
  return (referenceForce(constants, wink) * REFERENCE_DEPTH * (shareAt(depth) + 4 * shareAt(inner))) / 5;
}

function exponentOf({ felt, feltExponent }: Constants): number {
  return felt === "power" ? feltExponent : 1;
}

function referenceForce({ feltStiffness }: Constants, wink: Wink): number {
  return feltStiffness * faceArea(wink) * REFERENCE_DEPTH;
}

function length({ x, y, z }: Vector): number {
  return Math.sqrt(x * x + y * y + z * z);
}
