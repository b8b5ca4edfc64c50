import { computed, signal, type ReadonlySignal } from "@preact/signals-core";
import type { Vector } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { palette, type Palette } from "./palette.ts";

/** In CSS pixels. */
export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Surface extends Size {
  readonly context: CanvasRenderingContext2D;
  readonly colours: Palette;
}

/** A parallel projection of the mat's space on to a canvas. */
export interface Lens {
  /** Pixels to the metre. */
  readonly scale: number;
  place(point: Vector): Point;
  /** A direction as seen: x to the right, y down the screen and z towards the eye. */
  turn(direction: Vector): Vector;
}

export interface Pen extends Surface, Lens {}

export function sizeOf(canvas: HTMLCanvasElement): ReadonlySignal<Size> {
  const size = signal({ width: 0, height: 0 });
  const measure = (): void => void (size.value = { width: canvas.clientWidth, height: canvas.clientHeight });
  new ResizeObserver(measure).observe(canvas);
  // Moving to a screen of another density resizes the window and nothing in it.
  addEventListener("resize", measure);
  return size;
}

const fontsLoaded = signal(0);
document.fonts.addEventListener("loadingdone", () => fontsLoaded.value++);

/** Draws at the screen's own resolution, at most once a frame, whenever a signal that `subject` reads changes. */
export function keepDrawn<Subject>(
  canvas: HTMLCanvasElement,
  size: ReadonlySignal<Size>,
  subject: () => Subject,
  draw: (surface: Surface, subject: Subject) => void,
): void {
  const context = canvas.getContext("2d", { alpha: false })!;
  const wanted = computed(() => ({
    ...size.value,
    colours: palette.value,
    fonts: fontsLoaded.value,
    shown: subject(),
  }));
  let waiting = false;
  function paint(): void {
    waiting = false;
    const { width, height, colours, shown } = wanted.value;
    if (width === 0 || height === 0) return;
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down)
      Object.assign(canvas, { width: across, height: down });
    context.setTransform(across / width, 0, 0, down / height, 0, 0);
    context.lineCap = context.lineJoin = "round";
    draw({ context, width, height, colours }, shown);
  }
  wanted.subscribe(() => {
    if (!waiting) requestAnimationFrame(paint);
    waiting = true;
  });
}

interface Ink {
  readonly fill?: string | CanvasPattern;
  readonly stroke?: string;
  readonly width?: number;
  readonly dash?: readonly number[];
  readonly opacity?: number;
}

export function ink(
  { context }: Surface,
  shape: Path2D,
  { fill, stroke, width = 1, dash = [], opacity = 1 }: Ink,
): void {
  context.globalAlpha = opacity;
  if (fill !== undefined) {
    context.fillStyle = fill;
    context.fill(shape);
  }
  if (stroke !== undefined) {
    context.strokeStyle = stroke;
    context.lineWidth = width;
    context.setLineDash(dash);
    context.stroke(shape);
  }
  context.globalAlpha = 1;
}

export function circle({ x, y }: Point, radius: number): Path2D {
  const shape = new Path2D();
  shape.arc(x, y, radius, 0, 2 * Math.PI);
  return shape;
}

export function line(points: readonly Point[]): Path2D {
  const shape = new Path2D();
  for (const { x, y } of points) shape.lineTo(x, y);
  return shape;
}

export function polygon(points: readonly Point[]): Path2D {
  const shape = line(points);
  shape.closePath();
  return shape;
}

interface Lettering {
  readonly size?: number;
  readonly colour?: string;
  readonly align?: CanvasTextAlign;
}

export function write(
  { context, colours }: Surface,
  text: string,
  { x, y }: Point,
  { size = 11, colour = colours.ink, align = "center" }: Lettering = {},
): void {
  context.font = `600 ${size}px "Inter Variable", system-ui, sans-serif`;
  context.textAlign = align;
  context.fillStyle = colour;
  // Capitals and figures are about 0.72 of the size high.
  context.fillText(text, x, y + 0.36 * size);
}

/** Millimetres. */
const BAR_LENGTHS = [1000, 500, 200, 100, 50, 20, 10, 5, 2];
const LONGEST_BAR = 90;

export function drawScaleBar(pen: Pen, { x, y }: Point): void {
  const pixels = (millimetres: number): number => (millimetres * pen.scale) / 1000;
  const length = BAR_LENGTHS.find((each) => pixels(each) <= LONGEST_BAR) ?? 1;
  const end = x + pixels(length);
  ink(
    pen,
    line([
      { x, y: y - 3 },
      { x, y },
      { x: end, y },
      { x: end, y: y - 3 },
    ]),
    { stroke: pen.colours.ink },
  );
  write(pen, `${length} mm`, { x: end + 6, y: y - 2 }, { size: 10, align: "left" });
}
