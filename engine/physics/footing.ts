import { GRAVITY } from "../constants.ts";
import type { Body } from "./body.ts";
import type { Contact } from "./contact.ts";
import { FeltContact } from "./felt-contact.ts";
import type { Felt } from "./felt.ts";
import { Outriggers } from "./outriggers.ts";
import { NEAR, timeToCover, type Resolution } from "./resolution.ts";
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

/** A blow is over when what is left of it is below this share of the gentle speed. */
const SPENT = 0.25;
/** No step of a blow is cut to less than this share, to end where a point turns round. */
const SHORTEST_TURN = 1 / 16;
const MOST_TURNING_STEPS = 6;
/** A bounce on the edge takes about 3.5·(1 + 1/e)/ω. Felt that is pressed for longer bears a steady load, such as a roll. */
const LONGEST_BLOW = 5;
/** m/s. A point that could stop this much short of the felt is left out of a step. */
const OUT_OF_PLAY = 0.2;
/** In a step a wink may spin about its axis, or its lowest point run round the rim, this many times as far as it may tilt. */
const SPIN_ALLOWANCE = 4;
const WOBBLE_ALLOWANCE = 6;
/** m/s. After a faster blow, what is left of the speed is a small difference of large ones, and needs finer steps. */
const HARD_BLOW = 0.5;
/** Metres that a sliding wink may rise or sink in one long step. */
const GLIDE_ERROR = 1e-6;

/** A wink's contact with the felt: a blow, resolved in fine steps, or a steady load, in long ones. */
export class Footing {
  readonly underside: Underside;
  /** Whether a blow is in progress. */
  struck = false;
  /** The closing speed of a blow that begins with this step, or 0. */
  impactSpeed = 0;
  /** How many of the points bear gently on the felt. */
  bearing = 0;

  private readonly body: Body;
  private readonly felt: Felt;
  private readonly resolution: Resolution;
  private readonly points: FeltContact[];
  private outriggers: Outriggers | null = null;
  private readonly friction: number = 0;
  private near = false;
  /** Long steps can leave a wink a little too deep. A blow starts from there, so that it gives back no work that was never done. */
  private dent = 0;
  private hard = false;
  /** Seconds, and steps cut short, since a point last moved in fast. */
  private blowTime = 0;
  private turningSteps = 0;
  /** A bound on how fast any point of the free wink gains downward speed. */
  private acceleration = 0;

  constructor(body: Body, felt: Felt, friction: number, resolution: Resolution) {
    this.body = body;
    this.felt = felt;
    this.friction = friction;
    this.resolution = resolution;
    this.underside = new Underside(body);
    this.points = POINTS.map((place) => new FeltContact(body, felt, friction, place));
  }

  /** Looks at the start of a step. `alone` says that no other body is near enough to push this one. */
  longestStep(alone: boolean): number {
    const { body, felt, resolution } = this;
    const wasStruck =
      this.struck && this.blowTime < (LONGEST_BLOW * (1 + 1 / felt.restitution)) / felt.frequency;
    this.struck = false;
    this.impactSpeed = this.bearing = 0;
    this.near = body.z - body.reach < NEAR;
    if (!this.near) return timeToCover(body.z - body.reach, -body.vz, GRAVITY);

    if (!wasStruck) this.dent = 0;
    this.locate();
    const tiltRate = body.tiltRate();
    const turnRate = tiltRate + (1 + body.axialExcess) * Math.abs(body.twistRate());
    // Turning about the vertical moves no point up or down.
    const levelRate = Math.sqrt(body.wx ** 2 + body.wy ** 2) + body.axialExcess * Math.abs(body.twistRate());
    this.acceleration = GRAVITY + body.reach * Math.min(tiltRate, levelRate) * turnRate;
    let longest = Infinity;
    for (const point of this.points) {
      const slipping = point.timeToStopSlipping(resolution.gentleSpeed / 10) / 2;
      const blow = wasStruck && point.gap < 0 ? this.blowStep(point, alone) : Infinity;
      if (blow < Infinity && alone) longest = Math.min(longest, Math.max(slipping, SHORTEST_TURN * blow));
      longest = Math.min(longest, blow < Infinity ? blow : this.approachStep(point));
    }
    if (wasStruck) this.impactSpeed = 0;
    else if (this.struck) {
      this.dent = this.unearnedDepth();
      this.hard = this.impactSpeed > HARD_BLOW;
    }
    longest = Math.min(longest, this.struck ? resolution.step : Infinity);
    if (this.struck && this.hard) return Math.min(longest, resolution.swerve / this.acceleration);
    if (this.struck) return Math.min(longest, resolution.turn / tiltRate);
    if (this.bearing === 0) return this.clearOfFarRim(longest);
    longest = Math.min(longest, (WOBBLE_ALLOWANCE * resolution.turn) / this.underside.wobbleRate());
    if (this.bearing === POINTS.length && alone) return this.glideStep(longest);
    return Math.min(longest, resolution.turn / Math.max(tiltRate, turnRate / SPIN_ALLOWANCE));
  }

