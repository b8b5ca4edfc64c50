import { rimCentreHeight, type Pot } from "../pot.ts";
import type { Body } from "./body.ts";

/** Metres. Against hard surfaces a wink's edges are rounded by this much, so that normals turn smoothly. */
export const EDGE_RADIUS = 0.05e-3;

/** Measures from the point x, y, z to a surface: the signed distance, and the outward normal n. */
export abstract class Probe {
  x = 0;
  y = 0;
  z = 0;
  distance = 0;
  nx = 0;
  ny = 0;
  nz = 1;
  /** Whether the nearest part of the surface is a flat face. */
  overFace = false;

  abstract measure(): void;
}

export class WinkProbe extends Probe {
  body: Body;

  constructor(body: Body) {
    super();
    this.body = body;
  }

  override measure(): void {
    const { body } = this;
    const { ax, ay, az } = body;
    const along = (this.x - body.x) * ax + (this.y - body.y) * ay + (this.z - body.z) * az;
    const outX = this.x - body.x - along * ax;
    const outY = this.y - body.y - along * ay;
    const outZ = this.z - body.z - along * az;
    const out = Math.sqrt(outX * outX + outY * outY + outZ * outZ);
    const beyondRim = out - body.radius + EDGE_RADIUS;
    const beyondFace = Math.abs(along) - body.halfThickness + EDGE_RADIUS;
    let axial = along >= 0 ? 1 : -1;
    let radial = 0;
    let distance = beyondFace;
    this.overFace = beyondRim <= 0 && beyondRim <= beyondFace;
    if (beyondRim > 0 && beyondFace > 0) {
      distance = Math.sqrt(beyondRim * beyondRim + beyondFace * beyondFace);
      axial *= beyondFace / distance;
      radial = beyondRim / (distance * out);
    } else if (!this.overFace) {
      distance = beyondRim;
      axial = 0;
      radial = 1 / out;
    }
    this.distance = distance - EDGE_RADIUS;
    this.nx = axial * ax + radial * outX;
    this.ny = axial * ay + radial * outY;
    this.nz = axial * az + radial * outZ;
  }
}

/** One side of the pot's wall, taken to go on upward past the rim. */
export class WallProbe extends Probe {
  /** +1 for the outside and −1 for the inside. */
  private readonly side: number = 0;
  private readonly baseRadius: number = 0;
  private readonly flare: number = 0;

  constructor(pot: Pot, side: 1 | -1) {
    super();
    this.side = side;
    this.baseRadius = side > 0 ? pot.baseRadius : pot.baseRadius - pot.wall;
    this.flare = (pot.topRadius - pot.baseRadius) / rimCentreHeight(pot) ** 2;
  }

  override measure(): void {
    const { x, y, z } = this;
    const out = Math.sqrt(x * x + y * y) + Number.MIN_VALUE;
    const slope = 2 * this.flare * z;
    const cosine = this.side / Math.sqrt(1 + slope * slope);
    this.distance = (out - this.baseRadius - this.flare * z * z) * cosine;
    this.nx = (x / out) * cosine;
    this.ny = (y / out) * cosine;
    this.nz = -slope * cosine;
  }
}
