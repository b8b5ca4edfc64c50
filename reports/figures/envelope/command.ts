import type { EnvelopeQuestion } from "../../../calibration/envelope/envelope.ts";
import { inDegrees, inMillimetres } from "../../drawing/marks.ts";
import { brief } from "./words.ts";

/** More than any control is set to, and fewer than binary dust reaches. */
const FIGURES = 12;

/** The command that plays the same shots, given the same profile. */
export function commandFor({ shot, hand, samples, seed, byFeel }: EnvelopeQuestion): string {
  const exact = (value: number): string => brief(value, FIGURES);
  const { target, trim } = shot;
  return [
    `npx winkbench envelope --wink ${shot.size} --tilt ${exact(shot.tilt)} --angle ${exact(inDegrees(shot.angle))}`,
    target ? `--${target.kind} ${exact(inMillimetres(target.distance))}` : `--force ${exact(shot.force)}`,
    trim ? `--trim ${exact(100 * trim)}` : "",
    `--hand ${[100 * hand.force, inDegrees(hand.angle), inDegrees(hand.aim)].map(exact).join()}`,
    byFeel ? "--by-feel" : "",
    `--samples ${samples} --seed ${seed}`,
  ]
    .filter(Boolean)
    .join(" ");
}
