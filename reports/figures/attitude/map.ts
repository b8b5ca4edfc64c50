import * as Plot from "@observablehq/plot";
import { bisectLeft, max, range, scaleLinear } from "d3";
import {
  NEARLY_LEVEL,
  offsetBand,
  spinRatioOf,
  type Calibration,
  flown,
} from "../../../calibration/attitude.ts";
import type { Constants } from "../../../engine/constants.ts";
import { spinRatio } from "../../../engine/laws/launch.ts";
import { solveLanding, type Style } from "../../../engine/solver.ts";
import { touchdownsOf } from "../../../engine/touchdown.ts";
import { DEGREE } from "../../../engine/units.ts";
import { winkOf, type WinkSize } from "../../../engine/wink.ts";
import { composeFigure } from "../../drawing/compose.ts";
import { SYMBOLS } from "../../drawing/legend.ts";
import { evenSteps, heightFor, inDegrees, inMillimetres, xAxis, yAxis } from "../../drawing/marks.ts";
import { noteOf } from "../../drawing/observations.ts";
import type { Cell, Figure, FigureTable } from "../../figure.ts";
import { COLOURS, DASHES, HALO } from "../../theme.ts";
import { degrees, describeAttitude, unmeasuredNote } from "./descriptions.ts";

export interface MapView {
  readonly size: WinkSize;
  /** The range: where the centre is back at its starting height. */
  readonly distance: number;
  readonly backspin?: boolean;
  /** A style to mark on the map. */
  readonly marked?: Omit<Style, "size">;
}

/** The shots at one angle, in degrees. Tilt changes the spin and not the path, so they share a flight. */
interface Level {
  readonly angle: number;
  /** The length by which the law multiplies the spin ratio. */
  readonly path: number;
  /** How far the wink has turned at first touch, for each of `TILTS`. */
  readonly rotations: readonly number[];
  readonly scrapes: boolean;
}

export const MAP_ANGLES = [15, 80] as const;
const ANGLES = range(MAP_ANGLES[0], MAP_ANGLES[1] + 1);
const TILTS = evenSteps(0, 1, 200);
/** Beyond this the stripes are finer than the lines that draw them. */
const MOST_HALF_TURNS = 30;
const FLAT_OPACITY = 0.3;
const LEAST_LABEL_GAP = 20;
/** In tilt: far enough to hide a line's width. */
const OFF_THE_MAP = 0.01;

function levelsOf(constants: Constants, size: WinkSize, distance: number): Level[] {
  const wink = winkOf(constants, size);
  const ratios = TILTS.map((tilt) => spinRatioOf(constants, { size, tilt }));
  return ANGLES.flatMap((angle) => {
    const solution = solveLanding(constants, { size, tilt: 0, angle: angle * DEGREE }, distance);
    if (!solution.solved) return [];
    const { launch, flight } = solution;
    const touchAt = touchdownsOf(constants, wink, launch);
    const touches = ratios.map((ratio) => touchAt(ratio * launch.speed));
    const rotations = touches.map(({ rotation }) => rotation);
    const scrapes = touches.some((touch) => touch.scrapes);
    return { angle, path: launch.speed * flight.flightTime, rotations, scrapes };
  });
}

/**
 * The tilt at which first touch comes after `rotation`, or one just off the map if there is none. More spin never
 * gives less rotation, but it can skip some, where the rim just clears the mat and the wink turns on.
 */
