import { outerRadiusAt, rimCentreHeight, type Pot } from "../../../../engine/pot.ts";
import type { Solid } from "../../../../engine/shadow.ts";

// Overlaps by brute force, on sharp-edged cylinders. Nothing here shares code with the engine's contacts.

type Depth = (x: number, y: number, z: number) => number;

export function depthInFelt(wink: Solid): number {
  return extent(wink, wink.axis.z) - wink.centre.z;
}

/** `samples` points on each rim are tried. */
export function depthBetween(first: Solid, second: Solid, samples: number): number {
  if (apart(first, second) || apart(second, first)) return 0;
  return Math.max(
    deepestRimPoint(first, inside(second), samples),
    deepestRimPoint(second, inside(first), samples),
  );
}

export function depthInPot(wink: Solid, pot: Pot, samples: number): number {
  const { x, y, z } = wink.centre;
  const reach = wink.radius + wink.halfThickness;
  if (x * x + y * y > (pot.topRadius + reach) ** 2 || z > pot.height + reach) return 0;
  const top = rimCentreHeight(pot);
  const inWall: Depth = (px, py, pz) => {
    const inward = outerRadiusAt(pot, pz) - Math.sqrt(px * px + py * py);
    return pz > top ? 0 : Math.min(inward, Math.max(pot.wall - inward, pot.wall - pz));
  };
  let deepest = deepestRimPoint(wink, inWall, samples);
  const inWink = inside(wink);
  const rim = pot.topRadius - pot.wall / 2;
  const nearRim = Math.abs(z - top) < extent(wink, wink.axis.z) + pot.wall;
  for (const { cosine, sine } of nearRim ? circle(2 * samples) : []) {
    deepest = Math.max(deepest, inWink(rim * cosine, rim * sine, top) + pot.wall / 2);
  }
  return deepest;
}

function extent({ radius, halfThickness }: Solid, cosine: number): number {
  return radius * Math.sqrt(Math.max(0, 1 - cosine ** 2)) + halfThickness * Math.abs(cosine);
}

/** By their spheres, or by the plane of one of the first's faces. */
function apart(first: Solid, second: Solid): boolean {
  const { axis } = first;
  const x = second.centre.x - first.centre.x;
  const y = second.centre.y - first.centre.y;
  const z = second.centre.z - first.centre.z;
  if (x * x + y * y + z * z > (first.radius + second.radius + 2 * first.halfThickness) ** 2) return true;
  const cosine = axis.x * second.axis.x + axis.y * second.axis.y + axis.z * second.axis.z;
  return Math.abs(x * axis.x + y * axis.y + z * axis.z) > first.halfThickness + extent(second, cosine);
}

/** Minus the signed distance to a wink. */
function inside({ centre, axis, radius, halfThickness }: Solid): Depth {
  return (px, py, pz) => {
    const x = px - centre.x;
    const y = py - centre.y;
    const z = pz - centre.z;
    const along = x * axis.x + y * axis.y + z * axis.z;
    const pastRim = Math.sqrt(Math.max(0, x * x + y * y + z * z - along * along)) - radius;
    const pastFace = Math.abs(along) - halfThickness;
    return pastRim > 0 && pastFace > 0
      ? -Math.sqrt(pastRim ** 2 + pastFace ** 2)
      : -Math.max(pastRim, pastFace);
  };
}

/** Over both rims and the circle between them. */
function deepestRimPoint(
  { centre, axis, radius, halfThickness }: Solid,
  depth: Depth,
  samples: number,
): number {
  const seed = Math.abs(axis.z) > 0.5 ? { x: axis.z, y: 0, z: -axis.x } : { x: -axis.y, y: axis.x, z: 0 };
  const scale = radius / Math.hypot(seed.x, seed.y, seed.z);
  const u = { x: seed.x * scale, y: seed.y * scale, z: seed.z * scale };
  const v = {
    x: axis.y * u.z - axis.z * u.y,
    y: axis.z * u.x - axis.x * u.z,
    z: axis.x * u.y - axis.y * u.x,
  };
  let deepest = 0;
  for (const offset of [-halfThickness, 0, halfThickness]) {
    for (const { cosine, sine } of circle(samples)) {
      const x = centre.x + offset * axis.x + cosine * u.x + sine * v.x;
      const y = centre.y + offset * axis.y + cosine * u.y + sine * v.y;
      const z = centre.z + offset * axis.z + cosine * u.z + sine * v.z;
      deepest = Math.max(deepest, depth(x, y, z));
    }
  }
  return deepest;
}

const circles = new Map<number, { cosine: number; sine: number }[]>();

function circle(samples: number): { cosine: number; sine: number }[] {
  if (!circles.has(samples)) {
    const angles = Array.from({ length: samples }, (_, index) => (2 * Math.PI * index) / samples);
    circles.set(
      samples,
      angles.map((angle) => ({ cosine: Math.cos(angle), sine: Math.sin(angle) })),
    );
  }
  return circles.get(samples)!;
}
