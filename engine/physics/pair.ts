import { GRAVITY } from "../constants.ts";
import type { Body } from "./body.ts";
import { Contact, type ContactList } from "./contact.ts";
import { RECOVERY_SPEED, NEAR, timeToCover, TOUCH, type Resolution } from "./resolution.ts";
import type { Finder, SurfacePoint } from "./ring.ts";

/** Metres. Two points found this close together are one contact. */
const SAME_POINT = 0.3e-3;
/** The speed at which an overlap beyond the slop is undone grows by RECOVERY_SPEED in each of these metres: sudden pushes would keep a pile rocking. */
const RECOVERY_RAMP = 30e-6;
const STEEPEST_RAMP = 5;
/** Across a narrower wedge than this, points go stale sooner. */
const BLUNT = 0.25;
/** m/s. A point that could stop this much short of touching is left out of a step. */
const OUT_OF_PLAY = 0.05;
/** A step takes a fast point this share of the way to its strike, until it is within the slack. */
const APPROACH = 0.9;
/** The share of the slack by which a fast point has passed TOUCH when it strikes. */
export const STRIKE_DEPTH = 0.05;
/** How many times the slack a rolling rim may dip beside its tracked point. Between winks, another can be missed for a step. */
const DIP_ON_POT = 8;
const DIP_ON_WINK = 3;

export interface Material {
  readonly friction: number;
  readonly restitution: number;
}

/** A wink and a hard thing near it, with the points at which they may touch. The points outlive a step. */
export abstract class Pair implements Finder {
  declare readonly body: Body;
  /** Null for the pot. */
  declare readonly other: Body | null;
  readonly material: Material;
  /** The first `count` are in use. */
  contacts: Contact[] = [];
  count = 0;
  /** The smallest gap among the contacts, or else a lower bound on the distance. */
  gap = 0;
  /** Set while a launched wink ignores this one, which it rested on. */
  ignored = false;

  /** While a ring is searched: its tube's radius, and whether it belongs to `body` or to the other side. */
  protected tube = 0;
  protected ringOnBody = true;
  /** A lower bound on the distance when the points were found. */
  protected distance = 0;
  /** How far off anything was then that the points do not stand for, where that is known. */
  protected room = 0;
  /** The sine of the angle between the two faces. The flatter, the faster the nearest point runs round a rim. */
  protected wedge = 1;

  declare protected readonly resolution: Resolution;
  private spare: Contact[] = [];
  private foundAt = -Infinity;
  /** How far the bodies may move before the points are out of date. */
  private staleTravel = 0;
  /** Whether the points were last found at the middle of a step, and touching. */
  private centred = false;
  /** m/s of the two rims about their centres. */
  private tilting = 0;
  /** Whether a point is about to strike, so that its place and its normal must be exact. */
  protected arriving = false;

  constructor(body: Body, other: Body | null, material: Material, resolution: Resolution) {
    this.body = body;
    this.other = other;
    this.material = material;
    this.resolution = resolution;
  }

  /** Adds the contacts within NEAR, and lowers `distance` to the least gap. */
  protected abstract findContacts(): void;

  /** Brings the points up to date, finding them afresh only if the bodies have moved enough to matter. */
  update(): void {
    const travel = this.odometer() - this.foundAt;
    const safe = this.count === 0 ? Math.min(this.distance / 2, this.distance - this.resolution.stride) : 0;
    // Points that were found at the middle of the last step will be found again at the middle of this one.
    const stale = this.centred ? Infinity : Math.max(safe, this.staleTravel);
    if (this.arriving || travel > stale) this.refresh();
    else this.gap = this.count === 0 ? this.distance - travel : Infinity;
    for (let index = 0; index < this.count; index++) this.gap = Math.min(this.gap, this.contacts[index]!.gap);
  }

