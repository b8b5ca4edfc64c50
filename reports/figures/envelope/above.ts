import * as Plot from "@observablehq/plot";
import { extent, max } from "d3";
import { outlineOf } from "../../../calibration/envelope/region.ts";
import { SQUOPPED_SIZE, type Target } from "../../../calibration/envelope/shot.ts";
import type { Regions } from "../../../calibration/envelope/spread.ts";
import type { Ending, Trial } from "../../../calibration/envelope/trial.ts";
import type { Envelope } from "../../../calibration/envelope/envelope.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import type { Constants } from "../../../engine/constants.ts";
import type { Point } from "../../../engine/shadow.ts";
import { winkOf } from "../../../engine/wink.ts";
import { composeFigure, type Panel } from "../../drawing/compose.ts";
import { SYMBOLS, type LegendItem } from "../../drawing/legend.ts";
import { evenSteps, heightFor, inMillimetres, xAxis, yAxis } from "../../drawing/marks.ts";
import { equalScales, type Extent } from "../../drawing/side-view.ts";
import type { Figure } from "../../figure.ts";
import { COLOURS, DASHES, type Shape } from "../../theme.ts";
import { captionOf, LEVELS, noteFor, REGION_LOOKS, viewOf, type SpreadView } from "./spread-view.ts";
import { tooLowNote } from "./descriptions.ts";

const ENDING_LOOKS: Record<Ending, { colour: string; shape: Shape; hollow: boolean }> = {
  missed: { colour: COLOURS.muted, shape: "circle", hollow: true },
  "bounced-out": { colour: COLOURS.extra, shape: "triangle", hollow: false },
  made: { colour: COLOURS.pot, shape: "circle", hollow: false },
};
const ENDINGS = Object.keys(ENDING_LOOKS) as Ending[];
const MOST_DOTS = 250;
/** Millimetres kept in view around the regions, so that a shot with no spread still has a scale. */
const BORDER = 8;

const X = ({ x }: Point): number => inMillimetres(x);
const Y = ({ y }: Point): number => inMillimetres(y);

export function aboveFigure(shown: SpreadView | Envelope, name = "envelope-above"): Figure {
  const view = viewOf(shown);
  const { shot, spread } = view;
  const { target } = shot;
  const rim = targetOutline(constantsOf(view.profile), target);
  const dots = spread.examples.slice(0, MOST_DOTS);
  const panel = (title: string, regions: Regions | null, placeOf: (trial: Trial) => Point | null): Panel => ({
    title,
    plot: (width) => ({
      ...scalesFor(frameOf([...(regions ? outlineOf(regions.most) : []), ...rim]), width),
      marks: [
        Plot.frame({ strokeOpacity: 0.25 }),
        regions && regionMarks(regions, "fill"),
        ENDINGS.map((ending) =>
          dotMark(
            dots.flatMap((trial) => (trial.ending === ending ? (placeOf(trial) ?? []) : [])),
            ending,
          ),
        ),
        Plot.line(rim, { x: X, y: Y, stroke: COLOURS.ink, strokeWidth: 2 }),
        regions && regionMarks(regions, "line"),
      ],
    }),
  });
  const landsTitle = target?.kind === "pot" ? "Comes down to the rim’s height" : "Lands";
  return composeFigure({
    name,
    title: "Where it will land and stop, from above",
    caption:
      `${captionOf(view)} The shot goes from left to right. Each dot is the centre of one of the first ${dots.length} winks, ` +
      "and each region is grown until it holds its share of them all. Each panel has its own scale.",
    legend: [...LEVELS.toReversed().map((level) => REGION_LOOKS[level]), ...legendFor(target)],
    panels: [
      panel(landsTitle, spread.landingRegions, ({ landing }) => landing),
      panel("Stops", spread.restRegions, ({ rest }) => rest),
    ],
    note: noteFor(view, tooLowNote(spread, target)),
    table: () => ({
      columns: ["What", "Kind", "Along (mm)", "Left (mm)"],
      rows: [
        ...rowsOf("lands", spread.landingRegions, dots, ({ landing }) => landing),
        ...rowsOf("stops", spread.restRegions, dots, ({ rest }) => rest),
        ...rim.map((point) => ["target", "outline", X(point), Y(point)]),
      ],
    }),
  });
}

