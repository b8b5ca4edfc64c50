import { expect, test } from "vitest";
import { launchSpeed } from "../../engine/laws/felt.ts";
import { winkOf } from "../../engine/wink.ts";
import { bundledSheets, fixtureSheet, relativeError, warningsWith } from "../../workbench/dev/fitting.ts";
import { TRUTHS } from "../../workbench/dev/known-answers.ts";
import { priorProfile } from "../profile/profile.ts";
import { fitSheets } from "./fit.ts";

const SIX = Object.keys(TRUTHS);
const fitFixture = (name, options = {}) => fitSheets([fixtureSheet(name)], priorProfile(), options);
const statuses = (result) => SIX.map((name) => result.constants[name].status);

/** Against another program's "value ± sd", where `last` is one unit in the last figure that it printed. */
function expectAgreement(constant, value, sd, last) {
  expect(Math.abs(constant.value - value)).toBeLessThan(last / 2 + sd / 4);
  expect(Math.abs(constant.sd - sd)).toBeLessThan(last / 2 + sd / 4);
}

test("rows without noise give all six constants within 1%, calibrated", () => {
  const result = fitFixture("exact");
  expect(result.converged).toBe(true);
  for (const name of SIX) {
    expect(relativeError(result.constants[name].value, TRUTHS[name]), name).toBeLessThan(0.01);
    expect(result.constants[name]).toMatchObject({ status: "determined", provenance: "calibrated" });
  }
  expect(result.warnings).toEqual([]);
});

test("a noisy club night agrees with a SciPy fit, in values and in errors", () => {
  const { constants, warnings, chiSquare, degreesOfFreedom } = fitFixture("club-night");
  expectAgreement(constants.squopOffset, 0.346e-3, 0.006e-3, 0.001e-3);
  expectAgreement(constants.potOffset, 2.23e-3, 0.06e-3, 0.01e-3);
  expectAgreement(constants.feltStiffness, 92e6, 3e6, 1e6);
  expectAgreement(constants.energyReturn, 0.56, 0.02, 0.01);
  expectAgreement(constants.matRestitution, 0.38, 0.005, 0.001);
  expectAgreement(constants.matFriction, 0.43, 0.01, 0.01);
  expect(constants.potScatter.interval95[0]).toBeLessThan(0.1 * TRUTHS.potOffset);
  expect(constants.potScatter.interval95[1]).toBeGreaterThan(0.1 * TRUTHS.potOffset);
  // 40 shots of five readings and two unknowns, 15 felt rows of two and one, and six constants.
  expect(degreesOfFreedom).toBe(40 * 3 + 15 - 6);
  expect(relativeError(chiSquare, degreesOfFreedom)).toBeLessThan(0.3);
  expect(warnings).toEqual([]);
});

test("flights alone determine the offsets and nothing else", () => {
  const result = fitFixture("flights-only");
  expect(statuses(result)).toEqual(["determined", "determined", ...Array(4).fill("undetermined")]);
  expect(result.combinations).toEqual([]);
  expect(result.constants.energyReturn).toMatchObject({
    value: 0.45,
    provenance: "reconstructed",
    intervalEnds: ["open", "open"],
  });
  expect(result.constants.energyReturn.explanation).toMatch(/No shot has a force.*kitchen scale/);
});

test("forces without a press fix only the ratio, which is enough to reproduce the shots", () => {
  const result = fitFixture("forces-no-press");
  expect(statuses(result)).toEqual(["determined", "determined", ...Array(4).fill("undetermined")]);
  const [ratio] = result.combinations;
  expect(ratio).toMatchObject({ name: "returnPerStiffness", provenance: "calibrated" });
  expect(Math.abs(ratio.value - TRUTHS.energyReturn / TRUTHS.feltStiffness)).toBeLessThan(2 * ratio.sd);
  const wink = winkOf(result.engine, "large");
  expect(
    relativeError(launchSpeed(result.engine, wink, 5), launchSpeed({ ...result.engine, ...TRUTHS }, wink, 5)),
  ).toBeLessThan(0.02);
  expect(warningsWith(result, "combination")).toHaveLength(1);
});

test("a sheet typed by hand, in inches and turns, fits like its clean twin", () => {
  const [clean, typed] = ["typed-clean", "typed-by-hand"].map((name) => fitFixture(name));
  for (const name of ["squopOffset", "potOffset"]) {
    expect(relativeError(typed.constants[name].value, clean.constants[name].value)).toBeLessThan(1e-5);
    expect(relativeError(typed.constants[name].sd, clean.constants[name].sd)).toBeLessThan(1e-3);
  }
  expect(warningsWith(typed, "unknown-column")).toHaveLength(1);
});

test("the miscounted shot is named as a half turn too many, and no other row is", () => {
  const result = fitFixture("miscounted");
  expect(result.outliers).toMatchObject([{ id: "S12", cause: "half-turn", quantity: "rotation" }]);
  expect(result.warnings).toMatchObject([
    { code: "outlier", rows: ["S12"], message: expect.stringContaining("a half turn too many") },
    { code: "influence", rows: [] },
  ]);
  expect(result.rows.find(({ row }) => row.id === "S12")).toMatchObject({
    use: "fitted",
    weight: 1,
    outlier: true,
  });
});

test("long shots do not fit in vacuum, and in air give the drag", () => {
  const vacuum = fitFixture("long-shots-in-air");
  expect(warningsWith(vacuum, "model-misfit")[0].message).toMatch(/drifts with the length.*air model/);
  expect(vacuum.constants.potOffset.value / TRUTHS.potOffset).toBeCloseTo(1.05, 2);
  expect(vacuum.modelComparison).toMatchObject({ preferred: "air", decisive: true });
  expect(vacuum.names).not.toContain("dragCoefficient");
  const air = fitFixture("long-shots-in-air", { model: "air" });
  expectAgreement(air.constants.dragCoefficient, 0.73, 0.07, 0.01);
  expect(air.warnings).toEqual([]);
  expect(air.modelComparison.air.aic).toBeCloseTo(vacuum.modelComparison.air.aic, 0);
});

test("the bundled rows agree with an independent fit, and everything that rests on them says so", () => {
  const result = fitSheets(bundledSheets(), priorProfile());
  expectAgreement(result.constants.squopOffset, 0.26e-3, 0.1e-3, 0.01e-3);
  expectAgreement(result.constants.potOffset, 1.8e-3, 0.3e-3, 0.1e-3);
  expectAgreement(result.constants.feltStiffness, 66e6, 14e6, 1e6);
  expectAgreement(result.constants.matRestitution, 0.31, 0.03, 0.01);
  expect(statuses(result)).toEqual([
    "determined",
    "determined",
    "determined",
    "undetermined",
    "determined",
    "undetermined",
  ]);
  expect(new Set(SIX.map((name) => result.constants[name].provenance))).toEqual(new Set(["reconstructed"]));
  expect(result.restsOnReconstructed).toBe(true);
  expect(result.warnings.map(({ code }) => code)).toEqual(["scatter-from-prior", "reconstructed-rows"]);
});
