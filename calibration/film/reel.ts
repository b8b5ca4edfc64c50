/** The crops of one flight's frames, steadied against the camera's tremble, and the empty scene behind them. */
import { clamp, lowerMedian } from "../inference/vectors.ts";
import type { Position } from "../track/track.ts";
import type { Box } from "./clip.ts";
import { lengthOf, quantile } from "./curve.ts";
import { blankImage, interpolate, NEUTRAL, type Channels, type Image } from "./image.ts";

export interface Crop {
  readonly frame: number;
  /** In frame intervals. It is not the frame's number where the phone has lost frames. */
  readonly tick: number;
  readonly image: Image;
}

/**
 * A square of one crop beside the scene behind it, lit alike. The chromas are about zero, at half the resolution.
 * `left` and `top` place it in the steadied scene, in the reel's samples.
 */
export interface Patch extends Box {
  readonly seen: Channels<Float32Array>;
  readonly behind: Channels<Float32Array>;
  /** The sd of a luma sample. */
  readonly noise: number;
}

/** A sample of the scene where the luma has a steep slope. */
export interface Edge extends Position {
  /** Its luma, as a share of those to either side. */
  readonly share: number;
  readonly slope: Position;
}

const EDGE_TILE = 14;
/** Levels for each sample. */
const FAINTEST_EDGE = 4;
const FEWEST_EDGES = 6;
const EDGE_SIDE = 5;

export class Reel {
  readonly crops: readonly Crop[];
  /** Of the upright picture, and the pixels in each sample. */
  readonly box: Box;
  readonly shrink: number;
  /** How far each crop's scene lies from the steadied one, in samples. */
  readonly shifts: readonly Position[];
  readonly scene: Image;
  /** Whether enough of the scene's edges stayed in place, once the shifts were taken out. */
  readonly isSteadied: boolean;
  private readonly edges: readonly Edge[];

  /** The scene is the median of the crops at `keys`, so the wink must cover no place in half of them. */
  constructor(crops: readonly Crop[], box: Box, keys: readonly number[]) {
    this.crops = crops;
    this.box = box;
    this.shrink = box.width / crops[0]!.image.width;
    const middle = keys[keys.length >> 1]!;
    const edges = edgesOf(crops[middle]!.image);
    this.edges = fixedAmong(
      edges,
      [0, ...keys].map((key) => crops[key]!.image),
    );
    this.isSteadied = this.edges.length >= Math.max(FEWEST_EDGES, 0.25 * edges.length);
    const shifts = crops.map(() => ({ x: 0, y: 0 }));
    for (const sense of [1, -1]) {
      for (let index = middle + sense; crops[index]; index += sense) {
        shifts[index] = shiftOf(this.edges, crops[index]!.image, shifts[index - sense]!);
      }
    }
    // Less than this is the noise of the estimate, and a still camera is better left alone.
    const isStill = quantile(shifts.map(lengthOf), 0.9) < 0.2;
    this.shifts = isStill ? shifts.map(() => ({ x: 0, y: 0 })) : shifts;
    this.scene = medianOf(
      keys.map((key) => steadied(crops[key]!.image, this.shifts[key]!)),
      this.crops[middle]!.image,
    );
  }

  toSamples({ x, y }: Position): Position {
    return { x: (x - this.box.left) / this.shrink, y: (y - this.box.top) / this.shrink };
  }

  toPixels({ x, y }: Position): Position {
    return { x: this.box.left + x * this.shrink, y: this.box.top + y * this.shrink };
  }

  /** Null where the centre is outside the crop. */
  patch(index: number, centre: Position, reach: number): Patch | null {
    const { scene } = this;
    const { image } = this.crops[index]!;
    const shift = this.shifts[index]!;
    if (!(centre.x > 0 && centre.y > 0 && centre.x < image.width && centre.y < image.height)) return null;
    const even = (value: number, most: number): number => clamp(2 * Math.round(value / 2), 0, most);
    const [left, top] = [even(centre.x - reach, image.width - 2), even(centre.y - reach, image.height - 2)];
    const width = Math.max(2, even(centre.x + reach, image.width) - left);
    const height = Math.max(2, even(centre.y + reach, image.height) - top);
    const cut = (from: Image, by: Position): Channels<Float32Array> => {
      const part = { left, top, width, height };
      return [cutChannel(from, 0, part, by), cutChannel(from, 1, part, by), cutChannel(from, 2, part, by)];
    };
    const [seen, behind] = [cut(image, { x: 0, y: 0 }), cut(scene, { x: -shift.x, y: -shift.y })];
    const sampled = Array.from({ length: 61 }, (_, sample) => (sample * 7919) % seen[0].length);
    const gain = lowerMedian(sampled.map((at) => (seen[0][at]! + 1) / (behind[0][at]! + 1)));
    for (const samples of behind) for (let at = 0; at < samples.length; at++) samples[at]! *= gain;
    const noise = Math.max(
      1,
      1.5 * lowerMedian(sampled.map((at) => Math.abs(seen[0][at]! - behind[0][at]!))),
    );
    return { left: left - shift.x, top: top - shift.y, width, height, seen, behind, noise };
  }

