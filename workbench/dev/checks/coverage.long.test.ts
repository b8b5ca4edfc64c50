import { expect, test } from "vitest";
import { TRUTHS } from "../known-answers.ts";
import { measureCoverage } from "./coverage-trials.ts";

// One constant's share of 120 sheets has an sd of 2%, so the full check's 92 to 98% is asked of all six together.
test("95% intervals hold the truth about 95% of the time, and clean sheets seldom draw a warning", () => {
  const { held, anyWarning, notConverged } = measureCoverage(120, 12, 1);
  const shares = Object.keys(TRUTHS).map((name) => held[name]);
  const mean = shares.reduce((sum, share) => sum + share) / shares.length;
  expect(mean).toBeGreaterThanOrEqual(0.92);
  expect(mean).toBeLessThanOrEqual(0.98);
  expect(Math.min(...shares)).toBeGreaterThanOrEqual(0.89);
  expect(anyWarning).toBeLessThanOrEqual(0.05);
  expect(notConverged).toBe(0);
});
