import { expect, test } from "vitest";
import { chanceFrom, formatChance } from "./chance.ts";

// The roots of (k − np)² = 1.96²·np(1 − p), to four places.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("%d in %d has Wilson's interval", (count, samples, low, high) => {
  expect(chanceFrom(count, samples).interval95).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test("for many shots the sd is √(p(1 − p)/n)", () => {
  expect(chanceFrom(3000, 10_000).sd).toBeCloseTo(Math.sqrt(0.21 / 10_000), 6);
});

test("a chance is rounded to its error, and none or all is never called certain", () => {
  expect(formatChance(chanceFrom(621, 1000))).toBe("62.1 ± 1.5%");
  expect(formatChance(chanceFrom(0, 1000))).toBe("0% (under 0.4%)");
  expect(formatChance(chanceFrom(1000, 1000))).toBe("100% (over 99.6%)");
});
