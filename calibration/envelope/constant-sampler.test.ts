import { deviation, mean } from "d3";
import { expect, test } from "vitest";
import { FITTED_NAMES, FITTED_SPECS } from "../../engine/constants.ts";
import { seededRandom } from "../../engine/random.ts";
import { fixtureBytes } from "../../workbench/dev/known-answers.ts";
import { fitSheets } from "../fit/fit.ts";
import { constantsOf, priorProfile } from "../profile/profile.ts";
import { updateProfile } from "../profile/update.ts";
import { readSheet } from "../sheet/read-sheet.ts";
import { constantSamplerOf } from "./constant-sampler.ts";
import { drawConstants } from "./draw-constants.ts";

function drawsOf(profile, count = 4000) {
  const sampler = constantSamplerOf(profile);
  return Array.from({ length: count }, (_, draw) =>
    drawConstants(constantsOf(profile), sampler, seededRandom("draw", draw)),
  );
}

function profileWith(changes, rest = {}) {
  const profile = priorProfile();
  const changed = Object.entries(changes).map(([name, change]) => [
    name,
    { ...profile.constants[name], ...change },
  ]);
  return { ...profile, constants: { ...profile.constants, ...Object.fromEntries(changed) }, ...rest };
}

const logRatio = ({ energyReturn, feltStiffness }) => Math.log(energyReturn / feltStiffness);

test("draws have the covariance's sds and correlation", () => {
  const [squop, pot] = [0.05e-3, 0.2e-3];
  const shared = -0.7 * squop * pot;
  const matrix = [
    [squop ** 2, shared],
    [shared, pot ** 2],
  ];
  const covariance = { names: ["squopOffset", "potOffset"], matrix };
  const draws = drawsOf(profileWith({ squopOffset: { sd: squop }, potOffset: { sd: pot } }, { covariance }));
  expect(deviation(draws, (draw) => draw.squopOffset) / squop).toBeCloseTo(1, 1);
  expect(deviation(draws, (draw) => draw.potOffset) / pot).toBeCloseTo(1, 1);
  expect(mean(draws, (draw) => (draw.squopOffset - 0.3e-3) * (draw.potOffset - 2e-3)) / shared).toBeCloseTo(
    1,
    1,
  );
});

test("a constant with no sd is drawn from its prior, inside its bounds, and is named", () => {
  const profile = profileWith({ matRestitution: { sd: 0.01, provenance: "calibrated" } });
  const draws = drawsOf(profile);
  expect(deviation(draws, (draw) => Math.log(draw.potScatter)) / Math.log(3)).toBeCloseTo(1, 1);
  for (const name of FITTED_NAMES) {
    const [low, high] = FITTED_SPECS[name].bounds;
    expect(draws.every((draw) => draw[name] > low && draw[name] < high)).toBe(true);
  }
  expect(constantSamplerOf(profile).fromPrior).toContain("matFriction");
  expect(constantSamplerOf(profile).fromPrior).not.toContain("matRestitution");
});

test("drag is drawn in air and not in vacuum", () => {
  const spread = (model) =>
    deviation(drawsOf({ ...priorProfile(), model }, 200), (draw) => draw.dragCoefficient);
  expect([spread("vacuum"), spread("air") > 0.3]).toEqual([0, true]);
});

test("forces with no press leave stiffness loose, and every draw still keeps the measured η/K", () => {
  const sheet = readSheet(fixtureBytes("forces-no-press.csv"), "forces-no-press.csv");
  const { profile } = updateProfile(
    priorProfile(),
    fitSheets([sheet], priorProfile(), { compareModels: false }),
  );
  const { value, sd } = profile.returnPerStiffness;
  const draws = drawsOf(profile);
  expect(deviation(draws, (draw) => Math.log(draw.feltStiffness))).toBeGreaterThan(0.3);
  expect(deviation(draws, logRatio) / (sd / value)).toBeCloseTo(1, 1);
  expect(Math.abs(mean(draws, logRatio) - Math.log(value))).toBeLessThan((0.1 * sd) / value);
  expect(constantSamplerOf(profile)).toMatchObject({
    keepsRatio: true,
    fromPrior: expect.arrayContaining(["feltStiffness"]),
  });
});

test("a remembered η/K is kept even where the covariance holds neither of them", () => {
  const value = 0.45 / 65e6;
  const returnPerStiffness = { value, sd: 0.02 * value, provenance: "calibrated", source: "" };
  expect(deviation(drawsOf(profileWith({}, { returnPerStiffness })), logRatio) / 0.02).toBeCloseTo(1, 1);
});
