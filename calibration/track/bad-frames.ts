import { pairs, sum } from "d3";
import { distance, pathOf, roundingNoise, type Path } from "./path.ts";
import type { Position, Sample } from "./track.ts";

/** A step counts as movement at this many times the noise. */
const MOVING = 9;
/** A step under this share of its neighbours is a repeated frame. */
const STALLED = 0.25;
const LONGEST_REPEAT = 3;
/** A swap is believed when undoing it makes the path this many times smoother. */
const SMOOTHER = 4;

function velocity(from: Sample, to: Sample): Position {
  return { x: (to.x - from.x) / (to.time - from.time), y: (to.y - from.y) / (to.time - from.time) };
}

function speedOf({ x, y }: Position): number {
  return Math.hypot(x, y);
}

function agree(first: Position, second: Position): boolean {
  return first.x * second.x + first.y * second.y > 0;
}

function roughness(samples: readonly Sample[]): number {
  const velocities = pairs(samples, velocity);
  return sum(pairs(velocities, distance), (change) => change ** 2);
}

function exchanged(first: Sample, second: Sample): [Sample, Sample] {
  return [
    { ...second, time: first.time },
    { ...first, time: second.time },
  ];
}

/** A swap steps back between two long steps on. At a bounce the path turns once, and not twice. */
function isSwap(samples: readonly Sample[], at: number, least: number): boolean {
  const [before, first, second, after] = samples.slice(at - 1, at + 3);
  if (!before || !first || !second || !after) return false;
  const back = velocity(first, second);
  if (speedOf(back) < least || agree(back, velocity(before, first)) || agree(back, velocity(second, after)))
    return false;
  return (
    roughness([before, first, second, after]) >
    SMOOTHER ** 2 * roughness([before, ...exchanged(first, second), after])
  );
}

/** How many frames after `at` show the same position, in the middle of a movement. */
function repeatsAfter(samples: readonly Sample[], at: number, least: number): number {
  const [before, held] = [samples[at - 1]!, samples[at]!];
  const arriving = velocity(before, held);
  let count = 0;
  while (
    count <= LONGEST_REPEAT &&
    samples[at + count + 1] &&
    distance(held, samples[at + count + 1]!) < STALLED * speedOf(arriving)
  )
    count++;
  const [last, after] = [samples[at + count]!, samples[at + count + 1]];
  if (count === 0 || count > LONGEST_REPEAT || !after) return 0;
  const leaving = velocity(last, after);
  const isExact = distance(held, last) === 0;
  const keepsPace = speedOf(leaving) > (1 - STALLED) * speedOf(arriving);
  // Two frames either side of an impact can show the same place, but the path then turns back.
  const goesOn = agree(arriving, leaving) && Math.min(speedOf(arriving), speedOf(leaving)) > least;
  return goesOn && (keepsPace || (isExact && count === 1)) ? count : 0;
}

/** A step of this share of the path's size is movement in all but the noisiest tracks. */
const LARGE_STEP = 1 / 40;
/** Noise does not feign this many faults. */
const MANY_FAULTS = 4;

function leastStep({ noise, size }: Path): number {
  return Math.max(MOVING * speedOf(noise), size / 1000);
}

/**
 * `find` is given the least step that counts as movement. Bad frames swell the estimate of the noise, so any large
 * step is tried first. If that finds only a few, they must stand out from the noise of the other frames too.
 */
function aboveNoise<Fault>(path: Path, find: (least: number) => Map<Sample, Fault>): Map<Sample, Fault> {
  const lenient = Math.min(leastStep(path), LARGE_STEP * path.size);
  const found = find(lenient);
  if (found.size === 0 || found.size >= MANY_FAULTS) return found;
  return find(Math.max(lenient, leastStep(pathOf(path.samples.filter((sample) => !found.has(sample))))));
}

