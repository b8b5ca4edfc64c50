/** How far the vacuum model overstates a shot, by the project's own air model. */
import type { Constants } from "../engine/constants.ts";
import { dragPerMetre, fly } from "../engine/laws/flight.ts";
import { launchOf } from "../engine/laws/launch.ts";
import type { Style } from "../engine/solver.ts";
import { MILLIMETRE } from "../engine/units.ts";
import { winkOf } from "../engine/wink.ts";

/** The ranges of one launch. */
export interface AirGap {
  readonly rangeInVacuum: number;
  readonly rangeInAir: number;
  /** The share by which the first exceeds the second. */
  readonly overstatement: number;
}

/** Less than this is small beside a hand's scatter in range. */
const WORTH_SAYING = 0.03;

/** Null where the gap is too small to mention, or the constants already play with drag. */
export function airGapOf(constants: Constants, shot: Style & { readonly force: number }): AirGap | null {
  const wink = winkOf(constants, shot.size);
  if (dragPerMetre(constants, wink) > 0) return null;
  const launch = launchOf(constants, wink, shot);
  const rangeInVacuum = fly(constants, wink, launch)!.range;
  const rangeInAir = fly({ ...constants, model: "air" }, wink, launch)!.range;
  // A shot straight up, or along the mat, has no range to overstate.
  if (rangeInVacuum < MILLIMETRE) return null;
  const overstatement = rangeInVacuum / rangeInAir - 1;
  return overstatement > WORTH_SAYING ? { rangeInVacuum, rangeInAir, overstatement } : null;
}

export function describeAirGap(
  { rangeInVacuum, rangeInAir, overstatement }: AirGap,
  shot = "this shot",
): string {
  const [vacuum, air] = [rangeInVacuum, rangeInAir].map((range) => Math.round(range / MILLIMETRE));
  return (
    `The vacuum model overstates ${shot} by ${(100 * overstatement).toFixed(1)}%: ` +
    `it flies ${vacuum} mm here, and ${air} mm in the air model.`
  );
}

export const SWITCH_TO_AIR =
  "Add --model air to allow for drag, or make air the profile’s model with: winkbench fit YOUR-SHEETS --model air --write";
