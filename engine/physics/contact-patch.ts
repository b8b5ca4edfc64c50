import { GRAVITY } from "../constants.ts";
import { DEGREE } from "../units.ts";
import { BounceSteps, HARD_BOUNCE } from "./bounce.ts";
import type { Body } from "./body.ts";
import type { ContactList, Wrench } from "./contact.ts";
import { FeltContact, type Felt } from "./felt.ts";
import { NEAR, timeToCover, TOUCH, type Resolution } from "./resolution.ts";
import { FlatSlide } from "./slide.ts";
import { Underside } from "./underside.ts";

/**
 * The bed of springs under a face, as three points (Gauss–Radau quadrature). One is the lowest point of
 * the rim, so no edge can slip through. The shares and the other two places follow from matching the bed's
 * stiffness KA, its centre, and its tilt stiffness KA·r²/4 about both diameters. A disc's mass is spread
 * as that stiffness is, so a push at one point barely moves the other two, and they solve in one pass.
 */
const POINTS = [
  { down: 1, across: 0, share: 1 / 5 },
  { down: -1 / 4, across: Math.sqrt(5) / 4, share: 2 / 5 },
  { down: -1 / 4, across: -Math.sqrt(5) / 4, share: 2 / 5 },
];

/**
 * Extra points on the rim, by degrees from its lowest point. The last two are needed only under a load at the very
 * edge. They are soft enough to change the wink's depth by only a fraction of a micrometre.
 */
const RIM_POINTS = [60, -60, 20, -20].map((degrees) => ({
  down: Math.cos(degrees * DEGREE),
  across: Math.sin(degrees * DEGREE),
  share: 1 / 20,
}));
const USUAL_RIM_POINTS = 2;
/** The cosines of the least and the greatest turn of the lowest point, in one step, that count as a swing from side to side. */
const SWING = { least: 0.8, greatest: -0.9 };

/** m/s. A point that could stop this much short of the felt is left out of a step. */
const OUT_OF_PLAY = 0.2;
/** In a step a wink may spin about its axis, or its lowest point run round the rim, this many times as far as it may tilt. */
const SPIN_ALLOWANCE = 4;
const WOBBLE_ALLOWANCE = 6;
/** A wink lies flat once its points are this near their resting depth (metres), and too slow to hop further (m/s). */
const FLAT_GAP = 2e-6;
const FLAT_CLOSING = 0.006;
/** The share of its radius and of its friction that a wink must have to spare, to be left asleep under a load. */
const HOLDING_MARGIN = 0.1;
/** The share of the felt's thickness at which a point is stopped. */
const BACKING = 0.9;
/** Metres of lift by which the energy may waver from step to step. */
const ENERGY_SLACK = 40e-6;
/** The shortest step of a wink that swings through level lets its far rim fall this many times the slack. */
const FAR_RIM_SLACKS = 2;

/** A wink's contact with the felt: a bounce, resolved in fine steps, or a steady load, in long ones. */
export class ContactPatch {
  declare readonly underside: Underside;
  /** Whether a bounce is in progress. */
  bouncing = false;
  /** The closing speed of a bounce that begins with this step, or 0. */
  impactSpeed = 0;
  /** How many of the points bear gently on the felt. */
  bearing = 0;
  /** Whether it lies flat and alone, so that `slide` stands in for the points. */
  sliding = false;
  declare readonly slide: FlatSlide;

  declare private readonly body: Body;
  declare private readonly felt: Felt;
  declare private readonly resolution: Resolution;
  declare private readonly points: FeltContact[];
  private rimPoints: FeltContact[] | null = null;
  /** The point in the middle of such a swing, and the way that the wink sloped when it last stood on its rim points. */
  private swingPoint: FeltContact | null = null;
  private lastDownX = 1;
  private lastDownY = 0;
  private readonly friction: number = 0;
  private near = false;
  private wasInPlay = false;
  /** Long steps can leave a wink a little too deep. A bounce starts from there, so that it gives back no work that was never done. */
  private dent = 0;
  private hard = false;
  private energyLimit = Infinity;
  declare private readonly bounceSteps: BounceSteps;
  /** A bound on how fast any point of the free wink gains downward speed. */
  private acceleration = 0;

