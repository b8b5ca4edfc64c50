import * as Plot from "@observablehq/plot";
import { range, scaleLinear } from "d3";
import {
  leanAfter,
  offsetBand,
  spinPath,
  spinRatioOf,
  type Calibration,
} from "../../../calibration/attitude.ts";
import { DEGREES } from "../../../calibration/display.ts";
import { spinRatio } from "../../../engine/laws/launch.ts";
import type { Style } from "../../../engine/solver.ts";
import { winkOf, type WinkSize } from "../../../engine/wink.ts";
import { composeFigure } from "../../drawing/compose.ts";
import { SYMBOLS } from "../../drawing/legend.ts";
import { evenSteps, heightFor, inDegrees, inMillimetres, xAxis, yAxis } from "../../drawing/marks.ts";
import { noteOf } from "../../drawing/observations.ts";
import type { Figure } from "../../figure.ts";
import { COLOURS, DASHES, HALO } from "../../theme.ts";
import { degrees, NEARLY, unmeasuredNote } from "./words.ts";

export interface MapView {
  readonly size: WinkSize;
  readonly distance: number;
  /** A style to mark on the map. */
  readonly marked?: Omit<Style, "size">;
}

/** An angle in degrees, and the length by which the spin ratio is multiplied at it. */
interface Level {
  readonly angle: number;
  readonly path: number;
}

export const MAP_ANGLES = [15, 80] as const;
/** Every 2.5°, and every degree where 1/cos α climbs fast. */
const ANGLES = [...range(MAP_ANGLES[0], 60, 2.5), ...range(60, MAP_ANGLES[1] + 1)];
/** Beyond this the stripes are finer than the lines that draw them. */
const MOST_HALF_TURNS = 30;
const FLAT_OPACITY = 0.3;
const LEAST_LABEL_GAP = 20;

/** φ = c(t)·s, and c is linear in the tilt t, so each rotation has one tilt at each angle. It may lie off the map. */
function tiltFinder(calibration: Calibration, size: WinkSize): (rotation: number, path: number) => number {
  const squop = spinRatioOf(calibration.engine, { size, tilt: 0 });
  const slope = spinRatioOf(calibration.engine, { size, tilt: 1 }) - squop || Number.EPSILON;
  return (rotation, path) => Math.max(-1, Math.min(2, (rotation / path - squop) / slope));
}

/** For each tilt, the angle above which one shot's 95% range of rotations spans a half turn, and so every attitude. */
function limitOfKnowledge(
  calibration: Calibration,
  size: WinkSize,
  levels: readonly Level[],
): { tilt: number; angle: number }[] {
  const angleAt = scaleLinear(
    levels.map(({ path }) => path),
    levels.map(({ angle }) => angle),
  );
  return evenSteps(0, 1, 100).map((tilt) => {
    const [low, high] = offsetBand(calibration, tilt).shot;
    const path = Math.PI / Math.max(Number.EPSILON, spinRatio(winkOf(calibration.engine, size), high - low));
    return { tilt, angle: Math.max(0, Math.min(90, angleAt(path))) };
  });
}

