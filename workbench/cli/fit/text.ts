/** A fit as people read it. Each function gives sections, which are printed with an empty line between them. */
import {
  formatConstant,
  formatInterval,
  formatValue,
  MILLIMETRES,
  PURE_NUMBER,
  roundToSd,
  withUnit,
} from "../../../calibration/display.ts";
import type { Advice, FitResult, FittedRow, Reading } from "../../../calibration/fit/result.ts";
import { describeChance } from "../../../calibration/hand/summary.ts";
import { QUANTITY_SPECS } from "../../../calibration/sheet/quantities.ts";
import type { FittedName } from "../../../engine/constants.ts";
import { groupTables, testLines } from "../../../reports/group-tables.ts";
import { goodnessOfFit, intervalText, quantityTitle } from "../../../reports/quantities.ts";
import { constantsByRelevance, verdictOf, warningsBeyondVerdict } from "../../../reports/verdict.ts";
import { formatTable, wrap } from "../output.ts";

const ADVICE_SHOWN = 3;

/** Nothing, if there are no lines. */
export function bulleted(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [[heading, ...lines.map((line) => wrap(line, "- "))].join("\n")];
}

export function signed(value: number): string {
  const size = Math.abs(value).toFixed(1);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

/** What the rows bear on comes first. */
function constantsTable(result: FitResult): string {
  const cells = (name: FittedName): string[] => {
    const constant = result.constants[name];
    const { value, sd, status, provenance } = constant;
    return [
      name,
      formatConstant(name, value, sd),
      sd > 0 ? intervalText(name, constant, sd) : "",
      status,
      provenance,
    ];
  };
  const { touched, untouched } = constantsByRelevance(result);
  const gap = touched.length > 0 && untouched.length > 0 ? [[]] : [];
  return formatTable(
    ["Constant", "Value", "95% interval", "Status", "Label"],
    [...touched.map(cells), ...gap, ...untouched.map(cells)],
  );
}

function handSections({ hand }: FitResult): string[] {
  if (!hand?.steadiness) return [];
  const { value, sd, interval95 } = hand.steadiness;
  const slips =
    `The hand's slips are ${formatValue(value, sd, PURE_NUMBER)} times the size of the prior's ` +
    `(95% interval ${formatInterval(interval95, sd, PURE_NUMBER)}). Less is steadier.`;
  const tallies = hand.tallies.map((tally) => [
    `${tally.target}, ${tally.wink ?? "large"} wink`,
    formatValue(tally.distance, null, MILLIMETRES),
    `${tally.successes} of ${tally.attempts}`,
    `${Math.round((100 * tally.successes) / tally.attempts)}%`,
    describeChance(tally),
  ]);
  return [
    `${wrap(slips)}\n${formatTable(["Shot", "From", "Made", "Share", "Fitted chance"], tallies, [1, 2, 3])}`,
  ];
}

function groupSections(result: FitResult): string[] {
  return [
    ...groupTables(result).map(({ title, columns, rows }) => `${title}\n${formatTable(columns, rows)}`),
    ...bulleted("Do the groups differ?", testLines(result)),
    ...bulleted(
      "Trends",
      (result.trends ?? []).map(({ message }) => message),
    ),
  ];
}

export function warningSections(result: FitResult): string[] {
  return bulleted(
    "Warnings",
    warningsBeyondVerdict(result).map(({ code, message }) => `[${code}] ${message}`),
  );
}

function bestForEachConstant(advice: readonly Advice[]): Advice[] {
  return advice.filter((each) => each === advice.find(({ constant }) => constant === each.constant));
}

export function fitSections(result: FitResult): string[] {
  const { headline, findings } = verdictOf(result);
  const warnings = warningSections(result);
  // The table, the warnings and the advice say these more fully.
  const explanations = findings
    .filter(({ topic }) => !["determined", "check", "next", "untouched"].includes(topic))
    .flatMap(({ heading, lines }) => bulleted(heading, lines));
  if (!result.converged) return [wrap(headline), ...explanations, ...warnings];
  return [
    wrap(headline),
    (result.groups ? "All the groups as one\n" : "") + constantsTable(result),
    ...handSections(result),
    [
      goodnessOfFit(result),
      result.modelComparison?.decisive && result.modelComparison.message,
      result.engine.felt === "power" && result.feltComparison?.message,
    ]
      .flatMap((line) => (line ? wrap(line) : []))
      .join("\n"),
    ...groupSections(result),
    ...explanations,
    ...warnings,
    ...bulleted(
      "Measure next",
      bestForEachConstant(result.advice)
        .slice(0, ADVICE_SHOWN)
        .map(({ message }) => message),
    ),
    ...findings.flatMap(({ topic, heading, lines }) =>
      topic === "untouched" ? bulleted(heading, lines) : [],
    ),
  ];
}

function readingCells({ quantity, measured, sd, predicted, residual, leaveOneOut }: Reading): string[] {
  const { unit } = QUANTITY_SPECS[quantity];
  return [
    quantityTitle(quantity).toLowerCase(),
    formatValue(measured, sd, unit),
    withUnit(roundToSd(predicted / unit.size, sd / unit.size), unit),
    signed(residual),
    leaveOneOut === null ? "" : signed(leaveOneOut.error / leaveOneOut.sd),
  ];
}

function rowNote({ use, reason, outlier, weight }: FittedRow): string {
  if (use !== "fitted") return `${use}: ${reason ?? ""}`;
  return [outlier && "outlier", weight < 0.995 && `weight ${weight.toFixed(2)}`].filter(Boolean).join(", ");
}

export function residualSections(result: FitResult): string[] {
  const readings = result.rows.flatMap((fitted) =>
    (fitted.readings.length > 0 ? fitted.readings.map(readingCells) : [["", "", "", "", ""]]).map(
      (cells, index) => [fitted.row.id, ...cells, index === 0 ? rowNote(fitted) : ""],
    ),
  );
  const errors = result.predictionErrors.map(({ kind, quantity, count, rms, expectedRms }) => {
    const { unit } = QUANTITY_SPECS[quantity];
    const show = (size: number): string => withUnit(String(Number((size / unit.size).toPrecision(2))), unit);
    return [kind, quantityTitle(quantity).toLowerCase(), String(count), show(rms), show(expectedRms)];
  });
  return [
    "Residuals, in sds: from the fit, and from what everything else predicts when the reading is left out\n" +
      formatTable(
        ["Row", "Quantity", "Measured", "Engine", "Residual", "Left out", "Note"],
        readings,
        [2, 3, 4, 5],
      ),
    "Leave-one-out prediction errors (root mean square)\n" +
      formatTable(["Kind", "Quantity", "Count", "Error", "Expected"], errors, [2, 3, 4]),
  ];
}
