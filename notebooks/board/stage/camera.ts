import { signal, type ReadonlySignal } from "@preact/signals-core";
import { extent, select, zoom, zoomIdentity, type D3ZoomEvent, type ZoomTransform } from "d3";
import type { Constants } from "../../../engine/constants.ts";
import type { Point } from "../../../engine/shadow.ts";
import type { Lens, Size } from "../drawing/canvas.ts";
import { prefersStillness } from "../session/projector.ts";

/** Pixels to the metre: from a whole mat on a phone, to a wink as wide as a palm. */
const SCALES: [number, number] = [90, 12_000];
/** Metres. The view is never framed more tightly than this, so that a shot is seen with its surroundings. */
const LEAST_FRAME = 0.17;
/** Round what is framed: a share of it, metres for the winks and the pot themselves, and pixels. */
const BORDER = { share: 0.04, metres: 0.02, pixels: 16 };
/** A view that holds the shot is left alone unless it could be this many times closer. */
const SLACK_ZOOM = 1.7;
const GLIDE_MS = 350;

type Side = "matLength" | "matWidth";

/** The view of the mat from above. d3-zoom supplies the wheel, dragging and pinching. */
export class Camera {
  private readonly transform = signal(zoomIdentity);
  private readonly behaviour = zoom<HTMLCanvasElement, unknown>().scaleExtent(SCALES).clickDistance(5);
  private readonly canvas: HTMLCanvasElement;
  private readonly size: ReadonlySignal<Size>;
  private readonly mat: () => Constants;
  private framed: readonly Point[] = [];
  private framedAt: Size = { width: 0, height: 0 };

  constructor(canvas: HTMLCanvasElement, size: ReadonlySignal<Size>, mat: () => Constants) {
    [this.canvas, this.size, this.mat] = [canvas, size, mat];
    this.behaviour
      .constrain((transform) => this.overMat(transform))
      .on(
        "zoom",
        ({ transform }: D3ZoomEvent<HTMLCanvasElement, unknown>) => (this.transform.value = transform),
      );
    size.subscribe((now) => this.resized(now));
  }

  /** Takes whatever gestures the canvas's earlier listeners leave. */
  listen(): void {
    select(this.canvas).call(this.behaviour).on("dblclick.zoom", null);
  }

  get lens(): Lens {
    const { k, x, y } = this.transform.value;
    return {
      scale: k,
      place: (point) => ({ x: x + k * point.x, y: y - k * point.y }),
      turn: (direction) => ({ ...direction, y: -direction.y }),
    };
  }

  /** The point of the mat under a pixel of the canvas. */
  pointAt([across, down]: readonly [number, number]): Point {
    const [x, y] = this.transform.peek().invert([across, down]);
    return { x, y: -y };
  }

  zoomBy(factor: number): void {
    select(this.canvas).call((canvas) => this.behaviour.scaleBy(canvas, factor));
  }

  /** In pixels, with y up. */
  panBy({ x, y }: Point): void {
    const { k } = this.transform.peek();
    select(this.canvas).call((canvas) => this.behaviour.translateBy(canvas, -x / k, y / k));
  }

  frame(points: readonly Point[]): void {
    this.framed = points;
    this.moveTo(this.viewOf(points), !prefersStillness());
  }

  frameWholeMat(): void {
    const { matLength, matWidth } = this.mat();
    this.frame([-0.5, 0.5].map((share) => ({ x: share * matLength, y: share * matWidth })));
  }

  /** Frames the points only if the present view shows them badly. */
  follow(points: readonly Point[]): void {
    const isTooFar = this.viewOf(points).k > SLACK_ZOOM * this.transform.peek().k;
    if (isTooFar || !this.shows(points)) this.frame(points);
    else select(this.canvas).interrupt();
  }

  /** Widens the view, if it must, to take in the points. */
  include(points: readonly Point[]): void {
    if (!this.shows(points)) this.frame(points);
  }

  shows(points: readonly Point[]): boolean {
    const { width, height } = this.size.peek();
    const within = (pixel: number, length: number): boolean =>
      pixel > BORDER.pixels / 2 && pixel < length - BORDER.pixels / 2;
    return points.every((point) => {
      const [x, y] = this.transform.peek().apply([point.x, -point.y]);
      return within(x, width) && within(y, height);
    });
  }

  private viewOf(points: readonly Point[]): ZoomTransform {
    const { width, height } = this.size.peek();
    const [left = 0, right = 0] = extent(points, ({ x }) => this.clamped(x, "matLength"));
    const [bottom = 0, top = 0] = extent(points, ({ y }) => this.clamped(y, "matWidth"));
    const fit = (pixels: number, span: number): number =>
      (pixels - 2 * BORDER.pixels) / Math.max(LEAST_FRAME, span * (1 + 2 * BORDER.share) + 2 * BORDER.metres);
    const scale = Math.max(SCALES[0], Math.min(fit(width, right - left), fit(height, top - bottom)));
    // Any room to spare goes to the mat, and not to the table round it.
    const middle = (low: number, high: number, pixels: number, side: Side): number =>
      this.clamped((low + high) / 2, side, (pixels / 2 - BORDER.pixels) / scale - BORDER.metres);
    return this.centredOn(
      { x: middle(left, right, width, "matLength"), y: middle(bottom, top, height, "matWidth") },
      scale,
    );
  }

  private centredOn({ x, y }: Point, scale: number): ZoomTransform {
    const { width, height } = this.size.peek();
    return zoomIdentity
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-x, y);
  }

  /** The middle of the view stays on the mat, so that the mat cannot be lost. */
  private overMat(transform: ZoomTransform): ZoomTransform {
    const { width, height } = this.size.peek();
    const [x, y] = transform.invert([width / 2, height / 2]);
    return this.centredOn({ x: this.clamped(x, "matLength"), y: this.clamped(-y, "matWidth") }, transform.k);
  }

  private clamped(value: number, side: Side, inset = 0): number {
    const half = Math.max(0, this.mat()[side] / 2 - inset);
    return Math.min(half, Math.max(-half, value));
  }

  /** A new width frames the shot again. A new height, as when a phone hides its address bar, does not. */
  private resized(now: Size): void {
    const before = this.framedAt;
    if (now.width === 0 || (now.width === before.width && now.height === before.height)) return;
    this.framedAt = now;
    if (now.width !== before.width) this.moveTo(this.viewOf(this.framed), false);
  }

  private moveTo(view: ZoomTransform, glides: boolean): void {
    if (this.framedAt.width === 0) return;
    const canvas = select(this.canvas);
    this.behaviour.transform(glides ? canvas.transition().duration(GLIDE_MS) : canvas, view);
  }
}
