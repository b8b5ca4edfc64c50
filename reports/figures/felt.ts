/** Presses, drops and slides against the engine's own contact simulation. */
import type * as Plot from "@observablehq/plot";
import { formatConstant, titleOf } from "../../calibration/display.ts";
import { propagate } from "../../calibration/fit/propagate.ts";
import { Z_95 } from "../../calibration/inference/distributions.ts";
import type { FitResult, FittedRow } from "../../calibration/fit/result.ts";
import type { Measurement, Row } from "../../calibration/sheet/row.ts";
import type { Constants, FittedName } from "../../engine/constants.ts";
import { reboundHeight, sinkDepth, slideDistance, slipAngle } from "../../engine/felt-trials.ts";
import { faceArea, winkOf, type Wink } from "../../engine/wink.ts";
import { composeFigure, type Panel } from "../drawing/compose.ts";
import {
  bandMark,
  baseline,
  curveMark,
  evenSteps,
  heightFor,
  inDegrees,
  inMillimetres,
  xAxis,
  yAxis,
  type BandPoint,
} from "../drawing/marks.ts";
import {
  labelMarks,
  noteOf,
  observationLegend,
  observationMarks,
  observationTable,
  reachOf,
  sampleOf,
  samplingNote,
  type Observation,
  type Series,
} from "../drawing/observations.ts";
import type { Figure } from "../figure.ts";
import { COLOURS, DASHES } from "../theme.ts";
import { MILLIMETRE } from "../../engine/units.ts";

export type FeltData = Pick<FitResult, "engine" | "constants" | "covariance" | "rows" | "feltComparison">;

type Axis = readonly [name: string, unit: string];

/** One kind of test, in the units of its axes. */
interface Trial {
  readonly name: string;
  readonly title: string;
  readonly caption: string;
  /** Those that set the curve. */
  readonly constants: readonly [FittedName, ...FittedName[]];
  /** Another law that fits better, to draw beside it. */
  readonly rival?: { readonly label: string; readonly engine: Constants };
  readonly x: Axis;
  readonly y: Axis;
  /** What the x axis spans when there are no rows. */
  readonly emptyReach: number;
  readonly steps: number;
  /** Null for a row that is not a test of this kind. */
  pointOf(row: Row, place: number): readonly [x: Measurement, y: Measurement] | null;
  predict(constants: Constants, x: number): number;
}

const ROWS: Series = { label: "Rows, with one sd", colour: COLOURS.ink, shape: "circle", dash: DASHES.solid };
const RIVAL = { colour: COLOURS.muted, dash: DASHES.dashed };
const CURVE = { colour: COLOURS.accent, dash: DASHES.solid };

const scaled = ({ value, sd }: Measurement, factor: number): Measurement => ({
  value: value * factor,
  sd: sd * factor,
});
const largeWink = (constants: Constants): Wink => winkOf(constants, "large");

/** Depth goes with pressure, so a load on another area is shown as the load that would press a large wink as deep. */
export function pressFigure(data: FeltData): Figure {
  const areaOf = ({ wink, measured: { diameter } }: Row): number =>
    faceArea({ ...winkOf(data.engine, wink), ...(diameter && { radius: diameter.value / 2 }) });
  const { feltComparison: comparison } = data;
  const isPower = data.engine.felt === "power";
  const better = !isPower && comparison?.decisive && comparison.preferred === "power" ? comparison : null;
  return trialFigure(data, {
    name: "press",
    title: "Pressing the felt",
    caption:
      "How far a flat wink sinks under a load. A load on another size of disc is scaled to the same pressure on a large wink.",
    constants: isPower ? ["feltStiffness", "feltExponent"] : ["feltStiffness"],
    ...(better && {
      rival: {
        label: "Power law, which fits better",
        engine: {
          ...data.engine,
          felt: "power",
          feltStiffness: better.feltStiffness.value,
          feltExponent: better.feltExponent.value,
        },
      },
    }),
    x: ["Load on a large wink", "N"],
    y: ["Depth", "mm"],
    emptyReach: 20,
    // A power law is steep at first.
    steps: isPower || better ? 160 : 40,
    pointOf: (row) => {
      const { load, depth } = row.measured;
      if (!load || !depth) return null;
      return [scaled(load, faceArea(largeWink(data.engine)) / areaOf(row)), scaled(depth, 1 / MILLIMETRE)];
    },
    predict: (constants, load) => inMillimetres(sinkDepth(constants, largeWink(constants), load)),
  });
}

export function dropFigure(data: FeltData): Figure {
  return trialFigure(data, {
    name: "drop",
    title: "Dropping a wink",
    caption: "How high a wink that is dropped flat comes back. The slope is the square of the restitution.",
    constants: ["matRestitution"],
    x: ["Drop height", "mm"],
    y: ["Rebound height", "mm"],
    emptyReach: 300,
    steps: 8,
    pointOf: ({ measured: { dropHeight, reboundHeight: rebound } }) =>
      dropHeight && rebound ? [scaled(dropHeight, 1 / MILLIMETRE), scaled(rebound, 1 / MILLIMETRE)] : null,
    predict: (constants, height) =>
      height && inMillimetres(reboundHeight(constants, largeWink(constants), height * MILLIMETRE)),
  });
}

