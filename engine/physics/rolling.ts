import { GRAVITY } from "../constants.ts";
import type { Body } from "./body.ts";
import type { Underside } from "./underside.ts";

/** The sine of the lean below which a wink lies on its face, and sliding friction alone stops it. */
const LEAST_LEAN = 1e-4;
/** The share of the resistance that also opposes rocking against a hard surface, which would otherwise go on for minutes. */
const ROCKING_SHARE = 0.05;

/**
 * Rolling resistance: a moment of up to coefficient × radius × load against the rolling, wobbling and
 * pivoting of a tilted wink. Toppling on the felt is left free, so nothing holds a wink upright there. The
 * load is counted only up to the wink's weight, because the losses of an impact belong to its restitution.
 */
export class Rolling {
  /** Whether there is anything to resist in this step. */
  acting = false;
  declare private readonly body: Body;
  declare private readonly underside: Underside;
  private readonly arm: number = 0;
  private limit = 0;
  private rockLimit = 0;
  private duration = 1;
  /** This step's angular impulses: about the level lines down and across the slope, and about the vertical. */
  private roll = 0;
  private rock = 0;
  private pivot = 0;

  constructor(body: Body, underside: Underside, coefficient: number) {
    this.body = body;
    this.underside = underside;
    this.arm = coefficient * body.radius;
  }

  /** Starts from the last step's moment. */
  start(duration: number, alone: boolean): void {
    const { body } = this;
    if (body.support === 0 && !this.acting) {
      this.duration = duration;
      return;
    }
    const leaning = body.ax * body.ax + body.ay * body.ay > LEAST_LEAN * LEAST_LEAN;
    const load = leaning ? Math.min(body.support / this.duration, body.mass * GRAVITY) : 0;
    const limit = this.arm * load * duration;
    const scale = this.limit > 0 ? limit / this.limit : 0;
    this.limit = limit;
    this.rockLimit = alone ? 0 : ROCKING_SHARE * limit;
    this.duration = duration;
    const roll = scale * this.roll;
    const rock = scale * this.rock;
    const pivot = scale * this.pivot;
    this.roll = this.rock = this.pivot = 0;
    this.acting = limit > 0;
    if (!this.acting) return;
    this.underside.update();
    this.changeTo(roll, rock, pivot);
  }

  relax(): void {
    const { body, limit, rockLimit } = this;
    const { downX, downY } = this.underside;
    const roll = this.roll - (body.wx * downX + body.wy * downY) * body.inertia;
    const rock = this.rock - (body.wy * downX - body.wx * downY) * body.inertia;
    const pivot = this.pivot - body.wz * body.inertia;
    const squared = roll * roll + pivot * pivot;
    const scale = squared > limit * limit ? limit / Math.sqrt(squared) : 1;
    const rocked = rock > rockLimit ? rockLimit : rock < -rockLimit ? -rockLimit : rock;
    this.changeTo(scale * roll, rocked, scale * pivot);
  }

  private changeTo(roll: number, rock: number, pivot: number): void {
    const { body } = this;
    const { downX, downY } = this.underside;
    const addedRoll = roll - this.roll;
    const addedRock = rock - this.rock;
    const addedPivot = pivot - this.pivot;
    this.roll = roll;
    this.rock = rock;
    this.pivot = pivot;
    body.applyAngularImpulse(
      addedRoll * downX - addedRock * downY,
      addedRoll * downY + addedRock * downX,
      addedPivot,
    );
  }
}

/** m/s at the rim, below which a wink is trembling, and the share of a tremor that is lost each second. */
export const TREMOR_SPEED = 0.04;
const TREMOR_DAMPING = 40;
/** Rounding can feed a wobble that little resists. After a second of lingering, that speed grows by this many times a second. */
const TREMOR_GROWTH = 5;

/**
 * Rigid winks that rock on each other without slipping would lose nothing, and never stop. This stands for
 * the air under their faces. It is viscous, so it holds nothing up, and it fades out at a visible speed.
 */
export function dampTremor(body: Body, duration: number, alone: boolean, lingered: number): void {
  const speed = body.speed();
  const rocking = body.tiltRate() * body.radius;
  // A lone wink's slides and bounces are the felt's business: only its last wobble is damped.
  if (alone && rocking <= 2 * speed) return;
  const share = 1 - (speed + rocking) / (TREMOR_SPEED * (1 + TREMOR_GROWTH * Math.max(0, lingered - 1)));
  if (share > 0) body.scaleMotion(1 / (1 + share * TREMOR_DAMPING * duration));
}
