import * as Plot from "@observablehq/plot";
import { group, max } from "d3";
import type { FitResult, FittedRow, Reading } from "../../calibration/fit/result.ts";
import { QUANTITY_SPECS } from "../../calibration/sheet/quantities.ts";
import { KIND_QUANTITIES, type Quantity, ROW_KINDS } from "../../calibration/sheet/row.ts";
import { fly } from "../../engine/laws/flight.ts";
import { winkOf } from "../../engine/wink.ts";
import { composeFigure, type Panel } from "../drawing/compose.ts";
import { baseline, inMillimetres, jitter, thinned, xAxis, yAxis } from "../drawing/marks.ts";
import {
  labelMarks,
  noteOf,
  observationLegend,
  observationMarks,
  sampleOf,
  type Observation,
  type Series,
} from "../drawing/observations.ts";
import type { Cell, Figure } from "../figure.ts";
import { quantityTitle } from "../quantities.ts";
import { COLOURS, SERIES } from "../theme.ts";
import { seriesAt, TILT_SERIES } from "./shot-points.ts";

type ResidualData = Pick<FitResult, "engine" | "rows">;

interface Residual extends Pick<FittedRow, "row" | "launch"> {
  readonly reading: Reading;
  /** In sds. */
  readonly size: number;
  /** The worst reading of an outlier. */
  readonly outlier: boolean;
}

const FELT_SERIES: Series = { ...SERIES.accent, label: "Felt tests" };
/** In sds: a residual beyond this is drawn at the edge, so that it does not squash the rest. */
const WIDEST = 8;
const MOST_A_LINE = 80;
const LINE_HEIGHT = 26;
const BAND = { fill: COLOURS.muted, fillOpacity: 0.1 };

/** A shot's own offset absorbs its rotation residual, so the error in predicting a reading says more. */
function sizeOf({ leaveOneOut, residual }: Reading): number {
  return leaveOneOut !== null && leaveOneOut.sd > 0 ? leaveOneOut.error / leaveOneOut.sd : residual;
}

function residualsOf(rows: readonly FittedRow[]): Residual[] {
  return rows.flatMap(({ row, launch, readings, outlier }) => {
    const worst = outlier ? max(readings, (reading) => Math.abs(sizeOf(reading))) : undefined;
    return readings.map((reading) => {
      const size = sizeOf(reading);
      return { row, launch, reading, size, outlier: Math.abs(size) === worst };
    });
  });
}

export function residualsFigure(data: ResidualData): Figure {
  const residuals = residualsOf(data.rows);
  const limit = Math.min(WIDEST, Math.max(3, Math.ceil(max(residuals, ({ size }) => Math.abs(size)) ?? 0)));
  const lines = linesOf(residuals);
  const strip = lines.flatMap((line, index) => stripPoints(line.residuals, index, limit));
  const trend = sampleOf(trendPoints(data, residuals, limit));
  const height = Math.max(trend.length > 0 ? 240 : 0, 66 + LINE_HEIGHT * lines.length);
  const series = [...TILT_SERIES, FELT_SERIES].filter((one) => strip.some((point) => point.series === one));
  return composeFigure({
    name: "residuals",
    title: "Residuals",
    caption:
      "Each reading less what all the others predict of it, in sds. If the model and the stated errors are right, " +
      "19 in 20 fall in the shaded band" +
      (trend.length > 0 ? ", and the rotations show no trend with distance." : "."),
    legend: [
      ...series.map(({ label, colour, shape }) => ({ label, colour, shape })),
      { label: "Within 2 sd", colour: BAND.fill, fill: BAND.fillOpacity },
      ...observationLegend(strip),
    ],
    panels: [
      ...(strip.length > 0
        ? [
            stripPanel(
              lines.map(({ label }) => label),
              strip,
              limit,
              height,
            ),
          ]
        : []),
      ...(trend.length > 0 ? [trendPanel(trend, limit, height)] : []),
    ],
    note: noteOf(
      ...(residuals.length === 0 ? ["No reading took part in the fit."] : []),
      ...(strip.length < residuals.length
        ? [`Showing an even sample of up to ${MOST_A_LINE} readings a line, with any outliers first.`]
        : []),
      ...(residuals.some(({ size }) => Math.abs(size) > limit)
        ? [`Residuals beyond ${limit} sd are drawn at the edge.`]
        : []),
    ),
    table: () => ({
      columns: [
        "Id",
        "Kind",
        "Quantity",
        "Unit",
        "Measured",
        "Sd",
        "Fitted",
        "Residual (sd)",
        "Left-out residual (sd)",
      ],
      rows: residuals.map(tableRow),
    }),
  });
}

