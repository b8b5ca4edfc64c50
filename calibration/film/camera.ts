/** A pinhole camera with a rolling shutter, at the origin. In the world x is to its right, y is up and z is away. */
import { DEGREE } from "../../engine/units.ts";
import type { Position } from "../track/track.ts";
import type { Clip } from "./clip.ts";
import { ellipseOf, type Ellipse } from "./ellipse.ts";

export type Vector = readonly [x: number, y: number, z: number];

/** The upright picture, and the rate at which it was filmed. */
export type Frame = Pick<Clip, "width" | "height" | "rotation"> & { readonly fps: number };

/**
 * What a clip's shots share, each as a prior's mean and sd. A fit's shared unknowns are these in sds, in this order,
 * and then a change of pitch and of roll for each nudge.
 */
const PRIORS = {
  /** The log of the focal length over the picture's longer side. A phone's main lens, cropped a little: 30 mm in 36. */
  focal: [Math.log(30 / 36), 0.3],
  /** Downwards. */
  pitch: [5 * DEGREE, 15 * DEGREE],
  roll: [0, 6 * DEGREE],
  /** Radial, as a share at 45° from the axis. Phones correct most of it. */
  distortion: [0, 0.02],
  /**
   * The time to read the sensor's rows, as a share of the interval between frames, which a fast mode nearly fills.
   * And the same along the rows, in case an export has turned the picture.
   */
  readout: [0.7, 0.3],
  sideReadout: [0, 0.25],
  /** Added to the drag coefficient, in that prior's sds. */
  drag: [0, 1],
  /** The log of the winks' true diameter over the profile's. */
  size: [0, 0.02],
  /** Pixels that the lens and the codec add to a half-length. */
  bloom: [0, 0.4],
} as const;

type SharedName = keyof typeof PRIORS;
const NAMES = Object.keys(PRIORS) as SharedName[];
/** Seconds. A sensor is read no more slowly for a lower frame rate than this interval's. */
const LONGEST_READOUT = 1 / 60;
const NUDGE = 3 * DEGREE;

export function sharedCount(viewpoints: number): number {
  return NAMES.length + (viewpoints > 1 ? 2 * viewpoints : 0);
}

/** The shared unknowns that one viewpoint depends on. */
export function sharedOf(viewpoint: number, viewpoints: number): number[] {
  const nudge = NAMES.length + 2 * viewpoint;
  return [...NAMES.keys(), ...(viewpoints > 1 ? [nudge, nudge + 1] : [])];
}

export function sharedValue(shared: readonly number[], name: SharedName): number {
  return PRIORS[name][0] + PRIORS[name][1] * shared[NAMES.indexOf(name)]!;
}

/** The priors' means, but for the pitch, at which a point of the picture is seen from `angle` above. */
export function lookingDownOn(frame: Frame, point: Position, angle: number): number[] {
  const shared = NAMES.map(() => 0);
  const below = Math.atan((point.y - frame.height / 2) / new Camera(frame, shared, 0).focal);
  return shared.with(NAMES.indexOf("pitch"), (angle - below - PRIORS.pitch[0]) / PRIORS.pitch[1]);
}

export class Camera {
  /** In pixels. */
  readonly focal: number;
  readonly pitch: number;
  readonly roll: number;
  private readonly frame: Frame;
  private readonly right: Vector;
  private readonly down: Vector;
  private readonly ahead: Vector;
  private readonly distortion: number;
  /** Seconds for each pixel. */
  private readonly delay: Position;

  constructor(frame: Frame, shared: readonly number[], viewpoint: number) {
    const nudge = (which: number): number => NUDGE * (shared[NAMES.length + 2 * viewpoint + which] ?? 0);
    this.frame = frame;
    this.focal = Math.max(frame.width, frame.height) * Math.exp(sharedValue(shared, "focal"));
    this.pitch = sharedValue(shared, "pitch") + nudge(0);
    this.roll = sharedValue(shared, "roll") + nudge(1);
    const [sine, cosine] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    const [lean, upright] = [Math.sin(this.roll), Math.cos(this.roll)];
    this.right = [upright, -lean * cosine, -lean * sine];
    this.down = [-lean, -upright * cosine, -upright * sine];
    this.ahead = [0, -sine, cosine];
    this.distortion = sharedValue(shared, "distortion");
    const [rows, along] = [sharedValue(shared, "readout"), sharedValue(shared, "sideReadout")];
    const [x, y] = { 0: [along, rows], 90: [-rows, along], 180: [along, -rows], 270: [rows, along] }[
      frame.rotation
    ];
    const interval = Math.min(1 / frame.fps, LONGEST_READOUT);
    this.delay = { x: (interval * x!) / frame.width, y: (interval * y!) / frame.height };
  }

  /** Seconds after the middle of the frame at which a pixel is exposed. */
  delayAt({ x, y }: Position): number {
    return (x - this.frame.width / 2) * this.delay.x + (y - this.frame.height / 2) * this.delay.y;
  }

  /** The point near a pixel, but for distortion, at the depth where a metre spans `scale` pixels. */
  pointAt({ x, y }: Position, scale: number): Vector {
    const [across, down] = [(x - this.frame.width / 2) / scale, (y - this.frame.height / 2) / scale];
    const along = (axis: 0 | 1 | 2): number =>
      across * this.right[axis] + down * this.down[axis] + (this.focal / scale) * this.ahead[axis];
    return [along(0), along(1), along(2)];
  }

  /**
   * A disc's outline. Near the disc the projection is a linear map J, which takes a circle of radius r and normal n
   * to the ellipse of matrix r²·J(I − n·nᵀ)Jᵀ. The rim adds to its width.
   */
  outlineOf(centre: Vector, normal: Vector, radius: number, thickness: number): Ellipse {
    const depth = along(centre, this.ahead);
    const u = along(centre, this.right) / depth;
    const v = along(centre, this.down) / depth;
    const offAxis = u * u + v * v;
    const magnified = this.focal * (1 + this.distortion * offAxis);
    const scale = (this.focal * (1 + 2 * this.distortion * offAxis)) / depth;
    const towards = along(normal, this.ahead);
    const normalX = along(normal, this.right) - u * towards;
    const normalY = along(normal, this.down) - v * towards;
    const size = (radius * scale) ** 2;
    const face = ellipseOf(
      this.frame.width / 2 + magnified * u,
      this.frame.height / 2 + magnified * v,
      size * (1 + u * u - normalX * normalX),
      size * (u * v - normalX * normalY),
      size * (1 + v * v - normalY * normalY),
    );
    const rim = (thickness / 2) * scale * Math.sqrt(normalX * normalX + normalY * normalY);
    // Rounded off where the disc is edge on, so that the fit meets no corner.
    const halfWidth = Math.sqrt(face.halfWidth * face.halfWidth + 0.1) + rim;
    return { x: face.x, y: face.y, angle: face.angle, halfLength: face.halfLength, halfWidth };
  }
}

function along(vector: Vector, axis: Vector): number {
  return vector[0] * axis[0] + vector[1] * axis[1] + vector[2] * axis[2];
}
