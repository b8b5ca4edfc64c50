import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../engine/random.ts";
import { potsWithTrend, seriesOf } from "../../../workbench/dev/checks/groups-trials.ts";
import {
  altered,
  fitRows,
  madeRows,
  rowsWith,
  typedRows,
  warningsWith,
} from "../../../workbench/dev/fitting.ts";
import { TRUTHS } from "../../../workbench/dev/known-answers.ts";
import { shotTable } from "../shots.ts";

const OFFSETS = { thin: 1.3e-3, middling: 1.9e-3, thick: 2.6e-3 };
const withOffset = (columns, potOffset, shots = 16, more = {}) =>
  rowsWith(columns, { shots, truths: { potOffset }, ...more });
const SQUIDGERS = Object.entries(OFFSETS).flatMap(([squidger, offset]) => withOffset({ squidger }, offset));
const groupOf = ({ groups }, by) => groups.find((group) => JSON.stringify(group.by) === JSON.stringify(by));
const testOf = ({ groupTests }, column, constant) =>
  groupTests.find((each) => each.column === column && each.constant === constant);
const sdsOut = ({ value, sd }, truth) => Math.abs(value - truth) / sd;
const withColumns = (rows, columnsOf) =>
  rows.map((row, index) => ({ ...row, columns: { ...row.columns, ...columnsOf(row, index) } }));

