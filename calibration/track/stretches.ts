import { mean } from "d3";
import { partition, type Piece } from "./partition.ts";
import { distance, extentOf, fitAxis, toleranceOf, type Path } from "./path.ts";
import { accelerationOf, estimate, slopeAt, valueAt, type Polynomial } from "./polynomial.ts";
import type { Position, Sample } from "./track.ts";

/** Samples with no impact among them. */
export interface Stretch {
  readonly samples: readonly Sample[];
  readonly isStill: boolean;
}

interface Fitted extends Stretch {
  readonly x: Polynomial;
  readonly y: Polynomial;
}

/** Radians. An impact turns the path by more than this. */
const SLIGHT_TURN = 0.14;
/** A change of speed by more than this factor, without a turn, is the video's doing. */
const SLIGHT_CHANGE = 1.25;
const MOST_STRAYS = 2;
const FEWEST_FOR_SLOPE = 3;

function velocityOf({ x, y }: Fitted, time: number): Position & { sd: number } {
  const [across, up] = [
    estimate([x], ([fit]) => slopeAt(fit, time)),
    estimate([y], ([fit]) => slopeAt(fit, time)),
  ];
  return { x: across.value, y: up.value, sd: Math.hypot(across.sd, up.sd) };
}

function positionOf({ x, y }: Fitted, time: number): Position {
  return { x: valueAt(x, time), y: valueAt(y, time) };
}

/** Whether `after` carries on where `before` left off, with nothing hit between them. */
function continues(before: Fitted, after: Fitted, path: Path): boolean {
  const tolerance = toleranceOf(path);
  const near = 6 * Math.hypot(tolerance.x, tolerance.y);
  const [end, start] = [before.samples.at(-1)!.time, after.samples[0]!.time];
  const time = (end + start) / 2;
  const gap = distance(positionOf(before, time), positionOf(after, time));
  if (before.isStill && after.isStill) return gap < near;
  if (before.isStill || after.isStill) return false;
  if (Math.min(before.samples.length, after.samples.length) < FEWEST_FOR_SLOPE) return false;
  const [from, to] = [velocityOf(before, time), velocityOf(after, time)];
  const noise = 3 * Math.hypot(from.sd, to.sd);
  // Around the apex, noise can make the rise change sign where nothing was hit.
  const hasComeDown = before.samples.at(-1)!.y < mean(before.samples, (sample) => sample.y)!;
  if (from.y < 0 && to.y > 0 && (hasComeDown || to.y - from.y > noise)) return false;
  const [slower, faster] = [Math.hypot(from.x, from.y), Math.hypot(to.x, to.y)].sort((a, b) => a - b) as [
    number,
    number,
  ];
  if (gap > near + faster * (start - end) * 1.5) return false;
  if (distance(from, to) < noise + Math.abs(accelerationOf(before.y))) return true;
  const turn = Math.abs(Math.atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y));
  // A wink that comes down on its edge is slowed without much turn, but only close to the mat.
  const isHighUp = (stretch: Stretch): boolean =>
    extentOf(stretch.samples, "y") > extentOf([...before.samples, ...after.samples], "y") / 4;
  const isLong = Math.min(before.samples.length, after.samples.length) > 2 * FEWEST_FOR_SLOPE;
  return (
    turn < SLIGHT_TURN + noise / faster &&
    (faster < SLIGHT_CHANGE * slower || from.y > 0 || (isLong && isHighUp(before) && isHighUp(after)))
  );
}

/** Joins the pieces that only drag, a lens, a speed ramp or a stray point had parted. Strays are in no stretch. */
export function stretchesOf(path: Path): Stretch[] {
  const sound = path.samples.filter((sample) => !sample.flaw);
  const tolerance = toleranceOf(path);
  const fitted = ({ first, last, degree }: Piece): Fitted => {
    const samples = sound.slice(first, last + 1);
    const hasDrifted = extentOf(samples, "x") > 8 * tolerance.x || extentOf(samples, "y") > 8 * tolerance.y;
    const isStill = degree.x + degree.y === 0 || (!hasDrifted && degree.y < 2);
    return {
      samples,
      isStill,
      x: fitAxis(samples, "x", isStill ? 0 : degree.x, path),
      y: fitAxis(samples, "y", isStill ? 0 : 2, path),
    };
  };
  const pieces = partition(sound, tolerance).map(fitted);
  const groups: Fitted[][] = [];
  for (let at = 0; at < pieces.length; at++) {
    const last = groups.at(-1)?.at(-1);
    const next = last ? nextOnPath(last, pieces, at, path) : -1;
    if (next < 0) groups.push([pieces[at]!]);
    else groups.at(-1)!.push(pieces[(at = next)]!);
  }
  return groups.map((group) => ({
    samples: group.flatMap((piece) => piece.samples),
    isStill: group[0]!.isStill,
  }));
}

/** The piece at `from`, or one just beyond a few strays, that continues `last`; or -1. */
function nextOnPath(last: Fitted, pieces: readonly Fitted[], from: number, path: Path): number {
  for (
    let at = from, strays = 0;
    at < pieces.length && strays <= MOST_STRAYS;
    strays += pieces[at++]!.samples.length
  ) {
    if (continues(last, pieces[at]!, path)) return at;
  }
  return -1;
}
