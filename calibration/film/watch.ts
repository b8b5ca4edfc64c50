/** The two readings of a clip: all of it, shrunken, to find what flies; then only those places, at full size. */
import { GRAVITY } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { ArcFinder, isBold, isDrop, type Arc } from "./arcs.ts";
import { CLIP_LIMITS, type Clip, type WatchOptions } from "./clip.ts";
import { reelsOf } from "./crops.ts";
import { distance, robustCurve } from "./curve.ts";
import { uprightSize } from "./image.ts";
import { MotionFinder } from "./motion.ts";
import { followObject, followWink, type Passage } from "./passage.ts";
import type { Edge } from "./reel.ts";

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
  const falls = candidates.filter(
    (arc) => arc.kind === "fall" && (isBold(arc) || isLowFlight(arc, clip.frameRate)),
  );
  // With no size to check it by, only a bold arc of an object can be told from a ball that rolls over a hump.
  const likely = object
    ? falls.filter(isBold)
    : candidates.filter((arc) =>
        arc.kind === "slide" ? isFreeSlide(arc, falls) : falls.includes(arc) && !isShadow(arc, falls),
      );
  if (likely.filter(isBold).length > CLIP_LIMITS.flights) {
    throw new InputError(
      `${clip.name} has more than ${CLIP_LIMITS.flights} flights. Cut it into shorter clips.`,
    );
  }
  const { passages, failed } = await follow(clip, likely, options);
  const isEcho = (passage: Passage): boolean =>
    passages.some((other) => outshines(other, passage) || leadsTo(other, passage));
  return {
    version: 1,
    file: clip.name,
    ...uprightSize(clip),
    rotation: clip.rotation,
    fileRate: clip.frameRate,
    object,
    ...scanned,
    passages: passages.filter((passage) => !isEcho(passage)).sort((one, other) => one.id - other.id),
    unmeasured: failed
      .filter((arc) => isLost(arc, passages))
      .map(({ first, length }) => ({ frame: first, length })),
  };
}

async function follow(
  clip: Clip,
  candidates: readonly Arc[],
  { object, signal, onProgress }: WatchOptions,
): Promise<{ passages: Footage["passages"]; failed: Arc[] }> {
  const passages: Footage["passages"][number][] = [];
  const [failed, winks]: [Arc[], Arc[]] = [[], []];
  let landmarks: Edge[] = [];
  let [done, viewpoint] = [0, 0];
  // Once a wink has been seen, a faint or low arc of quite another length is not worth the work.
  const isLike = (arc: Arc, wink: Arc): boolean =>
    Math.abs(Math.log(arc.length / wink.length)) < 0.55 ||
    (isBold(arc) && arc.contrast > 0.7 * wink.contrast);
  const isWanted = (arc: Arc): boolean => winks.length === 0 || winks.some((wink) => isLike(arc, wink));
  for await (const { candidate, reel } of reelsOf(clip, candidates, isWanted, signal)) {
    const passage = (object ? followObject : followWink)(candidate, reel);
    if (passage) {
      if (passages.length > 0 && !reel.shows(landmarks)) [viewpoint, landmarks] = [viewpoint + 1, []];
      landmarks = [...reel.landmarks, ...landmarks].slice(0, MOST_LANDMARKS);
      passages.push({ ...passage, viewpoint });
      if (passage.rest) winks.push(candidate);
    } else failed.push(candidate);
    done = Math.max(done, candidates.indexOf(candidate) / candidates.length);
    onProgress?.({ stage: "measuring", share: FINDING + (1 - FINDING) * done, found: passages.length });
  }
  onProgress?.({ stage: "measuring", share: 1, found: passages.length });
  return { passages, failed };
}

function spanOf({ sightings }: Passage): Span {
  return { first: sightings[0]!.frame, last: sightings.at(-1)!.frame };
}

/** Of two at once, one is the other's shadow, its reflection, or the same flight found twice. */
function outshines(one: Passage, other: Passage): boolean {
  const lead =
    Number(one.rest !== null) - Number(other.rest !== null) ||
    one.contrast * one.sightings.length - other.contrast * other.sightings.length ||
    other.id - one.id;
  return lead > 0 && overlap(spanOf(one), spanOf(other));
}

/** Whether `next` is a bounce or a slide at the end of `passage`. */
function leadsTo(passage: Passage, next: Passage): boolean {
  return passage.kind !== "slide" && next.rest === null && comesAfter(spanOf(passage), spanOf(next));
}

/** Whether an arc that matched no disc may still have been a shot, which the user would miss. */
function isLost(arc: Arc, passages: readonly Passage[]): boolean {
  if (passages.length === 0) return isBold(arc) && arc.blobs.length >= 6;
  const isPart = passages.map(spanOf).some((span) => overlap(arc, span) || comesAfter(span, arc));
  const isAlike = ({ sightings, rest }: Passage): boolean => {
    const fall = robustCurve(sightings, ({ frame }) => frame).curve.acceleration.y;
    const ratios = [arc.length / (2 * sightings[0]!.halfLength), arc.curve.acceleration.y / fall];
    return rest !== null && ratios.every((ratio) => Math.abs(Math.log(ratio)) < 0.35);
  };
  return isBold(arc) && arc.blobs.length >= 10 && !isPart && passages.some(isAlike);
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

/** Metres: between the two sizes of wink. */
const USUAL_DIAMETER = 0.019;

/** Whether it is seen from its top or before, and falls as a wink would at a rate that the clip could have been filmed at. */
function isLowFlight(arc: Arc, fileRate: number): boolean {
  const { curve, first, length } = arc;
  const rate = Math.sqrt((GRAVITY * length) / (USUAL_DIAMETER * curve.acceleration.y));
  const fastest = fileRate < SCAN_RATE ? 960 : Math.max(240, fileRate);
  const isRateLikely = rate > 0.55 * fileRate && rate < 1.6 * fastest;
  const { x, y } = curve.velocityAt(first);
  return length >= SHORTEST_LOW_ARC && isRateLikely && (y < 0.3 * Math.abs(x) || isDrop(arc));
}

function isShadow(arc: Arc, falls: readonly Arc[]): boolean {
  return (
    !isBold(arc) &&
    falls.some((fall) => overlap(arc, fall) && isBold(fall) && fall.contrast > 1.5 * arc.contrast)
  );
}

/** Not a flight's shadow or its landing, nor a wink on its way to where the next shot starts. */
function isFreeSlide(arc: Arc, falls: readonly Arc[]): boolean {
  const { blobs, length, contrast } = arc;
  const end = blobs.at(-1)!;
  if (length < SHORTEST_LOW_ARC || contrast < FAINTEST_SLIDE || distance(blobs[0]!, end) < 1.5 * length)
    return false;
  const others = falls.filter(
    (fall) => fall.contrast > 0.7 * contrast && fall.length < 2 * length && length < 2 * fall.length,
  );
  const next = others.find((fall) => fall.first > arc.last);
  const isPlaced = next && !isDrop(next) && distance(end, next.blobs[0]!) < 1.5 * length;
  return !isPlaced && !others.some((fall) => overlap(arc, fall));
}
