import type { Body } from "./body.ts";
import { Pair, type Material } from "./pair.ts";
import { NEAR, type Resolution } from "./resolution.ts";
import { EDGE_RADIUS, Ring, WinkProbe, type Props } from "./ring.ts";

/** The sine of the angle within which two faces may lie on each other, and need more than one point. */
const PARALLEL = 0.04;
/** Metres. Rims are searched this far out; beyond it, it is enough to know that they are further. */
const SEARCH_RANGE = 2e-3;

/** An overlap, as a share of half the thickness, that no shot causes. */
const ENTANGLED = 0.6;

/**
 * Where rims overlap by less than this share of the smaller radius, a wink rocks from one of their two crossings to the
 * other, at a tilt at which only one is nearest. Both are tracked, and they can lie between two of the usual samples.
 */
const SLIVER = 0.45;
/** The sine of the angle between the faces within which that matters. */
const SLIVER_TILT = 0.3;

/** Scratch space, sampled every 30°, and every 12° for such rims. */
const usualRing = new Ring(6);
const fineRing = new Ring(15);

/** Two winks. Being convex, they touch at one point, unless face lies on face. */
export class WinkPair extends Pair {
  declare private readonly partner: Body;
  declare private readonly probe: WinkProbe;
  private ring = usualRing;

  constructor(body: Body, other: Body, material: Material, resolution: Resolution) {
    super(body, other, material, resolution);
    this.partner = other;
    this.probe = new WinkProbe(other);
  }

  protected override findContacts(): void {
    const { body, partner } = this;
    const cosine = body.ax * partner.ax + body.ay * partner.ay + body.az * partner.az;
    const sine = Math.sqrt(Math.max(0, 1 - cosine * cosine));
    this.wedge = Math.max(sine, PARALLEL);
    this.tube = EDGE_RADIUS;
    const overPartner = Math.abs(heightOver(partner, body)) - partner.halfThickness - body.extent(cosine);
    const overBody = Math.abs(heightOver(body, partner)) - body.halfThickness - partner.extent(cosine);
    const apart = Math.max(overPartner, overBody);
    if (apart > NEAR) {
      this.distance = apart;
      return;
    }
    const parallel = sine < PARALLEL;
    if (!parallel && apart > -2 * EDGE_RADIUS) {
      if (overPartner > overBody ? this.rimOnFace(body, partner) : this.rimOnFace(partner, body)) return;
    }
    this.distance = SEARCH_RANGE;
    const small = body.radius <= partner.radius ? body : partner;
    const large = small === body ? partner : body;
    const apartSquared = (small.x - large.x) ** 2 + (small.y - large.y) ** 2 + (small.z - large.z) ** 2;
    const overlapping = sine < SLIVER_TILT && apart > -(body.radius * sine + body.halfThickness);
    const sliver = overlapping && apartSquared > (large.radius + (1 - SLIVER) * small.radius) ** 2;
    this.ring = sliver ? fineRing : usualRing;
    this.searchRims(small, large, cosine, parallel || sliver ? "middle-and-ends" : "none");
    this.searchRims(large, small, cosine, parallel ? "middle" : "none");
    if (this.distance < 0) this.checkDeepOverlap(small, large, parallel);
  }

  /** Rims can miss a deep overlap: level with each other they only graze the faces, and concentric, the sides. */
  private checkDeepOverlap(small: Body, large: Body, parallel: boolean): void {
    if (this.distance < -EDGE_RADIUS) this.searchRing(small, 0, large, "none");
    const depth = small.halfThickness + large.halfThickness - Math.abs(heightOver(large, small));
    const apartSquared = (small.x - large.x) ** 2 + (small.y - large.y) ** 2 + (small.z - large.z) ** 2;
    const sunk = parallel && depth > EDGE_RADIUS && apartSquared < large.radius ** 2;
    if (sunk) this.distance = Math.min(this.distance, -depth);
    if (sunk || this.distance < -ENTANGLED * small.halfThickness) this.disentangle();
  }

  /** In winks that were put inside each other, the nearest surfaces face every way. Part them along one axis instead. */
  private disentangle(): void {
    const { body, partner } = this;
    const height = heightOver(partner, body);
    const side = Math.abs(height) > EDGE_RADIUS ? Math.sign(height) : partner.az > 0 ? -1 : 1;
    for (const contact of this.contacts) {
      contact.nx = side * partner.ax;
      contact.ny = side * partner.ay;
      contact.nz = side * partner.az;
      if (contact.gap < 0) contact.gap = this.distance;
    }
  }

  /** The usual case, in closed form: the point of a rim that is nearest to the plane of a face lies over that face. */
  private rimOnFace(rim: Body, face: Body): boolean {
    const { probe } = this;
    const side = heightOver(face, rim) >= 0 ? 1 : -1;
    const cosine = side * (rim.ax * face.ax + rim.ay * face.ay + rim.az * face.az);
    // Edge-on, both rims are close to the face.
    if (Math.abs(cosine) < PARALLEL) return false;
    const outward = (rim.radius - EDGE_RADIUS) / this.wedge;
    const axial = outward * cosine - Math.sign(cosine) * (rim.halfThickness - EDGE_RADIUS);
    probe.body = face;
    probe.point.x = rim.x + axial * rim.ax - outward * side * face.ax;
    probe.point.y = rim.y + axial * rim.ay - outward * side * face.ay;
    probe.point.z = rim.z + axial * rim.az - outward * side * face.az;
    probe.measure();
    if (!probe.overFace) return false;
    this.ringOnBody = rim === this.body;
    this.found(probe.point);
    return true;
  }

  private searchRims(rim: Body, solid: Body, cosine: number, props: Props): void {
    const height = heightOver(rim, solid);
    const offset = rim.halfThickness - EDGE_RADIUS;
    for (let side = -1; side <= 1; side += 2) {
      // A rim can be nearest only if some of the other wink lies on its side of the middle plane.
      if (side * height + solid.extent(cosine) >= 0) this.searchRing(rim, side * offset, solid, props);
    }
  }

  private searchRing(rim: Body, offset: number, solid: Body, props: Props): void {
    const { ring } = this;
    this.probe.body = solid;
    this.ringOnBody = rim === this.body;
    ring.radius = rim.radius - EDGE_RADIUS;
    ring.place(rim, offset, solid);
    ring.search(this.probe, solid.reach + SEARCH_RANGE + EDGE_RADIUS, props, this);
  }
}

/** How far one wink's centre lies along another's axis. */
function heightOver(base: Body, body: Body): number {
  return (body.x - base.x) * base.ax + (body.y - base.y) * base.ay + (body.z - base.z) * base.az;
}
