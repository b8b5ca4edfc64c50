/** Does a column that the fit took no account of explain the scatter of its rows? */
import { greatest, groups, least, quantile, rollup, sum } from "d3";
import { listOf } from "../../../engine/words.ts";
import {
  rowScoreOf,
  varianceExplained,
  type Explained,
  type RowScore,
  type Surroundings,
} from "../../inference/differences.ts";
import { addNormal, emptyNormal, normalOf } from "../../inference/normal-equations.ts";
import type { Linearised } from "../../inference/problem.ts";
import type { Row } from "../../sheet/row.ts";
import { quote } from "../../text/problems.ts";
import type { Analysis } from "../analyse.ts";
import { categoriesOf, columnKey, numbersOf, ownColumnsOf, WINK, type Column } from "../columns.ts";
import { entriesBehind } from "../evidence.ts";
import type { Entry } from "../model.ts";
import type { Compared, Estimates } from "../result.ts";
import type { Concern } from "../sanity.ts";
import { maySplitFelt } from "./grouping.ts";
import { BLANK, constantsUnder, formatPValue, isOfAnyHand, wordsForCompared } from "./group-names.ts";

/** What the rows say of one constant, one by one. */
export interface Evidence {
  readonly name: Compared;
  readonly rows: readonly Row[];
  readonly scores: readonly RowScore[];
  readonly surroundings: Surroundings | null;
  /** The constant, in words, at a step from where the fit left it. Absent where so long a step cannot be trusted. */
  describe?(this: void, step: number): string;
}

export interface Effect extends Explained {
  readonly name: Compared;
  /** Several where they change together, so that the rows cannot say which is the cause. */
  readonly columns: readonly Column[];
  /** The first column holds a quantity, and not names. */
  readonly isContinuous: boolean;
  /** ", from 1.3 mm for "A" to 2.6 mm for "C"". */
  readonly span: string;
}

/** The share of sheets with no effect that may be warned of one, however many columns they have. It costs a label. */
const FALSE_ALARMS = 0.005;
/** On a very long sheet even the linearisation's own bias shows. An effect must explain this share of the variance to matter. */
const LEAST_SHARE = 0.005;
/** A column of numbers names groups if it has no more values than this, or holds this many rows to a value. */
const FEW = { values: 8, rowsEach: 5 };
/** Each is tested against every other, to find the true cause. */
const MOST_RIVALS = 6;
/** A column that holds the offset, worked out some other way, would explain it perfectly and mean nothing. */
const OUTCOME = /^fitted|offset|spin|turn|rotation|flip/;

/** The level of the values that occur once. No cell can hold it, since spaces are trimmed. */
const SINGLES = " ";

export function candidatesIn(rows: readonly Row[]): Column[] {
  return [...ownColumnsOf(rows), WINK];
}

/** `fits` are the pooled fit, or else its groups. Rows with no weight are left out of their sums. */
export function evidenceIn(
  analysis: Analysis,
  fits: readonly Linearised<Entry>[],
  pooled: Estimates,
): Evidence[] {
  const { parameters, solution } = analysis;
  const normal = fits.reduce(
    (total, fit) => addNormal(total, normalOf(fit), 1),
    emptyNormal(solution.point.length),
  );
  return parameters.names.flatMap((name, slot) => {
    if (pooled[name].origin !== "rows") return [];
    const behind = new Set(entriesBehind(analysis, name).filter(({ informs }) => informs.includes(name)));
    const found = fits
      .flatMap(({ blocks, noise }) =>
        blocks.flatMap((block) =>
          behind.has(block.row) ? { row: block.row.row, score: rowScoreOf(block, noise, slot) } : [],
        ),
      )
      .filter(({ score }) => score.information > 0);
    const isLinear = fits.length === 1 && parameters.spec(name).prior.shape === "normal";
    const describe = (step: number): string =>
      parameters.format(
        name,
        Number(parameters.valueAt(name, fits[0]!.point[slot]! + step).toPrecision(2)),
        null,
      );
    return {
      name,
      rows: found.map(({ row }) => row),
      scores: found.map(({ score }) => score),
      surroundings: { normal, position: solution },
      ...(isLinear && { describe }),
    };
  });
}

