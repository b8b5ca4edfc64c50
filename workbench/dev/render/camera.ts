/**
 * The renderer's pinhole camera. The renderer is the evidence for calibration/film, so the two share no geometry: a mistake
 * in one cannot cancel in the other. The mat is z = 0, x runs to the right and y away from the phone.
 */
export type Vector = readonly [x: number, y: number, z: number];
export type Point = readonly [x: number, y: number];

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const scaled = (a: Vector, by: number): Vector => [a[0] * by, a[1] * by, a[2] * by];
export const unit = (a: Vector): Vector => scaled(a, 1 / Math.hypot(...a));

/** a + b·by */
export function plus(a: Vector, b: Vector, by = 1): Vector {
  return [a[0] + b[0] * by, a[1] + b[1] * by, a[2] + b[2] * by];
}

export function between(a: Vector, b: Vector, share: number): Vector {
  return plus(scaled(a, 1 - share), b, share);
}

/** Where the phone stands. Angles are in radians, and a positive pitch looks down. */
export interface Stand {
  readonly position: Vector;
  readonly yaw: number;
  readonly pitch: number;
  readonly roll: number;
}

export interface Sensor {
  /** The long side, which is the direction of the sensor's rows however the phone is held. */
  readonly width: number;
  readonly height: number;
  /** In mm, on a frame 36 mm wide. */
  readonly focal: number;
  readonly portrait: boolean;
}

/** Pixels are the sensor's, from the top left corner of a canvas that has `margin` more on every side. */
export class Camera {
  readonly width: number;
  readonly height: number;
  readonly focalPixels: number;
  readonly position: Vector;
  readonly forward: Vector;
  readonly right: Vector;
  readonly down: Vector;

  constructor(sensor: Sensor, stand: Stand, margin: number) {
    const { sin, cos } = Math;
    const { yaw, pitch } = stand;
    const roll = stand.roll + (sensor.portrait ? Math.PI / 2 : 0);
    const level: Vector = [cos(yaw), -sin(yaw), 0];
    const below: Vector = [-sin(yaw) * sin(pitch), -cos(yaw) * sin(pitch), -cos(pitch)];
    this.width = sensor.width + 2 * margin;
    this.height = sensor.height + 2 * margin;
    this.focalPixels = (sensor.focal / 36) * sensor.width;
    this.position = stand.position;
    this.forward = [sin(yaw) * cos(pitch), cos(yaw) * cos(pitch), -sin(pitch)];
    this.right = plus(scaled(level, cos(roll)), below, sin(roll));
    this.down = plus(scaled(below, cos(roll)), level, -sin(roll));
  }

  /** A direction on the camera's own axes: right, down, forward. */
  turned(direction: Vector): Vector {
    return [dot(direction, this.right), dot(direction, this.down), dot(direction, this.forward)];
  }

  /** A point's pixel, and its depth. */
  project(point: Vector): Vector {
    const [x, y, depth] = this.turned(plus(point, this.position, -1));
    const scale = this.focalPixels / depth;
    return [this.width / 2 + x * scale, this.height / 2 + y * scale, depth];
  }

  /** The ray through a pixel, of a length that gains one metre of depth. */
  ray(x: number, y: number): Vector {
    const across = plus(this.forward, this.right, (x - this.width / 2) / this.focalPixels);
    return plus(across, this.down, (y - this.height / 2) / this.focalPixels);
  }
}
