import { GRAVITY } from "../../engine/constants.ts";
import type { LaunchFits, Start } from "./arc.ts";
import type { Scales } from "./premises.ts";
import { accelerationOf, estimate, scaled, slopeAt } from "./polynomial.ts";
import type { Estimate, FlightMeasures } from "./track.ts";

export const NO_MEASURES: FlightMeasures = {
  gravity: null,
  speed: null,
  elevation: null,
  spin: null,
  range: null,
  apex: null,
  flightTime: null,
  rotation: null,
};

/** In frames and the file's lengths. Those of the whole flight are null unless it starts upwards. */
export interface RawMeasures {
  readonly fall: Estimate;
  readonly speed: Estimate;
  readonly elevation: Estimate | null;
  readonly range: Estimate | null;
  readonly apex: Estimate | null;
  readonly flightTime: Estimate | null;
}

export function rawMeasures(start: Start): RawMeasures {
  const of = (formula: (across: number, up: number, fall: number) => number): Estimate =>
    estimate(start.fits, (fits: LaunchFits) => {
      const time = start.timeOf(fits);
      return formula(Math.abs(slopeAt(fits[0], time)), slopeAt(fits[1], time), -accelerationOf(fits[1]));
    });
  const rise = of((_, up) => up);
  const rises = !start.isDrop && rise.value > 3 * rise.sd;
  return {
    fall: of((_, __, fall) => fall),
    speed: of((across, up) => Math.hypot(across, up)),
    elevation: start.isDrop ? null : of((across, up) => Math.atan2(up, across)),
    range: rises ? of((across, up, fall) => (2 * across * up) / fall) : null,
    apex: rises ? of((_, up, fall) => up ** 2 / (2 * fall)) : null,
    flightTime: rises ? of((_, up, fall) => (2 * up) / fall) : null,
  };
}

/** More than this is a wrong unit or frame rate, which is warned of and is no error bar. */
const LARGEST_SCALE_ERROR = 0.3;

/**
 * Scatter alone would claim a speed to a tenth of a per cent, from a ruler that is not so good. Whatever gravity
 * misses by, beyond its own sd, is taken as the scale's error and added to the sd of every length and speed.
 */
export function inSiUnits(
  raw: RawMeasures,
  spin: Estimate | null,
  { secondsPerFrame, metresPerUnit }: Scales,
): FlightMeasures {
  const convert = (measure: Estimate | null, lengths: number, times: number): Estimate | null => {
    if (!measure || (lengths !== 0 && metresPerUnit === null) || (times !== 0 && secondsPerFrame === null))
      return null;
    return scaled(measure, (metresPerUnit ?? 1) ** lengths * (secondsPerFrame ?? 1) ** times);
  };
  const gravity = convert(raw.fall, 1, -2);
  const miss = gravity
    ? Math.sqrt(Math.max(0, (gravity.value - GRAVITY) ** 2 - gravity.sd ** 2)) / GRAVITY
    : 0;
  const widened = (measure: Estimate | null): Estimate | null =>
    measure && {
      value: measure.value,
      sd: Math.hypot(measure.sd, miss < LARGEST_SCALE_ERROR ? miss * measure.value : 0),
    };
  const time = raw.flightTime;
  return {
    gravity,
    speed: widened(convert(raw.speed, 1, -1)),
    elevation: raw.elevation,
    spin: convert(spin, 0, -1),
    range: widened(convert(raw.range, 1, 0)),
    apex: widened(convert(raw.apex, 1, 0)),
    flightTime: convert(time, 0, 1),
    rotation: spin &&
      time && { value: spin.value * time.value, sd: Math.hypot(spin.sd * time.value, spin.value * time.sd) },
  };
}
