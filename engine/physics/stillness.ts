import type { Pose } from "../scene.ts";
import type { Body } from "./body.ts";

/** A wink is at rest once no point of it has strayed this far (metres) for this long (seconds). */
export const STILL_DISTANCE = 4e-6;
export const STILL_TIME = 0.02;
/** So is one that has only trembled on the spot for much longer: that is the solver's noise, not motion. */
const TREMBLE_DISTANCE = 0.1e-3;
const TREMBLE_TIME = 0.5;

/** Judges rest by position, not speed, so that the top of a hop cannot fool it. */
export class Stillness {
  private readonly still: Anchor;
  private readonly trembling: Anchor;

  constructor(body: Body) {
    this.still = new Anchor(body, STILL_DISTANCE);
    this.trembling = new Anchor(body, TREMBLE_DISTANCE);
  }

  reset(): void {
    this.still.reset();
    this.trembling.reset();
  }

  /** Call after each step. */
  watch(duration: number): void {
    this.still.watch(duration);
    this.trembling.watch(duration);
  }

  isStill(): boolean {
    return this.still.heldFor >= STILL_TIME || this.trembling.heldFor >= TREMBLE_TIME;
  }
}

/** Times how long a body has stayed within some distance of one pose. */
class Anchor {
  heldFor = 0;
  private readonly distance: number = 0;
  private readonly body: Body;
  private readonly pose = { position: { x: 0, y: 0, z: 0 }, orientation: { x: 0, y: 0, z: 0, w: 1 } };

  constructor(body: Body, distance: number) {
    this.body = body;
    this.distance = distance;
  }

  reset(): void {
    const { body } = this;
    const { position, orientation } = this.pose;
    position.x = body.x;
    position.y = body.y;
    position.z = body.z;
    orientation.x = body.qx;
    orientation.y = body.qy;
    orientation.z = body.qz;
    orientation.w = body.qw;
    this.heldFor = 0;
  }

  watch(duration: number): void {
    if (displacement(this.body, this.pose) > this.distance) this.reset();
    else this.heldFor += duration;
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
