import { GRAVITY } from "../constants.ts";
import type { Motion, Pose, Vector } from "../scene.ts";
import { gyrationRadiusSquared, type Wink } from "../wink.ts";

/**
 * A wink as a rigid body. Components are plain fields, not vectors, so that the hot loops allocate nothing:
 * x, y, z is the centre, q the orientation, a the wink's own axis, v the velocity and w the angular velocity.
 */
export class Body {
  readonly radius: number = 0;
  readonly halfThickness: number = 0;
  /** The radius of the sphere that holds it at any attitude. */
  readonly reach: number = 0;
  readonly mass: number = 0;
  /** About a diameter. */
  readonly inertia: number = 0;
  /** The inertia about the axis is (1 + axialExcess) times that about a diameter. */
  readonly axialExcess: number = 0;
  /** The inverse inertia about the axis is (1 − axialRelief) times that about a diameter. */
  readonly axialRelief: number = 0;

  x = 0;
  y = 0;
  z = 0;
  qx = 0;
  qy = 0;
  qz = 0;
  qw = 1;
  ax = 0;
  ay = 0;
  az = 1;
  vx = 0;
  vy = 0;
  vz = 0;
  wx = 0;
  wy = 0;
  wz = 0;

  awake = false;
  /** Both are 0 while it sleeps, so that no impulse can move it. */
  inverseMass = 0;
  inverseInertia = 0;
  /** No point of its outline has moved further than this, in total. */
  odometer = 0;
  /** `tiltRate` as it was when this step's length was chosen. Each of its pairs asks. */
  tilting = 0;
  /** The normal impulses that it took in the last step, summed. */
  support = 0;
  private lastVx = 0;
  private lastVy = 0;
  private lastVz = 0;
  private lastWx = 0;
  private lastWy = 0;
  private lastWz = 0;

  constructor(wink: Wink, pose: Pose) {
    const axialRatio = wink.radius ** 2 / 2 / gyrationRadiusSquared(wink);
    this.radius = wink.radius;
    this.halfThickness = wink.thickness / 2;
    this.reach = Math.sqrt(this.radius ** 2 + this.halfThickness ** 2);
    this.mass = wink.mass;
    this.inertia = wink.mass * gyrationRadiusSquared(wink);
    this.axialExcess = axialRatio - 1;
    this.axialRelief = 1 - 1 / axialRatio;
    this.moveTo(pose);
  }

  setAwake(awake: boolean): void {
    this.awake = awake;
    this.inverseMass = awake ? 1 / this.mass : 0;
    this.inverseInertia = awake ? 1 / this.inertia : 0;
    this.scaleMotion(0);
    this.tilting = 0;
  }

  moveTo({ position, orientation }: Pose): void {
    this.x = position.x;
    this.y = position.y;
    this.z = position.z;
    this.qx = orientation.x;
    this.qy = orientation.y;
    this.qz = orientation.z;
    this.qw = orientation.w;
    this.findAxis();
  }

  setMotion({ velocity, angularVelocity }: Motion): void {
    this.vx = velocity.x;
    this.vy = velocity.y;
    this.vz = velocity.z;
    this.wx = angularVelocity.x;
    this.wy = angularVelocity.y;
    this.wz = angularVelocity.z;
  }

  /** Takes another body's pose and motion. */
  copy(from: Body): void {
    this.x = from.x;
    this.y = from.y;
    this.z = from.z;
    this.qx = from.qx;
    this.qy = from.qy;
    this.qz = from.qz;
    this.qw = from.qw;
    this.ax = from.ax;
    this.ay = from.ay;
    this.az = from.az;
    this.vx = from.vx;
    this.vy = from.vy;
    this.vz = from.vz;
    this.wx = from.wx;
    this.wy = from.wy;
    this.wz = from.wz;
  }

  /** The nearest level pose: the shortest turn that takes the axis upright is the quaternion (a × z, 1 + a·z). */
  levelPose(): Pose {
    const sign = this.az >= 0 ? 1 : -1;
    const x = sign * this.ay;
    const y = -sign * this.ax;
    const w = 1 + sign * this.az;
    const { qx, qy, qz, qw } = this;
    const scale = 1 / Math.sqrt(2 * w);
    const orientation = {
      x: scale * (w * qx + x * qw + y * qz),
      y: scale * (w * qy + y * qw - x * qz),
      z: scale * (w * qz + x * qy - y * qx),
      w: scale * (w * qw - x * qx - y * qy),
    };
    return { position: this.position(), orientation };
  }

  position(): Vector {
    return { x: this.x, y: this.y, z: this.z };
  }

  pose(): Pose {
    return { position: this.position(), orientation: { x: this.qx, y: this.qy, z: this.qz, w: this.qw } };
  }

  speed(): number {
    return Math.sqrt(this.vx * this.vx + this.vy * this.vy + this.vz * this.vz);
  }

  /** Rad/s about its own axis, which leaves its outline where it is. */
  twistRate(): number {
    return this.wx * this.ax + this.wy * this.ay + this.wz * this.az;
  }

