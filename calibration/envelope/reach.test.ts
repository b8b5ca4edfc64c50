import { expect, test } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { flightAtDistance } from "../../engine/laws/flight.ts";
import { winkOf } from "../../engine/wink.ts";
import { reachOf } from "./reach.ts";

const AIR = { ...PRIOR_CONSTANTS, model: "air" } as const;

test.each([
  ["large", 3],
  ["large", 9],
  ["small", 20],
])("in vacuum a %s wink at %d N is bounded by y = v²/2g − gx²/2v²", (size, force) => {
  const { radius, mass } = winkOf(PRIOR_CONSTANTS, size);
  const squared = (force ** 2 * 0.45) / (mass * 65e6 * Math.PI * radius ** 2);
  const { bound, farthest, highest } = reachOf(PRIOR_CONSTANTS, size, force);
  for (const { x, y } of bound) {
    expect(y).toBeCloseTo(squared / (2 * GRAVITY) - (GRAVITY * x ** 2) / (2 * squared), 6);
  }
  expect(highest).toBeCloseTo(squared / (2 * GRAVITY), 9);
  expect(farthest.distance).toBeCloseTo(squared / GRAVITY, 8);
  expect(farthest.angle).toBeCloseTo(Math.PI / 4, 4);
});

test.each([5.4, 9, 25])("at %d N the farthest pot is where that parabola is as high as the rim", (force) => {
  const { speed, farthestPot } = reachOf(PRIOR_CONSTANTS, "large", force);
  const expected = (speed / GRAVITY) * Math.sqrt(speed ** 2 - 2 * GRAVITY * PRIOR_CONSTANTS.potHeight);
  expect(farthestPot.distance).toBeCloseTo(expected, 6);
});

test("a force that cannot lift the wink to the rim reaches no pot", () => {
  expect(reachOf(PRIOR_CONSTANTS, "large", 5).farthestPot).toBeNull();
});

test("in air the longest flight is shorter and flatter, and some flight touches the bound but none crosses it", () => {
  const { bound, farthest, speed } = reachOf(AIR, "large", 25);
  expect(farthest.distance).toBeLessThan(speed ** 2 / GRAVITY);
  expect(farthest.angle).toBeLessThan(Math.PI / 4);
  for (const { x, y } of bound.slice(4, -1)) {
    const heights = Array.from({ length: 360 }, (_, step) => {
      const launch = { speed, elevation: (step * Math.PI) / 720, spin: 0 };
      return flightAtDistance(AIR, winkOf(AIR, "large"), launch, x)?.height ?? -1;
    });
    expect(Math.max(...heights)).toBeLessThanOrEqual(y + 1e-7);
    expect(Math.max(...heights)).toBeGreaterThan(y - 1e-3);
  }
});

test("a force beyond the engine's fastest launch is refused with the limit", () => {
  expect(() => reachOf(PRIOR_CONSTANTS, "large", 1000)).toThrow(/1000 N.*at most 183 N/);
});
