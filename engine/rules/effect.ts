import type { Pose, Scene, ShotOutcome } from "../scene.ts";
import type { Point } from "../shadow.ts";

/** All that the rules read of a shot, and all that a saved game keeps of it. */
export interface ShotEffect {
  /** Where each wink that moved came to rest. */
  readonly moved: readonly (Pose & { readonly id: number })[];
  /** Where each wink that left the mat crossed its edge. */
  readonly offMat: readonly (Point & { readonly id: number })[];
  readonly enteredPot: readonly number[];
  /** Each pair of winks that collided, in the order of their first collision. */
  readonly hits: readonly (readonly [number, number])[];
}

/**
 * To a nanometre, far less than a resting wink sinks. Play goes on from the rounded value, so a saved game is
 * short and still exact. Adding zero turns −0, which JSON cannot keep, into 0.
 */
export function rounded(value: number): number {
  return Math.round(value * 1e9) / 1e9 + 0;
}

export function roundedPose({ position, orientation }: Pose): Pose {
  const { x, y, z, w } = orientation;
  return {
    position: { x: rounded(position.x), y: rounded(position.y), z: rounded(position.z) },
    orientation: { x: rounded(x), y: rounded(y), z: rounded(z), w: rounded(w) },
  };
}

export function effectOf(
  before: Scene,
  { scene, events }: Pick<ShotOutcome, "scene" | "events">,
): ShotEffect {
  const was = new Map(before.winks.map((wink) => [wink.id, wink]));
  const moved = scene.winks
    .filter((wink) => !samePose(wink, was.get(wink.id)!))
    .map((wink) => ({ id: wink.id, ...roundedPose(wink) }));
  const offMat = new Map<number, Point & { id: number }>();
  const enteredPot = new Set<number>();
  const hits = new Map<string, [number, number]>();
  for (const event of events) {
    const { wink, position } = event;
    if (event.kind === "off-mat")
      offMat.set(wink, { id: wink, x: rounded(position.x), y: rounded(position.y) });
    if (event.kind === "enter-pot") enteredPot.add(wink);
    if (event.kind === "impact" && event.other !== undefined) {
      const pair: [number, number] = [Math.min(wink, event.other), Math.max(wink, event.other)];
      hits.set(pair.join(), pair);
    }
  }
  return { moved, offMat: [...offMat.values()], enteredPot: [...enteredPot], hits: [...hits.values()] };
}

function samePose({ position: p, orientation: q }: Pose, { position, orientation }: Pose): boolean {
  const samePlace = p.x === position.x && p.y === position.y && p.z === position.z;
  return (
    samePlace &&
    q.x === orientation.x &&
    q.y === orientation.y &&
    q.z === orientation.z &&
    q.w === orientation.w
  );
}
