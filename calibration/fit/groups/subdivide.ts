/** All that a fit makes of the sheets' columns: the groups and trends asked for, and effects that were not. */
import { group, groups as groupBy, sum } from "d3";
import { isOfHand, type Constants } from "../../../engine/constants.ts";
import { countOf, listOf, listSome } from "../../../engine/words.ts";
import { fittedLabel } from "../../profile/labels.ts";
import { showsHand, type Row, type Warning } from "../../sheet/row.ts";
import { quote } from "../../text/problems.ts";
import type { Analysis } from "../analyse.ts";
import { categoriesOf, findColumn, type Column } from "../columns.ts";
import { labelled, qualified, type Caveat, type Estimates } from "../labelling.ts";
import type { Compared, FitResult, FittedGroup, GroupTest, Outlier, Trend } from "../result.ts";
import { candidatesIn, concernsOf, effectsIn, evidenceIn, type Effect } from "./effects.ts";
import { FEWEST_SHOTS, fitGroups } from "./fit-groups.ts";
import { testGroups } from "./group-tests.ts";
import { groupingOf, rowsInFit, type Grouping } from "./grouping.ts";
import { fitHands } from "./hands.ts";
import { fitTrends } from "./trends.ts";
import { BLANK, constantsUnder, groupInWords } from "./words.ts";

export interface Subdivision {
  readonly found: Pick<FitResult, "groups" | "groupTests" | "trends">;
  /** On the pooled constants. */
  readonly caveats: readonly Caveat[];
  readonly warnings: readonly Warning[];
  /** With groups, these replace the pooled fit's. */
  readonly outliers?: { readonly places: readonly number[]; readonly described: Outlier[] };
  /** The rows disagree only because their felts differ. */
  readonly explainsMisfit?: boolean;
}

/** `sanity` is what is wrong with whole columns, and so with every group. */
export function subdivide(analysis: Analysis, pooled: Estimates, sanity: readonly Caveat[]): Subdivision {
  const { entries, options, screening, solution } = analysis;
  const { by = [], trend = [] } = options;
  const rows = rowsInFit(analysis);
  const columns = candidatesIn(rows);
  const unasked = columns.filter(
    (column) => ![...by, ...trend].some((name) => findColumn(columns, name) === column),
  );
  const grouping = by.length + trend.length > 0 ? groupingOf(analysis) : null;
  if (!solution.converged) return { found: {}, caveats: [], warnings: [] };
  const outliers = new Set(screening.outliers.map((place) => entries[place]!.row));
  const values = Object.entries(labelled(analysis, pooled, [])).map(([name, { value }]) => [name, value]);
  const engine: Constants = { ...analysis.base, ...Object.fromEntries(values) };
  const hasTallies = rows.some((row) => row.kind === "tally" && row.columns !== undefined);
  const evidence = [
    ...evidenceIn(analysis, [screening.clean], pooled),
    ...(hasTallies ? fitHands(analysis, engine, [{ by: {}, rows }]).evidence : []),
  ];
  const effects = effectsIn(evidence, { analysis, columns, outliers });
  const caveats = concernsOf(analysis, effects, []);
  if (grouping !== null && by.length > 0) {
    const grouped = withGroups(analysis, grouping, { rows, unasked, pooled, engine, sanity });
    const covered = caveats.flatMap(({ spoilt }) => spoilt);
    const more = grouped.caveats.map((each) => ({
      ...each,
      spoilt: each.spoilt.filter((name) => !covered.includes(name)),
    }));
    return { ...grouped, caveats: [...caveats, ...more] };
  }
  const left = effects.filter((effect) => effect.columns.every((column) => unasked.includes(column)));
  const warnings = concernsOf(analysis, left, []).map(({ warning }) => warning);
  if (grouping === null) return { found: {}, caveats, warnings };
  const fitted = fitTrends(analysis, grouping, rows, [solution], outliers);
  return {
    found: { trends: withRivals(fitted.trends, effects, unasked, sanity) },
    caveats,
    warnings: [...warnings, ...fitted.warnings],
  };
}

interface Context {
  readonly rows: readonly Row[];
  /** The columns that might have an effect, and that no option names. */
  readonly unasked: readonly Column[];
  readonly pooled: Estimates;
  readonly engine: Constants;
  readonly sanity: readonly Caveat[];
}

