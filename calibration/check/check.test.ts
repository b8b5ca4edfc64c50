import { describe, expect, test } from "vitest";
import { GRAVITY } from "../../engine/constants.ts";
import { DEGREE } from "../../engine/units.ts";
import { profileFrom } from "../../workbench/dev/checks/predictions-trials.ts";
import { altered, fitRows, madeRows, typedRows } from "../../workbench/dev/fitting.ts";
import { TRUTHS } from "../../workbench/dev/known-answers.ts";
import { fitSheets } from "../fit/fit.ts";
import { priorProfile } from "../profile/profile.ts";
import { updateProfile } from "../profile/update.ts";
import { readSheet } from "../sheet/read-sheet.ts";
import { writeSheet } from "../sheet/write-sheet.ts";
import { sheetOfRows } from "../synth/synth.ts";
import { checkRows } from "./check.ts";

const ALL = { shots: 24, drops: 5, presses: 5, slides: 5 };
const club = profileFrom(madeRows(ALL));
const check = (rows, profile = club, options?) => checkRows([sheetOfRows(rows)], profile, options);
const pots = (count, options) =>
  madeRows({ seed: 2, shots: 2 * count, ...options }).filter(({ tilt }) => tilt === 1);
const codes = ({ warnings }) => warnings.map(({ code }) => code);

/** The priors, with some constants set to a value and an sd. */
function profileWith(values) {
  const priors = priorProfile();
  const set = Object.entries(values).map(([name, [value, sd]]) => [
    name,
    { ...priors.constants[name], value, sd, provenance: "calibrated" },
  ]);
  return { ...priors, constants: { ...priors.constants, ...Object.fromEntries(set) } };
}

describe("a prediction", () => {
  test("of a slip angle is atan μ, with the errors of the reading and of μ in quadrature", () => {
    const [{ predicted, interval95 }] = check(
      typedRows("slip_angle_deg,wink", "25 ± 1,large"),
      profileWith({ matFriction: [0.4, 0.01] }),
    ).predictions;
    expect(predicted).toBeCloseTo(Math.atan(0.4), 9);
    const sd = Math.hypot(DEGREE, 0.01 / (1 + 0.4 ** 2));
    expect((interval95[1] - interval95[0]) / (2 * 1.96 * sd)).toBeCloseTo(1, 2);
  });

  test("of a rotation follows the rotation law, allows for the scatter, and does not see the rotation", () => {
    const profile = profileWith({ potOffset: [2e-3, 0.1e-3], potScatter: [0.2e-3, 0] });
    const predict = (rotation) =>
      check(
        typedRows(
          "wink,tilt,elevation_deg,range_mm,rotation_deg",
          `large,pot,60 ± 0.01,200 ± 0.01,${rotation} ± 0.1`,
        ),
        profile,
      ).predictions;
    const [{ quantity, predicted, interval95, held }] = predict(1500);
    const perOffset = 0.2 / Math.cos(60 * DEGREE) / (0.011 ** 2 / 4 + 0.0015 ** 2 / 12);
    expect(quantity).toBe("rotation");
    expect(predicted / (2e-3 * perOffset)).toBeCloseTo(1, 4);
    expect((interval95[1] - predicted) / (1.96 * Math.hypot(0.1e-3, 0.2e-3) * perOffset)).toBeCloseTo(1, 2);
    expect(held).toBe(true);
    expect(predict(2500)).toMatchObject([{ predicted: expect.closeTo(predicted, 2), held: false }]);
  });

  test("of a flight time is that of a parabola", () => {
    const [{ predicted }] = check(
      typedRows("elevation_deg,range_mm,flight_time_ms", "50,200,230"),
    ).predictions;
    expect(predicted).toBeCloseTo(Math.sqrt((2 * 0.2 * Math.tan(50 * DEGREE)) / GRAVITY), 5);
  });

  test("of a press is of its depth, whatever stood on the felt", () => {
    const { predictions } = check(
      typedRows("load_N,depth_mm,diameter_mm", "10,0.2,30"),
      profileWith({ feltStiffness: [70e6, 1e6] }),
    );
    expect(predictions).toMatchObject([
      { quantity: "depth", predicted: expect.closeTo(10 / (70e6 * Math.PI * 0.015 ** 2), 7) },
    ]);
  });

  test.each(["Squidger", "squidger_name", "Squidger (colour)"])(
    "uses the offsets of the row's own %s",
    (header) => {
      const rows = pots(12, { truths: { potOffset: 1.2e-3 } }).map((row) => ({
        ...row,
        columns: { [header]: "blue" },
      }));
      const potOffset = { ...club.constants.potOffset, value: 1.2e-3 };
      expect(check(rows).verdict).toBe("fails");
      expect(
        check(rows, { ...club, offsets: [{ squidger: "Blue", constants: { potOffset } }] }).verdict,
      ).toBe("holds");
      const { warnings } = check(rows, { ...club, offsets: [{ squidger: "Red", constants: { potOffset } }] });
      expect(warnings.map(({ code }) => code)).toContain("unknown-squidger");
    },
  );
});

