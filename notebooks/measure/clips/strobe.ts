/** Pictures of one shot, made from the clip's own frames. */
import { mean, pairs } from "d3";
import type { Box, ClipShot, Outline } from "../../../calibration/film/clip.ts";
import type { Video } from "../../../workbench/video/webcodecs.ts";
import { blankCanvas, drawUpright, takingTurns, type About } from "../media.ts";
import { GROUND, strokeWithEdge } from "../stage.ts";

const PICTURE = { width: 960, height: 600 };
/** Every frame of a flight is held for scrubbing, so these are smaller, and have a limit. */
const REEL = { width: 640, mostFrames: 120 };
const MOST_FLASHES = 18;
/** In the wink's radii: how far flashes stand apart on average, and how much of a frame is taken round each. */
const FLASH_SPACING = 2.3;
const PATCH = { solid: 1.25, faded: 1.7 };
/** The sine of the angle between flashes. */
const LEAST_TURN = 0.35;
const OUTLINE_INK = "#5ef2ff";

/** The shot's box, widened to the picture's shape, and kept inside the frame where it fits. */
export function cropOf({ box }: ClipShot, frame: Pick<About, "width" | "height">): Box {
  const shape = PICTURE.width / PICTURE.height;
  const width = Math.max(box.width, box.height * shape, Math.min(frame.width, frame.height * shape) / 3);
  const height = width / shape;
  const placed = (middle: number, size: number, whole: number): number =>
    size > whole ? (whole - size) / 2 : Math.min(Math.max(middle - size / 2, 0), whole - size);
  return {
    left: placed(box.left + box.width / 2, width, frame.width),
    top: placed(box.top + box.height / 2, height, frame.height),
    width,
    height,
  };
}

/** Evenly spaced in time, as a strobe's flashes are, and seldom enough that the winks hardly overlap. */
export function flashesOf(outlines: readonly Outline[]): Outline[] {
  const radii = outlines.reduce((sum, { x, y, halfLength }, at) => {
    const before = outlines[at - 1] ?? { x, y };
    return sum + Math.hypot(x - before.x, y - before.y) / halfLength;
  }, 0);
  const count = Math.min(Math.max(radii / FLASH_SPACING, 3), MOST_FLASHES);
  const usual = Math.max(1, Math.floor((outlines.length - 1) / Math.round(count)));
  const choices = [usual, usual + 1].map((every) => outlines.filter((_, at) => at % every === 0));
  // Flashes half a turn apart would show a spinning wink as still.
  const showsTurning = (flashes: Outline[]): boolean =>
    (mean(pairs(flashes, (one, next) => Math.abs(Math.sin(next.angle - one.angle)))) ?? 0) > LEAST_TURN;
  return choices.find(showsTurning) ?? choices[0]!;
}

function lookThrough(context: CanvasTransform, crop: Box, width: number): number {
  const scale = width / crop.width;
  context.setTransform(scale, 0, 0, scale, -crop.left * scale, -crop.top * scale);
  return scale;
}

function canvasFor(crop: Box, widest: number): OffscreenCanvasRenderingContext2D {
  const width = Math.round(Math.min(widest, crop.width));
  const context = blankCanvas(width, Math.round((width * crop.height) / crop.width));
  lookThrough(context, crop, width);
  return context;
}

/** A phone has few decoders, so shots take turns. */
const inTurn = takingTurns();

/**
 * The first flash's frame, with the wink of each later one added. Near each wink, a pixel comes from whichever frame
 * differs most from the first. The fitted outline is no stencil here, so a bad fit shows as one.
 */
