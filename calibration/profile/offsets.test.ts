import { describe, expect, test } from "vitest";
import { exampleResult } from "../../workbench/dev/example-result.ts";
import { compareProfiles } from "./compare.ts";
import { withEquipment } from "./edit.ts";
import { constantsFor, profileFor, squidgerNames } from "./offsets.ts";
import { parseProfile, serialiseProfile } from "./parse.ts";
import { constantsOf, priorProfile } from "./profile.ts";
import { updateProfile } from "./update.ts";

const stored = (millimetres, provenance = "calibrated") => ({
  value: millimetres / 1000,
  sd: 5e-5,
  unit: "m",
  provenance,
  source: "Fitted to 9 shots in old.csv.",
});
const fitted = (millimetres, more = {}) => ({
  ...stored(millimetres),
  origin: "rows",
  status: "determined",
  ...more,
});
const group = (by, millimetres, more) => ({ by, constants: { potOffset: fitted(millimetres, more) } });
const reread = (profile) => parseProfile(serialiseProfile(profile), "p.json");
const write = (before, changes) => {
  const update = updateProfile(before, exampleResult(changes));
  return { ...update, profile: reread(update.profile) };
};
const potOffset = (profile, squidger, wink) => 1000 * constantsFor(profile, { squidger, wink }).potOffset;

const club = {
  ...priorProfile(),
  offsets: [
    { wink: "small", constants: { potOffset: stored(1), squopOffset: stored(0.5) } },
    { squidger: "Blue", constants: { potOffset: stored(3) } },
    { squidger: "Blue", wink: "large", constants: { potOffset: stored(4) } },
  ],
};

describe("choosing", () => {
  test.each([
    [null, "large", 2],
    [null, "small", 1],
    [" blue ", "small", 3],
    ["Blue", "large", 4],
  ])("squidger %s with a %s wink has a pot offset of %d mm", (squidger, wink, millimetres) => {
    expect(potOffset(club, squidger, wink)).toBe(millimetres);
  });

  test("an offset that the squidger lacks comes from the size, with its error", () => {
    expect(profileFor(club, { squidger: "Blue", wink: "small" }).constants.squopOffset).toEqual(stored(0.5));
  });

  test("an unknown name is refused, with those that are known", () => {
    expect(() => potOffset(club, "Red", "large")).toThrow(/no squidger named "Red". It has "Blue"/);
  });
});

describe("the stored form", () => {
  test("keeps squidgers and the felt's law", () => {
    expect(reread({ ...club, felt: "power" })).toEqual({ ...club, felt: "power" });
    expect(constantsOf({ ...club, felt: "power" }).felt).toBe("power");
  });

  test("of version 2 opens whole", () => {
    expect(reread({ ...priorProfile(), version: 2 })).toEqual(priorProfile());
  });

  test.each([
    [{ constants: {} }, /offsets.3 says neither/],
    [{ squidger: " ", constants: {} }, /offsets.3.squidger is blank/],
    [{ squidger: "BLUE", constants: {} }, /two entries for: Squidger “BLUE”/],
    [{ wink: "huge", constants: {} }, /must be "large" or "small"/],
    [{ wink: "large", constants: { potOffset: stored(2000) } }, /did you mean 0.002/],
    [{ wink: "large", constants: { matFriction: stored(1) } }, /unknown key "matFriction"/],
  ])("refuses %j", (set, message) => {
    expect(() => reread({ ...club, offsets: [...club.offsets, set] })).toThrow(message);
  });
});

describe("writing a fit", () => {
  const groups = [
    group({ Squidger: "Red" }, 1.3),
    group({ Squidger: "<b>" }, 2.6),
    group({ Squidger: "" }, 2),
  ];

  test("by squidger adds each named one, keeps the rest, and shows old against new", () => {
    const { profile, downgrades, notes } = write(club, { groups });
    expect(squidgerNames(profile)).toEqual(["Blue", "Red", "<b>"]);
    expect(profile.offsets.slice(0, 3)).toEqual(club.offsets);
    expect(potOffset(profile, "Red", "large")).toBeCloseTo(1.3, 12);
    expect([downgrades, notes]).toEqual([[], []]);
    expect(compareProfiles(club, profile).filter(({ choice, changed }) => choice && changed)).toMatchObject([
      { title: "Squidger “Red”: pot offset", before: "none", after: "1.30 ± 0.05 mm" },
      { title: "Squidger “<b>”: pot offset" },
    ]);
  });

  test("a qualified average over the groups leaves a calibrated offset alone", () => {
    const before = write(priorProfile()).profile;
    const constants = { ...exampleResult().constants, potOffset: fitted(1.9, { provenance: "qualified" }) };
    const { profile, downgrades } = write(before, { groups, constants });
    expect([profile.constants.potOffset, downgrades]).toEqual([before.constants.potOffset, []]);
  });

  test("a weaker value for a calibrated squidger needs consent", () => {
    const { downgrades } = write(club, {
      groups: [group({ squidger: "blue" }, 2, { provenance: "reconstructed" })],
    });
    expect(downgrades[0]).toMatch(/“Blue”: pot offset is calibrated .* would become reconstructed/);
  });

  test("a pooled fit replaces older offsets for the sizes that it played, and no squidger's", () => {
    const before = write(club, { groups: [group({ "Wink size": "large" }, 3.5)] }).profile;
    expect(potOffset(before, null, "large")).toBe(3.5);
    const { profile, notes } = write(before);
    expect(profile.offsets).toEqual(club.offsets);
    expect(notes).toEqual([
      expect.stringMatching(/^Large winks: this fit pools the sizes/),
      expect.stringMatching(/“Blue” stay as they were/),
    ]);
  });

  test.each([
    [[group({ player: "Ann" }, 1)], /pooled over "player"/],
    [[group({ squidger: "Red" }, 1, { status: "undetermined" })], /“Red”.*determine none/],
    [["Ann", "Bob"].map((player) => group({ squidger: "Red", player }, 1)), /apart for each "player"/],
  ])("groups that cannot be stored are explained: %#", (unstored, note) => {
    const { profile, notes } = write(priorProfile(), { groups: unstored });
    expect([profile.offsets, notes]).toEqual([undefined, [expect.stringMatching(note)]]);
  });

  test("a sheet stays on the list while a squidger's offset rests on it", () => {
    const fittedFrom = [{ file: "old.csv", sha256: "1", rows: 9 }];
    expect(write({ ...club, fittedFrom }).profile.fittedFrom).toContainEqual(fittedFrom[0]);
  });
});

test("a new diameter qualifies the squidgers' offsets too", () => {
  const { offsets } = withEquipment(club, { largeDiameter: 0.024 }, true);
  expect(offsets[1].constants.potOffset.provenance).toBe("qualified");
});
