/** What a user should know of a fit's groups. */
import { countOf, listOf, listSome } from "../../../engine/words.ts";
import { ROW_KINDS, type Row, type Warning } from "../../sheet/row.ts";
import { quote } from "../../text/problems.ts";
import type { Analysis } from "../analyse.ts";
import type { FittedGroup, GroupTest } from "../result.ts";
import { FEWEST_SHOTS } from "./fit-groups.ts";
import type { Grouping } from "./grouping.ts";
import { BLANK, groupInWords } from "./group-names.ts";

export function aboutConfounding(tests: readonly GroupTest[]): Warning[] {
  const sets = tests.flatMap(({ column, confoundedWith }) =>
    confoundedWith.length === 0 ? [] : listOf([column, ...confoundedWith].sort().map(quote)),
  );
  return [...new Set(sets)].map((names) => ({
    code: "confounded",
    message: `${names} change together, so the rows cannot say which of them causes a difference. Vary one while the rest stay the same.`,
    rows: [],
  }));
}

export function aboutGroups(
  { parameters, model }: Analysis,
  { columns, groups: sets }: Grouping,
  groups: readonly FittedGroup[],
): Warning[] {
  const rowsOf = (some: readonly FittedGroup[]): Row[] =>
    sets.flatMap(({ by, rows }) => (some.some((group) => group.by === by) ? rows : []));
  const warnings: Warning[] = [];
  const small = groups.flatMap((group) => {
    const lacking = parameters.names.filter(
      (name) => model.isOfLaunch(name) && group.constants[name]?.status === "undetermined",
    );
    const what =
      lacking.length > 0
        ? listOf(lacking.map((name) => parameters.wordsFor(name)))
        : "no row informs a constant";
    return group.rows === 0 || lacking.length > 0
      ? { group, words: `${groupInWords(group.by)} (${what})` }
      : [];
  });
  if (small.length > 0) {
    const message =
      `${small.length === 1 ? "This group is" : `These ${small.length} groups are`} too small to fit, and left out of the tests: ` +
      `${listSome(small.map(({ words }) => words))}. An offset needs ${FEWEST_SHOTS} shots of its style that show their spin, and ten are better. Check the spelling, or measure more.`;
    warnings.push({
      code: "small-group",
      message,
      rows: rowsOf(small.map(({ group }) => group)).map(({ id }) => id),
    });
  }
  for (const { name } of columns) {
    const having = groups.filter(({ by }) => Object.hasOwn(by, name));
    const blank = having.filter(({ by }) => by[name] === "");
    const values = new Set(having.map(({ by }) => by[name]).filter(Boolean));
    const ids = rowsOf(blank).map(({ id }) => id);
    if (blank.length > 0) {
      const count = ids.length > 0 ? `${countOf(ids.length, "row")} (${listSome(ids)})` : "some rows";
      const message = `${quote(name)} is blank in ${count}. They are fitted apart, as ${BLANK}, and left out of its tests.`;
      warnings.push({ code: "blank-cells", message, rows: ids });
    }
    if (values.size < 2) {
      const message = `${quote(name)} has ${values.size === 0 ? "no value" : "only one value"} among the rows that it could group, so there is nothing to compare.`;
      warnings.push({ code: "one-group", message, rows: [] });
    }
  }
  return warnings;
}

/** Only where the groups' factor is not the pooled fit's, which has a warning of its own. */
export function aboutWidening({ solution }: Analysis, widening: readonly number[]): Warning[] {
  return widening.flatMap((factor, kind) => {
    const shown = factor.toFixed(1);
    if (factor === 1 || shown === solution.noise.widening[kind]!.toFixed(1)) return [];
    const message = `Even within groups, the ${ROW_KINDS[kind]} rows disagree by more than their sds allow, so the groups' errors were widened by a factor of ${shown}.`;
    return { code: "errors-widened", message, rows: [] };
  });
}
