/** A decoder's picture, in any layout, copied to the one layout that the measuring reads. */
import { clamp } from "../inference/vectors.ts";
import type { Position } from "../track/track.ts";
import type { Box, Clip, Picture } from "./clip.ts";

/** Luma, and two chromas about 128. */
export type Channels<Samples> = readonly [Samples, Samples, Samples];
export type Colour = Channels<number>;

export interface Image {
  /** In luma samples. */
  readonly width: number;
  readonly height: number;
  /** Luma samples for each chroma sample, each way. */
  readonly chromaStep: 1 | 2;
  readonly channels: Channels<Uint8Array>;
}

export type Orientation = Pick<Clip, "width" | "height" | "rotation">;

export const NEUTRAL = 128;

export function blankImage(width: number, height: number, chromaStep: 1 | 2): Image {
  const chroma = (width * height) / chromaStep ** 2;
  const channels = [new Uint8Array(width * height), new Uint8Array(chroma), new Uint8Array(chroma)] as const;
  return { width, height, chromaStep, channels };
}

export function uprightSize({ width, height, rotation }: Orientation): { width: number; height: number } {
  return rotation % 180 === 0 ? { width, height } : { width: height, height: width };
}

export function toUpright({ width, height, rotation }: Orientation, { x, y }: Position): Position {
  if (rotation === 90) return { x: height - y, y: x };
  if (rotation === 180) return { x: width - x, y: height - y };
  return rotation === 270 ? { x: y, y: width - x } : { x, y };
}

function toStored(clip: Orientation, point: Position): Position {
  const rotation = ((360 - clip.rotation) % 360) as Clip["rotation"];
  return toUpright({ ...uprightSize(clip), rotation }, point);
}

export function storedBox(clip: Orientation, { left, top, width, height }: Box): Box {
  const corners = [toStored(clip, { x: left, y: top }), toStored(clip, { x: left + width, y: top + height })];
  return boxAround(corners, 0, clip, 2);
}

/** Holds the points and a margin as far as the frame allows, with its edges on multiples of `grid`. */
export function boxAround(
  points: readonly Position[],
  margin: number,
  frame: { readonly width: number; readonly height: number },
  grid: number,
): Box {
  const extent = (values: number[], size: number): [start: number, length: number] => {
    const cells = Math.floor(size / grid);
    const low = clamp(Math.floor((Math.min(...values) - margin) / grid), 0, cells - 1);
    const high = clamp(Math.ceil((Math.max(...values) + margin) / grid), low + 1, cells);
    return [low * grid, (high - low) * grid];
  };
  const [left, width] = extent(
    points.map(({ x }) => x),
    frame.width,
  );
  const [top, height] = extent(
    points.map(({ y }) => y),
    frame.height,
  );
  return { left, top, width, height };
}

/** Four taps that share no row or column of a 4 × 4 cell, so that a thin wink cannot slip between them. */
const TAPS = [
  [1 / 8, 3 / 8],
  [3 / 8, 7 / 8],
  [5 / 8, 1 / 8],
  [7 / 8, 5 / 8],
] as const;

/** Fills `target` with the part of the upright picture inside `box`. */
export function copyInto(target: Image, picture: Picture, clip: Orientation, box: Box): void {
  if (!picture.rgb) {
    target.channels.forEach((samples, channel) => {
      const step = channel === 0 ? 1 : target.chromaStep;
      copyPlane(samples, target.width / step, picture, channel, clip, box);
    });
    return;
  }
  const { width, chromaStep, channels } = target;
  const [red, green, blue] = [0, 1, 2].map((channel) => {
    const samples = new Uint8Array(channels[0].length);
    copyPlane(samples, width, picture, channel, clip, box);
    return samples;
  }) as [Uint8Array, Uint8Array, Uint8Array];
  for (let at = 0; at < red.length; at++) {
    channels[0][at] = 16.5 + 0.183 * red[at]! + 0.614 * green[at]! + 0.062 * blue[at]!;
  }
  const [across, down] = [chromaStep - 1, (chromaStep - 1) * width];
  const mean = (samples: Uint8Array, at: number): number =>
    (samples[at]! + samples[at + across]! + samples[at + down]! + samples[at + across + down]!) / 4;
  for (let row = 0, to = 0; row < target.height; row += chromaStep) {
    for (let at = row * width; at < (row + 1) * width; at += chromaStep, to++) {
      const r = mean(red, at);
      const g = mean(green, at);
      const b = mean(blue, at);
      channels[1][to] = NEUTRAL + 0.5 - 0.101 * r - 0.338 * g + 0.439 * b;
      channels[2][to] = NEUTRAL + 0.5 + 0.439 * r - 0.399 * g - 0.04 * b;
    }
  }
}