  /** Finds the points afresh, and returns the gap. */
  refresh(): number {
    const old = this.contacts;
    const oldCount = this.count;
    this.contacts = this.spare;
    this.spare = old;
    this.count = 0;
    this.distance = Infinity;
    this.arriving = this.centred = false;
    this.findContacts();
    this.gap = this.distance;
    this.foundAt = this.odometer();
    this.staleTravel = this.resolution.staleTravel * Math.min(1, Math.sqrt(this.wedge / BLUNT));
    for (let index = 0; index < oldCount; index++) if (old[index]!.load > 0) this.inherit(old[index]!);
    return this.gap;
  }

  found(point: SurfacePoint): void {
    const gap = point.distance - this.tube;
    this.distance = Math.min(this.distance, gap);
    if (gap >= NEAR) return;
    const { body, other } = this;
    const inward = this.tube + gap / 2;
    const x = point.x - inward * point.nx - body.x;
    const y = point.y - inward * point.ny - body.y;
    const z = point.z - inward * point.nz - body.z;
    let contact = this.nearest(x, y, z, SAME_POINT);
    if (contact !== null && contact.gap <= gap) return;
    contact ??= this.newContact();
    const sign = this.ringOnBody ? 1 : -1;
    contact.gap = gap;
    contact.nx = sign * point.nx;
    contact.ny = sign * point.ny;
    contact.nz = sign * point.nz;
    contact.rx = x;
    contact.ry = y;
    contact.rz = z;
    if (other === null) return;
    contact.sx = x + body.x - other.x;
    contact.sy = y + body.y - other.y;
    contact.sz = z + body.z - other.z;
  }

  /** Measures every contact's closing speed, and returns the fastest of those that touch. */
  measureClosing(): number {
    let fastest = 0;
    for (let index = 0; index < this.count; index++) {
      const contact = this.contacts[index]!;
      contact.measureClosing();
      if (contact.gap < TOUCH) fastest = Math.max(fastest, contact.closing);
    }
    return fastest;
  }

  /** No step closes a gap that is not tracked, or carries a tracked point far past its touch. */
  longestStep(): number {
    const { body, other, resolution } = this;
    const passing =
      other === null
        ? body.speed()
        : Math.sqrt((body.vx - other.vx) ** 2 + (body.vy - other.vy) ** 2 + (body.vz - other.vz) ** 2);
    const tilting = body.tilting * body.reach + (other === null ? 0 : other.tilting * other.reach);
    const travel = this.odometer() - this.foundAt;
    let longest = timeToCover(
      Math.max(this.gap, this.room - travel, resolution.stride),
      passing + tilting,
      GRAVITY,
    );
    this.tilting = tilting;
    if (this.count === 0) return longest;

    // Tilting by δ across a wedge θ lowers the rim beside the tracked point by r·δ²/(2θ).
    const overshoot = Math.max(0, this.gap) + (other === null ? DIP_ON_POT : DIP_ON_WINK) * resolution.slack;
    longest = Math.min(
      longest,
      other === null ? resolution.potStep : resolution.step,
      Math.sqrt(2 * this.wedge * overshoot * body.reach) / tilting,
    );
    for (let index = 0; index < this.count; index++) {
      const { gap, closing } = this.contacts[index]!;
      if (closing <= 0) continue;
      longest = Math.min(longest, this.distanceAllowed(gap, closing) / closing);
    }
    return longest;
  }

