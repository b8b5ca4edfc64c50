import { describe, expect, test } from "vitest";
import { fitRows, fixtureSheet, madeRows, typedRows, warningsWith } from "../../workbench/dev/fitting.ts";
import { fixtureBytes } from "../../workbench/dev/known-answers.ts";
import { priorProfile } from "../profile/profile.ts";
import { readSheet } from "../sheet/read-sheet.ts";
import { fitSheets } from "./fit.ts";

const fitFault = (name) => fitSheets([fixtureSheet(`faults/${name}`)], priorProfile());

describe("a column in another unit is named, and calibrates nothing", () => {
  test.each([
    ["turns-under-degrees", "potOffset", /column rotation: .* turns written as degrees/],
    ["rebound-cm", "matRestitution", /column rebound_height: .* centimetres written as millimetres/],
    ["load-kg", "feltStiffness", /column load: .* kilograms written as newtons/],
  ])("%s", (file, name, message) => {
    const result = fitFault(file);
    expect(result.warnings[0]).toMatchObject({ code: "wrong-unit", message: expect.stringMatching(message) });
    expect(result.constants[name].provenance).toBe("qualified");
  });

  const scaled = (rows, quantity, factor) =>
    rows.map((row) => {
      const reading = row.measured[quantity];
      if (reading === undefined) return row;
      return {
        ...row,
        measured: { ...row.measured, [quantity]: { value: reading.value * factor, sd: reading.sd * factor } },
      };
    });

  test.each([
    ["range", 1 / 10, "range", "potOffset"],
    ["range", 1 / 25.4, "range", "potOffset"],
    ["range", 1 / 2.54, "range", "potOffset"],
    ["elevation", Math.PI / 180, "elevation", "potOffset"],
    ["flightTime", 1 / 1000, "flight_time", "potOffset"],
    ["rotation", 1 / 360, "rotation", "potOffset"],
    ["rotation", Math.PI / 180, "rotation", "potOffset"],
    ["force", 1 / 9.80665, "force", "energyReturn"],
    ["depth", 10, "depth", "feltStiffness"],
    ["dropHeight", 1 / 10, "drop_height", "matRestitution"],
    ["slideDistance", 1 / 10, "slide_distance", "matFriction"],
  ])("%s, times %d, in a whole sheet", (quantity, factor, column, name) => {
    const level = madeRows({ seed: 4, shots: 16, drops: 5, presses: 5, slides: 5 }).filter(
      (row) => row.landingHeight === 0,
    );
    const result = fitRows(scaled(level, quantity, factor));
    expect(warningsWith(result, "wrong-unit")[0]?.message).toMatch(`column ${column}:`);
    expect(result.constants[name].provenance).not.toBe("calibrated");
  });

  test("of two sheets, the one at fault is named", () => {
    const good = readSheet("drop_height_mm,rebound_height_mm\n200,40\n150,31\n100,19", "good.csv");
    const bad = readSheet("drop_height_mm,rebound_height_mm\n400,8.1\n300,5.9\n350,7", "bad.csv");
    const [warning] = warningsWith(fitSheets([good, bad], priorProfile()), "wrong-unit");
    expect(warning.message).toMatch(/^bad.csv, column /);
  });
});

test("readings within their errors are named, and keep their label where no other unit would do", () => {
  const result = fitRows(
    typedRows("tilt,speed_m_s,spin_rad_s", "squop,1,10 ± 8", "squop,1.2,12 ± 8", "squop,1.1,9 ± 8"),
  );
  expect(result.warnings.map(({ code }) => code)).toContain("faint-readings");
  expect(result.constants.squopOffset.provenance).toBe("calibrated");
});

test("whole half turns are too coarse for a squop", () => {
  const result = fitFault("whole-half-turns");
  expect(warningsWith(result, "coarse-counts")[0].message).toMatch(
    /squop offset are all whole half turns, which is too coarse/,
  );
  expect(result.constants.squopOffset.provenance).toBe("qualified");
});

