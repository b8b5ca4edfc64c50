import { displayUnitOf, titleOf } from "../../../calibration/display.ts";
import type { Advice, FitResult } from "../../../calibration/fit/result.ts";
import { composeFigure } from "../../drawing/compose.ts";
import type { Figure } from "../../figure.ts";
import { shown } from "./constant-axis.ts";
import { BAR, barsPanel, REFERENCE } from "./paired-bars.ts";

export function adviceFigure({ advice }: Pick<FitResult, "advice">): Figure {
  const bars = advice.map((item, rank) => ({
    words: `${rank + 1}. ${item.message}`,
    length: shareLeft(item),
  }));
  return composeFigure({
    name: "advice",
    title: "What to measure next",
    caption:
      "Practical measurements, best first. Each bar is the error expected afterwards in the constant that gains most: shorter is better.",
    legend: [
      { label: "Error bar now", ...REFERENCE },
      { label: "Expected afterwards", ...BAR },
    ],
    panels: bars.length > 0 ? [barsPanel(bars, "Error bar (% of today’s)", 100)] : [],
    note: bars.length > 0 ? undefined : "No small set of measurements would tighten this fit by much.",
    table: () => ({
      columns: ["Measurement", "Constant", "Unit", "Sd now", "Sd afterwards"],
      rows: advice.map(({ action, constant, sdNow, sdAfter }) => [
        action,
        titleOf(constant),
        displayUnitOf(constant).symbol,
        shown(constant, sdNow),
        shown(constant, sdAfter),
      ]),
    }),
  });
}

function shareLeft({ sdNow, sdAfter }: Advice): number {
  return sdNow > 0 ? (100 * sdAfter) / sdNow : 100;
}
