import type { Constants } from "../constants.ts";
import { InputError } from "../input-error.ts";
import type { Motion, Pose, Scene, Trajectory, Vector } from "../scene.ts";
import { winkOf } from "../wink.ts";
import { Body } from "./body.ts";
import type { Piece } from "./piece.ts";

/** One step of one wink: where it started, and its motion before and after the impulses at the middle. */
interface Stride {
  readonly time: number;
  readonly duration: number;
  readonly pose: Pose;
  readonly before: Motion;
  after: Motion;
}

const ZERO: Vector = { x: 0, y: 0, z: 0 };
const AT_REST: Motion = { velocity: ZERO, angularVelocity: ZERO };

/** Keeps every step, and replays the right part of one to give the state at any time. */
export class Recording {
  private readonly constants: Constants;
  private readonly scene: Scene;
  private readonly strides = new Map<number, Stride[]>();
  private readonly stepTimes: number[] = [];

  constructor(constants: Constants, scene: Scene) {
    this.constants = constants;
    this.scene = scene;
  }

  beforeStep(awake: readonly Piece[], time: number, duration: number): void {
    this.stepTimes.push(time);
    for (const { placed, body } of awake) {
      const strides = this.strides.get(placed.id) ?? [];
      strides.push({ time, duration, pose: body.pose(), before: motionOf(body), after: AT_REST });
      this.strides.set(placed.id, strides);
    }
  }

  afterImpulses(awake: readonly Piece[]): void {
    for (const { placed, body } of awake) this.strides.get(placed.id)!.at(-1)!.after = motionOf(body);
  }

  trajectory(moved: readonly number[], duration: number): Trajectory {
    const bodies = new Map(
      this.scene.winks.map((placed) => [
        placed.id,
        { placed, body: new Body(winkOf(this.constants, placed.size), placed) },
      ]),
    );
    const stateAt = (id: number, time: number): { pose: Pose; motion: Motion } => {
      const wink = bodies.get(id);
      if (wink === undefined) throw new InputError(`There is no wink ${id} in this shot.`);
      const stride = moved.includes(id) ? lastStartedBy(this.strides.get(id) ?? [], time) : undefined;
      if (stride === undefined) return { pose: wink.placed, motion: AT_REST };
      const elapsed = time - stride.time;
      replay(wink.body, stride, Math.min(elapsed, stride.duration));
      return { pose: wink.body.pose(), motion: elapsed < stride.duration ? motionOf(wink.body) : AT_REST };
    };
    return {
      duration,
      moved,
      stepTimes: this.stepTimes,
      poseAt: (id, time) => stateAt(id, time).pose,
      motionAt: (id, time) => stateAt(id, time).motion,
    };
  }
}

function motionOf(body: Body): Motion {
  return {
    velocity: { x: body.vx, y: body.vy, z: body.vz },
    angularVelocity: { x: body.wx, y: body.wy, z: body.wz },
  };
}

function lastStartedBy(strides: readonly Stride[], time: number): Stride | undefined {
  let low = -1;
  let high = strides.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (strides[middle]!.time <= time) low = middle;
    else high = middle;
  }
  return strides[low];
}

/** The attitude drifts as it did in the step. The centre has a constant acceleration, which ends at the same place. */
function replay(body: Body, { pose, before, after, duration }: Stride, elapsed: number): void {
  body.moveTo(pose);
  spin(body, before, Math.min(elapsed, duration / 2));
  if (elapsed > duration / 2) spin(body, after, elapsed - duration / 2);
  const share = elapsed / duration;
  body.vx = before.velocity.x + share * (after.velocity.x - before.velocity.x);
  body.vy = before.velocity.y + share * (after.velocity.y - before.velocity.y);
  body.vz = before.velocity.z + share * (after.velocity.z - before.velocity.z);
  body.x = pose.position.x + (elapsed * (before.velocity.x + body.vx)) / 2;
  body.y = pose.position.y + (elapsed * (before.velocity.y + body.vy)) / 2;
  body.z = pose.position.z + (elapsed * (before.velocity.z + body.vz)) / 2;
}

function spin(body: Body, { angularVelocity }: Motion, duration: number): void {
  body.wx = angularVelocity.x;
  body.wy = angularVelocity.y;
  body.wz = angularVelocity.z;
  body.drift(duration);
}
