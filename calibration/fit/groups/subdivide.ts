/** All that a fit makes of the sheets' columns: the groups and trends asked for, and effects that were not. */
import { group, groups as groupBy, sum } from "d3";
import type { Constants } from "../../../engine/constants.ts";
import { listOf } from "../../../engine/words.ts";
import { showsHand, type Row, type Warning } from "../../sheet/row.ts";
import { quote } from "../../text/problems.ts";
import type { Analysis } from "../analyse.ts";
import { categoriesOf, findColumn, type Column } from "../columns.ts";
import { labelled, qualified, type Caveat } from "../labelling.ts";
import type { Prepared } from "../prepare.ts";
import type { Compared, Estimates, FitResult, FittedGroup, Outlier, Trend } from "../result.ts";
import { candidatesIn, concernsOf, effectsIn, evidenceIn, type Effect } from "./effects.ts";
import { fitGroups } from "./fit-groups.ts";
import { testGroups } from "./group-tests.ts";
import { aboutConfounding, aboutGroups, aboutWidening } from "./group-warnings.ts";
import { groupingOf, rowsInFit, type Grouping } from "./grouping.ts";
import { fitHands } from "./hands.ts";
import { covariatesOf, fitTrends, withTrendCaveat } from "./trends.ts";
import { constantsUnder, isOfAnyHand } from "./group-names.ts";

export interface Subdivision {
  readonly found: Pick<FitResult, "groups" | "groupTests" | "trends">;
  /** On the pooled constants. */
  readonly caveats: readonly Caveat[];
  readonly warnings: readonly Warning[];
  /** With groups, these replace the pooled fit's. */
  readonly outliers?: { readonly places: readonly number[]; readonly described: Outlier[] };
  /** The rows disagree only because their felts differ, or their hands. */
  readonly explainsMisfit?: boolean;
  readonly handsDiffer?: boolean;
}

/** Refuses a column that cannot be used, before any time is spent on the fit. */
export function checkColumns(prepared: Prepared): void {
  const { by = [], trend = [] } = prepared.options;
  if (by.length > 0) groupingOf(prepared);
  if (trend.length > 0) covariatesOf(trend, rowsInFit(prepared));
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
  const mayHaveHands = rows.some((row) => showsHand(row) && row.columns !== undefined);
  const evidence = [
    ...evidenceIn(analysis, [screening.clean], pooled),
    ...(mayHaveHands ? fitHands(analysis, engine, [{ by: {}, rows }]).evidence : []),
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
    if (isOfAnyHand(name)) return String(homes.get(row));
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
    const behind = isOfAnyHand(constant)
      ? rows.filter(showsHand)
      : entries.flatMap(({ row, informs }) => (informs.includes(parameters.informedAs(constant)) ? row : []));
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
      ...aboutConfounding(groupTests),
      ...within.map(({ warning }) => warning),
      ...aboutGroups(analysis, grouping, groups),
      ...aboutWidening(analysis, parts[0]?.noise.widening ?? []),
      ...grouping.warnings,
      ...fit.warnings,
      ...(trends?.warnings ?? []),
    ],
    outliers: { places, described: places.map((place) => outliers.get(entries[place]!.row)!) },
    handsDiffer: differing.some(({ constant }) => isOfAnyHand(constant)),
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
    return caveats.reduce(withTrendCaveat, trend);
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
