import { InputError } from "../../../engine/input-error.ts";
import { unitSize } from "../../text/units.ts";
import { nameOf, type TrackColumn } from "./headers.ts";
import type { ReadSettings, TrackPoint } from "../track.ts";

const TURN = 2 * Math.PI;
/** Radians. A column this close to the polar angle in every row is the polar angle, rounded. */
const POLAR_MATCH = 0.02;

/** Converts the attitudes that were read from `column`, and refuses a column that holds none. */
export function inRadians(
  points: TrackPoint[],
  column: TrackColumn,
  settings: ReadSettings,
  place: string,
): TrackPoint[] {
  const known = points.filter((point) => point.attitude !== undefined);
  const isPolarIn = (unit: number): boolean =>
    known.every(
      ({ x, y, attitude = 0 }) => Math.cos(attitude * unit - Math.atan2(y, x)) > Math.cos(POLAR_MATCH),
    );
  if (known.length > 2 && (isPolarIn(1) || isPolarIn(TURN / 360))) {
    throw new InputError(
      `${place}: ${nameOf(column)} is the point's polar angle about the origin, as Tracker's θ is, and says nothing of spin. Track both ends of the rim, or count the half turns.`,
    );
  }
  const isSmall = known.every(({ attitude = 0 }) => Math.abs(attitude) <= TURN + POLAR_MATCH);
  const size = unitSize(settings.attitudeUnit ?? column.unit, "angle");
  if (size === undefined && (isSmall || known.length === 0)) {
    throw new InputError(
      `${place}: ${nameOf(column)} could be in degrees or in radians. Say which, or put the unit in its header.`,
    );
  }
  return points.map((point) =>
    point.attitude === undefined ? point : { ...point, attitude: point.attitude * (size ?? TURN / 360) },
  );
}
