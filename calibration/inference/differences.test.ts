import { expect, test } from "vitest";
import { chanceOfEquality, varianceExplained } from "./differences.ts";

const scoresOf = (values, stated = 0) =>
  values.map((score) => ({ score, information: 1, overlap: [], stated }));
const VALUES = [1, 2, 3, 2, 3, 4, 6, 7, 8];
const LEVELS = "aaabbbccc".split("");
const ONE_STRATUM = LEVELS.map(() => "");

test("with equal weights it is the textbook analysis of variance", () => {
  // Between 42 on 2, within 6 on 6, so F = 21. With 2 degrees above, the tail is (1 + 2F/6)⁻³.
  expect(varianceExplained(scoresOf(VALUES), LEVELS, ONE_STRATUM, null).pValue).toBeCloseTo(8 ** -3, 7);
});

test("rows that agree more closely than their stated errors are judged by those errors", () => {
  expect(varianceExplained(scoresOf(VALUES, 7), LEVELS, ONE_STRATUM, null).pValue).toBeCloseTo(2 ** -3, 7);
});

test("levels that never share a stratum, or that each hold one row, cannot be tested", () => {
  expect(varianceExplained(scoresOf(VALUES), LEVELS, LEVELS, null)).toBeNull();
  expect(
    varianceExplained(
      scoresOf(VALUES),
      VALUES.map((_, index) => `${index}`),
      ONE_STRATUM,
      null,
    ),
  ).toBeNull();
});

test("an error that two estimates share does not count against their difference", () => {
  const pair = [0, 1.959964 * Math.SQRT2].map((value) => ({ value, degrees: Infinity }));
  expect(chanceOfEquality([pair], (a, b) => 100 + Number(a === b))).toBeCloseTo(0.05, 5);
});

test("two estimates with variances of their own get Student's t test, or one a little more cautious", () => {
  // Equal variances on 5 degrees each give 10 degrees, where Student's 97.5% point is 2.228139.
  const pair = [0, 2.228139 * Math.SQRT2].map((value) => ({ value, degrees: 5 }));
  const chance = chanceOfEquality([pair], (a, b) => Number(a === b));
  expect(chance).toBeGreaterThanOrEqual(0.05);
  expect(chance).toBeLessThan(0.06);
});