function tiltAt({ rotations }: Level, rotation: number): { tilt: number; isSkipped: boolean } {
  const isRising = rotations[0]! <= rotations.at(-1)!;
  const rising = isRising ? rotations : rotations.toReversed();
  const steps = rising.length - 1;
  const at = (share: number, isSkipped = false): ReturnType<typeof tiltAt> => ({
    tilt: isRising ? share : 1 - share,
    isSkipped,
  });
  const above = bisectLeft(rising, rotation);
  const [low, high] = [rising[above - 1], rising[above]];
  if (low === undefined) return at(-OFF_THE_MAP);
  if (high === undefined) return at(1 + OFF_THE_MAP);
  const usualStep = (rising[steps]! - rising[0]!) / steps;
  return at((above - 1 + (rotation - low) / (high - low)) / steps, high - low > NEARLY_LEVEL + 2 * usualStep);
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

export function attitudeMapFigure(calibration: Calibration, view: MapView): Figure {
  const { size, distance, marked, backspin } = view;
  const levels = levelsOf(calibration.engine, size, distance);
  const most = max(levels, ({ rotations }) => max(rotations)) ?? 0;
  const halfTurns = range(Math.min(MOST_HALF_TURNS, Math.ceil(most / Math.PI)) + 1);
  const limit = levels.length > 1 ? limitOfKnowledge(calibration, size, levels) : [];
  const scraping = levels.findLast(({ scrapes }) => scrapes);
  const stripes = halfTurns.flatMap((turn) =>
    levels.map((level) => {
      const at = (beyond: number): ReturnType<typeof tiltAt> => tiltAt(level, turn * Math.PI + beyond);
      const [from, to, edge] = [at(-NEARLY_LEVEL), at(NEARLY_LEVEL), at(Math.PI / 2)];
      // Plot leaves a gap at NaN.
      return {
        turn,
        angle: level.angle,
        from: from.tilt,
        to: to.isSkipped ? NaN : to.tilt,
        middle: to.isSkipped ? NaN : (from.tilt + to.tilt) / 2,
        edge: edge.isSkipped ? NaN : edge.tilt,
      };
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
    title: `Landing attitude at ${Number(inMillimetres(distance).toFixed(2))} mm`,
    caption:
      `How a ${size} wink${backspin ? " with backspin" : ""} is turned when it first touches the mat, for every tilt and angle, with whatever force gives this range. ` +
      "Each stripe is numbered with its half turns, and thins to nothing where the rim catches the mat before the wink comes level. Above the heavy line, the offset’s error and scatter " +
      "span more than a half turn at 95%, so a single shot may land any way up.",
    legend: [
      { label: `Flat, within ${degrees(NEARLY_LEVEL)}`, colour: COLOURS.accent, fill: FLAT_OPACITY },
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
      ...(scraping
        ? [
            `Up to ${scraping.angle}°, some shots rise too little to turn freely, so the map is only a rough guide there.`,
          ]
        : []),
      ...unmeasuredNote(calibration),
    ),
    table: () => tableOf(calibration.engine, view, limit),
  });
}

function tableOf(
  constants: Constants,
  { size, distance, marked, backspin = false }: MapView,
  limit: readonly { tilt: number; angle: number }[],
): FigureTable {
  const rowsFor = (what: string, angle: number, tilts: readonly number[]): Cell[][] => {
    const solution = solveLanding(constants, { size, tilt: 0, angle: angle * DEGREE }, distance);
    if (!solution.solved) return [];
    const { force } = solution;
    return tilts.map((tilt) => {
      const { flight, touch } = flown(constants, { size, tilt, angle: angle * DEGREE, force, backspin });
      return [
        tilt,
        angle,
        inDegrees(touch.rotation),
        inDegrees(touch.lean),
        describeAttitude(touch.rotation),
        inMillimetres(touch.distance),
        inDegrees(flight.rotation),
        force,
        inMillimetres(distance),
        size,
        what,
      ];
    });
  };
  const blanks = Array.from({ length: 6 }, () => null);
  return {
    columns: [
      "Tilt",
      "Angle (°)",
      "Rotation (°)",
      "Lean from flat (°)",
      "Attitude",
      "First touch at (mm)",
      "Rotation by the law (°)",
      "Force (N)",
      "Distance (mm)",
      "Wink",
      "What",
    ],
    rows: [
      ...ANGLES.flatMap((angle) => rowsFor("First touch", angle, evenSteps(0, 1, 20))),
      ...(marked ? rowsFor("Your tilt and angle", inDegrees(marked.angle), [marked.tilt]) : []),
      ...limit.map(({ tilt, angle }) => [
        tilt,
        angle,
        ...blanks,
        inMillimetres(distance),
        size,
        "Limit of prediction",
      ]),
    ],
  };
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
    if (labels.at(-1)?.turn === turn || angle < 17 || angle > 78 || !(middle >= inset && middle <= 1 - inset))
      continue;
    const crowds = (other: Stripe): boolean =>
      Math.abs(other.middle - middle) * width < LEAST_LABEL_GAP && Math.abs(other.angle - angle) < 4;
    if (!labels.some(crowds)) labels.push(stripe);
  }
  return labels;
}
