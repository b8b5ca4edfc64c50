/** A fit's constants, groups and trends as one table for a paper. */
import { constantUnit, roundToSd, type DisplayUnit } from "../calibration/display.ts";
import { BLANK, slopeUnit } from "../calibration/fit/groups/group-names.ts";
import type { FitResult, FittedConstant, FittedGroup } from "../calibration/fit/result.ts";
import { writeCsv } from "../calibration/text/csv-out.ts";
import type { FittedName } from "../engine/constants.ts";
import { groupedNames, headingOf } from "./group-tables.ts";
import { constantsByRelevance } from "./verdict.ts";

export type TableFormat = "csv" | "latex";

interface Line extends Pick<FittedConstant, "value" | "sd" | "interval95"> {
  readonly name: FittedName;
  /** Null for a pooled value. */
  readonly by: FittedGroup["by"] | null;
  /** For a slope, its column. */
  readonly against?: string;
  readonly unit: DisplayUnit;
  readonly status: string;
  readonly provenance: string;
}

function linesOf(result: FitResult): Line[] {
  const { touched, untouched } = constantsByRelevance(result);
  const line = (name: FittedName, constant: FittedConstant, by: Line["by"] = null): Line => ({
    ...constant,
    name,
    by,
    unit: constantUnit(result.constants[name].unit),
  });
  const pooled = (name: FittedName): Line => line(name, result.constants[name]);
  return [
    ...touched.map(pooled),
    ...untouched.map(pooled),
    ...groupedNames(result).flatMap((name) =>
      result.groups!.flatMap(({ by, constants }) => (constants[name] ? line(name, constants[name], by) : [])),
    ),
    ...(result.trends ?? []).map(
      ({ constant: name, column, slope, sd, interval95, columnUnit, provenance }) => ({
        name,
        by: null,
        against: column,
        value: slope,
        sd,
        interval95,
        unit: slopeUnit(constantUnit(result.constants[name].unit), columnUnit),
        status: "determined",
        provenance,
      }),
    ),
  ];
}

/** In the units that people read, which the table names. LaTeX is rounded to the sds, and needs no package. */
export function constantsTable(result: FitResult, format: TableFormat): string {
  const lines = linesOf(result);
  const columns = [...new Set(lines.flatMap(({ by }) => Object.keys(by ?? {})))];
  const groupCells = ({ by }: Line): string[] =>
    columns.map((column) => (by !== null && Object.hasOwn(by, column) ? by[column] || BLANK : ""));
  return (format === "csv" ? asCsv : asLatex)(lines, columns, groupCells);
}

/** More than any measurement has, and few enough to read. */
const FIGURES = 7;

function asCsv(
  lines: readonly Line[],
  columns: readonly string[],
  groupCells: (line: Line) => string[],
): string {
  const hasSlopes = lines.some(({ against }) => against !== undefined);
  return writeCsv([
    [
      "constant",
      ...columns,
      ...(hasSlopes ? ["slope_against"] : []),
      "value",
      "sd",
      "low95",
      "high95",
      "unit",
      "status",
      "label",
    ],
    ...lines.map((line) => [
      line.name,
      ...groupCells(line),
      ...(hasSlopes ? [line.against] : []),
      ...[line.value, line.sd, ...line.interval95].map((each) =>
        Number((each / line.unit.size).toPrecision(FIGURES)),
      ),
      line.unit.symbol,
      line.status,
      line.provenance,
    ]),
  ]);
}

function asLatex(
  lines: readonly Line[],
  columns: readonly string[],
  groupCells: (line: Line) => string[],
): string {
  const row = (cells: readonly string[]): string => `${cells.join(" & ")} \\\\`;
  const body = lines.map((line) => {
    const { name, against, value, sd, interval95, unit } = line;
    const shown = (number: number): string => roundToSd(number / unit.size, sd / unit.size);
    return row([
      ...[
        headingOf(name) + (against === undefined ? "" : `, slope against ${against}`),
        ...groupCells(line),
      ].map(latexText),
      sd > 0 ? `$${shown(value)} \\pm ${shown(sd)}$` : `$${shown(value)}$`,
      sd > 0 ? interval95.map((end) => `$${shown(end)}$`).join(" to ") : "",
      ...[unit.symbol, line.status, line.provenance].map(latexText),
    ]);
  });
  return [
    `\\begin{tabular}{l${"l".repeat(columns.length)}rrlll}`,
    "\\hline",
    row(["Constant", ...columns, "Value", "95% interval", "Unit", "Status", "Label"].map(latexText)),
    "\\hline",
    ...body,
    "\\hline",
    "\\end{tabular}\n",
  ].join("\n");
}

const LATEX_NAMES: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  '"': "\\texttt{\\char34}",
  "`": "\\textasciigrave{}",
  "°": "\\textdegree{}",
  "-": "-{}",
};

/** Prints as it was typed. Two hyphens would make a dash. */
function latexText(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/[\\~^<>|"`°#$%&_{}]|-(?=-)/g, (character) => LATEX_NAMES[character] ?? `\\${character}`);
}
