import type { Body } from "./body.ts";

/**
 * One point at which something pushes on `body` along the unit normal n, with Coulomb friction that truly
 * sticks. r and s run to the point from the centres of `body` and `other`; t and b span the tangent plane.
 * This class is a hard surface. The felt has its own normal impulse, and a frame that never turns.
 */
export class Contact {
  declare readonly body: Body;
  /** Null for the mat and the pot. */
  declare readonly other: Body | null;
  friction = 0;
  /** Negative in overlap. */
  gap = 0;
  /** The speed at which the gap shrank when `measureClosing` last ran. */
  closing = 0;
  /** The closing speed that may remain at the end of the step. */
  allowed = 0;
  /** Whether it rolls fast, and so is sent out in this step about as fast as it came in. */
  reversing = false;
  /** The normal impulse so far in this step. */
  push = 0;
  /** The normal force and the friction force of the last step, from which the next one starts. */
  load = 0;
  gripX = 0;
  gripY = 0;
  gripZ = 0;
  /** Seconds for which `start` applies those forces. */
  carriedFor = 0;

  nx = 0;
  ny = 0;
  nz = 1;
  rx = 0;
  ry = 0;
  rz = 0;
  sx = 0;
  sy = 0;
  sz = 0;

  /** The change of relative velocity per unit impulse: a symmetric matrix in the frame n, t, b. */
  nn = 0;
  protected nt = 0;
  protected nb = 0;
  protected tt = 0;
  protected tb = 0;
  protected bb = 0;
  /** Reciprocals that `relax` needs: of nn, of the tangential block's determinant, and of its mean diagonal. */
  protected normalMass = 0;
  private inverseDeterminant = 0;
  private slideMass = 0;
  private tx = 1;
  private ty = 0;
  private tz = 0;
  private bx = 0;
  private by = 1;
  private bz = 0;
  /** Whether the tangents and the response are this step's. A point that never pushes needs neither. */
  private prepared = false;
  protected pushT = 0;
  protected pushB = 0;
  private startX = 0;
  private startY = 0;
  private startZ = 0;
  private velocityX = 0;
  private velocityY = 0;
  private velocityZ = 0;

  constructor(body: Body, other: Body | null) {
    this.body = body;
    this.other = other;
  }

  measureClosing(): void {
    const { body, other, nx, ny, nz, rx, ry, rz } = this;
    let opening =
      nx * (body.vx + body.wy * rz - body.wz * ry) +
      ny * (body.vy + body.wz * rx - body.wx * rz) +
      nz * (body.vz + body.wx * ry - body.wy * rx);
    if (other !== null) {
      const { sx, sy, sz } = this;
      opening -=
        nx * (other.vx + other.wy * sz - other.wz * sy) +
        ny * (other.vy + other.wz * sx - other.wx * sz) +
        nz * (other.vz + other.wx * sy - other.wy * sx);
    }
    this.closing = -opening;
  }

  /** Builds the tangents (by the branchless frame of Duff and others) and the response matrix. */
  private prepare(): void {
    const { nx, ny, nz, other } = this;
    this.prepared = true;
    const sign = nz >= 0 ? 1 : -1;
    const scale = -1 / (sign + nz);
    this.tx = 1 + sign * nx * nx * scale;
    this.ty = sign * nx * ny * scale;
    this.tz = -sign * nx;
    this.bx = nx * ny * scale;
    this.by = sign + ny * ny * scale;
    this.bz = -ny;
    this.nn = this.nt = this.nb = this.tt = this.tb = this.bb = 0;
    if (this.body.awake) this.addResponse(this.body);
    if (other !== null && other.awake) this.addResponse(other);
    this.invertResponse();
  }

  /** Applies the last step's forces, as a first guess. */
  start(): void {
    const { gripX, gripY, gripZ, carriedFor } = this;
    this.push = this.load * carriedFor;
    this.prepared = false;
    if (this.push === 0) {
      this.pushT = this.pushB = 0;
      return;
    }
    this.prepare();
    this.pushT = (gripX * this.tx + gripY * this.ty + gripZ * this.tz) * carriedFor;
    this.pushB = (gripX * this.bx + gripY * this.by + gripZ * this.bz) * carriedFor;
    this.apply(this.push, this.pushT, this.pushB);
  }