  constructor(body: Body, felt: Felt, friction: number, resolution: Resolution) {
    this.body = body;
    this.felt = felt;
    this.friction = friction;
    this.resolution = resolution;
    this.underside = new Underside(body);
    this.slide = new FlatSlide(body, felt.restingDepth, friction, resolution);
    this.bounceSteps = new BounceSteps(body, felt, resolution);
    this.points = POINTS.map((place) => new FeltContact(body, felt, friction, place));
  }

  /** Call instead of `longestStep` while something else keeps the wink off the felt. */
  lift(): void {
    this.bouncing = this.sliding = this.near = false;
    this.impactSpeed = this.bearing = 0;
  }

  /** Looks at the start of a step. `alone` says that no other body is near enough to push this one. */
  longestStep(alone: boolean): number {
    const { body, resolution } = this;
    if (this.sliding && alone) return this.slide.longestStep();
    const wasBouncing = this.bouncing && !this.bounceSteps.hasLastedTooLong();
    this.lift();
    this.near = body.z - body.reach < NEAR;
    if (!this.near) return timeToCover(body.z - body.reach, -body.vz, GRAVITY);

    const tiltRate = body.tilting;
    const turnRate = tiltRate + (1 + body.axialExcess) * Math.abs(body.twistRate());
    // Turning about the vertical moves no point up or down.
    const levelRate = Math.sqrt(body.wx ** 2 + body.wy ** 2) + body.axialExcess * Math.abs(body.twistRate());
    this.acceleration = GRAVITY + body.reach * Math.min(tiltRate, levelRate) * turnRate;
    // On top of a pile, the felt matters only if the rim could reach it in a step.
    if (!alone) {
      const reachable =
        (Math.abs(body.vz) + tiltRate * body.reach + GRAVITY * resolution.step) * resolution.step;
      this.near = body.z - body.extent(body.az) < reachable + NEAR;
      if (!this.near) return resolution.step;
    }
    const longest = this.pointsStep(wasBouncing, alone);
    if (this.bouncing) {
      // Felt that stiffens allows a slow point long steps, in which a swerving rim could sink far into it unresisted.
      const turning =
        this.hard || !this.felt.isLinear ? resolution.swerve / this.acceleration : resolution.turn / tiltRate;
      return Math.min(longest, resolution.step, turning);
    }
    if (this.bearing === 0) return this.clearOfFarRim(longest);
    if (alone && this.bearing === POINTS.length && this.liesFlat()) {
      this.sliding = true;
      this.slide.begin();
      return this.slide.longestStep();
    }
    const wobbleRate = this.underside.wobbleRate();
    const wobbling = alone && wobbleRate * resolution.step > resolution.turn;
    const steady = Math.min(
      longest,
      wobbling ? resolution.shortStep : Infinity,
      (WOBBLE_ALLOWANCE * resolution.turn) / wobbleRate,
    );
    return Math.min(steady, resolution.turn / Math.max(tiltRate, turnRate / SPIN_ALLOWANCE));
  }

  /** Adds the points that may push in this step. The body is at the middle of the step. */
  addContacts(contacts: ContactList, duration: number, alone: boolean): void {
    const inPlay = this.near && !this.sliding && (this.bouncing || this.bearing > 0 || !alone);
    if (!inPlay && !this.wasInPlay) return;
    this.wasInPlay = inPlay;
    if (inPlay) this.locate();
    this.bounceSteps.elapsed += duration;
    for (let index = 0; index < POINTS.length; index++) {
      const point = this.points[index]!;
      if (inPlay && this.begin(point, duration)) contacts.add(point);
      else point.unload();
    }
    if (!alone && !this.bouncing && this.bearing === POINTS.length) this.addRimPoints(contacts, duration);
    else if (this.rimPoints !== null) {
      for (const point of this.rimPoints) point.unload();
      this.swingPoint?.unload();
    }
  }

  /** Whether the felt has yet to push the wink back out of a dent. */
  isDented(): boolean {
    if (this.bouncing) return true;
    const { gap, load, share } = this.points[0]!;
    return this.bearing > 0 && !this.sliding && -gap > this.felt.depthUnder(load / share) + TOUCH;
  }

