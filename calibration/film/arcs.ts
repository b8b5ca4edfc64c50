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
  private readonly slid = new WeakSet<Blob>();
  private readonly tried = new WeakSet<Blob>();
  private motions: Motion[] = [];
  private searched = 0;

  /** `cell` is the size in pixels of the cells that blobs are made of. */
  constructor(cell: number, frame: { readonly width: number; readonly height: number }) {
    this.frame = frame;
    this.cell = cell;
  }

  /** Of the clear, high flights so far. */
  get count(): number {
    return candidatesAmong(this.arcs).filter((arc) => isBold(arc) && arc.blobs.length > 2 * FEWEST_BLOBS)
      .length;
  }

  /** Says whether it searched, and so whether `count` may have changed. It lags by a few seconds of the clip. */
  add(motion: Motion): boolean {
    if (this.motions.push(motion) < 3 * LONGEST_ARC) return false;
    this.search(2 * LONGEST_ARC);
    this.motions = this.motions.slice(LONGEST_ARC);
    this.searched = LONGEST_ARC;
    return true;
  }

  finish(): Arc[] {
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
      const alike = chain.reverse().filter(({ length }) => Math.abs(Math.log(length / blob.length)) < 0.3);
      const arcs = this.arcsOf(chain, alike);
      this.arcs.push(...arcs);
      this.leftPicture ||= this.runsOff(chain);
      for (const arc of arcs)
        for (const member of arc.kind === "fall" ? arc.blobs : []) this.used.add(member);
      // A blob like this one would only grow the same chain again.

      if (chain.length > FEWEST_BLOBS) for (const member of alike) this.tried.add(member);
    }
  }

  private runsOff(chain: readonly Blob[]): boolean {
    const [first, last] = [chain[0]!, chain.at(-1)!];
    if (chain.length < 4 || distance(first, last) < Math.max(first.length, last.length, 8 * this.cell))
      return false;
    const { width, height } = this.frame;
    if (chain.filter(({ isCrowded }) => isCrowded).length > chain.length / 4) return false;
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

  /** Its falls or, if it has none, the slide that the whole of it may be. */
  private arcsOf(chain: readonly Blob[], alike: readonly Blob[]): Arc[] {
    if (chain.length < FEWEST_BLOBS) return [];
    const whole = describe(chain);
    if (travelOf(whole.arc) < 0.8 * whole.arc.length) return [];
    // A chain may start on the hand and run on through bounces, so it is read in several ways, and the clearest win.
    const readings = [alike, ...unbroken(chain)]
      .flatMap((part) => this.fallIn(fromTakeOff(part)) ?? [])
      .sort((one, other) => other.clearness - one.clearness)
      .map(({ arc }) => arc);
    const falls = readings.filter(
      (arc, at) => !readings.slice(0, at).some(({ first, last }) => first < arc.last && arc.first < last),
    );
    const { curve, first, last } = whole.arc;
    const isSlowing =
      Math.abs(curve.acceleration.y) < MOST_LEAN * Math.abs(curve.acceleration.x) &&
      Math.abs(curve.velocityAt(last).x) < 0.6 * Math.abs(curve.velocityAt(first).x);
    const isSlide =
      falls.length === 0 &&
      isSlowing &&
      whole.arc.blobs.every((blob) => !this.slid.has(blob)) &&
      this.isConvincing(whole);
    if (isSlide) for (const blob of whole.arc.blobs) this.slid.add(blob);
    return (isSlide ? [{ ...whole.arc, kind: "slide" as const }] : falls).map((arc) => {
      const during = this.motions.filter(({ frame }) => frame >= arc.first && frame <= arc.last);
      return { ...arc, shaken: during.filter(({ isShaken }) => isShaken).length / during.length };
    });
  }

  /** A low flight runs on into its landing with no clear break, so the chain is tried with less and less of its end. */
  private fallIn(chain: readonly Blob[]): { arc: Arc; clearness: number } | null {
    let best: { arc: Arc; clearness: number } | null = null;
    for (
      let count = chain.length;
      count >= Math.max(FEWEST_BLOBS, chain.length / 3);
      count -= Math.ceil(count / 12)
    ) {
      const described = describe(chain.slice(0, count));
      const { arc, miss } = described;
      const { x: across, y: down } = arc.curve.acceleration;
      if (Math.abs(across) >= MOST_LEAN * down || !this.isConvincing(described)) continue;
      const clearness = (down * (arc.last - arc.first) ** 2) / (miss + 0.2 * this.cell);
      if (!best || clearness > best.clearness) best = { arc, clearness };
      else if (isBold(best.arc)) break;
    }
    return best;
  }

  private isConvincing({ arc, miss }: ReturnType<typeof describe>): boolean {
    const { curve, first, last, length, contrast, blobs } = arc;
    const [sag, travel] = [(lengthOf(curve.acceleration) * (last - first) ** 2) / 8, travelOf(arc)];
    if (blobs.length < FEWEST_BLOBS || miss > 0.15 * length + 0.3 * this.cell) return false;
    if (sag < Math.max(0.1 * length, 3 * miss) || travel < 1.2 * length) return false;
    const shareThat = (test: (blob: Blob) => boolean): number => blobs.filter(test).length / blobs.length;
    // A handful of unrelated blobs can lie on a parabola by chance, but they are not also alike.
    const alike = shareThat((blob) => blob.length > 0.6 * length && blob.contrast > 0.5 * contrast);
    if (alike * blobs.length < FEWEST_BLOBS - 1) return false;
    if (shareThat(({ isCrowded }) => isCrowded) < 0.6 || (isBold(arc) && blobs.length > 2 * FEWEST_BLOBS))
      return true;
    // Beside the hand, only something that keeps its length and its path can be told from a knuckle.
    const isRigid = shareThat((blob) => Math.abs(blob.length / length - 1) < 0.15) > 0.7;
    return isRigid && miss < 0.03 * length + 0.2 * this.cell && travel > 1.5 * length;
  }
}

