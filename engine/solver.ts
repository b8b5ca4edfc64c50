import { checkAngle, checkFinite, checkTilt } from "./checks.ts";
import { GRAVITY, type Constants } from "./constants.ts";
import { forceFor } from "./laws/felt.ts";
import {
  dragPerMetre,
  flightAtDistance,
  flightAtTime,
  fly,
  type Flight,
  type Launch,
} from "./laws/flight.ts";
import { InputError } from "./input-error.ts";
import { FASTEST_LAUNCH, launchOf } from "./laws/launch.ts";
import { potOf } from "./pot.ts";
import { winkOf, type Wink, type WinkSize } from "./wink.ts";

/** The choices that are made before the force. */
export interface Style {
  readonly size: WinkSize;
  readonly tilt: number;
  readonly angle: number;
}

export interface Solved {
  readonly solved: true;
  readonly force: number;
  readonly launch: Launch;
  readonly flight: Flight;
}

export interface Unsolved {
  readonly solved: false;
  readonly reason: "too-flat" | "too-steep" | "too-far" | "too-near" | "hits-pot";
  /** A sentence for the player, with the cure. */
  readonly message: string;
}

export interface SolvedPot extends Solved {
  /** The least gap between the near rim and the sphere the tumbling wink sweeps. If negative, it may clip. */
  readonly clearance: number;
}

const degrees = (angle: number): string => `${Number(((angle * 180) / Math.PI).toFixed(1))}°`;
const millimetres = (length: number): string => `${Number((length * 1000).toFixed(1))} mm`;
const unsolved = (reason: Unsolved["reason"], message: string): Unsolved => ({
  solved: false,
  reason,
  message,
});

/** The force that brings the centre down `distance` away and `height` above where it started, or why none does. */
export function solveLanding(
  constants: Constants,
  style: Style,
  distance: number,
  height = 0,
): Solved | Unsolved {
  checkQuestion(style, distance, height);
  if (distance === 0) return unsolved("too-near", "The target is where the wink lies: choose another.");
  if (Math.cos(style.angle) < 1e-9) {
    return unsolved("too-steep", "A shot at 90° comes down where it started: lower the angle.");
  }
  // A parabola is past its apex at (x, H) only if tan α ≥ 2H/x. Drag eases that, but never to H/x.
  const tooFlat = (): Unsolved =>
    unsolved(
      "too-flat",
      `At ${degrees(style.angle)} no force brings the wink down there: ` +
        `raise the angle above ${degrees(Math.atan2(2 * height, distance))}.`,
    );
  if (distance * Math.tan(style.angle) <= height) return tooFlat();
  const wink = winkOf(constants, style.size);
  const speed = speedThrough(constants, wink, style.angle, distance, height);
  if (speed === null) {
    const cure = style.angle > Math.PI / 4 ? "lower" : "raise";
    return unsolved(
      "too-far",
      `At ${degrees(style.angle)} even ${FASTEST_LAUNCH} m/s falls short of ${millimetres(distance)}: ` +
        `${cure} the angle, or choose a nearer target.`,
    );
  }
  const force = forceFor(constants, wink, speed);
  const launch = launchOf(constants, wink, { ...style, force });
  const flight = fly(constants, wink, launch, height);
  if (flight === null || Math.abs(flight.range - distance) > 1e-4 * distance) return tooFlat();
  return { solved: true, force, launch, flight };
}

/**
 * The force that brings the centre down in the middle of the pot's mouth, `distance` away, or why none does.
 * `raisedBy` is how much higher the wink starts than one lying on the mat.
 */
export function solvePot(
  constants: Constants,
  style: Style,
  distance: number,
  raisedBy = 0,
): SolvedPot | Unsolved {
  const pot = potOf(constants);
  const rim = { distance: distance - pot.topRadius, height: pot.height - raisedBy };
  checkQuestion(style, distance, rim.height);
  if (rim.distance <= 0) {
    return unsolved(
      "too-near",
      "The wink is under the pot's rim (nurdled): play it away from the pot first.",
    );
  }
  const solution = solveLanding(constants, style, distance, rim.height);
  if (!solution.solved) return solution;
  const wink = winkOf(constants, style.size);
  const atRim = flightAtDistance(constants, wink, solution.launch, rim.distance);
  if (atRim === null || atRim.height < rim.height) {
    return unsolved(
      "hits-pot",
      `At ${degrees(style.angle)} the wink hits the pot's near side: raise the angle.`,
    );
  }
  return { ...solution, clearance: nearestApproach(constants, wink, solution, rim) - wink.radius };
}

function checkQuestion({ tilt, angle }: Style, distance: number, height: number): void {
  checkAngle(angle);
  checkTilt(tilt);
  if (!(distance >= 0 && distance < Infinity)) {
    throw new InputError(`The target is ${millimetres(distance)} away: give a distance of 0 or more.`);
  }
  checkFinite("target's height", height);
}

/** Halvings that narrow the speed to a part in 1e9. */
const BISECTIONS = 36;

/** In vacuum v² = g·x²/(2cos²α·(x·tan α − H)). Air needs more, and the height at x grows with the speed. */
function speedThrough(
  constants: Constants,
  wink: Wink,
  angle: number,
  distance: number,
  height: number,
): number | null {
  let slow = (distance / Math.cos(angle)) * Math.sqrt(GRAVITY / (2 * (distance * Math.tan(angle) - height)));
  if (slow > FASTEST_LAUNCH) return null;
  if (dragPerMetre(constants, wink) === 0) return slow;
  const passesOver = (speed: number): boolean =>
    (flightAtDistance(constants, wink, { speed, elevation: angle, spin: 0 }, distance)?.height ??
      -Infinity) >= height;
  let fast = Math.min(2 * slow, FASTEST_LAUNCH);
  if (!passesOver(fast)) fast = FASTEST_LAUNCH;
  if (!passesOver(fast)) return null;
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (slow + fast) / 2;
    if (passesOver(middle)) fast = middle;
    else slow = middle;
  }
  return fast;
}

const APPROACH_SAMPLES = 100;

function nearestApproach(
  constants: Constants,
  wink: Wink,
  { launch, flight }: Solved,
  to: { distance: number; height: number },
): number {
  let nearest = Infinity;
  for (let sample = 0; sample <= APPROACH_SAMPLES; sample++) {
    const state = flightAtTime(constants, wink, launch, (flight.flightTime * sample) / APPROACH_SAMPLES);
    nearest = Math.min(
      nearest,
      Math.sqrt((state.distance - to.distance) ** 2 + (state.height - to.height) ** 2),
    );
  }
  return nearest;
}
