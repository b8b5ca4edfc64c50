/** Shots as points of the rotation law. */
import type { FittedRow } from "../../calibration/fit/result.ts";
import type { Measurement } from "../../calibration/sheet/row.ts";
import type { Constants } from "../../engine/constants.ts";
import { fly } from "../../engine/laws/flight.ts";
import { rotationAt } from "../../engine/laws/launch.ts";
import { winkOf } from "../../engine/wink.ts";
import { inDegrees, inMillimetres } from "../drawing/marks.ts";
import type { Observation, Series } from "../drawing/observations.ts";
import { SERIES } from "../theme.ts";
import { spinSign } from "../../calibration/kinds/shot.ts";

const SQUOP_SERIES: Series = { ...SERIES.squop, label: "Squop-style" };
const POT_SERIES: Series = { ...SERIES.pot, label: "Pot-style" };
const BETWEEN_SERIES: Series = { ...SERIES.extra, label: "Other tilts" };
export const TILT_SERIES = [POT_SERIES, BETWEEN_SERIES, SQUOP_SERIES];

export function seriesAt(tilt: number | undefined): Series {
  if (tilt === 0) return SQUOP_SERIES;
  return tilt === 1 ? POT_SERIES : BETWEEN_SERIES;
}

/** `x` is x/cos α in mm, and `y` the rotation in degrees, in the sense of the shot's own spin. */
export interface ShotPoint extends Observation {
  readonly elevation: number;
  /** Its fitted flight supplied a quantity that the row lacks. */
  readonly completed: boolean;
}

export function shotsOf(rows: readonly FittedRow[]): FittedRow[] {
  return rows.filter(({ row, use }) => row.kind === "shot" && use !== "excluded");
}

export function shotPoints(constants: Constants, rows: readonly FittedRow[]): ShotPoint[] {
  return shotsOf(rows).flatMap((shot) => shotPoint(constants, shot) ?? []);
}

/** Nearer the vertical than this, x/cos α is noise over noise. */
const LEAST_COSINE = 0.01;

/** With s = x/cos α, ∂s/∂x = 1/cos α and ∂s/∂α = s·tan α. A measured spin gives the rotation as ω·T. */
function shotPoint(constants: Constants, { row, launch, outlier }: FittedRow): ShotPoint | null {
  const flight = launch && fly(constants, winkOf(constants, row.wink), launch, row.landingHeight);
  const fitted = (value: number | undefined): Measurement | undefined =>
    value === undefined ? value : { value, sd: 0 };
  const { spin } = row.measured;
  const spun =
    spin && flight ? { value: spin.value * flight.flightTime, sd: spin.sd * flight.flightTime } : undefined;
  const rotation = row.measured.rotation ?? spun;
  const range = row.measured.range ?? fitted(flight?.range);
  const elevation = row.measured.elevation ?? fitted(launch?.elevation);
  if (!rotation || !range || !elevation || Math.cos(elevation.value) < LEAST_COSINE) return null;
  const path = rotationAt(1, range.value, elevation.value);
  const pathSd = Math.hypot(
    range.sd / Math.cos(elevation.value),
    path * Math.tan(elevation.value) * elevation.sd,
  );
  return {
    row,
    outlier,
    series: seriesAt(row.tilt),
    x: inMillimetres(path),
    xSd: inMillimetres(pathSd),
    y: inDegrees(spinSign(row) * rotation.value),
    ySd: inDegrees(rotation.sd),
    elevation: elevation.value,
    completed: !(row.measured.rotation && row.measured.range && row.measured.elevation),
  };
}

const MOST_TICKS = 8;

/** Ticks on whole half turns where those are not too many or too few. */
export function rotationTicks(most: number): number[] | number {
  const doublings = Math.ceil(Math.log2(most / (180 * MOST_TICKS)));
  if (doublings < -2) return 5;
  const step = 180 * 2 ** doublings;
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}
