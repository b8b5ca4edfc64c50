import { GRAVITY, type Constants } from "../constants.ts";
import { feltLawOf, type Spring } from "../laws/felt.ts";
import type { Wink } from "../wink.ts";
import type { Body } from "./body.ts";
import { Contact } from "./contact.ts";
import { RECOVERY_SPEED } from "./resolution.ts";

/** Newton's method has doubled the digits of a depth once its step is this share of it. */
const CLOSE_ENOUGH = 1e-3;
const MOST_ROUNDS = 30;
/** Rad/s. Several times that of the stiffest linear felt: a law that starts from infinite stiffness gets no finer steps. */
const HIGHEST_FREQUENCY = 1e5;

/**
 * The felt's force on a flat wink at depth d. Going in, it is the felt law's F, and U(d) is the work done against it.
 *
 * Coming out, fibre friction keeps back a fixed share of the work, whatever the speed. A wink of weight W
 * dropped from H stops where U = W·(H + d), and must get back W·(e²H + d) to rebound to e²H. So the felt
 * returns R(d) = e²·U + (1 − e²)·W·d, or all of U where that is less (on linear felt, loads under 2W are elastic).
 * Between the two forces it holds still, as dry friction does.
 */
export class Felt {
  readonly stiffness: number = 0;
  readonly thickness: number = 0;
  readonly restitution: number = 0;
  /** Whether the force is in proportion to the depth, until the felt is crushed. */
  readonly isLinear: boolean;
  /** Rad/s of a wink bouncing on such felt. On any other it depends on the speed: see `frequencyAt`. */
  readonly frequency: number = 0;
  /** How far the wink sinks under its own weight. */
  readonly restingDepth: number = 0;
  private readonly weight: number = 0;
  /** The greatest force that the felt gives back in full. */
  private readonly elasticLoad: number = 0;
  private readonly spring: Spring;

  constructor(constants: Constants, wink: Wink) {
    this.spring = feltLawOf(constants).spring(constants, wink);
    this.stiffness = this.spring.stiffness;
    this.thickness = constants.feltThickness;
    this.restitution = constants.matRestitution;
    this.frequency = Math.sqrt(this.stiffness / wink.mass);
    this.weight = wink.mass * GRAVITY;
    this.restingDepth = this.spring.depthUnder(this.weight);
    this.isLinear = this.spring.linearDepth > 0;
    this.elasticLoad = this.isLinear ? 2 * this.weight : this.force(this.depthStoring(0, this.weight));
  }

  depthUnder(load: number): number {
    return this.spring.depthUnder(load);
  }

  force(depth: number): number {
    return this.spring.force(depth);
  }

  stiffening(depth: number): number {
    return this.spring.stiffening(depth);
  }

  /** The speed of an impact, over the depth that it reaches. */
  frequencyAt(speed: number): number {
    if (this.isLinear) return this.frequency;
    const depth = this.depthStoring(((this.weight / GRAVITY) * speed * speed) / 2, 0);
    return Math.min(HIGHEST_FREQUENCY, speed / depth);
  }

  /** The speed that the felt could give back from a depth, if it lost nothing. */
  speedStoredAt(depth: number): number {
    if (this.isLinear) return this.frequency * depth;
    const { restingDepth, weight } = this;
    if (depth <= restingDepth) return 0;
    const stored = this.spring.work(depth) - this.spring.work(restingDepth) - weight * (depth - restingDepth);
    return Math.sqrt((2 * GRAVITY * Math.max(0, stored)) / weight);
  }

  /**
   * The depth d at which F(d) + stiffness·d = load: where the felt and a spring beside it share a load.
   * Newton's method, inside a bracket.
   */
  depthSharing(load: number, stiffness: number, guess: number): number {
    let low = 0;
    let high = Math.min(load / stiffness, this.thickness);
    let depth = guess > 0 && guess < high ? guess : Math.min(high, this.restingDepth);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const excess = this.force(depth) + stiffness * depth - load;
      if (excess > 0) high = depth;
      else low = depth;
      const step = excess / (this.stiffness * this.stiffening(depth) + stiffness);
      if (Math.abs(step) < CLOSE_ENOUGH * depth) return depth - step;
      depth = depth - step > low && depth - step <= high ? depth - step : (low + high) / 2;
    }
    return depth;
  }

  /** U(d) if `returned` is 1, and R(d) if it is e². */
  work(depth: number, returned: number): number {
    if (depth <= 0) return 0;
    const stored = this.spring.work(depth);
    return Math.min(stored, returned * stored + (1 - returned) * this.weight * depth);
  }

  /** Whether `workSlope` is `linearForce` here: beyond the elastic loads, and where the felt law says that it is linear. */
  isLinearAt(depth: number): boolean {
    return depth <= this.spring.linearDepth && this.stiffness * depth > 2 * this.weight;
  }

  linearForce(depth: number, returned: number): number {
    return returned * this.stiffness * depth + (1 - returned) * this.weight;
  }

  /** The slope of `work`. */
  workSlope(depth: number, returned: number): number {
    const force = this.force(depth);
    return force <= this.elasticLoad ? force : returned * force + (1 - returned) * this.weight;
  }

  /** The depth at which U(d) = energy + load·d. Newton's method in logarithms, where a power law is a straight line. */
  private depthStoring(energy: number, load: number): number {
    let depth = 2 * this.restingDepth;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const stored = this.spring.work(depth);
      const wanted = energy + load * depth;
      const power = (this.force(depth) / stored - load / wanted) * depth;
      const factor = stored > 0 && power > 0 ? (wanted / stored) ** (1 / power) : 2;
      depth = Math.min(depth * factor, (depth + this.thickness) / 2);
      if (Math.abs(factor - 1) < CLOSE_ENOUGH) break;
    }
    return depth;
  }
}

