/** The second reading of a clip: which frames and places each candidate needs, and their crops at full size. */
import { clamp } from "../inference/vectors.ts";
import { isDrop, type Arc } from "./arcs.ts";
import type { Box, Clip, FrameRequest } from "./clip.ts";
import { blankImage, boxAround, copyInto, storedBox, uprightSize } from "./image.ts";
import { Reel, type Crop } from "./reel.ts";

/** The frames and the part of the picture to look at. */
interface Window {
  readonly first: number;
  readonly last: number;
  readonly box: Box;
  readonly shrink: number;
}

/** Samples along a wink, once it is shrunk. More cost time, and add little that the codec has not blurred. */
const FEWEST_SAMPLES = 24;
const MOST_SHRINK = 8;
/** Bytes. */
const LARGEST_REEL = 120e6;

/** Each candidate's reel, as soon as its last frame is in. Only those being filled are held. */
export async function* reelsOf(
  clip: Clip,
  candidates: readonly Arc[],
  isWanted: (candidate: Arc) => boolean,
  signal: AbortSignal | undefined,
): AsyncGenerator<{ candidate: Arc; reel: Reel }> {
  if (candidates.length === 0) return;
  const waiting = candidates
    .map((candidate) => ({ candidate, window: windowOf(candidate, uprightSize(clip)), crops: [] as Crop[] }))
    .sort((one, other) => one.window.first - other.window.first);
  const spans = spansOf(
    clip,
    waiting.map(({ window }) => window),
  );
  let filling: typeof waiting = [];
  let clock = { frame: -Infinity, time: 0, tick: 0 };
  for await (const picture of clip.read({ spans, every: 1, shrink: 1 })) {
    signal?.throwIfAborted();
    const { frame, time } = picture;
    const tick =
      frame === clock.frame + 1
        ? clock.tick + ticksIn((time - clock.time) * clip.frameRate)
        : time * clip.frameRate;
    clock = { frame, time, tick };
    while (waiting[0] && waiting[0].window.first <= frame) {
      const next = waiting.shift()!;
      if (isWanted(next.candidate)) filling.push(next);
    }
    for (const { candidate, window, crops } of filling) {
      const image = blankImage(window.box.width / window.shrink, window.box.height / window.shrink, 2);
      copyInto(image, picture, clip, window.box);
      crops.push({ frame, tick, image });
      if (frame >= window.last) yield { candidate, reel: reelOf(candidate, crops, window.box) };
    }
    filling = filling.filter(({ window }) => frame < window.last);
  }
  for (const { candidate, window, crops } of filling)
    yield { candidate, reel: reelOf(candidate, crops, window.box) };
}

/** A file's times are rounded, but a sensor keeps time: a longer interval is a whole number of frames lost. */
function ticksIn(intervals: number): number {
  return intervals > 0 && intervals < 0.6 ? intervals : Math.max(1, Math.round(intervals));
}

function spansOf(clip: Clip, windows: readonly Window[]): FrameRequest["spans"] {
  const corners = ({ left, top, width, height }: Box): { x: number; y: number }[] => [
    { x: left, y: top },
    { x: left + width, y: top + height },
  ];
  const spans: FrameRequest["spans"][number][] = [];
  for (const { first, last, box } of windows) {
    const open = spans.at(-1);
    const stored = storedBox(clip, box);
    if (!open || first > open.last + 1) spans.push({ first, last, box: stored });
    else {
      const both = boxAround([...corners(open.box), ...corners(stored)], 0, clip, 2);
      spans[spans.length - 1] = { first: open.first, last: Math.max(open.last, last), box: both };
    }
  }
  return spans;
}

function windowOf(arc: Arc, frame: { width: number; height: number }): Window {
  const { curve, length } = arc;
  const duration = arc.last - arc.first;
  // The scan often loses a flight's ends, among the fingers and by the pot. Both lie a little lower than any it saw.
  const apex = arc.first - curve.velocityAt(arc.first).y / curve.acceleration.y;
  const seen = Math.max(apex - arc.first, arc.last - apex);
  const half = Math.sqrt(seen ** 2 + (2.5 * length) / curve.acceleration.y);
  const isFlight = arc.kind === "fall" && !isDrop(arc);
  const start = isFlight ? Math.max(apex - half, arc.first - 3 * duration) : arc.first - 0.1 * duration;
  const end = isFlight ? Math.min(apex + half, arc.last + 2 * duration) : arc.last + 0.1 * duration;
  const first = Math.max(0, Math.floor(start - 0.05 * duration) - 6);
  // A drop's rebound lasts less than one and a half times as long as its fall.
  const last = Math.ceil(isDrop(arc) ? arc.last + 1.5 * seen : end + 0.15 * duration) + 4;
  const ends = [curve.at(start - 1), curve.at(Math.max(end, arc.last + 4))];
  const boxFor = (grid: number): Box => boxAround([...arc.blobs, ...ends], 1.3 * length + 12, frame, grid);
  const { width, height } = boxFor(8);
  const bytes = 1.5 * width * height * (last - first);
  const shrink = Math.max(1, Math.floor(length / FEWEST_SAMPLES), Math.ceil(Math.sqrt(bytes / LARGEST_REEL)));
  const by = Math.min(shrink, MOST_SHRINK);
  return { first, last, box: boxFor(by > 2 ? 2 * by : 8), shrink: by };
}

function reelOf(arc: Arc, crops: readonly Crop[], box: Box): Reel {
  const indexOf = (frame: number): number => clamp(Math.round(frame) - crops[0]!.frame, 0, crops.length - 1);
  const shares = [0, 1, 2, 3, 4, 5, 6].map((key) => key / 6);
  // A slide lingers near its end, so its keys are spaced by distance. A wink lies at a flight's start until it leaves.
  const end = isDrop(arc) ? arc.last - 1 : arc.last + 0.4 * (arc.last - arc.first);
  const frames =
    arc.kind === "slide"
      ? shares.map((share) => arc.last - (arc.last - arc.first) * Math.sqrt(1 - share))
      : shares.map((share) => arc.first + share * (end - arc.first));
  return new Reel(crops, box, frames.map(indexOf));
}
