import { DEGREES } from "../../../calibration/display.ts";
import { forceAtSpeedFactor } from "../../../engine/laws/felt.ts";
import { flightToStopAt } from "../../../engine/opponent/touch.ts";
import { potOf } from "../../../engine/pot.ts";
import { polar } from "../../../engine/rules/placing.ts";
import { distance } from "../../../engine/rules/table.ts";
import type { PlacedWink, Stroke } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { solveLanding, solvePot } from "../../../engine/solver.ts";
import {
  lowestFirst,
  POT_CENTRE,
  radiusIn,
  raisedBy,
  unpottedIn,
  winkIn,
  type Position,
} from "../position.ts";
import { aimedLaunch } from "../../../engine/play.ts";
import { touchdownOf } from "../../../engine/touchdown.ts";
import { MILLIMETRE } from "../../../engine/units.ts";
import { winkOf } from "../../../engine/wink.ts";

/** The middle of the pot's mouth, the top of a wink, a point for the centre to come down on, or one for first touch. */
export type Target =
  | { readonly kind: "pot" }
  | { readonly kind: "wink"; readonly id: number }
  | { readonly kind: "mat" | "mouth" | "touch"; readonly point: Point };

export type Manner = Pick<Stroke, "tilt" | "angle" | "dig" | "lean" | "backspin">;

/** Steep enough that a wink does not skid far. */
const PLACING: Manner = { tilt: 0, angle: 55 * DEGREES.size, dig: 0, lean: 0, backspin: false };
const POTTING_ANGLES = [60, 65, 70, 75, 80, 85].map((angle) => angle * DEGREES.size);
/** Metres by which a pot shot should clear the near rim, so that a slightly weak one still goes in. */
const RIM_MARGIN = 4e-3;
/** The top wink keeps at least this share of the energy when the force is worked out for it. */
const LEAST_SHARE = 0.02;

export function isAtPot({ kind }: Target): boolean {
  return kind === "pot" || kind === "mouth";
}

/** Squop-style for the mat and for winks; for the pot, pot-style at the lowest angle that clears the rim well. */
export function usualManner(position: Position, wink: PlacedWink, target: Target): Manner {
  if (!isAtPot(target)) return PLACING;
  return { ...PLACING, tilt: 1, angle: pottingAngle(position, wink) ?? POTTING_ANGLES.at(-1)! };
}

function pottingAngle(position: Position, wink: PlacedWink): number | undefined {
  return POTTING_ANGLES.find((angle) => {
    const style = { size: wink.size, tilt: 1, angle };
    const solution = solvePot(position.constants, style, distance(wink.position), raisedBy(position, wink));
    return solution.solved && solution.clearance >= RIM_MARGIN;
  });
}

/** Metres from the pot at which a wink is well placed to be potted. */
export const APPROACH_TO = 0.1;

/** Whether a wink lies so near the pot that even the steepest pot shot would strike it. */
export function isCramped(position: Position, wink: PlacedWink): boolean {
  return (
    position.scene.pot && distance(wink.position) < APPROACH_TO && pottingAngle(position, wink) === undefined
  );
}

/** The nearest to the pot of these winks that has room for a pot shot, if any has. */
export function likeliestWink(position: Position, ids: readonly number[]): number {
  const winks = ids
    .map((id) => winkIn(position, id)!)
    .sort((a, b) => distance(a.position) - distance(b.position));
  return (winks.find((wink) => !isCramped(position, wink)) ?? winks[0]!).id;
}

/** The direction of a target, and the force that reaches it or why none does. */
export function solveTarget(
  position: Position,
  wink: PlacedWink,
  target: Target,
  manner: Manner,
): { readonly aim: number } & ({ readonly force: number } | { readonly problem: string }) {
  const { constants } = position;
  const { point, height } = landingOf(position, wink, target, manner);
  const style = { size: wink.size, tilt: manner.tilt, angle: manner.angle };
  const [range, raised] = [distance(wink.position, point), raisedBy(position, wink)];
  const solution =
    target.kind === "pot"
      ? solvePot(constants, style, range, raised)
      : solveLanding(constants, style, range, height - raised);
  const aim = bearingOf(wink.position, point);
  if (!solution.solved) return { aim, problem: solution.message };
  const force =
    target.kind === "touch" ? forceToTouch(position, wink, manner, range, solution.force) : solution.force;
  return {
    aim,
    force: forceAtSpeedFactor(
      constants,
      winkOf(constants, wink.size),
      force,
      1 / Math.sqrt(Math.max(LEAST_SHARE, 1 - manner.dig)),
    ),
  };
}

/** No wink touches before the top of its flight, and this much more speed more than doubles the range. */
const MOST_EXTRA_SPEED = 1.6;
const BISECTIONS = 24;
/** A wink that would only just clear the mat is given this much more force, so that it surely does. */
const PAST_GRAZING = 1.002;

/**
 * The least force that first touches `range` away or further, given `least`, which brings the centre down there.
 * More force never touches sooner, but skips some millimetres where the rim just clears the mat and turns on.
 */
function forceToTouch(
  position: Position,
  wink: PlacedWink,
  manner: Manner,
  range: number,
  least: number,
): number {
  const { constants } = position;
  const solid = winkOf(constants, wink.size);
  const touchAt = (force: number): number => {
    const launch = aimedLaunch(constants, solid, { ...manner, force, aim: 0 });
    return touchdownOf(constants, solid, launch, -raisedBy(position, wink)).distance;
  };
  let [short, long] = [least, forceAtSpeedFactor(constants, solid, least, MOST_EXTRA_SPEED)];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (short + long) / 2;
    if (touchAt(middle) < range) short = middle;
    else long = middle;
  }
  return touchAt(long) - touchAt(short) > MILLIMETRE / 10 ? PAST_GRAZING * long : long;
}

function landingOf(
  position: Position,
  wink: PlacedWink,
  target: Target,
  manner: Manner,
): { point: Point; height: number } {
  const { potHeight, winkThickness } = position.constants;
  if (target.kind === "pot") return { point: POT_CENTRE, height: potHeight };
  if (target.kind !== "wink") return { point: target.point, height: target.kind === "mouth" ? potHeight : 0 };
  const other = winkIn(position, target.id) ?? wink;
  return {
    point: shortOf(position, wink, other.position, manner),
    height: raisedBy(position, other) + winkThickness,
  };
}

/** Where to land so as to stop at `spot`, after the bounce and the slide. */
export function shortOf(
  { constants }: Position,
  wink: PlacedWink,
  spot: Point,
  { tilt, angle, backspin }: Manner,
): Point {
  const range = distance(wink.position, spot);
  const flight = flightToStopAt(
    constants,
    { size: wink.size, tilt, angle, ...(backspin && { backspin }) },
    range,
  );
  return polar(flight > 0 ? flight : range, bearingOf(wink.position, spot), wink.position);
}

export function bearingOf(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

export function isOverPot({ constants, scene }: Position, point: Point): boolean {
  return scene.pot && distance(point) < potOf(constants).topRadius;
}

/** The top wink at a point; failing that, the nearest whose edge is within `slack` metres. */
export function winkAt(
  position: Position,
  point: Point,
  slack = 0,
  among = unpottedIn(position),
): PlacedWink | undefined {
  const gapTo = (wink: PlacedWink): number =>
    Math.max(0, distance(wink.position, point) - radiusIn(position, wink));
  const near = among.filter((wink) => gapTo(wink) <= slack);
  return lowestFirst(position, near)
    .sort((a, b) => gapTo(b) - gapTo(a))
    .at(-1);
}