interface Levels {
  readonly column: Column;
  readonly isContinuous: boolean;
  /** For each row of the evidence. */
  readonly levels: readonly string[];
}

/** A quantity is cut into thirds. Values that occur once, such as ids, say nothing apart and are taken together. */
function levelsOf(column: Column, rows: readonly Row[]): Levels {
  const categories = categoriesOf(column, rows);
  const values = rows.map((row) => categories.valueOf(row));
  const counts = rollup(
    values,
    ({ length }) => length,
    (value) => value,
  );
  if (counts.size > Math.max(FEW.values, rows.length / FEW.rowsEach)) {
    const numbers = rows.map(numbersOf(column, rows));
    if (numbers.every((each) => each === null || typeof each === "number")) {
      if (OUTCOME.test(columnKey(column.name)))
        return { column, isContinuous: true, levels: rows.map(() => "") };
      const cuts = [1 / 3, 2 / 3].map((share) => quantile(numbers, share)!);
      const levels = numbers.map((each) =>
        each === null ? "" : String(cuts.filter((cut) => each > cut).length),
      );
      return { column, isContinuous: true, levels };
    }
  }
  return {
    column,
    isContinuous: false,
    levels: values.map((value) => (counts.get(value)! > 1 ? value : SINGLES)),
  };
}

export interface Search {
  readonly analysis: Analysis;
  readonly columns: readonly Column[];
  readonly outliers: { has(row: Row): boolean };
  /** Rows are compared only with those of the same stratum. */
  stratumOf?(this: void, row: Row, name: Compared): string;
}

export function effectsIn(
  evidence: readonly Evidence[],
  { analysis, columns, outliers, stratumOf }: Search,
): Effect[] {
  const searches = evidence.map((each) => {
    const strata = each.rows.map((row) => stratumOf?.(row, each.name) ?? "");
    // A wink's size is part of every other prediction, so a difference there is a misfit and not a group.
    const tried = columns.filter((column) => column !== WINK || isOffset(analysis, each.name));
    const tests = tried.flatMap((column) => {
      const levels = levelsOf(column, each.rows);
      const explained = test(each, levels.levels, strata, outliers);
      return explained === null ? [] : { ...levels, ...explained };
    });
    return { evidence: each, strata, tests };
  });
  const threshold = FALSE_ALARMS / sum(searches, ({ tests }) => tests.length);
  return searches.flatMap(({ evidence, strata, tests }) => {
    const found = tests
      .filter(({ pValue, share }) => pValue < threshold && share > LEAST_SHARE)
      .sort((first, second) => second.share - first.share)
      .slice(0, MOST_RIVALS);
    const survives = (one: Levels, given: Levels): boolean => {
      const finer = strata.map((stratum, index) => `${stratum}\n${given.levels[index]}`);
      return (test(evidence, one.levels, finer, outliers)?.pValue ?? 1) < FALSE_ALARMS;
    };
    const named = new Set<Levels>();
    return found.flatMap((one) => {
      const rivals = found.filter((other) => other !== one && !survives(one, other));
      if (named.has(one) || rivals.some((rival) => survives(rival, one))) return [];
      for (const rival of rivals) named.add(rival);
      const { pValue, share, isContinuous } = one;
      const columns = [one, ...rivals].map(({ column }) => column);
      const span = isContinuous ? "" : spanOf(evidence, one.levels);
      return { name: evidence.name, columns, isContinuous, pValue, share, span };
    });
  });
}