  /**
   * Call after each step. Long steps follow a fast roll only roughly, and where little resists it their errors could
   * add up to a gain of energy. So between bounces a lone wink may never have more than the least that it has had.
   */
  limitEnergy(alone: boolean): void {
    const { body } = this;
    if (!alone || this.bouncing || this.sliding) this.energyLimit = Infinity;
    else if (this.bearing > 0) {
      const kinetic = body.kineticEnergy();
      const energy = kinetic + body.mass * GRAVITY * body.z;
      if (energy > this.energyLimit)
        body.scaleMotion(Math.sqrt(Math.max(0, 1 - (energy - this.energyLimit) / kinetic)));
      const stored = this.felt.work(-this.points[0]!.gap, 1);
      this.energyLimit = Math.min(this.energyLimit, energy + stored + body.mass * GRAVITY * ENERGY_SLACK);
    }
  }

  /**
   * Whether the felt would surely hold a flat wink still against a load: the pressure's centre stays inside the face,
   * and friction can supply the force and the twist about that centre, with only the nearest part of the face gripping.
   */
  holds({ forceX, forceY, forceZ, momentX, momentY, momentZ }: Wrench): boolean {
    const { mass, radius, halfThickness } = this.body;
    const pressing = mass * GRAVITY - forceZ;
    if (pressing <= 0) return false;
    const x = (momentY + halfThickness * forceX) / pressing;
    const y = (halfThickness * forceY - momentX) / pressing;
    const margin = radius - Math.sqrt(x * x + y * y);
    if (margin < HOLDING_MARGIN * radius) return false;
    const twist = (momentZ - x * forceY + y * forceX) / ((2 / 3) * margin);
    const grip = (1 - HOLDING_MARGIN) * this.friction * pressing;
    return forceX * forceX + forceY * forceY + twist * twist < grip * grip;
  }

  /** The longest step that every point allows. Finds out whether a bounce goes on, or begins. */
  private pointsStep(wasBouncing: boolean, alone: boolean): number {
    if (!wasBouncing) this.dent = 0;
    this.bounceSteps.coarse = !this.hard || !alone;
    this.locate();
    const faceDown = this.points[1]!.gap < 0;
    let longest = Infinity;
    for (let index = 0; index < POINTS.length; index++) {
      const point = this.points[index]!;
      if (alone && point.gap < NEAR) point.measureSlip();
      const bounce = wasBouncing && point.gap < 0 ? this.bounceSteps.step(point, faceDown, alone) : Infinity;
      this.bouncing ||= bounce < Infinity;
      point.gentle = false;
      longest = Math.min(longest, bounce < Infinity ? bounce : this.approachStep(point));
    }
    if (wasBouncing) this.impactSpeed = 0;
    else if (this.bouncing) {
      const { gap, load, share } = this.points[0]!;
      this.dent = Math.max(0, -gap - this.felt.depthUnder(load / share));
      this.hard = this.impactSpeed > HARD_BOUNCE;
    }
    return longest;
  }

  private locate(): void {
    this.underside.update();
    for (let index = 0; index < POINTS.length; index++) {
      const point = this.points[index]!;
      this.underside.place(point, point.down, point.across, -this.dent);
      point.measureClosing();
    }
  }

  private begin(point: FeltContact, duration: number): boolean {
    if (point.gap > (Math.abs(point.closing) + OUT_OF_PLAY) * duration) return false;
    const bend = point.down === 1 ? this.underside.bend(duration) : 0;
    if (this.bouncing) point.beginBounce(duration, bend);
    else if (point.gentle) point.beginBearing(duration, point.gap / duration, bend);
    else point.beginBearing(duration, (2 * (point.gap + this.resolution.slack)) / duration, 0);
    // A steady load meets a spring that does not stiffen, and a bounce in a dent has less felt under it than it counts on.
    const room = BACKING * this.felt.thickness + point.gap - this.dent;
    point.fastestIn =
      this.bouncing && this.dent < FLAT_GAP ? Infinity : Math.max(0, room / duration) - Math.max(0, bend);
    point.reversing = !this.bouncing && point.gentle && 2 * bend > this.resolution.gentleSpeed;
    return true;
  }

