/** Links moving blobs into arcs that could be falls or slides, and sorts a flight from the bounces that follow it. */
import { lowerMedian } from "../inference/vectors.ts";
import { Curve, distance, lengthOf, quantile, robustCurve } from "./curve.ts";
import type { Blob, Motion } from "./motion.ts";

/** In upright pixels, and frames. */
export interface Arc {
  readonly kind: "fall" | "slide";
  readonly blobs: readonly Blob[];
  readonly first: number;
  readonly last: number;
  readonly curve: Curve;
  /** Of the thing that moves, roughly. */
  readonly length: number;
  readonly contrast: number;
  /** The share of its frames in which the whole picture moved. */
  readonly shaken: number;
}

/** An arc that starts something, and the first bounce after it. */
export interface Candidate {
  readonly arc: Arc;
  readonly bounce: Arc | null;
}

/** In frames scanned. No arc is longer, so no more than three times this many are held. */
const LONGEST_ARC = 400;
/** Frames scanned for which a wink may be lost, as it passes something of its own colour. */
const LONGEST_GAP = 8;
const FEWEST_BLOBS = 5;
/** The latest blobs, from which the next is foreseen. Perspective bends a longer arc away from a parabola. */
const RECENT = 24;
/** The tangent of the most that gravity may lean in the picture. */
const MOST_LEAN = 0.4;

export class ArcFinder {
  /** Whether a fast, steady chain of blobs ran off an edge. */
  leftPicture = false;
  private readonly cell: number;
  private readonly frame: { readonly width: number; readonly height: number };
  private readonly arcs: Arc[] = [];
  private readonly used = new WeakSet<Blob>();
  private readonly tried = new WeakSet<Blob>();
  private motions: Motion[] = [];
  private searched = 0;

  /** `cell` is the size in pixels of the cells that blobs are made of. */
  constructor(cell: number, frame: { readonly width: number; readonly height: number }) {
    this.frame = frame;
    this.cell = cell;
  }

  get count(): number {
    return candidatesAmong(this.arcs).filter(({ arc }) => arc.kind === "fall").length;
  }

  /** Says whether it searched, and so whether `count` may have changed. */
  add(motion: Motion): boolean {
    if (this.motions.push(motion) < 3 * LONGEST_ARC) return false;
    this.search(2 * LONGEST_ARC);
    this.motions = this.motions.slice(LONGEST_ARC);
    this.searched = LONGEST_ARC;
    return true;
  }

  finish(): Candidate[] {
    this.search(this.motions.length - 1);
    return candidatesAmong(this.arcs);
  }

  /** The boldest blobs go first, so that a wink has its pick before its shadow does. */
  private search(end: number): void {
    const seeds = this.motions
      .slice(0, end)
      .flatMap(({ blobs }, index) =>
        index < Math.max(1, this.searched) ? [] : blobs.map((blob) => ({ blob, index })),
      )
      .sort((one, other) => other.blob.contrast - one.blob.contrast);
    for (const { blob, index } of seeds) {
      if (this.used.has(blob) || this.tried.has(blob)) continue;
      const chain = this.threeInLine(blob, index);
      if (!chain) continue;
      this.extend(chain, index + 1, 1);
      this.extend(chain.reverse(), index - 1, -1);
      const arc = this.arcOf(chain.reverse());
      if (arc) this.arcs.push(arc);
      this.leftPicture ||= this.runsOff(chain);
      for (const member of arc?.kind === "fall" ? arc.blobs : []) this.used.add(member);
      if (chain.length > FEWEST_BLOBS) for (const member of chain) this.tried.add(member);
    }
  }

  private runsOff(chain: readonly Blob[]): boolean {
    const [first, last] = [chain[0]!, chain.at(-1)!];
    if (chain.length < 4 || distance(first, last) < Math.max(first.length, last.length, 8 * this.cell))
      return false;
    const { width, height } = this.frame;
    const { arc, miss } = describe(chain);
    const margin = arc.length + distance(first, last) / chain.length;
    return (
      miss < 0.1 * arc.length &&
      [first, last].some(({ x, y }) => Math.min(x, y, width - x, height - y) < margin)
    );
  }

