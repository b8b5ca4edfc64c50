import { deviation, range, sum } from "d3";
import { describe, expect, test } from "vitest";
import { HAND_NAMES, PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { handOf } from "../../engine/hand.ts";
import { DEGREE } from "../../engine/units.ts";
import { fitRows, madeRows, typedRows, warningsWith } from "../../workbench/dev/fitting.ts";
import { chanceOf } from "../envelope/chance.ts";
import { playBatch } from "../envelope/trial.ts";
import { normalQuantile } from "../inference/distributions.ts";
import { practisedAim } from "../kinds/tally.ts";
import { priorProfile } from "../profile/profile.ts";
import { updateProfile } from "../profile/update.ts";
import { predictChance, predictCount, predictSpreads } from "./predict.ts";
import { logHandOf } from "./term.ts";
import { robustSd } from "./stops.ts";
import { evenLevels } from "./belief.ts";
import { binomial, chanceOfAttempt } from "./tallies.ts";

const tallies = (...lines) => typedRows("distance_cm,tries,potted", ...lines);
const CLUB = tallies("10,60,46", "20,60,25", "30,60,13");
const written = (rows, profile = priorProfile()) =>
  updateProfile(profile, fitRows(rows, {}, profile)).profile;
const POT = { target: "pot", distance: 0.2 };

describe("tallies", () => {
  test.each([0.5, 2.5])(
    "the weighted shots give the chance that a hand of %s times the prior's has by direct play",
    (times) => {
      const constants = {
        ...PRIOR_CONSTANTS,
        ...Object.fromEntries(HAND_NAMES.map((name) => [name, times * PRIOR_CONSTANTS[name]])),
      };
      const played = {
        constants,
        shot: practisedAim(constants, POT).shot,
        hand: handOf(constants),
        stream: "direct",
        endingOnly: true,
      };
      const direct = chanceOf(playBatch({ ...played, from: 0, to: 1000 }), "made").value;
      expect(Math.abs(chanceOfAttempt(constants, POT).at(logHandOf(constants)) - direct)).toBeLessThan(0.05);
    },
  );

  test("one tally is predicted back, about as surely as its own count says", () => {
    const { chance, interval95 } = predictChance(written(tallies("20,100,40")), POT);
    expect(chance).toBeCloseTo(0.4, 1);
    // 1.96·√(0.4 × 0.6/100) is 9.6 points, and the simulation's error adds a little.
    expect((interval95[1] - interval95[0]) / 2).toBeGreaterThan(0.09);
    expect((interval95[1] - interval95[0]) / 2).toBeLessThan(0.125);
  });

  test("fix the steadiness alone, say so, and repeat exactly", () => {
    const result = fitRows(CLUB);
    expect(
      HAND_NAMES.map((name) => [result.constants[name].status, result.constants[name].provenance]),
    ).toEqual(HAND_NAMES.map(() => ["undetermined", "qualified"]));
    expect(warningsWith(result, "steadiness-only")).toHaveLength(1);
    expect(warningsWith(result, "model-misfit")).toEqual([]);
    expect(written(CLUB, written(CLUB))).toEqual(written(CLUB));
  });

  test("give the same hand whether they are added up or typed ten at a time", () => {
    const split = tallies("10,30,23", "10,30,23", "20,30,13", "20,30,12", "30,60,13");
    expect(fitRows(split).constants.forceScatter.value).toBeCloseTo(
      fitRows(CLUB).constants.forceScatter.value,
      9,
    );
  });

  test("that rise with distance fit no hand, and the profile remembers it", () => {
    const rows = tallies("10,60,20", "20,60,30", "30,60,45");
    expect(warningsWith(fitRows(rows), "model-misfit")[0].message).toMatch(
      /curve of chance against distance/,
    );
    expect(written(rows).misfits[0].constants).toEqual(HAND_NAMES);
  });

  test("of long squops fit loosely and say so, since the landing decides them", () => {
    const result = fitRows(typedRows("distance_cm,tries,squopped", "4,60,52", "8,60,40", "15,60,35"));
    const [near, , far] = result.hand.tallies.map(({ interval95: [low, high] }) => high - low);
    expect(warningsWith(result, "model-misfit")).toEqual([]);
    expect(warningsWith(result, "rough-squops")).toHaveLength(1);
    expect(far).toBeGreaterThan(2 * near);
  });

  test("from good days and bad count for less", () => {
    const [even, uneven] = [tallies("20,30,15", "20,30,15"), tallies("20,30,27", "20,30,3")].map((rows) =>
      fitRows(rows),
    );
    expect(warningsWith(uneven, "errors-widened")).toHaveLength(1);
    expect(uneven.hand.steadiness.sd).toBeGreaterThan(2 * even.hand.steadiness.sd);
  });

  test.each(["20,10,0", "10,10,10"])(
    "%s, which is all or nothing, still leaves room for the other",
    (line) => {
      const [{ chance, interval95 }] = fitRows(tallies(line)).hand.tallies;
      expect(Math.min(chance, 1 - chance)).toBeGreaterThan(0.005);
      expect(interval95[1] - interval95[0]).toBeGreaterThan(0.15);
    },
  );

  test("from inside the pot, or from too many places, are refused", () => {
    expect(() => fitRows(tallies("2,10,5"))).toThrow(/line 2.*overlap the pot/);
    const many = range(120).map((at) => `${20 * 1.15 ** (at % 12)},${55 + 2.5 * Math.floor(at / 12)},10,5`);
    expect(() => fitRows(typedRows("distance_cm,elevation_deg,tries,potted", ...many))).toThrow(
      /limit is 100/,
    );
  });

  test("the next count's distribution is a mixture of binomials", () => {
    expect(binomial(4, 0.5).map((chance) => 16 * chance)).toEqual(
      [1, 4, 6, 4, 1].map((each) => expect.closeTo(each, 9)),
    );
    const { distribution, counts95, expected } = predictCount(written(CLUB), POT, 10);
    expect(sum(distribution)).toBeCloseTo(1, 9);
    expect(sum(distribution.slice(counts95[0], counts95[1] + 1))).toBeGreaterThanOrEqual(0.95);
    expect(sum(distribution, (chance, count) => chance * count)).toBeCloseTo(expected, 1);
  });
});

describe("a series", () => {
  const normals = evenLevels(40).map((level) => normalQuantile(level));
  const series = (sd) =>
    typedRows(
      "series,speed_m_s,elevation_deg",
      ...normals.map(
        (each, at) => `A,${1.5 * Math.exp(0.05 * each)} ± 0.001,${60 + 2.5 * normals[(7 * at) % 40]} ± ${sd}`,
      ),
    );

  test("gives the sd of its launches, with the error of measuring taken out in quadrature", () => {
    const { forceScatter, angleScatter, aimScatter } = fitRows(series(1.5)).constants;
    // On linear felt the speed is in proportion to the force.
    expect(forceScatter.value / (0.05 * deviation(normals))).toBeCloseTo(1, 1);
    expect(forceScatter.sd / forceScatter.value).toBeCloseTo(1 / Math.sqrt(2 * 39), 1);
    expect(angleScatter.value / DEGREE / Math.sqrt((2.5 * deviation(normals)) ** 2 - 1.5 ** 2)).toBeCloseTo(
      1,
      1,
    );
    expect([forceScatter, angleScatter, aimScatter].map(({ provenance }) => provenance)).toEqual([
      "calibrated",
      "calibrated",
      "reconstructed",
    ]);
  });

  test("says nothing of a scatter that the error of measuring hides", () => {
    expect(fitRows(series(8)).constants.angleScatter.status).toBe("undetermined");
  });

  test("is held when later tallies cannot determine it", () => {
    const before = written(series(0.1));
    const result = fitRows(CLUB, {}, before);
    expect(result.constants.forceScatter).toMatchObject({
      status: "fixed",
      value: before.constants.forceScatter.value,
    });
    expect(updateProfile(before, result).downgrades).toEqual([]);
    expect(Math.abs(predictChance(written(CLUB, before), POT).chance - 25 / 60)).toBeLessThan(0.07);
  });

  test("names a shot that was meant as another, and qualifies the scatter", () => {
    const result = fitRows([
      ...series(0.1),
      { ...typedRows("series,speed_m_s,elevation_deg\nA,3 ± 0.001,60 ± 0.1")[0], id: "long" },
    ]);
    expect(warningsWith(result, "outlier")[0].rows).toEqual(["long"]);
    expect(result.constants.forceScatter.provenance).toBe("qualified");
  });

  test("of one shot is refused, with the cure", () => {
    expect(() => fitRows(typedRows("series,speed_m_s,elevation_deg", "A,1.5,60"))).toThrow(
      /at least two shots/,
    );
  });
});

describe("stops", () => {
  const truths = { forceScatter: 0.12, aimScatter: 3 * DEGREE };
  const stops = madeRows({ stops: 200, truths });

  test("the robust sd is the sd of normal values, and one that rolls away hardly moves it", () => {
    const normals = evenLevels(100).map((level) => 3 * normalQuantile(level));
    expect(robustSd(normals)).toBeCloseTo(3, 0.5);
    expect(robustSd([...normals.slice(1), 3000]) / robustSd(normals)).toBeLessThan(1.03);
  });

  test("give the scatter in force and in aim, wherever the player's shots centre", () => {
    const wide = stops.map((row) => ({
      ...row,
      measured: {
        ...row.measured,
        sideways: { ...row.measured.sideways, value: row.measured.sideways.value + 0.03 },
      },
    }));
    const { constants } = fitRows(wide);
    for (const [name, truth] of Object.entries(truths)) {
      expect(constants[name].status).toBe("determined");
      expect(constants[name].interval95[0]).toBeLessThan(truth);
      expect(constants[name].interval95[1]).toBeGreaterThan(truth);
    }
    expect(constants.aimScatter.value / truths.aimScatter).toBeCloseTo(1, 0.5);
  });

  test("noted without their side give the same aim, with a warning", () => {
    const unsigned = stops.map((row) => {
      const { sideways } = row.measured;
      return {
        ...row,
        measured: { ...row.measured, sideways: { ...sideways, value: Math.abs(sideways.value) } },
      };
    });
    const [signed, result] = [fitRows(stops), fitRows(unsigned)];
    expect(result.constants.aimScatter.value / signed.constants.aimScatter.value).toBeCloseTo(1, 1);
    expect([signed, result].map((each) => warningsWith(each, "unsigned-sideways").length)).toEqual([0, 1]);
  });

  test("that scatter no more than the bounces might leave the force undetermined, however many they are", () => {
    const { status, interval95 } = fitRows(madeRows({ stops: 200, truths: { forceScatter: 0.03 } })).constants
      .forceScatter;
    expect(status).toBe("undetermined");
    expect(interval95[0]).toBeLessThan(0.03);
    expect(interval95[1]).toBeGreaterThan(0.03);
  });

  test("that determine nothing leave another sheet's tallies in the profile, and say so", () => {
    const before = written(CLUB);
    const result = fitRows(madeRows({ stops: 6, truths: { forceScatter: 0.05 } }), {}, before);
    const { profile } = updateProfile(before, result);
    expect(predictChance(profile, POT)).toEqual(predictChance(before, POT));
    expect(warningsWith(result, "hand-not-pooled")[0].message).toMatch(/mat\.csv.*stays as it is/);
  });

  test("that are fresh are predicted within their intervals", () => {
    const predicted = predictSpreads(written(stops), madeRows({ seed: 2, stops: 300, truths }));
    const held = predicted.filter(
      ({ measured, interval95: [low, high] }) => measured >= low && measured <= high,
    );
    expect(predicted).toHaveLength(600);
    expect(held.length / 600).toBeGreaterThan(0.91);
    expect(held.length / 600).toBeLessThan(0.99);
  });
});
