import { describe, expect, test } from "vitest";
import { constantSettings } from "./constant-options.ts";
import { numberIn, percentIn } from "./options.ts";

test.each(["", " ", "5N", "0x10", "1,5", "Infinity", "NaN", "1e999"])("%j is not a number", (text) => {
  expect(() => numberIn()(text)).toThrow(/Give a number/);
});

test("a number outside its range is refused with the range", () => {
  expect(() => numberIn({ above: 0, max: 9 })("0")).toThrow("Give a number, above 0 and at most 9.");
  expect(() => numberIn({ integer: true })("1.5")).toThrow("Give a whole number.");
  expect(numberIn({ min: -3 })("−3")).toBe(-3);
});

test("a percentage may carry its sign", () => {
  expect(["2", "2%"].map(percentIn({}))).toEqual([0.02, 0.02]);
});

describe("a constant's value", () => {
  test.each([
    ["potOffset", { potOffset: null }],
    ["potOffset=0.0023", { potOffset: 0.0023 }],
    ["pot-offset=2.3 mm", { potOffset: 0.0023 }],
    ["potOffset=2.3", { potOffset: 0.0023 }],
    ["feltStiffness=9e7", { feltStiffness: 9e7 }],
    ["feltStiffness=90kPa/mm,matFriction=.4", { feltStiffness: 9e7, matFriction: 0.4 }],
  ])("%s is read in SI units", (text, settings) => {
    expect(constantSettings(text)).toEqual(settings);
  });

  test.each([
    ["stiffness", /Choose from .*feltStiffness/],
    ["potOffset=", /like potOffset=2mm/],
    ["potOffset=2N", /like potOffset=2mm/],
    ["matFriction=0,4", /like matFriction=0.37/],
    ["potOffset=0.005", /from 0 mm to 4 mm. Write the unit/],
    ["energyReturn=45", /from 0.02 to 1/],
    ["matFriction=0.4,matFriction=0.5", /given twice/],
  ])("%s is refused with the cure", (text, message) => {
    expect(() => constantSettings(text)).toThrow(message);
  });
});
