import { GRAVITY } from "../constants.ts";
import type { Body } from "./body.ts";
import type { Underside } from "./underside.ts";

/** The sine of the lean below which a wink lies on its face, and sliding friction alone stops it. */
const LEAST_LEAN = 1e-4;

/**
 * Rolling resistance: a moment of up to coefficient × radius × load against the rolling, wobbling and
 * pivoting of a tilted wink. Toppling is left free, so it cannot hold a wink upright. The load is counted
 * only up to the wink's weight, because the losses of an impact belong to its restitution.
 */
export class Rolling {
  private readonly body: Body;
  private readonly underside: Underside;
  private readonly arm: number = 0;
  private load = 0;
  private limit = 0;
  private duration = 1;
  /** This step's angular impulses: about the horizontal line down the slope, and about the vertical. */
  private roll = 0;
  private pivot = 0;

  constructor(body: Body, underside: Underside, coefficient: number) {
    this.body = body;
    this.underside = underside;
    this.arm = coefficient * body.radius;
  }

  /** Starts from the last step's moment. False if there is nothing to resist. */
  start(duration: number): boolean {
    const { body } = this;
    const leaning = body.ax * body.ax + body.ay * body.ay > LEAST_LEAN * LEAST_LEAN;
    this.load = leaning ? Math.min(body.support / this.duration, body.mass * GRAVITY) : 0;
    const limit = this.arm * this.load * duration;
    const scale = this.limit > 0 ? limit / this.limit : 0;
    this.limit = limit;
    this.duration = duration;
    this.roll *= scale;
    this.pivot *= scale;
    if (limit === 0) return false;
    this.underside.update();
    body.applyAngularImpulse(this.roll * this.underside.downX, this.roll * this.underside.downY, this.pivot);
    return true;
  }

  /** Returns the size of the change, as a speed at the rim. */
  relax(): number {
    const { body, limit } = this;
    const { downX, downY } = this.underside;
    let roll = this.roll - (body.wx * downX + body.wy * downY) * body.inertia;
    let pivot = this.pivot - body.wz * body.inertia;
    const size = Math.sqrt(roll * roll + pivot * pivot);
    if (size > limit) {
      roll *= limit / size;
      pivot *= limit / size;
    }
    const addedRoll = roll - this.roll;
    const addedPivot = pivot - this.pivot;
    this.roll = roll;
    this.pivot = pivot;
    body.applyAngularImpulse(addedRoll * downX, addedRoll * downY, addedPivot);
    return (Math.abs(addedRoll) + Math.abs(addedPivot)) * body.inverseInertia * body.radius;
  }
}
