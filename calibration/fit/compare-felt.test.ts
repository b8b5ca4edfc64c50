import { deviation, mean } from "d3";
import { describe, expect, test } from "vitest";
import { launchSpeed } from "../../engine/laws/felt.ts";
import { loneShot } from "../../engine/play.ts";
import { seededRandom } from "../../engine/random.ts";
import { winkOf } from "../../engine/wink.ts";
import { feltRows, trueDepth, trueSpeed } from "../../workbench/dev/checks/felt-trials.ts";
import { altered, fitRows, madeRows, relativeError, warningsWith } from "../../workbench/dev/fitting.ts";
import { constantSamplerOf } from "../envelope/constant-sampler.ts";
import { drawConstants } from "../envelope/draw-constants.ts";
import { withEquipment } from "../profile/edit.ts";
import { parseProfile, serialiseProfile } from "../profile/parse.ts";
import { constantsOf, priorProfile } from "../profile/profile.ts";
import { updateProfile } from "../profile/update.ts";
import { propagate } from "./propagate.ts";

/** Softer at 0.2 mm than linear felt is allowed to be. */
const STIFFENING = { feltExponent: 2.5, feltStiffness: 8e6, energyReturn: 0.5 };
const LINEAR = { feltExponent: 1, feltStiffness: 65e6, energyReturn: 0.5 };
const ROWS = feltRows(STIFFENING, 1);
const only = (kind) =>
  ROWS.filter((row) => row.kind === kind).map((row) => ({ ...row, file: `${kind}.csv` }));

const written = (rows, options, profile = priorProfile()) => {
  const text = serialiseProfile(updateProfile(profile, fitRows(rows, options, profile)).profile);
  return parseProfile(text, "mat.json");
};
const speedAt = (constants, force) => launchSpeed(constants, winkOf(constants, "large"), force);
const worstSpeed = (profile) =>
  Math.max(
    ...[3, 14].map((force) =>
      relativeError(speedAt(constantsOf(profile), force), trueSpeed(STIFFENING, "large", force)),
    ),
  );

describe("a linear fit", () => {
  test.each([true, false])(
    "offers the power law, and blames nothing else (comparing models: %s)",
    (compareModels) => {
      const fit = fitRows(ROWS, { compareModels });
      expect(fit.feltComparison).toMatchObject({ preferred: "power", decisive: true });
      expect(Math.abs(fit.feltComparison.feltExponent.value - 2.5)).toBeLessThan(
        3 * fit.feltComparison.feltExponent.sd,
      );
      expect(warningsWith(fit, "better-model").map(({ message }) => message)).toEqual([
        expect.stringContaining("--felt power"),
      ]);
      expect(fit.warnings.map(({ message }) => message).join()).not.toMatch(/gauge|air model|unit/);
      expect(fit.outliers).toEqual([]);
      expect(fit.names).not.toContain("feltExponent");
    },
  );

  test("calls nothing of that felt calibrated, and the profile keeps the warning", () => {
    const { constants, returnPerStiffness, misfits } = written(ROWS);
    expect(
      [constants.feltStiffness, constants.energyReturn, returnPerStiffness].map(
        ({ provenance }) => provenance,
      ),
    ).not.toContain("calibrated");
    expect(misfits[0].message).toContain("stiffens");
    expect(written(ROWS, { felt: "power" }, written(ROWS)).misfits).toBeUndefined();
  });

  test.each(["press", "shot"])("sees it in the %s rows alone, and under the robust loss", (kind) => {
    for (const robust of [false, true])
      expect(warningsWith(fitRows(only(kind), { robust }), "better-model")).toHaveLength(1);
  });

  test("offers nothing on linear felt, nor for one bad depth, nor for a false zero, nor for the air", () => {
    const rows = feltRows(LINEAR, 1);
    expect(fitRows(rows).feltComparison).toBeUndefined();
    const blunder = fitRows(altered(rows, "press-10", "depth", (depth) => depth / 2));
    expect([blunder.outliers.map(({ id }) => id), warningsWith(blunder, "better-model")]).toEqual([
      ["press-10"],
      [],
    ]);
    const offset = fitRows(
      rows.reduce((all, { id }) => altered(all, id, "depth", (depth) => depth + 0.15e-3), rows),
    );
    expect(warningsWith(offset, "better-model")).toEqual([]);
    expect(warningsWith(offset, "model-misfit")[0].message).toContain("zero of the depth gauge");
    const inAir = fitRows(madeRows({ shots: 40, model: "air", truths: { dragCoefficient: 1.5 } }), {
      compareModels: true,
    });
    expect(inAir.warnings.map(({ message }) => message).join()).not.toContain("power");
    expect(inAir.modelComparison.preferred).toBe("air");
  });

  test("says so if it is given an exponent", () => {
    expect(warningsWith(fitRows(only("press"), { fix: { feltExponent: 2 } }), "unused-option")).toHaveLength(
      1,
    );
  });
});

