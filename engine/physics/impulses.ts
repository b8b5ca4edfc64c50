import { GRAVITY, type Constants } from "../constants.ts";
import { ContactList, type Contact } from "./contact.ts";
import type { Pair } from "./pair.ts";
import type { Piece } from "./piece.ts";
import { TOUCH, type Resolution } from "./resolution.ts";
import { dampTremor } from "./rolling.ts";

/** What a sweep leaves unsolved, the next step takes up, because it starts from this one's forces. */
const USUAL_SWEEPS = 12;
const STRIKE_SWEEPS = 24;
/** A pile with little or no force to start from would sag and spring back, or slip, if it were left unsolved. */
const COLD_SWEEPS = 200;
const MOST_SWEEPS = 400;
/** Those counts serve this many waking winks, whose masses differ by up to this factor, as real ones do. */
const USUAL_PILE = 4;
const USUAL_MASS_RATIO = 2;
/** Metres by which unconverged impulses may misplace a wink in one step. */
const STEP_ERROR = 2e-6;
/** Outside a bounce, a force above this many times the weight of all the waking winks is a passing jolt. */
const STEADY_LOAD = 2;
/** Against hard surfaces, the tolerance is for winks at this speed (m/s) and grows with theirs, from this share at rest. */
const TOLERANCE_SPEED = 0.02;
const TOLERANCE_AT_REST = 0.25;

/** Metres of overlap that are left alone, so that a resting pile is never pushed. */
const SLOP = 20e-6;
/** Undoing an overlap can keep a jammed pile trembling. So after a shot has lingered for this long (seconds), more is left. */
const LONG_LINGER = 0.4;
const LINGERING_SLOP = 50e-6;

/** Finds the impulses of contact, by projected Gauss–Seidel: it sweeps the contacts until no wink's motion changes. */
export class ImpulseSolver {
  declare private readonly resolution: Resolution;
  private readonly unevenness: number = 0;
  private readonly contacts = new ContactList();
  private readonly watched = new ContactList();
  private lastDuration = 0;

  constructor({ largeMass, smallMass }: Constants, resolution: Resolution) {
    this.resolution = resolution;
    const ratio = Math.max(largeMass / smallMass, smallMass / largeMass);
    this.unevenness = Math.max(1, ratio / USUAL_MASS_RATIO);
  }

  /** What the sweeps leave undone grows with the square of the step, so piles that they cannot finish take shorter ones. */
  longestStep(winks: number): number {
    if (USUAL_SWEEPS * this.sluggishness(winks) > MOST_SWEEPS) return this.resolution.shortStep / 2;
    return winks > USUAL_PILE ? this.resolution.shortStep : Infinity;
  }

  /**
   * An impact between hard surfaces, which is over before the felt can answer. First find the impulses p
   * that stop all the touching points together, then apply e·p more. With s·p applied, the energy has changed
   * by s·p·v₀ + s²·pWp/2. Stopping does no positive work, so p·v₀ ≤ −pWp, and no s up to 2 can gain energy.
   */
  strike(awake: readonly Piece[], pairs: readonly Pair[], restitution: number, speed: number): void {
    const { contacts } = this;
    contacts.count = 0;
    for (const pair of pairs) {
      for (let index = 0; index < pair.count; index++) {
        const contact = pair.contacts[index]!;
        if (contact.gap >= TOUCH) continue;
        contact.allowed = 0;
        contact.carriedFor = 0;
        contact.start();
        contacts.add(contact);
      }
    }
    this.sweep(
      awake,
      false,
      (20 * this.resolution.tolerance * speed) / this.sluggishness(awake.length),
      STRIKE_SWEEPS,
    );
    for (let index = 0; index < contacts.count; index++) contacts.items[index]!.rebound(restitution);
  }

  /**
   * Applies one step's gravity, drag, contact and friction. The winks are at the middle of the step.
   * `cold` says that one has just woken, and has no forces to start from.
   */
  step(
    awake: readonly Piece[],
    pairs: readonly Pair[],
    duration: number,
    cold: boolean,
    lingered: number,
  ): void {
    const { contacts } = this;
    contacts.count = 0;
    const slop = lingered < LONG_LINGER ? SLOP : LINGERING_SLOP;
    for (const pair of pairs) pair.addContacts(contacts, duration, slop);
    const hardCount = contacts.count;
    for (const piece of awake)
      if (piece.release === null) piece.patch.addContacts(contacts, duration, piece.alone);
    this.watchWork(hardCount);
    const tolerance = Math.min(
      STEP_ERROR / duration,
      hardCount > 0 ? this.hardTolerance(awake) : this.resolution.tolerance,
    );
    let rolling = false;
    for (const piece of awake) {
      const { body, patch } = piece;
      if (patch.sliding) patch.slide.applyFriction(duration);
      else {
        if (piece.drag > 0 && patch.bearing === 0) body.applyDrag(piece.drag, duration);
        if (body.support > 0) dampTremor(body, duration, piece.alone, lingered);
        body.vz -= GRAVITY * duration;
      }
      piece.rolling.start(duration, piece.alone);
      rolling ||= piece.rolling.acting;
      body.support = 0;
    }
    if (contacts.count > 0 || rolling) this.solve(awake, duration, tolerance, cold);
    if (this.watched.count > 0) this.cancelWork();
    for (const pair of pairs) pair.advance(duration);
    this.lastDuration = duration;
  }

