/** What the fit found of odd rows and of the model, in words. */
import { countOf } from "../../engine/words.ts";
import type { FitResult, ModelComparison } from "../../calibration/fit/result.ts";
import { goodnessOfFit } from "../../reports/quantities.ts";
import { kindOf, ROW_KINDS } from "../../calibration/sheet/row.ts";
import { callout } from "../../workbench/shell/cells.ts";
import { dataTable, type Content, html } from "../../reports/html.ts";

const MOST_OUTLIERS = 20;

/** Tallies and stops have no readings of their own to predict, so a study may have rows and nothing to test here. */
function withoutReadings({ rows }: FitResult): Content {
  return rows.some(({ readings }) => readings.length > 0)
    ? null
    : html`<p class="small">This needs measured shots, drops, presses or slides, and the study has none.</p>`;
}

export function outlierFindings(result: FitResult): Content {
  const { outliers, widening, warnings } = result;
  const widened = ROW_KINDS.filter((kind) => widening[kind] > 1).map(
    (kind) =>
      `The ${kindOf(kind).plural} disagree by more than their stated errors allow, so those errors are widened ${widening[kind].toFixed(1)} times.`,
  );
  const list = html`<ul>
    ${outliers.slice(0, MOST_OUTLIERS).map(({ message }) => html`<li>${message}</li>`)}
  </ul>`;
  const more =
    outliers.length > MOST_OUTLIERS ? "The rest are marked in the sheet, and listed in the report." : null;
  return [
    outliers.length === 0
      ? (withoutReadings(result) ??
        callout("good", "No row lies further from the rest than chance allows.", "No outliers"))
      : callout("warning", [list, more], countOf(outliers.length, "outlier")),
    ...warnings
      .filter(({ code }) => code === "influence")
      .map(({ message }) => callout("warning", message, "How much it matters")),
    ...widened.map((sentence) => callout("warning", sentence, "Errors widened")),
  ];
}

function whyGapsDiffer({ vacuum, air }: ModelComparison): string {
  const [inChiSquare, inAic] = [vacuum.chiSquare - air.chiSquare, vacuum.aic - air.aic];
  const favours = (gap: number): string => `${gap < 0 ? "vacuum" : "air"} by ${Math.abs(gap).toFixed(1)}`;
  return (
    `χ² favours ${favours(inChiSquare)}, and AIC favours ${favours(inAic)}. The gaps differ because each model fits its own scatter, ` +
    "and a poor model can lower its χ² by calling its misses scatter. AIC charges for that wider scatter, and adds 2 for each constant that is fitted, so go by AIC."
  );
}

/** Laws are compared only where the rows can tell them apart. */
export function modelFindings(result: FitResult): Content {
  const misfits = result.warnings
    .filter(({ code }) => code === "model-misfit")
    .map(({ message }) => html`<p>${message}</p>`);
  const comparison = result.modelComparison?.decisive ? result.modelComparison : null;
  const scores = (["vacuum", "air"] as const).flatMap((model) => {
    if (comparison === null) return [];
    const { aic, chiSquare } = comparison[model];
    const behind = aic - comparison[comparison.preferred].aic;
    return [
      [
        model === "air" ? "Air" : "Vacuum",
        chiSquare.toFixed(1),
        model === comparison.preferred ? "lowest" : `${behind.toFixed(1)} higher`,
      ],
    ];
  });
  return [
    misfits.length === 0
      ? (withoutReadings(result) ?? callout("good", goodnessOfFit(result), "No sign of misfit"))
      : callout("warning", misfits, "The model does not fit"),
    comparison && [
      dataTable("Flight models", ["Flight model", "χ²", "AIC"], scores),
      html`<p>${comparison.message}</p>`,
      html`<p class="small">${whyGapsDiffer(comparison)}</p>`,
    ],
    result.feltComparison?.decisive ? html`<p>${result.feltComparison.message}</p>` : null,
  ];
}