/** Marks the frames that a phone repeated or swapped, so that no fit uses them. */
export function markBadFrames(path: Path): Path {
  const { samples, size, noise } = path;
  // Noise cannot make an exact copy of a point, unless the numbers are coarsely rounded.
  const isFinelyWritten = roundingNoise(samples, "y") < noise.y / 10;
  const flaws = aboveNoise(path, (least) => {
    const found = new Map<Sample, Sample["flaw"]>();
    for (let at = 1; at < samples.length - 2; at++) {
      if (isSwap(samples, at, Math.min(least, LARGE_STEP * size)))
        found.set(samples[at]!, "swapped").set(samples[++at]!, "swapped");
      const isCopied = isFinelyWritten && distance(samples[at]!, samples[at + 1]!) === 0;
      for (
        let left = repeatsAfter(samples, at, isCopied ? Math.min(least, (LARGE_STEP * size) / 2) : least);
        left > 0;
        left--
      )
        found.set(samples[++at]!, "repeated");
    }
    return found;
  });
  return pathOf(
    samples.map((sample) => (flaws.has(sample) ? { ...sample, flaw: flaws.get(sample) } : sample)),
  );
}

/**
 * A repeat either took a lost frame's place, and the next step is long, or was slipped in, and every later
 * time is late. Gives those that were slipped in.
 */
export function insertedFrames({ samples }: Path): Set<Sample> {
  const inserted = new Set<Sample>();
  samples.forEach((held, at) => {
    if (held.flaw || samples[at + 1]?.flaw !== "repeated") return;
    let next = at + 1;
    while (samples[next]?.flaw === "repeated") next++;
    const arriving = speedOf(velocity(samples[at - 1]!, held));
    const leaving = speedOf(velocity(samples[next - 1]!, samples[next]!));
    if (leaving < Math.SQRT2 * arriving)
      for (const sample of samples.slice(at + 1, next)) inserted.add(sample);
  });
  return inserted;
}

/** How far, in frames, a long step may be from a whole number of its neighbours. */
const WHOLE_STEPS = 0.35;

/** Where a video lost frames and its clock did not notice: the sample after each gap, and how many are missing. */
export function droppedFrames(path: Path): Map<Sample, number> {
  return aboveNoise(path, (least) => longSteps(path, least));
}

function longSteps(path: Path, least: number): Map<Sample, number> {
  const dropped = new Map<Sample, number>();
  for (let at = 2; at < path.samples.length - 1; at++) {
    const four = path.samples.slice(at - 2, at + 2);
    const [before, across, after] = pairs(four, velocity) as [Position, Position, Position];
    const usual = { x: (before.x + after.x) / 2, y: (before.y + after.y) / 2 };
    const speed = speedOf(usual);
    if (speed < least || distance(before, after) > speed / 2 || four.some((sample) => sample.flaw)) continue;
    const ratio = Math.round(speedOf(across) / speed);
    const isWhole = distance(across, { x: ratio * usual.x, y: ratio * usual.y }) < WHOLE_STEPS * speed;
    // The full step next to an impact is long too, beside the part step that holds the impact.
    const goesOn = [at - 3, at + 1].every((from) => {
      const [start, end] = [path.samples[from], path.samples[from + 1]];
      const onward = start && end ? velocity(start, end) : usual;
      return agree(onward, usual) && speedOf(onward) > speed / 2;
    });
    if (ratio > 1 && isWhole && goesOn) dropped.set(four[2]!, (ratio - 1) * (four[2]!.time - four[1]!.time));
  }
  return dropped;
}

export function mendFrames(path: Path): Path {
  const [inserted, dropped] = [insertedFrames(path), droppedFrames(path)];
  const samples = [...path.samples];
  const mended: Sample[] = [];
  let removed = 0;
  for (let at = 0; at < samples.length; at++) {
    if (samples[at]!.flaw === "swapped") {
      const pair = exchanged(samples[at]!, samples[at + 1]!).map((sample) => ({
        ...sample,
        flaw: undefined,
      }));
      samples.splice(at, 2, ...pair);
    }
    const sample = samples[at]!;
    removed -= dropped.get(sample) ?? 0;
    if (inserted.has(sample)) removed += sample.time - samples[at - 1]!.time;
    else mended.push({ ...sample, time: sample.time - removed });
  }
  return pathOf(mended);
}
