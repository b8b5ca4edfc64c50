import { expect, test } from "vitest";
import { seededRandom } from "../../engine/random.ts";
import {
  bundledSheets,
  fitRows,
  fixtureSheet,
  madeRows,
  relativeError,
} from "../../workbench/dev/fitting.ts";
import { priorProfile } from "../profile/profile.ts";
import { updateProfile } from "../profile/update.ts";
import { lowerMedian } from "../inference/vectors.ts";

const bundled = bundledSheets().flatMap(({ rows }) => rows);

/** The advised rows as someone might really get them: with measuring errors, and with the hand's scatter in each rotation. */
function carriedOut({ rows }, { engine }, seed) {
  const random = seededRandom(seed, "advice");
  return rows.map((row) => {
    const stray =
      row.tilt === 1 ? engine.potScatter / engine.potOffset : engine.squopScatter / engine.squopOffset;
    const measured = Object.entries(row.measured).map(([quantity, { value, sd }]) => [
      quantity,
      { value: random.normal(value * (quantity === "rotation" ? random.normal(1, stray) : 1), sd), sd },
    ]);
    return { ...row, measured: Object.fromEntries(measured), provenance: "measured" };
  });
}

test.each([
  ["the bundled rows", bundled, {}, priorProfile()],
  ["a dozen shots in air", madeRows({ shots: 12, drops: 2, model: "air" }), { model: "air" }, priorProfile()],
  [
    "forces, with the stiffness held",
    madeRows({ shots: 4 }),
    {},
    updateProfile(priorProfile(), fitRows(madeRows({ presses: 30 }))).profile,
  ],
])(
  "after %s, following any advice shrinks the error bar by about what it promised",
  (_, rows, options, profile) => {
    const before = fitRows(rows, options, profile);
    expect(before.advice.length).toBeGreaterThanOrEqual(5);
    for (const advice of before.advice) {
      const sds = [1, 2, 3].map(
        (seed) =>
          fitRows([...rows, ...carriedOut(advice, before, seed)], options, profile).constants[advice.constant]
            .sd,
      );
      expect(advice.sdNow).toBe(before.constants[advice.constant].sd);
      expect(relativeError(lowerMedian(sds), advice.sdAfter), advice.message).toBeLessThan(0.25);
    }
  },
);

test("five drops from 20 cm take the bundled restitution from ±0.03 to about ±0.01", () => {
  const { message } = fitRows(bundled).advice.find(({ code }) => code === "drop");
  expect(message).toMatch(/^Drop .* 20 cm five times.*restitution ±0\.03 becomes ±0\.01\d\.$/);
});

test("the greatest gain comes first, and where only the ratio is known a press beats more forces", () => {
  const { advice } = fitRows(fixtureSheet("forces-no-press").rows);
  const shares = advice.map(({ sdNow, sdAfter }) => sdAfter / sdNow);
  expect(shares).toEqual(shares.toSorted((first, second) => first - second));
  expect(advice.map(({ code }) => code)).toContain("press");
  expect(advice.map(({ code }) => code)).not.toContain("pots-with-force");
});
