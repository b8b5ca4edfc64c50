import type { Body } from "./body.ts";
import type { Contact } from "./contact.ts";
import { TOUCH } from "./resolution.ts";

/** Metres at the rim. A slope that strays by less keeps its old direction, so a level wink's points stay put. */
const LEVEL = 1e-6;
/**
 * On soft felt a wink cannot stand on its edge, so the edge is crowned: within this many times
 * thickness/diameter of upright, the lowest point moves smoothly from one face to the other. Any figure
 * over 1 makes upright unstable.
 */
const CROWN = 1.5;

/** The face of a wink that is turned downward, and the direction in which it slopes. */
export class Underside {
  /** The horizontal unit vector towards its lowest point. */
  downX = 1;
  downY = 0;
  /** The sine of its slope along that direction, and across it. */
  slope = 0;
  private crossSlope = 0;
  /** From the centre to this face, along the axis. */
  private offset = 0;
  private crownHeight = 0;
  declare private readonly body: Body;

  constructor(body: Body) {
    this.body = body;
  }

  update(): void {
    const { ax, ay, az, radius, halfThickness } = this.body;
    const x = az >= 0 ? ax : -ax;
    const y = az >= 0 ? ay : -ay;
    this.slope = x * this.downX + y * this.downY;
    this.crossSlope = y * this.downX - x * this.downY;
    if (radius * Math.max(Math.abs(this.crossSlope), -this.slope) > LEVEL) {
      this.slope = Math.sqrt(x * x + y * y);
      this.crossSlope = 0;
      this.downX = x / this.slope;
      this.downY = y / this.slope;
    }
    const crown = (CROWN * halfThickness) / radius;
    const side = Math.max(-1, Math.min(1, az / crown));
    this.offset = -halfThickness * side;
    this.crownHeight = (halfThickness * crown * (1 - side * side)) / 2;
  }

  /**
   * How much faster the lowest point will fall, on average over `duration`, than the material point that is
   * lowest now. The axis precesses (ä = Ω × ȧ), and the lowest point moves on round the rim.
   */
  bend(duration: number): number {
    const { ax, ay, az, wx, wy, wz, radius, halfThickness, axialExcess } = this.body;
    const excess = axialExcess * this.body.twistRate();
    const sign = az >= 0 ? duration : -duration;
    const swingX = sign * (wy * az - wz * ay);
    const swingY = sign * (wz * ax - wx * az);
    const swingZ = sign * (wx * ay - wy * ax);
    const turnX = ((wx + excess * ax) * duration) / 2;
    const turnY = ((wy + excess * ay) * duration) / 2;
    const turnZ = ((wz + excess * az) * duration) / 2;
    const curveX = turnY * swingZ - turnZ * swingY;
    const curveY = turnZ * swingX - turnX * swingZ;
    const curveZ = turnX * swingY - turnY * swingX;
    const curveDown = curveX * this.downX + curveY * this.downY;
    const down = Math.abs(this.slope + swingX * this.downX + swingY * this.downY + curveDown);
    const across = (swingY + curveY) * this.downX - (swingX + curveX) * this.downY;
    const round = Math.sqrt(down * down + across * across) - down;
    return (radius * (curveDown + round) + halfThickness * curveZ) / duration;
  }

  /** Rad/s at which the lowest point runs round the rim; 0 for a slope too slight to matter. */
  wobbleRate(): number {
    const { ax, ay, az, wx, wy, wz, radius } = this.body;
    if (radius * this.slope < TOUCH) return 0;
    return Math.abs((wz * ax - wx * az) * this.downX - (wy * az - wz * ay) * this.downY) / this.slope;
  }

  /** Puts a contact at a point of the face, given in radii, with its gap to a level plane. */
  place(contact: Contact, down: number, across: number, planeHeight: number): void {
    const { body, downX, downY, offset } = this;
    const along = body.radius * down;
    const aside = body.radius * across;
    const forward = along * Math.abs(body.az);
    contact.rx = offset * body.ax + forward * downX - aside * downY;
    contact.ry = offset * body.ay + forward * downY + aside * downX;
    contact.rz = offset * body.az - along * this.slope - aside * this.crossSlope - this.crownHeight;
    contact.gap = body.z + contact.rz - planeHeight;
  }
}
