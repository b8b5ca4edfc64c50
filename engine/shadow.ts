import { axisOf } from "./pose.ts";
import type { Pose, Vector } from "./scene.ts";
import type { Wink } from "./wink.ts";

/** A wink as a solid in space. */
export interface Solid {
  readonly centre: Vector;
  readonly axis: Vector;
  readonly radius: number;
  readonly halfThickness: number;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export function solidOf(wink: Wink, pose: Pose): Solid {
  const { radius, thickness } = wink;
  return { centre: pose.position, axis: axisOf(pose.orientation), radius, halfThickness: thickness / 2 };
}

/** The point of a wink's shadow (its outline from above) that lies furthest along a direction. */
function shadowExtreme({ centre, axis, radius, halfThickness }: Solid, toward: Point): Point {
  const along = toward.x * axis.x + toward.y * axis.y;
  const across = Math.hypot(toward.x - along * axis.x, toward.y - along * axis.y, along * axis.z);
  const rim = across > 1e-9 * Math.abs(along) ? radius / across : 0;
  const face = Math.sign(along) * halfThickness - rim * along;
  return { x: centre.x + rim * toward.x + face * axis.x, y: centre.y + rim * toward.y + face * axis.y };
}

/** A point of one shadow minus a point of the other, with the first of the two. */
interface Difference extends Point {
  readonly from: Point;
}

/** Each round at least halves the arc in doubt, so this resolves far less than a nanometre. */
const MOST_ROUNDS = 48;

const cross = (a: Point, b: Point): number => a.x * b.y - a.y * b.x;

/**
 * A point in both shadows, or null. Shadows are convex, so they meet exactly when the set of differences
 * of their points holds the origin. This is portal refinement: keep a triangle from an inner point of that
 * set whose far side the ray to the origin crosses, and push that side outward until it passes the origin.
 */
export function sharedShadowPoint(first: Solid, second: Solid): Point | null {
  const inner = { x: first.centre.x - second.centre.x, y: first.centre.y - second.centre.y };
  if (Math.hypot(inner.x, inner.y) < first.halfThickness) return second.centre;
  const extreme = (x: number, y: number): Difference => {
    const from = shadowExtreme(first, { x, y });
    const to = shadowExtreme(second, { x: -x, y: -y });
    return { x: from.x - to.x, y: from.y - to.y, from };
  };
  let left = extreme(inner.y, -inner.x);
  let right = extreme(-inner.y, inner.x);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (cross(right, left) >= 0) return blend({ ...inner, from: first.centre }, right, left);
    const outward = { x: left.y - right.y, y: right.x - left.x };
    const next = extreme(outward.x, outward.y);
    if (next.x * outward.x + next.y * outward.y <= 0) return null;
    if (cross(next, inner) > 0) left = next;
    else right = next;
  }
  return null;
}

/** The origin's barycentric weights in a triangle of differences, applied to the points they came from. */
function blend(a: Difference, b: Difference, c: Difference): Point {
  const [ofA, ofB, ofC] = [cross(b, c), cross(c, a), cross(a, b)];
  const total = ofA + ofB + ofC;
  return {
    x: (ofA * a.from.x + ofB * b.from.x + ofC * c.from.x) / total,
    y: (ofA * a.from.y + ofB * b.from.y + ofC * c.from.y) / total,
  };
}

/** The heights between which a vertical line, through a point of the shadow, is inside the wink. */
export function heightsAt(solid: Solid, point: Point): { low: number; high: number } {
  const { centre, axis, radius, halfThickness } = solid;
  const x = point.x - centre.x;
  const y = point.y - centre.y;
  const along = x * axis.x + y * axis.y;
  let low = -Infinity;
  let high = Infinity;
  if (Math.abs(axis.z) > 1e-9) {
    low = -along / axis.z - halfThickness / Math.abs(axis.z);
    high = -along / axis.z + halfThickness / Math.abs(axis.z);
  }
  // Within the rim: x² + y² + z² − (along + z·axis.z)² ≤ r², a quadratic in z.
  const leanSquared = axis.x ** 2 + axis.y ** 2;
  if (leanSquared > 1e-12) {
    const middle = (along * axis.z) / leanSquared;
    const spare = (radius ** 2 - x * x - y * y + along ** 2) / leanSquared;
    const half = Math.sqrt(Math.max(0, middle ** 2 + spare));
    low = Math.max(low, middle - half);
    high = Math.min(high, middle + half);
  }
  return { low: centre.z + low, high: centre.z + high };
}
