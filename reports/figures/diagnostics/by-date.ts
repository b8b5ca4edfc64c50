import * as Plot from "@observablehq/plot";
import { isoParse, utcDay } from "d3";
import { displayUnitOf, titleOf } from "../../../calibration/display.ts";
import type { FittedConstant } from "../../../calibration/fit/result.ts";
import type { DayFit } from "../../../calibration/study/fit-study.ts";
import type { FittedName } from "../../../engine/constants.ts";
import { listOf } from "../../../engine/words.ts";
import { composeFigure } from "../../drawing/compose.ts";
import { baseline, heightFor, xAxis, yAxis } from "../../drawing/marks.ts";
import type { Figure } from "../../figure.ts";
import { BAND_OPACITY, COLOURS } from "../../theme.ts";
import { axisLabel, shown } from "./constant-axis.ts";

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const SHORT_DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
/** In pixels. */
const TICK_SPACING = 90;

/** "2026-10-06" gives "6 Oct 2026". */
export function formatDay(date: string): string {
  return DAY.format(isoParse(date)!);
}

export function isMeasured({ status }: FittedConstant): boolean {
  return status === "determined" || status === "at-bound";
}

/** One constant as each day's rows alone give it, against the pooled fit. */
export function byDateFigure(
  days: readonly DayFit[],
  name: FittedName,
  pooled: FittedConstant | undefined,
): Figure {
  const points = days
    .filter(({ constants }) => isMeasured(constants[name]))
    .map(({ constants: { [name]: constant }, ...day }) => {
      const [value, sd, low, high] = [constant.value, constant.sd, ...constant.interval95].map((each) =>
        shown(name, each),
      );
      return { ...day, time: isoParse(day.date)!, value: value!, sd: sd!, low: low!, high: high! };
    });
  const silent = days
    .filter(({ constants }) => !isMeasured(constants[name]))
    .map(({ date }) => formatDay(date));
  const band = pooled && isMeasured(pooled) ? [pooled] : [];
  const colourOf = ({ leftOut }: { leftOut: boolean }): string => (leftOut ? COLOURS.muted : COLOURS.accent);
  const plot = (width: number): Plot.PlotOptions => {
    const [first, last] = [utcDay.offset(points[0]!.time, -1), utcDay.offset(points.at(-1)!.time, 1)];
    const span = utcDay.count(first, last);
    const ticks = utcDay.range(points[0]!.time, last, Math.ceil((span * TICK_SPACING) / width));
    return {
      marginLeft: 54,
      height: heightFor(width, 0.5, 300),
      x: xAxis("Date", {
        type: "utc",
        domain: [first, last],
        inset: 16,
        ticks,
        tickFormat: (time: Date) => (span > 300 ? DAY : SHORT_DAY).format(time),
      }),
      y: yAxis(axisLabel(name), { inset: 8 }),
      color: { type: "identity" },
      marks: [
        baseline(),
        Plot.rect(band, {
          y1: ({ interval95 }) => shown(name, interval95[0]),
          y2: ({ interval95 }) => shown(name, interval95[1]),
          fill: COLOURS.accent,
          fillOpacity: BAND_OPACITY,
        }),
        Plot.ruleX(points, { x: "time", y1: "low", y2: "high", stroke: colourOf, strokeWidth: 1.5 }),
        Plot.dot(points, {
          x: "time",
          y: "value",
          r: 4,
          stroke: colourOf,
          fill: ({ leftOut }) => (leftOut ? COLOURS.paper : COLOURS.accent),
        }),
      ],
    };
  };
  return composeFigure({
    name: "by-date",
    title: `${titleOf(name)}, day by day`,
    caption: [
      "Each day’s sheets are fitted alone, and each bar is a 95% interval.",
      ...(band.length > 0 ? ["The band is the 95% interval of the pooled fit."] : []),
      ...(points.some(({ leftOut }) => leftOut)
        ? ["A hollow point is a day that is left out of the pooled fit."]
        : []),
    ].join(" "),
    panels: points.length === 0 ? [] : [{ plot }],
    note:
      points.length === 0
        ? "No day’s rows determine it on their own."
        : silent.length > 0
          ? `Not determined on ${listOf(silent, 4)}.`
          : undefined,
    table: () => ({
      columns: ["Date", "Sheets", "Unit", titleOf(name), "sd", "95% low", "95% high", "In the pooled fit"],
      rows: points.map(({ date, files, value, sd, low, high, leftOut }) => [
        date,
        files.join(", "),
        displayUnitOf(name).symbol,
        value,
        sd,
        low,
        high,
        leftOut ? "no" : "yes",
      ]),
    }),
  });
}
