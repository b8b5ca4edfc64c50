import { computed, effect, signal } from "@preact/signals-core";
import { pointer, select, zoom, zoomIdentity } from "d3";
import type { Position } from "../../../calibration/track/track.ts";
import { html } from "../../../workbench/shell/html.ts";
import { drawStage } from "./drawing.ts";
import { clicks, frame, goTo, lastPoint, media, nudge, place, shownFrame, stride, undo } from "./session.ts";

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

const size = signal({ width: 0, height: 0 });
const zoomed = signal(zoomIdentity);
/** Where the loupe looks: the mouse, or after a key or a tap the point placed last. */
const hovered = signal<Position | undefined>(undefined);

const transform = computed(() => {
  const { width = 1, height = 1 } = clicks.value?.media ?? {};
  const fit = Math.min(size.value.width / width, size.value.height / height);
  return zoomed.value
    .translate((size.value.width - fit * width) / 2, (size.value.height - fit * height) / 2)
    .scale(fit);
});

function under(event: MouseEvent): Position {
  const [x, y] = transform.value.invert(pointer(event, canvas));
  return { x, y };
}

const zooming = zoom<HTMLCanvasElement, unknown>()
  .scaleExtent([1, MOST_ZOOM])
  .clickDistance(4)
  .on("zoom", (event: { transform: typeof zoomIdentity }) => (zoomed.value = event.transform));

export function zoomBy(steps: number): void {
  const about = lastPoint.value && transform.value.apply([lastPoint.value.x, lastPoint.value.y]);
  zooming.scaleBy(select(canvas), ZOOM_STEP ** steps, about);
}

/** Without a mouse, a point starts on the last one, and the arrows carry it from there. */
function placeByKey(): void {
  const [x, y] = transform.value.invert([size.value.width / 2, size.value.height / 2]);
  place(lastPoint.value ?? { x, y });
}

const KEYS: Readonly<Record<string, () => void>> = {
  Enter: placeByKey,
  Backspace: undo,
  z: undo,
  ",": () => goTo(frame.value - stride.value),
  ".": () => goTo(frame.value + stride.value),
  "+": () => zoomBy(1),
  "=": () => zoomBy(1),
  "-": () => zoomBy(-1),
};

function onKey(event: KeyboardEvent): void {
  const arrow = ARROWS[event.key];
  const step = event.shiftKey ? NUDGE.coarse : NUDGE.fine;
  const action = arrow ? () => nudge(arrow[0] * step, arrow[1] * step) : KEYS[event.key];
  if (action === undefined || (event.key !== "z" && (event.ctrlKey || event.metaKey || event.altKey))) return;
  event.preventDefault();
  hovered.value = undefined;
  action();
}

const canvas: HTMLCanvasElement = html<HTMLCanvasElement>`<canvas
  class="stage"
  tabindex="0"
  role="application"
  aria-label="The picture to mark"
  aria-describedby="stage-keys"
  onkeydown=${onKey}
  onclick=${(event: MouseEvent) => place(under(event))}
  onpointermove=${(event: PointerEvent) => (hovered.value = event.pointerType === "mouse" ? under(event) : undefined)}
  onpointerleave=${() => (hovered.value = undefined)}
></canvas>`;

export function stage(): HTMLCanvasElement {
  // A double click is two marks, and not a zoom.
  select(canvas).call(zooming).on("dblclick.zoom", null);
  new ResizeObserver(() => {
    size.value = { width: canvas.clientWidth, height: canvas.clientHeight };
    zooming.translateExtent([
      [0, 0],
      [canvas.clientWidth, canvas.clientHeight],
    ]);
  }).observe(canvas);
  effect(() => {
    const about = media.value?.about ?? clicks.peek()?.media;
    if (about) canvas.style.aspectRatio = `${about.width} / ${about.height}`;
    zooming.transform(select(canvas), zoomIdentity);
  });
  effect(() => {
    const isSeeking = media.value !== undefined && shownFrame.value === null;
    canvas.ariaBusy = String(isSeeking);
    if (clicks.value === undefined || isSeeking || size.value.width === 0) return;
    const view = {
      clicks: clicks.value,
      picture: media.value?.picture,
      frame: frame.value,
      transform: transform.value,
    };
    drawStage(canvas, view, hovered.value ?? lastPoint.value);
  });
  return canvas;
}