function targetOutline(constants: Constants, target: Target | null): Point[] {
  if (target === null) return [];
  const radius =
    target.kind === "pot" ? constants.potTopDiameter / 2 : winkOf(constants, SQUOPPED_SIZE).radius;
  return evenSteps(0, 2 * Math.PI, 48).map((turn) => ({
    x: target.distance + radius * Math.cos(turn),
    y: radius * Math.sin(turn),
  }));
}

function frameOf(points: readonly Point[]): Extent {
  const [left = 0, right = 0] = extent(points, X);
  const side = (max(points, (point) => Math.abs(Y(point))) ?? 0) + BORDER;
  return { left: left - BORDER, right: right + BORDER, bottom: -side, top: side };
}

/** Equal both ways, with the frame in the middle. */
function scalesFor(frame: Extent, width: number): Plot.PlotOptions {
  const { options } = equalScales(frame, width, heightFor(width, 0.66));
  const centred = (axis: "x" | "y", middle: number): Plot.ScaleOptions => {
    const [low, high] = options[axis]!.domain as [number, number];
    return {
      domain: [middle - (high - low) / 2, middle + (high - low) / 2],
      ticks: options[axis]!.ticks,
      grid: false,
    };
  };
  return {
    ...options,
    x: xAxis("Along the line of the shot (mm)", centred("x", (frame.left + frame.right) / 2)),
    y: yAxis("To the left (mm)", centred("y", 0)),
  };
}

function regionMarks(regions: Regions, part: "fill" | "line"): Plot.Markish {
  return LEVELS.map((level) => {
    const { colour, fill, dash } = REGION_LOOKS[level];
    const paint =
      part === "fill" ? { fill: colour, fillOpacity: fill } : { stroke: colour, strokeDasharray: dash };
    return Plot.line(outlineOf(regions[level]), { x: X, y: Y, ...paint });
  });
}

function dotMark(points: readonly Point[], ending: Ending): Plot.Markish {
  const { colour, shape, hollow } = ENDING_LOOKS[ending];
  const paint = hollow ? { stroke: colour, strokeWidth: 0.8 } : { fill: colour, fillOpacity: 0.75 };
  return Plot.dot(points, {
    x: X,
    y: Y,
    r: shape === "circle" ? 1.8 : 2.4,
    symbol: SYMBOLS[shape],
    clip: true,
    ...paint,
  });
}

function legendFor(target: Target | null): LegendItem[] {
  if (target === null) return [{ label: "A shot", ...ENDING_LOOKS.missed }];
  const isPot = target.kind === "pot";
  return [
    { label: isPot ? "Potted" : "Squopped", ...ENDING_LOOKS.made },
    ...(isPot ? [{ label: "Bounced out", ...ENDING_LOOKS["bounced-out"] }] : []),
    { label: "Missed", ...ENDING_LOOKS.missed },
    { label: isPot ? "The pot’s rim" : "The other wink", colour: COLOURS.ink, dash: DASHES.solid },
  ];
}

function rowsOf(
  what: string,
  regions: Regions | null,
  dots: readonly Trial[],
  placeOf: (trial: Trial) => Point | null,
): (string | number)[][] {
  const row = (kind: string, point: Point | null): (string | number)[][] =>
    point ? [[what, kind, X(point), Y(point)]] : [];
  return [
    ...LEVELS.flatMap((level) =>
      (regions ? outlineOf(regions[level]) : []).flatMap((point) =>
        row(`${REGION_LOOKS[level].label} outline`, point),
      ),
    ),
    ...dots.flatMap((trial) => row(`shot, ${trial.ending}`, placeOf(trial))),
  ];
}
