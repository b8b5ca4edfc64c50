import * as Plot from "@observablehq/plot";
import { median } from "d3";
import { type Calibration } from "../../calibration/attitude.ts";
import { DEGREES } from "../../calibration/display.ts";
import { countOf, capitalised } from "../../engine/words.ts";
import type { FitResult } from "../../calibration/fit/result.ts";
import type { FlightModel } from "../../engine/constants.ts";
import type { Style } from "../../engine/solver.ts";
import { WINK_SIZES, type WinkSize } from "../../engine/wink.ts";
import { composeFigure, type Panel } from "../drawing/compose.ts";
import type { LegendItem } from "../drawing/legend.ts";
import { baseline, curveMark, heightFor, xAxis, yAxis, type BandPoint } from "../drawing/marks.ts";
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
import { COLOURS, DASHES, HALO } from "../theme.ts";
import { bandLegend, rotationBands, rotationMarks, type RotationBands } from "./rotation-bands.ts";
import { rotationTicks, seriesAt, shotPoints, shotsOf, TILT_SERIES, type ShotPoint } from "./shot-points.ts";

export type RotationData = Calibration & Pick<FitResult, "rows">;

interface Law extends RotationBands {
  readonly series: Series;
  readonly tilt: number;
  /** The straight line, where the engine's curve departs from it. */
  readonly vacuum: readonly BandPoint[];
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
    table: () => observationTable(["x/cos α", "mm"], ["Rotation", "°"], points, views.flatMap(namedBands)),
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

function lawOf(data: RotationData, style: Style, reach: number): Law {
  const bandsIn = (model: FlightModel): RotationBands =>
    rotationBands({ ...data, engine: { ...data.engine, model } }, style, reach, Math.cos(style.angle));
  const vacuum = data.engine.model === "air" ? bandsIn("vacuum").mean : [];
  return { ...bandsIn(data.engine.model), series: seriesAt(style.tilt), tilt: style.tilt, vacuum };
}

function namedBands({ size, laws }: SizeView): NamedBand[] {
  return laws.flatMap(({ tilt, mean, single }) => [
    { label: `The line, tilt ${tilt}, ${size} wink`, band: mean },
    { label: `One shot, tilt ${tilt}, ${size} wink`, band: single },
  ]);
}

function panelOf({ size, points, laws, reach }: SizeView): Panel {
  const highest = Math.max(reachOf(points, "y"), ...laws.map(({ mean }) => 1.1 * (mean.at(-1)?.y ?? 0)));
  const top = 1.04 * highest || 90;
  return {
    title: `${capitalised(size)} winks`,
    plot: (width) => ({
      height: heightFor(width, 0.95, 340),
      x: xAxis("x/cos α (mm)", { domain: [0, reach] }),
      y: yAxis("Rotation φ (°)", { domain: [0, top], ticks: rotationTicks(top) }),
      marks: [
        baseline(),
        laws.map((law) => [
          rotationMarks(law, law.series),
          curveMark(law.vacuum, { colour: COLOURS.ink, dash: DASHES.dotted }, 1.2),
        ]),
        observationMarks(points),
        labelMarks(points, reach / 2),
        slopeLabels(laws),
      ],
    }),
  };
}

function slopeLabels(laws: readonly Law[]): Plot.Markish {
  const labels = laws.flatMap(({ mean, vacuum, series, tilt }) => {
    const [end, straight] = [mean.at(-1), vacuum.at(-1) ?? mean.at(-1)];
    if (end === undefined || !straight?.x) return [];
    const slope = `c = ${Number((straight.y / straight.x).toPrecision(2))}°/mm`;
    return {
      ...end,
      colour: series.colour,
      text: tilt === 0 || tilt === 1 ? slope : `tilt ${Number(tilt.toFixed(2))}: ${slope}`,
    };
  });
  return labels.map((label) =>
    Plot.text([label], {
      x: "x",
      y: "y",
      text: "text",
      textAnchor: "end",
      dy: -10,
      fill: label.colour,
      fontWeight: 600,
      ...HALO,
    }),
  );
}

function legendOf(drawn: readonly { series: Series }[], inAir: boolean): LegendItem[] {
  return [
    ...TILT_SERIES.filter((series) => drawn.some((item) => item.series === series)),
    ...(inAir ? [{ label: "The law in vacuum", colour: COLOURS.ink, dash: DASHES.dotted }] : []),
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