  private free(index: number, length: number): Blob[] {
    return this.motions[index]!.blobs.filter(
      (blob) => !this.used.has(blob) && blob.length < 2.5 * length && blob.length > length / 3.5,
    );
  }

  private threeInLine(middle: Blob, index: number): Blob[] | null {
    let best: Blob[] | null = null;
    let least = 1;
    const afters = this.free(index + 1, middle.length);
    for (const before of this.free(index - 1, middle.length)) {
      const step = distance(before, middle);
      if (step < 0.03 * middle.length || step > 8 * middle.length) continue;
      const foreseen = { x: 2 * middle.x - before.x, y: 2 * middle.y - before.y };
      for (const after of afters) {
        const unlike = Math.abs(Math.log((before.contrast * after.contrast) / middle.contrast ** 2));
        const cost =
          distance(after, foreseen) / (0.3 * middle.length + this.cell + 0.4 * step) + 0.2 * unlike;
        if (cost < least) [best, least] = [[before, middle, after], cost];
      }
    }
    return best;
  }

  private extend(chain: Blob[], from: number, sense: 1 | -1): void {
    let index = from;
    for (let gap = 1; gap <= Math.min(LONGEST_GAP, chain.length - 1) && chain.length < LONGEST_ARC;) {
      const motion = this.motions[(index += sense)];
      if (!motion) return;
      const recent = chain.slice(-RECENT);
      const length = lowerMedian(recent.map((blob) => blob.length));
      const step = distance(chain.at(-1)!, chain.at(-2)!);
      // A few close blobs say more about noise than about acceleration.
      const isStraight = chain.length < 6 && step < length;
      const frames = recent.map(({ frame }) => frame);
      const foreseen = new Curve(recent, frames, isStraight).at(motion.frame);
      let reach = (0.25 * length + this.cell + (chain.length < 6 ? 0.3 : 0.1) * step) * (0.85 + 0.15 * gap);
      let nearest: Blob | null = null;
      for (const blob of this.free(index, length)) {
        if (distance(blob, foreseen) < reach) [nearest, reach] = [blob, distance(blob, foreseen)];
      }
      if (nearest) chain.push(nearest);
      gap = nearest ? 1 : gap + 1;
    }
  }

  private arcOf(chain: readonly Blob[]): Arc | null {
    if (chain.length < FEWEST_BLOBS) return null;
    const { arc, miss } = describe(chain);
    const { curve, first, last, length, blobs } = arc;
    const { x: across, y: down } = curve.acceleration;
    const sag = (lengthOf(curve.acceleration) * (last - first) ** 2) / 8;
    const travel = Math.max(...blobs.map((blob) => distance(blob, blobs[0]!)));
    if (blobs.length < FEWEST_BLOBS || miss > 0.15 * length + 0.3 * this.cell) return null;
    if (sag < Math.max(0.12 * length, 3 * miss)) return null;
    if (!isBold(arc) && blobs.filter(({ isCrowded }) => isCrowded).length > 0.6 * blobs.length) return null;
    const during = this.motions.filter(({ frame }) => frame >= first && frame <= last);
    const shaken = during.filter(({ isShaken }) => isShaken).length / during.length;
    if (Math.abs(across) < MOST_LEAN * down && travel > 0.6 * length) return { ...arc, shaken };
    const [start, end] = [curve.velocityAt(first).x, curve.velocityAt(last).x];
    const isSlowing = Math.abs(down) < MOST_LEAN * Math.abs(across) && Math.abs(end) < 0.6 * Math.abs(start);
    return isSlowing && travel > length ? { ...arc, kind: "slide", shaken } : null;
  }
}