export function attitudeMapFigure(calibration: Calibration, { size, distance, marked }: MapView): Figure {
  const { engine } = calibration;
  const levels = ANGLES.flatMap((angle) => {
    const path = spinPath(engine, { size, angle: angle * DEGREES.size }, distance);
    return path === null ? [] : { angle, path };
  });
  const most =
    Math.max(...[0, 1].map((tilt) => spinRatioOf(engine, { size, tilt }))) * (levels.at(-1)?.path ?? 0);
  const halfTurns = range(Math.min(MOST_HALF_TURNS, Math.ceil(most / Math.PI)) + 1);
  const tiltAt = tiltFinder(calibration, size);
  const limit = levels.length > 1 ? limitOfKnowledge(calibration, size, levels) : [];
  const stripes = halfTurns.flatMap((turn) =>
    levels.map(({ angle, path }) => {
      const at = (beyond: number): number => tiltAt(turn * Math.PI + beyond, path);
      return { turn, angle, from: at(-NEARLY), middle: at(0), to: at(NEARLY), edge: at(Math.PI / 2) };
    }),
  );
  const plot = (width: number): Plot.PlotOptions => ({
    height: heightFor(width, 0.8, 380),
    marginLeft: 36,
    marginRight: 22,
    x: xAxis("Tilt (0 is squop-style, 1 is pot-style)", { domain: [0, 1] }),
    y: yAxis("Angle α (°)", { domain: MAP_ANGLES, grid: false }),
    marks: [
      Plot.areaX(stripes, {
        y: "angle",
        x1: "from",
        x2: "to",
        z: "turn",
        fill: COLOURS.accent,
        fillOpacity: FLAT_OPACITY,
        clip: true,
      }),
      Plot.line(stripes, {
        y: "angle",
        x: "edge",
        z: "turn",
        stroke: COLOURS.muted,
        strokeWidth: 0.9,
        strokeDasharray: "3 3",
        clip: true,
      }),
      Plot.areaY(limit, {
        x: "tilt",
        y1: "angle",
        y2: () => 90,
        fill: COLOURS.paper,
        fillOpacity: 0.35,
        clip: true,
      }),
      Plot.line(limit, { x: "tilt", y: "angle", stroke: COLOURS.extra, strokeWidth: 2, clip: true }),
      Plot.frame({ strokeOpacity: 0.5 }),
      Plot.text(turnLabels(stripes, width), {
        x: "middle",
        y: "angle",
        text: "turn",
        fontSize: 11,
        fill: COLOURS.ink,
        ...HALO,
      }),
      Plot.dot(marked ? [[marked.tilt, inDegrees(marked.angle)]] : [], {
        symbol: SYMBOLS.diamond,
        r: 6,
        fill: COLOURS.ink,
        stroke: COLOURS.paper,
      }),
    ],
  });
  return composeFigure({
    name: "attitude-map",
    title: `Landing attitude at ${Math.round(inMillimetres(distance))} mm`,
    caption:
      `How a ${size} wink lands on the mat at this distance, for every tilt and angle, with whatever force gets it there. ` +
      "Each stripe is numbered with its half turns. Above the heavy line, the offset’s error and scatter " +
      "span more than a half turn at 95%, so a single shot may land any way up.",
    legend: [
      { label: `Flat, within ${degrees(NEARLY)}`, colour: COLOURS.accent, fill: FLAT_OPACITY },
      { label: "On edge", colour: COLOURS.muted, dash: "3 3" },
      { label: "Limit of prediction", colour: COLOURS.extra, dash: DASHES.solid },
      ...(marked ? [{ label: "Your tilt and angle", colour: COLOURS.ink, shape: "diamond" as const }] : []),
    ],
    panels: [{ plot }],
    note: noteOf(
      ...(limit.length > 0 && limit.every(({ angle }) => angle < MAP_ANGLES[0])
        ? ["The whole map is beyond the limit of prediction."]
        : []),
      ...(most > MOST_HALF_TURNS * Math.PI
        ? [`Stripes past ${MOST_HALF_TURNS} half turns are not drawn.`]
        : []),
      ...(levels.length < ANGLES.length ? ["No force reaches this far at the angles left blank."] : []),
      ...unmeasuredNote(calibration),
    ),
    table: () => ({
      columns: ["Tilt", "Angle (°)", "Rotation (°)", "Lean from flat (°)"],
      rows: evenSteps(0, 1, 20).flatMap((tilt) =>
        levels.map(({ angle, path }) => {
          const rotation = spinRatioOf(engine, { size, tilt }) * path;
          return [tilt, angle, inDegrees(rotation), inDegrees(leanAfter(rotation))];
        }),
      ),
    }),
  });
}

/** Each stripe's number stands where it first comes on to the map, unless another stands too near. */
function turnLabels<Stripe extends { turn: number; angle: number; middle: number }>(
  stripes: readonly Stripe[],
  width: number,
): Stripe[] {
  const labels: Stripe[] = [];
  const inset = 14 / width;
  for (const stripe of stripes) {
    const { turn, angle, middle } = stripe;
    if (labels.at(-1)?.turn === turn || angle < 17 || angle > 78 || middle < inset || middle > 1 - inset)
      continue;
    const crowds = (other: Stripe): boolean =>
      Math.abs(other.middle - middle) * width < LEAST_LABEL_GAP && Math.abs(other.angle - angle) < 4;
    if (!labels.some(crowds)) labels.push(stripe);
  }
  return labels;
}
