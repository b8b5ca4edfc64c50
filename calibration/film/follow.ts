/** Follows a wink through its reel: each frame's disc, where it lay before, and what became of it. */
import { deviation, mean } from "d3";
import { clamp, lowerMedian } from "../inference/vectors.ts";
import type { Position } from "../track/track.ts";
import type { Arc } from "./arcs.ts";
import { distance, lengthOf, quantile, robustCurve, type Curve } from "./curve.ts";
import { boldestNear, fitDisc, momentsOfColour, type Disc, type Look, type Movement } from "./disc.ts";
import { steadyTurning, withinQuarterTurn, type Ellipse } from "./ellipse.ts";
import { NEUTRAL, type Colour } from "./image.ts";
import type { Reel } from "./reel.ts";

const LOOK_FRAMES = 8;
/** A drawing that accounts for less than this is not of a wink. */
const LEAST_EXPLAINED = 0.6;
/** Frames in a row without the wink, past the ends of its arc, before the search stops. */
const MOST_MISSED = 4;

/** In a reel's samples. `index` is the crop's. */
export type Seen<Shape> = Shape & { readonly index: number; readonly tick: number };

export const tickOf = ({ tick }: { tick: number }): number => tick;

/** Where the scan puts it, in each crop of the arc. */
export function guideOf({ first, last, curve }: Arc, reel: Reel): Seen<Position>[] {
  return reel.crops.flatMap(({ frame, tick }, index) =>
    frame < first || frame > last ? [] : [{ ...reel.toSamples(curve.at(frame)), index, tick }],
  );
}

/** Looks in every crop that `span` covers, and on from each end until it is lost. `found` holds those so far, in order. */
export function outwards<Found>(
  reel: Reel,
  span: readonly Seen<unknown>[],
  look: (index: number, found: readonly Found[]) => Found | null,
): Found[] {
  const [first, last] = [span[0]!.index, span.at(-1)!.index];
  const found: Found[] = [];
  for (const [from, sense] of [
    [(first + last) >> 1, 1],
    [((first + last) >> 1) - 1, -1],
  ] as const) {
    for (let index = from, missed = 0; reel.crops[index] && missed < MOST_MISSED; index += sense) {
      const seen = look(index, found);
      if (seen && sense > 0) found.push(seen);
      else if (seen) found.unshift(seen);
      missed = seen || (index >= first && index <= last) ? 0 : missed + 1;
    }
  }
  return found;
}

/** Through the sightings nearest in time, where they are enough. Perspective bends a whole flight off a parabola. */
export function localCurve(found: readonly Seen<Position>[], tick: number): Curve | null {
  const near = found
    .toSorted((one, other) => Math.abs(one.tick - tick) - Math.abs(other.tick - tick))
    .slice(0, 16);
  return near.length >= 10 && Math.abs(near[0]!.tick - tick) <= MOST_MISSED
    ? robustCurve(near, tickOf).curve
    : null;
}

function spread<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  return Array.from({ length: count }, (_, at) => items[Math.floor(((at + 0.5) * items.length) / count)]!);
}

function medianColour(colours: readonly Colour[]): Colour {
  const of = (channel: 0 | 1 | 2): number => lowerMedian(colours.map((colour) => colour[channel]));
  return [of(0), of(1), of(2)];
}

export class Follower {
  look: Look;
  turns: number[] = [];
  private readonly reel: Reel;
  /** By moments, which is enough to start each frame's fit. */
  private readonly rough: readonly Seen<Ellipse>[];
  private readonly curve: Curve;
  private readonly angleAt: (tick: number) => number;
  private turn: number;

  /** Null where nothing along the arc looks like a wink. */
  static of(arc: Arc, reel: Reel): Follower | null {
    const guide = guideOf(arc, reel);
    const reach = (0.75 * arc.length) / reel.shrink + 2;
    const colours = spread(guide, LOOK_FRAMES).flatMap((point) => {
      const patch = reel.patch(point.index, point, reach + 4);
      const boldest = patch && boldestNear(patch, point, 0.6 * reach);
      return boldest ? [boldest.colour] : [];
    });
    if (colours.length < 3) return null;
    const colour = medianColour(colours);
    const outlines = guide.flatMap((point) => {
      const patch = reel.patch(point.index, point, 1.3 * reach + 2);
      const first = patch && momentsOfColour(patch, point, reach, colour);
      const moments = first && first.weight > 2 && momentsOfColour(patch, first.ellipse(), reach, colour);
      return moments && moments.weight > 2 ? [{ ...point, ...moments.ellipse() }] : [];
    });
    if (outlines.length < 4) return null;
    const halfLength = lowerMedian(outlines.map((outline) => outline.halfLength));
    const follower = new Follower(reel, outlines, { colour, halfLength, exposure: 0.4, softness: 1.2 });
    return follower.learnLook() ? follower : null;
  }