export function slideFigure(data: FeltData): Figure {
  return trialFigure(data, {
    name: "slide",
    title: "Sliding a wink",
    caption: "How far a flat wink slides before it stops. Twice the speed takes it four times as far.",
    constants: ["matFriction"],
    x: ["Speed", "m/s"],
    y: ["Slide distance", "mm"],
    emptyReach: 1.5,
    steps: 14,
    pointOf: ({ measured: { speed, slideDistance: distance } }) =>
      speed && distance ? [speed, scaled(distance, 1 / MILLIMETRE)] : null,
    predict: (constants, speed) =>
      speed && inMillimetres(slideDistance(constants, largeWink(constants), speed)),
  });
}

/** Null when no row has a slip angle, since its curve is then only a level line. */
export function slipFigure(data: FeltData): Figure | null {
  const rows = data.rows.filter(({ row, use }) => row.measured.slipAngle && use !== "excluded");
  if (rows.length === 0) return null;
  return trialFigure(
    { ...data, rows },
    {
      name: "slip",
      title: "Tilting the mat",
      caption: "The slope at which a flat wink starts to slip. Its tangent is the friction.",
      constants: ["matFriction"],
      x: ["Trial", "in sheet order"],
      y: ["Slip angle", "°"],
      emptyReach: 1,
      steps: 1,
      pointOf: ({ measured }, place) =>
        measured.slipAngle ? [{ value: place + 1, sd: 0 }, scaled(measured.slipAngle, inDegrees(1))] : null,
      predict: (constants) => inDegrees(slipAngle(constants)),
    },
  );
}

function pointsOf(trial: Trial, rows: readonly FittedRow[]): Observation[] {
  return rows.flatMap(({ row, use, outlier }, place) => {
    const point = use === "excluded" ? null : trial.pointOf(row, place);
    if (point === null) return [];
    const [x, y] = point;
    return { row, outlier, series: ROWS, x: x.value, xSd: x.sd, y: y.value, ySd: y.sd };
  });
}

/**
 * A prediction rises or falls steadily with one constant, so that interval's ends give the band's edges. Two constants
 * are correlated, and their errors are carried through the logarithm of the prediction.
 */
function bandOf(data: FeltData, trial: Trial, reach: number): BandPoint[] {
  const { engine, constants } = data;
  const [name] = trial.constants;
  return evenSteps(0, reach, trial.steps).map((x) => {
    const y = trial.predict(engine, x);
    if (trial.constants.length > 1) {
      const factor = y > 0 ? Math.exp((Z_95 * propagate(data, (each) => trial.predict(each, x)).sd) / y) : 1;
      return { x, y, low: y / factor, high: y * factor };
    }
    const ends = constants[name].interval95.map((end) => trial.predict({ ...engine, [name]: end }, x));
    return { x, y, low: Math.min(...ends), high: Math.max(...ends) };
  });
}

function trialFigure(data: FeltData, trial: Trial): Figure {
  const points = pointsOf(trial, data.rows);
  const shown = sampleOf(points);
  const reach = 1.1 * reachOf(shown, "x") || trial.emptyReach;
  const band = bandOf(data, trial, reach);
  const { rival } = trial;
  const rivalCurve = rival ? band.map(({ x }) => ({ x, y: trial.predict(rival.engine, x) })) : [];
  const values = trial.constants.map((name) => {
    const { value, sd, provenance } = data.constants[name];
    return `${titleOf(name).toLowerCase()} ${formatConstant(name, value, sd)} (${provenance})`;
  });
  return composeFigure({
    name: trial.name,
    title: trial.title,
    caption: `${trial.caption} The curve is the engine’s, with ${values.join(" and ")}.`,
    legend: [
      { label: "Engine, with 95% band", ...CURVE, fill: true },
      ...(rival ? [{ label: rival.label, ...RIVAL }] : []),
      ...(shown.some(({ row }) => row.provenance !== "reconstructed")
        ? [{ label: ROWS.label, colour: ROWS.colour, shape: ROWS.shape }]
        : []),
      ...observationLegend(shown),
    ],
    panels: [panelOf(trial, shown, band, rivalCurve)],
    note: noteOf(
      ...samplingNote(shown.length, points.length, "row"),
      ...(points.length === 0 ? ["There are no rows of this kind to test the curve."] : []),
    ),
    table: () => observationTable(trial.x, trial.y, points, [{ label: "Engine", band }]),
  });
}

function panelOf(
  trial: Trial,
  points: readonly Observation[],
  band: readonly BandPoint[],
  rival: readonly Pick<BandPoint, "x" | "y">[],
): Panel {
  const { x: reach = 1, y = 0, high = 0 } = band.at(-1) ?? {};
  // A prior's band can be ten times the curve, and would flatten it.
  const top = 1.1 * Math.max(reachOf(points, "y"), Math.min(high, 2 * y));
  // Trials are counted, so their ticks must be whole numbers.
  const mostTicks = trial.name === "slip" ? Math.floor(reach) : Infinity;
  return {
    plot: (width): Plot.PlotOptions => ({
      height: heightFor(width, 0.5, 300),
      x: xAxis(`${trial.x[0]} (${trial.x[1]})`, {
        domain: [0, reach],
        ticks: Math.min(mostTicks, width / 70),
      }),
      y: yAxis(`${trial.y[0]} (${trial.y[1]})`, { domain: [0, top] }),
      marks: [
        baseline(),
        bandMark(band, CURVE.colour),
        curveMark(band, CURVE),
        rival.length > 0 ? curveMark(rival, RIVAL) : null,
        observationMarks(points, 3.2),
        labelMarks(points, reach / 3),
      ],
    }),
  };
}
