import type { Body } from "./body.ts";

/** Metres. Against hard surfaces a wink's edges are rounded by this much, so that normals turn smoothly. */
export const EDGE_RADIUS = 0.05e-3;

/** A point x, y, z, with its signed distance from a surface and that surface's outward normal n. */
export class SurfacePoint {
  x = 0;
  y = 0;
  z = 0;
  distance = 0;
  nx = 0;
  ny = 0;
  nz = 1;
}

/** Measures from a point to a wink. */
export class WinkProbe {
  readonly point = new SurfacePoint();
  /** Whether the nearest part of the wink is a flat face. */
  overFace = false;
  body: Body;

  constructor(body: Body) {
    this.body = body;
  }

  measure(): void {
    const { body, point } = this;
    const { ax, ay, az } = body;
    const along = (point.x - body.x) * ax + (point.y - body.y) * ay + (point.z - body.z) * az;
    const outX = point.x - body.x - along * ax;
    const outY = point.y - body.y - along * ay;
    const outZ = point.z - body.z - along * az;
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
    point.distance = distance - EDGE_RADIUS;
    point.nx = axial * ax + radial * outX;
    point.ny = axial * ay + radial * outY;
    point.nz = axial * az + radial * outZ;
  }
}

/** Takes the point at which a probe stands. */
export interface Finder {
  found(point: SurfacePoint): void;
}

/** Which points of an arc that lies flat on a face are reported as well as the nearest, to stop it rocking. */
export type Props = "none" | "middle" | "middle-and-ends";

/** The slope of distance along the ring at which a point counts as the nearest. */
const LEVEL_SLOPE = 5e-4;
/** Metres along the ring within which a minimum is placed, if it is too sharp ever to be level. */
const LEAST_BRACKET = 1e-6;
/** Square metres. Keeps a point on the wink's very axis from dividing by zero. */
const LEAST_OUT_SQUARED = 1e-18;
/** Newton's method takes about three rounds. Where it has not ended after this many, the bracket is halved instead. */
const NEWTON_ROUNDS = 6;
const MOST_ROUNDS = 24;

/**
 * A circle in space: the edge of a wink's face, or the pot's rim. It touches a wink at a point that is
 * locally nearest to it, so one search serves both.
 */
export class Ring {
  radius = 0;
  private x = 0;
  private y = 0;
  private z = 0;
  /** Unit vectors in its plane. u points towards the target. */
  private ux = 1;
  private uy = 0;
  private uz = 0;
  private vx = 0;
  private vy = 1;
  private vz = 0;
  /** The squared distance from its centre to the target, and the part of that distance in its plane. */
  private targetSquared = 0;
  private targetInPlane = 0;
  /**
   * At the angle θ from u, the ring is height + heightU·cos θ + heightV·sin θ along the searched wink's axis, and its
   * squared distance from that wink's centre is squared + squaredU·cos θ + squaredV·sin θ. A search needs no more.
   */
  private height = 0;
  private heightU = 0;
  private heightV = 0;
  private squared = 0;
  private squaredU = 0;
  private squaredV = 0;
  /** That wink's radius and half its thickness, inside its rounded edge. */
  private coreRadius = 0;
  private coreHeight = 0;
  /** The place that was last tried, as the cosine and sine of θ. */
  private cosine = 1;
  private sine = 0;

  private readonly halfTurn: number;
  private readonly cosines: Float64Array;
  private readonly sines: Float64Array;
  /** The tangent of half the angle between two samples. */
  private readonly halfInterval: number = 0;

  /** `halfTurn` is the number of sampling intervals in 180°. */
  constructor(halfTurn: number) {
    const count = 2 * halfTurn + 1;
    const angleAt = (index: number): number => (Math.PI * (index - halfTurn)) / halfTurn;
    this.halfTurn = halfTurn;
    this.cosines = Float64Array.from({ length: count }, (_, index) => Math.cos(angleAt(index)));
    this.sines = Float64Array.from({ length: count }, (_, index) => Math.sin(angleAt(index)));
    // The two ends are one point, and must agree to the last bit, or a minimum there is missed.
    this.sines[0] = this.sines[count - 1] = 0;
    this.halfInterval = Math.tan(Math.PI / halfTurn / 2);
  }

