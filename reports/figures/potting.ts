import * as Plot from "@observablehq/plot";
import { max, min } from "d3";
import type { OddsFrom, Potting } from "../../calibration/player/potting.ts";
import { composeFigure } from "../drawing/compose.ts";
import { baseline, heightFor, xAxis, yAxis } from "../drawing/marks.ts";
import type { Figure } from "../figure.ts";
import { BAND_OPACITY, COLOURS, DASHES } from "../theme.ts";

const pointOf = ({ centimetres, chance, interval95: [low, high] }: OddsFrom): Record<string, number> => ({
  x: centimetres,
  y: 100 * chance,
  low: 100 * low,
  high: 100 * high,
});

/** A player's chance against distance, in their own words. */
export function pottingFigure({ curve, tapped }: Pick<Potting, "curve" | "tapped">): Figure {
  const [line, dots] = [curve.map(pointOf), tapped.map(pointOf)];
  const distances = [...curve, ...tapped].map(({ centimetres }) => centimetres);
  const smooth = { x: "x", curve: "monotone-x" } as const;
  const plot = (width: number): Plot.PlotOptions => ({
    height: heightFor(width, 0.45, 320),
    marginLeft: 40,
    x: xAxis("Distance to the pot (cm)", { domain: [min(distances)!, max(distances)!], inset: 10, ticks: 6 }),
    y: yAxis("Goes in", { domain: [0, 100], ticks: 4, tickFormat: (share: number) => `${share}%` }),
    marks: [
      baseline(),
      Plot.areaY(line, { ...smooth, y1: "low", y2: "high", fill: COLOURS.accent, fillOpacity: BAND_OPACITY }),
      Plot.line(line, { ...smooth, y: "y", stroke: COLOURS.accent, strokeWidth: 2.5 }),
      Plot.ruleX(dots, { x: "x", y1: "low", y2: "high", stroke: COLOURS.pot, strokeOpacity: 0.5 }),
      Plot.dot(dots, { x: "x", y: "y", r: 5, fill: COLOURS.pot, stroke: COLOURS.paper }),
    ],
  });
  const rowsOf = (what: string, points: readonly Record<string, number>[]): (string | number)[][] =>
    points.map((point) => [what, ...Object.values(point)]);
  return composeFigure({
    name: "your-potting",
    title: "Near and far",
    caption:
      "Your true chance should lie in the shaded band 19 times in 20. More shots narrow it." +
      (dots.length > 0 ? " The line through each dot shows how far luck alone could have moved it." : ""),
    legend: [
      { label: "Your chance", colour: COLOURS.accent, dash: DASHES.solid, fill: true },
      ...(dots.length > 0
        ? [{ label: "What you potted", colour: COLOURS.pot, shape: "circle" } as const]
        : []),
    ],
    panels: [{ plot }],
    table: () => ({
      columns: ["What", "Distance (cm)", "Goes in (%)", "At least (%)", "At most (%)"],
      rows: [...rowsOf("Predicted", line), ...rowsOf("Potted", dots)],
    }),
  });
}