describe("the verdict", () => {
  test("holds for fresh rows of every kind from the same mat", () => {
    const result = check(madeRows({ ...ALL, seed: 2 }));
    // A shot has five readings and two unknowns of its own, and each felt test one to spare.
    expect(result).toMatchObject({ verdict: "holds", count: 3 * 24 + 15 });
    expect(result.held).toBeGreaterThan(0.88 * result.count);
  });

  test.each([4 / 3, 2 / 3])("fails 12 pots whose offset is %f of what it was, and names it", (factor) => {
    const { verdict, headline, subjects } = check(
      pots(12, { truths: { potOffset: factor * TRUTHS.potOffset } }),
    );
    expect(verdict).toBe("fails");
    expect(headline).toContain("pot offset");
    const [failed, ...others] = subjects.filter((subject) => subject.verdict === "fails");
    expect(Math.abs(failed.shift - (factor - 1))).toBeLessThan(0.12);
    expect(others).toEqual([]);
  });

  const slips = (count, angle) =>
    typedRows(
      "slip_angle_deg,wink",
      ...Array.from({ length: count }, (_, at) => `${angle + 0.5 * Math.sin(at)} ± 1,large`),
    );

  test("fails rows that all lean one way, though each lies in its interval", () => {
    const result = check(slips(40, 23), profileWith({ matFriction: [0.4, 0.002] }));
    expect(result).toMatchObject({ verdict: "fails", held: 40 });
  });

  test("does not fail rows that all miss by the one error that the profile owns up to", () => {
    // 25.9° is μ = 0.486, which is 2.2 sd out in its logarithm: one unlucky draw, and not forty.
    const precise = typedRows(
      "slip_angle_deg,wink",
      ...Array.from({ length: 40 }, (_, at) => `${25.9 + at / 1000} ± 0.1,large`),
    );
    const result = check(precise, profileWith({ matFriction: [0.4, 0.035] }));
    expect(result.held).toBe(0);
    expect(result.verdict).not.toBe("fails");
  });

  test("allows for a ruler that stretches every length alike", () => {
    const exact = madeRows({ seed: 3, shots: 200, forces: false, noise: 0.2 });
    const stretched = exact.reduce(
      (rows, { id }) => altered(rows, id, "range", (range) => 1.05 * range),
      exact,
    );
    expect(check(stretched).verdict).toBe("fails");
    expect(check(stretched, club, { rulerError: 0.04 }).verdict).toBe("holds");
  });

  test("fails rows that scatter far more than predicted", () => {
    const { verdict, headline } = check(pots(20, { scatter: 0.4, seed: 5 }));
    expect(verdict).toBe("fails");
    expect(headline).toContain("times as far as predicted");
  });

  test("cannot tell where the intervals are too wide to fail, or the rows too few", () => {
    const vague = check(madeRows({ ...ALL, seed: 2 }), priorProfile());
    expect(vague.verdict).toBe("cannot-tell");
    expect(vague.held).toBeGreaterThan(0.9 * vague.count);
    expect(vague.headline).toContain("too loosely to fail");
    expect(check(pots(2)).verdict).toBe("cannot-tell");
  });

  test("cannot tell from readings that are smaller than their errors, unless they are far too large", () => {
    const presses = (depth) =>
      typedRows("load_N,depth_mm", ...[0.4, 0.5, 0.6, 0.7, 0.8].map((load) => `${load},${depth * load}`));
    expect(check(presses(0.03)).verdict).toBe("cannot-tell");
    expect(check(presses(0.3))).toMatchObject({
      verdict: "fails",
      headline: expect.stringContaining("wrong unit"),
    });
  });

  test("cannot tell from flights that any profile would pass", () => {
    const flights = pots(12).map(({ measured: { elevation, range, flightTime }, ...row }) => ({
      ...row,
      measured: { elevation, range, flightTime },
    }));
    expect(check(flights)).toMatchObject({ verdict: "cannot-tell", count: 12 });
  });

  test("names one mistyped row, and does not blame the profile for it", () => {
    const result = check(altered(madeRows({ ...ALL, seed: 2 }), "S3", "range", (range) => range / 10));
    expect(result.verdict).toBe("holds");
    expect(result.warnings.find(({ code }) => code === "outlier").rows).toEqual(["S3"]);
  });
});