  /** Lays the ring `offset` along an axis from its centre, and turns its middle sample towards a target. */
  place(
    on: Pick<Body, "x" | "y" | "z" | "ax" | "ay" | "az">,
    offset: number,
    target: Pick<Body, "x" | "y" | "z">,
  ): void {
    const { ax, ay, az } = on;
    this.x = on.x + offset * ax;
    this.y = on.y + offset * ay;
    this.z = on.z + offset * az;
    let x = target.x - this.x;
    let y = target.y - this.y;
    let z = target.z - this.z;
    this.targetSquared = x * x + y * y + z * z;
    const along = x * ax + y * ay + z * az;
    x -= along * ax;
    y -= along * ay;
    z -= along * az;
    this.targetInPlane = Math.sqrt(x * x + y * y + z * z);
    if (this.targetInPlane < 1e-9) {
      const upright = Math.abs(az) > 0.5;
      x = upright ? az : -ay;
      y = upright ? 0 : ax;
      z = upright ? -ax : 0;
    }
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    this.ux = x * scale;
    this.uy = y * scale;
    this.uz = z * scale;
    this.vx = ay * this.uz - az * this.uy;
    this.vy = az * this.ux - ax * this.uz;
    this.vz = ax * this.uy - ay * this.ux;
  }

  /** Reports every local minimum of the probe's distance, on the arc that comes `within` of the target. */
  search(probe: WinkProbe, within: number, props: Props, finder: Finder): void {
    const { halfTurn, cosines, sines } = this;
    const shortfall = this.targetSquared + this.radius * this.radius - within * within;
    const span = 2 * this.radius * this.targetInPlane;
    if (shortfall > span) return;
    let intervals = 1;
    while (intervals < halfTurn && span * cosines[halfTurn + intervals]! > shortfall) intervals++;
    this.relateTo(probe.body);

    const { height, heightU, heightV, squared, squaredU, squaredV, coreRadius, coreHeight } = this;
    let firstOverFace = -1;
    let lastOverFace = -1;
    let anyMinimum = false;
    let falling = false;
    for (let index = halfTurn - intervals; index <= halfTurn + intervals; index++) {
      const cosine = cosines[index]!;
      const sine = sines[index]!;
      const along = height + heightU * cosine + heightV * sine;
      const rising = heightV * cosine - heightU * sine;
      const outSquared = squared + squaredU * cosine + squaredV * sine - along * along;
      const beyondFace = Math.abs(along) - coreHeight;
      // Only the sign of the slope is needed here, so it is left multiplied by whatever would take a root or a division.
      let slope = along >= 0 ? rising : -rising;
      if (outSquared <= (beyondFace < 0 ? coreRadius + beyondFace : coreRadius) ** 2) {
        // Ends a third of a turn either way make the widest triangle.
        if (3 * Math.abs(index - halfTurn) <= 2 * halfTurn) {
          if (firstOverFace < 0) firstOverFace = index;
          lastOverFace = index;
        }
      } else {
        const widening = (squaredV * cosine - squaredU * sine) / 2 - along * rising;
        const out = Math.sqrt(outSquared);
        slope = beyondFace > 0 ? beyondFace * slope * out + (out - coreRadius) * widening : widening;
      }
      if (falling && slope >= 0) {
        this.narrow(index - 1);
        this.reportTrial(probe, finder);
        anyMinimum = true;
      }
      falling = slope < 0;
    }
    const propped = props !== "none" && firstOverFace >= 0;
    if (propped || !anyMinimum)
      this.report(probe, propped ? (firstOverFace + lastOverFace) >> 1 : halfTurn, finder);
    if (propped && props === "middle-and-ends" && lastOverFace > firstOverFace) {
      this.report(probe, firstOverFace, finder);
      this.report(probe, lastOverFace, finder);
    }
  }

  private relateTo({ x, y, z, ax, ay, az, radius: winkRadius, halfThickness }: Body): void {
    const { radius, ux, uy, uz, vx, vy, vz } = this;
    const offX = this.x - x;
    const offY = this.y - y;
    const offZ = this.z - z;
    this.height = offX * ax + offY * ay + offZ * az;
    this.heightU = radius * (ux * ax + uy * ay + uz * az);
    this.heightV = radius * (vx * ax + vy * ay + vz * az);
    this.squared = offX * offX + offY * offY + offZ * offZ + radius * radius;
    this.squaredU = 2 * radius * (offX * ux + offY * uy + offZ * uz);
    this.squaredV = 2 * radius * (offX * vx + offY * vy + offZ * vz);
    this.coreRadius = winkRadius - EDGE_RADIUS;
    this.coreHeight = halfThickness - EDGE_RADIUS;
  }