describe("a pooled fit", () => {
  test("names the column that explains its scatter, and no longer calls that offset calibrated", () => {
    const result = fitRows(
      withColumns(SQUIDGERS, (_, index) => ({ code: `x${index}`, heat: `${(index * 7) % 31}.5` })),
    );
    expect(warningsWith(result, "group-effect")).toMatchObject([
      {
        message: expect.stringMatching(/^The column "squidger".*pot offset.*"thin".*"thick".*--by squidger/),
      },
    ]);
    expect(result.constants).toMatchObject({
      potOffset: { provenance: "qualified" },
      squopOffset: { provenance: "calibrated" },
    });
    expect(result.groups).toBeUndefined();
  });

  test("sees an offset that depends on the wink's size", () => {
    const sized = (wink, offset) =>
      withOffset({ wink }, offset, 36).flatMap((row) =>
        row.wink === wink ? { ...row, columns: undefined } : [],
      );
    const rows = [...sized("large", 2.6e-3), ...sized("small", 1.6e-3)];
    expect(warningsWith(fitRows(rows), "group-effect")[0].message).toMatch(/wink's size.*--by wink/);
    expect(
      sdsOut(
        groupOf(fitRows(rows, { by: ["Wink size"] }), { "Wink size": "small" }).constants.potOffset,
        1.6e-3,
      ),
    ).toBeLessThan(3);
  });

  test("blames the true cause and not a column that mostly goes with it, and says so where it cannot tell", () => {
    const mostly = withColumns(SQUIDGERS, ({ columns }, index) => ({
      day: index % 5 === 0 ? ["thin", "thick"][index % 20 < 10 ? 0 : 1] : columns.squidger,
    }));
    expect(warningsWith(fitRows(mostly), "group-effect").map(({ message }) => /day/.test(message))).toEqual([
      false,
    ]);
    const wholly = withColumns(SQUIDGERS, ({ columns }) => ({ day: columns.squidger }));
    expect(warningsWith(fitRows(wholly), "group-effect")).toMatchObject([
      { message: expect.stringMatching(/"squidger" or the column "day".*cannot say which/) },
    ]);
  });

  test("sees a small group that looks like outliers, which its own fit then clears", () => {
    const rows = [
      ...withOffset({ squidger: "usual" }, 1.5e-3, 80, { scatter: 0.04 }),
      ...withOffset({ squidger: "new" }, 3e-3, 6, { scatter: 0.04 }),
    ];
    const pooled = fitRows(rows);
    expect([pooled.outliers.length, warningsWith(pooled, "group-effect").length]).toEqual([3, 1]);
    expect(fitRows(rows, { by: ["squidger"] }).outliers).toEqual([]);
  });

  test("does not blame a column that only restates the offset", () => {
    const rows = madeRows({ shots: 60 });
    const offsets = shotTable(fitRows(rows)).rows.map((cells) => String(cells.at(-3)));
    expect(
      warningsWith(
        fitRows(withColumns(rows, (_, index) => ({ "my offset": offsets[index] }))),
        "group-effect",
      ),
    ).toEqual([]);
  });
});

describe("groups", () => {
  test("each has the offsets of its own rows, over one felt", () => {
    const result = fitRows([...SQUIDGERS, ...madeRows({ presses: 5 })], { by: ["squidger"] });
    expect(result.groups.map(({ by, rows }) => [by.squidger, rows])).toEqual([
      ["middling", 16],
      ["thick", 16],
      ["thin", 16],
    ]);
    for (const [squidger, truth] of Object.entries(OFFSETS)) {
      const { constants } = groupOf(result, { squidger });
      const alone = fitRows(SQUIDGERS.filter(({ columns }) => columns.squidger === squidger)).constants
        .potOffset;
      expect(sdsOut(constants.potOffset, truth)).toBeLessThan(3);
      expect(sdsOut(constants.potOffset, alone.value)).toBeLessThan(0.1);
      expect(constants.potOffset.sd / alone.sd).toBeCloseTo(1, 1);
      expect([constants.potOffset.provenance, constants.feltStiffness]).toEqual(["calibrated", undefined]);
    }
    expect(
      result.groupTests.filter(({ differs, constant }) => differs && constant.endsWith("Offset")),
    ).toMatchObject([{ constant: "potOffset" }]);
    expect([result.constants.potOffset.provenance, result.warnings]).toEqual(["qualified", []]);
  });

  test("a ruler's error widens every group's interval, and hides no difference between them", () => {
    // Elevation, range and rotation give an offset that goes inversely as the range.
    const rows = [2e-3, 2.1e-3]
      .flatMap((offset) => withOffset({ squidger: `${offset}` }, offset, 60, { scatter: 0.02 }))
      .map(({ measured: { elevation, range, rotation }, ...row }) => ({
        ...row,
        measured: { elevation, range, rotation },
      }));
    const result = fitRows(rows, { by: ["squidger"], rulerError: 0.05 });
    for (const { constants } of result.groups)
      expect(constants.potOffset.sd / constants.potOffset.value).toBeCloseTo(0.05, 2);
    expect(testOf(result, "squidger", "potOffset").differs).toBe(true);
  });

  test("each mat has its own felt, which its squidgers share", () => {
    const rows = [
      ["home", 60e6],
      ["club", 120e6],
    ].flatMap(([mat, feltStiffness]) => [
      ...rowsWith({ mat }, { presses: 5, truths: { feltStiffness } }),
      ...["a", "b"].flatMap((squidger) =>
        rowsWith({ mat, squidger }, { shots: 8, truths: { feltStiffness } }),
      ),
    ]);
    const result = fitRows(rows, { by: ["mat", "squidger"] });
    expect(result.groups).toHaveLength(6);
    const { feltStiffness, energyReturn } = groupOf(result, { mat: "club" }).constants;
    expect(Math.max(sdsOut(feltStiffness, 120e6), sdsOut(energyReturn, TRUTHS.energyReturn))).toBeLessThan(3);
    expect([
      testOf(result, "mat", "feltStiffness").differs,
      testOf(result, "mat", "energyReturn").differs,
    ]).toEqual([true, false]);
    expect(testOf(result, "squidger", "feltStiffness")).toBeUndefined();
    expect(warningsWith(result, "model-misfit")).toEqual([]);
  });

  test("on felt that stiffens, each mat has its own exponent", () => {
    // Depth = d₀·(F/(K·A·d₀))^(1/p), with d₀ = 0.2 mm.
    const depth = (load, exponent) => 0.2 * (load / (60e6 * Math.PI * 0.011 ** 2 * 0.2e-3)) ** (1 / exponent);
    const lines = Object.entries({ soft: 1.2, firm: 2.5 }).flatMap(([mat, exponent]) =>
      [2, 4, 8, 16, 32].map((load) => `press,large,${mat},${load} ± 0.02,${depth(load, exponent)} ± 0.005`),
    );
    const result = fitRows(typedRows("kind,wink,mat,load_N,depth_mm", ...lines), {
      by: ["mat"],
      felt: "power",
    });
    expect(result.groups.map(({ constants }) => constants.feltExponent.value)).toEqual([
      expect.closeTo(2.5, 1),
      expect.closeTo(1.2, 1),
    ]);
    expect(testOf(result, "mat", "feltExponent").differs).toBe(true);
  });

  test("a squidger's name beside a press does not split the felt", () => {
    const presses = ["thin", "thick"].flatMap((squidger) => rowsWith({ squidger }, { presses: 3 }));
    const { groups } = fitRows([...SQUIDGERS, ...presses], { by: ["squidger"] });
    expect(groups.map(({ constants }) => "feltStiffness" in constants)).toEqual([false, false, false]);
  });

  test("a column is tested at fixed values of the others, and gets no verdict if it never changes alone", () => {
    const uneven = [
      ["thin", "Ann", 40],
      ["thin", "Bob", 8],
      ["thick", "Ann", 8],
      ["thick", "Bob", 40],
    ].flatMap(([squidger, player, shots]) => withOffset({ squidger, player }, OFFSETS[squidger], shots));
    const crossed = fitRows(uneven, { by: ["squidger", "player"] });
    expect(["squidger", "player"].map((column) => testOf(crossed, column, "potOffset").differs)).toEqual([
      true,
      false,
    ]);

    const together = withColumns(SQUIDGERS, ({ columns }) => ({ player: `owner of ${columns.squidger}` }));
    const both = fitRows(together, { by: ["squidger", "player"] });
    expect(testOf(both, "player", "potOffset")).toMatchObject({
      pValue: null,
      differs: false,
      confoundedWith: ["squidger"],
    });
    expect([warningsWith(both, "confounded").length, both.constants.potOffset.provenance]).toEqual([
      1,
      "qualified",
    ]);
    expect(testOf(fitRows(together, { by: ["squidger"] }), "squidger", "potOffset").message).toMatch(
      /"player" could as well be the cause/,
    );
  });

  test("a miscount is found within its group, and the robust loss sets it aside", () => {
    const rows = withOffset({ squidger: "a" }, 1.3e-3, 24).concat(withOffset({ squidger: "b" }, 3e-3, 24));
    const bad = altered(rows, rows[0].id, "rotation", (value) => 2 * value);
    const [plain, robust] = [false, true].map((each) => fitRows(bad, { by: ["squidger"], robust: each }));
    expect(plain.outliers.map(({ id }) => id)).toEqual([rows[0].id]);
    expect(plain.groups[0].constants.potScatter.provenance).toBe("qualified");
    expect(robust.groups[0].constants.potScatter.value).toBeLessThan(
      plain.groups[0].constants.potScatter.value / 2,
    );
  });

  test("spellings are merged, blanks fitted apart, and a tiny group named, each with a message", () => {
    const rows = [
      ...withColumns(withOffset({ a: "1" }, 2e-3), (_, index) => ({
        "Squidger ": ["Big Red", "Big Red", " big  red", "BIGRED"][index % 4],
      })),
      ...withOffset({ squidger: "-" }, 2e-3, 8),
      ...withOffset({ squidger: "rare" }, 2e-3, 2),
    ];
    const result = fitRows(rows, { by: ["SQUIDGER"] });
    expect(
      result.groups.map(({ by, rows, constants }) => [by.SQUIDGER, rows, constants.potOffset.status]),
    ).toEqual([
      ["Big Red", 16, "determined"],
      ["rare", 2, "undetermined"],
      ["", 8, "determined"],
    ]);
    expect(result.warnings.slice(0, 3).map(({ code, rows }) => [code, rows.length])).toEqual([
      ["small-group", 2],
      ["blank-cells", 8],
      ["merged-values", 0],
    ]);
    expect(result.groupTests).toEqual([]);
  });

  test("names that mean something to JavaScript are only names", () => {
    const rows = ["constructor", "__proto__"].flatMap((value) =>
      withOffset(Object.fromEntries([["__proto__", value]]), 2e-3),
    );
    expect(JSON.stringify(fitRows(rows, { by: ["__proto__"] }).groups.map(({ by }) => by))).toBe(
      '[{"__proto__":"__proto__"},{"__proto__":"constructor"}]',
    );
    expect(() => fitRows(rows, { by: ["toString"] })).toThrow(/no column "toString"/);
  });

  test("an unknown column, and too many groups, are refused with the cure", () => {
    expect(() => fitRows(SQUIDGERS, { by: ["sqiudger"] })).toThrow(/Did you mean "squidger"/);
    const many = withColumns(madeRows({ shots: 101 }), (_, index) => ({ code: `${index}` }));
    expect(() => fitRows(many, { by: ["code"] })).toThrow(/101 groups, and the limit is 100/);
  });

  test("players' series are compared on their scatters", () => {
    const rows = Object.entries({ Ann: 0.02, Bob: 0.1 }).flatMap(([player, scatter]) =>
      withColumns(seriesOf(seededRandom(player), player, 25, scatter), () => ({ player })),
    );
    const pooled = fitRows(rows);
    expect(warningsWith(pooled, "group-effect")[0].message).toMatch(/"player".*force scatter/);
    expect(pooled.constants.forceScatter.provenance).toBe("qualified");
    const result = fitRows(rows, { by: ["player"] });
    expect(sdsOut(groupOf(result, { player: "Bob" }).constants.forceScatter, 0.1)).toBeLessThan(3);
    expect(testOf(result, "player", "forceScatter").differs).toBe(true);
  });

  test("players' tallies are compared on their steadiness", () => {
    const made = { Ann: [15, 14, 16, 15], Bob: [5, 4, 6, 4] };
    const lines = Object.entries(made).flatMap(([player, counts]) =>
      counts.map((count) => `${player},20,20,${count}`),
    );
    const rows = typedRows("player,distance_cm,attempts,potted", ...lines);
    expect(warningsWith(fitRows(rows), "group-effect")[0].message).toMatch(/"player".*steadiness/);
    const result = fitRows(rows, { by: ["player"] });
    expect(result.groups.map(({ hand }) => hand.tallies[0].chance)).toEqual([
      expect.closeTo(60 / 80, 1),
      expect.closeTo(19 / 80, 1),
    ]);
    expect(result.groupTests).toMatchObject([{ column: "player", constant: "steadiness", differs: true }]);
  });
});

describe("trends", () => {
  test("with equal errors, the slope and its sd are those of ordinary least squares", () => {
    const rows = potsWithTrend(seededRandom(3), 60, "temperature", 0.03e-3);
    const result = fitRows(rows, { trend: ["temperature"] });
    const points = shotTable(result).rows.map((cells, index) => [
      Number(rows[index].columns.temperature),
      cells.at(-3) / 1000,
    ]);
    const total = (valueOf) => points.reduce((sum, point) => sum + valueOf(...point), 0);
    const [meanX, meanY] = [total((x) => x) / 60, total((_, y) => y) / 60];
    const spread = total((x) => (x - meanX) ** 2);
    const slope = total((x, y) => (x - meanX) * (y - meanY)) / spread;
    const sd = Math.sqrt(total((x, y) => (y - meanY - slope * (x - meanX)) ** 2) / 58 / spread);
    const [trend] = result.trends;
    expect(Math.abs(trend.slope - slope) / sd).toBeLessThan(0.3);
    expect(trend.sd / sd).toBeCloseTo(1, 1);
    expect(warningsWith(result, "group-effect")).toEqual([]);
    expect(warningsWith(fitRows(rows), "group-effect")[0].message).toMatch(/--trend temperature/);
  });

  test("a quantity's slope is per SI unit, and a difference between groups is no slope", () => {
    const [{ slope, sd }] = fitRows(potsWithTrend(seededRandom(1), 60, "elevation", 3e-3), {
      trend: ["Angle (deg)"],
    }).trends;
    expect(sdsOut({ value: slope, sd }, 3e-3)).toBeLessThan(3);
    const rows = withColumns(SQUIDGERS, ({ columns }, index) => ({
      heat: `${OFFSETS[columns.squidger] * 1e4 + (index % 3)} °C`,
    }));
    const potSlope = (options) =>
      fitRows(rows, { trend: ["heat"], ...options }).trends.find(({ constant }) => constant === "potOffset");
    expect(potSlope({})).toMatchObject({
      provenance: "qualified",
      message: expect.stringMatching(/rises.*also changes with "squidger"/),
    });
    expect(potSlope({ by: ["squidger"] }).pValue).toBeGreaterThan(0.01);
  });

  test("what cannot have a slope is explained", () => {
    expect(() => fitRows(SQUIDGERS, { trend: ["squidger"] })).toThrow(
      /line 2, "squidger": "thin" is not a number.*group by/,
    );
    expect(() => fitRows(SQUIDGERS, { trend: ["rotation"] })).toThrow(/worked out from the rotation/);
    expect(() => fitRows(SQUIDGERS, { trend: ["humidity"] })).toThrow(/no column "humidity".*"force"/);
    const result = fitRows(
      withColumns(madeRows({ shots: 16 }), (_, index) => (index < 2 ? {} : { heat: "20" })),
      { trend: ["heat"] },
    );
    expect([result.trends, result.warnings.slice(0, 3).map(({ code }) => code)]).toEqual([
      [],
      ["blank-cells", "no-trend", "no-trend"],
    ]);
  });
});

test("a shot's own speed, elevation and offset, and their sds, follow from its readings", () => {
  const rows = typedRows(
    "id,tilt,speed_m_s,elevation_deg,spin_rad_s,apex_mm,flight_time_ms,use",
    "a,pot,1.5 ± 0.03,60 ± 2,100 ± 4,,,mine",
    "b,pot,1.5 ± 0.03,60 ± 2,50 ± 2,,,",
    "c,pot,,,,86,265,",
  );
  const { columns, rows: table } = shotTable(fitRows(rows));
  const [a, b, c] = table.map((cells) => Object.fromEntries(columns.map((name, at) => [name, cells[at]])));
  // The offset is k²·spin/speed, with k² = r²/4 + h²/12.
  const offset = ((11 ** 2 / 4 + 1.5 ** 2 / 12) * 100) / 1500;
  expect(a).toMatchObject({
    use: "mine",
    use_2: "fitted",
    fitted_speed_m_s: expect.closeTo(1.5, 3),
    fitted_speed_sd_m_s: expect.closeTo(0.03, 4),
    fitted_elevation_sd_deg: expect.closeTo(2, 2),
    fitted_offset_mm: expect.closeTo(offset, 3),
    fitted_offset_sd_mm: expect.closeTo(offset * Math.hypot(0.02, 0.04), 3),
  });
  expect(b.fitted_offset_mm).toBeCloseTo(offset / 2, 3);
  expect([c.fitted_speed_m_s, c.fitted_offset_mm]).toEqual([null, null]);
});