/** Without the blobs from before it rises, such as those of a wink that stirs under the squidger. */
function fromTakeOff(chain: readonly Blob[]): readonly Blob[] {
  const heights = chain.map(({ y }) => y);
  const rising = heights.slice(0, heights.indexOf(Math.min(...heights)) + 1);
  const level =
    Math.max(...rising) -
    0.15 * Math.min(Math.max(...rising) - rising.at(-1)!, chain[rising.length - 1]!.length);
  const start = rising.findLastIndex((y) => y >= level);
  return start > 1 && chain.length - start > FEWEST_BLOBS ? chain.slice(start) : chain;
}

function travelOf({ blobs }: Arc): number {
  return Math.max(...blobs.map((blob) => distance(blob, blobs[0]!)));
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

/** Cuts a chain wherever its velocity jumps: a low bounce is too gentle to break it as it grows. */
function unbroken(chain: readonly Blob[]): (readonly Blob[])[] {
  const fit = (part: readonly Blob[]): { curve: Curve; misses: number } => {
    const curve = new Curve(
      part,
      part.map(({ frame }) => frame),
    );
    return { curve, misses: part.reduce((sum, blob) => sum + distance(blob, curve.at(blob.frame)), 0) };
  };
  if (chain.length < 2 * FEWEST_BLOBS - 1) return [chain];
  let best = { at: 0, misses: 0.7 * fit(chain).misses, isJump: false };
  for (let at = 4; at <= chain.length - 4; at += Math.ceil(chain.length / 40)) {
    const [before, after] = [fit(chain.slice(0, at)), fit(chain.slice(at))];
    if (before.misses + after.misses >= best.misses) continue;
    const [one, other] = [
      before.curve.velocityAt(chain[at]!.frame),
      after.curve.velocityAt(chain[at]!.frame),
    ];
    const isJump = distance(one, other) > 0.3 * Math.max(lengthOf(one), lengthOf(other));
    best = { at, misses: before.misses + after.misses, isJump };
  }
  return best.isJump ? [...unbroken(chain.slice(0, best.at)), ...unbroken(chain.slice(best.at))] : [chain];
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

/** Those that start something, with the parts of one flight joined. */
function candidatesAmong(found: readonly Arc[]): Arc[] {
  const arcs: Arc[] = [];
  for (const arc of found.toSorted((one, other) => one.first - other.first)) {
    const wholes = arcs.slice(-4).map((earlier) => joined(earlier, arc));
    const at = wholes.findLastIndex((whole) => whole !== null);
    if (at < 0) arcs.push(arc);
    else arcs[arcs.length - wholes.length + at] = wholes[at]!;
  }
  return arcs.filter(
    (arc, index) => !arcs.slice(Math.max(0, index - 8), index).some((earlier) => follows(earlier, arc)),
  );
}
