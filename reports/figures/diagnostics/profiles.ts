import * as Plot from "@observablehq/plot";
import { extent } from "d3";
import { displayUnitOf, titleOf } from "../../../calibration/display.ts";
import type { ProfileInterval } from "../../../calibration/fit/result.ts";
import { composeFigure, type Panel } from "../../drawing/compose.ts";
import { baseline, curveMark, xAxis, yAxis } from "../../drawing/marks.ts";
import type { Figure } from "../../figure.ts";
import { BAND_OPACITY, COLOURS, DASHES } from "../../theme.ts";
import { axisLabel, shown, SMALL_PANEL } from "./constant-axis.ts";

const CURVE = { colour: COLOURS.accent, dash: DASHES.solid };
const THRESHOLD = { colour: COLOURS.muted, dash: DASHES.dashed };

export function profilesFigure(intervals: readonly ProfileInterval[]): Figure {
  return composeFigure({
    name: "profile-intervals",
    title: "How the fit worsens as each constant moves",
    caption:
      "Each constant is held in turn while the others are refitted, without priors. Its 95% interval is where χ² has " +
      "risen by less than the dashed line. A curve that never crosses it leaves that end open: the rows set no limit there.",
    legend: [
      { label: "Rise in χ²", ...CURVE },
      { label: "95% threshold", ...THRESHOLD },
      { label: "95% interval", colour: CURVE.colour, fill: true },
    ],
    panels: intervals.map(panelOf),
    minPanelWidth: SMALL_PANEL.width,
    note: intervals.length === 0 ? "No constant was profiled." : undefined,
    table: () => ({
      columns: ["Constant", "Unit", "Value", "Rise in χ²", "95% threshold"],
      rows: intervals.flatMap(({ name, curve, threshold }) =>
        curve.map(({ value, deltaChiSquare }) => [
          titleOf(name),
          displayUnitOf(name).symbol,
          shown(name, value),
          deltaChiSquare,
          threshold,
        ]),
      ),
    }),
  });
}

function describeEnds([low, high]: ProfileInterval["intervalEnds"]): string {
  if (low === "closed") return high === "closed" ? "" : ": no upper limit";
  return high === "closed" ? ": no lower limit" : ": no limits";
}

function panelOf({ name, curve, threshold, interval95, intervalEnds }: ProfileInterval): Panel {
  const points = curve.map(({ value, deltaChiSquare }) => ({ x: shown(name, value), y: deltaChiSquare }));
  const [low, high] = [shown(name, interval95[0]), shown(name, interval95[1])];
  const [least = low, most = high] = extent(points, ({ x }) => x);
  const margin = (high - low) / 4;
  return {
    title: titleOf(name) + describeEnds(intervalEnds),
    plot: () => ({
      height: SMALL_PANEL.height,
      marginLeft: SMALL_PANEL.marginLeft,
      x: xAxis(axisLabel(name), {
        domain: [Math.max(Math.min(least, low), low - margin), Math.min(Math.max(most, high), high + margin)],
        ticks: SMALL_PANEL.ticks,
      }),
      y: yAxis("Δχ²", { domain: [0, 2 * threshold], ticks: 3, grid: false }),
      marks: [
        baseline(),
        Plot.rect([0], { x1: low, x2: high, fill: CURVE.colour, fillOpacity: BAND_OPACITY }),
        Plot.ruleY([threshold], { stroke: THRESHOLD.colour, strokeDasharray: THRESHOLD.dash }),
        curveMark(points, CURVE),
      ],
    }),
  };
}
