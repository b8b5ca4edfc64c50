import type { EnvelopeQuestion } from "./envelope/envelope.ts";
import { handOrigin } from "./envelope/hand-text.ts";
import { isAimed } from "./envelope/shot.ts";
import { predictShotChance } from "./hand/predict.ts";
import type { Interval } from "./inference/problem.ts";

export type PlayedShot = Pick<EnvelopeQuestion, "profile" | "hand" | "shot">;

/** The 95% interval of a shot's chance, allowing for the doubt in the hand. Null unless that is the profile's, and fitted. */
export function chanceIntervalOf({ profile, hand, shot }: PlayedShot): Interval | null {
  if (!isAimed(shot) || handOrigin(profile, hand) !== "fitted") return null;
  return predictShotChance(profile, shot).interval95;
}
