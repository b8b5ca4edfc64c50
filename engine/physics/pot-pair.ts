import { GRAVITY } from "../constants.ts";
import { outerRadiusAt, rimCentreHeight, type Pot } from "../pot.ts";
import type { Wink } from "../wink.ts";
import { Body } from "./body.ts";
import type { ContactList } from "./contact.ts";
import { Pair, STRIKE_DEPTH, type Material } from "./pair.ts";
import { PotWall } from "./pot-wall.ts";
import { NEAR, timeToCover, TOUCH, type Resolution } from "./resolution.ts";
import { Ring, WinkProbe, type SurfacePoint } from "./ring.ts";
import { Underside } from "./underside.ts";

/** Metres. The pot's rim is searched this far out; beyond it, it is enough to know that it is further. */
const SEARCH_RANGE = 3e-3;
/** The sine of the lean within which a wink may lie on the rim or the floor, and needs more than one point. */
const LEVEL = 0.06;
/** Points of the underside's rim, in radii down and across its slope. The first is the lowest. */
const FLOOR_POINTS = [
  { down: 1, across: 0 },
  { down: -1 / 2, across: Math.sqrt(3) / 2 },
  { down: -1 / 2, across: -Math.sqrt(3) / 2 },
  { down: -1, across: 0 },
  { down: Math.SQRT1_2, across: Math.SQRT1_2 },
  { down: Math.SQRT1_2, across: -Math.SQRT1_2 },
];
/** The last two bear a load near the edge, and only once the sine of the lean is below this. */
const LYING = 0.004;

/** Seconds: the furthest that a free flight is followed between two looks, and in all. */
const LONGEST_LOOK = 0.01;
const LONGEST_FLIGHT = 0.05;
/** Seconds by which a step passes the moment of falling through the mouth, so that the wink does get there. */
const PAST_MOUTH = 1e-5;
const MOST_ROUNDS = 16;

/** Scratch space: the pot's rim is sampled every 7.5°. */
const potRing = new Ring(24);
const POT_AXIS = { x: 0, y: 0, z: 0, ax: 0, ay: 0, az: 1 };

/** A wink and the pot, which is fixed: its rim (a torus), both sides of its wall, and its floor. */
export class PotPair extends Pair {
  private readonly pot: Pot;
  declare private readonly winkProbe: WinkProbe;
  private readonly outside: PotWall;
  private readonly inside: PotWall;
  declare private readonly underside: Underside;
  /** Whether the wink reaches over the rim, and so may have points on both sides of the wall. */
  private straddling = false;
  /** How far beyond a touch the rounded rim stands out from the wall. Only a thick, widely flared pot has any. */
  private readonly rimBulge: number = 0;
  /** A copy of the wink, which is flown ahead of it. */
  declare private readonly scout: Body;
  /** Whether this step is one that `freeFlight` found. */
  private flying = false;

  constructor(body: Body, wink: Wink, pot: Pot, material: Material, resolution: Resolution) {
    super(body, null, material, resolution);
    this.pot = pot;
    this.winkProbe = new WinkProbe(body);
    this.outside = new PotWall(pot, 1);
    this.inside = new PotWall(pot, -1);
    const slope = 2 * this.inside.flare * rimCentreHeight(pot);
    this.rimBulge = Math.max(0, (pot.wall / 2) * (1 - 1 / Math.sqrt(1 + slope * slope)) - TOUCH);
    this.underside = new Underside(body);
    this.scout = new Body(wink, body.pose());
  }

  /**
   * How long a wink that nothing else touches will fly before it meets the wall or the floor, up to `limit`; 0 if
   * that cannot be told. The next step must then be of that length.
   *
   * Each point's gap has a second derivative of at most a, so between two looks t apart the least gap dips no more
   * than a·t²/8 below the line that joins them. Looks can therefore be far longer than steps, which are blind.
   */
  freeFlight(limit: number, drag: number): number {
    const { body, pot } = this;
    const { slack } = this.resolution;
    if (!this.isParting()) return 0;
    const wall = this.isWithin() ? this.inside : this.outside;
    let clear = this.clearanceAt(0, wall, drag);
    // The wall is taken to go on above the rim, where being at it or through it says nothing.
    if (clear < TOUCH && clear < this.gap - TOUCH - slack) return 0;

    const toMouth =
      body.z > pot.height ? timeToCover(body.z - pot.height, -body.vz, GRAVITY) + PAST_MOUTH : Infinity;
    const end = Math.min(limit, toMouth, LONGEST_FLIGHT);
    const tiltRate = body.tiltRate();
    const turning = body.reach * tiltRate * (tiltRate + (1 + body.axialExcess) * Math.abs(body.twistRate()));
    const fastest = body.speed() + tiltRate * body.reach + GRAVITY * end;
    const curving = 2 * wall.flare + (wall === this.outside ? 1 / pot.baseRadius : 0);
    const acceleration = turning + curving * fastest * fastest + GRAVITY;
    let time = 0;
    while (time < end) {
      const dip = Math.max(0, clear) / 4 + 2 * slack;
      const next = Math.min(end, time + Math.min(LONGEST_LOOK, Math.sqrt((8 * dip) / acceleration)));
      const clearNext = this.clearanceAt(next, wall, drag);
      if (clearNext < 0) {
        time = this.arrivalBetween(time, clear, next, clearNext, wall, drag);
        break;
      }
      time = next;
      clear = clearNext;
    }
    this.flying = time > 0;
    return time;
  }

