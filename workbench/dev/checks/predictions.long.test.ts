import { expect, test } from "vitest";
import { measurePredictions } from "./predictions-trials.ts";

test("fresh rows hold about 95% of the time, a sound profile seldom fails, and a moved offset is caught", () => {
  const { same, moved, priors } = measurePredictions({
    players: 60,
    seed: 1,
    shots: [24, 24],
    scatter: [0.1, 0.1],
  });
  expect(same.held).toBeGreaterThanOrEqual(0.92);
  expect(same.held).toBeLessThanOrEqual(0.98);
  expect(same.verdicts.fails).toBeLessThanOrEqual(0.04);
  expect(same.verdicts.holds).toBeGreaterThanOrEqual(0.85);
  expect(moved.verdicts.fails).toBeGreaterThanOrEqual(0.95);
  expect(priors.verdicts.holds).toBe(0);
});