/** Metres. Over a shorter move, a mean force would be mostly rounding error. */
const SHORTEST_CHORD = 1e-10;

/** One of the points that stand for the felt under a wink. Its gap is measured at the middle of the step. */
export class FeltContact extends Contact {
  /** Its place on the underside, in radii: down the slope, and across it. */
  readonly down: number = 0;
  readonly across: number = 0;
  /** The share of the face that it stands for. */
  readonly share: number = 0;
  /** Whether it would reach the felt too slowly to bounce. */
  gentle = false;
  /** The closing speed beyond which it would reach the backing, where the felt's own force cannot see to that. */
  fastestIn = Infinity;

  declare private readonly felt: Felt;
  private inBounce = false;
  private duration = 0;
  private bearingFor = 0;
  private startDepth = 0;
  private softness = 0;
  private fastestOut = 0;
  /** Where felt that is not linear last bore its load. */
  private bearingDepth = 0;
  /** What `findSpringImpulse` last found. */
  private springImpulse = 0;
  private bend = 0;
  private slip = 0;
  private lastSlip = 0;

  constructor(
    body: Body,
    felt: Felt,
    friction: number,
    place: { down: number; across: number; share: number },
  ) {
    super(body, null);
    this.felt = felt;
    this.friction = friction;
    this.down = place.down;
    this.across = place.across;
    this.share = place.share;
  }

  /** Call at the start of each step. */
  measureSlip(): void {
    const { body, rx, ry, rz } = this;
    this.lastSlip = this.slip;
    this.slip = Math.sqrt(
      (body.vx + body.wy * rz - body.wz * ry) ** 2 + (body.vy + body.wz * rx - body.wx * rz) ** 2,
    );
  }

  /**
   * Friction flips when the slip stops, and a step that spans the flip would count it all one way.
   * Returns how soon that is, or Infinity if less than `notable` m/s is at stake.
   */
  timeToStopSlipping(notable: number): number {
    const slowing = (this.lastSlip - this.slip) / this.duration;
    return this.load > 0 && this.slip > notable && slowing > 0 ? this.slip / slowing : Infinity;
  }

  /** Follows the felt's full law through this step. `bend` is the closing speed that the turning rim adds in half of it. */
  beginBounce(duration: number, bend: number): void {
    this.inBounce = true;
    this.bend = Math.min(bend, Math.max(0, this.closing));
    this.duration = duration;
    this.startDepth = -this.gap - (this.closing * duration) / 2;
  }

  /**
   * Bears a steady load over a step much longer than the felt's period. The spring's force is taken at the
   * next step's middle (backward Euler), so it settles at its true depth without ringing.
   */
  beginBearing(duration: number, allowed: number, bend: number): void {
    this.inBounce = false;
    this.allowed = allowed;
    this.bend = bend;
    this.bearingFor = duration;
    // Sent out hardly faster than it came in, the point gains no energy from an error in its depth.
    this.fastestOut = Math.max(0, this.closing) + RECOVERY_SPEED;
    this.softness = 1 / (this.share * this.felt.stiffness * duration * duration);
  }

  // With n, t and b along z, x and y, and no second body, the arithmetic of a contact is about half as long.

  override measureClosing(): void {
    const { body } = this;
    this.closing = body.wy * this.rx - body.wx * this.ry - body.vz;
  }

  private findResponse(): void {
    const { body, rx, ry, rz } = this;
    const { ax, ay, az, inverseInertia, axialRelief } = body;
    const aroundX = ay * rz - az * ry;
    const aroundY = az * rx - ax * rz;
    const aroundZ = ax * ry - ay * rx;
    const diagonal = body.inverseMass + inverseInertia * (rx * rx + ry * ry + rz * rz);
    this.nn = diagonal - inverseInertia * (rz * rz + axialRelief * aroundZ * aroundZ);
    this.tt = diagonal - inverseInertia * (rx * rx + axialRelief * aroundX * aroundX);
    this.bb = diagonal - inverseInertia * (ry * ry + axialRelief * aroundY * aroundY);
    this.nt = -inverseInertia * (rz * rx + axialRelief * aroundZ * aroundX);
    this.nb = -inverseInertia * (rz * ry + axialRelief * aroundZ * aroundY);
    this.tb = -inverseInertia * (rx * ry + axialRelief * aroundX * aroundY);
    this.invertResponse();
  }

