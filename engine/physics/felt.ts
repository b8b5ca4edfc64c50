import { GRAVITY, type Constants } from "../constants.ts";
import { feltLawOf, type Spring } from "../laws/felt.ts";
import type { Wink } from "../wink.ts";

/**
 * The felt's force on a flat wink at depth d. Going in, it is the felt law's F, and U(d) is the work done against it.
 *
 * Coming out, fibre friction keeps back a fixed share of the work, whatever the speed. A wink of weight W
 * dropped from H stops where U = W·(H + d), and must get back W·(e²H + d) to rebound to e²H. So the felt
 * returns R(d) = e²·U + (1 − e²)·W·d, or all of U where that is less (loads under 2W are elastic).
 * Between the two forces it holds still, as dry friction does.
 */
export class Felt {
  readonly stiffness: number = 0;
  readonly thickness: number = 0;
  readonly restitution: number = 0;
  /** Rad/s of a wink bouncing on unstiffened felt. */
  readonly frequency: number = 0;
  private readonly weight: number = 0;
  private readonly spring: Spring;

  constructor(constants: Constants, wink: Wink) {
    this.spring = feltLawOf(constants).spring(constants, wink);
    this.stiffness = this.spring.stiffness;
    this.thickness = constants.feltThickness;
    this.restitution = constants.matRestitution;
    this.frequency = Math.sqrt(this.stiffness / wink.mass);
    this.weight = wink.mass * GRAVITY;
  }

  depthUnder(load: number): number {
    return this.spring.depthUnder(load);
  }

  force(depth: number): number {
    return this.spring.force(depth);
  }

  stiffening(depth: number): number {
    return this.spring.stiffening(depth);
  }

  /** U(d) if `returned` is 1, and R(d) if it is e². */
  work(depth: number, returned: number): number {
    if (depth <= 0) return 0;
    const stored = this.spring.work(depth);
    return Math.min(stored, returned * stored + (1 - returned) * this.weight * depth);
  }

  /** The slope of `work`. */
  workSlope(depth: number, returned: number): number {
    const force = this.force(depth);
    return force <= 2 * this.weight ? force : returned * force + (1 - returned) * this.weight;
  }
}
