import type { Orientation, Pose, Vector } from "./scene.ts";

export const FLAT: Orientation = { x: 0, y: 0, z: 0, w: 1 };

/** The unit normal of the face that is uppermost in the identity orientation. */
export function axisOf({ x, y, z, w }: Orientation): Vector {
  return { x: 2 * (x * z + w * y), y: 2 * (y * z - w * x), z: 1 - 2 * (x * x + y * y) };
}

/** Radians from lying flat, either way up: 0 to π/2. */
export function leanOf(pose: Pose): number {
  const axis = axisOf(pose.orientation);
  return Math.atan2(Math.hypot(axis.x, axis.y), Math.abs(axis.z));
}

/** A flat wink tumbled forward by `rotation` while heading along `aim`, so that its leading edge dips first. */
export function tumbled(aim: number, rotation: number): Orientation {
  const sine = Math.sin(rotation / 2);
  return { x: -Math.sin(aim) * sine, y: Math.cos(aim) * sine, z: 0, w: Math.cos(rotation / 2) };
}
