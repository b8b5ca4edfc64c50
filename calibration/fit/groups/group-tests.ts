/** For each column and constant: do groups differ that are alike in every other column? */
import { group, groups, min, sum } from "d3";
import { capitalised, listOf } from "../../../engine/words.ts";
import { chanceOfEquality, type Estimate } from "../../inference/differences.ts";
import { chiSquareTail } from "../../inference/distributions.ts";
import { quote } from "../../text/problems.ts";
import type { FitParameters } from "../parameters.ts";
import type { Compared, GroupTest } from "../result.ts";
import type { By } from "./grouping.ts";
import { formatPValue, NOTABLE_CHANCE, wordsForCompared } from "./group-names.ts";

/** One group's value of one constant, on a scale where its error is close to normal. */
export interface Comparable extends Estimate {
  readonly by: By;
  readonly name: Compared;
  readonly variance: number;
  /** Where groups' errors are not independent: its place in the joint fit, and its line of the covariance. */
  readonly correlated?: { readonly slot: number; readonly covariances: readonly number[] };
  /** Of a widening factor that all the groups share. */
  readonly commonDegrees?: number;
  /** −2 ln L at any value, where the error is too far from normal for a variance to describe. */
  devianceAt?(value: number): number;
}

/** The share of sheets with no difference in which any test may find one. */
const FALSE_ALARMS = 0.05;

/** `rivalsOf` gives the columns outside the grouping that could as well cause a difference. */
export function testGroups(
  comparables: readonly Comparable[],
  columns: readonly string[],
  parameters: FitParameters,
  rivalsOf: (column: string, name: Compared) => string[],
): GroupTest[] {
  const byName = group(comparables, ({ name }) => name);
  const tests = columns.flatMap((column) =>
    [...parameters.all, "steadiness" as const].flatMap((constant) => {
      // A blank may stand for any value.
      const members = (byName.get(constant) ?? []).filter(
        ({ by }) => Object.hasOwn(by, column) && by[column],
      );
      const valuesIn = (name: string): number => new Set(members.map(({ by }) => by[name])).size;
      if (valuesIn(column) < 2) return [];
      const others = Object.keys(members[0]!.by).filter((name) => name !== column && valuesIn(name) > 1);
      const strata = groups(members, ({ by }) => others.map((name) => by[name]).join("\n"))
        .map(([, alike]) => alike)
        .filter((alike) => alike.length > 1);
      return { column, constant, others, pValue: chanceAmong(strata) };
    }),
  );
  const threshold = FALSE_ALARMS / tests.filter(({ pValue }) => pValue !== null).length;
  return tests.map(({ column, constant, others, pValue }) => {
    const differs = pValue !== null && pValue < threshold;
    const confoundedWith = pValue === null ? others : differs ? rivalsOf(column, constant) : [];
    const test = { column, constant, pValue, differs, confoundedWith };
    return { ...test, message: verdictOn(test, wordsForCompared(parameters, constant), others) };
  });
}

function chanceAmong(strata: readonly (readonly Comparable[])[]): number | null {
  const members = strata.flat();
  if (members[0]?.devianceAt === undefined)
    return chanceOfEquality(
      strata,
      covarianceOf,
      min(members, ({ commonDegrees }) => commonDegrees),
    );
  // Bartlett's test: a likelihood ratio, with his correction for small groups.
  const ratio = sum(strata, (alike) => {
    const total = sum(alike, ({ variance }) => 1 / variance);
    const common = Math.log(sum(alike, ({ value, variance }) => Math.exp(2 * value) / variance) / total) / 2;
    return sum(alike, (each) => each.devianceAt!(common) - each.devianceAt!(each.value));
  });
  const degrees = members.length - strata.length;
  return chiSquareTail(ratio / (1 + sum(members, (each) => 1 / each.degrees) / (3 * degrees)), degrees);
}

function covarianceOf(first: Comparable, second: Comparable): number {
  if (first === second) return first.variance;
  return first.correlated && second.correlated ? first.correlated.covariances[second.correlated.slot]! : 0;
}

function verdictOn(
  { column, pValue, differs, confoundedWith }: Omit<GroupTest, "message">,
  words: string,
  others: readonly string[],
): string {
  const [subject, by, rivals] = [capitalised(words), quote(column), listOf(confoundedWith.map(quote))];
  if (pValue === null)
    return `${subject} cannot be tested by ${by}, which changes only together with ${rivals}.`;
  const detail = `${others.length > 0 ? `, at the same ${listOf(others.map(quote))}` : ""} (${formatPValue(pValue)})`;
  if (differs)
    return `${subject} differs by ${by}${detail}${rivals && `, but ${rivals} could as well be the cause`}.`;
  return pValue < NOTABLE_CHANCE
    ? `${subject} may differ by ${by}${detail}, but among this many tests that could be chance.`
    : `${subject} shows no clear difference by ${by}${detail}.`;
}
