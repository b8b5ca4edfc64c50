import { GRAVITY } from "../constants.ts";
import type { Launch } from "../laws/flight.ts";
import type { Pose, Vector } from "../scene.ts";
import type { Body } from "./body.ts";
import type { Mat } from "./mat.ts";
import type { Pair } from "./pair.ts";
import type { Piece, Release } from "./piece.ts";
import { TOUCH } from "./resolution.ts";

export interface AimedLaunch extends Launch {
  /** Anticlockwise from +x, seen from above. */
  readonly aim: number;
  /** How far the spin's axis is rolled about the line of launch, to the right. */
  readonly lean?: number;
}

/** One wink rests on another if it touches it and is pushed upward, or lies squarely within this many metres over it. */
const RESTING_GAP = 0.1e-3;
const LEAST_UPWARD = 0.3;
const SQUARELY_UPWARD = 0.9;
/** What rounding may leave of the launch's last step: m/s of climb, or metres of height. */
const ROUNDING = 1e-9;
/** The share of its launch velocity that a collision must change to end the launch. */
const BLOCKED = 0.2;
/** A wink that is eased back is turned towards level in this many stages, and only then lifted or nudged aside, by these metres. */
const EASING_STAGES = 16;
const EASING_LIFTS = [0, 0.05e-3, 0.1e-3, 0.2e-3, 0.4e-3, 0.8e-3, 1.6e-3, 3.2e-3, 6.4e-3, 12.8e-3];

const EASING_NUDGES = [0.25e-3, 0.5e-3, 1e-3, 2e-3, 4e-3];

/** Wakes a wink, with all that it touches, and lists the winks that it rests on. */
export function supportsOf(mat: Mat, piece: Piece): { pair: Pair; other: Piece }[] {
  return pressing(mat, piece, 1);
}

/** The winks that push it up (+1) or down (−1). */
function pressing(mat: Mat, piece: Piece, direction: 1 | -1): { pair: Pair; other: Piece }[] {
  mat.wake(piece);
  mat.findPairs(false);
  return mat.pairs.flatMap((pair) => {
    const [first, second] = mat.sides.get(pair)!;
    if (second === null || (first !== piece && second !== piece)) return [];
    const sign = first === piece ? direction : -direction;
    const presses = pair.contacts
      .slice(0, pair.count)
      .some(({ gap, nz }) => sign * nz > (gap < TOUCH ? LEAST_UPWARD : SQUARELY_UPWARD) && gap < RESTING_GAP);
    return presses ? { pair, other: first === piece ? second : first } : [];
  });
}

/**
 * One impulse stands for the whole release. A fast tumble swings the rim down quicker than the centre
 * rises, so the wink ignores the felt and the winks it rested on until it has risen by its radius or starts
 * to fall. One that is pinned under a wink has no free release, and ignores nothing.
 */
export function release(
  mat: Mat,
  piece: Piece,
  { speed, elevation, spin, aim, lean = 0 }: AimedLaunch,
): void {
  const { body } = piece;
  const pinned = pressing(mat, piece, -1).length > 0;
  const ignoring = pinned ? [] : supportsOf(mat, piece).map(({ pair }) => pair);
  for (const pair of ignoring) pair.ignored = true;
  body.vx = speed * Math.cos(elevation) * Math.cos(aim);
  body.vy = speed * Math.cos(elevation) * Math.sin(aim);
  body.vz = speed * Math.sin(elevation);
  // The impulse's offset is rolled about the line of launch, and so is the angular momentum that it gives.
  const leftward = body.inertia * spin * Math.cos(lean);
  const rolled = body.inertia * spin * Math.sin(lean);
  const forward = -rolled * Math.sin(elevation);
  body.applyAngularImpulse(
    forward * Math.cos(aim) - leftward * Math.sin(aim),
    forward * Math.sin(aim) + leftward * Math.cos(aim),
    rolled * Math.cos(elevation),
  );
  body.support = 0;
  piece.patch.lift();
  piece.moved ||= speed > 0;
  if (pinned) return;
  piece.release = {
    velocity: { x: body.vx, y: body.vy, z: body.vz },
    clearHeight: body.z + body.radius,
    ignoring,
  };
}

export function timeLeftInLaunch(body: Body, { clearHeight }: Release): number {
  const spare = body.vz * body.vz - 2 * GRAVITY * (clearHeight - body.z);
  // An impact earlier in this step may have ended the climb.
  return Math.max(ROUNDING, (body.vz - Math.sqrt(Math.max(0, spare))) / GRAVITY);
}

