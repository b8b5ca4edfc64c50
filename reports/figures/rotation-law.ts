import * as Plot from "@observablehq/plot";
import { median } from "d3";
import { offsetBand, spinPath, type Calibration } from "../../calibration/attitude.ts";
import { countOf, DEGREES } from "../../calibration/display.ts";
import type { FitResult, Interval } from "../../calibration/fit/result.ts";
import { spinRatio } from "../../engine/launch.ts";
import { WINK_SIZES, winkOf, type WinkSize } from "../../engine/wink.ts";
import { composeFigure, type Panel } from "../drawing/compose.ts";
import type { LegendItem } from "../drawing/legend.ts";
import {
  bandMark,
  baseline,
  curveMark,
  evenSteps,
  GUIDE,
  heightFor,
  inDegrees,
  inMillimetres,
  xAxis,
  yAxis,
  type BandPoint,
} from "../drawing/marks.ts";
import {
  labelMarks,
  noteOf,
  observationLegend,
  observationMarks,
  observationTable,
  reachOf,
  sampleOf,
  samplingNote,
  type NamedBand,
  type Observation,
  type Series,
} from "../drawing/observations.ts";
import type { Figure } from "../figure.ts";
import { BAND_OPACITY, COLOURS, DASHES } from "../theme.ts";
import { capitalised } from "../words.ts";
import { rotationTicks, seriesAt, shotPoints, shotsOf, TILT_SERIES, type ShotPoint } from "./shot-points.ts";

export type RotationData = Calibration & Pick<FitResult, "rows">;

interface Law extends NamedBand {
  readonly series: Series;
  /** Where single shots fall. */
  readonly shots: readonly BandPoint[];
  /** The straight line, where the engine's curve departs from it. */
  readonly vacuum: readonly Pick<BandPoint, "x" | "y">[];
}

interface SizeView {
  readonly size: WinkSize;
  readonly points: readonly Observation[];
  readonly laws: readonly Law[];
  /** In mm. */
  readonly reach: number;
}

/** In mm of x/cos α: what an empty figure spans. */
const EMPTY_REACH = 300;
const MOST_OTHER_TILTS = 3;
const CURVE_STEPS = 20;
export const SHOT_BAND_OPACITY = BAND_OPACITY / 2;

export function rotationLawFigure(data: RotationData): Figure {
  const points = shotPoints(data.engine, data.rows);
  const sizes = WINK_SIZES.filter((size) => points.some(({ row }) => row.wink === size));
  const views = (sizes.length > 0 ? sizes : (["large"] as const)).map((size) =>
    viewOf(
      data,
      size,
      points.filter(({ row }) => row.wink === size),
    ),
  );
  const shown = views.flatMap((view) => view.points);
  const inAir = data.engine.model === "air";
  const laws = views.flatMap((view) => view.laws);
  return composeFigure({
    name: "rotation-law",
    title: "Rotation against x/cos α",
    caption:
      "Each point is a shot, with bars of one sd. " +
      (inAir
        ? "The curves are the engine’s flights in air, at the shots’ median angle, which turn more than φ = c·x/cos α. "
        : "The lines are the fitted law φ = c·x/cos α, whose slope c is set by the offset and not by the force. ") +
      "The darker band holds the line at 95%; the lighter one adds the scatter from shot to shot.",
    legend: [...legendOf([...laws, ...shown], inAir), ...observationLegend(shown)],
    panels: views.map(panelOf),
    note: noteOf(...samplingNote(shown.length, points.length, "shot"), ...omissions(data, points)),
    table: () => observationTable(["x/cos α", "mm"], ["Rotation", "°"], points, laws),
  });
}