  /** Makes this contact's impulse right, given all the others. */
  relax(): void {
    const { body, other, rx, ry, rz } = this;
    let x = body.vx + body.wy * rz - body.wz * ry;
    let y = body.vy + body.wz * rx - body.wx * rz;
    let z = body.vz + body.wx * ry - body.wy * rx;
    if (other !== null) {
      const { sx, sy, sz } = this;
      x -= other.vx + other.wy * sz - other.wz * sy;
      y -= other.vy + other.wz * sx - other.wx * sz;
      z -= other.vz + other.wx * sy - other.wy * sx;
    }
    const spare = x * this.nx + y * this.ny + z * this.nz + this.allowed;
    if (this.push === 0) {
      if (spare >= 0) return;
      if (!this.prepared) {
        // Starting again keeps this rare call out of the usual path, whose values can then stay in registers.
        this.prepare();
        return this.relax();
      }
    }
    const needed = -spare * this.normalMass;
    const added = needed > -this.push ? needed : -this.push;
    const slipT = x * this.tx + y * this.ty + z * this.tz + this.nt * added;
    const slipB = x * this.bx + y * this.by + z * this.bz + this.nb * added;
    const { pushT, pushB } = this;
    this.push += added;
    this.grip(slipT, slipB);
    this.apply(added, this.pushT - pushT, this.pushB - pushB);
  }

  /** Applies a share of the impulse again. */
  rebound(share: number): void {
    this.apply(share * this.push, share * this.pushT, share * this.pushB);
  }

  /** Call before the step's impulses, for `dotStartVelocity`. */
  markStart(): void {
    this.measureVelocity();
    this.startX = this.velocityX;
    this.startY = this.velocityY;
    this.startZ = this.velocityZ;
  }

  /** This step's impulse dotted with the relative velocity at its start. */
  dotStartVelocity(): number {
    return this.dotImpulse(this.startX, this.startY, this.startZ);
  }

  /** This step's impulse dotted with the relative velocity now. */
  dotVelocity(): number {
    this.measureVelocity();
    return this.dotImpulse(this.velocityX, this.velocityY, this.velocityZ);
  }

  /** Remembers this step's forces. */
  finish(duration: number): void {
    const rate = 1 / duration;
    this.load = this.push * rate;
    this.gripX = (this.pushT * this.tx + this.pushB * this.bx) * rate;
    this.gripY = (this.pushT * this.ty + this.pushB * this.by) * rate;
    this.gripZ = (this.pushT * this.tz + this.pushB * this.bz) * rate;
    this.body.support += this.push;
    if (this.other !== null) this.other.support += this.push;
  }

  /** Adds the last step's force on one side, and its moment about that side's centre, to a sum. */
  addForceOn(side: Body, sum: Wrench): void {
    const own = side === this.body;
    const sign = own ? 1 : -1;
    const x = sign * (this.load * this.nx + this.gripX);
    const y = sign * (this.load * this.ny + this.gripY);
    const z = sign * (this.load * this.nz + this.gripZ);
    const leverX = own ? this.rx : this.sx;
    const leverY = own ? this.ry : this.sy;
    const leverZ = own ? this.rz : this.sz;
    sum.forceX += x;
    sum.forceY += y;
    sum.forceZ += z;
    sum.momentX += leverY * z - leverZ * y;
    sum.momentY += leverZ * x - leverX * z;
    sum.momentZ += leverX * y - leverY * x;
  }

  unload(): void {
    this.load = this.gripX = this.gripY = this.gripZ = 0;
  }

  protected invertResponse(): void {
    this.normalMass = 1 / this.nn;
    this.inverseDeterminant = 1 / (this.tt * this.bb - this.tb * this.tb);
    this.slideMass = 1.5 / (this.tt + this.bb);
  }

  /** Finds the friction impulse. It sticks if it can, and otherwise steps against the slip, so that it ends up opposing it. */
  protected grip(slipT: number, slipB: number): void {
    const { tt, tb, bb, inverseDeterminant, slideMass } = this;
    const limit = this.friction * this.push;
    let pushT = this.pushT - (bb * slipT - tb * slipB) * inverseDeterminant;
    let pushB = this.pushB - (tt * slipB - tb * slipT) * inverseDeterminant;
    if (pushT * pushT + pushB * pushB > limit * limit) {
      pushT = this.pushT - slideMass * slipT;
      pushB = this.pushB - slideMass * slipB;
      const squared = pushT * pushT + pushB * pushB;
      if (squared > limit * limit) {
        const scale = limit / Math.sqrt(squared);
        pushT *= scale;
        pushB *= scale;
      }
    }
    this.pushT = pushT;
    this.pushB = pushB;
  }

