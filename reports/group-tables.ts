/** A fit's groups as tables and sentences, for the command line, the pages and the report alike. */
import { greatest, groups as groupBy, sum } from "d3";
import { constantUnit, formatValue, MILLIMETRES, PURE_NUMBER, titleOf } from "../calibration/display.ts";
import { BLANK, formatPValue, NOTABLE_CHANCE, STEADINESS } from "../calibration/fit/groups/group-names.ts";
import type { FitResult, FittedGroup, GroupTest } from "../calibration/fit/result.ts";
import { describeChance, type FittedTally } from "../calibration/hand/summary.ts";
import { fittedLabel } from "../calibration/profile/labels.ts";
import { quote } from "../calibration/text/problems.ts";
import { FITTED_SPECS, isOfHand, type FittedName } from "../engine/constants.ts";
import { LINEAR_IN_TILT } from "../engine/laws/launch.ts";
import { capitalised, listOf } from "../engine/words.ts";
import { html, type Content } from "./html.ts";

export interface TextTable {
  readonly title: string;
  readonly columns: string[];
  readonly rows: string[][];
}

const FAMILIES = ["Offsets and scatter", "The felt", "The hand"] as const;

function familyOf(name: FittedName): (typeof FAMILIES)[number] {
  return name in LINEAR_IN_TILT.constants ? FAMILIES[0] : isOfHand(name) ? FAMILIES[2] : FAMILIES[1];
}

/** A constant of a user's own law goes by its name. */
export function headingOf(name: FittedName): string {
  return name in FITTED_SPECS ? titleOf(name) : name;
}

/** The constants that some group has to itself, in the fit's order. */
export function groupedNames({ names, groups = [] }: FitResult): FittedName[] {
  return names.filter((name) => groups.some(({ constants }) => constants[name] !== undefined));
}

/** One for each family of constants, so that none is too wide to read. */
export function groupTables(result: FitResult): TextTable[] {
  const grouped = groupedNames(result);
  return FAMILIES.flatMap((family) => {
    const all = grouped.filter((name) => familyOf(name) === family);
    const groups = (result.groups ?? []).filter(({ constants }) => all.some((name) => constants[name]));
    if (groups.length === 0) return [];
    const shot = family === "The hand" ? commonestShot(groups) : undefined;
    const hasTallies = shot !== undefined;
    const names = all.filter((name) => !hasTallies || groups.some((group) => isKnown(group, name)));
    const by = Object.keys(groups[0]!.by);
    const rows = groups.map((group) => {
      const labels = all.flatMap((name) =>
        isKnown(group, name) || (hasTallies && names.length === 0)
          ? (group.constants[name]?.provenance ?? [])
          : [],
      );
      const steadiness = group.hand?.steadiness;
      const tally = group.hand?.tallies.find((each) => shotName(each) === shot);
      return [
        ...by.map((column) => group.by[column] || BLANK),
        String(group.rows),
        ...names.map((name) => valueText(group, name)),
        ...(hasTallies
          ? [
              steadiness ? formatValue(steadiness.value, steadiness.sd, PURE_NUMBER) : "",
              tally ? describeChance(tally) : "",
            ]
          : []),
        labels.length === 0 ? "" : fittedLabel(labels),
      ];
    });
    const columns = [
      ...by,
      "Rows",
      ...names.map(headingOf),
      ...(hasTallies ? [STEADINESS_HEADING, shot] : []),
      "Label",
    ];
    return { title: `${family}, by group`, columns, rows };
  });
}

function shotName({ target, distance }: FittedTally): string {
  return `${capitalised(target)}s from ${formatValue(distance, null, MILLIMETRES)}`;
}

/** The tally that most groups played, and of those the one that tells them apart best. */
function commonestShot(groups: readonly FittedGroup[]): string | undefined {
  const shots = groupBy(
    groups.flatMap(({ hand }) => hand?.tallies ?? []),
    shotName,
  );
  return greatest(shots, ([, alike]) => sum(alike, ({ chance }) => 1 + chance * (1 - chance)))?.[0];
}

/** What tallies measure, named so that its direction is plain. */
export const STEADINESS_HEADING = "Size of slips (prior = 1)";

function isKnown({ constants }: FittedGroup, name: FittedName): boolean {
  return constants[name] !== undefined && constants[name].status !== "undetermined";
}

function valueText({ constants }: FittedGroup, name: FittedName): string {
  if (constants[name] === undefined) return "";
  const { value, sd, unit, status } = constants[name];
  if (status === "undetermined") return "not determined";
  return formatValue(value, sd, constantUnit(unit)) + (status === "at-bound" ? " (at a limit)" : "");
}

/** Each test that found something or could not be made, and then one line a column for all the rest. */
export function testLines({ groupTests = [] }: FitResult): string[] {
  const isQuiet = ({ pValue }: GroupTest): boolean => pValue !== null && pValue >= NOTABLE_CHANCE;
  const notable = groupTests
    .filter((test) => !isQuiet(test))
    .sort((a, b) => Number(b.differs) - Number(a.differs));
  const quiet = groupBy(groupTests.filter(isQuiet), ({ column }) => column).map(([column, tests]) => {
    const each = tests.map(
      ({ constant, pValue }) =>
        `${constant === "steadiness" ? STEADINESS : headingOf(constant).toLowerCase()} (${formatPValue(pValue!)})`,
    );
    return `No clear difference by ${quote(column)} in ${listOf(each)}.`;
  });
  return [...notable.map(({ message }) => message), ...quiet];
}

/** Sentences as a list, in which no line breaks inside "p = 0.3". */
export function findingsList(lines: readonly string[]): Content {
  const items = lines.map((line) => html`<li>${line.replace(/\bp ([=<]) /g, "p\u00a0$1\u00a0")}</li>`);
  return items.length === 0
    ? null
    : html`<ul>
        ${items}
      </ul>`;
}

/** The warnings that belong beside groups and trends. */
export function isAboutColumns({ code }: { code: string }): boolean {
  return [
    "group-effect",
    "confounded",
    "small-group",
    "one-group",
    "blank-cells",
    "merged-values",
    "groups-not-converged",
    "no-trend",
  ].includes(code);
}