/** Outliers are left out, unless they are most of their level: a small group that is far from the rest looks like that. */
function test(
  { rows, scores, surroundings }: Evidence,
  levels: readonly string[],
  strata: readonly string[],
  outliers: Search["outliers"],
): Explained | null {
  if (levels.every((level) => level === levels[0])) return null;
  const all = [...rows.keys()];
  const far = groups(
    all.filter((at) => outliers.has(rows[at]!)),
    (at) => levels[at],
  );
  const restored = far.flatMap(([level, { length }]) =>
    length > 1 && 2 * length > levels.filter((each) => each === level).length ? [level] : [],
  );
  const kept = all.filter((at) => !outliers.has(rows[at]!) || restored.includes(levels[at]));
  const pick = <T>(list: readonly T[]): T[] => kept.map((at) => list[at]!);
  return varianceExplained(
    pick(scores),
    pick(levels),
    pick(strata),
    restored.length > 0 ? null : surroundings,
  );
}

function spanOf({ scores, describe }: Evidence, levels: readonly string[]): string {
  if (describe === undefined) return "";
  const steps = groups(scores, (_, index) => levels[index]!).map(([level, members]) => ({
    words: level === SINGLES ? "the rest" : level === "" ? BLANK : quote(level),
    step: sum(members, ({ score }) => score) / sum(members, ({ information }) => information),
  }));
  const [low, high] = [least, greatest].map((pick) => {
    const { step, words } = pick(steps, (each) => each.step)!;
    return `${describe(step)} for ${words}`;
  });
  return `, from about ${low} to ${high}`;
}

function isOffset({ model }: Analysis, name: Compared): boolean {
  return name !== "steadiness" && model.isOfLaunch(name);
}

function inWords(column: Column): string {
  return column === WINK ? "the wink's size" : `the column ${quote(column.name)}`;
}

/** One for each set of columns. `by` is what the fit is already grouped by. */
export function concernsOf(analysis: Analysis, effects: readonly Effect[], by: readonly string[]): Concern[] {
  const { parameters } = analysis;
  // Forces measure only the ratio, so a stiffer felt would be taken for one that returns less.
  const wordsOf = (name: Compared): string =>
    name === "energyReturn" ? "the speed that a force gives" : wordsForCompared(parameters, name);
  return groups(effects, ({ columns }) =>
    columns
      .map(({ name }) => name)
      .sort()
      .join("\n"),
  ).map(([, alike]) => {
    const { columns, isContinuous } = alike[0]!;
    const subject = columns.map(inWords).join(" or ");
    const findings = alike.map(
      ({ name, share, span, pValue }) =>
        `${isOfAnyHand(name) ? "a difference" : `${Math.min(Math.round(100 * share), 99)}% of the variance`} in ${wordsOf(name)}${span} (${formatPValue(pValue)})`,
    );
    const [first] = columns.map(({ name }) => name);
    const ofLaunch = alike.some(({ name }) => isOffset(analysis, name));
    const canGroup = ofLaunch || alike.some(({ name }) => isOfAnyHand(name)) || maySplitFelt(first!);
    const flag = (option: string, names: readonly string[]): string => {
      const list = names.join(",");
      return `--${option} ${/^[\w,.-]+$/.test(list) ? list : quote(list)}`;
    };
    const cure =
      columns.length > 1
        ? "They change together, so the rows cannot say which is the cause: vary one while the other stays the same."
        : isContinuous && ofLaunch
          ? `Fit a trend against it (${flag("trend", [first!])}).`
          : canGroup && !isContinuous
            ? `Group the fit by it (${flag("by", [...by, first!])}).`
            : "Fit its values apart.";
    const message = `${by.length > 0 ? `Within groups, ${subject}` : subject.replace("the", "The")} explains ${listOf(findings)}. One value for all these rows may be true of none. ${cure}`;
    return {
      warning: { code: "group-effect", message, rows: [] },
      spoilt: alike.flatMap(({ name }) => constantsUnder(parameters, name)),
      caveat: `It pools rows that differ by ${subject}.`,
    };
  });
}
