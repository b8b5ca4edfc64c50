import { rimCentreHeight, type Pot } from "../pot.ts";
import type { Body } from "./body.ts";
import { NEAR } from "./resolution.ts";
import { SurfacePoint, type Finder } from "./ring.ts";

const MOST_ROUNDS = 12;
/** Radians round the rim. A longer Newton step means that the gap is too flat there for the place to matter. */
const LONGEST_POLISH = 0.3;
/** Beyond NEAR the gap is only estimated, and this share of it is trusted. */
const TRUSTED = 0.8;

/**
 * One side of the pot's wall, R(z) = base + flare·z², taken to go on upward past the rim. It is saddle-shaped, so a
 * wink can touch it only with the edge of a face.
 *
 * Round that edge, with c = cos θ along its level diameter and s = sin θ up its slope, ρ² − R² is very nearly
 * A·c + B·s − D·s² and a constant, where ρ is the distance from the pot's axis. That has at most two maxima, where
 * the edge is nearest to the inside, and two minima, where it is nearest to the outside.
 */
export class PotWall {
  /** The least gap that `measure` found, or a lower bound on it where that is beyond NEAR. */
  gap = 0;
  readonly flare: number = 0;
  /** +1 for the outside and −1 for the inside. */
  private readonly side: number = 0;
  private readonly baseRadius: number = 0;
  private readonly point = new SurfacePoint();

  /** The edge in hand: its centre, the level unit vector of the wink's axis, and its radius. */
  private x = 0;
  private y = 0;
  private z = 0;
  private headingX = 1;
  private headingY = 0;
  private radius = 0;
  /** How far its top point lies from its centre: along that heading, and upward. */
  private run = 0;
  private rise = 0;
  /** A, B and D, and the place that is being tried. */
  private level = 0;
  private sloping = 0;
  private squashing = 0;
  private cosine = 1;
  private sine = 0;

  constructor(pot: Pot, side: 1 | -1) {
    this.side = side;
    this.baseRadius = side > 0 ? pot.baseRadius : pot.baseRadius - pot.wall;
    this.flare = (pot.topRadius - pot.baseRadius) / rimCentreHeight(pot) ** 2;
  }

  /** Finds the gap to a wink, and reports each locally nearest point unless the whole wink is well clear. */
  measure(body: Body, finder: Finder | null): void {
    const { ax, ay, az, radius, halfThickness } = body;
    const lean = Math.sqrt(ax * ax + ay * ay);
    if (this.isFarFrom(body, radius * lean + halfThickness)) return;
    this.gap = Infinity;
    this.headingX = lean > 1e-9 ? ax / lean : 1;
    this.headingY = lean > 1e-9 ? ay / lean : 0;
    this.radius = radius;
    this.run = -radius * az;
    this.rise = radius * lean;
    for (let face = -1; face <= 1; face += 2) {
      this.x = body.x + face * halfThickness * ax;
      this.y = body.y + face * halfThickness * ay;
      this.z = body.z + face * halfThickness * az;
      this.expand();
      for (let branch = 1; branch >= -1; branch -= 2) if (this.findExtreme(branch)) this.report(finder);
    }
  }

  /** Whether even the upright cylinder round the wink is well clear. If so, that is the gap. */
  private isFarFrom({ x, y, z, reach }: Body, extent: number): boolean {
    const { side, flare } = this;
    const height = Math.max(0, z + side * extent);
    const across = side * (Math.sqrt(x * x + y * y) - this.baseRadius - flare * height * height) - reach;
    if (across < 2 * NEAR) return false;
    this.gap = across / Math.sqrt(1 + (2 * flare * (z + extent)) ** 2);
    return this.gap > 2 * NEAR;
  }

