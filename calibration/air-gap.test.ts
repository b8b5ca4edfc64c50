import { expect, test } from "vitest";
import { AIR_DENSITY, PRIOR_CONSTANTS } from "../engine/constants.ts";
import { solveLanding } from "../engine/solver.ts";
import { DEGREE } from "../engine/units.ts";
import { airGapOf } from "./air-gap.ts";

function gapAt(distance, degrees, constants = PRIOR_CONSTANTS) {
  const style = { size: "large", tilt: 1, angle: degrees * DEGREE } as const;
  return airGapOf(constants, { ...style, force: solveLanding(constants, style, distance).force });
}

// To first order in the drag b, a low shot of range R falls short by the share 2bR/3.
const DRAG = (AIR_DENSITY * 0.8) / (2 * 1200 * 0.0015);

test("a low shot is overstated by 2bR/3, which is reported once it passes 3%", () => {
  const threshold = 0.03 / ((2 * DRAG) / 3);
  expect(gapAt(0.95 * threshold, 5)).toBeNull();
  expect(gapAt(1.05 * threshold, 5).overstatement).toBeCloseTo(1.05 * 0.03, 3);
  expect(gapAt(0.3, 5).rangeInVacuum).toBeCloseTo(0.3, 9);
});

test("nothing is reported of a shot played in air, or straight up", () => {
  expect(gapAt(0.6, 45, { ...PRIOR_CONSTANTS, model: "air" })).toBeNull();
  expect(airGapOf(PRIOR_CONSTANTS, { size: "large", tilt: 1, angle: 90 * DEGREE, force: 20 })).toBeNull();
});