  /** Rad/s at which its axis swings. */
  tiltRate(): number {
    const twist = this.twistRate();
    return Math.sqrt(Math.max(0, this.wx * this.wx + this.wy * this.wy + this.wz * this.wz - twist * twist));
  }

  /** How far it extends from its centre along a unit direction that has this cosine with its axis. */
  extent(cosine: number): number {
    return this.halfThickness * Math.abs(cosine) + this.radius * Math.sqrt(Math.max(0, 1 - cosine * cosine));
  }

  kineticEnergy(): number {
    const turning = this.tiltRate() ** 2 + (1 + this.axialExcess) * this.twistRate() ** 2;
    return (this.mass * this.speed() ** 2 + this.inertia * turning) / 2;
  }

  scaleMotion(factor: number): void {
    this.vx *= factor;
    this.vy *= factor;
    this.vz *= factor;
    this.wx *= factor;
    this.wy *= factor;
    this.wz *= factor;
  }

  /** m/s at the rim by which its motion has changed since `markMotion`. */
  changeSinceMark(): number {
    const { vx, vy, vz, wx, wy, wz } = this;
    const linear = Math.abs(vx - this.lastVx) + Math.abs(vy - this.lastVy) + Math.abs(vz - this.lastVz);
    const angular = Math.abs(wx - this.lastWx) + Math.abs(wy - this.lastWy) + Math.abs(wz - this.lastWz);
    return linear + this.radius * angular;
  }

  markMotion(): void {
    this.lastVx = this.vx;
    this.lastVy = this.vy;
    this.lastVz = this.vz;
    this.lastWx = this.wx;
    this.lastWy = this.wy;
    this.lastWz = this.wz;
  }

  applyAngularImpulse(x: number, y: number, z: number): void {
    const { ax, ay, az, inverseInertia } = this;
    const axial = this.axialRelief * (x * ax + y * ay + z * az);
    this.wx += inverseInertia * (x - axial * ax);
    this.wy += inverseInertia * (y - axial * ay);
    this.wz += inverseInertia * (z - axial * az);
  }

  /** Drag, a = −drag·|v|·v, at the velocity of the step's middle. A half step finds that, which makes it second order. */
  applyDrag(drag: number, duration: number): void {
    const kept = 1 / (1 + (drag * this.speed() * duration) / 2);
    const x = this.vx * kept;
    const y = this.vy * kept;
    const z = this.vz * kept - (GRAVITY * duration) / 2;
    const loss = drag * Math.sqrt(x * x + y * y + z * z) * duration;
    this.vx -= loss * x;
    this.vy -= loss * y;
    this.vz -= loss * z;
  }

  /**
   * Free motion, exact for any duration. A symmetric top turns steadily about its angular momentum L at
   * Ω = L/I (I about a diameter), while it twists about its own axis at −axialExcess·(ω·a).
   */
  drift(duration: number): void {
    this.odometer += (this.speed() + this.tiltRate() * this.reach) * duration;
    this.x += this.vx * duration;
    this.y += this.vy * duration;
    this.z += this.vz * duration;
    const excess = this.axialExcess * this.twistRate();
    const turnX = this.wx + excess * this.ax;
    const turnY = this.wy + excess * this.ay;
    const turnZ = this.wz + excess * this.az;
    const half = duration / 2;

    const turn = half * tangentRatio((turnX * turnX + turnY * turnY + turnZ * turnZ) * half * half);
    const { qx, qy, qz, qw } = this;
    const x = qx + turn * (turnX * qw + turnY * qz - turnZ * qy);
    const y = qy + turn * (turnY * qw + turnZ * qx - turnX * qz);
    const z = qz + turn * (turnZ * qw + turnX * qy - turnY * qx);
    const w = qw - turn * (turnX * qx + turnY * qy + turnZ * qz);
    const twist = -excess * half * tangentRatio(excess * excess * half * half);
    const scale = 1 / Math.sqrt((x * x + y * y + z * z + w * w) * (1 + twist * twist));
    this.qx = scale * (x + twist * y);
    this.qy = scale * (y - twist * x);
    this.qz = scale * (z + twist * w);
    this.qw = scale * (w - twist * z);

    this.findAxis();
    this.wx = turnX - excess * this.ax;
    this.wy = turnY - excess * this.ay;
    this.wz = turnZ - excess * this.az;
  }

  private findAxis(): void {
    const { qx, qy, qz, qw } = this;
    this.ax = 2 * (qx * qz + qw * qy);
    this.ay = 2 * (qy * qz - qw * qx);
    this.az = 1 - 2 * (qx * qx + qy * qy);
  }
}

/** tan(x)/x, given x². A turn by 2x about u is the quaternion (u·tan x, 1), normalised. */
function tangentRatio(squared: number): number {
  if (squared < 1e-3) return 1 + squared * (1 / 3 + squared * (2 / 15 + (squared * 17) / 315));
  // Lambert's continued fraction, which is exact to rounding this far.
  if (squared < 0.04)
    return (10395 - squared * (1260 - 21 * squared)) / (10395 - squared * (4725 - squared * (210 - squared)));
  const angle = Math.sqrt(squared);
  return Math.tan(angle) / angle;
}
