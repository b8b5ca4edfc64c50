import { describe, expect, test } from "vitest";
import { AIR_DENSITY, GRAVITY } from "../engine/constants.ts";
import { solveLanding } from "../engine/solver.ts";
import { EXAMPLE_ENGINE, exampleResult, GYRATION } from "../workbench/dev/example-result.ts";
import { airExcess, calibrationOf, flatLandings, offsetBand } from "./attitude.ts";
import { leanAfter } from "../engine/touchdown.ts";
import { priorProfile } from "./profile/profile.ts";
import { DEGREE } from "../engine/units.ts";

const POT = { size: "large", tilt: 1, angle: 60 * DEGREE } as const;

describe("flat landings", () => {
  test.each([
    ["large", 0.011, 0.6, 65],
    ["small", 0.008, 0.3, 50],
  ] as const)("of a %s wink come at nπ·k²·cos α/ℓ", (size, radius, tilt, degrees) => {
    const offset = 0.35e-3 + tilt * (2.3e-3 - 0.35e-3);
    const spacing = (Math.PI * (radius ** 2 / 4 + 0.0015 ** 2 / 12) * Math.cos(degrees * DEGREE)) / offset;
    const found = flatLandings(EXAMPLE_ENGINE, { size, tilt, angle: degrees * DEGREE }, 0.3);
    expect(found).toHaveLength(Math.floor(0.3 / spacing));
    found.forEach(({ range }, index) => expect(range).toBeCloseTo((index + 1) * spacing, 8));
  });

  test("never come for a wink whose rim swings down faster than its centre falls", () => {
    // Here c·r is 0.83, and sin α is 0.57.
    expect(flatLandings(EXAMPLE_ENGINE, { ...POT, angle: 35 * DEGREE }, 0.5)).toEqual([]);
  });

  test("never come for a wink with no offset", () => {
    expect(flatLandings({ ...EXAMPLE_ENGINE, potOffset: 0 }, POT, 1)).toEqual([]);
  });

  test("come sooner in air, and a shot played to one does land flat", () => {
    const air = { ...EXAMPLE_ENGINE, model: "air" } as const;
    const tenth = flatLandings(air, POT, 0.3).find(({ halfTurns }) => halfTurns === 10).range;
    expect(tenth).toBeLessThan((10 * Math.PI * GYRATION * 0.5) / 2.3e-3);
    expect(solveLanding(air, POT, tenth).flight.rotation).toBeCloseTo(10 * Math.PI, 5);
  });
});

test("a wink is flat after each half turn, and on edge halfway between", () => {
  const leans = [0, 30, 90, 150, 180, 450, 725].map((turned) => leanAfter(turned * DEGREE) / DEGREE);
  [0, 30, 90, 30, 0, 90, 5].forEach((lean, index) => expect(leans[index]).toBeCloseTo(lean, 9));
});

describe("the offset's band", () => {
  test("is the fit's own interval at either end of the tilt", () => {
    const { mean, shot } = offsetBand(exampleResult(), 1);
    expect(mean[0]).toBeCloseTo(0.9 * 2.3e-3, 12);
    expect(mean[1]).toBeCloseTo(1.1 * 2.3e-3, 12);
    expect(shot[1]).toBeCloseTo(2.3e-3 + Math.hypot(0.23e-3, 1.959964 * 0.1e-3), 9);
  });

  test.each([
    [0, Math.hypot(0.035e-3, 0.23e-3) / 2],
    [1, (0.035e-3 + 0.23e-3) / 2],
    [-1, (0.23e-3 - 0.035e-3) / 2],
  ])("halfway between follows a correlation of %d", (correlation, reach) => {
    const covariance = {
      names: ["squopOffset", "potOffset"],
      matrix: [
        [1, correlation],
        [correlation, 1],
      ],
    };
    const { value, mean } = offsetBand(exampleResult({ covariance }), 0.5);
    expect(mean[1] - value).toBeCloseTo(reach, 12);
  });

  test("is as wide as the prior for a profile that was never fitted, and stays within the bounds", () => {
    const { mean } = offsetBand(calibrationOf(priorProfile()), 0);
    expect(mean[0]).toBe(0);
    expect(mean[1]).toBeCloseTo(0.3e-3 + 1.959964 * 0.6e-3, 9);
  });
});

describe("the law's error in air", () => {
  test("vanishes without drag", () => {
    expect(airExcess({ ...EXAMPLE_ENGINE, dragCoefficient: 0 }, POT, 0.5)).toBeCloseTo(0, 7);
  });

  // Along a level path dv/dx = −b·v, so the time to x is (e^bx − 1)/(b·v), against x/v in vacuum.
  test("is (e^bx − 1)/bx − 1 for a nearly level shot", () => {
    const drag = (0.5 * AIR_DENSITY * 0.8) / (2 * 1200 * 0.0015);
    const excess = airExcess(EXAMPLE_ENGINE, { size: "large", angle: 2 * DEGREE }, 0.5);
    expect(excess / (Math.expm1(drag) / drag - 1)).toBeCloseTo(1, 2);
  });

  test("is null where no force gets there", () => {
    expect(airExcess(EXAMPLE_ENGINE, POT, 30 ** 2 / GRAVITY / 2)).toBeNull();
  });
});
