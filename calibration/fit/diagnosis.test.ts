import { describe, expect, test } from "vitest";
import {
  altered,
  fitRows,
  fixtureSheet,
  madeRows,
  relativeError,
  typedRows,
  warningsWith,
} from "../../workbench/dev/fitting.ts";
import { priorProfile } from "../profile/profile.ts";
import { sheetOfRows } from "../synth/synth.ts";
import { compareSheets } from "./compare-sheets.ts";

const { rows: club } = fixtureSheet("club-night");
const causes = ({ outliers }) => outliers.map(({ id, cause, quantity }) => `${id} ${cause} ${quantity}`);
const relabelled = (id, change) => club.map((row) => (row.id === id ? { ...row, ...change } : row));

describe("outliers", () => {
  test("among six shots, a stray of just a half turn is named, where as wild a stray of another size is not", () => {
    const sixShots = (scale) =>
      typedRows(
        "id,wink,tilt,elevation_deg,range_mm,rotation_deg",
        ...[695, 750, 715, 685, 755, 900].map(
          (degrees, index) => `S${index + 1},large,pot,60 ± 0.2,120 ± 0.5,${degrees * scale} ± 2`,
        ),
      );
    expect(causes(fitRows(sixShots(1)))).toEqual(["S6 half-turn rotation"]);
    expect(causes(fitRows(sixShots(0.45)))).toEqual([]);
  });

  test("of two slips that would mend a drop, the one that leaves it like the other drops is named", () => {
    const drops = ["150,7", "250,12", "300,14.5", "200,10", "400,2.1"].map(
      (cells, index) => `D${index},${cells},2,1`,
    );
    const rows = typedRows("id,drop_height_mm,rebound_height_mm,drop_height_sd,rebound_height_sd", ...drops);
    expect(causes(fitRows(rows))).toEqual(["D4 wrong-unit reboundHeight"]);
  });

  test.each([
    ["S7", "range", 0.1, "centimetres written as millimetres"],
    ["S5", "range", 1 / 25.4, "inches written as millimetres"],
    ["S3", "flightTime", 0.001, "seconds written as milliseconds"],
    ["S1", "rotation", 1 / 360, "turns written as degrees"],
    ["S7", "force", 1000 / 9.80665, "grams written as newtons"],
    ["D3", "dropHeight", 10, "millimetres written as centimetres"],
    ["D5", "reboundHeight", 10, "millimetres written as centimetres"],
  ])("%s's %s in the wrong unit is named, with the value that was meant", (id, quantity, factor, words) => {
    const result = fitRows(altered(club, id, quantity, (value) => value * factor));
    expect(result.converged).toBe(true);
    expect(causes(result)).toEqual([`${id} wrong-unit ${quantity}`]);
    expect(result.outliers[0].message).toContain(words);
    expect(
      relativeError(result.outliers[0].suggested, club.find((row) => row.id === id).measured[quantity].value),
    ).toBeLessThan(1e-9);
    expect(warningsWith(result, "model-misfit")).toEqual([]);
  });

  test("several miscounts cannot hide one another", () => {
    const rows = ["S2", "S4", "S6"].reduce(
      (sheet, id) => altered(sheet, id, "rotation", (value) => value + Math.PI),
      club,
    );
    expect(causes(fitRows(rows))).toEqual(["S2", "S4", "S6"].map((id) => `${id} half-turn rotation`));
  });

  test("a wrong tilt or wink is recognised, and a reading that is just wrong is named without a guess", () => {
    expect(fitRows(relabelled("S3", { tilt: 0 })).outliers).toMatchObject([
      { id: "S3", cause: "wrong-tilt" },
    ]);
    expect(fitRows(relabelled("S7", { wink: "small" })).outliers).toMatchObject([
      { id: "S7", cause: "wrong-wink" },
    ]);
    expect(causes(fitRows(altered(club, "S7", "force", (value) => value + 3)))).toEqual(["S7 unknown force"]);
  });

  test("an outlier stays in the fit, while the robust loss gives what excluding it gives", () => {
    const { rows } = fixtureSheet("miscounted");
    const [plain, robust, without] = [
      fitRows(rows),
      fitRows(rows, { robust: true }),
      fitRows(rows.filter(({ id }) => id !== "S12")),
    ];
    const [offset, sd] = [without.constants.squopOffset.value, without.constants.squopOffset.sd];
    expect(plain.constants.squopOffset.value - offset).toBeGreaterThan(3 * sd);
    expect(Math.abs(robust.constants.squopOffset.value - offset)).toBeLessThan(0.1 * sd);
    expect(warningsWith(robust, "down-weighted")[0].rows).toEqual(["S12"]);
    expect(causes(robust)).toEqual(causes(plain));
  });

  test("on a clean sheet the robust loss changes next to nothing", () => {
    const [plain, robust] = [fitRows(club), fitRows(club, { robust: true })];
    for (const name of plain.names) {
      expect(Math.abs(robust.constants[name].value - plain.constants[name].value)).toBeLessThan(
        0.1 * plain.constants[name].sd,
      );
    }
  });

  test("shots' sds that are all too small widen the errors and warn of misfit, but name no row", () => {
    const tight = (row) =>
      Object.entries(row.measured).map(([quantity, { value, sd }]) => [quantity, { value, sd: sd / 4 }]);
    const result = fitRows(
      club
        .filter(({ kind }) => kind === "shot")
        .map((row) => ({ ...row, measured: Object.fromEntries(tight(row)) })),
    );
    expect(relativeError(result.widening.shot, 4)).toBeLessThan(0.2);
    expect(warningsWith(result, "model-misfit")).toHaveLength(1);
    expect(result.outliers).toEqual([]);
  });
});

