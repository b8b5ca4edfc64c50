import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { GRAVITY } from "../../engine/constants.ts";
import { fitRows, madeRows, relativeError, typedRows, warningsWith } from "../../workbench/dev/fitting.ts";
import { TRUTHS } from "../../workbench/dev/known-answers.ts";
import { priorProfile } from "../profile/profile.ts";
import { sheetOfRows } from "../synth/synth.ts";
import { fitSheets } from "./fit.ts";

const SHOT = "id,wink,tilt,landing_height_mm,elevation_deg,range_mm,apex_mm,speed_m_s,rotation_deg";
const GOOD_SHOT = "A,large,pot,0,60 ± 1,200 ± 2,,,1700 ± 10";
const EVERYTHING = { shots: 12, drops: 5, presses: 5, slides: 5 };
/** k² of a large wink. */
const GYRATION = 0.011 ** 2 / 4 + 0.0015 ** 2 / 12;

const holds = ({ interval95: [low, high] }, value) => low <= value && value <= high;
const numbersIn = (value) =>
  typeof value === "number"
    ? [value]
    : value && typeof value === "object"
      ? Object.values(value).flatMap(numbersIn)
      : [];

describe("errors", () => {
  test("one shot gives the offset of the rotation law, with every reading's error and the prior's scatter in it", () => {
    const result = fitRows(typedRows(SHOT, GOOD_SHOT));
    const offset = (((1700 * Math.PI) / 180) * GYRATION * Math.cos(Math.PI / 3)) / 0.2;
    const share = Math.hypot((Math.tan(Math.PI / 3) * Math.PI) / 180, 2 / 200, 10 / 1700, 0.1);
    expect(relativeError(result.constants.potOffset.value, offset)).toBeLessThan(0.005);
    expect(relativeError(result.constants.potOffset.sd, share * offset)).toBeLessThan(0.05);
    expect(result.constants.squopOffset.status).toBe("undetermined");
    expect(result.degreesOfFreedom).toBe(0);
    expect(warningsWith(result, "scatter-from-prior")).toHaveLength(1);
    expect(
      relativeError(result.rows[0].launch.speed ** 2, (0.2 * GRAVITY) / Math.sin((2 * Math.PI) / 3)),
    ).toBeLessThan(0.005);
  });

  test("precise shots from an unsteady hand give the mean and about Student's interval of their offsets", () => {
    const offsets = [1.7, 2.5, 2.0, 2.3, 1.8, 2.2, 1.9, 2.4];
    const rows = offsets.map(
      (mm, index) =>
        `S${index},large,pot,0,60 ± 0.01,200 ± 0.01,,,${(((mm * 1e-3) / GYRATION) * 0.4 * 180) / Math.PI} ± 0.1`,
    );
    const { potOffset, potScatter } = fitRows(typedRows(SHOT, ...rows)).constants;
    // Their mean is 2.1 and their sd 0.2928; t with 7 degrees of freedom is 2.365.
    expect(potOffset.value).toBeCloseTo(2.1e-3, 5);
    expect(relativeError(potScatter.value, 0.2928e-3)).toBeLessThan(0.03);
    expect(
      relativeError(potOffset.interval95[1] - potOffset.value, (2.365 * 0.2928e-3) / Math.sqrt(8)),
    ).toBeLessThan(0.05);
  });

  test("drops that disagree have their errors widened by the Birge ratio, and other kinds do not", () => {
    const drops = [26, 32, 29, 24, 34].map((rebound) => `200 ± 0.001,${rebound} ± 1`);
    const result = fitRows([
      ...typedRows("drop_height_mm,rebound_height_mm", ...drops),
      ...madeRows({ presses: 5 }),
    ]);
    expect(result.widening).toMatchObject({
      shot: 1,
      drop: expect.closeTo(Math.sqrt(68 / 4), 1),
      press: 1,
      slide: 1,
    });
    const { value, sd, interval95 } = result.constants.matRestitution;
    expect(relativeError(sd / value, Math.sqrt(68 / 4 / 5) / 29 / 2)).toBeLessThan(0.03);
    // Student's t with 4 degrees of freedom.
    expect((interval95[1] - interval95[0]) / (2 * sd)).toBeCloseTo(2.776, 1);
    expect(warningsWith(result, "errors-widened")[0].message).toMatch(/drop rows.*4\.1/);
    expect(result.outliers).toEqual([]);
  });

  test("a ruler's error does not average away, and cancels in a ratio of lengths", () => {
    const rows = madeRows({ presses: 200, drops: 20 });
    const [exact, unsure] = [0, 0.03].map((rulerError) => fitRows(rows, { rulerError }).constants);
    const share = ({ sd, value }) => sd / value;
    expect(share(exact.feltStiffness)).toBeLessThan(0.01);
    expect(
      relativeError(share(unsure.feltStiffness), Math.hypot(0.03, share(exact.feltStiffness))),
    ).toBeLessThan(0.03);
    expect(relativeError(unsure.matRestitution.sd, exact.matRestitution.sd)).toBeLessThan(0.03);
  });

  test("two sheets with a ruler each are better than one ruler, and keep their ids apart", () => {
    const sheets = [1, 2].map((seed) => ({
      ...sheetOfRows(madeRows({ seed, presses: 200 })),
      file: `${seed}.csv`,
      rulerError: 0.04,
    }));
    const { constants, rows } = fitSheets(sheets, priorProfile());
    expect(constants.feltStiffness.sd / constants.feltStiffness.value).toBeCloseTo(0.04 / Math.SQRT2, 2);
    expect(new Set(rows.map(({ row }) => row.id)).size).toBe(400);
  });
});

