/** A picture to click on, with zoom, a loupe and keys. It marks new tracks, and corrects a clip's frames. */
import { computed, effect, signal } from "@preact/signals-core";
import { pointer, select, zoom, zoomIdentity, type ZoomTransform } from "d3";
import type { Box } from "../../calibration/film/clip.ts";
import type { Position } from "../../calibration/track/track.ts";
import { html } from "../../reports/html.ts";
import { mediaFor, pictureOf, type About } from "./media.ts";

const INKS = { ruler: "#ffd75e", plumb: "#d9a8ff", current: "#5ef2ff", earlier: "#5ef2ff99" };
export const GROUND = "#101211";

export interface Mark {
  /** The first is drawn as a circle, and a second as a square. */
  readonly points: readonly Position[];
  /** A dot stands for the wink in another frame, where a whole mark would hide this frame's. */
  readonly look: keyof typeof INKS | "dot";
}

/** What is being marked. The first four read signals, and the stage follows them. */
export interface Subject {
  about(): About | undefined;
  frame(): number;
  marks(): readonly Mark[];
  /** The point placed last, which the arrow keys nudge. */
  lastPoint(): Position | undefined;
  place(point: Position): void;
  nudge(across: number, down: number): void;
  undo(): void;
  step(direction: 1 | -1): void;
}

export interface Stage {
  readonly element: Element;
  zoomBy(steps: number): void;
  zoomTo(box: Box): void;
}

interface View {
  readonly about: About;
  readonly picture: CanvasImageSource | null;
  readonly marks: readonly Mark[];
  /** From the picture's pixels to the canvas's. */
  readonly transform: ZoomTransform;
}

const MOST_ZOOM = 40;
const ZOOM_STEP = 1.6;
/** In the picture's pixels, without and with Shift. */
const NUDGE = { fine: 0.5, coarse: 10 };
const ARROWS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const MARK_RADIUS = 5;
/** On a phone it takes no more than `widthShare` of the stage, or it would hide the next wink to mark. */
const LOUPE = { largest: 120, widthShare: 0.2, margin: 8, magnification: 5 };

let stageCount = 0;

export function createStage(subject: Subject): Stage {
  const size = signal({ width: 0, height: 0 });
  const zoomed = signal(zoomIdentity);
  /** Where the loupe looks: the mouse, or after a key or a tap the point placed last. */
  const hovered = signal<Position | undefined>(undefined);
  const media = computed(() => mediaFor(subject.about()));
  const frame = computed(() => subject.frame());
  const picture = pictureOf(
    () => media.value,
    () => frame.value,
  );
  const shape = computed(() => `${subject.about()?.width ?? 16} / ${subject.about()?.height ?? 9}`);

  const fitted = computed(() => {
    const { width = 1, height = 1 } = subject.about() ?? {};
    const k = Math.min(size.value.width / width, size.value.height / height);
    return zoomIdentity
      .translate((size.value.width - k * width) / 2, (size.value.height - k * height) / 2)
      .scale(k);
  });
  const transform = computed(() =>
    zoomed.value.translate(fitted.value.x, fitted.value.y).scale(fitted.value.k),
  );
  const zooming = zoom<HTMLCanvasElement, unknown>()
    .scaleExtent([1, MOST_ZOOM])
    .clickDistance(4)
    .on("zoom", (event: { transform: ZoomTransform }) => (zoomed.value = event.transform));

  function inPicture(onCanvas: [number, number]): Position {
    const [x, y] = transform.value.invert(onCanvas);
    return { x, y };
  }

  /** Nothing is marked on a frame that is not yet showing. */
  function place(point: Position): void {
    if (picture.value !== null) subject.place(point);
  }

  function zoomBy(steps: number): void {
    const last = subject.lastPoint();
    zooming.scaleBy(select(canvas), ZOOM_STEP ** steps, last && transform.value.apply([last.x, last.y]));
  }

  function measure(): void {
    const { clientWidth: width, clientHeight: height } = canvas;
    size.value = { width, height };
    zooming.translateExtent([
      [0, 0],
      [width, height],
    ]);
  }

  function zoomTo({ left, top, width, height }: Box): void {
    measure();
    const closest = Math.min(size.value.width / width, size.value.height / height) / fitted.value.k;
    zooming.scaleTo(select(canvas), closest);
    zooming.translateTo(select(canvas), ...fitted.value.apply([left + width / 2, top + height / 2]));
  }

  const keys: Readonly<Record<string, () => void>> = {
    // Without a mouse, a point starts on the last one, and the arrows carry it from there.
    Enter: () => place(subject.lastPoint() ?? inPicture([size.value.width / 2, size.value.height / 2])),
    Backspace: () => subject.undo(),
    z: () => subject.undo(),
    ",": () => subject.step(-1),
    ".": () => subject.step(1),
    "+": () => zoomBy(1),
    "=": () => zoomBy(1),
    "-": () => zoomBy(-1),
  };

  function onKey(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    const step = event.shiftKey ? NUDGE.coarse : NUDGE.fine;
    const action = arrow ? () => subject.nudge(arrow[0] * step, arrow[1] * step) : keys[event.key];
    if (action === undefined || (event.key !== "z" && (event.ctrlKey || event.metaKey || event.altKey)))
      return;
    event.preventDefault();
    hovered.value = undefined;
    action();
  }

  const keysId = `stage-keys-${++stageCount}`;
  const canvas: HTMLCanvasElement = html<HTMLCanvasElement>`<canvas
    class="stage"
    tabindex="0"
    role="application"
    aria-label="The picture to mark"
    aria-describedby=${keysId}
    onkeydown=${onKey}
    onclick=${(event: MouseEvent) => place(inPicture(pointer(event, canvas)))}
    onpointermove=${(event: PointerEvent) => (hovered.value = event.pointerType === "mouse" ? inPicture(pointer(event, canvas)) : undefined)}
    onpointerleave=${() => (hovered.value = undefined)}
  ></canvas>`;
  // A double click is two marks, and not a zoom.
  select(canvas).call(zooming).on("dblclick.zoom", null);
  new ResizeObserver(measure).observe(canvas);
  effect(() => {
    canvas.style.aspectRatio = shape.value;
    if (media.value) zooming.transform(select(canvas), zoomIdentity);
  });
  effect(() => {
    const about = subject.about();
    const isDecoding = media.value !== undefined && picture.value === null;
    canvas.ariaBusy = String(isDecoding);
    if (about === undefined || isDecoding || size.value.width === 0) return;
    const view = { about, picture: picture.value, marks: subject.marks(), transform: transform.value };
    drawStage(canvas, view, hovered.value ?? subject.lastPoint());
  });

  const element = html`<div>
    ${canvas}
    <p class="small stage-keys" id=${keysId}>
      Scroll or pinch to zoom, and drag to pan.
      <span
        >The arrows nudge the last point, further with Shift. Enter places a point, Z undoes, comma and full
        stop step back and on, and + and − zoom.</span
      >
    </p>
  </div>`;
  return { element, zoomBy, zoomTo };
}

