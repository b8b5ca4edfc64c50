import { roundToSd, withUnit } from "../../../calibration/display.ts";
import { countOf } from "../../../engine/words.ts";
import type { FitResult, PredictionError } from "../../../calibration/fit/result.ts";
import { QUANTITY_SPECS } from "../../../calibration/sheet/quantities.ts";
import { composeFigure } from "../../drawing/compose.ts";
import type { Figure } from "../../figure.ts";
import { quantityTitle } from "../../quantities.ts";
import { kindOf } from "../../../calibration/sheet/row.ts";
import { BAR, barsPanel, REFERENCE, type LabelledBar } from "./paired-bars.ts";

export function leaveOneOutFigure({ predictionErrors }: Pick<FitResult, "predictionErrors">): Figure {
  const bars = predictionErrors.filter(({ expectedRms }) => expectedRms > 0).map(barOf);
  return composeFigure({
    name: "leave-one-out",
    title: "How well each reading is predicted without it",
    caption:
      "Each reading is left out in turn and predicted from all the rest. The bars set the root mean square of those errors " +
      "against what the stated sds lead one to expect. Far above 1, the model or the sds are wrong; with few rows, chance alone moves it a long way.",
    legend: [
      { label: "Expected error", ...REFERENCE },
      { label: "Error found", ...BAR },
    ],
    panels: bars.length > 0 ? [barsPanel(bars, "Error found ÷ error expected", 1)] : [],
    note: bars.length > 0 ? undefined : "There are too few rows to predict one from the others.",
    table: () => ({
      columns: ["Kind", "Quantity", "Unit", "Readings", "Rms error", "Expected rms error"],
      rows: predictionErrors.map(({ kind, quantity, count, rms, expectedRms }) => {
        const { symbol, size } = QUANTITY_SPECS[quantity].unit;
        return [kind, quantityTitle(quantity), symbol, count, rms / size, expectedRms / size];
      }),
    }),
  });
}

function barOf({ kind, quantity, count, rms, expectedRms }: PredictionError): LabelledBar {
  const { unit } = QUANTITY_SPECS[quantity];
  const size = (error: number): string =>
    withUnit(roundToSd(error / unit.size, expectedRms / unit.size), unit);
  const readings = countOf(count, kind, kindOf(kind).plural);
  return {
    words: `${quantityTitle(quantity)}, ${readings}: off by ${size(rms)}, against ${size(expectedRms)} expected`,
    length: rms / expectedRms,
  };
}