describe("rows that are no test", () => {
  const text = writeSheet(madeRows({ shots: 12 }));
  const fitted = readSheet(text, "mat.csv");
  const { profile } = updateProfile(
    priorProfile(),
    fitSheets([fitted], priorProfile(), { compareModels: false }),
  );

  test("are named as seen, under any file name", () => {
    const result = checkRows([readSheet(text, "copy.csv")], profile);
    expect(result).toMatchObject({ verdict: "cannot-tell", count: 0 });
    expect(result.warnings[0]).toMatchObject({ code: "seen-rows", rows: { length: 12 } });
  });

  test("are found among new ones, given the rows that were fitted", () => {
    const grown = readSheet(
      writeSheet([...fitted.rows, ...pots(4).map((row) => ({ ...row, id: `N${row.id}` }))]),
      "mat.csv",
    );
    expect(codes(checkRows([grown], profile))).toContain("same-name");
    const { predictions } = checkRows([grown], profile, { seen: [fitted] });
    expect(new Set(predictions.map(({ id }) => id))).toEqual(new Set(["NS1", "NS3", "NS5", "NS7"]));
  });

  test("include those that are excluded, or that say too little", () => {
    const result = check(
      typedRows("range_mm,elevation_deg,flight_time_ms,exclude", "200,50,,", "200,50,230,slipped"),
    );
    expect(result).toMatchObject({ verdict: "cannot-tell", count: 0 });
    expect(codes(result)).toContain("unscored-rows");
  });
});

describe("the hand", () => {
  const tallies = (...made) =>
    typedRows("distance_cm,attempts,potted", ...made.map((count) => `20,60,${count}`));
  const player = updateProfile(priorProfile(), fitRows(tallies(29, 31, 30))).profile;

  test("that made half its pots is expected to again, within a little more than binomial luck", () => {
    const { verdict, predictions } = check(tallies(33, 27, 33), player);
    expect(verdict).toBe("holds");
    expect(predictions).toHaveLength(3);
    // The sd is √(60 × ¼ × (1 + 60/180)) = 4.5.
    const [{ predicted, interval95 }] = predictions;
    expect(Math.abs(predicted - 30)).toBeLessThan(1);
    expect(Math.abs(interval95[1] - interval95[0] - 2 * 1.96 * 4.5)).toBeLessThan(2);
  });

  test("fails when it pots far more, and cannot be told from ten tries or from the priors", () => {
    expect(check(tallies(50, 52), player).headline).toContain("102 in 120 tries, against about 60 predicted");
    expect(check(tallies(50, 52), player).verdict).toBe("fails");
    const ten = typedRows("distance_cm,attempts,potted", "20,10,5");
    expect(check(ten, player)).toMatchObject({ verdict: "cannot-tell", held: 1 });
    expect(check(tallies(38, 38, 38), priorProfile()).verdict).toBe("cannot-tell");
  });

  test("is tested by the scatter of a series", () => {
    const series = (step) =>
      typedRows(
        "series,speed_m_s,elevation_deg",
        ...Array.from(
          { length: 24 },
          (_, at) => `a,${1.5 + 0.085 * Math.sin(at)} ± 0.002,${55 + step * Math.cos(at)} ± 0.05`,
        ),
      );
    // A sine of amplitude √2·σ has an sd of σ.
    const steady = profileWith({ forceScatter: [0.04, 0.002], angleScatter: [1.5 * DEGREE, 0.1 * DEGREE] });
    expect(check(series(2.1), steady).verdict).toBe("holds");
    expect(check(series(8), steady)).toMatchObject({
      verdict: "fails",
      headline: expect.stringContaining("angle scatter"),
    });
  });
});
