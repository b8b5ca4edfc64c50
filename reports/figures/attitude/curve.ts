import * as Plot from "@observablehq/plot";
import { nice } from "d3";
import { flatLandings, type Calibration, type ChosenShot, flown } from "../../../calibration/attitude.ts";
import type { FitResult } from "../../../calibration/fit/result.ts";
import type { Constants } from "../../../engine/constants.ts";
import type { Point } from "../../../engine/shadow.ts";
import { solveLanding } from "../../../engine/solver.ts";
import { MILLIMETRE } from "../../../engine/units.ts";
import type { WinkSize } from "../../../engine/wink.ts";
import { composeFigure } from "../../drawing/compose.ts";
import { SYMBOLS } from "../../drawing/legend.ts";
import {
  baseline,
  curveMark,
  evenSteps,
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
import { degrees, describeStyle, unmeasuredNote } from "./descriptions.ts";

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

const shotsOfFits = new WeakMap<object, Partial<Record<WinkSize, SheetShots>>>();

/** The curve with the shots of a fit, if there is one. */
export function attitudeCurveOfFit(
  calibration: Calibration,
  shot: ChosenShot,
  fit: Pick<FitResult, "engine" | "rows"> | null = null,
): Figure {
  if (fit === null) return attitudeCurveFigure(calibration, shot, { all: [], sample: [] });
  const bySize = shotsOfFits.get(fit) ?? {};
  shotsOfFits.set(fit, bySize);
  return attitudeCurveFigure(calibration, shot, (bySize[shot.size] ??= sheetShots(fit, shot.size)));
}

/** By the law only x/cos α matters, so a shot at another angle, or spun the other way, moves to the place that matches. */
function movedTo(angle: number, points: readonly Observation[]): Observation[] {
  return points.map((point) => ({
    ...point,
    x: point.x * Math.cos(angle),
    xSd: point.xSd * Math.cos(angle),
    y: Math.abs(point.y),
  }));
}

const TOUCH_LOOK = { colour: COLOURS.ink, dash: DASHES.solid };
const TOUCH_STEPS = 400;
const NEVER_FLAT =
  "At this tilt and angle the rim catches the mat before the wink comes level: raise the angle, or lessen the tilt.";

/** Degrees turned at first touch, against the range in mm. */
function touchPoint(constants: Constants, shot: ChosenShot): Point {
  const { flight, touch } = flown(constants, shot);
  return { x: inMillimetres(flight.range), y: inDegrees(Math.abs(touch.rotation)) };
}

/** Range goes about as the square of force, so these forces space the points evenly. */
function touchCurve(constants: Constants, shot: ChosenShot, farthest: number): Point[] {
  const hardest = solveLanding(constants, shot, farthest);
  if (!hardest.solved) return [];
  return evenSteps(0, 1, TOUCH_STEPS).map((share) =>
    touchPoint(constants, { ...shot, force: hardest.force * Math.sqrt(share) }),
  );
}

function flatMarks(flats: readonly Point[], pixelsPerMillimetre: number): Plot.Markish {
  const spacing = (flats[0] ? (180 * flats[0].x) / flats[0].y : 1) * pixelsPerMillimetre;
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
  const landing = touchPoint(calibration.engine, shot);
  const shown = movedTo(shot.angle, sample);
  const [, reach] = nice(0, Math.max(LEAST_REACH, 1.1 * landing.x, reachOf(shown, "x")), 5);
  const { mean, single } = rotationBands(calibration, shot, reach);
  const farthest = (mean.at(-1)?.x ?? 0) * MILLIMETRE;
  const flats = flatLandings(calibration.engine, shot, farthest).map(({ range, halfTurns }) => ({
    x: inMillimetres(range),
    y: 180 * halfTurns,
  }));
  const touches = touchCurve(calibration.engine, shot, farthest);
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
    x: xAxis("Range x (mm)", { domain: [0, reach] }),
    y: yAxis("Rotation φ (°)", { domain: [0, top], ticks: rotationTicks(top) }),
    marks: [
      baseline(),
      guides.map(({ series, curve }) => curveMark(curve, series, 0.8)),
      rotationMarks({ mean, single }, line),
      curveMark(touches, TOUCH_LOOK, 1),
      flatMarks(flats, (width - 60) / reach),
      observationMarks(shown),
      labelMarks(shown, reach / 2),
      Plot.dot([landing], {
        x: "x",
        y: "y",
        symbol: SYMBOLS.diamond,
        r: 5.5,
        fill: TOUCH_LOOK.colour,
        stroke: COLOURS.paper,
      }),
    ],
  });
  return composeFigure({
    name: "rotation-by-distance",
    title: "Rotation against distance",
    caption:
      `How far ${describeStyle(shot)} turns. The heavy line is the law, for the moment when the centre is back at its starting height. ` +
      "The rim touches sooner, by up to a quarter turn or so, unless the wink comes down flat" +
      (flats.length > 0 ? ", as it does at the ranges marked. " : ". ") +
      `Shots from the sheets are moved to the distance that gives the same x/cos α at ${degrees(shot.angle)}; ` +
      "each belongs on the line of its own tilt.",
    legend: [
      { label: "The law", ...line },
      { label: "At first touch", ...TOUCH_LOOK },
      { label: "This shot", colour: TOUCH_LOOK.colour, shape: "diamond" },
      { label: "Lands flat (mm)", colour: COLOURS.ink, shape: "circle" },
      ...bandLegend(line.colour),
      ...TILT_SERIES.filter((series) => shown.some((point) => point.series === series)),
      ...observationLegend(shown),
    ],
    panels: [{ plot }],
    note: noteOf(
      ...(flats.length === 0 && top > 1.1 * 180 ? [NEVER_FLAT] : []),
      ...samplingNote(shown.length, all.length, "shot"),
      ...unmeasuredNote(calibration),
    ),
    table: () => {
      const table = observationTable(["Distance", "mm"], ["Rotation", "°"], movedTo(shot.angle, all), [
        { label: "The line", band: mean },
        { label: "One shot", band: single },
        ...guides.map(({ series, curve }) => ({
          label: `The line, ${series.label.toLowerCase()}`,
          band: curve,
        })),
      ]);
      const drawn = { "Lands flat": flats, "This shot": [landing], "At first touch": touches };
      for (const [series, points] of Object.entries(drawn))
        table.rows.push(...points.map(({ x, y }) => [series, null, null, x, null, y, null, null, null]));
      return table;
    },
  });
}
