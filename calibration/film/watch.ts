/** The two readings of a clip: all of it, shrunken, to find what flies; then only those places, at full size. */
import { GRAVITY } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { ArcFinder, isBold, isDrop, type Arc } from "./arcs.ts";
import { CLIP_LIMITS, type Box, type Clip, type FrameRequest, type WatchOptions } from "./clip.ts";
import { distance } from "./curve.ts";
import { followObject, followWink, reelOf, windowOf, type Passage, type Window } from "./follow.ts";
import { blankImage, boxAround, copyInto, storedBox, uprightSize } from "./image.ts";
import { MotionFinder } from "./motion.ts";
import type { Crop, Edge, Reel } from "./reel.ts";

/** What the pictures showed. It is plain data, which can be stored, and fitted again without the clip. */
export interface Footage {
  readonly version: 1;
  readonly file: string;
  /** Of the upright picture. */
  readonly width: number;
  readonly height: number;
  readonly rotation: Clip["rotation"];
  readonly frames: number;
  readonly fileRate: number;
  readonly object: boolean;
  /** The mean of the frames' median lumas. */
  readonly brightness: number;
  /** The share of the frames in which the whole picture moved. */
  readonly shaken: number;
  /** The longest thing that moves in a typical frame, in pixels. Null where hardly anything does. */
  readonly movingLength: number | null;
  /** Whether something small and fast ran off an edge of the picture. */
  readonly leftPicture: boolean;
  /** In time order. Those with the same `viewpoint` were filmed with no nudge between them. */
  readonly passages: readonly (Passage & { readonly viewpoint: number })[];
  /** What flew, and could not be measured as a wink: its first frame, and its length in pixels. */
  readonly unmeasured: readonly { readonly frame: number; readonly length: number }[];
}

/** Frames a second that are enough to find a flight. */
const SCAN_RATE = 100;
/** Levels of contrast. Anything fainter that runs along the mat is a shadow. */
const FAINTEST_SLIDE = 35;
/** Pixels. Anything smaller that does not fly high is a glint on a knuckle, or too small to measure. */
const SHORTEST_LOW_ARC = 12;
const MOST_LANDMARKS = 600;
/** The share of the work that finding takes. */
const FINDING = 0.7;

export async function watchClip(clip: Clip, options: WatchOptions = {}): Promise<Footage> {
  checkLimits(clip, clip.frameCount);
  const object = options.object ?? false;
  const { candidates, ...scanned } = await scan(clip, options);
  const likely = candidates.filter((candidate) => isLikely(candidate, candidates, object, clip.frameRate));
  if (likely.filter((arc) => isBold(arc)).length > CLIP_LIMITS.flights) {
    throw new InputError(
      `${clip.name} has more than ${CLIP_LIMITS.flights} flights. Cut it into shorter clips.`,
    );
  }
  const [passages, failed] = [[], []] as [Footage["passages"][number][], Arc[]];
  let landmarks: Edge[] = [];
  let [done, viewpoint] = [0, 0];
  const winks: Arc[] = [];
  // Once a wink has been seen, a faint or low arc of quite another length is not worth the work.
  const isWanted = (arc: Arc): boolean =>
    winks.length === 0 ||
    winks.some(
      (wink) =>
        Math.abs(Math.log(arc.length / wink.length)) < 0.55 ||
        (isBold(arc) && arc.contrast > 0.7 * wink.contrast),
    );
  for await (const { candidate, reel } of reelsOf(clip, likely, isWanted, options.signal)) {
    const passage = (object ? followObject : followWink)(candidate, reel);
    if (passage) {
      if (passages.length > 0 && !reel.shows(landmarks)) [viewpoint, landmarks] = [viewpoint + 1, []];
      landmarks = [...reel.landmarks, ...landmarks].slice(0, MOST_LANDMARKS);
      passages.push({ ...passage, viewpoint });
      if (passage.rest) winks.push(candidate);
    } else failed.push(candidate);
    done = Math.max(done, likely.indexOf(candidate));
    options.onProgress?.({
      stage: "measuring",
      share: FINDING + ((1 - FINDING) * done) / likely.length,
      found: passages.length,
    });
  }
  options.onProgress?.({ stage: "measuring", share: 1, found: passages.length });
  const spanOf = ({ sightings }: Passage): Span => ({
    first: sightings[0]!.frame,
    last: sightings.at(-1)!.frame,
  });
  // Of two at once, the fainter is the other's shadow or its reflection.
  const outshines = (one: Passage, other: Passage): boolean =>
    overlap(spanOf(one), spanOf(other)) &&
    (Number(one.rest !== null) - Number(other.rest !== null) ||
      one.contrast * one.sightings.length - other.contrast * other.sightings.length) > 0;
  const bouncesFrom = (one: Passage, other: Passage): boolean =>
    one.kind !== "slide" && other.rest === null && comesAfter(spanOf(one), spanOf(other));
  const isLost = (arc: Arc): boolean =>
    !passages.some((passage) => overlap(arc, spanOf(passage)) || comesAfter(spanOf(passage), arc)) &&
    (passages.length === 0 ||
      passages.some(
        (passage) => Math.abs(Math.log(arc.length / (2 * passage.sightings[0]!.halfLength))) < 0.4,
      ));
  return {
    version: 1,
    file: clip.name,
    ...uprightSize(clip),
    rotation: clip.rotation,
    fileRate: clip.frameRate,
    object,
    ...scanned,
    passages: passages
      .filter(
        (passage) => !passages.some((other) => outshines(other, passage) || bouncesFrom(other, passage)),
      )
      .sort((one, other) => one.id - other.id),
    unmeasured: failed
      .filter((arc) => isBold(arc) && arc.blobs.length >= (passages.length > 0 ? 10 : 6))
      .filter(isLost)
      .map((arc) => ({ frame: arc.first, length: arc.length })),
  };
}

