import type { Constants } from "../../../engine/constants.ts";
import { strayStroke, type Hand } from "../../../engine/hand.ts";
import { playShot } from "../../../engine/play.ts";
import { seededRandom } from "../../../engine/random.ts";
import type { PlacedWink, Scene, Stroke } from "../../../engine/scene.ts";

export interface Rehearsal {
  readonly constants: Constants;
  readonly scene: Scene;
  readonly wink: number;
  readonly stroke: Stroke;
  readonly hand: Hand | null;
  readonly count: number;
}

/** The winks at rest after each trial of a stroke. No trial has the slip of the hand that the real shot will have. */
export function rehearse({
  constants,
  scene,
  wink,
  stroke,
  hand,
  count,
}: Rehearsal): (readonly PlacedWink[])[] {
  return Array.from({ length: count }, (_, trial) => {
    const strayed = strayStroke(constants, stroke, hand, seededRandom("rehearsal", trial));
    return playShot(constants, scene, wink, strayed).scene.winks;
  });
}
