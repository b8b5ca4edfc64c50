import { expect, test } from "vitest";
import { seededRandom } from "../../engine/random.ts";
import { holds, outlineOf, regionOf } from "./region.ts";

function drawn(make, count, stream) {
  const random = seededRandom("region", stream);
  return Array.from({ length: count }, () => make(random));
}

const arc = (distance, aim) => ({ x: distance * Math.cos(aim), y: distance * Math.sin(aim) });
const CLOUDS = {
  normal: (random) => ({ x: random.normal(10, 0.02), y: random.normal(0, 0.01) }),
  skewed: (random) => arc(0.1 * Math.exp(random.normal(0, 0.6)), random.normal(0, 0.05)),
  "two-humped": (random) =>
    arc(random.normal(random.uniform() < 0.8 ? 0.1 : 0.3, 0.01), random.normal(0, 0.1)),
  "arc-shaped": (random) => arc(0.2, random.normal(0, 0.3)),
  straight: (random) => ({ x: random.normal(0.2, 0.02), y: 0 }),
  "around the start": (random) => ({ x: random.normal(0, 0.01), y: random.normal(0, 0.01) }),
};

test.each(Object.keys(CLOUDS))("regions of a %s cloud hold their share of fresh points", (name) => {
  const [points, fresh] = [drawn(CLOUDS[name], 4000, "first"), drawn(CLOUDS[name], 10_000, "fresh")];
  for (const [share, slack] of [
    [0.5, 0.03],
    [0.95, 0.015],
  ]) {
    const region = regionOf(points, share);
    expect(
      Math.abs(fresh.filter((point) => holds(region, point)).length / fresh.length - share),
    ).toBeLessThan(slack);
  }
});

test("for a normal cloud the 95% region is the ellipse at √(−2 ln 0.05) sds", () => {
  const { near, far, side } = regionOf(drawn(CLOUDS.normal, 40_000, "many"), 0.95);
  for (const sds of [near / 0.02, far / 0.02, side / 0.01])
    expect(sds).toBeCloseTo(Math.sqrt(-2 * Math.log(0.05)), 1);
});

test("the outline that is drawn is the edge of the region that is tested", () => {
  const region = regionOf(drawn(CLOUDS.skewed, 500, "first"), 0.95);
  const smaller = { ...region, near: 0.99 * region.near, far: 0.99 * region.far, side: 0.99 * region.side };
  expect(outlineOf(region).every((point) => holds(region, point) && !holds(smaller, point))).toBe(true);
});

test.each([1, 50])("%d identical points give a region that is that point", (count) => {
  const point = { x: 0.1, y: 0 };
  const region = regionOf(Array(count).fill(point), 0.95);
  expect(region).toMatchObject({ centre: point, near: 0, far: 0, side: 0 });
  expect([holds(region, point), holds(region, { x: 0.101, y: 0 })]).toEqual([true, false]);
});
