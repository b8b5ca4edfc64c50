import type { Constants } from "./constants.ts";
import { outerRadiusAt, potOf } from "./pot.ts";
import type { PlacedWink, Pose, Scene } from "./scene.ts";
import { heightsAt, sharedShadowPoint, solidOf, type Solid } from "./shadow.ts";
import { winkOf } from "./wink.ts";

/** The ids of a wink and of one that it covers. */
export interface Squop {
  readonly upper: number;
  readonly lower: number;
}

/** Metres. Winks that merely touch side by side may press this far into each other's shadow. */
const GRAZE = 2e-6;
/** Metres. Resting winks overlap by less; two that share more height than this are side by side. */
const MOST_SHARED_HEIGHT = 0.2e-3;

/** Whether any part of `upper` is vertically above any part of `lower`, touching or not, leaning or flat. */
export function isAbove(constants: Constants, upper: PlacedWink, lower: PlacedWink): boolean {
  return order(solid(constants, upper), solid(constants, lower)) > 0;
}

/** Every squop on the mat. Potted winks take no part. */
export function squopsOf(constants: Constants, scene: Scene): Squop[] {
  const winks = scene.winks
    .filter((wink) => !(scene.pot && isPotted(constants, wink)))
    .map((wink) => ({ id: wink.id, solid: solid(constants, wink) }));
  const squops: Squop[] = [];
  for (const [index, first] of winks.entries()) {
    for (let other = index + 1; other < winks.length; other++) {
      const second = winks[other]!;
      const sign = order(first.solid, second.solid);
      if (sign > 0) squops.push({ upper: first.id, lower: second.id });
      if (sign < 0) squops.push({ upper: second.id, lower: first.id });
    }
  }
  return squops;
}

/** The groups of two or more winks that squops connect, each as ascending ids. */
export function pilesOf(squops: readonly Squop[]): number[][] {
  const pileOf = new Map<number, number[]>();
  for (const { upper, lower } of squops) {
    const merged = [...new Set([...(pileOf.get(upper) ?? [upper]), ...(pileOf.get(lower) ?? [lower])])];
    for (const id of merged) pileOf.set(id, merged);
  }
  return [...new Set(pileOf.values())]
    .map((pile) => pile.sort((a, b) => a - b))
    .sort((a, b) => a[0]! - b[0]!);
}

/**
 * For a wink at rest, in a scene that has the pot: inside it, or on its rim. One that leans on the
 * outside can have its centre under the flare, but never within the wall.
 */
export function isPotted(constants: Constants, { position }: Pose): boolean {
  const pot = potOf(constants);
  const onRim = position.z > pot.height - pot.wall;
  const reach = outerRadiusAt(pot, position.z) + (onRim ? constants.largeDiameter / 2 : -pot.wall);
  return Math.hypot(position.x, position.y) < reach;
}

function solid(constants: Constants, wink: PlacedWink): Solid {
  return solidOf(winkOf(constants, wink.size), wink);
}

/** Positive when the first is above, and zero when neither is. Convex bodies keep one order wherever their shadows meet. */
function order(first: Solid, second: Solid): number {
  const reach = first.radius + first.halfThickness + second.radius + second.halfThickness;
  if ((first.centre.x - second.centre.x) ** 2 + (first.centre.y - second.centre.y) ** 2 > reach ** 2)
    return 0;
  const point = sharedShadowPoint(
    { ...first, radius: first.radius - GRAZE },
    { ...second, radius: second.radius - GRAZE },
  );
  if (point === null) return 0;
  const a = heightsAt(first, point);
  const b = heightsAt(second, point);
  if (Math.min(a.high - b.low, b.high - a.low) > MOST_SHARED_HEIGHT) return 0;
  return a.low + a.high - b.low - b.high;
}