  private report(probe: WinkProbe, index: number, finder: Finder): void {
    this.cosine = this.cosines[index]!;
    this.sine = this.sines[index]!;
    this.reportTrial(probe, finder);
  }

  private reportTrial(probe: WinkProbe, finder: Finder): void {
    const { radius, cosine, sine, ux, uy, uz, vx, vy, vz } = this;
    const { point } = probe;
    point.x = this.x + radius * (cosine * ux + sine * vx);
    point.y = this.y + radius * (cosine * uy + sine * vy);
    point.z = this.z + radius * (cosine * uz + sine * vz);
    probe.measure();
    finder.found(point);
  }

  /**
   * Finds the minimum between a sample and the next, by Newton's method inside a shrinking bracket. The unknown is the
   * tangent of half the angle from that sample, from which the cosine and sine follow without a root.
   *
   * The distance has a sharp bend where the ring crosses the wink's edge. But it is made of two smooth parts, how far
   * the ring is beyond the face and beyond the rim, so the step is taken in those.
   */
  private narrow(lower: number): void {
    const { radius, height, heightU, heightV, squared, squaredU, squaredV } = this;
    const startCosine = this.cosines[lower]!;
    const startSine = this.sines[lower]!;
    let low = 0;
    let high = this.halfInterval;
    let tangent = high / 2;
    let found = false;
    for (let round = 0; ; round++) {
      const scale = 2 / (1 + tangent * tangent);
      const cosine = startCosine * (scale - 1) - startSine * tangent * scale;
      const sine = startSine * (scale - 1) + startCosine * tangent * scale;
      this.cosine = cosine;
      this.sine = sine;
      if (found || round === MOST_ROUNDS) return;
      const along = height + heightU * cosine + heightV * sine;
      const rising = heightV * cosine - heightU * sine;
      const swing = squaredU * cosine + squaredV * sine;
      const out = Math.sqrt(Math.max(LEAST_OUT_SQUARED, squared + swing - along * along));
      const perOut = 1 / out;
      // Each part, with its first and second derivatives by θ.
      const face = Math.abs(along) - this.coreHeight;
      const faceSlope = along >= 0 ? rising : -rising;
      const faceBend = along >= 0 ? height - along : along - height;
      const rim = out - this.coreRadius;
      const rimSlope = ((squaredV * cosine - squaredU * sine) / 2 - along * rising) * perOut;
      const rimBend = (along * (along - height) - swing / 2 - rising * rising - rimSlope * rimSlope) * perOut;

      const offEdge = face > 0 && rim > 0;
      const edgeSlope = face * faceSlope + rim * rimSlope;
      const slope = offEdge ? edgeSlope : face >= rim ? faceSlope : rimSlope;
      const level = (LEVEL_SLOPE * radius) ** 2 * (offEdge ? face * face + rim * rim : 1);
      if (2 * radius * (high - low) < LEAST_BRACKET) return;
      // Between faces that are all but parallel every place is nearly level, so one last step is still taken.
      found = slope * slope < level;
      if (slope < 0) low = tangent;
      else high = tangent;

      // Towards the least of the part that counts here, unless the other would come to count on the way.
      const edgeBend =
        faceSlope ** 2 + rimSlope ** 2 + (face > 0 ? face * faceBend : 0) + (rim > 0 ? rim * rimBend : 0);
      let step = -edgeSlope / edgeBend;
      if (!offEdge) {
        const bend = face >= rim ? faceBend : rimBend;
        const least = bend > 0 ? -slope / bend : slope < 0 ? 1 : -1;
        if (face <= 0 && rim <= 0) step = (rim - face) / (faceSlope - rimSlope);
        if (!(step * least > 0 && step * step < least * least)) step = least;
      }
      const next = tangent + step / scale;
      if (round < NEWTON_ROUNDS && next > low && next < high) tangent = next;
      else if (!found) tangent = (low + high) / 2;
    }
  }
}