describe("a fit to the power law", () => {
  test("finds the truth, and writes a profile that plays by it", () => {
    const fit = fitRows(ROWS, { felt: "power", compareModels: true });
    for (const [name, truth] of Object.entries(STIFFENING)) {
      expect(Math.abs(fit.constants[name].value - truth), name).toBeLessThan(3 * fit.constants[name].sd);
      expect(fit.constants[name].provenance, name).toBe("calibrated");
    }
    expect(fit.warnings).toEqual([]);
    expect(fit.feltComparison).toMatchObject({ preferred: "power", decisive: true });
    const profile = written(ROWS, { felt: "power" });
    expect(worstSpeed(profile)).toBeLessThan(0.04);
    expect(loneShot(constantsOf(profile), "large", { force: 12, tilt: 1, angle: 1 }).speed).toBe(
      speedAt(fit.engine, 12),
    );
    expect(written(ROWS, {}, profile)).toEqual(profile);
  });

  test("finds no stiffening in linear felt", () => {
    const { constants, feltComparison } = fitRows(feltRows(LINEAR, 1), {
      felt: "power",
      compareModels: true,
    });
    expect(Math.abs(constants.feltExponent.value - 1)).toBeLessThan(3 * constants.feltExponent.sd);
    expect(feltComparison.decisive).toBe(false);
  });

  test("cannot tell the exponent from one load, and asks for another", () => {
    const load = { value: 10, sd: 0.05 };
    const rows = [0, 1, 2].map((index) => ({
      ...ROWS[0],
      id: `P${index}`,
      measured: {
        load,
        depth: { value: trueDepth(STIFFENING, ROWS[0].wink, 10) + 1e-6 * index, sd: 0.02e-3 },
      },
    }));
    const { constants, advice } = fitRows(rows, { felt: "power" });
    expect(constants.feltExponent.status).toBe("undetermined");
    expect(advice.map(({ constant }) => constant)).toContain("feltExponent");
  });
});

describe("over several days", () => {
  const forcesFirst = written(only("shot"), { felt: "power" });

  test("forces with no press leave the stiffness loose, and still fix every speed, in each draw too", () => {
    expect(forcesFirst.constants.feltStiffness.provenance).toBe("reconstructed");
    expect(worstSpeed(forcesFirst)).toBeLessThan(0.04);
    const [constants, sampler] = [constantsOf(forcesFirst), constantSamplerOf(forcesFirst)];
    const draws = Array.from({ length: 2000 }, (_, draw) =>
      drawConstants(constants, sampler, seededRandom("draw", draw)),
    );
    expect(deviation(draws, (draw) => Math.log(draw.feltStiffness))).toBeGreaterThan(0.5);
    const fit = fitRows(only("shot"), { felt: "power" });
    for (const force of [3, 7.6, 14]) {
      const { value, sd } = propagate(fit, (each) => speedAt(each, force));
      expect(Math.abs(deviation(draws, (draw) => speedAt(draw, force)) / sd - 1)).toBeLessThan(0.15);
      expect(Math.abs(mean(draws, (draw) => speedAt(draw, force)) - value)).toBeLessThan(0.3 * sd);
    }
  });

  test("a later press moves the energy return, and not the speed of an ordinary shot", () => {
    const after = written(only("press"), {}, forcesFirst);
    const ordinary = 20e3 * Math.PI * 0.011 ** 2;
    expect(speedAt(constantsOf(after), ordinary)).toBeCloseTo(speedAt(constantsOf(forcesFirst), ordinary), 9);
    const together = fitRows(ROWS, { felt: "power" }).constants.energyReturn;
    expect(Math.abs(after.constants.energyReturn.value - 0.5)).toBeLessThan(
      3 * after.constants.energyReturn.sd,
    );
    expect(after.constants.energyReturn.sd / together.sd).toBeGreaterThan(1);
    expect(after.constants.energyReturn.sd / together.sd).toBeLessThan(3);
  });

  test("later forces leave the presses' stiffness and exponent as they were", () => {
    const before = written(only("press"), { felt: "power" });
    const after = written(only("shot"), {}, before);
    for (const name of ["feltStiffness", "feltExponent"])
      expect(after.constants[name]).toEqual(before.constants[name]);
    expect(after.constants.energyReturn.provenance).toBe("calibrated");
    expect(worstSpeed(after)).toBeLessThan(0.04);
  });

  test("a mass that is entered later leaves every speed alone, even where the energy return meets its bound", () => {
    const heavier = withEquipment(forcesFirst, { largeMass: 2.4e-3 }, true);
    expect(heavier.constants.energyReturn.value).toBe(1);
    for (const force of [3, 14])
      expect(speedAt(constantsOf(heavier), force)).toBeCloseTo(speedAt(constantsOf(forcesFirst), force), 9);
  });

  test("a change of law keeps nothing that was fitted to the other, and says so", () => {
    const linear = written(feltRows(LINEAR, 1));
    const { profile, downgrades, notes } = updateProfile(
      linear,
      fitRows(only("press"), { felt: "power" }, linear),
    );
    expect(profile).toMatchObject({
      felt: "power",
      returnPerStiffness: null,
      constants: { energyReturn: { value: 0.45, sd: null } },
    });
    expect(downgrades).toEqual([expect.stringContaining("Energy return is calibrated")]);
    expect(notes).toEqual([expect.stringContaining("earlier forces")]);
    const back = written(feltRows(LINEAR, 1), { felt: "linear" }, profile);
    expect(back).toEqual(linear);
    expect(() => fitRows(ROWS, { felt: "power", fix: { feltStiffness: null } }, linear)).toThrow(
      "belongs to another law",
    );
  });

  test("a stiffness that only the power law allows is refused in a linear profile", () => {
    const text = serialiseProfile({ ...written(ROWS, { felt: "power" }), felt: "linear" });
    expect(() => parseProfile(text, "mat.json")).toThrow(/feltStiffness.*outside 10000000 to 500000000/);
  });
});
