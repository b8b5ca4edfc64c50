import { mean } from "d3";
import { expect, test } from "vitest";
import { measureScatters, measureTallies } from "./hand-trials.ts";

// These few players have a sampling error of about 2 points, so the full check's 92 to 98% is asked of all their shares together.
test("a hand's intervals hold about 95% of the time, and its chances at other distances are within 12 points", () => {
  const tallies = measureTallies("pot", { players: 10, sheets: 8, shots: 1500, seed: 1 });
  const parts = [tallies, measureScatters("series", 100, 1), measureScatters("stops", 100, 1)];
  const held = parts.flatMap((part) =>
    Object.keys(part).flatMap((name) => (name.startsWith("holds") ? part[name] : [])),
  );
  expect(mean(held)).toBeGreaterThanOrEqual(0.92);
  expect(mean(held)).toBeLessThanOrEqual(0.98);
  expect(parts.map((part) => part["not converged"])).toEqual([0, 0, 0]);
  expect(tallies["within 12 points, steadier half"]).toBeGreaterThanOrEqual(0.95);
  expect(tallies["within 12 points, shakier half"]).toBeGreaterThanOrEqual(0.95);
});
