import * as Plot from "@observablehq/plot";
import { max } from "d3";
import { flightBand, type Distances } from "../../../calibration/envelope/spread.ts";
import { SQUOPPED_SIZE, type Target } from "../../../calibration/envelope/shot.ts";
import type { Envelope } from "../../../calibration/envelope/envelope.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import type { Constants } from "../../../engine/constants.ts";
import { fly } from "../../../engine/laws/flight.ts";
import { launchOf } from "../../../engine/laws/launch.ts";
import type { Point } from "../../../engine/shadow.ts";
import { winkOf, type Wink } from "../../../engine/wink.ts";
import { composeFigure } from "../../drawing/compose.ts";
import { inMillimetres } from "../../drawing/marks.ts";
import {
  equalScales,
  extentOf,
  matMark,
  pathOf,
  potMark,
  potSection,
  snugHeight,
} from "../../drawing/side-view.ts";
import type { Cell, Figure } from "../../figure.ts";
import { COLOURS, DASHES, HALO } from "../../theme.ts";
import {
  intervalMarks,
  captionOf,
  LEVELS,
  noteFor,
  REGION_LOOKS,
  viewOf,
  type SpreadView,
} from "./spread-view.ts";

const INTERVAL_OF = { most: "interval95", half: "interval50" } as const;
/** In pixels below the mat: the two bars, and the room that they take. */
const BAR_DROPS = { range: 13, rest: 29 };
const BAR_ROOM = 40;
const LABEL_ROOM = 44;
const SHARES = ["2.5%", "25%", "50%", "75%", "97.5%"];

export function sideFigure(shown: SpreadView | Envelope, name = "envelope-side"): Figure {
  const view = viewOf(shown);
  const { shot, spread } = view;
  const constants = constantsOf(view.profile);
  const wink = winkOf(constants, shot.size);
  const meant = launchOf(constants, wink, shot);
  const flight = fly(constants, wink, meant);
  const path = pathOf(constants, wink, meant, flight?.flightTime ?? 0);
  const launches = spread.examples.map(({ launch }) => launch);
  const band = flightBand(constants, wink, launches, max(spread.examples, ({ range }) => range) ?? 0);
  const targetEnd = shot.target ? shot.target.distance + constants.potTopDiameter / 2 : 0;
  const extent = extentOf(
    wink,
    Math.max(spread.range.interval95[1], spread.rest.interval95[1], flight?.range ?? 0, targetEnd),
    Math.max(
      max(band, ({ heights }) => heights.interval95[1]) ?? 0,
      flight?.apex ?? 0,
      shot.target?.kind === "pot" ? constants.potHeight : 0,
    ),
  );

  const plot = (width: number): Plot.PlotOptions => {
    const height = snugHeight(extent, width, 190, 380) + BAR_ROOM;
    const rough = equalScales(extent, width - LABEL_ROOM, height - BAR_ROOM).pixelsPerMillimetre;
    const roomy = {
      ...extent,
      bottom: Math.min(extent.bottom, -BAR_ROOM / rough),
      right: extent.right + LABEL_ROOM / rough,
    };
    const { options, pixelsPerMillimetre } = equalScales(roomy, width, height);
    const bars = (["range", "rest"] as const).map((measure) => ({
      y: -BAR_DROPS[measure] / pixelsPerMillimetre - inMillimetres(wink.thickness / 2),
      distances: spread[measure],
      label: measure === "range" ? "lands" : "stops",
    }));
    return {
      ...options,
      y: { ...options.y, tickFormat: (tick: number) => (tick < 0 ? "" : String(tick)), tickSize: 0 },
      marks: [
        LEVELS.map((level) =>
          Plot.areaY(band, {
            x: ({ distance }) => inMillimetres(distance),
            y1: ({ heights }) => Math.max(0, inMillimetres(heights[INTERVAL_OF[level]][0])),
            y2: ({ heights }) => Math.max(0, inMillimetres(heights[INTERVAL_OF[level]][1])),
            fill: COLOURS.accent,
            fillOpacity: REGION_LOOKS[level].fill + 0.05,
            clip: true,
          }),
        ),
        Plot.line(path, { x: "x", y: "y", strokeWidth: 1.2 }),
        matMark(wink),
        flatMark(wink, 0),
        targetMark(constants, wink, shot.target),
        intervalMarks(bars, COLOURS.accent),
        Plot.text(bars, {
          x: ({ distances }) => inMillimetres(distances.interval95[1]),
          y: "y",
          text: "label",
          textAnchor: "start",
          dx: 8,
          fill: COLOURS.ink,
          ...HALO,
        }),
      ],
    };
  };

  return composeFigure({
    name,
    title: "Where it will land and stop, from the side",
    caption:
      `${captionOf(view)} The bands are free flights${shot.target ? ", drawn as if the target were not there" : ""}. ` +
      "The bars under the mat hold the middle 50% and 95% of distances, with a tick at the median.",
    legend: [
      { label: "The shot as meant", colour: COLOURS.ink, dash: DASHES.solid },
      ...LEVELS.toReversed().map((level) => ({
        label: `${REGION_LOOKS[level].label} of flights`,
        colour: COLOURS.accent,
        fill: level === "half" ? 0.47 : 0.18,
      })),
    ],
    panels: [{ plot }],
    note: noteFor(view),
    table: () => {
      const quantiles = ({ interval95, interval50, median }: Distances): Cell[] =>
        [interval95[0], interval50[0], median, interval50[1], interval95[1]].map((length) =>
          length < 0 ? null : inMillimetres(length),
        );
      const blanks = SHARES.map(() => null);
      const outline = (what: string, points: readonly Point[]): Cell[][] =>
        points.map(({ x, y }) => [what, x, y, ...blanks]);
      return {
        columns: ["What", "Distance (mm)", "Height (mm)", ...SHARES.map((share) => `${share} (mm)`)],
        rows: [
          ...band.map(({ distance, heights }) => [
            "Heights of flights",
            inMillimetres(distance),
            null,
            ...quantiles(heights),
          ]),
          ["Distances at which it lands", null, null, ...quantiles(spread.range)],
          ["Distances at which it stops", null, null, ...quantiles(spread.rest)],
          ...outline("The shot as meant", path),
          ...(shot.target?.kind === "pot"
            ? outline("The pot", potSection(constants, wink, shot.target.distance))
            : []),
          ...(shot.target?.kind === "squop"
            ? outline("The other wink", [{ x: inMillimetres(shot.target.distance), y: 0 }])
            : []),
        ],
      };
    },
  });
}

function flatMark(wink: Wink, distance: number, colour: string = COLOURS.ink): Plot.Markish {
  const [half, radius] = [inMillimetres(wink.thickness / 2), inMillimetres(wink.radius)];
  const centre = inMillimetres(distance);
  return Plot.rect([centre], {
    x1: centre - radius,
    x2: centre + radius,
    y1: -half,
    y2: half,
    fill: colour,
    stroke: colour,
  });
}

function targetMark(constants: Constants, wink: Wink, target: Target | null): Plot.Markish {
  if (target === null) return null;
  return target.kind === "pot"
    ? potMark(constants, wink, target.distance)
    : flatMark(winkOf(constants, SQUOPPED_SIZE), target.distance, COLOURS.squop);
}
