import { expect, test } from "vitest";
import { measureTrial } from "./groups-trials.ts";

// A share of 150 intervals has an sd of 2%, so these are wider than the full check's 92 to 98%.
test.each([
  ["3 squidgers of 12 shots", 50],
  ["force, 12 pots", 150],
])("95%% intervals hold the truth about 95%% of the time: %s", (name, sheets) => {
  for (const share of Object.values(measureTrial(name, sheets, 1))) {
    expect(share).toBeGreaterThanOrEqual(0.9);
    expect(share).toBeLessThan(1);
  }
});

test("idle columns seldom draw a warning, and a real effect nearly always does", () => {
  expect(measureTrial("12 shots, 5 idle columns", 150, 1)["false group-effect"]).toBeLessThan(0.02);
  const real = measureTrial("squidgers of 1.3, 1.9 and 2.6 mm, 4 pots each", 30, 1);
  expect(real["true group-effect"]).toBeGreaterThan(0.85);
});
