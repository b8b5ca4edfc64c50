import { expect, test } from "vitest";
import { updateProfile } from "../../../calibration/profile/update.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { isInputError } from "../../../engine/input-error.ts";
import { seededRandom } from "../../../engine/random.ts";
import { fitRows, madeRows } from "../fitting.ts";
import { measureTrial } from "./groups-trials.ts";

// A share of 150 intervals has an sd of 2%, so these are wider than the full check's 92 to 98%.
test.each([
  ["3 squidgers of 12 shots", 50],
  ["force, 12 pots", 150],
])("%s: intervals hold the truth about 19 times in 20", (name, sheets) => {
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

test("ragged sheets give finite groups and trends that converge, or a clear refusal", () => {
  const calibrated = updateProfile(priorProfile(), fitRows(madeRows({ shots: 24, presses: 5 }))).profile;
  let fitted = 0;
  for (let seed = 0; seed < 60; seed++) {
    const random = seededRandom(seed, "ragged");
    const pick = (...choices) => choices[Math.floor(random.uniform(0, choices.length))];
    const [lost, mixesTilts] = [pick(0, 0, 0.3), pick(false, false, true)];
    const truths = { squopOffset: pick(0, 0.3e-3), potOffset: pick(2e-3, 4.2e-3) };
    const rows = madeRows({
      seed,
      shots: pick(0, 3, 12, 40),
      presses: pick(1, 6),
      noise: pick(0, 1, 1, 3),
      truths,
    }).map((row) => ({
      ...row,
      tilt: mixesTilts && row.kind === "shot" ? pick(row.tilt, 0.5, undefined) : row.tilt,
      measured: Object.fromEntries(Object.entries(row.measured).filter(() => random.uniform() >= lost)),
      columns: { squidger: pick("a", "b", "B", ""), mat: pick("x", "y"), heat: pick("1", "2.5", "7", "") },
    }));
    const options = {
      by: pick([], ["squidger"], ["mat"], ["squidger", "mat"], ["wink", "heat"]),
      trend: pick([], [], ["heat"], ["speed", "heat"], ["force"]),
      robust: pick(false, false, true),
      rulerError: pick(0, 0.02),
      felt: pick("linear", "linear", "power"),
      fix: pick({}, {}, { potOffset: 2e-3 }, { feltStiffness: null }, { potScatter: null }),
    };
    try {
      const { groups, groupTests, trends, warnings } = fitRows(
        rows,
        options,
        pick(priorProfile(), calibrated),
      );
      const text = JSON.stringify([groups, groupTests, trends, warnings], (_, value) =>
        typeof value === "number" && !Number.isFinite(value) ? "NaN" : value,
      );
      expect
        .soft(
          text.match(/.{0,200}(NaN|undefined|(groups|trend against).{0,20} did not converge)/)?.[0],
          `seed ${seed}`,
        )
        .toBeUndefined();
      fitted++;
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  }
  expect(fitted).toBeGreaterThan(40);
});
