/** The flight law: what the air does to a wink, and the path that follows. */
import {
  AIR_DENSITY,
  FITTED_SPECS,
  GRAVITY,
  type Constants,
  type FittedSpec,
  type FlightModel,
} from "../constants.ts";
import { faceArea, type Wink } from "../wink.ts";
import { InputError } from "../input-error.ts";

/** How a wink leaves: m/s, radians above the horizontal, and rad/s of forward tumble, negative for backspin. */
export interface Launch {
  readonly speed: number;
  readonly elevation: number;
  readonly spin: number;
}

/** A flight to where the centre comes down to the landing height. Heights are from the centre at launch. */
export interface Flight {
  readonly range: number;
  readonly apex: number;
  readonly flightTime: number;
  readonly rotation: number;
}

export interface FlightState {
  readonly time: number;
  readonly distance: number;
  readonly height: number;
  readonly forwardSpeed: number;
  readonly upwardSpeed: number;
  /** Radians of forward tumble since launch. */
  readonly rotation: number;
}

export interface FlightLaw {
  /** What a fit may vary. Its predictions read them from the constants that they are given. */
  readonly constants: Readonly<Record<string, FittedSpec>>;
  /** The b of quadratic drag, a = −b·|v|·v. */
  dragPerMetre(constants: Constants, wink: Wink): number;
}

export const FLIGHT_LAWS: Readonly<Record<FlightModel, FlightLaw>> = {
  vacuum: { constants: {}, dragPerMetre: () => 0 },
  air: {
    constants: { dragCoefficient: FITTED_SPECS.dragCoefficient },
    dragPerMetre: ({ dragCoefficient }, wink) =>
      (AIR_DENSITY * dragCoefficient * faceArea(wink)) / (2 * wink.mass),
  },
};

/** Constants that carry a `flightLaw` are played by it, and others by the law that their `model` names. */
export function flightLawOf(constants: Constants & { readonly flightLaw?: FlightLaw }): FlightLaw {
  const { flightLaw, model } = constants;
  if (model === "vacuum" || model === "air") return flightLaw ?? FLIGHT_LAWS[model];
  throw new InputError(`${JSON.stringify(model)} is not a flight model. Choose "vacuum" or "air".`);
}

export function dragPerMetre(constants: Constants, wink: Wink): number {
  return flightLawOf(constants).dragPerMetre(constants, wink);
}

/** Null when the wink never comes down through `landingHeight`, because it never gets that high. */
export function fly(constants: Constants, wink: Wink, launch: Launch, landingHeight = 0): Flight | null {
  const path = new Path(dragPerMetre(constants, wink), launch);
  path.climb();
  const apex = path.height;
  if (!(apex >= landingHeight)) return null;
  path.fallTo(landingHeight);
  return { range: path.distance, apex, flightTime: path.time, rotation: launch.spin * path.time };
}

/** The greatest height of the centre, whether or not the wink reaches any landing height. */
export function apexOf(constants: Constants, wink: Wink, launch: Launch): number {
  const path = new Path(dragPerMetre(constants, wink), launch);
  path.climb();
  return path.height;
}

/** The flight goes on for ever: nothing is in its way, not even the mat. */
export function flightAtTime(constants: Constants, wink: Wink, launch: Launch, time: number): FlightState {
  const path = new Path(dragPerMetre(constants, wink), launch);
  path.advance(time);
  return path.state(launch.spin);
}

/** The state as the wink passes a horizontal distance, at whatever height; null if it never does. */
export function flightAtDistance(
  constants: Constants,
  wink: Wink,
  launch: Launch,
  distance: number,
): FlightState | null {
  const path = new Path(dragPerMetre(constants, wink), launch);
  return path.travelTo(distance) ? path.state(launch.spin) : null;
}

/** Seconds. Runge–Kutta steps this long leave a relative error under 1e-5, and ripple far below that. */
const AIR_STEP = 0.025;
/** No step may lose more than this share of the speed to drag. */
const MOST_DRAG_A_STEP = 0.1;
/** Newton's method starts within one step of its root, so three rounds reach rounding error. */
const NEWTON_ROUNDS = 3;
/** Seconds. By then drag has left a wink no forward speed worth the name. */
const LONGEST_FLIGHT = 60;

