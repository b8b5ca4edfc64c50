// oxlint-disable-next-line typescript/triple-slash-reference -- a build that starts from this file needs the types too
/// <reference path="./jstat.d.ts" />
import jStat from "jstat";

export function normalQuantile(probability: number): number {
  return jStat.normal.inv(probability, 0, 1);
}

/** The chance that a standard normal exceeds `z`. */
export function normalTail(z: number): number {
  return jStat.normal.cdf(-z, 0, 1);
}

/** Beyond this many degrees of freedom the exact series converge too slowly, and limits are as good. */
const MANY_DEGREES = 2000;

/** The chance of a χ² this large or larger. */
export function chiSquareTail(chiSquare: number, degrees: number): number {
  if (!(chiSquare > 0) || !(degrees > 0)) return 1;
  if (degrees < MANY_DEGREES) return Math.max(0, 1 - jStat.chisquare.cdf(chiSquare, degrees));
  // Wilson and Hilferty: the cube root of χ²/n is very nearly normal.
  const variance = 2 / (9 * degrees);
  return normalTail((Math.cbrt(chiSquare / degrees) - 1 + variance) / Math.sqrt(variance));
}

export function chiSquareQuantile(probability: number, degrees: number): number {
  return jStat.chisquare.inv(probability, degrees);
}

/** The same tail where the errors' scale was itself estimated, from `scaleDegrees`: Fisher's F. */
export function scaledChiSquareTail(chiSquare: number, degrees: number, scaleDegrees: number): number {
  if (!(chiSquare > 0) || scaleDegrees > MANY_DEGREES) return chiSquareTail(chiSquare, degrees);
  return jStat.ibeta(scaleDegrees / (scaleDegrees + chiSquare), scaleDegrees / 2, degrees / 2);
}

export function studentQuantile(probability: number, degrees: number): number {
  return degrees > MANY_DEGREES ? normalQuantile(probability) : jStat.studentt.inv(probability, degrees);
}

/** How many sds either side of the mean hold 95%. */
export const Z_95 = normalQuantile(0.975);