describe("other ways to measure", () => {
  test("a slip angle gives friction as its tangent, and a press on another diameter gives stiffness by its area", () => {
    const rows = typedRows(
      "slip_angle_deg,load_N,depth_mm,diameter_mm",
      "25 ± 0.1,,,",
      ",20 ± 0.01,0.2 ± 0.001,40 ± 0.01",
    );
    const { matFriction, feltStiffness } = fitRows(rows).constants;
    expect(relativeError(matFriction.value, Math.tan((25 * Math.PI) / 180))).toBeLessThan(0.001);
    expect(relativeError(feltStiffness.value, 20 / (0.2e-3 * Math.PI * 0.02 ** 2))).toBeLessThan(0.01);
  });

  test("speed and spin alone give the offset, in either model", () => {
    for (const model of ["vacuum", "air"]) {
      const { potOffset } = fitRows(typedRows("tilt,speed_m_s,spin_rad_s", "pot,1.5 ± 0.01,100 ± 1"), {
        model,
      }).constants;
      expect(relativeError(potOffset.value, (100 / 1.5) * GYRATION)).toBeLessThan(0.002);
    }
  });

  test("shots at two tilts between the styles give both ends, and at one tilt only the offset there", () => {
    const shotsAt = (tilt) =>
      [1.3, 1.35, 1.4, 1.45, 1.5, 1.55, 1.6, 1.65].map(
        (speed) => `${tilt},${speed} ± 0.01,${(speed * (0.4e-3 + 2e-3 * tilt)) / GYRATION} ± 1`,
      );
    const two = fitRows(typedRows("tilt,speed_m_s,spin_rad_s", ...shotsAt(0.25), ...shotsAt(0.75))).constants;
    expect([two.squopOffset.value, two.potOffset.value]).toEqual([
      expect.closeTo(0.4e-3, 5),
      expect.closeTo(2.4e-3, 5),
    ]);
    const one = fitRows(typedRows("tilt,speed_m_s,spin_rad_s", ...shotsAt(0.5)));
    expect([one.constants.squopOffset.status, one.constants.potOffset.status]).toEqual([
      "undetermined",
      "undetermined",
    ]);
    expect(one.combinations).toMatchObject([
      { name: "offsetAtTilt", tilt: 0.5, value: expect.closeTo(1.4e-3, 5) },
    ]);
  });

  test("shots with no tilt inform the felt but neither offset, and the fit asks for it", () => {
    const result = fitRows(madeRows({ shots: 12, presses: 5 }).map((row) => ({ ...row, tilt: undefined })));
    expect(result.constants.potOffset.status).toBe("undetermined");
    expect(holds(result.constants.energyReturn, TRUTHS.energyReturn)).toBe(true);
    expect(warningsWith(result, "no-tilt")[0].rows).toHaveLength(12);
  });
});