  private dotImpulse(x: number, y: number, z: number): number {
    return (
      this.push * (x * this.nx + y * this.ny + z * this.nz) +
      this.pushT * (x * this.tx + y * this.ty + z * this.tz) +
      this.pushB * (x * this.bx + y * this.by + z * this.bz)
    );
  }

  /** The relative velocity. `relax` and `measureClosing` spell this out, to keep it in registers. */
  private measureVelocity(): void {
    const { body, other, rx, ry, rz, sx, sy, sz } = this;
    this.velocityX = body.vx + body.wy * rz - body.wz * ry;
    this.velocityY = body.vy + body.wz * rx - body.wx * rz;
    this.velocityZ = body.vz + body.wx * ry - body.wy * rx;
    if (other === null) return;
    this.velocityX -= other.vx + other.wy * sz - other.wz * sy;
    this.velocityY -= other.vy + other.wz * sx - other.wx * sz;
    this.velocityZ -= other.vz + other.wx * sy - other.wy * sx;
  }

  /** A sleeping wink has no inverse mass, so it takes its share like any other and stays still. */
  protected apply(normal: number, alongT: number, alongB: number): void {
    const x = normal * this.nx + alongT * this.tx + alongB * this.bx;
    const y = normal * this.ny + alongT * this.ty + alongB * this.by;
    const z = normal * this.nz + alongT * this.tz + alongB * this.bz;
    const { body, other, rx, ry, rz } = this;
    const { inverseMass } = body;
    body.applyAngularImpulse(ry * z - rz * y, rz * x - rx * z, rx * y - ry * x);
    body.vx += x * inverseMass;
    body.vy += y * inverseMass;
    body.vz += z * inverseMass;
    if (other === null) return;
    const { sx, sy, sz } = this;
    const otherInverseMass = other.inverseMass;
    other.applyAngularImpulse(sz * y - sy * z, sx * z - sz * x, sy * x - sx * y);
    other.vx -= x * otherInverseMass;
    other.vy -= y * otherInverseMass;
    other.vz -= z * otherInverseMass;
  }

  /**
   * For directions i and j with lever r, a body adds δ/m + ((r×i)·(r×j) − relief·(a·r×i)(a·r×j))/I,
   * and (r×i)·(r×j) = r²δ − (r·i)(r·j), and a·r×i = i·(a×r).
   */
  private addResponse(side: Body): void {
    const own = side === this.body;
    const x = own ? this.rx : this.sx;
    const y = own ? this.ry : this.sy;
    const z = own ? this.rz : this.sz;
    const { nx, ny, nz, tx, ty, tz, bx, by, bz } = this;
    const { ax, ay, az, inverseInertia, axialRelief } = side;
    const leverN = x * nx + y * ny + z * nz;
    const leverT = x * tx + y * ty + z * tz;
    const leverB = x * bx + y * by + z * bz;
    const aroundX = ay * z - az * y;
    const aroundY = az * x - ax * z;
    const aroundZ = ax * y - ay * x;
    const twistN = aroundX * nx + aroundY * ny + aroundZ * nz;
    const twistT = aroundX * tx + aroundY * ty + aroundZ * tz;
    const twistB = aroundX * bx + aroundY * by + aroundZ * bz;
    const diagonal = side.inverseMass + inverseInertia * (x * x + y * y + z * z);
    this.nn += diagonal - inverseInertia * (leverN * leverN + axialRelief * twistN * twistN);
    this.tt += diagonal - inverseInertia * (leverT * leverT + axialRelief * twistT * twistT);
    this.bb += diagonal - inverseInertia * (leverB * leverB + axialRelief * twistB * twistB);
    this.nt -= inverseInertia * (leverN * leverT + axialRelief * twistN * twistT);
    this.nb -= inverseInertia * (leverN * leverB + axialRelief * twistN * twistB);
    this.tb -= inverseInertia * (leverT * leverB + axialRelief * twistT * twistB);
  }
}

export class Wrench {
  forceX = 0;
  forceY = 0;
  forceZ = 0;
  momentX = 0;
  momentY = 0;
  momentZ = 0;

  clear(): void {
    this.forceX = this.forceY = this.forceZ = this.momentX = this.momentY = this.momentZ = 0;
  }
}

/** The contacts of one step. Emptying an array makes it give up its storage, so this keeps a count instead. */
export class ContactList {
  readonly items: Contact[] = [];
  count = 0;

  add(contact: Contact): void {
    this.items[this.count++] = contact;
  }
}
