/**
 * Small things that move, in shrunken frames. A cell has moved if it differs both from a frame a little earlier and
 * from one a little later. That leaves no ghost where a wink was, and needs no background that a nudge could spoil.
 */
import { lowerMedian } from "../inference/vectors.ts";
import type { Position } from "../track/track.ts";
import type { Clip, Picture } from "./clip.ts";
import { distance } from "./curve.ts";
import { Moments } from "./ellipse.ts";
import { blankImage, contrastOf, copyInto, NEUTRAL, toUpright, type Image } from "./image.ts";

/** In upright pixels. */
export interface Blob extends Position {
  readonly frame: number;
  readonly length: number;
  /** Of its strongest cell. */
  readonly contrast: number;
  /** Whether more moves beside it than in it, as about a knuckle or a cuff. */
  readonly isCrowded: boolean;
}

type Piece = Omit<Blob, "isCrowded"> & { readonly area: number };

export interface Motion {
  readonly frame: number;
  readonly blobs: readonly Blob[];
  /** The median luma. */
  readonly brightness: number;
  /** Whether edges moved all over the picture, as they do when the camera moves. */
  readonly isShaken: boolean;
}

/** Frames between those compared: long enough for a slow wink to leave its own outline. */
const LAG = 6;
const LONGEST_SIDE = 512;
/** Rows that share one gain. Under a rolling shutter, mains flicker comes in bands. */
const BAND = 10;
/** Levels of luma and chroma together. Compression alone makes changes nearly this large. */
const FAINTEST_CHANGE = 11;
/** Cells by which an edge may tremble unnoticed. */
const TREMBLE = 0.35;
const MOST_BLOBS = 24;
/** As a share of the picture's longer side. Anything longer is a hand. */
const LONGEST_BLOB = 0.16;
const TILES = 8;
const SHAKEN_TILES = 0.45;

interface Slot {
  readonly image: Image;
  /** 1 where the image differs from the one LAG before it. */
  readonly changed: Uint8Array;
  frame: number;
}

export class MotionFinder {
  readonly shrink: number;
  private readonly clip: Clip;
  private readonly width: number;
  private readonly height: number;
  private readonly slots: Slot[];
  private readonly cells: Int32Array;
  private readonly queue: Int32Array;
  private count = 0;

  constructor(clip: Clip) {
    this.clip = clip;
    const longest = Math.max(clip.width, clip.height);
    this.shrink = [1, 2, 4].find((shrink) => longest / shrink <= LONGEST_SIDE) ?? 8;
    this.width = Math.floor(clip.width / this.shrink);
    this.height = Math.floor(clip.height / this.shrink);
    const area = this.width * this.height;
    this.slots = Array.from({ length: LAG + 1 }, () => ({
      image: blankImage(this.width, this.height, 1),
      changed: new Uint8Array(area),
      frame: 0,
    }));
    [this.cells, this.queue] = [new Int32Array(area), new Int32Array(area)];
  }

  /** Gives the motion of an earlier frame, once there is a later one to compare it with. */
  add(picture: Picture): Motion | null {
    const { clip, width, height, shrink, slots } = this;
    const [later, slot] = [slots[this.count % slots.length]!, slots[(this.count + 1) % slots.length]!];
    const box = { left: 0, top: 0, width: width * shrink, height: height * shrink };
    // As stored, so that rows are the sensor's.
    copyInto(later.image, picture, { width: clip.width, height: clip.height, rotation: 0 }, box);
    later.frame = picture.frame;
    if (this.count++ < LAG) return null;
    const { cells, brightness } = this.compare(later, slot.image);
    const isShaken = this.shareOfTiles(cells) > SHAKEN_TILES;
    return { frame: slot.frame, blobs: this.blobsOf(slot, later, cells), brightness, isShaken };
  }

  private compare({ image, changed }: Slot, earlier: Image): { cells: Int32Array; brightness: number } {
    const { width, height, cells } = this;
    const { gains, noise, brightness } = lightingOf(image, earlier);
    const threshold = Math.max(FAINTEST_CHANGE, 7 * noise) | 0;
    changed.fill(0);
    let count = 0;
    for (let row = 1; row < height - 1; row++) {
      const gain = gains[row]!;
      const end = differingCells(image, earlier, row, (256 * gain + 0.5) | 0, threshold, cells, count);
      for (let index = count; index < end; index++) {
        const at = cells[index]!;
        const beyondTremble =
          excess(image.channels[0][at]! / gain, earlier.channels[0], at, width) +
          excess(NEUTRAL + (image.channels[1][at]! - NEUTRAL) / gain, earlier.channels[1], at, width) +
          excess(NEUTRAL + (image.channels[2][at]! - NEUTRAL) / gain, earlier.channels[2], at, width);
        if (beyondTremble <= threshold) continue;
        changed[at] = 1;
        cells[count++] = at;
      }
    }
    return { cells: cells.subarray(0, count), brightness };
  }

  private shareOfTiles(cells: Int32Array): number {
    const { width, height } = this;
    const counts = new Int32Array(TILES * TILES);
    for (const at of cells) {
      const tile =
        Math.floor((TILES * at) / (width * height)) * TILES + Math.floor((TILES * (at % width)) / width);
      counts[tile]!++;
    }
    return counts.filter((count) => count > 3).length / counts.length;
  }