describe("repeats count once", () => {
  test("one shot, twenty times", () => {
    const sheet = fixtureSheet("faults/identical");
    const result = fitSheets([sheet], priorProfile());
    expect(warningsWith(result, "repeated-rows")[0].rows).toHaveLength(19);
    expect(result.constants).toEqual(
      fitSheets([{ ...sheet, rows: sheet.rows.slice(0, 1) }], priorProfile()).constants,
    );
  });

  const text = Buffer.from(fixtureBytes("club-night.csv")).toString();
  const once = fitSheets([readSheet(text, "a.csv")], priorProfile());

  test.each([
    ["under another name", text],
    ["saved with semicolons", text.replaceAll(",", ";")],
    ["with its last rows cut off", text.trim().split("\n").slice(0, -3).join("\n")],
  ])("a sheet given again %s", (_, again) => {
    const twice = fitSheets([readSheet(text, "a.csv"), readSheet(again, "b.csv")], priorProfile());
    expect(twice.constants).toEqual(once.constants);
    expect(warningsWith(twice, "repeated-rows")[0].message).toMatch(/^b.csv/);
  });

  const tallies = (file, ...rows) => readSheet(["distance_cm,tries,potted", ...rows].join("\n"), file);
  const monday = ["20,10,5", "20,10,4", "20,10,6"];

  test("a sheet of tallies given beside the one that it grew into", () => {
    const grown = tallies("b.csv", ...monday, "20,10,3");
    const both = fitSheets([tallies("a.csv", ...monday), grown], priorProfile());
    expect(both.hand.tallies).toMatchObject([{ attempts: 40, successes: 18 }]);
    expect(warningsWith(both, "repeated-rows")[0].rows).toHaveLength(3);
  });

  test("but a few tallies that happen to agree all count", () => {
    const friday = tallies("b.csv", ...monday, "");
    const both = fitSheets([tallies("a.csv", ...monday), friday], priorProfile());
    expect(both.hand.tallies).toMatchObject([{ attempts: 60, successes: 30 }]);
  });

  test("but drops that happen to agree, and shots with notes of their own, all count", () => {
    const drops = typedRows("drop_height_mm,rebound_height_mm", ...Array(5).fill("200,30"));
    const shots = typedRows(
      "tilt,elevation_deg,range_mm,rotation_deg,note",
      "pot,60,100,790,first",
      "pot,60,100,790,second",
    );
    expect(fitRows([...drops, ...shots]).rows.map(({ use }) => use)).toEqual(Array(7).fill("fitted"));
  });
});

describe("backspin", () => {
  const shots = (header, cell) =>
    typedRows(
      `tilt,speed_m_s,${header}`,
      ...[1, 1.5, 2].map((speed) => `pot,${speed} ± 0.01,${cell((speed * 2e-3) / 30.4375e-6)}`),
    );

  test.each([
    ["a negative spin", shots("spin_rad_s", (spin) => -spin)],
    ["a sense column", shots("spin_rad_s,Sense", (spin) => `${spin},Backward`)],
    ["both", shots("spin_rad_s,sense", (spin) => `${-spin},backspin`)],
  ])("given by %s, has the offset of the same shot with forward spin", (_, rows) => {
    const result = fitRows(rows);
    expect(result.constants.potOffset.value / 2e-3).toBeCloseTo(1, 2);
    expect(result.rows.map(({ launch }) => Math.sign(launch.spin))).toEqual([-1, -1, -1]);
  });

  test("is refused in a row that says it is forward, and a negative range always is", () => {
    expect(() => shots("spin_rad_s,sense", (spin) => `${-spin},forward`)).toThrow(
      "is backspin, but the row's sense is forward",
    );
    expect(() => typedRows("range_mm", "-5")).toThrow("is negative");
  });
});