export function strobeOf(video: Video, flashes: readonly Outline[], crop: Box): Promise<ImageBitmap> {
  return inTurn(async () => {
    const context = canvasFor(crop, PICTURE.width);
    const { width, height } = context.canvas;
    const scale = width / crop.width;
    let first: Uint8ClampedArray | undefined;
    const strobe = new ImageData(width, height);
    const boldest = new Float32Array(width * height);
    for await (const frame of video.frames(flashes[0]!.frame, flashes.at(-1)!.frame)) {
      const flash = flashes.find((outline) => outline.frame === frame.frame);
      if (flash === undefined) continue;
      drawUpright(context, frame);
      const { data } = context.getImageData(0, 0, width, height);
      if (first === undefined) strobe.data.set((first = data));
      const [across, down] = [(flash.x - crop.left) * scale, (flash.y - crop.top) * scale];
      const radius = flash.halfLength * scale;
      const reach = PATCH.faded * radius;
      for (let y = Math.max(0, Math.ceil(down - reach)); y < Math.min(height, down + reach); y++) {
        for (let x = Math.max(0, Math.ceil(across - reach)); x < Math.min(width, across + reach); x++) {
          const weight = Math.min(
            1,
            (reach - Math.hypot(x - across, y - down)) / (reach - PATCH.solid * radius),
          );
          const at = y * width + x;
          let difference = 0;
          for (let byte = 4 * at; byte < 4 * at + 3; byte++)
            difference += Math.abs(data[byte]! - first[byte]!);
          if (weight * difference <= boldest[at]!) continue;
          boldest[at] = weight * difference;
          for (let byte = 4 * at; byte < 4 * at + 3; byte++)
            strobe.data[byte] = first[byte]! + weight * (data[byte]! - first[byte]!);
        }
      }
    }
    return createImageBitmap(strobe);
  });
}

export type Reel = ReadonlyMap<number, ImageBitmap>;

/** The frames of a flight, by number. Of a long one, an even share of them. */
export function reelOf(video: Video, outlines: readonly Outline[], crop: Box): Promise<Reel> {
  return inTurn(async () => {
    const context = canvasFor(crop, REEL.width);
    const [first, last] = [outlines[0]!.frame, outlines.at(-1)!.frame];
    const every = Math.ceil((last - first + 1) / REEL.mostFrames);
    const reel = new Map<number, ImageBitmap>();
    for await (const frame of video.frames(first, last)) {
      if ((frame.frame - first) % every !== 0) continue;
      drawUpright(context, frame);
      reel.set(frame.frame, await createImageBitmap(context.canvas));
    }
    return reel;
  });
}

export interface ShotPicture {
  readonly crop: Box;
  /** Spans the crop. Without it, the outlines stand on a plain ground. */
  readonly photograph: ImageBitmap | undefined;
  /** The whole fitted flight, and the part of it whose winks are drawn. */
  readonly flight: readonly Outline[];
  readonly winks: readonly Outline[];
}

/** Across the canvas's width. `line` is the outlines' thickness, in its pixels. */
function drawShot(
  context: CanvasRenderingContext2D,
  { crop, photograph, flight, winks }: ShotPicture,
  line: number,
): void {
  context.save();
  const thickness = line / lookThrough(context, crop, context.canvas.width);
  context.fillStyle = GROUND;
  context.fillRect(crop.left, crop.top, crop.width, crop.height);
  context.imageSmoothingQuality = "high";
  if (photograph) context.drawImage(photograph, crop.left, crop.top, crop.width, crop.height);
  const path = new Path2D();
  for (const { x, y } of flight) path.lineTo(x, y);
  Object.assign(context, { strokeStyle: "#fff9", lineWidth: 0.8 * thickness }).stroke(path);
  for (const { x, y, halfLength, halfWidth, angle } of winks) {
    const outline = new Path2D();
    // The line lies just outside the fitted edge, or it would hide a wink that is seen edge on.
    outline.ellipse(x, y, halfLength + thickness, halfWidth + thickness, angle, 0, 2 * Math.PI);
    strokeWithEdge(context, outline, OUTLINE_INK, thickness);
  }
  context.restore();
}

export function showShot(canvas: HTMLCanvasElement, picture: ShotPicture, cssWidth: number): void {
  canvas.width = Math.round(cssWidth * devicePixelRatio);
  canvas.height = Math.round((canvas.width * PICTURE.height) / PICTURE.width);
  drawShot(canvas.getContext("2d")!, picture, devicePixelRatio);
}

/** A picture to keep or to share says what it shows. */
export function captioned(picture: ShotPicture, lines: readonly string[]): Promise<Blob | null> {
  const lineHeight = 28;
  const canvas = document.createElement("canvas");
  canvas.width = PICTURE.width;
  canvas.height = PICTURE.height + lineHeight * (lines.length + 0.8);
  const context = canvas.getContext("2d")!;
  context.fillStyle = GROUND;
  context.fillRect(0, 0, canvas.width, canvas.height);
  drawShot(context, picture, 1.8);
  Object.assign(context, { fillStyle: "#e9e7e1", font: '19px "Inter Variable", sans-serif' });
  lines.forEach((line, at) =>
    context.fillText(line, 16, PICTURE.height + lineHeight * (at + 1.1), PICTURE.width - 32),
  );
  return new Promise((resolve) => canvas.toBlob(resolve));
}
