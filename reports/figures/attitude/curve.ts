import * as Plot from "@observablehq/plot";
import { nice } from "d3";
import { flatLandings, type Calibration } from "../../../calibration/attitude.ts";
import type { FitResult } from "../../../calibration/fit/result.ts";
import type { WinkSize } from "../../../engine/wink.ts";
import { composeFigure } from "../../drawing/compose.ts";
import { SYMBOLS } from "../../drawing/legend.ts";
import {
  baseline,
  curveMark,
  GUIDE,
  heightFor,
  inDegrees,
  inMillimetres,
  thinned,
  xAxis,
  yAxis,
} from "../../drawing/marks.ts";
import {
  labelMarks,
  noteOf,
  observationLegend,
  observationMarks,
  observationTable,
  reachOf,
  samplingNote,
  type Observation,
} from "../../drawing/observations.ts";
import type { Figure } from "../../figure.ts";
import { COLOURS, DASHES, HALO } from "../../theme.ts";
import { bandLegend, rotationBands, rotationMarks } from "../rotation-bands.ts";
import { rotationTicks, seriesAt, shotPoints, TILT_SERIES } from "../shot-points.ts";
import { flown, type ChosenShot } from "./strobe.ts";
import { degrees, describeStyle, unmeasuredNote } from "./words.ts";

/** In mm: the least that the distance axis spans. */
const LEAST_REACH = 200;

/** Pixels between flat landings that are given a number, and a mark. */
const LABEL_SPACING = 34;
const MARK_SPACING = 9;

/** The sheets' shots with one size of wink. Found once, and not each time a slider moves. */
export interface SheetShots {
  readonly all: readonly Observation[];
  readonly sample: readonly Observation[];
}

/** Few enough to draw again in every frame. */
const MOST_SHOTS = 60;

export function sheetShots({ engine, rows }: Pick<FitResult, "engine" | "rows">, size: WinkSize): SheetShots {
  const all = shotPoints(
    engine,
    rows.filter(({ row }) => row.wink === size),
  );
  return { all, sample: thinned(all, MOST_SHOTS, ({ outlier }) => outlier) };
}

/** By the law only x/cos α matters, so a shot at another angle moves to the distance that matches. */
function movedTo(angle: number, points: readonly Observation[]): Observation[] {
  return points.map((point) => ({
    ...point,
    x: point.x * Math.cos(angle),
    xSd: point.xSd * Math.cos(angle),
  }));
}

function flatMarks(flats: readonly { x: number; y: number }[], pixelsPerMillimetre: number): Plot.Markish {
  const spacing = (flats[0]?.x ?? 1) * pixelsPerMillimetre;
  const every = (pixels: number): typeof flats =>
    flats.filter((_, index) => (index + 1) % Math.ceil(pixels / spacing) === 0);
  const place = { x: "x", y: "y" };
  return [
    Plot.ruleX(every(LABEL_SPACING), { x: "x", y1: 0, y2: "y", ...GUIDE }),
    Plot.dot(every(MARK_SPACING), { ...place, r: 2.4, fill: COLOURS.ink }),
    Plot.text(every(LABEL_SPACING), {
      x: "x",
      text: ({ x }) => x.toFixed(0),
      frameAnchor: "bottom",
      dy: -4,
      fontSize: 11,
      fill: COLOURS.ink,
      ...HALO,
    }),
  ];
}

export function attitudeCurveFigure(
  calibration: Calibration,
  shot: ChosenShot,
  { all, sample }: SheetShots,
): Figure {
  const { flight } = flown(calibration.engine, shot);
  const landing = { x: inMillimetres(flight.range), y: inDegrees(flight.rotation) };
  const shown = movedTo(shot.angle, sample);
  const [, reach] = nice(0, Math.max(LEAST_REACH, 1.1 * landing.x, reachOf(shown, "x")), 5);
  const { mean, single } = rotationBands(calibration, shot, reach);
  const flats = flatLandings(calibration.engine, shot, (mean.at(-1)?.x ?? 0) / 1000).map(
    (distance, index) => ({
      x: inMillimetres(distance),
      y: 180 * (index + 1),
    }),
  );
  const top = 1.1 * Math.max(180, mean.at(-1)?.y ?? 0, reachOf(shown, "y"));
  const guides = [0, 1]
    .filter((tilt) => tilt !== shot.tilt && shown.some(({ row }) => row.tilt === tilt))
    .map((tilt) => ({
      series: seriesAt(tilt),
      curve: rotationBands(calibration, { ...shot, tilt }, reach).mean,
    }));
  const line = { colour: COLOURS.accent, dash: DASHES.solid };
  const plot = (width: number): Plot.PlotOptions => ({
    height: heightFor(width),
    x: xAxis("Landing distance x (mm)", { domain: [0, reach] }),
    y: yAxis("Rotation φ (°)", { domain: [0, top], ticks: rotationTicks(top) }),
    marks: [
      baseline(),
      guides.map(({ series, curve }) => curveMark(curve, series, 0.8)),
      rotationMarks({ mean, single }, line),
      flatMarks(flats, (width - 60) / reach),
      observationMarks(shown),
      labelMarks(shown, reach / 2),
      Plot.dot([landing], {
        x: "x",
        y: "y",
        symbol: SYMBOLS.diamond,
        r: 5.5,
        fill: line.colour,
        stroke: COLOURS.paper,
      }),
    ],
  });
  return composeFigure({
    name: "rotation-by-distance",
    title: "Rotation against distance",
    caption:
      `How far ${describeStyle(shot)} has turned when it lands. It lands flat after each half turn, at the distances marked. ` +
      `Shots from the sheets are moved to the distance that gives the same x/cos α at ${degrees(shot.angle)}; ` +
      "each belongs on the line of its own tilt.",
    legend: [
      { label: "This shot", ...line, shape: "diamond" },
      { label: "Lands flat (mm)", colour: COLOURS.ink, shape: "circle" },
      ...bandLegend(line.colour),
      ...TILT_SERIES.filter((series) => shown.some((point) => point.series === series)),
      ...observationLegend(shown),
    ],
    panels: [{ plot }],
    note: noteOf(...samplingNote(shown.length, all.length, "shot"), ...unmeasuredNote(calibration)),
    table: () => {
      const table = observationTable(["Distance", "mm"], ["Rotation", "°"], movedTo(shot.angle, all), [
        { label: "The line", band: mean },
        { label: "One shot", band: single },
      ]);
      table.rows.push(...flats.map(({ x, y }) => ["Lands flat", null, null, x, null, y, null, null, null]));
      return table;
    },
  });
}
