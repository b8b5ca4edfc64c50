import * as Plot from "@observablehq/plot";
import { flown, type Calibration, type ChosenShot, type FlownShot } from "../../../calibration/attitude.ts";
import { flightAtTime, type FlightState } from "../../../engine/laws/flight.ts";
import { leanAfter } from "../../../engine/touchdown.ts";
import type { Constants } from "../../../engine/constants.ts";
import { composeFigure } from "../../drawing/compose.ts";
import { inDegrees, inMillimetres } from "../../drawing/marks.ts";
import { noteOf } from "../../drawing/observations.ts";
import {
  equalScales,
  extentOf,
  flashesOf,
  flashInterval,
  isInMat,
  matMark,
  pathOf,
  winkMarks,
} from "../../drawing/side-view.ts";
import type { Figure } from "../../figure.ts";
import { COLOURS, DASHES } from "../../theme.ts";
import { capitalised } from "../../../engine/words.ts";
import { describeStyle, describeTouch, SCRAPE_NOTE, unmeasuredNote } from "./descriptions.ts";

const FLASHES = 24;

/** The flight so far. Until it ends, the wink itself may be missing: see `isInMat`. */
function statesUntil(
  constants: Constants,
  { wink, launch, touch }: FlownShot,
  interval: number,
  time: number,
): { flashes: FlightState[]; latest: FlightState[] } {
  const latest = time < touch.time ? flightAtTime(constants, wink, launch, time) : touch;
  return {
    flashes: flashesOf(constants, wink, launch, interval, time),
    latest: isInMat(wink, latest) ? [] : [latest],
  };
}

/** The same at every force, so that the controls beneath a figure stay where they are. */
export function sideViewHeight(width: number): number {
  return Math.round(Math.min(330, Math.max(220, 0.45 * width)));
}

/** `progress` is the share of the flight to show, for animation. */
export function strobeFigure(calibration: Calibration, shot: ChosenShot, progress = 1): Figure {
  const { engine } = calibration;
  const played = flown(engine, shot);
  const { wink, launch, flight, touch } = played;
  const interval = flashInterval(flight.flightTime, FLASHES);
  const plot = (width: number): Plot.PlotOptions => {
    const { flashes, latest } = statesUntil(engine, played, interval, progress * touch.time);
    const { options, pixelsPerMillimetre } = equalScales(
      extentOf(wink, flight.range, flight.apex),
      width,
      sideViewHeight(width),
    );
    const look = { colour: COLOURS.accent, pixelsPerMillimetre };
    const marks = [
      matMark(wink),
      Plot.line(pathOf(engine, wink, launch, progress * touch.time), {
        x: "x",
        y: "y",
        stroke: COLOURS.accent,
        strokeWidth: 0.8,
      }),
      winkMarks(wink, flashes, { ...look, opacity: 0.42 }),
      winkMarks(wink, latest, { ...look, opacity: 1 }),
    ];
    return { ...options, marks };
  };
  return composeFigure({
    name: "strobe",
    title: "The flight, under a strobe",
    caption:
      `${capitalised(describeStyle(shot))}, pressed with ${shot.force} N and lit every ${Number((1000 * interval).toFixed(1))} ms. ` +
      `It first touches the mat ${Math.round(inMillimetres(touch.distance))} mm away, ${describeTouch(touch)}. ` +
      "Distance and height are at equal scales.",
    legend: [
      { label: "The wink, edge-on", colour: COLOURS.accent, dash: DASHES.solid },
      { label: "The rim that led", colour: COLOURS.ink, shape: "circle" },
    ],
    panels: [{ plot }],
    note: noteOf(...(touch.scrapes ? [SCRAPE_NOTE] : []), ...unmeasuredNote(calibration)),
    table: () => ({
      columns: ["Time (s)", "Distance (mm)", "Height (mm)", "Rotation (°)", "Lean from flat (°)", "Moment"],
      rows: [...flashesOf(engine, wink, launch, interval, touch.time), touch].map((state) => [
        state.time,
        inMillimetres(state.distance),
        inMillimetres(state.height),
        inDegrees(state.rotation),
        inDegrees(leanAfter(state.rotation)),
        state === touch ? "First touch" : "Flash",
      ]),
    }),
  });
}
