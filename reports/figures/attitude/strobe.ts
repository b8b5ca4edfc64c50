import * as Plot from "@observablehq/plot";
import type { Calibration } from "../../../calibration/attitude.ts";
import {
  flightAtTime,
  fly,
  type Flight,
  type FlightState,
  type Launch,
} from "../../../engine/laws/flight.ts";
import { launchOf } from "../../../engine/laws/launch.ts";
import type { Constants } from "../../../engine/constants.ts";
import type { Style } from "../../../engine/solver.ts";
import { winkOf, type Wink } from "../../../engine/wink.ts";
import { composeFigure } from "../../drawing/compose.ts";
import { inDegrees, inMillimetres } from "../../drawing/marks.ts";
import { noteOf } from "../../drawing/observations.ts";
import {
  equalScales,
  extentOf,
  flashesOf,
  flashInterval,
  matMark,
  pathOf,
  winkMarks,
} from "../../drawing/side-view.ts";
import type { Figure } from "../../figure.ts";
import { COLOURS, DASHES } from "../../theme.ts";
import { capitalised } from "../../../engine/words.ts";
import { describeStyle, unmeasuredNote } from "./words.ts";

export interface ChosenShot extends Style {
  readonly force: number;
}

export interface FlownShot {
  readonly wink: Wink;
  readonly launch: Launch;
  readonly flight: Flight;
}

const NO_FLIGHT: Flight = { range: 0, apex: 0, flightTime: 0, rotation: 0 };
const FLASHES = 24;

export function flown(constants: Constants, shot: ChosenShot): FlownShot {
  const wink = winkOf(constants, shot.size);
  const launch = launchOf(constants, wink, shot);
  return { wink, launch, flight: fly(constants, wink, launch) ?? NO_FLIGHT };
}

/** The same at every force, so that the controls beneath a figure stay where they are. */
export function sideViewHeight(width: number): number {
  return Math.round(Math.min(330, Math.max(220, 0.45 * width)));
}

/** `progress` is the share of the flight to show, for animation. */
export function strobeFigure(calibration: Calibration, shot: ChosenShot, progress = 1): Figure {
  const { engine } = calibration;
  const { wink, launch, flight } = flown(engine, shot);
  const interval = flashInterval(flight.flightTime, FLASHES);
  const statesUntil = (time: number): { flashes: FlightState[]; last: FlightState } => ({
    flashes: flashesOf(engine, wink, launch, interval, time),
    last: flightAtTime(engine, wink, launch, time),
  });
  const plot = (width: number): Plot.PlotOptions => {
    const { flashes, last } = statesUntil(progress * flight.flightTime);
    const { options, pixelsPerMillimetre } = equalScales(
      extentOf(wink, flight.range, flight.apex),
      width,
      sideViewHeight(width),
    );
    const look = { colour: COLOURS.accent, pixelsPerMillimetre };
    const marks = [
      matMark(wink),
      Plot.line(pathOf(engine, wink, launch, last.time), {
        x: "x",
        y: "y",
        stroke: COLOURS.accent,
        strokeWidth: 0.8,
      }),
      winkMarks(wink, flashes, { ...look, opacity: 0.42 }),
      winkMarks(wink, [last], { ...look, opacity: 1 }),
    ];
    return { ...options, marks };
  };
  return composeFigure({
    name: "strobe",
    title: "The flight, under a strobe",
    caption:
      `${capitalised(describeStyle(shot))}, pressed with ${shot.force} N and lit every ${Number((1000 * interval).toFixed(1))} ms. ` +
      "The flight ends when the centre is back at its starting height; a leaning rim would touch a moment sooner. " +
      "Distance and height are at equal scales.",
    legend: [
      { label: "The wink, edge-on", colour: COLOURS.accent, dash: DASHES.solid },
      { label: "The rim that led", colour: COLOURS.ink, shape: "circle" },
    ],
    panels: [{ plot }],
    note: noteOf(...unmeasuredNote(calibration)),
    table: () => {
      const { flashes, last } = statesUntil(flight.flightTime);
      return {
        columns: ["Time (s)", "Distance (mm)", "Height (mm)", "Rotation (°)"],
        rows: [...flashes, last].map(({ time, distance, height, rotation }) => [
          time,
          inMillimetres(distance),
          inMillimetres(height),
          inDegrees(rotation),
        ]),
      };
    },
  });
}
