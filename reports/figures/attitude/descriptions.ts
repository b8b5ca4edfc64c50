/** What is said of a wink's attitude, alike in the notebooks, the report, the board and the terminal. */
import { NEARLY_LEVEL, type Calibration } from "../../../calibration/attitude.ts";
import type { Style } from "../../../engine/solver.ts";
import { leanAfter, type Touchdown } from "../../../engine/touchdown.ts";
import { DEGREE } from "../../../engine/units.ts";

export function degrees(angle: number): string {
  return `${Math.round(angle / DEGREE)}°`;
}

/** Nose first means that the rim ahead is the lower. Backspin has a negative rotation. */
export function describeAttitude(rotation: number, lean = leanAfter(rotation)): string {
  if (lean <= NEARLY_LEVEL) return "flat";
  if (lean >= Math.PI / 2 - NEARLY_LEVEL) return "on edge";
  return Math.sin(2 * rotation) > 0 ? "nose first" : "tail first";
}

/** "nose first, 42° from level". */
export function describeTouch({ rotation, lean }: Pick<Touchdown, "rotation" | "lean">): string {
  return `${describeAttitude(rotation, lean)}, ${degrees(lean)} from level`;
}

export const SCRAPE_NOTE =
  "This shot rises too little to turn freely: its rim drags on the felt, so its attitude is only a rough guide.";

export function describeStyle({
  size,
  tilt,
  angle,
  backspin,
}: Style & { readonly backspin?: boolean }): string {
  return `a ${size} wink${backspin ? " with backspin" : ""} at tilt ${Number(tilt.toFixed(3))} and ${Number((angle / DEGREE).toFixed(2))}°`;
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