  override start(): void {
    const { carriedFor } = this;
    this.findResponse();
    this.push = this.load * carriedFor;
    this.pushT = this.gripX * carriedFor;
    this.pushB = this.gripY * carriedFor;
    if (this.push > 0) this.apply(this.push, this.pushT, this.pushB);
  }

  /**
   * Finds the whole normal impulse for the step, from the closing speed that the impulse so far leaves, and then the
   * friction. In one piece it is too long for V8 to inline, so `grip` and `apply` are inlined here, with unboxed arguments.
   */
  override relax(): void {
    const { body, rx, ry, rz, push, pushT, pushB, nn, normalMass } = this;
    const closing = body.wy * rx - body.wx * ry - body.vz;
    let wanted;
    if (this.inBounce) {
      // Between the forces of going in and of coming out, the felt holds still. Usually only one need be found.
      const holding = push + (closing + this.bend) * normalMass;
      const loading = this.closing > 0;
      this.findSpringImpulse(loading);
      wanted = this.springImpulse;
      if (loading ? holding < wanted : holding > wanted) {
        this.findSpringImpulse(!loading);
        wanted = loading ? Math.max(holding, this.springImpulse) : Math.min(holding, this.springImpulse);
      }
    } else {
      const unresisted = push * nn + closing + this.bend - this.allowed;
      const spring = this.felt.isLinear ? unresisted / (nn + this.softness) : this.bearingImpulse(unresisted);
      wanted = Math.min(spring, push + (closing + this.fastestOut) * normalMass);
    }
    const stopping = push + (closing - this.fastestIn) * normalMass;
    if (stopping > wanted) wanted = stopping;
    this.push = wanted > 0 ? wanted : 0;
    if (push === 0 && this.push === 0) return;
    const added = this.push - push;
    this.grip(
      body.vx + body.wy * rz - body.wz * ry + this.nt * added,
      body.vy + body.wz * rx - body.wx * rz + this.nb * added,
    );
    this.apply(added, this.pushT - pushT, this.pushB - pushB);
  }

  override finish(duration: number): void {
    const rate = 1 / duration;
    this.load = this.push * rate;
    this.gripX = this.pushT * rate;
    this.gripY = this.pushB * rate;
    this.body.support += this.push;
  }

  protected override apply(z: number, x: number, y: number): void {
    const { body, rx, ry, rz } = this;
    const { inverseMass } = body;
    body.applyAngularImpulse(ry * z - rz * y, rz * x - rx * z, rx * y - ry * x);
    body.vx += x * inverseMass;
    body.vy += y * inverseMass;
    body.vz += z * inverseMass;
  }

  /** Unresisted, the point would sink at this speed for the step. An impulse P leaves it (speed − nn·P)·t deep, and must be the felt's there. */
  private bearingImpulse(speed: number): number {
    if (speed <= 0) return 0;
    const { nn, bearingFor: duration } = this;
    const scale = 1 / (nn * this.share * duration);
    this.bearingDepth = this.felt.depthSharing(speed * scale, scale / duration, this.bearingDepth);
    return (speed - this.bearingDepth / duration) / nn;
  }

  /**
   * The impulse whose force is the change in the felt's work over the change in depth. Positions move at
   * the mean of the step's two velocities, so energy then balances exactly, however long the step.
   * The end depth depends on the impulse: each call is one round of Newton's method.
   */
  private findSpringImpulse(loading: boolean): void {
    const { body, felt, duration, startDepth } = this;
    const closing = body.wy * this.rx - body.wx * this.ry - body.vz;
    const returned = loading ? 1 : felt.restitution * felt.restitution;
    const move = ((this.closing + closing) * duration) / 2;
    const endDepth = startDepth + move;
    let force, slope;
    if (felt.isLinearAt(startDepth) && felt.isLinearAt(endDepth)) {
      force = felt.linearForce(startDepth + move / 2, returned);
      slope = (returned * felt.stiffness) / 2;
    } else if (Math.abs(move) > SHORTEST_CHORD) {
      force = (felt.work(endDepth, returned) - felt.work(startDepth, returned)) / move;
      slope = Math.max(0, (felt.workSlope(endDepth, returned) - force) / move);
    } else {
      force = felt.workSlope(endDepth, returned);
      const stiffening = felt.isLinear ? 1 : felt.stiffening(endDepth);
      slope = endDepth > 0 ? (returned * felt.stiffness * stiffening) / 2 : 0;
    }
    const scale = this.share * duration;
    this.springImpulse =
      this.push + (scale * force - this.push) / (1 + (scale * slope * this.nn * duration) / 2);
  }
}