  /** The scene's fixed edges, placed in upright pixels. */
  get landmarks(): Edge[] {
    return this.edges.map((edge) => ({ ...edge, ...this.toPixels({ x: edge.x + 0.5, y: edge.y + 0.5 }) }));
  }

  /** Whether it was filmed from the same place as those landmarks were, but for tremble. */
  shows(landmarks: readonly Edge[]): boolean {
    const { scene } = this;
    const inside = landmarks
      .map((edge) => {
        const { x, y } = this.toSamples(edge);
        return { ...edge, x: x - 0.5, y: y - 0.5 };
      })
      .filter(({ x, y }) => x > 1 && y > 1 && x < scene.width - 2 && y < scene.height - 2);
    return (
      inside.length >= 3 &&
      missesAfterShift(inside, scene).filter((miss) => miss < 1).length > inside.length / 2
    );
  }
}

/** An edge that has moved far leaves a flat place, which shows no miss, and so is given a large one. */
function missesAfterShift(edges: readonly Edge[], image: Image): number[] {
  const shift = shiftOf(edges, image, { x: 0, y: 0 });
  return missesOf(edges, image, shift).map((miss, index) => {
    const edge = edges[index]!;
    return isSteep(image, { ...edge, x: edge.x + shift.x, y: edge.y + shift.y }) ? Math.abs(miss) : 2;
  });
}

function isSteep({ channels, width }: Image, { x, y, slope }: Edge): boolean {
  const steepness = lengthOf(slope);
  const [across, down] = [slope.x / steepness, slope.y / steepness];
  const rise =
    interpolate(channels[0], width, x + 2 * across, y + 2 * down) -
    interpolate(channels[0], width, x - 2 * across, y - 2 * down);
  return rise > steepness;
}

function cutChannel(image: Image, channel: 0 | 1 | 2, part: Box, by: Position): Float32Array {
  const [step, zero] = channel === 0 ? [1, 0] : [2, NEUTRAL];
  const [left, top, width, height] = [
    part.left / step,
    part.top / step,
    part.width / step,
    part.height / step,
  ];
  const [samples, stride] = [image.channels[channel], image.width / step];
  const cut = new Float32Array(width * height);
  const isWhole = by.x === 0 && by.y === 0;
  for (let row = top, to = 0; row < top + height; row++) {
    for (let column = left; column < left + width; column++) {
      const value = isWhole
        ? samples[row * stride + column]!
        : interpolate(samples, stride, column + by.x / step, row + by.y / step);
      cut[to++] = value - zero;
    }
  }
  return cut;
}

/** The steepest edge of each tile. */
function edgesOf(image: Image): Edge[] {
  const { width, height } = image;
  const luma = image.channels[0];
  const edges: Edge[] = [];
  for (let top = 4; top + EDGE_TILE < height - 4; top += EDGE_TILE) {
    for (let left = 4; left + EDGE_TILE < width - 4; left += EDGE_TILE) {
      let [steepest, best] = [(2 * FAINTEST_EDGE) ** 2, -1];
      for (let row = top; row < top + EDGE_TILE; row++) {
        for (let at = row * width + left, end = at + EDGE_TILE; at < end; at++) {
          const across = luma[at + 1]! - luma[at - 1]!;
          const down = luma[at + width]! - luma[at - width]!;
          if (across * across + down * down <= steepest) continue;
          steepest = across * across + down * down;
          best = at;
        }
      }
      if (best < 0) continue;
      const slope = {
        x: (luma[best + 1]! - luma[best - 1]!) / 2,
        y: (luma[best + width]! - luma[best - width]!) / 2,
      };
      const [x, y] = [best % width, Math.floor(best / width)];
      edges.push({ x, y, slope, share: luma[best]! / profileAt(luma, width, x, y, slope).sides });
    }
  }
  return edges;
}

