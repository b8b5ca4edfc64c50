import { greatest, mean, range, sum } from "d3";
import { fitArc, type Arc } from "./arc.ts";
import { toleranceOf, type Path } from "./path.ts";
import { slopeAt, valueAt } from "./polynomial.ts";
import type { Sample } from "./track.ts";

export interface ClockSlip {
  readonly before: Sample;
  readonly after: Sample;
  /** What the later times lack: 1 for a frame that was lost, and −1 for one slipped in. */
  readonly frames: number;
}

/** The points on each side that show a slip. */
const SIDE = 4;
/** In χ²: five sds, since every gap in the arc has its chance. */
const CLEAR_GAIN = 25;
/** The share of the misfit that a slip must explain. Drag and lenses leave a misfit that it does not. */
const EXPLAINED = 0.25;

/**
 * Where noise hides one long or short step, the whole arc still shows it: later points all lead or lag by a frame.
 * The likeliest place is where the lead changes most, and it is believed if moving the later times fits far better.
 */
export function slippedClock(samples: readonly Sample[], path: Path): ClockSlip | null {
  if (samples.length < 3 * SIDE) return null;
  const arc = fitArc(samples, path);
  const leads = samples.map(({ time, x, y }) => {
    const [across, up] = [slopeAt(arc.x, time), slopeAt(arc.y, time)];
    return ((x - valueAt(arc.x, time)) * across + (y - valueAt(arc.y, time)) * up) / Math.hypot(across, up);
  });
  const jumpAt = (at: number): number =>
    mean(leads.slice(at, at + SIDE))! - mean(leads.slice(at - SIDE, at))!;
  const at = greatest(range(SIDE, samples.length - SIDE + 1), (gap) => Math.abs(jumpAt(gap)));
  if (at === undefined) return null;
  const frames = Math.sign(jumpAt(at));
  const moved = samples.map((sample, index) =>
    index < at ? sample : { ...sample, time: sample.time + frames },
  );
  const [asItIs, ifMoved] = [chiSquare(arc, path), chiSquare(fitArc(moved, path), path)];
  const isClear =
    asItIs - ifMoved > Math.max(CLEAR_GAIN * Math.max(1, ifMoved / (2 * samples.length)), EXPLAINED * asItIs);
  return isClear ? { before: samples[at - 1]!, after: samples[at]!, frames } : null;
}

function chiSquare(arc: Arc, path: Path): number {
  const tolerance = toleranceOf(path);
  return sum(["x", "y"] as const, (axis) =>
    sum(arc.samples, (sample) => ((sample[axis] - valueAt(arc[axis], sample.time)) / tolerance[axis]) ** 2),
  );
}
