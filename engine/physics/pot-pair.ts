import { outerRadiusAt, rimCentreHeight, type Pot } from "../pot.ts";
import type { Body } from "./body.ts";
import { Pair, type Material } from "./pair.ts";
import { WallProbe, WinkProbe, type Probe } from "./probe.ts";
import { NEAR, type Resolution } from "./resolution.ts";
import { Ring } from "./ring.ts";
import { Underside } from "./underside.ts";

/** Metres. The pot's rim is searched this far out; beyond it, it is enough to know that it is further. */
const SEARCH_RANGE = 3e-3;
/** The sine of the lean within which a wink may lie on the rim or the floor, and needs more than one point. */
const LEVEL = 0.06;
/** Points of the underside's rim, in radii down and across its slope. The first is the lowest. */
const FLOOR_POINTS = [
  { down: 1, across: 0 },
  { down: Math.SQRT1_2, across: Math.SQRT1_2 },
  { down: Math.SQRT1_2, across: -Math.SQRT1_2 },
  { down: -1 / 2, across: Math.sqrt(3) / 2 },
  { down: -1 / 2, across: -Math.sqrt(3) / 2 },
  { down: -1, across: 0 },
];

/** Scratch space: a wink's rim is sampled every 30°, or 15° where it can touch the wall twice, and the pot's every 7.5°. */
const outsideRing = new Ring(6);
const insideRing = new Ring(12);
const potRing = new Ring(24);
const POT_AXIS = { x: 0, y: 0, z: 0, ax: 0, ay: 0, az: 1 };

/** A wink and the pot, which is fixed: its rim (a torus), both sides of its wall, and its floor. */
export class PotPair extends Pair {
  private readonly pot: Pot;
  private readonly winkProbe: WinkProbe;
  private readonly outside: WallProbe;
  private readonly inside: WallProbe;
  private readonly underside: Underside;
  /** Whether the wink reaches over the rim, and so may have points on both sides of the wall. */
  private straddling = false;

  constructor(body: Body, pot: Pot, material: Material, resolution: Resolution) {
    super(body, null, material, resolution);
    this.pot = pot;
    this.winkProbe = new WinkProbe(body);
    this.outside = new WallProbe(pot, 1);
    this.inside = new WallProbe(pot, -1);
    this.underside = new Underside(body);
  }

  override found(probe: Probe): void {
    const offWall =
      probe.z > rimCentreHeight(this.pot) || (this.straddling && probe.distance < -this.pot.wall / 2);
    if (probe === this.winkProbe || !offWall) super.found(probe);
  }

  protected override findContacts(): void {
    const { body, pot } = this;
    const lean = Math.sqrt(body.ax * body.ax + body.ay * body.ay);
    const extent = body.extent(body.az);
    const out = Math.sqrt(body.x * body.x + body.y * body.y);
    const within = out < outerRadiusAt(pot, body.z) - pot.wall / 2;
    this.wedge = Math.max(lean, LEVEL / 2);
    this.searchRim(out, lean < LEVEL);
    if (body.z - extent > rimCentreHeight(pot)) return;
    this.straddling = body.z + extent > rimCentreHeight(pot);
    if (within || this.straddling) this.searchWall(this.inside, insideRing);
    if (!within || this.straddling) this.searchWall(this.outside, outsideRing);
    if (within) this.addFloor(lean < LEVEL ? FLOOR_POINTS.length : 1);
  }

  private searchRim(out: number, level: boolean): void {
    const { body, pot } = this;
    this.tube = pot.wall / 2;
    potRing.radius = pot.topRadius - this.tube;
    const height = rimCentreHeight(pot);
    const apart = Math.sqrt((out - potRing.radius) ** 2 + (body.z - height) ** 2) - body.reach - this.tube;
    this.distance = Math.max(apart, SEARCH_RANGE);
    if (apart > SEARCH_RANGE) return;
    this.ringOnBody = false;
    potRing.place(POT_AXIS, height, body);
    potRing.search(
      this.winkProbe,
      body.reach + this.tube + SEARCH_RANGE,
      level ? "middle-and-ends" : "none",
      this,
    );
  }

  private searchWall(wall: WallProbe, winkRing: Ring): void {
    const { body } = this;
    this.tube = 0;
    this.ringOnBody = true;
    winkRing.radius = body.radius;
    for (let side = -1; side <= 1; side += 2) {
      winkRing.place(body, side * body.halfThickness, POT_AXIS);
      winkRing.search(wall, Infinity, "none", this);
    }
  }

  private addFloor(points: number): void {
    this.underside.update();
    for (let index = 0; index < points; index++) {
      const { down, across } = FLOOR_POINTS[index]!;
      const contact = this.newContact();
      this.underside.place(contact, down, across, this.pot.wall);
      contact.nx = contact.ny = 0;
      contact.nz = 1;
      this.distance = Math.min(this.distance, contact.gap);
      if (contact.gap >= NEAR) this.count--;
    }
  }
}