function copyPlane(
  target: Uint8Array,
  width: number,
  picture: Picture,
  channel: number,
  clip: Orientation,
  box: Box,
): void {
  const plane = picture.planes[channel]!;
  const { data } = plane;
  const height = target.length / width;
  const cell = box.width / width;
  const origin = toStored(clip, { x: box.left, y: box.top });
  const next = toStored(clip, { x: box.left + 1, y: box.top + 1 });
  /** Where in the data each of a line of samples lies, along one stored axis. */
  const offsets = (count: number, within: number, alongX: boolean): Int32Array => {
    const [start, sense, samples, pixels, step] = alongX
      ? [origin.x - picture.box.left, next.x - origin.x, plane.width, picture.box.width, plane.step]
      : [origin.y - picture.box.top, next.y - origin.y, plane.height, picture.box.height, plane.stride];
    const found = new Int32Array(count);
    for (let index = 0; index < count; index++) {
      const sample = Math.floor(((start + sense * (index + within) * cell) * samples) / pixels);
      found[index] = clamp(sample, 0, samples - 1) * step + (alongX ? plane.offset : 0);
    }
    return found;
  };
  const isLevel = clip.rotation % 180 === 0;
  const extraBits = (picture.bits ?? 8) - 8;
  if ((cell * plane.width) / picture.box.width < 1.5) {
    const [columns, rows] = [offsets(width, 0.5, isLevel), offsets(height, 0.5, !isLevel)];
    const isRun = extraBits === 0 && columns.every((at, column) => at === columns[0]! + column);
    for (let row = 0; row < height; row++) {
      const [from, to] = [rows[row]!, row * width];
      if (isRun) target.set(data.subarray(from + columns[0]!, from + columns[0]! + width), to);
      else for (let at = 0; at < width; at++) target[to + at] = data[from + columns[at]!]! >> extraBits;
    }
    return;
  }
  const columns = TAPS.map(([x]) => offsets(width, x, isLevel));
  const rows = TAPS.map(([, y]) => offsets(height, y, !isLevel));
  const [x0, x1, x2, x3] = columns as [Int32Array, Int32Array, Int32Array, Int32Array];
  for (let row = 0, to = 0; row < height; row++) {
    const y0 = rows[0]![row]!;
    const y1 = rows[1]![row]!;
    const y2 = rows[2]![row]!;
    const y3 = rows[3]![row]!;
    for (let at = 0; at < width; at++) {
      const sum = data[y0 + x0[at]!]! + data[y1 + x1[at]!]! + data[y2 + x2[at]!]! + data[y3 + x3[at]!]!;
      target[to++] = (sum + 2) >> (2 + extraBits);
    }
  }
}

/** Between samples, whose indices are `x` and `y`. Past an edge, the edge. */
export function interpolate(samples: Uint8Array, width: number, x: number, y: number): number {
  const across = clamp(x, 0, width - 1.001);
  const down = clamp(y, 0, samples.length / width - 1.001);
  const column = across | 0;
  const row = down | 0;
  const at = row * width + column;
  const upper = samples[at]! + (across - column) * (samples[at + 1]! - samples[at]!);
  const lower = samples[at + width]! + (across - column) * (samples[at + width + 1]! - samples[at + width]!);
  return upper + (down - row) * (lower - upper);
}

/** A shadow leaves at least this share of the luma. */
const DEEPEST_SHADOW = 0.55;

/**
 * How unlike its background a pixel is, with chromas about zero. A shadow scales all three channels alike, so such a
 * change counts for little. It still counts, since a grey ball on a white wall looks no different.
 */
export function contrastOf(
  y: number,
  u: number,
  v: number,
  backY: number,
  backU: number,
  backV: number,
): number {
  const shade = clamp(y / (backY + 1e-6), DEEPEST_SHADOW, 1);
  const unexplained =
    Math.abs(y - shade * backY) + 1.5 * (Math.abs(u - shade * backU) + Math.abs(v - shade * backV));
  return unexplained + 0.3 * (1 - shade) * backY;
}