function withGroups(
  analysis: Analysis,
  grouping: Grouping,
  { rows, unasked, pooled, engine, sanity }: Context,
): Subdivision {
  const { entries, parameters, options } = analysis;
  const by = grouping.columns.map(({ name }) => name);
  const fit = fitGroups(analysis, grouping, pooled, sanity);
  if (fit === null) {
    const message =
      "The fit of the groups did not converge, so only the pooled values are given. Look for a row with a wrong unit.";
    return {
      found: { groups: [], groupTests: [] },
      caveats: [],
      warnings: [{ code: "groups-not-converged", message, rows: [] }],
    };
  }
  const { parts, outliers } = fit;
  const hasHands = grouping.groups.some(
    ({ by, rows }) => Object.values(by).some(Boolean) && rows.some(showsHand),
  );
  const hands = fitHands(analysis, engine, hasHands ? grouping.groups : []);
  const homes = new Map(grouping.groups.flatMap((group, index) => group.rows.map((row) => [row, index])));
  const stratumOf = (row: Row, name: Compared): string => {
    if (name === "steadiness") return String(homes.get(row));
    if (grouping.ofFelt.includes(name)) return grouping.groups[homes.get(row)!]!.feltKey;
    return analysis.model.isOfLaunch(name) ? String(homes.get(row)) : "";
  };
  const clean = parts.map((part) => ({
    ...part,
    weights: part.problem.rows.map(({ row }) => Number(!outliers.has(row))),
  }));
  const effects = effectsIn([...evidenceIn(analysis, clean, pooled), ...hands.evidence], {
    analysis,
    columns: unasked,
    outliers,
    stratumOf,
  });
  const within = concernsOf(analysis, effects, by);
  const rivalsOf = (name: string, constant: Compared): string[] => {
    const behind =
      constant === "steadiness" || isOfHand(constant)
        ? rows.filter(showsHand)
        : entries.flatMap(({ row, informs }) =>
            informs.includes(parameters.informedAs(constant)) ? row : [],
          );
    const column = grouping.columns.find((each) => each.name === name)!;
    return unasked.filter((other) => changeTogether(column, other, behind)).map((other) => other.name);
  };
  const groupTests = testGroups([...fit.comparables, ...hands.comparables], by, parameters, rivalsOf);
  const groups = merged(grouping, [...fit.groups, ...hands.groups]).map((group) => ({
    ...group,
    constants: qualified(group.constants, within),
  }));
  const trends = options.trend?.length ? fitTrends(analysis, grouping, rows, parts, outliers) : null;
  const differing = groupTests.filter(({ differs }) => differs);
  const places = [...entries.keys()].filter((place) => outliers.has(entries[place]!.row));
  return {
    found: {
      groups,
      groupTests,
      ...(trends && { trends: withRivals(trends.trends, effects, unasked, sanity) }),
    },
    caveats: groupBy(differing, ({ constant }) => constant).map(([constant, tests]) => ({
      spoilt: constantsUnder(parameters, constant),
      caveat: `It pools rows that differ by ${listOf(tests.map(({ column }) => `the column ${quote(column)}`))}.`,
    })),
    warnings: [
      ...confounding(groupTests),
      ...within.map(({ warning }) => warning),
      ...aboutGroups(analysis, grouping, groups),
      ...grouping.warnings,
      ...fit.warnings,
      ...(trends?.warnings ?? []),
    ],
    outliers: { places, described: places.map((place) => outliers.get(entries[place]!.row)!) },
    explainsMisfit:
      differing.some(({ constant }) => grouping.ofFelt.some((name) => name === constant)) &&
      parts[0]!.noise.widening.every((factor) => factor === 1),
  };
}

/** Each value of one goes with just one value of the other. */
function changeTogether(first: Column, second: Column, rows: readonly Row[]): boolean {
  const [one, other] = [first, second].map((column) => categoriesOf(column, rows));
  const count = (keyOf: (row: Row) => string): number => new Set(rows.map(keyOf)).size;
  const pairs = count((row) => `${one!.valueOf(row)}\n${other!.valueOf(row)}`);
  return pairs === count((row) => one!.valueOf(row)) && pairs === count((row) => other!.valueOf(row));
}

/** A slope may belong to another column that bears on the same offset. */
function withRivals(
  trends: readonly Trend[],
  effects: readonly Effect[],
  unasked: readonly Column[],
  sanity: readonly Caveat[],
): Trend[] {
  return trends.map((trend) => {
    const rivals = effects.flatMap(({ name, columns }) =>
      name === trend.constant ? columns.filter((each) => unasked.includes(each)) : [],
    );
    const names = listOf([...new Set(rivals.map(({ name }) => quote(name)))]);
    const caveats = [
      ...(names ? [`It also changes with ${names}, which may account for the slope or hide it.`] : []),
      ...sanity.flatMap(({ spoilt, caveat }) => (spoilt.includes(trend.constant) ? caveat : [])),
    ];
    if (caveats.length === 0) return trend;
    return {
      ...trend,
      provenance: fittedLabel([trend.provenance, "qualified"]),
      message: [trend.message, ...caveats].join(" "),
    };
  });
}

/** One entry for each set of values, felts first. Rows that inform only what all groups share make no group. */
function merged({ groups: sets }: Grouping, found: readonly FittedGroup[]): FittedGroup[] {
  const keyOf = ({ by }: Pick<FittedGroup, "by">): string => JSON.stringify(by);
  const byKey = group(
    found.filter(({ rows }) => rows > 0),
    keyOf,
  );
  const keys = new Set(sets.map(keyOf));
  const whole = sets.flatMap((set): FittedGroup | [] => {
    const alike = byKey.get(keyOf(set)) ?? [];
    const isIdle =
      Object.values(set.by).some(Boolean) &&
      (set.places.length === 0 || set.rows.some(({ kind }) => kind === "shot"));
    if (alike.length === 0 && !isIdle) return [];
    const hand = alike.find((each) => each.hand)?.hand;
    return {
      by: set.by,
      rows: Math.min(
        sum(alike, ({ rows }) => rows),
        set.rows.length,
      ),
      constants: Object.fromEntries(alike.flatMap(({ constants }) => Object.entries(constants))),
      ...(hand && { hand }),
    };
  });
  return [...found.filter((each) => each.rows > 0 && !keys.has(keyOf(each))), ...whole];
}

function confounding(tests: readonly GroupTest[]): Warning[] {
  const sets = tests.flatMap(({ column, confoundedWith }) =>
    confoundedWith.length === 0 ? [] : listOf([column, ...confoundedWith].sort().map(quote)),
  );
  return [...new Set(sets)].map((names) => ({
    code: "confounded",
    message: `${names} change together, so the rows cannot say which of them causes a difference. Vary one while the rest stay the same.`,
    rows: [],
  }));
}

function aboutGroups(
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
      `${listSome(small.map(({ words }) => words))}. A group needs ${FEWEST_SHOTS} shots of a style that show their spin, and ten are better. Check the spelling, or measure more.`;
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
