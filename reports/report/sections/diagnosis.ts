/** The sections that say how far to trust the fit. */
import { displayUnitOf, formatInterval, titleOf } from "../../../calibration/display.ts";
import { countOf, listOf } from "../../../engine/words.ts";
import type { FitResult, ModelComparison } from "../../../calibration/fit/result.ts";
import { FLIGHT_MODELS } from "../../../engine/constants.ts";
import { adviceFigure } from "../../figures/diagnostics/advice.ts";
import { bootstrapFigure } from "../../figures/diagnostics/bootstrap.ts";
import { contoursFigure } from "../../figures/diagnostics/contours.ts";
import { leaveOneOutFigure } from "../../figures/diagnostics/leave-one-out.ts";
import { profilesFigure } from "../../figures/diagnostics/profiles.ts";
import { residualsFigure } from "../../figures/residuals.ts";
import { goodnessOfFit, intervalText } from "../../quantities.ts";
import { kindOf, ROW_KINDS } from "../../../calibration/sheet/row.ts";
import { html, type Content } from "../../html.ts";
import { paragraphs, scoresTable, table, type Section, type SectionContext } from "../section.ts";

function widening(result: FitResult): string {
  const widened = ROW_KINDS.filter((kind) => result.widening[kind] > 1).map(
    (kind) => `the ${kindOf(kind).plural} by a factor of ${result.widening[kind].toFixed(2)}`,
  );
  if (widened.length === 0) return "The stated sds are taken as true: none had to be widened.";
  return `Some rows disagree by more than their sds allow, so the errors were widened: ${listOf(widened)}.`;
}

function models(comparison: ModelComparison): Content {
  return [
    html`<h3>Does air matter?</h3>`,
    paragraphs(comparison.message),
    scoresTable(
      `The two flight models, on ${countOf(comparison.shots, "shot")}`,
      "Model",
      FLIGHT_MODELS,
      comparison,
    ),
  ];
}

export const RESIDUALS: Section = {
  id: "residuals",
  title: "Residuals",
  body({ result, figure }) {
    const comparison = result.modelComparison?.decisive ? models(result.modelComparison) : null;
    if (result.rows.every(({ readings }) => readings.length === 0)) return null;
    if (result.degreesOfFreedom <= 0)
      return paragraphs(
        `${goodnessOfFit(result)} There are no readings to spare, so the residuals cannot test the model.`,
      );
    return [
      paragraphs(`${goodnessOfFit(result)} A good fit has the two about equal. ${widening(result)}`),
      figure(residualsFigure(result)),
      result.predictionErrors.length > 0 ? figure(leaveOneOutFigure(result)) : null,
      comparison,
    ];
  },
};

function intervalTable({
  result,
  crossChecks: { profileIntervals, bootstrap } = {},
}: SectionContext): Content {
  const rows = result.names.flatMap((name) => {
    const constant = result.constants[name];
    const profiled = profileIntervals?.find((interval) => interval.name === name);
    const resampled = bootstrap?.constants[name];
    if (!profiled && !resampled) return [];
    const cells = [
      titleOf(name),
      intervalText(name, constant, constant.sd),
      profileIntervals && (profiled ? intervalText(name, profiled, constant.sd) : ""),
      bootstrap && (resampled ? formatInterval(resampled.interval95, constant.sd, displayUnitOf(name)) : ""),
    ];
    return [cells.filter((cell) => cell !== undefined)];
  });
  const columns = [
    "Constant",
    "The fit",
    profileIntervals && "Profile, rows alone",
    bootstrap && "Bootstrap",
  ];
  return rows.length === 0
    ? null
    : table(
        "95% intervals, by each method",
        columns.filter((column) => column !== undefined),
        rows,
      );
}

export const CROSS_CHECKS: Section = {
  id: "cross-checks",
  title: "Cross-checks on the intervals",
  body(context) {
    const { result, figure, crossChecks: { profileIntervals, contours, bootstrap } = {} } = context;
    const parts = [
      intervalTable(context),
      profileIntervals?.length ? figure(profilesFigure(profileIntervals)) : null,
      contours?.length ? figure(contoursFigure(contours)) : null,
      bootstrap ? figure(bootstrapFigure(result, bootstrap, profileIntervals)) : null,
    ];
    return parts.every((part) => part === null) ? null : parts;
  },
};

export const ADVICE: Section = {
  id: "advice",
  title: "What to measure next",
  body: ({ result, figure }) =>
    result.advice.length > 0
      ? [
          paragraphs("Each of these was tried on the fit, to see how far it would shrink an error bar."),
          figure(adviceFigure(result)),
        ]
      : result.hand
        ? null
        : paragraphs("No small set of measurements would tighten this fit by much."),
};

const MOST_LEFT_OUT = 100;

export const WARNINGS: Section = {
  id: "warnings",
  title: "Warnings and exclusions",
  body({ result }) {
    const leftOut = result.rows.filter(({ use }) => use !== "fitted");
    const listed = leftOut
      .slice(0, MOST_LEFT_OUT)
      .map(({ row, use, reason }) => [row.id, `${row.file}, line ${row.line}`, use, reason ?? ""]);
    const caption =
      listed.length < leftOut.length
        ? `The first ${listed.length} of ${countOf(leftOut.length, "row")} left out`
        : "Rows left out of the fit";
    return [
      paragraphs(
        `The fit gave ${result.warnings.length === 0 ? "no warnings" : countOf(result.warnings.length, "warning")}, ` +
          `and left out ${leftOut.length === 0 ? "no rows" : countOf(leftOut.length, "row")}.`,
      ),
      result.warnings.length === 0
        ? null
        : html`<ul>
            ${result.warnings.map(({ code, message }) => html`<li>${message} <code class="key">[${code}]</code></li>`)}
          </ul>`,
      listed.length === 0 ? null : table(caption, ["Id", "Where", "Use", "Reason"], listed, "dense"),
    ];
  },
};