  /** Joins the cells that both comparisons marked. It uses up `slot.changed`, which is next to be overwritten. */
  private blobsOf(slot: Slot, later: Slot, cells: Int32Array): Blob[] {
    const { width, queue } = this;
    const neighbours = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
    const pieces: Piece[] = [];
    for (const seed of cells) {
      if (!slot.changed[seed]) continue;
      slot.changed[seed] = 0;
      queue[0] = seed;
      let size = 1;
      for (let head = 0; head < size; head++) {
        for (const step of neighbours) {
          const at = queue[head]! + step;
          if (!slot.changed[at] || !later.changed[at]) continue;
          slot.changed[at] = 0;
          queue[size++] = at;
        }
      }
      const piece = this.pieceOf(queue.subarray(0, size), slot, later.image);
      if (size > 1 || piece.contrast > 2 * FAINTEST_CHANGE) pieces.push(piece);
    }
    return pieces
      .filter(({ length }) => length < LONGEST_BLOB * Math.max(this.clip.width, this.clip.height))
      .sort((one, other) => other.contrast - one.contrast)
      .slice(0, MOST_BLOBS)
      .map((piece) => {
        const { x, y, frame, length, contrast, area } = piece;
        let beside = 0;
        for (const other of pieces) {
          const isNear = distance(other, piece) < 1.2 * length + 0.7 * other.length + 8 * this.shrink;
          if (other !== piece && isNear && other.contrast > 0.3 * contrast) beside += other.area;
        }
        return { x, y, frame, length, contrast, isCrowded: beside > area };
      });
  }

  private pieceOf(cells: Int32Array, { image, frame }: Slot, background: Image): Piece {
    const { width, shrink } = this;
    const [luma, blue, red] = image.channels;
    const [backLuma, backBlue, backRed] = background.channels;
    const moments = new Moments();
    let strongest = 0;
    for (const at of cells) {
      const contrast = contrastOf(
        luma[at]!,
        blue[at]! - NEUTRAL,
        red[at]! - NEUTRAL,
        backLuma[at]!,
        backBlue[at]! - NEUTRAL,
        backRed[at]! - NEUTRAL,
      );
      strongest = Math.max(strongest, contrast);
      moments.add((at % width) + 0.5, Math.floor(at / width) + 0.5, contrast ** 2 + 1e-6);
    }
    const { x, y, halfLength } = moments.ellipse();

    const centre = toUpright(this.clip, { x: x * shrink, y: y * shrink });
    const length = Math.max(2, 2 * halfLength) * shrink;
    return { x: centre.x, y: centre.y, frame, length, contrast: strongest, area: cells.length };
  }
}

/**
 * Appends the cells of one row that differ to `cells`, from index `from`, and gives their end. It runs for every cell of
 * the clip, so it keeps to integers, with the gain in 256ths, and takes sizes without a branch that noise would mislead.
 */
function differingCells(
  image: Image,
  earlier: Image,
  row: number,
  gain: number,
  threshold: number,
  cells: Int32Array,
  from: number,
): number {
  const [luma, blue, red] = image.channels;
  const [oldLuma, oldBlue, oldRed] = earlier.channels;
  let count = from;
  for (let at = row * image.width + 1, end = at + image.width - 2; at < end; at++) {
    const y = luma[at]! - ((Math.imul(oldLuma[at]!, gain) + 128) >> 8);
    const u = blue[at]! - oldBlue[at]!;
    const v = red[at]! - oldRed[at]!;
    const change = (y ^ (y >> 31)) - (y >> 31) + (u ^ (u >> 31)) - (u >> 31) + (v ^ (v >> 31)) - (v >> 31);
    if (change > threshold) cells[count++] = at;
  }
  return count;
}

/** How far a value lies outside those that a slight shift of the older image could give. */
function excess(value: number, old: Uint8Array, at: number, width: number): number {
  const middle = old[at]!;
  const furthest =
    value > middle
      ? Math.max(middle, old[at - 1]!, old[at + 1]!, old[at - width]!, old[at + width]!)
      : Math.min(middle, old[at - 1]!, old[at + 1]!, old[at - width]!, old[at + width]!);
  return Math.max(0, Math.abs(value - middle) - TREMBLE * Math.abs(furthest - middle));
}

/** Each row's gain since the earlier image, and the mean size of the noise that is left. */
function lightingOf(
  image: Image,
  earlier: Image,
): { gains: Float64Array; noise: number; brightness: number } {
  const { width, height } = image;
  const [luma, oldLuma] = [image.channels[0], earlier.channels[0]];
  const bands = Math.max(1, Math.floor(height / BAND));
  const ratios = new Float32Array(41);
  const stride = Math.floor(((height / bands) * width) / ratios.length);
  const [bandGains, noises, levels] = [[], [], []] as [number[], number[], number[]];
  for (let band = 0; band < bands; band++) {
    const start = Math.floor((band * height) / bands) * width;
    const cellOf = (sample: number): number =>
      start + sample * stride + ((sample * 37) % Math.max(1, stride));
    for (let sample = 0; sample < ratios.length; sample++) {
      ratios[sample] = (luma[cellOf(sample)]! + 1) / (oldLuma[cellOf(sample)]! + 1);
    }
    const gain = ratios.sort()[ratios.length >> 1]!;
    let sum = 0;
    for (let sample = 0; sample < ratios.length; sample++) {
      sum += Math.min(FAINTEST_CHANGE, Math.abs(luma[cellOf(sample)]! - gain * oldLuma[cellOf(sample)]!));
    }
    bandGains.push(gain);
    noises.push(sum / ratios.length);
    levels.push(luma[cellOf((band * 7) % ratios.length)]!);
  }
  const gains = new Float64Array(height);
  for (let row = 0; row < height; row++) {
    const place = Math.min(Math.max(((row + 0.5) * bands) / height - 0.5, 0), bands - 1);
    const [below, above] = [bandGains[Math.floor(place)]!, bandGains[Math.ceil(place)]!];
    gains[row] = below + (place % 1) * (above - below);
  }
  return { gains, noise: lowerMedian(noises), brightness: lowerMedian(levels) };
}
