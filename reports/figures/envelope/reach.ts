import * as Plot from "@observablehq/plot";
import { DEGREES } from "../../../calibration/display.ts";
import type { Reach } from "../../../calibration/envelope/reach.ts";
import { fly } from "../../../engine/laws/flight.ts";
import { winkOf } from "../../../engine/wink.ts";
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
import type { Figure } from "../../figure.ts";
import { BAND_OPACITY, COLOURS, DASHES, HALO } from "../../theme.ts";
import { brief, millimetres } from "./descriptions.ts";

const ANGLES = [15, 25, 35, 45, 55, 65, 75, 85];
/** In pixels. A flight is named only if its apex is this far above the last that was. */
const LEAST_LABEL_GAP = 13;

/** `pot` is the distance to the pot's centre. */
export function reachFigure(reach: Reach, pot: number): Figure {
  const { constants, size, force, speed, highest, farthest } = reach;
  const wink = winkOf(constants, size);
  const flights = ANGLES.map((angle) => {
    const launch = { speed, elevation: angle * DEGREES.size, spin: 0 };
    const path = pathOf(constants, wink, launch, fly(constants, wink, launch)?.flightTime ?? 0);
    return { angle, path, top: path.reduce((best, point) => (point.y > best.y ? point : best)) };
  });
  const bound = reach.bound.map(({ x, y }) => ({ x: inMillimetres(x), y: inMillimetres(y) }));
  const extent = extentOf(
    wink,
    Math.max(farthest.distance, pot + constants.potTopDiameter / 2),
    Math.max(highest, constants.potHeight),
  );
  const plot = (width: number): Plot.PlotOptions => {
    const { options, pixelsPerMillimetre } = equalScales(extent, width, snugHeight(extent, width, 200, 420));
    let lastHeight = 0;
    const named = flights.filter(({ top }) => {
      const isClear = (top.y - lastHeight) * pixelsPerMillimetre >= LEAST_LABEL_GAP;
      if (isClear) lastHeight = top.y;
      return isClear;
    });
    return {
      ...options,
      marks: [
        Plot.areaY(bound, { x: "x", y: "y", fill: COLOURS.accent, fillOpacity: BAND_OPACITY / 2 }),
        flights.map(({ path }) =>
          Plot.line(path, { x: "x", y: "y", stroke: COLOURS.muted, strokeWidth: 0.9 }),
        ),
        Plot.line(bound, { x: "x", y: "y", stroke: COLOURS.accent, strokeWidth: 2.4 }),
        matMark(wink),
        potMark(constants, wink, pot),
        Plot.text(named, {
          x: ({ top }) => top.x,
          y: ({ top }) => top.y,
          text: ({ angle }) => `${angle}°`,
          fontSize: 11,
          fill: COLOURS.ink,
          ...HALO,
        }),
      ],
    };
  };
  return composeFigure({
    name: "reach",
    title: `Where a ${size} wink can reach with ${brief(force)} N`,
    caption:
      `Free flights at ${brief(speed)} m/s in ${constants.model}, with the pot to scale at ${millimetres(pot)}. ` +
      "No angle takes the wink’s centre beyond the heavy curve, and every point under it is on two flights, one low and one high.",
    legend: [
      { label: "Bounding curve", colour: COLOURS.accent, dash: DASHES.solid, fill: BAND_OPACITY / 2 },
      { label: "A flight, with its angle", colour: COLOURS.muted, dash: DASHES.solid },
    ],
    panels: [{ plot }],
    table: () => ({
      columns: ["Curve", "Distance (mm)", "Height (mm)"],
      rows: [
        ...bound.map(({ x, y }) => ["bound", x, y]),
        ...flights.flatMap(({ angle, path }) => path.map(({ x, y }) => [`${angle}°`, x, y])),
        ...potSection(constants, wink, pot).map(({ x, y }) => ["pot", x, y]),
      ],
    }),
  });
}