interface Span {
  readonly first: number;
  readonly last: number;
}

/** For half of the shorter, at least. */
function overlap(one: Span, other: Span): boolean {
  const both = Math.min(one.last, other.last) - Math.max(one.first, other.first);
  return 2 * both >= Math.min(one.last - one.first, other.last - other.first);
}

/** Soon enough to be a bounce. */
function comesAfter({ first, last }: Span, next: Span): boolean {
  return next.first > (first + last) / 2 && next.first < last + 1.5 * (last - first);
}

function checkLimits({ name, width, height }: Clip, frames: number): void {
  if (width * height > CLIP_LIMITS.pixels) {
    throw new InputError(
      `${name} is ${width} × ${height} pixels, and the limit is 4K. Film or export it at 1080p.`,
    );
  }
  if (Math.min(width, height) < 64) {
    throw new InputError(
      `${name} is only ${width} × ${height} pixels. Use the phone's own file, and not a thumbnail.`,
    );
  }
  if (frames > CLIP_LIMITS.frames) {
    const limit = CLIP_LIMITS.frames.toLocaleString("en-GB");
    throw new InputError(`${name} has more than the limit of ${limit} frames. Cut it into shorter clips.`);
  }
}

async function scan(
  clip: Clip,
  { signal, onProgress }: WatchOptions,
): Promise<
  Pick<Footage, "frames" | "brightness" | "shaken" | "leftPicture" | "movingLength"> & { candidates: Arc[] }
> {
  const motions = new MotionFinder(clip);
  const arcs = new ArcFinder(motions.shrink, uprightSize(clip));
  const every = Math.max(1, Math.floor(clip.frameRate / SCAN_RATE));
  const spans = [
    { first: 0, last: Infinity, box: { left: 0, top: 0, width: clip.width, height: clip.height } },
  ];
  let [frames, compared, brightness, shaken, found, moving, movingLength] = [0, 0, 0, 0, 0, 0, 0];
  signal?.throwIfAborted();
  for await (const picture of clip.read({ spans, every, shrink: motions.shrink })) {
    signal?.throwIfAborted();
    checkLimits(clip, (frames = picture.frame + 1));
    const motion = motions.add(picture);
    if (!motion) continue;
    brightness += (motion.brightness - brightness) / ++compared;
    shaken += (Number(motion.isShaken) - shaken) / compared;
    if (motion.blobs.length > 0) {
      movingLength += (Math.max(...motion.blobs.map(({ length }) => length)) - movingLength) / ++moving;
    }
    if (arcs.add(motion)) found = arcs.count;
    if (compared % 16 === 1)
      onProgress?.({ stage: "finding", share: FINDING * Math.min(1, frames / clip.frameCount), found });
  }
  // The last few frames may have been passed over.
  if (Math.abs(clip.frameCount - frames) < every) frames = clip.frameCount;
  const candidates = arcs.finish();
  return {
    frames,
    brightness,
    shaken,
    candidates,
    leftPicture: arcs.leftPicture,
    movingLength: moving > 0.1 * compared ? movingLength : null,
  };
}

/** Whether it starts upwards or is a drop, and falls as a wink of about 19 mm would at a rate that this file could have been filmed at. */
function isLowFlight(arc: Arc, fileRate: number): boolean {
  const { curve, first, length } = arc;
  const rate = Math.sqrt((GRAVITY * length) / (0.019 * curve.acceleration.y));
  const fastest = fileRate < SCAN_RATE ? 960 : Math.max(240, fileRate);
  return (curve.velocityAt(first).y < 0 || isDrop(arc)) && rate > 0.55 * fileRate && rate < 1.6 * fastest;
}

/** Whether it is worth a look at full size. */
function isLikely(arc: Arc, all: readonly Arc[], object: boolean, fileRate: number): boolean {
  // With no size to check it by, only a bold arc can be told from a ball that rolls over a hump.
  if (object) return isBold(arc);
  if (!isBold(arc) && arc.length < SHORTEST_LOW_ARC) return false;
  const falls = all.filter(({ kind }) => kind === "fall");
  const isShadow = falls.some(
    (fall) =>
      overlap(arc, fall) &&
      fall.contrast > arc.contrast &&
      (arc.kind === "slide" || isBold(fall)) &&
      !isBold(arc),
  );
  if (isShadow) return false;
  if (arc.kind === "fall") return isBold(arc) || isLowFlight(arc, fileRate);
  const end = arc.blobs.at(-1)!;
  const next = falls.find((fall) => fall.first > arc.last && fall.contrast > 0.5 * arc.contrast);
  const isPlaced = next && !isDrop(next) && distance(end, next.blobs[0]!) < 1.5 * arc.length;
  return !isPlaced && arc.contrast > FAINTEST_SLIDE && distance(arc.blobs[0]!, end) > 1.5 * arc.length;
}

/** Each candidate's reel, as soon as its last frame is in. Only those being filled are held. */
async function* reelsOf(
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
