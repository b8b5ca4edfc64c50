import { describe, expect, test } from "vitest";
import { launchSpeed } from "../../engine/laws/felt.ts";
import { fly } from "../../engine/laws/flight.ts";
import { winkOf } from "../../engine/wink.ts";
import { fitRows, fixtureSheet, madeRows } from "../../workbench/dev/fitting.ts";
import { withEquipment } from "./edit.ts";
import { parseProfile, serialiseProfile } from "./parse.ts";
import { constantsOf, misfitNotices, priorProfile } from "./profile.ts";
import { updateProfile } from "./update.ts";

const written = (rows, options, before = priorProfile()) =>
  updateProfile(before, fitRows(rows, options, before)).profile;
const reread = (profile) => parseProfile(serialiseProfile(profile), "mat.json");

function ranges(profile) {
  const constants = constantsOf(profile);
  return ["large", "small"].map((size) => {
    const wink = winkOf(constants, size);
    return fly(constants, wink, { speed: launchSpeed(constants, wink, 8), elevation: 1, spin: 0 }).range;
  });
}

const expectSameRanges = (after, before) =>
  expect(ranges(after)).toEqual(ranges(before).map((range) => expect.closeTo(range, 9)));

describe("winks that weigh twice the assumed mass, with a true energy return of 0.415", () => {
  const { rows } = fixtureSheet("faults/thick-winks");
  const before = written(rows);
  const doubled = {
    largeMass: 2 * before.constants.largeMass.value,
    smallMass: 2 * before.constants.smallMass.value,
  };

  test("the fit says that it rests on an assumed mass, until the winks are weighed", () => {
    expect(fitRows(rows).constants.energyReturn).toMatchObject({
      provenance: "calibrated",
      explanation: expect.stringContaining("rests on an assumed mass"),
    });
    expect(
      fitRows(rows, {}, withEquipment(priorProfile(), doubled, true)).constants.energyReturn.caveat,
    ).toBeUndefined();
  });

  const byHand = () => {
    const edited = JSON.parse(serialiseProfile(before));
    for (const [name, value] of Object.entries(doubled)) edited.constants[name].value = value;
    return parseProfile(JSON.stringify(edited), "mat.json");
  };

  test.each([
    ["both masses", () => withEquipment(before, doubled, true)],
    ["one mass", () => withEquipment(before, { largeMass: doubled.largeMass }, true)],
    ["both, by hand in the file", byHand],
  ])("entering %s gives the true energy return, and shots go as far", (_, edit) => {
    const after = reread(edit());
    const { value, sd, provenance } = after.constants.energyReturn;
    expect(Math.abs(value - 0.415)).toBeLessThan(2 * sd);
    expect(provenance).toBe("calibrated");
    expectSameRanges(after, before);
  });
});

test.each([
  [
    "forces alone, where the energy return would pass 1",
    madeRows({ shots: 12, truths: { energyReturn: 0.9, feltStiffness: 50e6 } }),
    {},
  ],
  ["long shots in air", fixtureSheet("long-shots-in-air").rows, { model: "air" }],
])("after a fit to %s, a heavier wink leaves shots as long", (_, rows, options) => {
  const before = written(rows, options);
  expectSameRanges(
    reread(withEquipment(before, { largeMass: 1.7 * before.constants.largeMass.value }, true)),
    before,
  );
});

test("a misfit stays in the profile through other fits, until a better one clears it", () => {
  const { rows } = fixtureSheet("long-shots-in-air");
  const misfitted = reread(written(rows));
  expect(misfitNotices(misfitted)).toEqual([
    expect.stringMatching(/pot offset.* warned: The model does not fit/),
  ]);
  const later = written(madeRows({ drops: 5 }), {}, misfitted);
  expect(misfitNotices(later)).toHaveLength(1);
  expect(misfitNotices(written(rows, { model: "air" }, later))).toEqual([]);
});

test("two sheets of one name are both remembered while a value rests on each", () => {
  const write = (profile, rows, sha256) => {
    const result = fitRows(rows, {}, profile);
    return updateProfile(profile, { ...result, sheets: [{ ...result.sheets[0], sha256 }] }).profile;
  };
  const both = write(
    write(priorProfile(), madeRows({ drops: 5 }), "first"),
    madeRows({ presses: 5 }),
    "second",
  );
  expect(both.fittedFrom.map(({ sha256 }) => sha256)).toEqual(["first", "second"]);
  const replaced = write(both, madeRows({ seed: 2, drops: 5, presses: 5 }), "third");
  expect(replaced.fittedFrom.map(({ sha256 }) => sha256)).toEqual(["third"]);
});

test("a wink's size that is entered after a fit leaves nothing calibrated that rested on the old size", () => {
  const before = written(madeRows({ shots: 12, drops: 5 }));
  const labels = (largeDiameter) => {
    const { potOffset, matRestitution } = withEquipment(before, { largeDiameter }, true).constants;
    return [potOffset.provenance, matRestitution.provenance];
  };
  expect(labels(25.4e-3)).toEqual(["qualified", "calibrated"]);
  expect(labels(22.1e-3)).toEqual(["calibrated", "calibrated"]);
});
