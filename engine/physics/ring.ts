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
const MOST_ROUNDS = 24;

/** A place on the ring, with the distance there and its slope along the ring. */
class Sample {
  cosine = 1;
  sine = 0;
  distance = 0;
  slope = 0;
}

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

  private readonly halfTurn: number;
  private readonly cosines: Float64Array;
  private readonly sines: Float64Array;
  private readonly distances: Float64Array;
  private readonly slopes: Float64Array;
  private readonly low = new Sample();
  private readonly high = new Sample();
  private readonly trial = new Sample();

  /** `halfTurn` is the number of sampling intervals in 180°. */
  constructor(halfTurn: number) {
    const count = 2 * halfTurn + 1;
    const angleAt = (index: number): number => (Math.PI * (index - halfTurn)) / halfTurn;
    this.halfTurn = halfTurn;
    this.cosines = Float64Array.from({ length: count }, (_, index) => Math.cos(angleAt(index)));
    this.sines = Float64Array.from({ length: count }, (_, index) => Math.sin(angleAt(index)));
    // The two ends are one point, and must agree to the last bit, or a minimum there is missed.
    this.sines[0] = this.sines[count - 1] = 0;
    this.distances = new Float64Array(count);
    this.slopes = new Float64Array(count);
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
    const { halfTurn, cosines, distances, slopes, trial } = this;
    const shortfall = this.targetSquared + this.radius * this.radius - within * within;
    const span = 2 * this.radius * this.targetInPlane;
    if (shortfall > span) return;
    let intervals = 1;
    while (intervals < halfTurn && span * cosines[halfTurn + intervals]! > shortfall) intervals++;

    let firstOverFace = -1;
    let lastOverFace = -1;
    let anyMinimum = false;
    for (let index = halfTurn - intervals; index <= halfTurn + intervals; index++) {
      this.measureSample(probe, index);
      distances[index] = trial.distance;
      slopes[index] = trial.slope;
      // Ends a third of a turn either way make the widest triangle.
      if (probe.overFace && 3 * Math.abs(index - halfTurn) <= 2 * halfTurn) {
        if (firstOverFace < 0) firstOverFace = index;
        lastOverFace = index;
      }
      if (index === halfTurn - intervals || slopes[index - 1]! >= 0 || trial.slope < 0) continue;
      this.narrow(probe, index);
      finder.found(probe.point);
      anyMinimum = true;
    }
    const propped = props !== "none" && firstOverFace >= 0;
    if (propped || !anyMinimum)
      this.report(probe, propped ? (firstOverFace + lastOverFace) >> 1 : halfTurn, finder);
    if (propped && props === "middle-and-ends" && lastOverFace > firstOverFace) {
      this.report(probe, firstOverFace, finder);
      this.report(probe, lastOverFace, finder);
    }
  }

  private report(probe: WinkProbe, index: number, finder: Finder): void {
    this.measureSample(probe, index);
    finder.found(probe.point);
  }

  private measureSample(probe: WinkProbe, index: number): void {
    this.trial.cosine = this.cosines[index]!;
    this.trial.sine = this.sines[index]!;
    this.measureTrial(probe);
  }

  private measureTrial(probe: WinkProbe): void {
    const { trial, radius, ux, uy, uz, vx, vy, vz } = this;
    const { cosine, sine } = trial;
    const { point } = probe;
    point.x = this.x + radius * (cosine * ux + sine * vx);
    point.y = this.y + radius * (cosine * uy + sine * vy);
    point.z = this.z + radius * (cosine * uz + sine * vz);
    probe.measure();
    trial.distance = point.distance;
    trial.slope =
      cosine * (point.nx * vx + point.ny * vy + point.nz * vz) -
      sine * (point.nx * ux + point.ny * uy + point.nz * uz);
  }

  /**
   * Leaves the probe at the minimum between two samples. Past a corner the distance is a V, whose point is
   * where the two tangents cross. When they cross near the middle it is a parabola, and the slope is linear,
   * unless that guess has just failed to shrink the interval.
   */
  private narrow(probe: WinkProbe, upper: number): void {
    const { low, high, trial } = this;
    this.recall(low, upper - 1);
    this.recall(high, upper);
    let lastLength = Infinity;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const length = this.radius * Math.sqrt((high.cosine - low.cosine) ** 2 + (high.sine - low.sine) ** 2);
      const spread = high.slope - low.slope;
      const crossing = (high.slope - (high.distance - low.distance) / length) / spread;
      const parabolic = Math.abs(crossing - 0.5) < 0.12 && length < 0.7 * lastLength;
      const share = parabolic ? -low.slope / spread : Math.max(0.05, Math.min(0.95, crossing));
      lastLength = length;
      const cosine = low.cosine + share * (high.cosine - low.cosine);
      const sine = low.sine + share * (high.sine - low.sine);
      const scale = 1 / Math.sqrt(cosine * cosine + sine * sine);
      trial.cosine = cosine * scale;
      trial.sine = sine * scale;
      this.measureTrial(probe);
      if (Math.abs(trial.slope) < LEVEL_SLOPE || length < 1e-6) return;
      const end = trial.slope < 0 ? low : high;
      end.cosine = trial.cosine;
      end.sine = trial.sine;
      end.distance = trial.distance;
      end.slope = trial.slope;
    }
  }

  private recall(sample: Sample, index: number): void {
    sample.cosine = this.cosines[index]!;
    sample.sine = this.sines[index]!;
    sample.distance = this.distances[index]!;
    sample.slope = this.slopes[index]!;
  }
}
