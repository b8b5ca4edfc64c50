import { describe, expect, test } from "vitest";
import {
  bundledSheets,
  fixtureSheet,
  madeRows,
  relativeError,
  typedRows,
  warningsWith,
} from "../../workbench/dev/fitting.ts";
import { TRUTHS } from "../../workbench/dev/known-answers.ts";
import { correlationBetween, priorProfile } from "./profile.ts";
import { fitSheets } from "../fit/fit.ts";
import { parseProfile, serialiseProfile } from "./parse.ts";
import { updateProfile } from "./update.ts";

const sheetOf = (file, digit, rows) => ({
  file,
  sha256: digit.repeat(64),
  notices: [],
  rows: rows.map((row) => ({ ...row, file })),
});
const forces = fixtureSheet("forces-no-press");
const flights = fixtureSheet("flights-only");
const presses = sheetOf("presses.csv", "1", madeRows({ presses: 10 }));
const softer = sheetOf("softer.csv", "2", madeRows({ presses: 10, truths: { feltStiffness: 60e6 } }));
const drops = sheetOf("drops.csv", "3", madeRows({ drops: 5 }));

/** One day's calibration, through the stored form. */
function day(before, sheets, options = {}) {
  const result = fitSheets([sheets].flat(), before, { compareModels: false, ...options });
  const { profile, downgrades } = updateProfile(before, result);
  return { result, downgrades, profile: parseProfile(serialiseProfile(profile), "profile.json") };
}

const after = (...sheets) => sheets.reduce((profile, sheet) => day(profile, sheet).profile, priorProfile());
const ratioOf = ({ constants }) => constants.energyReturn.value / constants.feltStiffness.value;
const share = ({ sd, value }) => sd / value;

describe("forces and presses on different days", () => {
  const together = after([forces, presses]);

  test.each([
    ["forces first", [forces, presses], "derived"],
    ["presses first", [presses, forces], "calibrated"],
  ])("%s ends where fitting both together does, errors and correlation too", (_, sheets, label) => {
    const staged = after(...sheets);
    for (const name of ["feltStiffness", "energyReturn", "potOffset"]) {
      expect(relativeError(staged.constants[name].value, together.constants[name].value)).toBeLessThan(0.002);
      expect(relativeError(staged.constants[name].sd, together.constants[name].sd)).toBeLessThan(0.02);
    }
    const correlation = ({ covariance }) => correlationBetween(covariance, "feltStiffness", "energyReturn");
    expect(correlation(staged)).toBeCloseTo(correlation(together), 2);
    expect(staged.constants.energyReturn.provenance).toBe(label);
    expect(staged.fittedFrom.map(({ file }) => file)).toEqual(sheets.map(({ file }) => file));
  });

  test("a held stiffness is reported as fixed, and its error is carried into the energy return", () => {
    const before = after(presses);
    const { result } = day(before, forces);
    expect(result.constants.feltStiffness).toMatchObject({
      ...before.constants.feltStiffness,
      status: "fixed",
    });
    expect(warningsWith(result, "held")[0].message).toContain("felt stiffness");
    const expected = Math.hypot(share(before.constants.feltStiffness), share(result.combinations[0]));
    expect(relativeError(share(result.constants.energyReturn), expected)).toBeLessThan(0.01);
  });

  test("a new stiffness takes the energy return with it, so shots go as far", () => {
    const { profile, result, downgrades } = day(together, softer);
    expect(relativeError(profile.constants.feltStiffness.value, 60e6)).toBeLessThan(0.05);
    expect(relativeError(ratioOf(profile), ratioOf(together))).toBeLessThan(1e-12);
    expect(warningsWith(result, "follows-stiffness")).toHaveLength(1);
    expect(downgrades).toEqual([]);
  });

  test("an energy return that would have to pass 1 stops there, and says that shots will fall short", () => {
    const hard = sheetOf(
      "hard.csv",
      "4",
      madeRows({ presses: 10, noise: 0.1, truths: { feltStiffness: 300e6 } }),
    );
    const { result } = day(together, hard);
    expect(result.constants.energyReturn).toMatchObject({
      value: 1,
      status: "at-bound",
      provenance: "reconstructed",
    });
    expect(warningsWith(result, "at-bound")[0].message).toContain("will not go as far");
  });

  test("one vague force does not spoil a ratio that was measured well", () => {
    const before = after(forces);
    const vague = sheetOf("vague.csv", "5", typedRows("force_N,speed_m_s", "3 ± 4,1.5 ± 0.1"));
    expect(day(before, vague).profile.constants).toEqual(before.constants);
    expect(relativeError(ratioOf(day(before, [vague, presses]).profile), ratioOf(before))).toBeLessThan(
      1e-12,
    );
  });

  test("a stiffness set by hand is never turned into a calibrated one by later forces", () => {
    const { profile } = day(priorProfile(), forces, { fix: { feltStiffness: TRUTHS.feltStiffness } });
    expect(relativeError(profile.constants.energyReturn.value, TRUTHS.energyReturn)).toBeLessThan(0.04);
    expect(day(profile, forces).profile.constants.feltStiffness).toMatchObject({
      value: 90e6,
      provenance: "reconstructed",
    });
  });
});

