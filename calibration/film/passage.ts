/** What is kept of one flight, drop or slide, once its reel has been measured. */
import { lowerMedian } from "../inference/vectors.ts";
import type { Position } from "../track/track.ts";
import { isDrop, type Arc } from "./arcs.ts";
import { distance, lengthOf, robustCurve } from "./curve.ts";
import { boldestNear } from "./disc.ts";
import { withinQuarterTurn, type Ellipse } from "./ellipse.ts";
import { Follower, guideOf, localCurve, outwards, tickOf, type Seen } from "./follow.ts";
import type { Reel } from "./reel.ts";

/** In upright pixels, with the camera's tremble taken out. */
export interface Sighting extends Ellipse {
  readonly frame: number;
  readonly tick: number;
  /** Of the centre, from the picture alone. */
  readonly sd: number;
}

export interface Passage {
  readonly id: number;
  readonly kind: "flight" | "drop" | "slide";
  readonly sightings: readonly Sighting[];
  /** A drop's first bounce. */
  readonly rebound: readonly Sighting[];
  /** The wink as it lay just before its flight. */
  readonly rest: Sighting | null;
  /** Each frame of the reel, and how far the tremble had moved its picture. */
  readonly frames: readonly (readonly [frame: number, tick: number, x: number, y: number])[];
  /** As a share of the interval between frames. */
  readonly exposure: number;
  /** The clockwise turns in a frame that fit both its outlines and its blur, the best first. */
  readonly turns: readonly number[];
  /** The width in pixels of what it vanished into for good, if it did. */
  readonly hiddenBy: number | null;
  readonly contrast: number;
  /** Whether the camera moved by more than the tremble that can be taken out. */
  readonly isShaken: boolean;
}

/** Null where what moved is no wink. */
export function followWink(arc: Arc, reel: Reel): Passage | null {
  const kind = arc.kind === "slide" ? "slide" : isDrop(arc) ? "drop" : "flight";
  const follower = Follower.of(arc, reel);
  const discs = follower?.discs() ?? [];
  if (!follower || discs.length < Math.max(4, (arc.last - arc.first) / 6)) return null;
  if (kind === "slide" && !follower.isAlone(discs)) return null;
  const rebound = kind === "drop" ? follower.reboundAfter(discs) : [];
  const rest = kind === "flight" ? follower.restBefore(discs) : null;
  const heights = discs.map(({ y }) => y);
  // Low down, a bounce or a fingertip can pass for a flight in every way but this: it did not start from a wink at rest.
  if (kind !== "slide" && !rest && Math.max(...heights) - Math.min(...heights) < 4 * follower.look.halfLength)
    return null;
  return {
    ...passageOf(arc, reel, discs),
    kind,
    rebound: rebound.map((disc) => sightingOf(reel, disc)),
    rest: rest && sightingOf(reel, rest),
    exposure: tidy(follower.look.exposure),
    turns: follower.turns.map(tidy),
    hiddenBy: kind === "flight" ? follower.hiddenBy(discs) : null,
  };
}

/** For something of no known shape, whose centre is that of the samples that stand out. */
export function followObject(arc: Arc, reel: Reel): Passage | null {
  const reach = (0.75 * arc.length) / reel.shrink + 1.5;
  const look = (index: number, near: Position): Seen<Ellipse & { sd: number; contrast: number }>[] => {
    const patch = reel.patch(index, near, 2 * reach + 4);
    const first = patch && boldestNear(patch, near, reach);
    const found = first && boldestNear(patch, first, reach);
    return found ? [{ ...found, sd: 0.3, index, tick: reel.crops[index]!.tick }] : [];
  };
  const rough = guideOf(arc, reel).flatMap((point) => look(point.index, point));
  if (rough.length < 5) return null;
  const { curve, miss } = robustCurve(rough, tickOf);
  const [length, contrast] = [
    lowerMedian(rough.map((seen) => seen.halfLength)),
    lowerMedian(rough.map((seen) => seen.contrast)),
  ];
  const found = outwards<(typeof rough)[number]>(reel, rough, (index, before) => {
    const { tick } = reel.crops[index]!;
    const centre = (localCurve(before, tick) ?? curve).at(tick);
    const [seen] = look(index, centre);
    const isAlike = seen && seen.halfLength < 1.6 * length && seen.contrast > 0.4 * contrast;
    return isAlike && distance(seen, centre) < 4 * miss + 0.5 + 0.08 * lengthOf(curve.velocityAt(tick))
      ? seen
      : null;
  });
  return found.length < 5 ? null : passageOf(arc, reel, found);
}

function passageOf(arc: Arc, reel: Reel, found: readonly Seen<Ellipse & { sd: number }>[]): Passage {
  const { crops, shifts, shrink } = reel;
  return {
    id: arc.first,
    kind: "flight",
    sightings: found.map((seen) => sightingOf(reel, seen)),
    rebound: [],
    rest: null,
    frames: crops.map(({ frame, tick }, at) => [
      frame,
      tick,
      tidy(shifts[at]!.x * shrink),
      tidy(shifts[at]!.y * shrink),
    ]),
    exposure: 0,
    turns: [],
    hiddenBy: null,
    contrast: arc.contrast,
    isShaken: arc.shaken > 0.5 && !reel.isSteadied,
  };
}

/** To a thousandth, and never −0, which JSON cannot hold. */
function tidy(value: number): number {
  return Math.round(1000 * value) / 1000 + 0;
}

function sightingOf(reel: Reel, seen: Seen<Ellipse & { sd: number }>): Sighting {
  const { x, y } = reel.toPixels(seen);
  return {
    frame: reel.crops[seen.index]!.frame,
    tick: seen.tick,
    x: tidy(x),
    y: tidy(y),
    halfLength: tidy(seen.halfLength * reel.shrink),
    halfWidth: tidy(seen.halfWidth * reel.shrink),
    angle: tidy(withinQuarterTurn(seen.angle)),
    sd: tidy(seen.sd * reel.shrink),
  };
}