  private constructor(reel: Reel, outlines: readonly Seen<Ellipse>[], look: Look) {
    const { curve, kept } = robustCurve(outlines, tickOf);
    const { rate, angleAt } = steadyTurning(kept);
    this.reel = reel;
    this.rough = kept;
    this.curve = curve;
    this.angleAt = angleAt;
    this.turn = rate;
    this.look = look;
  }

  /** Fits a few frames with everything free, and keeps the medians. The blur tells a fast turn from its alias. */
  private learnLook(): boolean {
    const { turn, rough, curve } = this;
    // No squidger turns a wink by more than two radians while it moves by its own radius.
    const speed = Math.max(...[rough[0]!, rough.at(-1)!].map(({ tick }) => lengthOf(curve.velocityAt(tick))));
    const fastest = (2 * speed) / this.look.halfLength;
    const aliases = [-1, 1, -2, 2]
      .map((halves) => turn + halves * Math.PI)
      .filter((alias) => Math.abs(alias) < fastest);
    const outlines = spread(rough, LOOK_FRAMES);
    const trialOf = (tried: number): { tried: number; discs: (Disc | null)[]; explained: number } => {
      this.turn = tried;
      const discs = outlines.map((outline) => this.fit(outline.index, outline, "look"));
      return { tried, discs, explained: lowerMedian(discs.map((disc) => disc?.explained ?? 0)) };
    };
    const plain = trialOf(turn);
    const trials = [plain, ...(plain.explained > 0.3 ? aliases.map(trialOf) : [])].sort(
      (one, other) => other.explained - one.explained,
    );
    const { tried } = trials[0]!;
    const misfitsOf = ({ discs }: typeof plain): number[] => discs.map((disc) => 1 - (disc?.explained ?? 0));
    const least = misfitsOf(trials[0]!);
    const isRuledOut = (trial: typeof plain): boolean =>
      quantile(
        misfitsOf(trial).map((misfit, at) => misfit / least[at]!),
        0.25,
      ) > 1.1;
    this.turns = trials.filter((trial) => !isRuledOut(trial)).map((trial) => trial.tried);
    const discs = trials[0]!.discs.filter((disc) => disc !== null);
    const good = discs.filter(isClear);
    if (good.length < Math.max(3, discs.length / 3)) return false;
    const median = (key: "halfLength" | "exposure" | "softness"): number =>
      quantile(
        good.map((disc) => disc[key]),
        0.5,
      );
    this.turn = tried;
    this.look = {
      colour: medianColour(good.map(({ colour }) => colour)),
      halfLength: median("halfLength"),
      exposure: median("exposure"),
      softness: median("softness"),
    };
    if (this.turns.length > 1) this.weedAliases();
    return true;
  }

  /** A second look, over more frames. It rules out a turn whose blur fits worse than another's by four standard errors. */
  private weedAliases(): void {
    const outlines = spread(this.rough, 4 * LOOK_FRAMES);
    const misfits = this.turns.map((turn) => {
      this.turn = turn;
      return outlines.map((outline) => 1 - (this.fit(outline.index, outline, "pose")?.explained ?? 0));
    });
    const isWorse = (one: readonly number[], other: readonly number[]): boolean => {
      const excesses = one.map((misfit, at) => clamp(Math.log(misfit / other[at]!), -0.3, 0.3));
      return mean(excesses)! > (4 * deviation(excesses)!) / Math.sqrt(excesses.length);
    };
    const kept = this.turns.filter((_, at) => !misfits.some((other) => isWorse(misfits[at]!, other)));
    if (kept.length > 0) this.turns = kept;
    this.turn = this.turns[0]!;
  }

