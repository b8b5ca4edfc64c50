import { expect, test } from "vitest";
import { GRAVITY } from "../../engine/constants.ts";
import { fitRows, relativeError } from "../../workbench/dev/fitting.ts";
import { readSheet } from "../sheet/read-sheet.ts";
import { writeSheet } from "../sheet/write-sheet.ts";
import { synthesise } from "./synth.ts";

test("the same seed gives the same sheet, and hidden truths differ by seed unless chosen", () => {
  const options = { hidden: true, truths: { matFriction: 0.5 }, drops: 0, slides: 0 };
  const [first, again, second] = [1, 1, 2].map((seed) => synthesise({ seed, ...options }));
  expect(again).toEqual(first);
  expect(second.truths.potOffset).not.toBe(first.truths.potOffset);
  expect([first.truths.matFriction, second.truths.matFriction]).toEqual([0.5, 0.5]);
  expect(writeSheet(first.rows)).not.toContain("seed");
});

test("without noise or scatter, level shots obey the range formula and the rotation law", () => {
  const { rows } = synthesise({
    seed: 1,
    noise: 0,
    scatter: 0,
    truths: { potOffset: 3e-3 },
    drops: 0,
    slides: 0,
  });
  const shots = rows.filter(
    ({ tilt, wink, landingHeight }) => tilt === 1 && wink === "large" && landingHeight === 0,
  );
  expect(shots.length).toBeGreaterThan(0);
  for (const {
    measured: { range, elevation, flightTime, rotation },
  } of shots) {
    expect(
      relativeError(range.value, (GRAVITY * flightTime.value ** 2) / (2 * Math.tan(elevation.value))),
    ).toBeLessThan(1e-9);
    const ratio = 3e-3 / (0.011 ** 2 / 4 + 0.0015 ** 2 / 12);
    expect(relativeError(rotation.value, (ratio * range.value) / Math.cos(elevation.value))).toBeLessThan(
      1e-9,
    );
  }
});

test("written out and read back, a sheet is marked synthetic, gives back its truths, and calibrates nothing", () => {
  const { rows, truths } = synthesise({ seed: 3, hidden: true, noise: 0.1, scatter: 0.01 });
  const read = readSheet(writeSheet(rows), "synthetic.csv").rows;
  expect(
    read.every(({ provenance, source }) => provenance === "reconstructed" && source === "synthetic"),
  ).toBe(true);
  const { constants } = fitRows(read);
  for (const name of [
    "squopOffset",
    "potOffset",
    "feltStiffness",
    "energyReturn",
    "matRestitution",
    "matFriction",
  ]) {
    expect(relativeError(constants[name].value, truths[name])).toBeLessThan(0.02);
    expect(constants[name]).toMatchObject({ status: "determined", provenance: "reconstructed" });
  }
});

test.each([
  [{ shots: -1 }, /cannot be -1 shots/],
  [{ shots: 0, drops: 0, presses: 0, slides: 0 }, /cannot have 0 rows/],
  [{ truths: { matRestitution: 1.5 } }, /Mat restitution cannot be 1.5/],
  [{ noise: NaN }, /noise cannot be/],
])("%o is refused", (options, message) => {
  expect(() => synthesise({ seed: 1, ...options })).toThrow(message);
});
