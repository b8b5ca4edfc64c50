/** The shot that a player means: what it is aimed at, and the force that this calls for. */
import type { Constants } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { forceAtSpeedFactor, forceFor } from "../../engine/laws/felt.ts";
import { FASTEST_LAUNCH } from "../../engine/laws/launch.ts";
import { outerRadiusAt, potOf } from "../../engine/pot.ts";
import type { Stroke } from "../../engine/scene.ts";
import { solveLanding, solvePot, type Style } from "../../engine/solver.ts";
import { winkOf, type WinkSize } from "../../engine/wink.ts";
import { formatValue, MILLIMETRES } from "../display.ts";

/** The pot, or a large wink lying flat, `distance` away from centre to centre. */
export interface Target {
  readonly kind: "pot" | "squop";
  readonly distance: number;
}

export const SQUOPPED_SIZE: WinkSize = "large";

/** The sense of a stroke's spin and its sideways lean. Neither changes the path of the wink's centre. */
export type Spin = Pick<Stroke, "lean" | "backspin">;

export interface Shot extends Style, Spin {
  readonly force: number;
  /** Null is an open mat. */
  readonly target: Target | null;
  /** With a target: the share by which the force exceeds the one that comes down on its middle. */
  readonly trim?: number;
}

export interface AimedShot extends Shot {
  readonly target: Target;
  readonly trim: number;
}

export function isAimed(shot: Shot): shot is AimedShot {
  return shot.target !== null && shot.trim !== undefined;
}

export interface Aim {
  /** Null when there is nothing to play. */
  readonly shot: AimedShot | null;
  /** Why no force comes down on the target, with the cure. Any `shot` is then only the nearest thing. */
  readonly obstacle: string | null;
}

export function aimAt(constants: Constants, style: Style & Spin, target: Target, trim = 0): Aim {
  const { size } = style;
  const crowded = whyNoRoom(constants, size, target);
  if (crowded !== null) return { shot: null, obstacle: crowded };
  const trimmed = (force: number): AimedShot => ({
    ...style,
    target,
    trim,
    force: Math.min(force * (1 + trim), hardestForce(constants, size)),
  });
  const solution =
    target.kind === "pot"
      ? solvePot(constants, style, target.distance)
      : solveLanding(constants, style, target.distance, heightOf(constants, target));
  if (solution.solved) return { shot: trimmed(solution.force), obstacle: null };
  const onMat = solveLanding(constants, style, target.distance);
  return { shot: onMat.solved ? trimmed(onMat.force) : null, obstacle: solution.message };
}

/** Newtons. The share is the same at any force under either built-in felt. */
const ANY_FORCE = 5;

/** The trim, in whole per cent of force, that changes the launch speed by this share. On linear felt they are equal. */
export function trimForSpeed(constants: Constants, size: WinkSize, share: number): number {
  const force = forceAtSpeedFactor(constants, winkOf(constants, size), ANY_FORCE, 1 + share);
  return Math.round(100 * (force / ANY_FORCE - 1)) / 100;
}

/** How far above its start the wink's centre is as it comes down on the target. */
export function heightOf(constants: Constants, target: Target | null): number {
  if (target === null) return 0;
  return target.kind === "pot" ? constants.potHeight : constants.winkThickness;
}

/** The distance at which the wink would touch its target. */
export function nearestDistance(constants: Constants, size: WinkSize, kind: Target["kind"]): number {
  const other =
    kind === "pot"
      ? outerRadiusAt(potOf(constants), constants.winkThickness)
      : winkOf(constants, SQUOPPED_SIZE).radius;
  return winkOf(constants, size).radius + other;
}

export function whyNoRoom(constants: Constants, size: WinkSize, { kind, distance }: Target): string | null {
  const nearest = nearestDistance(constants, size, kind);
  if (distance >= nearest) return null;
  const least = Math.ceil(nearest / MILLIMETRES.size - 1e-9);
  return (
    `At ${formatValue(distance, null, MILLIMETRES)} from centre to centre, a ${size} wink would overlap ` +
    `${kind === "pot" ? "the pot" : "the other wink"}: give a distance of ${least} mm or more.`
  );
}

/** A shade under the engine's limit, so that rounding cannot cross it. */
export function hardestForce(constants: Constants, size: WinkSize): number {
  return forceFor(constants, winkOf(constants, size), FASTEST_LAUNCH * (1 - 1e-9));
}

export function checkForce(constants: Constants, size: WinkSize, force: number): void {
  const hardest = hardestForce(constants, size);
  if (force > 0 && force <= hardest) return;
  throw new InputError(
    `The force is ${force} N: give one above 0 and at most ${Math.floor(hardest)} N, ` +
      `which launches a ${size} wink at ${FASTEST_LAUNCH} m/s.`,
  );
}