  /** A gentle point is braked to touch at the next step's middle. A fast one runs on, to strike at this step's end. */
  addContacts(contacts: ContactList, duration: number, slop: number): void {
    const { gentleSpeed, slack, step } = this.resolution;
    const travel = this.odometer() - this.foundAt;
    // Sliding round the pot's curved wall moves the point of contact, just as tilting does.
    const sweeping = this.tilting + (this.other === null ? this.body.speed() : 0);
    const rolling = this.gap < TOUCH && (2 * sweeping * duration > this.staleTravel || this.gap < -3 * slop);
    const rocking = this.gap < TOUCH && duration > step / 4 && travel > slack / 4;
    if (rolling || rocking || (this.centred && travel > this.staleTravel)) this.centreOnStep(duration);
    for (let index = 0; index < this.count; index++) {
      const contact = this.contacts[index]!;
      const { gap, closing } = contact;
      const middle = gap - (closing * duration) / 2;
      if (closing > gentleSpeed && gap >= TOUCH) contact.allowed = (2 * (middle + slack)) / duration;
      else {
        // A rolling overlap is undone no faster than it was growing, so that push does no net work.
        const ramp = -gap > slop ? Math.min(STEEPEST_RAMP, (-gap - slop) / RECOVERY_RAMP) : 0;
        contact.allowed = Math.max(
          middle / duration,
          -Math.max(ramp * RECOVERY_SPEED, rolling ? closing : 0),
        );
      }
      contact.reversing = rolling && 2 * contact.allowed < -gentleSpeed;
      if (gap < TOUCH || contact.allowed < Math.max(0, closing) + OUT_OF_PLAY) contacts.add(contact);
      else contact.unload();
    }
  }

  /** Carries the gaps through a step, at the mean of the closing speeds before and after its impulses. */
  advance(duration: number): void {
    const { gentleSpeed } = this.resolution;
    for (let index = 0; index < this.count; index++) {
      const contact = this.contacts[index]!;
      const before = contact.closing;
      const apart = contact.gap >= TOUCH;
      contact.measureClosing();
      contact.gap -= ((before + contact.closing) * duration) / 2;
      this.arriving ||= apart && before > gentleSpeed && contact.gap < TOUCH + NEAR * (1 - APPROACH);
    }
  }

  protected newContact(): Contact {
    if (this.count === this.contacts.length) this.contacts.push(new Contact(this.body, this.other));
    const contact = this.contacts[this.count++]!;
    contact.friction = this.material.friction;
    contact.unload();
    return contact;
  }

  /**
   * A rolling rim touches at a new point all the time. Pushing where the step began would let it sink, and
   * that lag would feed slow rocking. So find the points again at the middle, where the bodies now are.
   */
  private centreOnStep(duration: number): void {
    this.centred = this.refresh() < TOUCH;
    this.measureClosing();
    for (let index = 0; index < this.count; index++) {
      const contact = this.contacts[index]!;
      contact.gap += (contact.closing * duration) / 2;
    }
  }

  /**
   * How far a point may close in one step. A fast one homes in on TOUCH, so that it strikes at the same
   * instant whatever the steps were: micrometres decide which other points share the impact.
   */
  private distanceAllowed(gap: number, closing: number): number {
    const { gentleSpeed, slack } = this.resolution;
    if (closing <= gentleSpeed) return 2 * Math.max(0, gap) + slack;
    if (gap < TOUCH) return Math.max(0, gap) + slack / 2;
    const left = gap - TOUCH;
    // Once both winks are moving, the pile has been struck already, and micrometres are beyond foreseeing.
    const close = this.other?.awake && this.body.awake ? 20 * slack : slack;
    return left > close ? APPROACH * left : left + STRIKE_DEPTH * slack;
  }

  private odometer(): number {
    return this.body.odometer + (this.other === null ? 0 : this.other.odometer);
  }

  /** Hands an old point's forces to the nearest new one. */
  private inherit(old: Contact): void {
    const heir = this.nearest(old.rx, old.ry, old.rz, this.body.radius);
    if (heir === null) return;
    heir.load += old.load;
    heir.gripX += old.gripX;
    heir.gripY += old.gripY;
    heir.gripZ += old.gripZ;
  }

  private nearest(x: number, y: number, z: number, within: number): Contact | null {
    let nearest = null;
    let least = within * within;
    for (let index = 0; index < this.count; index++) {
      const contact = this.contacts[index]!;
      const squared = (contact.rx - x) ** 2 + (contact.ry - y) ** 2 + (contact.rz - z) ** 2;
      if (squared >= least) continue;
      least = squared;
      nearest = contact;
    }
    return nearest;
  }
}