  /**
   * A sweep passes a load on by one wink, and a light wink under a heavy one passes on only a little. So a deep or
   * uneven pile needs this many times the sweeps, and each changes it that much less.
   */
  private sluggishness(winks: number): number {
    return winks < 2 ? 1 : (this.unevenness * Math.max(1, winks / USUAL_PILE)) ** 2;
  }

  private hardTolerance(awake: readonly Piece[]): number {
    let fastest = 0;
    for (const { body } of awake) {
      const { vx, vy, vz, wx, wy, radius } = body;
      const squared = vx * vx + vy * vy + vz * vz + radius * radius * (wx * wx + wy * wy);
      if (squared > fastest) fastest = squared;
    }
    return this.resolution.tolerance * (TOLERANCE_AT_REST + Math.sqrt(fastest) / TOLERANCE_SPEED);
  }

  /** Starts from the last step's forces, but not from a passing jolt: left unsolved, that would act twice. */
  private solve(awake: readonly Piece[], duration: number, tolerance: number, cold: boolean): void {
    const { items, count } = this.contacts;
    let heaviest = 0;
    for (const { body, patch } of awake)
      heaviest += patch.bouncing ? Infinity : STEADY_LOAD * body.mass * GRAVITY;
    const carried = Math.min(duration, 2 * this.lastDuration);
    for (let index = 0; index < count; index++) {
      const contact = items[index]!;
      contact.carriedFor = contact.load > heaviest ? (carried * heaviest) / contact.load : carried;
      contact.start();
    }
    // A pile that is all but still must be solved well, or it would creep.
    const settling = tolerance < this.resolution.tolerance;
    const unprepared = settling && (cold || carried < duration);
    const sluggishness = this.sluggishness(awake.length);
    const usual = Math.min(MOST_SWEEPS, (settling ? 2 : 1) * USUAL_SWEEPS * sluggishness);
    const sweeps = cold || unprepared ? Math.max(COLD_SWEEPS, usual) : usual;
    this.sweep(awake, true, tolerance / Math.max(sluggishness, unprepared ? 4 : 1), sweeps);
    for (let index = 0; index < count; index++) items[index]!.finish(duration);
  }

  /**
   * Judges by the winks' motion, and not by the impulses: where more points hold a wink than it needs, they go on
   * trading load among themselves long after its motion is settled.
   */
  private sweep(awake: readonly Piece[], withRolling: boolean, tolerance: number, most: number): void {
    const { items, count } = this.contacts;
    for (let index = 0; index < awake.length; index++) awake[index]!.body.markMotion();
    for (let sweep = 0; sweep < most; sweep++) {
      for (let index = 0; withRolling && index < awake.length; index++) {
        const { rolling } = awake[index]!;
        if (rolling.acting) rolling.relax();
      }
      for (let index = 0; index < count; index++) items[index]!.relax();
      let settled = true;
      for (let index = 0; index < awake.length; index++) {
        const { body } = awake[index]!;
        if (settled && body.changeSinceMark() >= tolerance) settled = false;
        body.markMotion();
      }
      if (settled) return;
    }
  }

  /**
   * Reversing one closing speed does no work, but with friction (Kane's paradox) or other points it can. If a
   * step will reverse any, this marks the contacts that must do no work: the hard ones, which are the first
   * `hardCount`, and those that reverse on the felt.
   */
  private watchWork(hardCount: number): void {
    const { items, count } = this.contacts;
    this.watched.count = 0;
    let reversing = false;
    for (let index = 0; index < count; index++) reversing ||= items[index]!.reversing;
    if (!reversing) return;
    for (let index = 0; index < count; index++) {
      const contact = items[index]!;
      if (index >= hardCount && !contact.reversing) continue;
      contact.markStart();
      this.watched.add(contact);
    }
  }

  /**
   * Impulses p do the work p·(v₀ + v₁)/2, and taking back the share u of them removes u·p·v₁ − u²·pWp/2.
   * Takes back what cancels any positive work, or else what removes most.
   */
  private cancelWork(): void {
    const { items, count } = this.watched;
    const after = dotVelocity(items, count);
    let work = after / 2;
    for (let index = 0; index < count; index++) work += items[index]!.dotStartVelocity() / 2;
    if (work <= 0 || after <= 0) return;
    for (let index = 0; index < count; index++) items[index]!.rebound(-1);
    const response = after - dotVelocity(items, count);
    const root = Math.sqrt(Math.max(0, after * after - 2 * response * work));
    const share = response > 0 ? Math.min(1, (after - root) / response) : 0;
    for (let index = 0; index < count; index++) items[index]!.rebound(1 - share);
  }
}

function dotVelocity(contacts: readonly Contact[], count: number): number {
  let sum = 0;
  for (let index = 0; index < count; index++) sum += contacts[index]!.dotVelocity();
  return sum;
}