  override addContacts(contacts: ContactList, duration: number, slop: number): void {
    if (!this.flying) return super.addContacts(contacts, duration, slop);
    this.flying = false;
    this.count = 0;
    this.arriving = true;
  }

  override found(point: SurfacePoint): void {
    const offWall =
      point.z > rimCentreHeight(this.pot) || (this.straddling && point.distance < -this.pot.wall / 2);
    if (point !== this.winkProbe.point && offWall) return;
    super.found(point);
    if (point.distance >= NEAR) return;
    // A face that swings flat against the wall brings its far edge in, just as on the floor.
    const facing = point.nx * this.body.ax + point.ny * this.body.ay + point.nz * this.body.az;
    this.wedge = Math.min(this.wedge, Math.sqrt(Math.max(LEVEL * LEVEL, 1 - facing * facing)));
  }

  protected override findContacts(): void {
    const { body, pot } = this;
    const lean = Math.sqrt(body.ax * body.ax + body.ay * body.ay);
    const extent = body.radius * lean + body.halfThickness * Math.abs(body.az);
    const rimHeight = rimCentreHeight(pot);
    const within = this.isWithin();
    this.wedge = Math.max(lean, LEVEL / 2);
    this.straddling = body.z + extent > rimHeight;
    this.tube = 0;
    this.ringOnBody = true;
    const wall = within ? this.inside : this.outside;
    wall.measure(body, this);
    if (within) this.addFloor(body.z - extent - pot.wall, lean);
    const reachesRim = body.z + extent > rimHeight - NEAR - pot.wall;
    const clear = wall.gap - (reachesRim ? this.rimBulge : 0);
    this.room = this.count > 0 && within ? clear : 0;
    // The rim lies behind the wall, if that is taken to go on upward.
    if (!reachesRim || clear >= (body.z - extent < rimHeight ? NEAR : SEARCH_RANGE)) {
      this.distance = Math.min(this.distance, clear);
      return;
    }
    if (this.straddling && body.z - extent < rimHeight)
      (within ? this.outside : this.inside).measure(body, this);
    this.searchRim(lean < LEVEL);
  }

  private isWithin(): boolean {
    const { body, pot } = this;
    return body.x * body.x + body.y * body.y < (outerRadiusAt(pot, body.z) - pot.wall / 2) ** 2;
  }

  /** Whether every point that touches, or all but touches, is on its way out. */
  private isParting(): boolean {
    for (let index = 0; index < this.count; index++) {
      const { gap, closing } = this.contacts[index]!;
      if (gap < 2 * TOUCH && closing > -this.resolution.gentleSpeed / 4) return false;
    }
    return true;
  }

  /** How much further the wink could go before it bouncing, if it flew free for one step of this length. */
  private clearanceAt(time: number, wall: PotWall, drag: number): number {
    const { body, scout } = this;
    scout.copy(body);
    if (drag > 0) scout.applyDrag(drag, time);
    scout.vx = (body.vx + scout.vx) / 2;
    scout.vy = (body.vy + scout.vy) / 2;
    scout.vz = (body.vz + scout.vz - GRAVITY * time) / 2;
    scout.drift(time);
    wall.measure(scout, null);
    const { pot } = this;
    const extent = scout.extent(scout.az);
    const overFloor = wall === this.inside ? scout.z - extent - pot.wall : Infinity;
    const bulge = scout.z + extent > pot.height - 2 * pot.wall ? this.rimBulge : 0;
    return Math.min(wall.gap - bulge, overFloor) - TOUCH + STRIKE_DEPTH * this.resolution.slack;
  }

  /** False position, with the Illinois rule. A wink that has only just left the surface is found by halving. */
  private arrivalBetween(
    early: number,
    above: number,
    late: number,
    below: number,
    wall: PotWall,
    drag: number,
  ): number {
    const { slack } = this.resolution;
    let lastMoved = 0;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const leaving = early === 0 && above < TOUCH;
      if (leaving && round === 3) break;
      const time = early + (late - early) * (leaving ? 0.5 : above / (above - below));
      const clear = this.clearanceAt(time, wall, drag);
      if (Math.abs(clear) < 0.9 * STRIKE_DEPTH * slack) return time;
      if (clear > 0) {
        early = time;
        above = clear;
        if (lastMoved > 0) below /= 2;
      } else {
        late = time;
        below = clear;
        if (lastMoved < 0) above /= 2;
      }
      lastMoved = Math.sign(clear);
    }
    return early;
  }

  private searchRim(level: boolean): void {
    const { body, pot } = this;
    this.tube = pot.wall / 2;
    potRing.radius = pot.topRadius - this.tube;
    const height = rimCentreHeight(pot);
    const out = Math.sqrt(body.x * body.x + body.y * body.y);
    const apart = Math.sqrt((out - potRing.radius) ** 2 + (body.z - height) ** 2) - body.reach - this.tube;
    this.distance = Math.min(this.distance, Math.max(apart, SEARCH_RANGE));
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

  private addFloor(gap: number, lean: number): void {
    if (gap >= 2 * NEAR) {
      this.distance = Math.min(this.distance, gap);
      return;
    }
    this.underside.update();
    const points = lean >= LEVEL ? 1 : FLOOR_POINTS.length - (lean < LYING ? 0 : 2);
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