function tableRow({ row, reading, size }: Residual): Cell[] {
  const title = quantityTitle(reading.quantity);
  const { unit } = QUANTITY_SPECS[reading.quantity];
  const values = [reading.measured, reading.sd, reading.predicted].map((value) => value / unit.size);
  return [row.id, row.kind, title, unit.symbol, ...values, reading.residual, reading.leaveOneOut && size];
}

function linesOf(residuals: readonly Residual[]): { label: string; residuals: Residual[] }[] {
  const groups = group(
    residuals,
    ({ row }) => row.kind,
    ({ reading }) => reading.quantity,
  );
  return ROW_KINDS.flatMap((kind) =>
    KIND_QUANTITIES[kind].flatMap((quantity: Quantity) => {
      const members = groups.get(kind)?.get(quantity);
      const label = kind === "slide" && quantity === "speed" ? "Slide speed" : quantityTitle(quantity);
      return members === undefined ? [] : { label, residuals: members };
    }),
  );
}

function pointOf({ row, outlier }: Residual, x: number, y: number): Observation {
  return {
    row,
    outlier,
    series: row.kind === "shot" ? seriesAt(row.tilt) : FELT_SERIES,
    x,
    y,
    xSd: 0,
    ySd: 0,
  };
}

const clamped = (size: number, limit: number): number => Math.max(-limit, Math.min(limit, size));

function stripPoints(residuals: readonly Residual[], line: number, limit: number): Observation[] {
  return thinned(residuals, MOST_A_LINE, ({ outlier }) => outlier).map((residual, index) =>
    pointOf(residual, clamped(residual.size, limit), line + 0.55 * (jitter(index) - 0.5)),
  );
}

function trendPoints({ engine }: ResidualData, residuals: readonly Residual[], limit: number): Observation[] {
  return residuals.flatMap((residual) => {
    const { row, launch, reading, size } = residual;
    if (launch === null || !(reading.quantity === "rotation" || reading.quantity === "spin")) return [];
    const range =
      row.measured.range?.value ?? fly(engine, winkOf(engine, row.wink), launch, row.landingHeight)?.range;
    return range === undefined ? [] : pointOf(residual, inMillimetres(range), clamped(size, limit));
  });
}

function stripPanel(
  labels: readonly string[],
  points: readonly Observation[],
  limit: number,
  height: number,
): Panel {
  return {
    title: "Every reading",
    plot: () => ({
      height,
      marginLeft: 98,
      x: xAxis("Residual (sd)", { domain: [-limit, limit], inset: 8, ticks: 6 }),
      y: {
        domain: [labels.length - 0.4, -0.6],
        ticks: labels.map((_, line) => line),
        tickFormat: (line: number) => labels[line],
        tickSize: 0,
        label: null,
        grid: true,
      },
      marks: [
        Plot.rect([0], { x1: -2, x2: 2, ...BAND }),
        baseline(),
        Plot.ruleX([0], { stroke: COLOURS.muted }),
        observationMarks(points, points.length > 60 ? 4.2 : 3.4),
        labelMarks(points, 0, false),
      ],
    }),
  };
}

function trendPanel(points: readonly Observation[], limit: number, height: number): Panel {
  const reach = 1.05 * (max(points, ({ x }) => x) ?? 0) || 1;
  return {
    title: "Rotation and spin, by distance",
    plot: () => ({
      height,
      x: xAxis("Range (mm)", { domain: [0, reach] }),
      y: yAxis("Residual (sd)", { domain: [-limit, limit], inset: 8, grid: false, ticks: 6 }),
      marks: [
        Plot.rect([0], { y1: -2, y2: 2, ...BAND }),
        baseline(),
        Plot.ruleY([0], { stroke: COLOURS.muted }),
        observationMarks(points),
        labelMarks(points, reach / 2, false),
      ],
    }),
  };
}