describe("leave-one-out", () => {
  test("a drop's error is its distance from the mean of the others", () => {
    const result = fitRows(
      typedRows("drop_height_mm,rebound_height_mm", ...[28, 30, 29, 31].map((mm) => `200 ± 0.001,${mm} ± 1`)),
    );
    const { leaveOneOut } = result.rows[0].readings.find(({ quantity }) => quantity === "reboundHeight");
    expect(leaveOneOut).toEqual({
      error: expect.closeTo(-2e-3, 4),
      sd: expect.closeTo(Math.sqrt(1 + 1 / 3) * 1e-3, 5),
    });
    expect(result.predictionErrors.at(-1)).toMatchObject({
      kind: "drop",
      quantity: "reboundHeight",
      count: 4,
      rms: expect.closeTo(1.49e-3, 4),
    });
  });

  test("a shot's error is what a real refit without that reading gives", () => {
    const fix = { squopScatter: 0.03e-3, potScatter: 0.23e-3 };
    const rotationOf = (result) => result.rows[0].readings.find(({ quantity }) => quantity === "rotation");
    const ignored = relabelled("S1", {
      measured: { ...club[0].measured, rotation: { ...club[0].measured.rotation, sd: 1e4 } },
    });
    const { measured, predicted } = rotationOf(fitRows(ignored, { fix }));
    const { error, sd } = rotationOf(fitRows(club, { fix })).leaveOneOut;
    expect(Math.abs(error - (measured - predicted))).toBeLessThan(0.02 * sd);
  });

  test("a lone row has nothing to be predicted from", () => {
    expect(fitRows(madeRows({ drops: 1 })).rows[0].readings.map(({ leaveOneOut }) => leaveOneOut)).toEqual([
      null,
      null,
    ]);
  });
});

describe("the model", () => {
  test("rebounds that fade with height are a misfit", () => {
    const drops = [50, 100, 150, 200, 250, 300, 350, 400].map(
      (mm) => `${mm} ± 1,${mm * (0.17 - mm / 10_000)} ± 1`,
    );
    const [warning] = warningsWith(
      fitRows(typedRows("drop_height_mm,rebound_height_mm", ...drops)),
      "model-misfit",
    );
    expect(warning.message).toContain("rebound height drifts with the height of the drop");
  });

  test("shots made in vacuum favour the vacuum model by about the cost of one parameter", () => {
    const { vacuum, air, preferred, decisive } = fitRows(madeRows({ shots: 24, noise: 0 }), {
      compareModels: true,
    }).modelComparison;
    expect(air.aic - vacuum.aic).toBeGreaterThan(1.9);
    expect({ preferred, decisive }).toEqual({ preferred: "vacuum", decisive: false });
  });
});

describe("two sheets side by side", () => {
  const sheet = (options) => [sheetOfRows(madeRows({ shots: 12, drops: 5, presses: 5, ...options }))];
  const compare = (first, second) =>
    compareSheets({ first: sheet(first), second: sheet(second), profile: priorProfile() });

  test("two evenings on one mat agree", () => {
    expect(compare({ seed: 1 }, { seed: 2 })).toMatchObject({ differs: false, differences: { length: 6 } });
  });

  test("a livelier mat differs in its restitution and nothing else", () => {
    const { differences, message } = compare({ seed: 1 }, { seed: 2, truths: { matRestitution: 0.45 } });
    expect(differences.filter(({ differs }) => differs).map(({ name }) => name)).toEqual(["matRestitution"]);
    expect(message).toContain("mat restitution");
  });

  test("sheets with nothing in common say so", () => {
    expect(compare({ shots: 0, drops: 0 }, { shots: 0, presses: 0 }).message).toContain(
      "no constant in common",
    );
  });
});

test("one shot with nothing to spare gets no comparison of models", () => {
  const shot = typedRows("wink,tilt,elevation_deg,range_mm,rotation_deg", "large,pot,60,120,700");
  const result = fitRows([...shot, ...madeRows({ drops: 5 })], { compareModels: true });
  expect(result.modelComparison).toBeNull();
});

test("a bound that stops the stiffness is said to throw the energy return out", () => {
  const rows = madeRows({ shots: 12, presses: 10, noise: 0.2, truths: { feltStiffness: 800e6 } });
  expect(warningsWith(fitRows(rows), "at-bound")[0].message).toMatch(/throws the energy return out/);
});

test("an offset fixed far from what the shots give is a misfit, though the scatter could absorb it", () => {
  const misfitsAt = (potOffset) => warningsWith(fitRows(club, { fix: { potOffset } }), "model-misfit");
  expect(misfitsAt(2.3e-3)).toEqual([]);
  expect(misfitsAt(1.7e-3)).toMatchObject([
    { message: expect.stringMatching(/fixed at 1.7 mm, but the shots give 2.2/) },
  ]);
});
