import * as Plot from "@observablehq/plot";
import type { Contour } from "../../../calibration/fit/result.ts";
import { composeFigure, type Panel } from "../../drawing/compose.ts";
import { SYMBOLS } from "../../drawing/legend.ts";
import { baseline, heightFor, xAxis, yAxis } from "../../drawing/marks.ts";
import type { Cell, Figure } from "../../figure.ts";
import { BAND_OPACITY, COLOURS, DASHES } from "../../theme.ts";
import { axisLabel, shown } from "./constant-axis.ts";

const percent = (probability: number): string => `${Math.round(100 * probability)}%`;
/** The innermost region has a solid edge. */
const LEVEL_DASHES = [DASHES.solid, DASHES.dashed, DASHES.dotted];

export function contoursFigure(contours: readonly Contour[]): Figure {
  const probabilities = [
    ...new Set(contours.flatMap(({ levels }) => levels.map(({ probability }) => probability))),
  ].sort((a, b) => a - b);
  const dashOf = (probability: number): string =>
    LEVEL_DASHES[probabilities.indexOf(probability)] ?? DASHES.dashDot;
  return composeFigure({
    name: "contours",
    title: "Two constants at a time",
    caption:
      "The pairs of values that the rows and the priors allow, with the other constants refitted. " +
      "A long, slanting region means that the rows fix a combination of the two better than either one.",
    legend: [
      { label: "Best fit", colour: COLOURS.ink, shape: "diamond" },
      ...probabilities.map((probability) => ({
        label: `${percent(probability)} region`,
        colour: COLOURS.accent,
        dash: dashOf(probability),
      })),
    ],
    panels: contours.map((contour) => panelOf(contour, dashOf)),
    note: contours.length === 0 ? "No pair of constants was chosen." : undefined,
    table: () => ({
      columns: ["x constant", "y constant", "Outline", "x", "y"],
      rows: contours.flatMap(tableRows),
    }),
  });
}

function inDisplayUnits({ names }: Contour, [x, y]: readonly [number, number]): [number, number] {
  return [shown(names[0], x), shown(names[1], y)];
}

function tableRows(contour: Contour): Cell[][] {
  const labels = contour.names.map(axisLabel);
  return [
    [...labels, "Best fit", ...inDisplayUnits(contour, contour.best)],
    ...contour.levels.flatMap(({ probability, outline }) =>
      outline.map((point) => [...labels, percent(probability), ...inDisplayUnits(contour, point)]),
    ),
  ];
}

function panelOf(contour: Contour, dashOf: (probability: number) => string): Panel {
  return {
    plot: (width) => ({
      height: heightFor(width, 0.6, 320),
      x: xAxis(axisLabel(contour.names[0]), { inset: 12, ticks: width / 80 }),
      y: yAxis(axisLabel(contour.names[1]), { inset: 12 }),
      marks: [
        baseline(),
        contour.levels.map(({ probability, outline }) =>
          Plot.line(
            outline.map((point) => inDisplayUnits(contour, point)),
            {
              fill: COLOURS.accent,
              fillOpacity: BAND_OPACITY,
              stroke: COLOURS.accent,
              strokeWidth: 1.5,
              strokeDasharray: dashOf(probability),
            },
          ),
        ),
        Plot.dot([inDisplayUnits(contour, contour.best)], {
          symbol: SYMBOLS.diamond,
          fill: COLOURS.ink,
          r: 3.6,
        }),
      ],
    }),
  };
}
