import type * as Plot from "@observablehq/plot";
import { offsetBand, spinPath, type Calibration } from "../../calibration/attitude.ts";
import { MILLIMETRES } from "../../calibration/display.ts";
import type { Interval } from "../../calibration/fit/result.ts";
import { spinRatio } from "../../engine/laws/launch.ts";
import type { Style } from "../../engine/solver.ts";
import { winkOf } from "../../engine/wink.ts";
import type { LegendItem } from "../drawing/legend.ts";
import { bandMark, curveMark, evenSteps, inDegrees, type BandPoint } from "../drawing/marks.ts";
import { BAND_OPACITY, type SeriesStyle } from "../theme.ts";

/** Degrees turned on landing, against mm. */
export interface RotationBands {
  /** Holds the player's mean. */
  readonly mean: readonly BandPoint[];
  /** Holds single shots. */
  readonly single: readonly BandPoint[];
}

const AIR_STEPS = 16;
const SINGLE_OPACITY = BAND_OPACITY / 2;

/** Out to `reach` mm along an axis on which x stands for a landing distance of x·`distancePerX`. */
export function rotationBands(
  calibration: Calibration,
  style: Style,
  reach: number,
  distancePerX = 1,
): RotationBands {
  const { engine } = calibration;
  const offset = offsetBand(calibration, style.tilt);
  const turned = (by: number, path: number): number =>
    inDegrees(spinRatio(winkOf(engine, style.size), by) * path);
  const paths = evenSteps(0, reach, engine.model === "air" ? AIR_STEPS : 1).flatMap((x) => {
    const path = spinPath(engine, style, x * distancePerX * MILLIMETRES.size);
    return path === null ? [] : { x, path };
  });
  const between = ([low, high]: Interval): BandPoint[] =>
    paths.map(({ x, path }) => ({
      x,
      y: turned(offset.value, path),
      low: turned(low, path),
      high: turned(high, path),
    }));
  return { mean: between(offset.mean), single: between(offset.shot) };
}

export function rotationMarks(
  { mean, single }: RotationBands,
  style: Omit<SeriesStyle, "shape">,
): Plot.Markish {
  return [
    bandMark(single, style.colour, SINGLE_OPACITY),
    bandMark(mean, style.colour),
    curveMark(mean, style),
  ];
}

export function bandLegend(colour: string): LegendItem[] {
  return [
    { label: "95%: the line", colour, fill: BAND_OPACITY + SINGLE_OPACITY },
    { label: "95%: one shot", colour, fill: SINGLE_OPACITY },
  ];
}
