import { leanAfter, type Calibration } from "../../../calibration/attitude.ts";
import { DEGREES } from "../../../calibration/display.ts";
import type { Style } from "../../../engine/solver.ts";

/** A wink within this of level counts as flat, and within this of upright as on edge. */
export const NEARLY = 20 * DEGREES.size;

export function degrees(angle: number): string {
  return `${Math.round(angle / DEGREES.size)}°`;
}

/** Landing nose first means that the rim ahead is the lower. */
export function describeAttitude(rotation: number): string {
  const lean = leanAfter(rotation);
  if (lean <= NEARLY) return "flat";
  if (lean >= Math.PI / 2 - NEARLY) return "on edge";
  return rotation % Math.PI < Math.PI / 2 ? "nose first" : "tail first";
}

export function describeStyle({ size, tilt, angle }: Style): string {
  return `a ${size} wink at tilt ${Number(tilt.toFixed(2))} and ${degrees(angle)}`;
}

/** For a figure's note, so that the warning stays with a download. */
export function unmeasuredNote({ constants }: Calibration): string[] {
  const invented = [constants.squopOffset, constants.potOffset].filter(
    ({ provenance }) => provenance === "reconstructed",
  );
  if (invented.length === 0) return [];
  if (invented.length === 2) return ["Both offsets are reconstructed, not measured."];
  return [
    `The ${invented[0] === constants.potOffset ? "pot" : "squop"} offset is reconstructed, not measured.`,
  ];
}
