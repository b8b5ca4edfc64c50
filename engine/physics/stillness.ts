import type { Pose } from "../scene.ts";
import type { Body } from "./body.ts";

/** A wink is at rest once no point of it has strayed this far (metres) for this long (seconds). */
export const STILL_DISTANCE = 4e-6;
export const STILL_TIME = 0.02;

/** Judges rest by position, not speed, so that neither the top of a hop nor a tremor in a pile can fool it. */
export class Stillness {
  private readonly body: Body;
  private readonly anchor = { position: { x: 0, y: 0, z: 0 }, orientation: { x: 0, y: 0, z: 0, w: 1 } };
  private stillFor = 0;

  constructor(body: Body) {
    this.body = body;
    this.reset();
  }

  reset(): void {
    const { body } = this;
    const { position, orientation } = this.anchor;
    position.x = body.x;
    position.y = body.y;
    position.z = body.z;
    orientation.x = body.qx;
    orientation.y = body.qy;
    orientation.z = body.qz;
    orientation.w = body.qw;
    this.stillFor = 0;
  }

  /** Call after each step. */
  watch(duration: number): void {
    if (displacement(this.body, this.anchor) > STILL_DISTANCE) this.reset();
    else this.stillFor += duration;
  }

  isStill(): boolean {
    return this.stillFor >= STILL_TIME;
  }
}

/** A bound on how far any point of a body is from where a pose has it. Unit quaternions a turn φ apart differ by about φ/2. */
export function displacement(body: Body, { position, orientation }: Pose): number {
  const shift = (body.x - position.x) ** 2 + (body.y - position.y) ** 2 + (body.z - position.z) ** 2;
  const turn =
    (body.qx - orientation.x) ** 2 +
    (body.qy - orientation.y) ** 2 +
    (body.qz - orientation.z) ** 2 +
    (body.qw - orientation.w) ** 2;
  return Math.sqrt(shift) + 2 * body.reach * Math.sqrt(turn);
}