function viewOf(data: RotationData, size: WinkSize, points: readonly ShotPoint[]): SizeView {
  const shown = sampleOf(points);
  const reach = 1.04 * reachOf(shown, "x") || EMPTY_REACH;
  const tilts = [...new Set(points.flatMap(({ row }) => row.tilt ?? []))].sort((a, b) => a - b);
  const others = tilts.filter((tilt) => tilt > 0 && tilt < 1);
  const drawn = tilts.length === 0 || others.length > MOST_OTHER_TILTS ? [0, 1] : tilts;
  const laws = drawn.map((tilt) => {
    const angle = median(
      points.filter(({ row }) => row.tilt === tilt),
      ({ elevation }) => elevation,
    );
    return lawOf(data, { size, tilt, angle: angle ?? 45 * DEGREES.size }, reach);
  });
  return { size, points: shown, laws, reach };
}

function lawOf(
  data: RotationData,
  style: { size: WinkSize; tilt: number; angle: number },
  reach: number,
): Law {
  const { engine } = data;
  const offset = offsetBand(data, style.tilt);
  const turned = (by: number, path: number): number =>
    inDegrees(spinRatio(winkOf(engine, style.size), by) * path);
  const paths = evenSteps(0, reach / 1000, engine.model === "air" ? CURVE_STEPS : 1).flatMap((straight) => {
    const path = spinPath(engine, style, straight * Math.cos(style.angle));
    return path === null ? [] : { x: inMillimetres(straight), straight, path };
  });
  const between = ([low, high]: Interval): BandPoint[] =>
    paths.map(({ x, path }) => ({
      x,
      y: turned(offset.value, path),
      low: turned(low, path),
      high: turned(high, path),
    }));
  return {
    label: `Fitted, tilt ${style.tilt}, ${style.size} wink`,
    series: seriesAt(style.tilt),
    band: between(offset.mean),
    shots: between(offset.shot),
    vacuum:
      engine.model === "air"
        ? paths.map(({ x, straight }) => ({ x, y: turned(offset.value, straight) }))
        : [],
  };
}

function panelOf({ size, points, laws, reach }: SizeView): Panel {
  const highest = Math.max(reachOf(points, "y"), ...laws.map(({ band }) => band.at(-1)?.y ?? 0));
  const top = 1.08 * highest || 90;
  return {
    title: `${capitalised(size)} winks`,
    plot: (width) => ({
      height: heightFor(width),
      x: xAxis("x/cos α (mm)", { domain: [0, reach] }),
      y: yAxis("Rotation φ (°)", { domain: [0, top], ticks: rotationTicks(top) }),
      marks: [
        baseline(),
        laws.map(({ series, band, shots, vacuum }) => [
          bandMark(shots, series.colour, SHOT_BAND_OPACITY),
          bandMark(band, series.colour),
          Plot.line(vacuum, { x: "x", y: "y", ...GUIDE, stroke: COLOURS.ink, strokeWidth: 1 }),
          curveMark(band, series),
        ]),
        observationMarks(points),
        labelMarks(points, reach / 2),
      ],
    }),
  };
}

export function bandLegend(colour: string): LegendItem[] {
  return [
    { label: "95%: the line", colour, fill: BAND_OPACITY + SHOT_BAND_OPACITY },
    { label: "95%: one shot", colour, fill: SHOT_BAND_OPACITY },
  ];
}

function legendOf(drawn: readonly { series: Series }[], inAir: boolean): LegendItem[] {
  return [
    ...TILT_SERIES.filter((series) => drawn.some((item) => item.series === series)),
    ...(inAir ? [{ label: "The law in vacuum", colour: COLOURS.muted, dash: DASHES.dotted }] : []),
    ...bandLegend(COLOURS.muted),
  ];
}

function omissions({ rows }: RotationData, points: readonly ShotPoint[]): string[] {
  const shots = shotsOf(rows).length;
  if (shots === 0) return ["There are no shots, so the lines rest on no rows here."];
  const completed = points.filter((point) => point.completed).length;
  const missing = shots - points.length;
  return [
    ...(completed > 0
      ? [`For ${countOf(completed, "shot")}, the fitted flight supplies a range, angle or time.`]
      : []),
    ...(missing > 0
      ? [`Not drawn: ${countOf(missing, "shot")} without a rotation, range or usable angle.`]
      : []),
  ];
}
