import * as Plot from "@observablehq/plot";
import { ticks } from "d3";
import { type Calibration, type FlownShot, type ChosenShot, flown } from "../../../calibration/attitude.ts";
import type { Constants } from "../../../engine/constants.ts";
import { flightAtDistance, type FlightState } from "../../../engine/laws/flight.ts";
import { composeFigure } from "../../drawing/compose.ts";
import { GUIDE, inDegrees, inMillimetres } from "../../drawing/marks.ts";
import { noteOf } from "../../drawing/observations.ts";
import { equalScales, extentOf, isInMat, matMark, pathOf, winkMarks } from "../../drawing/side-view.ts";
import type { Figure } from "../../figure.ts";
import { COLOURS, HALO, SERIES, type SeriesStyle } from "../../theme.ts";
import { sideViewHeight } from "./strobe.ts";
import { degrees, describeStyle, unmeasuredNote } from "./descriptions.ts";

interface Overlay extends FlownShot {
  readonly force: number;
  readonly style: SeriesStyle;
  readonly path: readonly { x: number; y: number }[];
}

/** Range goes as the square of force, so these go about 1, 1½ and 2 times as far. */
const SHARES = [
  [1, SERIES.pot],
  [1.2, SERIES.squop],
  [1.4, SERIES.accent],
] as const;

/** Pixels that a rotation such as 1080° needs. */
const LABEL_WIDTH = 42;
/** Keeps the highest wink clear of the numbers. */
const HEADROOM = 1.12;

/** Where each flight passes the given distances, in metres, before it touches the mat. */
function passes(
  constants: Constants,
  { wink, launch, touch }: Overlay,
  distances: readonly number[],
): FlightState[] {
  return distances
    .filter((distance) => distance <= touch.distance)
    .flatMap((distance) => flightAtDistance(constants, wink, launch, distance) ?? [])
    .filter((state) => !isInMat(wink, state));
}

export function forcesFigure(calibration: Calibration, shot: ChosenShot): Figure {
  const { engine } = calibration;
  const overlays = SHARES.map(([share, style]): Overlay => {
    const force = Number((share * shot.force).toFixed(2));
    const played = flown(engine, { ...shot, force });
    return { ...played, force, style, path: pathOf(engine, played.wink, played.launch, played.touch.time) };
  });
  const hardest = overlays.reduce((best, overlay) => (overlay.force > best.force ? overlay : best));
  const { wink, flight } = hardest;
  const gates = ticks(0, flight.range, 6).filter((distance) => distance > 0);
  const plot = (width: number): Plot.PlotOptions => {
    const { options, pixelsPerMillimetre } = equalScales(
      extentOf(wink, flight.range, HEADROOM * flight.apex),
      width,
      sideViewHeight(width),
    );
    const labelEvery = Math.ceil(LABEL_WIDTH / (inMillimetres(gates[0] ?? 1) * pixelsPerMillimetre));
    const labelled = passes(engine, hardest, gates).filter((_, gate) => (gate + 1) % labelEvery === 0);
    const marks = [
      matMark(wink),
      Plot.ruleX(gates.map(inMillimetres), GUIDE),
      overlays.map((overlay) => {
        const { colour, dash } = overlay.style;
        return [
          Plot.line(overlay.path, { x: "x", y: "y", stroke: colour, strokeDasharray: dash, strokeWidth: 1 }),
          winkMarks(wink, passes(engine, overlay, gates), { colour, pixelsPerMillimetre, opacity: 1 }),
        ];
      }),
      Plot.text(labelled, {
        x: ({ distance }: FlightState) => inMillimetres(distance),
        text: ({ rotation }: FlightState) => degrees(rotation),
        frameAnchor: "top",
        fill: COLOURS.ink,
        ...HALO,
      }),
    ];
    return { ...options, marks };
  };
  return composeFigure({
    name: "forces",
    title: "Three forces, one attitude at each distance",
    caption:
      `Three shots with ${describeStyle(shot)}. At each upright line the winks are at different heights, but ` +
      (engine.model === "air"
        ? "have turned by almost the same amount: air makes the small difference. The numbers are the hardest shot’s."
        : "have all turned by the amount written above it."),
    legend: overlays.map(({ force, style }) => ({
      label: `${force} N`,
      colour: style.colour,
      dash: style.dash,
    })),
    panels: [{ plot }],
    note: noteOf(...unmeasuredNote(calibration)),
    table: () => ({
      columns: ["Force (N)", "Distance (mm)", "Height (mm)", "Rotation (°)", "What"],
      rows: overlays.flatMap((overlay) => [
        ...passes(engine, overlay, gates).map(({ distance, height, rotation }) => [
          overlay.force,
          inMillimetres(distance),
          inMillimetres(height),
          inDegrees(rotation),
          "Wink",
        ]),
        ...overlay.path.map(({ x, y }) => [overlay.force, x, y, null, "Path"]),
      ]),
    }),
  });
}
