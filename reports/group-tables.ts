/** A fit's groups as tables of plain text, for the command line, the pages and the report alike. */
import { formatConstant, formatValue, PURE_NUMBER, titleOf } from "../calibration/display.ts";
import { BLANK } from "../calibration/fit/groups/words.ts";
import type { FitResult, FittedGroup } from "../calibration/fit/result.ts";
import { fittedLabel } from "../calibration/profile/labels.ts";
import { isOfHand, type FittedName } from "../engine/constants.ts";
import { LINEAR_IN_TILT } from "../engine/laws/launch.ts";

export interface TextTable {
  readonly title: string;
  readonly columns: string[];
  readonly rows: string[][];
}

const FAMILIES = ["Offsets and scatter", "The felt", "The hand"] as const;

function familyOf(name: FittedName): (typeof FAMILIES)[number] {
  return name in LINEAR_IN_TILT.constants ? FAMILIES[0] : isOfHand(name) ? FAMILIES[2] : FAMILIES[1];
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
    const hasTallies = family === "The hand" && groups.some(({ hand }) => hand?.steadiness);
    const names = all.filter((name) => !hasTallies || groups.some((group) => isKnown(group, name)));
    const by = Object.keys(groups[0]!.by);
    const rows = groups.map((group) => {
      const labels = all.flatMap((name) =>
        isKnown(group, name) || (hasTallies && names.length === 0)
          ? (group.constants[name]?.provenance ?? [])
          : [],
      );
      const steadiness = group.hand?.steadiness;
      return [
        ...by.map((column) => group.by[column] || BLANK),
        String(group.rows),
        ...names.map((name) => valueText(group, name)),
        ...(hasTallies
          ? [
              steadiness ? formatValue(steadiness.value, steadiness.sd, PURE_NUMBER) : "",
              group.hand?.message ?? "",
            ]
          : []),
        labels.length === 0 ? "" : fittedLabel(labels),
      ];
    });
    const columns = [...by, "Rows", ...names.map(titleOf), ...(hasTallies ? [SLIPS, "Chance"] : []), "Label"];
    return { title: `${family}, by group`, columns, rows };
  });
}

/** What tallies measure, named so that its direction is plain. */
export const SLIPS = "Size of slips (usual = 1)";

function isKnown({ constants }: FittedGroup, name: FittedName): boolean {
  return constants[name] !== undefined && constants[name].status !== "undetermined";
}

function valueText({ constants }: FittedGroup, name: FittedName): string {
  if (constants[name] === undefined) return "";
  const { value, sd, status } = constants[name];
  if (status === "undetermined") return "not determined";
  return formatConstant(name, value, sd) + (status === "at-bound" ? " (at a limit)" : "");
}

/** The tests' verdicts, those that found something first. */
export function testLines({ groupTests = [] }: FitResult): string[] {
  return groupTests.toSorted((a, b) => Number(b.differs) - Number(a.differs)).map(({ message }) => message);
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
