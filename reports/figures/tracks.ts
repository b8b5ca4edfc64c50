import * as Plot from "@observablehq/plot";
import { extent } from "d3";
import type { Position, SegmentKind, TrackAnalysis } from "../../calibration/track/track.ts";
import { composeFigure, type Panel } from "../drawing/compose.ts";
import { SYMBOLS, type LegendItem } from "../drawing/legend.ts";
import { curveMark, inMillimetres, thinned, xAxis, yAxis } from "../drawing/marks.ts";
import { equalScales, snugHeight } from "../drawing/side-view.ts";
import type { Figure } from "../figure.ts";
import { COLOURS, DASHES, type Shape } from "../theme.ts";

type Part = SegmentKind | "flawed";

export const PART_NAMES: Record<Part, string> = {
  rest: "At rest",
  flight: "Flight",
  bounce: "Bounce",
  slide: "Slide",
  other: "Not used",
  flawed: "Bad frame",
};

const LOOKS: Record<Part, { colour: string; shape: Shape; hollow?: true }> = {
  rest: { colour: COLOURS.muted, shape: "square" },
  flight: { colour: COLOURS.squop, shape: "circle" },
  bounce: { colour: COLOURS.pot, shape: "triangle" },
  slide: { colour: COLOURS.extra, shape: "diamond" },
  other: { colour: COLOURS.muted, shape: "circle", hollow: true },
  flawed: { colour: COLOURS.ink, shape: "diamond", hollow: true },
};
const FITTED = { colour: COLOURS.ink, dash: DASHES.solid };
const MOST_PANELS = 12;
const MOST_POINTS = 600;

function partsOf({ samples, segments }: TrackAnalysis): Part[] {
  const parts = samples.map((): Part => "other");
  for (const { kind, first, last } of segments) parts.fill(kind, first, last + 1);
  return parts.map((part, index) => (samples[index]?.flaw ? "flawed" : part));
}

/** The flights of one track share its samples. Each keeps those from the rest before it to the rest before the next. */
function ownStretch(analysis: TrackAnalysis): TrackAnalysis {
  const { samples, segments, start } = analysis;
  const flights = segments.flatMap(({ kind, last }, at) =>
    kind === "flight" ? [{ at, end: samples[last]!.time }] : [],
  );
  const own = flights.findIndex(({ end }) => start !== null && end >= start.time);
  if (analysis.flight === undefined || flights.length < 2 || own < 0) return analysis;
  const leadIn = ({ at }: { at: number }): number => (segments[at - 1]?.kind === "rest" ? at - 1 : at);
  const next = flights[own + 1];
  const kept = segments.slice(own === 0 ? 0 : leadIn(flights[own]!), next && leadIn(next));
  const from = kept[0]!.first;
  return {
    ...analysis,
    samples: samples.slice(from, kept.at(-1)!.last + 1),
    segments: kept.map((segment) => ({ ...segment, first: segment.first - from, last: segment.last - from })),
  };
}

function panelOf(analysis: TrackAnalysis, title: string | undefined, tallest: number): Panel {
  const inMetres = analysis.units.length === "m";
  const origin = analysis.samples[0] ?? { x: 0, y: 0 };
  const scaled = inMetres ? inMillimetres : (pixels: number): number => pixels;
  const shown = ({ x, y }: Position): Position => ({ x: scaled(x - origin.x), y: scaled(y - origin.y) });
  const parts = partsOf(analysis);
  const points = thinned(
    analysis.samples.map((sample, index) => ({ ...shown(sample), part: parts[index] })),
    MOST_POINTS,
    ({ part }) => part === "flight",
  );
  const [left = 0, right = 1] = extent(points, ({ x }) => x);
  const [bottom = 0, top = 1] = extent(points, ({ y }) => y);
  const room = 0.04 * Math.max(right - left, top - bottom) || 1;
  const view = { left: left - room, right: right + room, bottom: bottom - room, top: top + room };
  const unit = inMetres ? "mm" : "px";
  return {
    title,
    plot(width) {
      const { options } = equalScales(view, width, snugHeight(view, width, 190, tallest));
      return {
        ...options,
        x: { ...options.x, ...xAxis(`Along (${unit})`, { tickSpacing: 90 }) },
        y: { ...options.y, ...yAxis(`Up (${unit})`, { grid: false }) },
        marks: [
          analysis.curves.map((curve) => curveMark(curve.map(shown), FITTED, 1)),
          Object.entries(LOOKS).map(([part, { colour, shape, hollow }]) =>
            Plot.dot(
              points.filter((point) => point.part === part),
              { x: "x", y: "y", r: 2.6, symbol: SYMBOLS[shape], [hollow ? "stroke" : "fill"]: colour },
            ),
          ),
        ],
      };
    },
  };
}

/** One track in detail, or several side by side, each with its fitted flight. */
export function tracksFigure(all: readonly TrackAnalysis[]): Figure {
  const analyses = all.map(ownStretch);
  const shown = thinned(analyses, MOST_PANELS, ({ verdict }) => verdict !== "ok");
  const isAlone = analyses.length === 1;
  const present = new Set(shown.flatMap(partsOf));
  const legend = (Object.keys(LOOKS) as Part[])
    .filter((part) => present.has(part))
    .map((part): LegendItem => ({ label: PART_NAMES[part], ...LOOKS[part] }));
  return composeFigure({
    name: isAlone ? "track" : "tracks",
    title: isAlone ? "The track and its fitted flight" : "Every track",
    caption:
      "Points are the wink’s centre, frame by frame, measured from the first. Lines are the arcs fitted to them. Across and up are at equal scales.",
    legend: [
      ...legend,
      ...(shown.some(({ curves }) => curves.length > 0) ? [{ label: "Fitted arc", ...FITTED }] : []),
    ],
    panels: shown.map((analysis) =>
      isAlone
        ? panelOf(analysis, undefined, 400)
        : panelOf(analysis, `${analysis.verdict}: ${analysis.file}, ${analysis.name}`, 190),
    ),
    minPanelWidth: 260,
    note:
      shown.length < analyses.length
        ? `${shown.length} of ${analyses.length} tracks, doubtful ones first.`
        : undefined,
    table: () => ({
      columns: ["file", "track", "time", "time_unit", "x", "y", "length_unit", "part"],
      rows: analyses.flatMap((analysis) => {
        const { file, name, units, samples } = analysis;
        const parts = partsOf(analysis);
        return samples.map(({ time, x, y }, index) => [
          file,
          name,
          time,
          units.time,
          x,
          y,
          units.length,
          parts[index] ?? null,
        ]);
      }),
    }),
  });
}