describe("a later sheet", () => {
  const calibrated = after(fixtureSheet("club-night"));

  test("leaves alone the constants that it does not touch, with their labels and covariance", () => {
    const { profile } = day(calibrated, drops);
    expect(profile.constants).toEqual({
      ...calibrated.constants,
      matRestitution: expect.objectContaining({ source: "Fitted to 5 drops in drops.csv." }),
    });
    const correlation = ({ covariance }) => correlationBetween(covariance, "feltStiffness", "energyReturn");
    expect(correlation(profile)).toBe(correlation(calibrated));
    expect(correlation(profile)).toBeGreaterThan(0.5);
  });

  test("that is too vague holds a calibrated constant, unless it is freed", () => {
    const vague = sheetOf("vague.csv", "5", typedRows("drop_height_mm,rebound_height_mm", "100 ± 2,5 ± 20"));
    expect(day(calibrated, vague).profile.constants).toEqual(calibrated.constants);
    const freed = day(calibrated, vague, { free: ["matRestitution"] });
    expect(freed.result.constants.matRestitution.status).toBe("undetermined");
    expect(freed.downgrades).toEqual([
      expect.stringMatching(/^Mat restitution is calibrated at 0.38.*reconstructed/),
    ]);
  });

  test("of reconstructed rows, or a value set by hand, is a downgrade", () => {
    expect(day(calibrated, bundledSheets()).downgrades.map((text) => text.split(" is ")[0])).toEqual([
      "Squop offset",
      "Pot offset",
      "Felt stiffness",
      "Energy return",
      "Mat restitution",
    ]);
    expect(day(calibrated, drops, { fix: { matFriction: 0.5 } }).downgrades).toHaveLength(1);
    expect(day(calibrated, drops, { fix: { matFriction: null } }).downgrades).toEqual([]);
  });

  test("of the user's own replaces the bundled rows, and is not mixed with them", () => {
    const own = fixtureSheet("club-night");
    const { profile, downgrades } = day(after(bundledSheets()), own);
    expect(profile).toEqual(calibrated);
    expect(downgrades).toEqual([]);
  });
});

test("refitting the same rows changes nothing, at any stage", () => {
  let profile = priorProfile();
  for (const sheets of [bundledSheets(), flights, forces, presses, forces, drops, softer]) {
    profile = day(profile, sheets).profile;
    expect(day(profile, sheets).profile).toEqual(profile);
  }
});

test("a profile records its flight model, and the next fit uses it", () => {
  const { profile } = day(priorProfile(), fixtureSheet("long-shots-in-air"), { model: "air" });
  expect(profile).toMatchObject({
    model: "air",
    constants: { dragCoefficient: { provenance: "calibrated" } },
  });
  expect(day(profile, drops).profile).toMatchObject({
    model: "air",
    constants: { dragCoefficient: profile.constants.dragCoefficient },
  });
});

test("a fit that did not converge cannot be written", () => {
  const result = { ...fitSheets([drops], priorProfile()), converged: false };
  expect(() => updateProfile(priorProfile(), result)).toThrow(/did not converge/);
});

describe("an energy return fixed by hand", () => {
  const after = (before, sheets, options) =>
    updateProfile(before, fitSheets(sheets, before, options)).profile;

  test("releases the stiffness that the old one was fitted against, so a refit changes nothing", () => {
    const before = after(priorProfile(), [forces], { fix: { feltStiffness: 70e6 } });
    const options = { fix: { energyReturn: 0.3 } };
    const once = after(before, [flights], options);
    expect(fitSheets([flights], before, options).constants.feltStiffness.status).toBe("undetermined");
    expect(after(once, [flights], options).constants).toEqual(once.constants);
  });

  test("under a new stiffness changes how far shots go, and the fit says by how much", () => {
    const before = after(priorProfile(), [forces, presses], {});
    const result = fitSheets([softer], before, { fix: { energyReturn: null } });
    const percent = (100 * before.constants.feltStiffness.value) / result.engine.feltStiffness;
    expect(warningsWith(result, "ratio-lost")[0].message).toContain(`about ${percent.toFixed(0)}% as far`);
  });
});
