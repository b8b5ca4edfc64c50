import type { ZoomTransform } from "d3";
import type { Position } from "../../../calibration/track/track.ts";
import type { Clicks } from "../entries.ts";

export interface StageView {
  readonly clicks: Clicks;
  readonly picture: CanvasImageSource | undefined;
  readonly frame: number;
  /** From the picture's pixels to the canvas's. */
  readonly transform: ZoomTransform;
}

const INKS = {
  ruler: "#ffd75e",
  plumb: "#d9a8ff",
  current: "#5ef2ff",
  earlier: "#5ef2ff99",
  edge: "#000a",
  ground: "#101211",
};
const MARK_RADIUS = 5;
/** On a phone it takes no more than `widthShare` of the stage, or it would hide the next wink to mark. */
const LOUPE = { largest: 120, widthShare: 0.2, margin: 8, magnification: 5 };

/** The first end is a circle and the second a square. A dark edge keeps both visible on any picture. */
function drawPair(
  context: CanvasRenderingContext2D,
  ends: readonly Position[],
  view: StageView,
  ink: string,
): void {
  const points = ends.map(({ x, y }) => view.transform.apply([x, y]));
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  points.forEach(([x, y], index) => {
    path.moveTo(x + MARK_RADIUS, y);
    if (index === 0) path.arc(x, y, MARK_RADIUS, 0, 2 * Math.PI);
    else path.rect(x - MARK_RADIUS, y - MARK_RADIUS, 2 * MARK_RADIUS, 2 * MARK_RADIUS);
  });
  for (const [style, width] of [
    [INKS.edge, 2.5],
    [ink, 1],
  ] as const) {
    Object.assign(context, { strokeStyle: style, lineWidth: width });
    context.stroke(path);
  }
}

function drawScene(context: CanvasRenderingContext2D, view: StageView): void {
  const { clicks, picture, frame, transform } = view;
  const { width, height } = clicks.media;
  context.fillStyle = INKS.ground;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  if (picture)
    context.drawImage(picture, transform.x, transform.y, width * transform.k, height * transform.k);
  drawPair(context, clicks.ruler, view, INKS.ruler);
  drawPair(context, clicks.plumb, view, INKS.plumb);
  for (const mark of clicks.marks) {
    // In a video, other frames' marks would hide the wink, so only their centres show.
    if (mark.frame === frame || clicks.media.kind !== "video" || !picture) {
      drawPair(context, mark.ends, view, mark.frame === frame ? INKS.current : INKS.earlier);
    } else if (mark.ends.length === 2) {
      const [first, second] = mark.ends as [Position, Position];
      const [x, y] = transform.apply([(first.x + second.x) / 2, (first.y + second.y) / 2]);
      context.fillStyle = INKS.earlier;
      context.fillRect(x - 1.5, y - 1.5, 3, 3);
    }
  }
}

/** A magnified view of `focus`, in whichever top corner is further from it. */
function drawLoupe(context: CanvasRenderingContext2D, view: StageView, focus: Position): void {
  const { largest, widthShare, margin, magnification } = LOUPE;
  const width = context.canvas.clientWidth;
  const size = Math.min(largest, widthShare * width);
  const left = view.transform.applyX(focus.x) > width / 2 ? margin : width - size - margin;
  const [x, y] = [left + size / 2, margin + size / 2];
  const [anchorX, anchorY] = view.transform.invert([x, y]);
  const frame = new Path2D();
  frame.roundRect(left, margin, size, size, 8);
  context.save();
  context.clip(frame);
  drawScene(context, {
    ...view,
    transform: view.transform.translate(anchorX, anchorY).scale(magnification).translate(-focus.x, -focus.y),
  });
  context.restore();
  Object.assign(context, { strokeStyle: INKS.current, lineWidth: 1 });
  context.stroke(frame);
  context.stroke(new Path2D(`M${x - 12},${y}h9m6,0h9M${x},${y - 12}v9m0,6v9`));
}

export function drawStage(canvas: HTMLCanvasElement, view: StageView, focus: Position | undefined): void {
  const context = canvas.getContext("2d");
  if (context === null) return;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  drawScene(context, view);
  if (focus && view.picture) drawLoupe(context, view, focus);
}