/** A dark edge keeps a line visible on any picture. */
export function strokeWithEdge(
  context: CanvasRenderingContext2D,
  path: Path2D,
  ink: string,
  width = 1,
): void {
  Object.assign(context, { strokeStyle: "#000a", lineWidth: 2.2 * width }).stroke(path);
  Object.assign(context, { strokeStyle: ink, lineWidth: width }).stroke(path);
}

function drawMark(context: CanvasRenderingContext2D, { points, look }: Mark, transform: ZoomTransform): void {
  const onCanvas = points.map(({ x, y }) => transform.apply([x, y]));
  if (look === "dot") {
    context.fillStyle = INKS.earlier;
    for (const [x, y] of onCanvas) context.fillRect(x - 1.5, y - 1.5, 3, 3);
    return;
  }
  const path = new Path2D();
  for (const [x, y] of onCanvas) path.lineTo(x, y);
  onCanvas.forEach(([x, y], index) => {
    path.moveTo(x + MARK_RADIUS, y);
    if (index === 0) path.arc(x, y, MARK_RADIUS, 0, 2 * Math.PI);
    else path.rect(x - MARK_RADIUS, y - MARK_RADIUS, 2 * MARK_RADIUS, 2 * MARK_RADIUS);
  });
  strokeWithEdge(context, path, INKS[look]);
}

function drawScene(context: CanvasRenderingContext2D, { about, picture, marks, transform }: View): void {
  context.fillStyle = GROUND;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  if (picture)
    context.drawImage(
      picture,
      transform.x,
      transform.y,
      about.width * transform.k,
      about.height * transform.k,
    );
  for (const mark of marks) drawMark(context, mark, transform);
}

/** A magnified view of `focus`, in whichever top corner is further from it. */
function drawLoupe(context: CanvasRenderingContext2D, view: View, focus: Position): void {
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

function drawStage(canvas: HTMLCanvasElement, view: View, focus: Position | undefined): void {
  const context = canvas.getContext("2d");
  if (context === null) return;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  drawScene(context, view);
  if (focus && view.picture) drawLoupe(context, view, focus);
}

/** Chooses a frame. People count them from 1. */
export function scrubber(
  label: string,
  range: () => readonly [first: number, last: number],
  frame: { value: number },
): HTMLInputElement {
  const input: HTMLInputElement = html<HTMLInputElement>`<input
    type="range"
    class="scrubber"
    aria-label=${label}
    step="1"
    oninput=${() => (frame.value = input.valueAsNumber - 1)}
  />`;
  effect(() => {
    const [first, last] = range();
    Object.assign(input, { min: first + 1, max: last + 1, valueAsNumber: frame.value + 1 });
  });
  return input;
}