  /** Adds the points that may push in this step. The body is at the middle of the step. */
  addContacts(contacts: Contact[], duration: number, alone: boolean): void {
    const inPlay = this.near && (this.struck || this.bearing > 0 || !alone);
    if (inPlay) this.locate();
    this.blowTime += duration;
    for (const point of this.points) {
      if (inPlay && this.begin(point, duration)) contacts.push(point);
      else point.unload();
    }
    if (!alone && !this.struck && this.bearing === POINTS.length) {
      this.outriggers ??= new Outriggers(this.body, this.felt, this.friction);
      const tipping = this.points[1]!.load === 0 || this.points[2]!.load === 0;
      this.outriggers.addContacts(contacts, this.underside, duration, tipping);
    } else this.outriggers?.unload();
  }

  private unearnedDepth(): number {
    const { gap, load, share } = this.points[0]!;
    return Math.max(0, -gap - this.felt.depthUnder(load / share));
  }

  private locate(): void {
    this.underside.update();
    for (const point of this.points) {
      this.underside.place(point, point.down, point.across, -this.dent);
      point.measureClosing();
    }
  }

  private begin(point: FeltContact, duration: number): boolean {
    if (point.gap > (Math.abs(point.closing) + OUT_OF_PLAY) * duration) return false;
    const bend = point.down === 1 ? this.underside.bend(duration) : 0;
    if (this.struck) point.beginBlow(duration, bend);
    else if (point.gentle) point.beginBearing(duration, point.gap / duration, bend);
    else point.beginBearing(duration, (2 * (point.gap + this.resolution.slack)) / duration, 0);
    return true;
  }

  /** A gentle point is caught within a long step. Any other ends the step as it arrives, and starts a blow. */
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
    const fine = Math.min(resolution.phase / this.felt.frequency, this.crushStep(point));
    const arrival = timeToCover(gap, closing, acceleration);
    if (arrival < fine && closing > 0) {
      this.struck = true;
      this.impactSpeed = Math.max(this.impactSpeed, closing);
      this.blowTime = this.turningSteps = 0;
    }
    return Math.max(arrival, fine);
  }

  /** For a point in the felt; Infinity if its part in the blow is over. */
  private blowStep(point: FeltContact, alone: boolean): number {
    const { felt, resolution } = this;
    const { closing } = point;
    const depth = -point.gap;
    const frequency = felt.frequency * Math.sqrt(felt.stiffening(depth));
    const fine = resolution.phase / frequency;
    const spring = felt.frequency * depth;
    const loading = closing > 1e-3 * felt.restitution * spring;
    const speed = Math.sqrt(closing * closing + (loading ? spring : felt.restitution * spring) ** 2);
    if (speed < SPENT * resolution.gentleSpeed) return Infinity;
    this.struck = true;
    point.gentle = false;
    if (!loading) return Math.min(fine / felt.restitution, speed / (2 * GRAVITY), this.crushStep(point));

    // The force drops where the point turns round, so end a step there: v = t·(a + ω²·v·t/4).
    // On an edge the point has more of the wink's mass behind it than its share, and is slower to turn.
    const mobility = this.points[1]!.gap < 0 ? 1 : point.share * point.nn * this.body.mass;
    const slowing = mobility * felt.force(depth) * this.body.inverseMass - GRAVITY;
    const turning =
      (2 * closing) / (slowing + Math.sqrt(slowing ** 2 + mobility * (frequency * closing) ** 2));
    const usual = Math.min(fine, this.crushStep(point));
    if (turning >= usual && closing > resolution.gentleSpeed) this.blowTime = this.turningSteps = 0;
    if (turning >= usual || !alone || this.turningSteps++ >= MOST_TURNING_STEPS) return usual;
    return Math.max(turning, SHORTEST_TURN * usual);
  }

  /** Where the felt stiffens, a step crosses only a small share of what is left of it. */
  private crushStep(point: FeltContact): number {
    const left = this.felt.thickness + Math.min(0, point.gap);
    const share = this.resolution.phase / (left < this.felt.thickness / 2 ? 4 : 2);
    return (share * Math.max(left, 1e-6 * this.felt.thickness)) / Math.abs(point.closing);
  }

  /** In the air, another part of the rim may swing down ahead of the lowest point: shorten the step until none does. */
  private clearOfFarRim(longest: number): number {
    const { body, acceleration } = this;
    const swingX = body.wy * body.az - body.wz * body.ay;
    const swingY = body.wz * body.ax - body.wx * body.az;
    const swingZ = body.wx * body.ay - body.wy * body.ax;
    const shortest = this.resolution.phase / this.felt.frequency;
    const floor = Math.min(0, this.points[0]!.gap) - this.resolution.slack;
    let time = longest;
    for (; time > shortest; time *= 0.7) {
      const slope = Math.sqrt((body.ax + swingX * time) ** 2 + (body.ay + swingY * time) ** 2);
      const extent = body.radius * slope + body.halfThickness * Math.abs(body.az + swingZ * time);
      if (body.z + (body.vz - (acceleration * time) / 2) * time - extent > floor) break;
    }
    return time;
  }

  /** A flat wink that slides without spinning feels a constant force, so one step can take it most of the way. */
  private glideStep(usual: number): number {
    const { body, resolution } = this;
    const speed = body.speed();
    const stopping = speed / (this.friction * GRAVITY);
    if (stopping < resolution.step / 100 || Math.abs(body.wz) * body.radius > speed / 20) return usual;
    if (stopping < usual) return stopping;
    let steady = Math.min(0.9 * stopping, 100 * resolution.step);
    for (const point of this.points) {
      if (point.gap > 0) return usual;
      steady = Math.min(steady, GLIDE_ERROR / Math.abs(point.closing));
    }
    return Math.max(usual, steady);
  }
}
