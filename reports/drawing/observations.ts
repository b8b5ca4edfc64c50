/** Rows of a sheet as points with error bars, drawn alike in every figure. */
import * as Plot from "@observablehq/plot";
import { group, max } from "d3";
import { countOf } from "../../engine/words.ts";
import type { FittedRow } from "../../calibration/fit/result.ts";
import type { Row } from "../../calibration/sheet/row.ts";
import type { Cell, FigureTable } from "../figure.ts";
import { COLOURS, HALO, type SeriesStyle } from "../theme.ts";
import { SYMBOLS, type LegendItem } from "./legend.ts";
import { thinned, type BandPoint } from "./marks.ts";
import { shorten } from "./svg.ts";

export interface Series extends SeriesStyle {
  readonly label: string;
}

/** In the units of its axes. */
export interface Observation extends Pick<FittedRow, "row" | "outlier"> {
  readonly series: Series;
  readonly x: number;
  readonly y: number;
  readonly xSd: number;
  readonly ySd: number;
}

const MOST_POINTS = 300;
/** Past this many points, full-size ones would hide each other. */
const CROWD = 60;
const MOST_LABELS = 5;
const LABEL_WIDTH = 100;

function isReconstructed({ row }: Observation): boolean {
  return row.provenance === "reconstructed";
}

/** For a mark's `title`, which is its tip in a page and its SVG title in a file. */
export function rowTip({ id, file, line }: Pick<Row, "id" | "file" | "line">): string {
  return `${id}: ${file}, line ${line}`;
}

/** Those to draw: outliers first, then an even sample. */
export function sampleOf(points: readonly Observation[]): Observation[] {
  return thinned(points, MOST_POINTS, ({ outlier }) => outlier);
}

export function samplingNote(shown: number, total: number, noun: string, plural?: string): string[] {
  if (shown >= total) return [];
  return [
    `Showing an even sample of ${shown} of the ${countOf(total, noun, plural)}, with any outliers first.`,
  ];
}

export function noteOf(...sentences: readonly string[]): string | undefined {
  return sentences.length === 0 ? undefined : sentences.join(" ");
}

/** How far the points and their bars reach along an axis. */
export function reachOf(points: readonly Observation[], axis: "x" | "y"): number {
  return max(points, (point) => point[axis] + Math.min(point[`${axis}Sd`], Math.abs(point[axis]) / 2)) ?? 0;
}

/** Error bars of one sd, points that are hollow if reconstructed, and rings round outliers. */
export function observationMarks(points: readonly Observation[], radius = 3.6): Plot.Markish[] {
  const crowded = points.length > CROWD;
  const marks = Array.from(
    group(points, ({ series }) => series),
    ([{ colour, shape }, members]) => {
      const bar = { stroke: colour, strokeOpacity: crowded ? 0.25 : 0.75, clip: true };
      const dot = {
        x: "x",
        y: "y",
        symbol: SYMBOLS[shape],
        r: crowded ? 0.6 * radius : radius,
        clip: false,
        title: ({ row, outlier }: Observation) => rowTip(row) + (outlier ? " (outlier)" : ""),
      };
      return [
        Plot.ruleY(
          members.filter(({ xSd }) => xSd > 0),
          { y: "y", x1: (p) => p.x - p.xSd, x2: (p) => p.x + p.xSd, ...bar },
        ),
        Plot.ruleX(
          members.filter(({ ySd }) => ySd > 0),
          { x: "x", y1: (p) => p.y - p.ySd, y2: (p) => p.y + p.ySd, ...bar },
        ),
        Plot.dot(
          members.filter((point) => !isReconstructed(point)),
          { ...dot, fill: colour, stroke: COLOURS.paper, strokeWidth: 0.6 },
        ),
        Plot.dot(members.filter(isReconstructed), {
          ...dot,
          fill: crowded ? "none" : COLOURS.paper,
          stroke: colour,
          strokeWidth: crowded ? 0.8 : 1.2,
        }),
      ];
    },
  );
  return [
    ...marks,
    Plot.dot(
      points.filter(({ outlier }) => outlier),
      { x: "x", y: "y", r: 8, strokeWidth: 1 },
    ),
  ];
}

/** Names every point when there are few, and otherwise the first outliers. Labels turn inwards at `middle`. */
export function labelMarks(points: readonly Observation[], middle: number, all = true): Plot.Markish[] {
  const named = all && points.length <= MOST_LABELS ? points : points.filter(({ outlier }) => outlier);
  return [-1, 1].map((side) =>
    Plot.text(
      named.slice(0, MOST_LABELS).filter(({ x }) => (x > middle ? -1 : 1) === side),
      {
        x: "x",
        y: "y",
        text: ({ row }: Observation) => shorten(row.id, LABEL_WIDTH),
        textAnchor: side < 0 ? "end" : "start",
        dx: 7 * side,
        dy: -11,
        fontSize: 11,
        fill: COLOURS.ink,
        ...HALO,
      },
    ),
  );
}

/** Explains hollow points and rings, where there are any. */
export function observationLegend(points: readonly Observation[]): LegendItem[] {
  const items: LegendItem[] = [];
  if (points.some(isReconstructed)) {
    items.push({
      label: "Hollow: reconstructed, not measured",
      colour: COLOURS.muted,
      shape: "circle",
      hollow: true,
    });
  }
  if (points.some(({ outlier }) => outlier)) {
    items.push({ label: "Outlier", colour: COLOURS.ink, shape: "circle", ringed: true });
  }
  return items;
}

export interface NamedBand {
  readonly label: string;
  readonly band: readonly BandPoint[];
}

/** Every point, then each curve with its band. An axis is a name and a unit. */
export function observationTable(
  [xName, xUnit]: readonly [string, string],
  [yName, yUnit]: readonly [string, string],
  points: readonly Observation[],
  bands: readonly NamedBand[],
): FigureTable {
  const axes = [
    `${xName} (${xUnit})`,
    `${xName} sd (${xUnit})`,
    `${yName} (${yUnit})`,
    `${yName} sd (${yUnit})`,
  ];
  const pointRows = points.map(({ row, series, x, xSd, y, ySd }): Cell[] => {
    return [`${series.label}, ${row.wink} wink`, row.id, row.provenance, x, xSd, y, ySd, null, null];
  });
  const bandRows = bands.flatMap(({ label, band }) =>
    band.map(({ x, y, low, high }): Cell[] => [label, null, null, x, null, y, null, low, high]),
  );
  return {
    columns: ["Series", "Id", "Provenance", ...axes, `95% low (${yUnit})`, `95% high (${yUnit})`],
    rows: [...pointRows, ...bandRows],
  };
}
