import type { Body } from "./body.ts";

/** A wink is at rest once no point of it has strayed this far (metres) for this long (seconds). */
export const STILL_DISTANCE = 4e-6;
export const STILL_TIME = 0.02;
/** So is one that has only trembled on the spot for much longer: that is the solver's noise, not motion. */
export const TREMBLE_DISTANCE = 0.1e-3;
const TREMBLE_TIME = 0.5;
/**
 * With one coefficient of friction, a wink on the verge of slipping can creep for many seconds, where real static
 * friction would catch it. So once a shot has lingered that long, the distance doubles in each of these seconds, for
 * winks below this speed (m/s).
 */
const CREEP_DOUBLING = 0.3;
const CREEP_SPEED = 0.005;
/** Seconds of lingering after which faster winks count too: one that stands on another can rock from edge to edge for ever. */
const LONGEST_ROCKING = 2.5;
/** And so is one that is held all but motionless (m/s) for this long: it is not gaining speed, so would pass the first test. */
const HELD_SPEED = 8e-5;
const HELD_TIME = 0.004;
/** m/s. No tremor is this fast. */
const PLAINLY_MOVING = 0.1;

/** Judges rest over a stretch of time, so that the top of a hop cannot fool it. */
export class Stillness {
  declare private readonly body: Body;
  declare private readonly still: Anchor;
  declare private readonly trembling: Anchor;
  /** Negative while it moves, as the step in which it stops does not count. */
  private heldFor = -1;

  constructor(body: Body) {
    this.body = body;
    this.still = new Anchor(body, STILL_DISTANCE);
    this.trembling = new Anchor(body, TREMBLE_DISTANCE);
  }

  reset(): void {
    this.still.reset();
    this.trembling.reset();
    this.heldFor = -1;
  }

  /** Call after each step. `lingered` is how long the shot has spent with nothing moving visibly. */
  watch(duration: number, lingered: number): void {
    const { vx, vy, vz, wx, wy, wz, radius } = this.body;
    const travelling = vx * vx + vy * vy + vz * vz;
    if (travelling > PLAINLY_MOVING * PLAINLY_MOVING) {
      this.heldFor = this.still.heldFor = this.trembling.heldFor = -1;
      return;
    }
    const squared = travelling + radius * radius * (wx * wx + wy * wy + wz * wz);
    if (squared > HELD_SPEED * HELD_SPEED) this.heldFor = -1;
    else this.heldFor = this.heldFor < 0 ? 0 : this.heldFor + duration;
    const creeping =
      lingered > TREMBLE_TIME && (travelling < CREEP_SPEED * CREEP_SPEED || lingered > LONGEST_ROCKING);
    this.trembling.distance =
      TREMBLE_DISTANCE * (creeping ? 2 ** ((lingered - TREMBLE_TIME) / CREEP_DOUBLING) : 1);
    this.still.watch(duration);
    this.trembling.watch(duration);
  }

  /** Whether it has been motionless for the whole of the last step. */
  isHeld(): boolean {
    return this.heldFor > 0;
  }

  isStill(): boolean {
    return (
      this.heldFor >= HELD_TIME || this.still.heldFor >= STILL_TIME || this.trembling.heldFor >= TREMBLE_TIME
    );
  }
}

/** Times how long a body has stayed within some distance of one pose. */
export class Anchor {
  /** Negative when the pose is out of date. */
  heldFor = 0;
  distance = 0;
  declare private readonly body: Body;
  private x = 0;
  private y = 0;
  private z = 0;
  private qx = 0;
  private qy = 0;
  private qz = 0;
  private qw = 1;

  constructor(body: Body, distance: number) {
    this.body = body;
    this.distance = distance;
    this.reset();
  }

  reset(): void {
    const { body } = this;
    this.x = body.x;
    this.y = body.y;
    this.z = body.z;
    this.qx = body.qx;
    this.qy = body.qy;
    this.qz = body.qz;
    this.qw = body.qw;
    this.heldFor = 0;
  }

  watch(duration: number): void {
    if (this.heldFor < 0 || this.hasStrayed()) this.reset();
    else this.heldFor += duration;
  }

  /** Whether any point may be further than `distance` from where it was. Unit quaternions a turn φ apart differ by about φ/2. */
  hasStrayed(): boolean {
    const { body, distance } = this;
    const shift = (body.x - this.x) ** 2 + (body.y - this.y) ** 2 + (body.z - this.z) ** 2;
    if (shift > distance * distance) return true;
    const turn =
      (body.qx - this.qx) ** 2 +
      (body.qy - this.qy) ** 2 +
      (body.qz - this.qz) ** 2 +
      (body.qw - this.qw) ** 2;
    return Math.sqrt(shift) + 2 * body.reach * Math.sqrt(turn) > distance;
  }
}
