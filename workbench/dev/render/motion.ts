/** How the rendered winks move. It is integrated here, apart from the engine, and with drag that the engine does not have. */
import { between, plus, scaled, type Vector } from "./camera.ts";

const GRAVITY = 9.81;
const AIR_DENSITY = 1.2;
const STEP = 2e-4;
/** Seconds for which a landed wink bounces, and then for which it is eased flat. */
const BOUNCING = 0.26;
const SETTLING = 0.06;

export const THICKNESS = 0.0015;
export const POT = { height: 0.038, topRadius: 0.024, baseRadius: 0.019 };
export const DISCS = { large: { radius: 0.011, mass: 0.684e-3 }, small: { radius: 0.008, mass: 0.362e-3 } };
export type Disc = (typeof DISCS)["large"];

export interface Pose {
  readonly centre: Vector;
  readonly normal: Vector;
}

export interface Surroundings {
  /** Drag coefficients, on the face's area, of a disc that meets the air face on and edge on. */
  readonly faceDrag: number;
  readonly edgeDrag: number;
  readonly restitution: number;
  readonly friction: number;
  readonly pot: Vector;
}

export interface Throw {
  readonly from: Vector;
  /** Anticlockwise from +x. */
  readonly heading: number;
  readonly speed: number;
  readonly elevation: number;
  /** Positive when the leading edge dips, as a wheel's does. */
  readonly spin: number;
}

/** Times count from release. */
export interface Motion {
  readonly poseAt: (time: number) => Pose;
  /** When it first meets the mat, or passes the rim of the pot. */
  readonly touchdown: number;
  readonly duration: number;
  readonly potted: boolean;
}

export const lyingAt = (centre: Vector): Pose => ({ centre, normal: [0, 0, 1] });
export const gyrationSquared = (disc: Disc): number => disc.radius ** 2 / 4 + THICKNESS ** 2 / 12;

export function ease(share: number): number {
  const clamped = Math.min(1, Math.max(0, share));
  return clamped * clamped * (3 - 2 * clamped);
}

/** A disc in its vertical plane: distance, height and rotation, and their rates. */
class Tumbler {
  along = 0;
  height: number;
  angle = 0;
  forward: number;
  upward: number;
  spin: number;
  readonly disc: Disc;
  readonly world: Surroundings;

  constructor(disc: Disc, world: Surroundings, start: Throw) {
    this.disc = disc;
    this.world = world;
    this.height = start.from[2];
    this.forward = start.speed * Math.cos(start.elevation);
    this.upward = start.speed * Math.sin(start.elevation);
    this.spin = start.spin;
  }

  fly(): void {
    const { disc, world, forward, upward } = this;
    const faceOn = Math.abs(forward * Math.sin(this.angle) + upward * Math.cos(this.angle));
    const dragSpeed =
      world.edgeDrag * Math.hypot(forward, upward) + (world.faceDrag - world.edgeDrag) * faceOn;
    const slowing = (AIR_DENSITY * Math.PI * disc.radius ** 2 * dragSpeed) / (2 * disc.mass);
    this.forward -= slowing * forward * STEP;
    this.upward -= (slowing * upward + GRAVITY) * STEP;
    this.along += ((forward + this.forward) / 2) * STEP;
    this.height += ((upward + this.upward) / 2) * STEP;
    this.angle += this.spin * STEP;
  }

  /** An impulse with friction at the lowest point of the rim, if that is in the mat. Says whether it was. */
  meetMat(): boolean {
    const { disc, world } = this;
    const lean = Math.sin(this.angle);
    const ahead = Math.sign(lean) * Math.cos(this.angle) * disc.radius;
    const below = Math.abs(lean) * disc.radius + THICKNESS / 2;
    if (this.height > below) return false;
    this.height = below;
    const approach = this.spin * ahead - this.upward;
    if (approach <= 0) return true;
    const gyration = gyrationSquared(disc);
    const push = ((approach > 0.06 ? 1 + world.restitution : 1) * approach) / (1 + ahead ** 2 / gyration);
    this.upward += push;
    this.spin -= (push * ahead) / gyration;
    const toStick = (this.spin * below - this.forward) / (1 + below ** 2 / gyration);
    const rub = Math.sign(toStick) * Math.min(Math.abs(toStick), world.friction * push);
    this.forward += rub;
    this.spin -= (rub * below) / gyration;
    return true;
  }
}

/** The distance at which a throw comes down through `height`, or 0 if it never gets so high. */
export function reach(disc: Disc, world: Surroundings, start: Throw, height: number): number {
  const wink = new Tumbler(disc, world, start);
  while (wink.upward > 0) wink.fly();
  if (wink.height < height) return 0;
  while (wink.height > height) wink.fly();
  return wink.along;
}

/** A shot or a drop: the flight, then the bounces or the fall into the pot. */
export function thrown(disc: Disc, world: Surroundings, start: Throw): Motion {
  const heading: Vector = [Math.cos(start.heading), Math.sin(start.heading), 0];
  const wink = new Tumbler(disc, world, start);
  const pose = (): Pose => ({
    centre: plus([start.from[0], start.from[1], wink.height], heading, wink.along),
    normal: plus([0, 0, Math.cos(wink.angle)], heading, Math.sin(wink.angle)),
  });
  const poses = [pose()];
  let touchdown = Infinity;
  let potted = false;
  for (let time = STEP; time < touchdown + BOUNCING; time += STEP) {
    wink.fly();
    // The rim of a fast-spinning wink swings into the felt as it leaves.
    const hasLeft = wink.upward < 0 || touchdown < time;
    if (hasLeft && wink.meetMat()) touchdown = Math.min(touchdown, time);
    const [x, y] = plus(pose().centre, world.pot, -1);
    const fromAxis = Math.hypot(x, y);
    if (wink.height < POT.height && fromAxis < POT.topRadius + disc.radius / 2) {
      potted ||= time < touchdown && fromAxis < POT.topRadius - disc.radius;
      touchdown = Math.min(touchdown, time);
      const inward = (x * heading[0] + y * heading[1]) * wink.forward < 0;
      if (potted ? !inward : inward) wink.forward *= -0.3;
    }
    poses.push(pose());
  }
  const last = pose();
  const flown = (poses.length - 1) * STEP;
  const rest = plus([last.centre[0], last.centre[1], THICKNESS / 2], heading, (wink.forward * SETTLING) / 3);
  const flat: Vector = [0, 0, last.normal[2] < 0 ? -1 : 1];
  const poseAt = (time: number): Pose => {
    const index = Math.max(0, time) / STEP;
    const before = poses[Math.floor(index)];
    const after = poses[Math.floor(index) + 1];
    if (before && after) return blend(before, after, index % 1);
    return blend(last, { centre: rest, normal: flat }, ease((time - flown) / SETTLING));
  };
  return { poseAt, touchdown, duration: flown + SETTLING, potted };
}

function blend(a: Pose, b: Pose, share: number): Pose {
  const normal = between(a.normal, b.normal, share);
  return { centre: between(a.centre, b.centre, share), normal: scaled(normal, 1 / Math.hypot(...normal)) };
}

/** A flat slide under Coulomb friction. */
export function slid(world: Surroundings, { from, heading, speed }: Throw): Motion {
  const slowing = world.friction * GRAVITY;
  const duration = speed / slowing;
  const poseAt = (time: number): Pose => {
    const moving = Math.min(duration, Math.max(0, time));
    return lyingAt(
      plus(from, [Math.cos(heading), Math.sin(heading), 0], moving * (speed - (slowing * moving) / 2)),
    );
  };
  return { poseAt, touchdown: duration, duration, potted: false };
}
