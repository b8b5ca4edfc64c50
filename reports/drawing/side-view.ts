/** A flight seen from the side, in mm, with heights from the wink's centre at launch. */
import * as Plot from "@observablehq/plot";
import type { Constants } from "../../engine/constants.ts";
import { flightAtTime, type FlightState, type Launch } from "../../engine/laws/flight.ts";
import { potOf, potOutline } from "../../engine/pot.ts";
import { leanAfter, overhang } from "../../engine/touchdown.ts";
import type { Wink } from "../../engine/wink.ts";
import { COLOURS } from "../theme.ts";
import { evenSteps, inMillimetres, xAxis, yAxis } from "./marks.ts";

/** What must be in view, in mm. */
export interface Extent {
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
  readonly top: number;
}

/** Room for a tumbling wink that reaches this far and this high, in metres. */
export function extentOf(wink: Wink, range: number, apex: number, lowest = 0): Extent {
  const room = 1.25 * inMillimetres(wink.radius);
  return {
    left: -room,
    right: inMillimetres(range) + room,
    bottom: inMillimetres(lowest) - room,
    top: inMillimetres(apex) + room,
  };
}

const MARGINS = { marginTop: 24, marginRight: 8, marginBottom: 40, marginLeft: 36 };

/** Scales that show a millimetre at the same length across and up, and how many pixels that is. */
export function equalScales(
  extent: Extent,
  width: number,
  tallest: number,
): { options: Plot.PlotOptions; pixelsPerMillimetre: number } {
  const { left, right, bottom, top } = extent;
  const across = width - MARGINS.marginLeft - MARGINS.marginRight;
  const up = tallest - MARGINS.marginTop - MARGINS.marginBottom;
  const scale = Math.min(across / (right - left), up / (top - bottom));
  const options = {
    ...MARGINS,
    height: tallest,
    x: xAxis("Distance (mm)", { domain: [left, left + across / scale], ticks: across / 60, labelOffset: 34 }),
    y: yAxis("Height (mm)", { domain: [bottom, bottom + up / scale], grid: false, ticks: up / 45 }),
  };
  return { options, pixelsPerMillimetre: scale };
}

/** The least height that shows all of `extent` at full width, within limits. */
export function snugHeight(extent: Extent, width: number, least: number, most: number): number {
  const across = width - MARGINS.marginLeft - MARGINS.marginRight;
  const needed = (across * (extent.top - extent.bottom)) / (extent.right - extent.left);
  return Math.round(Math.min(most, Math.max(least, needed + MARGINS.marginTop + MARGINS.marginBottom)));
}

export function matMark(wink: Wink): Plot.Markish {
  return Plot.ruleY([-inMillimetres(wink.thickness / 2)], { stroke: COLOURS.muted });
}

const PATH_STEPS = 32;

export function pathOf(
  constants: Constants,
  wink: Wink,
  launch: Launch,
  until: number,
): { x: number; y: number }[] {
  return evenSteps(0, until, PATH_STEPS).map((time) => {
    const { distance, height } = flightAtTime(constants, wink, launch, time);
    return { x: inMillimetres(distance), y: inMillimetres(height) };
  });
}

/** Seconds between flashes: the shortest round interval that gives no more than about `most` of them. */
export function flashInterval(flightTime: number, most: number): number {
  const least = Math.max(flightTime / most, 1e-3);
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * ([1, 1.5, 2, 2.5, 3, 4, 5].find((step) => step * decade >= least) ?? 10);
}

/** Metres. A rim this far into the felt is drawn as on it. */
const PILE = 0.2e-3;

/**
 * Just after launch a fast tumble swings the rim below the mat. The real wink is then still coming out of the
 * dent that the squidger made, which the engine does not model, so it is not drawn.
 */
export function isInMat(wink: Wink, { height, rotation, upwardSpeed }: FlightState): boolean {
  return upwardSpeed > 0 && height + PILE < overhang(wink, leanAfter(rotation));
}

/** The state at each flash, stopping half an interval short of `until`, where the caller draws the wink itself. */
export function flashesOf(
  constants: Constants,
  wink: Wink,
  launch: Launch,
  interval: number,
  until: number,
): FlightState[] {
  const count = Math.max(1, Math.round(until / interval));
  return Array.from({ length: count }, (_, flash) =>
    flightAtTime(constants, wink, launch, flash * interval),
  ).filter((state) => !isInMat(wink, state));
}

/** The rim that led at launch. A forward tumble takes it down first: clockwise, for a flight to the right. */
export function rimAt(wink: Wink, state: FlightState, side: 1 | -1 = 1): [x: number, y: number] {
  return [
    inMillimetres(state.distance + side * wink.radius * Math.cos(state.rotation)),
    inMillimetres(state.height - side * wink.radius * Math.sin(state.rotation)),
  ];
}

/** Winks edge-on and to scale, each with a dot on one rim so that the eye can follow the turn. */
export function winkMarks(
  wink: Wink,
  states: readonly FlightState[],
  look: { colour: string; pixelsPerMillimetre: number; opacity: number },
): Plot.Markish {
  const { colour, pixelsPerMillimetre, opacity } = look;
  const strokeWidth = Number(Math.max(1.3, inMillimetres(wink.thickness) * pixelsPerMillimetre).toFixed(1));
  const edges = states.map((state) => [...rimAt(wink, state), ...rimAt(wink, state, -1)]);
  return [
    Plot.link(edges, {
      x1: "0",
      y1: "1",
      x2: "2",
      y2: "3",
      stroke: colour,
      strokeWidth,
      strokeOpacity: opacity,
    }),
    Plot.dot(edges, { x: "0", y: "1", r: strokeWidth / 2 + 0.8, fill: COLOURS.ink, fillOpacity: opacity }),
  ];
}

/** The pot in section, with its centre `distance` away. */
export function potSection(constants: Constants, wink: Wink, distance: number): { x: number; y: number }[] {
  const half = potOutline(potOf(constants));
  const outline = [...half, ...half.toReversed().map(({ radius, height }) => ({ radius: -radius, height }))];
  return outline.map(({ radius, height }) => ({
    x: inMillimetres(distance + radius),
    y: inMillimetres(height - wink.thickness / 2),
  }));
}

export function potMark(constants: Constants, wink: Wink, distance: number): Plot.Markish {
  const paint = { fill: COLOURS.muted, stroke: COLOURS.muted, strokeWidth: 0.6 };
  return Plot.line(potSection(constants, wink, distance), { x: "x", y: "y", ...paint });
}