/** Leaves out the edges that do not move with the rest: the hand's and the wink's. */
function fixedAmong(edges: readonly Edge[], others: readonly Image[]): Edge[] {
  const misses = others.map((other) => missesAfterShift(edges, other));
  const worst = edges.map((_, index) => Math.max(...misses.map((miss) => miss[index]!)));
  const limit = clamp(1.5 * quantile(worst, 0.3), 0.5, 1);
  return edges.filter((_, index) => worst[index]! <= limit);
}

/** How far each edge still lies from its place, across itself, in samples. It saturates at about one. */
function missesOf(edges: readonly Edge[], image: Image, shift: Position): number[] {
  const [samples, { width }] = [image.channels[0], image];
  return edges.map(({ x, y, slope, share }) => {
    const steepness = lengthOf(slope);
    const { luma, sides } = profileAt(samples, width, x + shift.x, y + shift.y, slope);
    return (share * sides - luma) / steepness;
  });
}

/** The luma at an edge, and the sum of those a little way to either side, which flicker scales alike. */
function profileAt(
  samples: Uint8Array,
  width: number,
  x: number,
  y: number,
  slope: Position,
): { luma: number; sides: number } {
  const reach = EDGE_SIDE / lengthOf(slope);
  const sides =
    interpolate(samples, width, x + reach * slope.x, y + reach * slope.y) +
    interpolate(samples, width, x - reach * slope.x, y - reach * slope.y);
  return { luma: interpolate(samples, width, x, y), sides: sides + 1 };
}

/** Lucas and Kanade's method, robustly. Along a direction that no edge crosses, it stays near nothing. */
function shiftOf(edges: readonly Edge[], image: Image, start: Position): Position {
  if (edges.length < FEWEST_EDGES) return start;
  let shift = start;
  for (let round = 0; round < 8; round++) {
    const misses = missesOf(edges, image, shift);
    const scale = Math.max(0.15, 1.5 * lowerMedian(misses.map(Math.abs)));
    let [xx, xy, yy, x, y] = [0.5, 0, 0.5, -0.05 * shift.x, -0.05 * shift.y];
    edges.forEach(({ slope }, index) => {
      const [miss, steepness] = [misses[index]!, lengthOf(slope)];
      const weight = 1 / (1 + (miss / scale) ** 2) ** 2 / steepness ** 2;
      xx += weight * slope.x * slope.x;
      xy += weight * slope.x * slope.y;
      yy += weight * slope.y * slope.y;
      x += weight * slope.x * steepness * miss;
      y += weight * slope.y * steepness * miss;
    });
    const determinant = xx * yy - xy * xy;
    const step = { x: (yy * x - xy * y) / determinant, y: (xx * y - xy * x) / determinant };
    shift = { x: shift.x + step.x, y: shift.y + step.y };
    if (lengthOf(step) < 0.03) break;
  }
  return shift;
}

function steadied(image: Image, shift: Position): Image {
  if (shift.x === 0 && shift.y === 0) return image;
  const { width, height } = image;
  const moved = blankImage(width, height, 2);
  for (const channel of [0, 1, 2] as const) {
    const cut = cutChannel(image, channel, { left: 0, top: 0, width, height }, shift);
    const [samples, offset] = [moved.channels[channel], channel === 0 ? 0.5 : NEUTRAL + 0.5];
    for (let at = 0; at < cut.length; at++) samples[at] = cut[at]! + offset;
  }
  return moved;
}

/** Sample by sample, with each image's flicker taken out. */
function medianOf(images: readonly Image[], reference: Image): Image {
  const median = blankImage(reference.width, reference.height, 2);
  const luma = reference.channels[0];
  const sampled = Array.from({ length: 201 }, (_, sample) => (sample * 7919) % luma.length);
  const gains = images.map(({ channels }) =>
    lowerMedian(sampled.map((at) => (luma[at]! + 1) / (channels[0][at]! + 1))),
  );
  const sorted = new Uint8Array(images.length);
  median.channels.forEach((samples, channel) => {
    const zero = channel === 0 ? 0 : NEUTRAL;
    const sources = images.map(({ channels }) => channels[channel]!);
    const relit = gains.map((gain) =>
      Uint8ClampedArray.from({ length: 256 }, (_, level) => zero + gain * (level - zero)),
    );
    for (let at = 0; at < samples.length; at++) {
      for (let key = 0; key < sources.length; key++) {
        const value = relit[key]![sources[key]![at]!]!;
        let place = key;
        for (; place > 0 && sorted[place - 1]! > value; place--) sorted[place] = sorted[place - 1]!;
        sorted[place] = value;
      }
      samples[at] = sorted[sources.length >> 1]!;
    }
  });
  return median;
}