/** A launch also ends if the wink runs hard into something, which could drive it deep into what it ignores. */
export function endLaunchIfDue(
  mat: Mat,
  piece: Piece,
  { velocity, clearHeight, ignoring }: Release,
  time: number,
): void {
  const { body } = piece;
  const { x, y, z } = velocity;
  const deflection = (body.vx - x) ** 2 + (body.vy - y) ** 2 + (body.vz - z + GRAVITY * time) ** 2;
  const blocked = deflection > BLOCKED ** 2 * (x * x + y * y + z * z);
  if (!blocked && body.vz > ROUNDING && body.z < clearHeight - ROUNDING) return;
  piece.release = null;
  for (const pair of ignoring) pair.ignored = false;
  const inFelt = body.extent(body.az) - body.z > restingDepth(piece) + TOUCH;
  if (inFelt || ignoring.some((pair) => pair.refresh() < -TOUCH)) easeBack(mat, piece);
}

/**
 * A shot too weak to clear ends its launch inside what it ignored. Turning it about its centre costs no
 * energy, so turn it towards level by the least that frees it. If that is not enough, lift it too, and
 * take the work of lifting out of the motion.
 */
function easeBack(mat: Mat, piece: Piece): void {
  const { body } = piece;
  const start = body.pose();
  const level = body.levelPose();
  let best = { pose: start, overlap: Infinity };
  const motion = mat.awake.reduce((sum, other) => sum + other.body.kineticEnergy(), 0);
  // Lifted under the pot's flare, a wink could end with the wall through its middle and the rim clear above it.
  const underRim = mat.scene.pot && Math.hypot(body.x, body.y) < mat.pot.topRadius + body.reach;
  const headroom = underRim ? Math.max(body.halfThickness, mat.pot.height - body.z - body.reach) : Infinity;
  const lifts = EASING_LIFTS.filter((lift) => lift <= headroom && body.mass * GRAVITY * lift <= motion);
  const energy = body.kineticEnergy();
  const tryUntilFree = (poses: Iterable<Pose>): void => {
    for (const pose of poses) {
      if (best.overlap <= TOUCH) return;
      const overlap = overlapAt(mat, piece, pose);
      if (overlap < best.overlap) best = { pose, overlap };
    }
  };
  tryUntilFree(easedPoses(start, level, piece.placed, lifts));
  // Under the pot's flare, a wink that is lifted clear of the felt must be moved aside as well.
  tryUntilFree(nudgedPoses(best.pose.position, [best.pose]));
  overlapAt(mat, piece, best.pose);
  // At a new attitude the same angular velocity can hold more energy.
  if (body.kineticEnergy() > energy) body.scaleMotion(Math.sqrt(energy / body.kineticEnergy()));
  const work = body.mass * GRAVITY * (body.z - start.position.z);
  if (work > 0)
    for (const other of mat.awake) other.body.scaleMotion(Math.sqrt(Math.max(0, 1 - work / motion)));
}

/** From the least change to the greatest. The last resort is back along the way it came. */
function* easedPoses(start: Pose, level: Pose, launched: Pose, lifts: readonly number[]): Generator<Pose> {
  for (const lift of lifts) {
    const position = { ...start.position, z: start.position.z + lift };
    for (const goal of [level, launched]) {
      for (let stage = 0; stage <= EASING_STAGES; stage++) {
        yield { position, orientation: between(start, goal, stage / EASING_STAGES).orientation };
      }
    }
  }
  yield* nudgedPoses(start.position, [level, start]);
  for (let stage = 1; stage <= EASING_STAGES; stage++) yield between(start, launched, stage / EASING_STAGES);
}

function* nudgedPoses({ x, y, z }: Vector, attitudes: readonly Pose[]): Generator<Pose> {
  for (const nudge of EASING_NUDGES) {
    for (let stage = 0; stage < EASING_STAGES; stage++) {
      const bearing = (2 * Math.PI * stage) / EASING_STAGES;
      const position = { x: x + nudge * Math.cos(bearing), y: y + nudge * Math.sin(bearing), z };
      for (const { orientation } of attitudes) yield { position, orientation };
    }
  }
}

/** Moves a wink to a pose, and gives its deepest overlap with anything. */
function overlapAt(mat: Mat, piece: Piece, pose: Pose): number {
  const { body } = piece;
  body.moveTo(pose);
  return Math.max(body.extent(body.az) - body.z - restingDepth(piece), -mat.gapAround(piece));
}

function restingDepth({ body, placed }: Piece): number {
  return Math.max(0, body.halfThickness - placed.position.z);
}

function between(from: Pose, to: Pose, share: number): Pose {
  const [a, b] = [from.orientation, to.orientation];
  const toward = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -share : share;
  const mix = (key: "x" | "y" | "z" | "w"): number => (1 - share) * a[key] + toward * b[key];
  const [x, y, z, w] = [mix("x"), mix("y"), mix("z"), mix("w")];
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  const along = (key: "x" | "y" | "z"): number => (1 - share) * from.position[key] + share * to.position[key];
  return {
    position: { x: along("x"), y: along("y"), z: along("z") },
    orientation: { x: x / size, y: y / size, z: z / size, w: w / size },
  };
}
