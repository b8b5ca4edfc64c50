import { GRAVITY } from "../constants.ts";
import type { Body } from "./body.ts";
import type { Resolution } from "./resolution.ts";

/** Below this ratio of one speed to the other, the friction hardly changes as the wink slows. */
const NEARLY_PURE = 0.03;
const PURE = 1e-4;
/** Seconds. No step is shorter, even to stop. */
const SHORTEST_STEP = 1e-4;
/** m/s. Only rounding leaves less. */
const STOPPED = 1e-12;

/**
 * A lone wink that slides and spins flat on the felt, as a disc under uniform pressure (Farkas, Bartels, Unger and
 * Wolf, Phys. Rev. Lett. 90, 248302). Friction opposes the slip at every point of the face, so spinning weakens the
 * force, sliding weakens the torque, and the two motions stop together. A few points of contact cannot stand for
 * that: their forces do not cancel sideways, and the wink veers.
 */
export class FlatSlide {
  declare private readonly body: Body;
  declare private readonly resolution: Resolution;
  private readonly height: number = 0;
  private readonly braking: number = 0;
  /** m/s² by which friction slows the centre, and the rim about the centre, as `findRates` last found them. */
  private slideRate = 0;
  private spinRate = 0;

  constructor(body: Body, restingDepth: number, friction: number, resolution: Resolution) {
    this.body = body;
    this.resolution = resolution;
    this.height = body.halfThickness - restingDepth;
    this.braking = friction * GRAVITY;
  }

  /** Lays the wink exactly flat, which it already is to micrometres. */
  begin(): void {
    const { body } = this;
    body.moveTo(body.levelPose());
    body.z = this.height;
    body.vz = body.wx = body.wy = 0;
  }

  hasStopped(): boolean {
    const { body } = this;
    return body.speed() + Math.abs(body.wz) * body.radius < STOPPED;
  }

  longestStep(): number {
    const { body, resolution } = this;
    const speed = body.speed();
    const rimSpeed = Math.abs(body.wz) * body.radius;
    const left = this.timeToStop(speed, rimSpeed);
    if (left < resolution.step) return Math.max(left, SHORTEST_STEP);
    const mixture = Math.min(speed, rimSpeed) / Math.max(speed, rimSpeed);
    if (mixture < PURE) return left;
    return Math.max(resolution.step, left * (mixture < NEARLY_PURE ? 1 - 10 * mixture : resolution.slowing));
  }

  /** One step of friction, by the midpoint rule. */
  applyFriction(duration: number): void {
    const { body } = this;
    const speed = body.speed();
    const rimSpeed = Math.abs(body.wz) * body.radius;
    if (duration >= this.timeToStop(speed, rimSpeed)) {
      body.vx = body.vy = body.wz = 0;
      return;
    }
    this.findRates(
      Math.max(0, speed - (this.slideRate * duration) / 2),
      Math.max(0, rimSpeed - (this.spinRate * duration) / 2),
    );
    const kept = speed > 0 ? Math.max(0, 1 - (this.slideRate * duration) / speed) : 0;
    body.vx *= kept;
    body.vy *= kept;
    body.wz *= rimSpeed > 0 ? Math.max(0, 1 - (this.spinRate * duration) / rimSpeed) : 0;
  }

  /** Twice the energy over the rate at which it is lost, which is exact while the two speeds keep their ratio. */
  private timeToStop(speed: number, rimSpeed: number): number {
    if (speed + rimSpeed < STOPPED) return 0;
    this.findRates(speed, rimSpeed);
    return (
      (speed * speed + (rimSpeed * rimSpeed) / 2) / (speed * this.slideRate + (rimSpeed * this.spinRate) / 2)
    );
  }

  /**
   * With ε = v/(Rω), the force in units of μW and the torque in units of μWR are sums of the complete elliptic
   * integrals K and E, of modulus ε or 1/ε. Where one motion is slight those sums cancel, and their series serve.
   */
  private findRates(speed: number, rimSpeed: number): void {
    const ratio = speed / rimSpeed;
    const squared = ratio * ratio;
    let force, torque;
    if (ratio < NEARLY_PURE) {
      force = ratio * (1 - squared / 8);
      torque = 2 / 3 - squared / 2;
    } else if (ratio < 1 / NEARLY_PURE) {
      const { first, second } = ellipticIntegrals(Math.min(squared, 1 / squared));
      const sum = (squared + 1) * second - Math.abs(squared - 1) * first;
      const firstWeight = ratio < 1 ? squared - 1 : 2 * squared - 5 + 3 / squared;
      force = (4 * sum) / (3 * Math.PI * Math.min(1, ratio));
      torque = (4 * Math.max(1, ratio) * ((4 - 2 * squared) * second + firstWeight * first)) / (9 * Math.PI);
    } else {
      force = 1 - 1 / (8 * squared);
      torque = 1 / (4 * ratio);
    }
    this.slideRate = this.braking * force;
    // About its axis, a disc's moment of inertia is mR²/2.
    this.spinRate = 2 * this.braking * torque;
  }
}

/** K and E, given the square of their modulus, by the arithmetic–geometric mean. K is kept finite at 1. */
function ellipticIntegrals(squared: number): { first: number; second: number } {
  let arithmetic = 1;
  let geometric = Math.sqrt(Math.max(1e-16, 1 - squared));
  let deficit = squared / 2;
  for (let weight = 1; arithmetic - geometric > 1e-12; weight *= 2) {
    const half = (arithmetic - geometric) / 2;
    geometric = Math.sqrt(arithmetic * geometric);
    arithmetic -= half;
    deficit += weight * half * half;
  }
  const first = Math.PI / (arithmetic + geometric);
  return { first, second: first * (1 - deficit) };
}