/**
 * A point in planar flight. In vacuum every move is one closed-form step. In air it takes fixed steps and
 * then one part step, whose length varies continuously, so results are smooth enough to differentiate.
 */
class Path {
  time = 0;
  distance = 0;
  height = 0;
  private forward: number;
  private upward: number;
  private readonly drag: number;
  private readonly stride: number;

  constructor(drag: number, launch: Launch) {
    this.drag = drag;
    this.forward = launch.speed * Math.cos(launch.elevation);
    this.upward = launch.speed * Math.sin(launch.elevation);
    const dragRate = drag * Math.abs(launch.speed);
    this.stride = drag === 0 ? Infinity : 1 / (1 / AIR_STEP + dragRate / MOST_DRAG_A_STEP);
  }

  state(spin: number): FlightState {
    const { time, distance, height, forward, upward } = this;
    return { time, distance, height, forwardSpeed: forward, upwardSpeed: upward, rotation: spin * time };
  }

  advance(duration: number): void {
    let left = duration;
    for (; left > this.stride; left -= this.stride) this.step(this.stride);
    this.step(left);
  }

  climb(): void {
    if (this.upward <= 0) return;
    this.approach(() => this.upward / (GRAVITY + this.dragRate() * this.upward));
  }

  /** Each estimate is the later root of the parabola that the present acceleration would give. */
  fallTo(height: number): void {
    this.approach(() => {
      const pull = Math.max(GRAVITY + this.dragRate() * this.upward, GRAVITY / 100);
      const squared = this.upward ** 2 + 2 * pull * (this.height - height);
      return (this.upward + Math.sqrt(Math.max(0, squared))) / pull;
    });
  }

  travelTo(distance: number): boolean {
    if (distance === 0) return true;
    if (!(distance > 0 && this.forward > 1e-12)) return false;
    this.approach(() => (distance - this.distance) / this.forward);
    return this.drag === 0 || this.time < LONGEST_FLIGHT;
  }

  private approach(timeLeft: () => number): void {
    if (this.drag === 0) return this.step(timeLeft());
    while (timeLeft() > this.stride && this.time < LONGEST_FLIGHT) this.step(this.stride);
    for (let round = 0; round < NEWTON_ROUNDS; round++) this.step(Math.min(timeLeft(), this.stride));
  }

  private dragRate(forward = this.forward, upward = this.upward): number {
    return this.drag * Math.sqrt(forward * forward + upward * upward);
  }

  /** Classical Runge–Kutta, which is exact for a parabola. */
  private step(duration: number): void {
    const { forward, upward } = this;
    const half = duration / 2;
    const rate1 = this.dragRate();
    const forward2 = forward - half * rate1 * forward;
    const upward2 = upward - half * (GRAVITY + rate1 * upward);
    const rate2 = this.dragRate(forward2, upward2);
    const forward3 = forward - half * rate2 * forward2;
    const upward3 = upward - half * (GRAVITY + rate2 * upward2);
    const rate3 = this.dragRate(forward3, upward3);
    const forward4 = forward - duration * rate3 * forward3;
    const upward4 = upward - duration * (GRAVITY + rate3 * upward3);
    const rate4 = this.dragRate(forward4, upward4);
    const sixth = duration / 6;
    this.distance += sixth * (forward + 2 * (forward2 + forward3) + forward4);
    this.height += sixth * (upward + 2 * (upward2 + upward3) + upward4);
    this.forward -= sixth * (rate1 * forward + 2 * (rate2 * forward2 + rate3 * forward3) + rate4 * forward4);
    this.upward -= sixth * (rate1 * upward + 2 * (rate2 * upward2 + rate3 * upward3) + rate4 * upward4);
    this.upward -= GRAVITY * duration;
    this.time += duration;
  }
}