  private fit(
    index: number,
    guess: Ellipse,
    freedom: Parameters<typeof fitDisc>[4],
    look = this.look,
  ): Seen<Disc> | null {
    const { tick } = this.reel.crops[index]!;
    const movement: Movement =
      freedom === "place"
        ? { velocity: { x: 0, y: 0 }, turn: 0 }
        : { velocity: this.curve.velocityAt(tick), turn: this.turn };
    const patch = this.reel.patch(index, guess, 1.35 * look.halfLength + lengthOf(movement.velocity) / 2 + 6);
    const disc = patch && fitDisc(patch, guess, look, movement, freedom);
    return disc && { ...disc, index, tick };
  }

  /** Each frame is fitted from its moments and, failing that, from what its neighbours foretell. */
  discs(): Seen<Disc>[] {
    const { halfLength } = this.look;
    const halfWidth = lowerMedian(this.rough.map((outline) => outline.halfWidth));
    const { width, height } = this.reel.scene;
    const found = outwards<Seen<Disc>>(this.reel, this.rough, (index, before) => {
      const { tick } = this.reel.crops[index]!;
      const local = localCurve(before, tick);
      const centre = (local ?? this.curve).at(tick);
      const outline = this.rough.find((seen) => seen.index === index);
      const angle = this.angleAt(tick);
      const reach = (local ? 0.12 : 0.25) * halfLength + 1 + 0.05 * lengthOf(this.curve.velocityAt(tick));
      const margin = 0.8 * halfLength;
      if (centre.x < margin || centre.y < margin || centre.x > width - margin || centre.y > height - margin)
        return null;
      for (const guess of [...(outline ? [outline] : []), { ...centre, angle, halfLength, halfWidth }]) {
        const disc = this.fit(index, guess, "pose");
        if (
          disc &&
          isClear(disc) &&
          distance(disc, centre) < reach &&
          Math.abs(disc.halfLength / halfLength - 1) < 0.3
        )
          return disc;
      }
      return null;
    });
    return found;
  }

  /** Searches back along the path for a still, flat wink, in a frame from before it would have passed there. */
  restBefore(discs: readonly Seen<Disc>[]): Seen<Disc> | null {
    const { reel } = this;
    const early = discs.slice(0, Math.max(6, Math.ceil(discs.length / 2)));
    const { curve } = robustCurve(early, tickOf);
    const look = { ...this.look, halfLength: lowerMedian(early.slice(0, 6).map((disc) => disc.halfLength)) };
    const { halfLength, colour } = look;
    const start = discs[0]!;
    const step = (0.15 * halfLength) / lengthOf(curve.velocityAt(start.tick));
    const level = Math.atan2(-curve.acceleration.x, curve.acceleration.y);
    for (let index = start.index - 2, back = 1; index >= 1; index -= Math.floor(back), back *= 1.3) {
      let best = { tick: 0, area: 0 };
      const to = Math.max(reel.crops[index]!.tick, start.tick - 200 * step);
      for (let tick = start.tick + 1; tick > to; tick -= 2 * step) {
        const patch = reel.patch(index, curve.at(tick), halfLength + 2);
        const area = patch ? momentsOfColour(patch, curve.at(tick), 0.6 * halfLength, colour).weight : 0;
        if (area > best.area) best = { tick, area };
      }
      if (best.area < 0.05 * halfLength ** 2) continue;
      const centre = curve.at(best.tick);
      const outline = momentsOfColour(
        reel.patch(index, centre, 1.3 * halfLength)!,
        centre,
        1.2 * halfLength,
        colour,
      ).ellipse();
      const halfWidth = Math.min(outline.halfWidth, 0.7 * halfLength);
      for (const place of [outline, centre]) {
        const disc = this.fit(
          index,
          { x: place.x, y: place.y, angle: level, halfLength, halfWidth },
          "place",
          look,
        );
        if (!disc || disc.explained < 0.4 || Math.abs(withinQuarterTurn(disc.angle - level)) > 0.35) continue;
        const before = this.fit(index - 1, disc, "place", look);
        const isStill = before && distance(before, disc) < 0.3 * lengthOf(curve.velocityAt(start.tick));
        const passes = Array.from({ length: 41 }, (_, at) =>
          distance(disc, curve.at(best.tick + ((at - 20) * step) / 2)),
        );
        if (isStill && Math.min(...passes) < 0.25 * halfLength + 1) return disc;
      }
    }
    return null;
  }