describe("edges", () => {
  test("a true offset of zero is at its bound or near it, with an interval from zero", () => {
    const offsets = [1, 2, 3, 4, 5, 6].map(
      (seed) => fitRows(madeRows({ seed, shots: 12, truths: { squopOffset: 0 } })).constants.squopOffset,
    );
    for (const { interval95, status, provenance } of offsets) {
      expect(interval95[1]).toBeGreaterThan(0);
      expect(interval95[1]).toBeLessThan(0.04e-3);
      expect(provenance).toBe(status === "at-bound" ? "qualified" : "calibrated");
    }
    expect(offsets.find(({ status }) => status === "at-bound")).toMatchObject({
      value: 0,
      intervalEnds: ["bound", "closed"],
    });
  });

  test("a truth beyond a bound stops there, is not called calibrated, and blames no row", () => {
    const result = fitRows(madeRows({ ...EVERYTHING, truths: { potOffset: 5.5e-3 } }));
    expect(result.converged).toBe(true);
    expect(result.constants.potOffset).toMatchObject({
      value: 4e-3,
      status: "at-bound",
      provenance: "reconstructed",
    });
    expect(warningsWith(result, "at-bound")[0].message).toMatch(/Pot offset.*beyond its upper bound of 4 mm/);
    expect(result.outliers).toEqual([]);
    expect(holds(result.constants.matFriction, TRUTHS.matFriction)).toBe(true);
  });

  test("drops alone determine restitution and touch nothing else", () => {
    const result = fitRows(madeRows({ drops: 5 }), { compareModels: true });
    expect(result.names.filter((name) => result.constants[name].origin === "rows")).toEqual([
      "matRestitution",
    ]);
    expect(holds(result.constants.matRestitution, TRUTHS.matRestitution)).toBe(true);
    expect(result.modelComparison).toBeNull();
  });

  test("with every constant fixed there is still a χ², and a wrong value shows as misfit", () => {
    const fix = { ...TRUTHS, squopScatter: 0.035e-3, potScatter: 0.23e-3 };
    const right = fitRows(madeRows(EVERYTHING), { fix });
    expect(right).toMatchObject({ converged: true, degreesOfFreedom: 12 * 3 + 15, advice: [] });
    expect(right.constants.matFriction).toMatchObject({
      value: 0.42,
      sd: 0,
      status: "fixed",
      provenance: "reconstructed",
    });
    expect(warningsWith(right, "model-misfit")).toEqual([]);
    expect(
      warningsWith(fitRows(madeRows(EVERYTHING), { fix: { ...fix, matFriction: 0.8 } }), "model-misfit"),
    ).toHaveLength(1);
  });

  test("excluded and uninformative rows are listed with the reason, and change nothing", () => {
    const rows = typedRows(
      `${SHOT},exclude`,
      `${GOOD_SHOT},`,
      "B,large,pot,0,,200,,,900,",
      "C,large,pot,38,60,200,5,,9,hit the lamp",
    );
    const result = fitRows(rows);
    expect(result.rows).toMatchObject([
      { use: "fitted" },
      { use: "uninformative", reason: "Add its elevation or flight time." },
      { use: "excluded", reason: "hit the lamp" },
    ]);
    expect(warningsWith(result, "uninformative")[0].rows).toEqual(["B"]);
    expect(result.constants).toEqual(fitRows(rows.slice(0, 1)).constants);
  });

  test("any subset of the quantities gives a finite result or a clear refusal", () => {
    const rows = madeRows({ shots: 4, drops: 2, presses: 2 });
    const keeps = fc.array(fc.integer({ min: 0, max: 31 }), {
      minLength: rows.length,
      maxLength: rows.length,
    });
    const property = fc.property(keeps, fc.boolean(), (masks, robust) => {
      const kept = rows.map((row, index) => ({
        ...row,
        measured: Object.fromEntries(
          Object.entries(row.measured).filter((_, bit) => masks[index] & (1 << bit)),
        ),
      }));
      let result;
      try {
        result = fitRows(kept, { robust, compareModels: true });
      } catch (error) {
        return expect(error.message).toMatch(/no row has enough/);
      }
      expect(result.converged).toBe(true);
      expect(numbersIn(structuredClone(result)).every(Number.isFinite)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });
});

describe("refusals", () => {
  test.each([
    ["its apex is too low", "B,large,pot,38,60 ± 1,100 ± 2,20 ± 2,,700", /apex is only 20.0 ± 2.0 mm/],
    ["it is too slow", "B,large,pot,38,60 ± 1,,,0.5 ± 0.02,700", /rises only 9.6 mm/],
    ["it is too flat", "B,large,pot,38,10 ± 1,100 ± 2,,,700", /too low for a range/],
  ])("a shot cannot reach its landing height when %s", (_, line, why) => {
    const attempt = () => fitRows(typedRows(SHOT, GOOD_SHOT, line));
    expect(attempt).toThrow(
      /mat\.csv, line 3: shot "B" never reaches its landing height of 38 mm.*exclude the row/,
    );
    expect(attempt).toThrow(why);
  });

  test.each(["vacuum", "air"])(
    "a shot that falls short only within its errors is fitted as grazing the rim, in %s",
    (model) => {
      const result = fitRows(typedRows(SHOT, "B,large,pot,38,60 ± 2,42 ± 3,36 ± 3,,350 ± 20"), { model });
      expect(result.converged).toBe(true);
      expect(result.rows[0].readings.find(({ quantity }) => quantity === "apex").predicted).toBeCloseTo(
        0.038,
        3,
      );
    },
  );

  test("rows that say nothing, or are all excluded, are refused with the cure", () => {
    expect(() => fitRows(typedRows("id,tilt,range_mm,elevation_deg", "A,pot,200,60"))).toThrow(
      /line 2\. Add its rotation or force/,
    );
    expect(() => fitRows(typedRows(`${SHOT},exclude`, `${GOOD_SHOT},slipped`))).toThrow(
      /every row is excluded/,
    );
  });

  test("an option out of range is refused with the range", () => {
    const rows = typedRows(SHOT, GOOD_SHOT);
    expect(() => fitRows(rows, { fix: { feltStiffness: 90 } })).toThrow(/from 10 to 500 kPa\/mm/);
    expect(() => fitRows(rows, { fix: { stiffness: null } })).toThrow(/not a fitted constant/);
    expect(() => fitRows(rows, { rulerError: 2 })).toThrow(/ruler error of 200%/);
  });
});

describe("labels", () => {
  const relabelled = (kind, provenance) =>
    madeRows(EVERYTHING).map((row) => (row.kind === kind ? { ...row, provenance } : row));
  function labels(rows) {
    const { constants } = fitRows(rows);
    return Object.keys(TRUTHS)
      .map((name) => constants[name].provenance[0])
      .join("");
  }

  test("a constant takes the weakest label of the rows that inform it, and of no others", () => {
    // Squop offset, pot offset, stiffness, energy return, restitution, friction.
    expect(labels(relabelled("drop", "derived"))).toBe("cccccc");
    expect(labels(relabelled("drop", "qualified"))).toBe("ccccqc");
    expect(labels(relabelled("press", "reconstructed"))).toBe("ccrrcc");
    expect(labels(relabelled("shot", "reconstructed"))).toBe("rrcrcc");
  });

  test("measured rows too vague to halve the prior leave a constant undetermined and not calibrated", () => {
    const { matRestitution } = fitRows(
      typedRows("drop_height_mm,rebound_height_mm", "100 ± 2,10 ± 9"),
    ).constants;
    expect(matRestitution).toMatchObject({
      status: "undetermined",
      provenance: "reconstructed",
      origin: "rows",
    });
  });
});