  /** R² is taken as the parabola through its values at the edge's bottom, middle and top. */
  private expand(): void {
    const { x, y, z, headingX, headingY, rise, baseRadius, flare } = this;
    const bottom = (baseRadius + flare * (z - rise) ** 2) ** 2;
    const middle = (baseRadius + flare * z * z) ** 2;
    const top = (baseRadius + flare * (z + rise) ** 2) ** 2;
    this.level = 2 * this.radius * (y * headingX - x * headingY);
    this.sloping = 2 * this.run * (x * headingX + y * headingY) - (top - bottom) / 2;
    this.squashing = Math.max(0, rise * rise + (top + bottom) / 2 - middle);
  }

  /**
   * Both sides come to maximising P·u + Q·v − D·v² on the unit circle. With a Lagrange multiplier m, the greatest
   * (`branch` +1) and the other (−1) are at u = ±P/m and v = Q/(2D ± m). Newton's method on the reciprocal of
   * their length rises steadily to the root, as in a trust-region step. False if there is no second maximum.
   */
  private findExtreme(branch: number): boolean {
    const inside = this.side < 0;
    const along = inside ? this.level : -this.sloping;
    const across = inside ? this.sloping : -this.level;
    const twice = 2 * this.squashing;
    const size = Math.abs(along) + 1e-18;
    if (branch < 0 && size + Math.abs(across) >= twice) return false;
    let multiplier = branch > 0 ? Math.max(size, Math.abs(across) - twice) : size;
    let u = 0;
    let v = 0;
    let length = 1;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const first = 1 / multiplier;
      const second = 1 / (twice + branch * multiplier);
      u = size * first;
      v = across * second;
      length = Math.sqrt(u * u + v * v);
      if (length < 1.002) break;
      const slope = u * u * first + branch * v * v * second;
      multiplier += ((length - 1) * length * length) / slope;
      if (branch < 0 && !(slope > 0 && multiplier < twice)) return false;
    }
    u *= (along < 0 ? -branch : branch) / length;
    v /= length;
    this.cosine = inside ? u : v;
    this.sine = inside ? v : u;
    return true;
  }

  private report(finder: Finder | null): void {
    const { point } = this;
    this.place();
    if (point.distance >= NEAR) point.distance = NEAR + TRUSTED * (point.distance - NEAR);
    else {
      this.polish();
      this.place();
    }
    this.gap = Math.min(this.gap, point.distance);
    finder?.found(point);
  }

  /** One Newton step in θ on the true ρ² − R². */
  private polish(): void {
    const { cosine, sine, level, rise, flare } = this;
    const { z } = this.point;
    const wall = this.baseRadius + flare * z * z;
    const outward = 2 * this.run * (this.x * this.headingX + this.y * this.headingY);
    const bySine = outward - 2 * rise * (rise * sine + 2 * flare * z * wall);
    const bySineTwice = -2 * rise * rise * (1 + 2 * flare * wall + (2 * flare * z) ** 2);
    const curvature = bySineTwice * cosine * cosine - bySine * sine - level * cosine;
    const turn = (level * sine - bySine * cosine) / curvature;
    if (!(Math.abs(turn) < LONGEST_POLISH && this.side * curvature > 0)) return;
    const scale = 1 / Math.sqrt(1 + turn * turn);
    this.cosine = scale * (cosine - turn * sine);
    this.sine = scale * (sine + turn * cosine);
  }

  private place(): void {
    const { point, headingX, headingY, flare } = this;
    const aside = this.radius * this.cosine;
    const forward = this.run * this.sine;
    const x = this.x + forward * headingX - aside * headingY;
    const y = this.y + forward * headingY + aside * headingX;
    const z = this.z + this.rise * this.sine;
    const out = Math.sqrt(x * x + y * y) + 1e-18;
    const slope = 2 * flare * z;
    const facing = this.side / Math.sqrt(1 + slope * slope);
    point.x = x;
    point.y = y;
    point.z = z;
    point.distance = (out - this.baseRadius - flare * z * z) * facing;
    point.nx = (x * facing) / out;
    point.ny = (y * facing) / out;
    point.nz = -slope * facing;
  }
}