/** Whether it rises or falls by several times its own length, which no fingertip does along a parabola. */
export function isBold({ kind, curve, first, last, length }: Arc): boolean {
  return kind === "fall" && (curve.acceleration.y * (last - first) ** 2) / 8 > 2.5 * length;
}

/** A fall that starts near its top, and goes nearly straight down. */
export function isDrop({ kind, curve, first, last }: Arc): boolean {
  const [start, end] = [curve.velocityAt(first), curve.velocityAt(last)];
  return (
    kind === "fall" && start.y > -0.1 * end.y && start.y < 0.8 * end.y && Math.abs(start.x) < 0.15 * end.y
  );
}

function describe(chain: readonly Blob[]): { arc: Arc; miss: number } {
  const { curve, kept: blobs, miss } = robustCurve(chain, ({ frame }) => frame);
  const length = quantile(
    blobs.map((blob) => blob.length),
    0.7,
  );
  const contrast = lowerMedian(blobs.map((blob) => blob.contrast));
  const [first, last] = [blobs[0]!.frame, blobs.at(-1)!.frame];
  return { arc: { kind: "fall", blobs, first, last, curve, length, contrast, shaken: 0 }, miss };
}

/** The two as one, if they are parts of a flight that was hidden for a while, or left by the top of the picture. */
function joined(one: Arc, other: Arc): Arc | null {
  if (one.kind !== "fall" || other.kind !== "fall") return null;
  if (other.first - one.last > 4 * (one.last - one.first + other.last - other.first)) return null;
  const blobs = [...one.blobs, ...other.blobs].sort((early, late) => early.frame - late.frame);
  if (new Set(blobs.map(({ frame }) => frame)).size < blobs.length - 2) return null;
  const { arc, miss } = describe(blobs);
  const isNear = (part: Arc): boolean =>
    quantile(
      part.blobs.map((blob) => distance(blob, arc.curve.at(blob.frame))),
      0.8,
    ) <
    0.25 * arc.length;
  const isOne = miss < 0.15 * arc.length && isNear(one) && isNear(other) && fallsAlike(arc, one, other);
  return isOne ? { ...arc, shaken: Math.max(one.shaken, other.shaken) } : null;
}

function fallsAlike(arc: Arc, ...others: Arc[]): boolean {
  return others.some(
    ({ curve }) => Math.abs(Math.log(curve.acceleration.y / arc.curve.acceleration.y)) < 0.5,
  );
}

/** Whether `next` starts where and when `arc` ends, with no more speed than it brought. */
function follows(arc: Arc, next: Arc): boolean {
  const [gap, duration] = [next.first - arc.last, arc.last - arc.first];
  if (arc.kind !== "fall" || gap < -0.2 * duration || gap > 0.7 * duration) return false;
  if (next.contrast > 2 * arc.contrast || (next.kind === "fall" && !fallsAlike(arc, next))) return false;
  const speed = lengthOf(arc.curve.velocityAt(arc.last));
  const isNear = distance(arc.blobs.at(-1)!, next.blobs[0]!) < 2 * arc.length + speed * Math.abs(gap);
  return isNear && lengthOf(next.curve.velocityAt(next.first)) < 1.2 * speed;
}

function candidatesAmong(found: readonly Arc[]): Candidate[] {
  const arcs: Arc[] = [];
  for (const arc of found.toSorted((one, other) => one.first - other.first)) {
    const wholes = arcs.slice(-4).map((earlier) => joined(earlier, arc));
    const at = wholes.findLastIndex((whole) => whole !== null);
    if (at < 0) arcs.push(arc);
    else arcs[arcs.length - wholes.length + at] = wholes[at]!;
  }
  return arcs.flatMap((arc, index) => {
    if (arcs.slice(Math.max(0, index - 8), index).some((earlier) => follows(earlier, arc))) return [];
    const bounce = arcs
      .slice(index + 1, index + 9)
      .find((next) => next.kind === "fall" && follows(arc, next));
    return [{ arc, bounce: bounce ?? null }];
  });
}
