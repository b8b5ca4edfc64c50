/** What the decoders of Node and of the browser share, so that a file means the same in both. */
import { mean, median, pairs } from "d3";
import type { Clip } from "../../calibration/film/clip.ts";
import { fitPolynomial } from "../../calibration/track/polynomial.ts";
import { InputError } from "../../engine/input-error.ts";

export interface ClipFile extends Clip {
  /** The container's comment tag, or "". */
  readonly comment: string;
}

export function isClipName(name: string): boolean {
  return /\.(mp4|m4v|mov|qt|webm|mkv|avi|ts|mts|m2ts|wmv|flv|mpe?g|3gp|ogv)$/i.test(name);
}

/** The project's renderer says so in the file, so the label survives a change of name. */
export function isSynthetic({ comment }: Pick<ClipFile, "comment">): boolean {
  return comment.startsWith("Synthetic");
}

/**
 * From sorted time stamps in whole ticks. They are rounded, so 240 frames a second may be 2, 3, 2, 3 ticks apart:
 * this takes the mean, but not across dropped frames.
 */
function roughInterval(stamps: readonly number[]): number {
  const intervals = pairs(stamps, (before, after) => after - before);
  const middle = median(intervals) ?? 0;
  const slack = Math.max(middle / 3, middle > 1 ? 1 : 0);
  return mean(intervals.filter((interval) => Math.abs(interval - middle) <= slack)) ?? middle;
}

/** For each stamp, the usual intervals since the first. A gap that rounding cannot explain keeps its fraction. */
export function evenFrames(stamps: readonly number[]): number[] {
  const usual = roughInterval(stamps);
  let elapsed = 0;
  const rest = pairs(stamps, (before, after) => {
    const gap = after - before;
    const whole = Math.max(1, Math.round(gap / usual));
    return (elapsed += Math.abs(gap - whole * usual) <= Math.max(1, 0.15 * usual) ? whole : gap / usual);
  });
  return [0, ...rest];
}

/** Ticks a frame. A line through all the stamps is free of the rounding of the first and the last. */
export function usualInterval(stamps: readonly number[]): number {
  return fitPolynomial(evenFrames(stamps), stamps, 1, 0).coefficients[1]!;
}

const COPY_AGAIN = "Copy the original from the phone again, as MP4 or MOV.";
const REFUSALS = {
  cutShort: `the file is cut short. ${COPY_AGAIN}`,
  damaged: `the file is damaged, or is not a video. ${COPY_AGAIN}`,
  noPicture: "the file holds no moving picture. Give a video, such as the phone's MP4 or MOV.",
  notSquare: "its pixels are not square, which would bend every angle. Use the phone's original clip.",
};

export function refusal(file: string, cause: keyof typeof REFUSALS): InputError {
  return new InputError(`${file}: ${REFUSALS[cause]}`);
}

/** `shape` is a pixel's width over its height. */
export function checkSquarePixels(file: string, shape: number): void {
  if (Math.abs(shape - 1) > 0.005) throw refusal(file, "notSquare");
}