  /** A gentle point is caught within a long step. Any other ends the step as it arrives, and starts a bounce. */
  private approachStep(point: FeltContact): number {
    const { resolution, acceleration } = this;
    const { closing } = point;
    const gap = Math.max(0, point.gap);
    point.gentle = closing * closing + 2 * acceleration * gap < resolution.gentleSpeed ** 2;
    if (point.gentle) {
      this.bearing++;
      const braking = closing > 0 ? (2 * (gap + resolution.slack)) / closing : Infinity;
      return Math.min(resolution.step, braking, (2 * resolution.gentleSpeed) / acceleration);
    }
    const arrival = timeToCover(gap, closing, acceleration);
    if (arrival > this.bounceSteps.longestEntry) return arrival;
    const fine = this.bounceSteps.entryStep(point);
    if (arrival < fine && closing > 0) {
      this.bouncing = true;
      this.impactSpeed = Math.max(this.impactSpeed, closing);
      this.bounceSteps.restart(this.impactSpeed);
    }
    return Math.max(arrival, fine);
  }

  /** In the air, another part of the rim may swing down ahead of the lowest point: shorten the step until none does. */
  private clearOfFarRim(longest: number): number {
    const { body, acceleration } = this;
    const swingX = body.wy * body.az - body.wz * body.ay;
    const swingY = body.wz * body.ax - body.wx * body.az;
    const swingZ = body.wx * body.ay - body.wy * body.ax;
    const rimSpeed = Math.abs(body.vz) + body.tilting * body.reach;
    const shortest = Math.min(
      this.resolution.phase / this.felt.frequencyAt(Math.max(rimSpeed, this.resolution.gentleSpeed)),
      (FAR_RIM_SLACKS * this.resolution.slack) / rimSpeed,
    );
    const floor = Math.min(0, this.points[0]!.gap) - this.resolution.slack;
    let time = longest;
    for (; time > shortest; time *= 0.7) {
      const slope = Math.sqrt((body.ax + swingX * time) ** 2 + (body.ay + swingY * time) ** 2);
      const extent = body.radius * slope + body.halfThickness * Math.abs(body.az + swingZ * time);
      if (body.z + (body.vz - (acceleration * time) / 2) * time - extent > floor) break;
    }
    return time;
  }

  /** Whether the wink has stopped bouncing and wobbling, and lies at about its resting depth all over. */
  private liesFlat(): boolean {
    const { restingDepth } = this.felt;
    const allowed = FLAT_GAP + Math.min(2 * restingDepth, ENERGY_SLACK);
    for (const { gap, closing } of this.points) {
      if (Math.abs(gap + restingDepth) > allowed || Math.abs(closing) > FLAT_CLOSING) return false;
    }
    return true;
  }

  /** A flat wink that another presses near its rim would rock on the narrow base of three points, so it stands on more. */
  private addRimPoints(contacts: ContactList, duration: number): void {
    const { body, felt, friction, points } = this;
    this.rimPoints ??= RIM_POINTS.map((place) => new FeltContact(body, felt, friction, place));
    const tipping = points[1]!.load === 0 || points[2]!.load === 0;
    for (let index = 0; index < RIM_POINTS.length; index++) {
      const point = this.rimPoints[index]!;
      if (index >= USUAL_RIM_POINTS && !tipping) {
        point.unload();
        continue;
      }
      this.underside.place(point, point.down, point.across, 0);
      point.beginBearing(duration, point.gap / duration, 0);
      contacts.add(point);
    }
    this.catchSwing(contacts, duration, tipping);
  }

  /**
   * A load at the very edge that falls between two rim points tips the wink towards it and past it, and in the next
   * step back again, without end. A real rim bears it from directly beneath, which is half way between the two slopes.
   */
  private catchSwing(contacts: ContactList, duration: number, tipping: boolean): void {
    const { downX, downY } = this.underside;
    const cosine = downX * this.lastDownX + downY * this.lastDownY;
    const sine = downX * this.lastDownY - downY * this.lastDownX;
    this.lastDownX = downX;
    this.lastDownY = downY;
    if (!tipping || cosine > SWING.least || cosine < SWING.greatest) return this.swingPoint?.unload();
    const point = (this.swingPoint ??= new FeltContact(this.body, this.felt, this.friction, POINTS[0]!));
    const scale = 1 / Math.sqrt(2 + 2 * cosine);
    this.underside.place(point, (1 + cosine) * scale, sine * scale, 0);
    point.beginBearing(duration, point.gap / duration, 0);
    contacts.add(point);
  }
}
