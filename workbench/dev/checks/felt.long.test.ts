import { expect, test } from "vitest";
import { feltCoverage, linearVerdicts, speedErrors } from "./felt-trials.ts";

// One constant's share of 100 sheets has an sd of 2%, so the limits are wider than the full check's.
test("the intervals of felt that stiffens hold the truth about 95% of the time", () => {
  for (const share of Object.values(feltCoverage(100, 1))) expect(share).toBeGreaterThanOrEqual(0.89);
});

test("with an exponent of 2.5, presses and shots give launch speeds within 4% from 3 N to 14 N", () => {
  expect(speedErrors(20, 1).at(-1)).toBeLessThan(0.04);
});

test("a linear fit offers the power law for felt that stiffens, and seldom for felt that does not", () => {
  expect(linearVerdicts(10, 1, 2.3)).toEqual({ offered: 1, blamed: 0 });
  expect(linearVerdicts(60, 1, 1).offered).toBeLessThan(0.04);
});
