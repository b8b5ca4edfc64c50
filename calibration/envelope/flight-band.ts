import { range } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { flightAtDistance, type Launch } from "../../engine/laws/flight.ts";
import type { Wink } from "../../engine/wink.ts";
import { distancesOf, type Distances } from "./spread.ts";

export interface BandSlice {
  readonly distance: number;
  readonly heights: Distances;
}

const BAND_STEPS = 60;
/** Metres. Stands for the height of a flight that never gets this far. */
const LONG_FALLEN = -10;

/**
 * The heights at which free flights pass each distance, up to `farthest`. One that has already landed counts
 * as below the mat, so a band meets the mat at the same quantiles of range.
 */
export function flightBand(
  constants: Constants,
  wink: Wink,
  launches: readonly Launch[],
  farthest: number,
): BandSlice[] {
  return range(BAND_STEPS + 1).map((step) => {
    const distance = (farthest * step) / BAND_STEPS;
    const heightOf = (launch: Launch): number =>
      Math.max(LONG_FALLEN, flightAtDistance(constants, wink, launch, distance)?.height ?? LONG_FALLEN);
    return { distance, heights: distancesOf(launches.map(heightOf)) };
  });
}
