import type { WinkSize } from "./wink.ts";

/** Metres. The origin is the mat's centre, on the felt's unloaded surface; x runs along the mat, z is up. */
export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A unit quaternion. The identity lies flat, with the wink's axis along z. */
export interface Orientation extends Vector {
  readonly w: number;
}

export interface Pose {
  readonly position: Vector;
  readonly orientation: Orientation;
}

export interface PlacedWink extends Pose {
  readonly id: number;
  readonly size: WinkSize;
}

/** Winks at rest. Plain data, so it can be saved as JSON and sent to a worker. */
export interface Scene {
  readonly winks: readonly PlacedWink[];
  /** Whether the pot stands at the origin. */
  readonly pot: boolean;
  /** Whether the mat has edges to fall off. */
  readonly edges: boolean;
}

/** What the squidger does. Angles are in radians. */
export interface Stroke {
  readonly force: number;
  /** 0 is squop-style and 1 is pot-style. */
  readonly tilt: number;
  /** The launch elevation. */
  readonly angle: number;
  /** Anticlockwise from +x, seen from above. */
  readonly aim: number;
  /** On a pile, the share of the launch energy that goes to the winks directly beneath. */
  readonly dig: number;
  /** How far this stroke's offset strays from the one its tilt gives. */
  readonly offsetError?: number;
  /**
   * How far the stroke is rolled about the line of launch, to the player's right. The centre flies as it would
   * have, but the axis of the tumble is turned, so the wink wobbles and lands askew.
   */
  readonly lean?: number;
  /** Whether the leading edge rises first. Otherwise the wink tumbles forward. */
  readonly backspin?: boolean;
}

/** Radians either way. Any further, and the wink would roll more than it tumbled. */
export const MOST_LEAN = Math.PI / 4;

/** How a wink is set moving: m/s, and rad/s about the mat's axes. */
export interface Throw {
  readonly velocity: Vector;
  readonly spin: Vector;
}

export type Surface = "mat" | "pot" | "wink";

export type ShotEvent = { readonly time: number; readonly wink: number; readonly position: Vector } & (
  | { readonly kind: "launch"; readonly speed: number; readonly spin: number }
  | { readonly kind: "impact"; readonly surface: Surface; readonly other?: number; readonly speed: number }
  | { readonly kind: "enter-pot" | "leave-pot" | "off-mat" | "rest" }
);

export interface Motion {
  readonly velocity: Vector;
  readonly angularVelocity: Vector;
}

export interface Trajectory {
  readonly duration: number;
  /** The ids of the winks that moved. */
  readonly moved: readonly number[];
  /** When each of the engine's steps began: far apart in flight, and close together in a bounce. */
  readonly stepTimes: readonly number[];
  /** A wink that left the mat stays where it crossed the edge. */
  poseAt(wink: number, time: number): Pose;
  motionAt(wink: number, time: number): Motion;
}

export interface ShotOutcome {
  /** Everything at rest. A wink that left the mat is absent: its "off-mat" event says where it crossed. */
  readonly scene: Scene;
  readonly events: readonly ShotEvent[];
  readonly duration: number;
  /** Present when the shot was played with `record`. */
  readonly trajectory?: Trajectory;
}
