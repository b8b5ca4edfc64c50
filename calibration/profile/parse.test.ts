import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CONSTANT_NAMES, CONSTANT_SPECS } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { MOST_PROFILE_BYTES, parseProfile, serialiseProfile } from "./parse.ts";
import { priorProfile } from "./profile.ts";

const sample = {
  ...priorProfile('Zoë’s "mat": [\n 1, 2\n]'),
  model: "air",
  returnPerStiffness: { value: 6.1e-9, sd: 2e-10, provenance: "calibrated", source: "club.csv" },
  covariance: {
    names: ["potOffset", "matFriction"],
    matrix: [
      [4e-9, -1e-7],
      [-1e-7, 1e-4],
    ],
  },
  fittedFrom: [{ file: "club.csv", sha256: "ab".repeat(32), rows: 55 }],
};
const text = serialiseProfile(sample);

function edited(edit) {
  const copy = structuredClone(sample);
  edit(copy);
  return JSON.stringify(copy);
}

test("a profile reads back exactly as it was written", () => {
  expect(parseProfile(text, "p.json")).toEqual(sample);
  expect(serialiseProfile(parseProfile(text, "p.json"))).toBe(text);
});

test.each([
  ["with a byte-order mark", Buffer.from(`\uFEFF${text}`)],
  ["as UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["with Windows line ends", Buffer.from(text.replaceAll("\n", "\r\n"))],
])("a profile saved %s is the same profile", (_, bytes) => {
  expect(parseProfile(bytes, "p.json")).toEqual(sample);
});

describe("a refusal names the place and the fault", () => {
  test.each([
    ["an empty file", "", /p.json is empty/],
    ["a cut-off file", text.slice(0, 300), /p.json.*JSON is broken/],
    ["a missing comma", text.replace('"version": 3,', '"version": 3'), /p.json, line 4/],
    ["another program's JSON", '{"name": "x"}', /not a winkbench profile/],
    ["null", "null", /not a winkbench profile/],
    ["a newer version", '{"format": "winkbench-profile", "version": 4}', /version 4 .* Update winkbench/],
    [
      "millimetres for metres",
      edited((p) => (p.constants.potOffset.value = 2.3)),
      /constants.potOffset.value is 2.3, outside .* did you mean 0.0023\?/,
    ],
    [
      "another unit",
      edited((p) => (p.constants.potOffset.unit = "mm")),
      /potOffset.unit is "mm", and must be "m"/,
    ],
    ["a quoted number", edited((p) => (p.constants.matFriction.value = "0.4")), /without quotes/],
    ["an overflowing number", text.replace("0.37,", "1e999,"), /matFriction.value is Infinity/],
    [
      "a negative sd",
      edited((p) => (p.constants.matFriction.sd = -1)),
      /matFriction.sd is -1, and must be at least 0/,
    ],
    [
      "a missing constant",
      edited((p) => delete p.constants.energyReturn),
      /constants.energyReturn is missing/,
    ],
    [
      "an invented label",
      edited((p) => (p.constants.potWall.provenance = "sure")),
      /"sure", and must be "documented" or/,
    ],
    ["a key that a write would lose", edited((p) => (p.notes = "mine")), /unknown key "notes"/],
    ["a repeated key", text.replace('"model"', '"model": "vacuum", "model"'), /"model" is given twice/],
    ["a ragged covariance", edited((p) => p.covariance.matrix[1].pop()), /covariance needs 2 rows of 2/],
    ["a lopsided covariance", edited((p) => (p.covariance.matrix[0][1] = 0)), /not symmetric/],
    ["a correlation above 1", edited((p) => (p.covariance.matrix[1][1] = 1e-9)), /by more than 1/],
    [
      "a pot wider at its base",
      edited((p) => (p.constants.potBaseDiameter.value = 0.06)),
      /base \(60 mm\) is wider than its top/,
    ],
    ["a huge file", " ".repeat(MOST_PROFILE_BYTES + 1), /over 1 MB/],
  ])("%s", (_, source, message) => {
    expect(() => parseProfile(source, "p.json")).toThrow(message);
    expect(() => parseProfile(source, "p.json")).toThrow(InputError);
  });
});

test("a NaN is refused rather than written as null", () => {
  const broken = { ...sample, returnPerStiffness: { ...sample.returnPerStiffness, sd: NaN } };
  expect(() => serialiseProfile(broken)).toThrow(/cannot hold NaN as "sd"/);
});

describe("any input gives a usable profile or a clear error", () => {
  function check(source) {
    let profile;
    try {
      profile = parseProfile(source, "p.json");
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toMatch(/^p\.json/);
      expect(error.message.length).toBeLessThan(3000);
      return;
    }
    for (const name of CONSTANT_NAMES) {
      expect(profile.constants[name].value).toBeGreaterThanOrEqual(CONSTANT_SPECS[name].bounds[0]);
      expect(profile.constants[name].value).toBeLessThanOrEqual(CONSTANT_SPECS[name].bounds[1]);
    }
    expect(JSON.parse(serialiseProfile(profile))).toEqual(JSON.parse(JSON.stringify(JSON.parse(source))));
  }
  const pathsIn = (value) =>
    typeof value === "object" && value !== null
      ? Object.entries(value).flatMap(([key, inner]) => [
          [key],
          ...pathsIn(inner).map((path) => [key, ...path]),
        ])
      : [];
  const settings = { seed: 9, numRuns: 500 };

  test("random bytes", () => {
    fc.assert(fc.property(fc.uint8Array({ maxLength: 300 }), check), settings);
  });

  test("a stretch of the text replaced", () => {
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(20), fc.string({ maxLength: 4 }), (at, length, insert) =>
        check(text.slice(0, at) + insert + text.slice(at + length)),
      ),
      settings,
    );
  });

  test("any value put in any place", () => {
    fc.assert(
      fc.property(fc.constantFrom(...pathsIn(sample)), fc.oneof(fc.jsonValue(), fc.double()), (path, value) =>
        check(edited((p) => (path.slice(0, -1).reduce((inner, key) => inner[key], p)[path.at(-1)] = value))),
      ),
      settings,
    );
  });

  test("deep nesting, and a long run of escapes", () => {
    check(text.replace('"air"', "[".repeat(200_000) + "]".repeat(200_000)));
    check(text.replace('"air"', `"${"\\n".repeat(400_000)}", "model": "air"`));
  });
});
