import { GRAVITY, type Constants } from "../constants.ts";
import { faceArea, type Wink } from "../wink.ts";

/** The share of the felt's thickness within which its force stops growing, so that no sum is infinite. */
const CRUSHED = 1e-6;

/**
 * The felt's force on a flat wink at depth d.
 *
 * Going in, it is F = KA·d down to s, half the thickness. Beyond, F = KA·(s/2)·(1 + s²/(2s − d)²), which
 * has the same value and slope at s and no limit at the backing. U(d) is the work done against F.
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
  private readonly linearDepth: number = 0;
  private readonly weight: number = 0;

  constructor(constants: Constants, wink: Wink) {
    this.stiffness = constants.feltStiffness * faceArea(wink);
    this.thickness = constants.feltThickness;
    this.restitution = constants.matRestitution;
    this.frequency = Math.sqrt(this.stiffness / wink.mass);
    this.linearDepth = constants.feltThickness / 2;
    this.weight = wink.mass * GRAVITY;
  }

  /** Where a slowly applied load comes to rest: the inverse of `force`. */
  depthUnder(load: number): number {
    const share = load / (this.stiffness * this.linearDepth);
    return this.linearDepth * (share <= 1 ? share : 2 - 1 / Math.sqrt(2 * share - 1));
  }

  force(depth: number): number {
    if (depth <= this.linearDepth) return this.stiffness * Math.max(0, depth);
    return (this.stiffness * this.linearDepth * (1 + this.squeeze(depth) ** 2)) / 2;
  }

  /** The slope of `force`, as a multiple of `stiffness`. */
  stiffening(depth: number): number {
    if (depth <= this.linearDepth) return 1;
    const squeeze = this.squeeze(depth);
    return squeeze * squeeze * squeeze;
  }

  /** U(d) if `returned` is 1, and R(d) if it is e². */
  work(depth: number, returned: number): number {
    if (depth <= 0) return 0;
    const { stiffness, linearDepth } = this;
    const stored =
      depth <= linearDepth
        ? (stiffness * depth * depth) / 2
        : (stiffness * linearDepth * (depth + linearDepth * (this.squeeze(depth) - 1))) / 2;
    return Math.min(stored, returned * stored + (1 - returned) * this.weight * depth);
  }

  /** The slope of `work`. */
  workSlope(depth: number, returned: number): number {
    const force = this.force(depth);
    return force <= 2 * this.weight ? force : returned * force + (1 - returned) * this.weight;
  }

  private squeeze(depth: number): number {
    return this.linearDepth / Math.max(this.thickness - depth, CRUSHED * this.thickness);
  }
}