  /** From frame to frame, until it is down again: a low bounce is too slight for the scan to find. */
  reboundAfter(fall: readonly Seen<Disc>[]): Seen<Disc>[] {
    const { reel, look } = this;
    const landing = fall.at(-1)!;
    const outlines: Seen<Ellipse>[] = [];
    let reach = look.halfLength + lengthOf(this.curve.velocityAt(landing.tick));
    for (let index = landing.index + 1, near: Position = landing; reel.crops[index]; index++) {
      const patch = reel.patch(index, near, reach + 4);
      const moments = patch && momentsOfColour(patch, near, reach, look.colour);
      if (!moments || moments.weight < 2) break;
      const outline = { ...moments.ellipse(), index, tick: reel.crops[index]!.tick };
      const lowest = Math.max(...outlines.slice(0, 2).map(({ y }) => y));
      if (outlines.length > 3 && outline.y > lowest) break;
      outlines.push(outline);
      [near, reach] = [outline, 1.4 * look.halfLength + distance(near, outline)];
    }
    return outlines.length < 5
      ? []
      : new Follower(reel, outlines, look).discs().filter(({ index }) => index > landing.index);
  }

  /** Whether nothing else moves beside it, as a finger that pushed it would. */
  isAlone(discs: readonly Seen<Disc>[]): boolean {
    const crowding = spread(discs, LOOK_FRAMES).map((disc) => {
      const { seen, behind, noise, left, top, width } = this.reel.patch(
        disc.index,
        disc,
        1.6 * disc.halfLength,
      )!;
      const changed = seen[0].filter((luma, at) => {
        const [x, y] = [left + (at % width) - disc.x, top + Math.floor(at / width) - disc.y];
        const isWink = (x / (disc.halfLength + 3)) ** 2 + (y / (disc.halfWidth + 4)) ** 2 < 1.3;
        return !isWink && Math.abs(luma - behind[0][at]!) > 10 + 4 * noise;
      });
      return changed.length / disc.halfLength ** 2;
    });
    return lowerMedian(crowding) < 0.15;
  }

  /** If no later frame shows the wink near where it was last seen: the width of the patch of one colour below that. */
  hiddenBy(discs: readonly Seen<Disc>[]): number | null {
    const { reel, look } = this;
    const end = discs.at(-1)!;
    const velocity = this.curve.velocityAt(end.tick);
    const gone = end.index + Math.ceil((2.5 * look.halfLength) / Math.max(velocity.y, 1e-6));
    const later = [...reel.crops.keys()].slice(gone);
    if (later.length < 2) return null;
    const below = { x: end.x + (look.halfLength * velocity.x) / velocity.y, y: end.y + look.halfLength };
    const areas = spread(later, 6).map((index) => {
      const patch = reel.patch(index, below, 5 * look.halfLength);
      return patch ? momentsOfColour(patch, below, 5 * look.halfLength, look.colour).weight : Infinity;
    });
    // Even edge on, a whole wink has this area. One that bounces inside the pot may show a part of itself again.
    const edgeOn = 0.4 * look.halfLength ** 2;
    const onlyPeeps = Math.min(...areas) < edgeOn / 4 && Math.max(...areas) < edgeOn;
    if (quantile(areas, 0.5) > edgeOn / 2 && !onlyPeeps) return null;
    const { width, height, channels } = reel.scene;
    const row = Math.round(end.y + 2 * look.halfLength) >> 1;
    const start = Math.round(below.x) >> 1;
    if (row >= height / 2 || start < 0 || start >= width / 2) return null;
    const hueAt = (column: number): Position => ({
      x: channels[1][(row * width) / 2 + column]! - NEUTRAL,
      y: channels[2][(row * width) / 2 + column]! - NEUTRAL,
    });
    const isSame = (column: number): boolean =>
      column >= 0 &&
      column < width / 2 &&
      distance(hueAt(column), hueAt(start)) < 6 + 0.5 * lengthOf(hueAt(start));
    let [left, right] = [start, start];
    while (isSame(left - 1)) left--;
    while (isSame(right + 1)) right++;
    return 2 * (right - left + 1) * reel.shrink;
  }
}

function isClear({ explained, clarity }: Disc): boolean {
  return explained > LEAST_EXPLAINED && clarity > 1.5;
}
