import { computed, effect, signal, untracked } from "@preact/signals-core";
import { html } from "../../reports/html.ts";
import { messageOf } from "../../engine/input-error.ts";
import { figureCsv, standaloneSvg } from "../../reports/download.ts";
import type { Figure } from "../../reports/figure.ts";
import { callout } from "./cells.ts";
import { download } from "./files.ts";
import { button } from "./inputs.ts";
import { plainly } from "./plain.ts";
import { pointTips } from "./point-tips.ts";

/** A figure out of sight waits for a slider to pause, which leaves the frame to those in view. */
const PAUSE_MS = 200;
let lastInput = -Infinity;
document.addEventListener("input", () => (lastInput = performance.now()), true);

/** Gives a function that runs work for this element at once, or when it is in sight or the sliders have paused. */
export function pacerOf(element: Element): (work: () => void) => void {
  let inSight = true;
  new IntersectionObserver((entries) => (inSight = entries.at(-1)?.isIntersecting ?? true)).observe(element);
  return function whenDue(work) {
    if (inSight || performance.now() - lastInput > PAUSE_MS) work();
    else requestAnimationFrame(() => whenDue(work));
  };
}

/**
 * A captioned figure with its downloads. It is made and drawn at most once a frame, when a signal that
 * `make` reads changes or the page is resized. Null hides it.
 */
export function figureCell(make: () => Figure | null): HTMLElement {
  const figure = computed(make);
  const { cell, draw } = framed(() => figure.value);
  const whenDue = pacerOf(cell);
  deferredEffect(draw, (run) => requestAnimationFrame(() => whenDue(run)));
  return cell;
}

export interface FigureHolder {
  readonly element: HTMLElement;
  show(figure: Figure): void;
}

/** The same for a caller that sets its own pace: it draws each figure at once. */
export function figureHolder(): FigureHolder {
  let shown: Figure | null = null;
  const { cell, draw } = framed(() => shown);
  deferredEffect(draw, (run) => requestAnimationFrame(run));
  return { element: cell, show: (figure) => ((shown = figure), untracked(draw)) };
}

/** `draw` reads the frame's width, which is a signal. */
function framed(figure: () => Figure | null): { cell: HTMLElement; draw: () => void } {
  const width = signal(0);
  const title = html`<h3></h3>`;
  const plot = html`<div class="plot"></div>`;
  const caption = html`<span></span>`;
  const saveAs = (extension: string, type: string, text: (shown: Figure) => string): Element =>
    button(
      extension.toUpperCase(),
      () => {
        const shown = figure();
        if (shown) download(`${shown.name}.${extension}`, text(shown), type);
      },
      {
        look: "quiet",
        name: `Download this figure as ${extension.toUpperCase()}`,
      },
    );
  const cell = html<HTMLElement>`<figure class="empty">
    ${title}${plot}
    <figcaption>
      ${caption}
      <span class="downloads">
        ${saveAs("svg", "image/svg+xml", (shown) => standaloneSvg(shown, document))}${saveAs("csv", "text/csv", figureCsv)}
      </span>
    </figcaption>
  </figure>`;

  function draw(): void {
    if (width.value === 0) return;
    try {
      const shown = figure();
      cell.classList.toggle("empty", shown === null);
      if (shown === null) return plot.replaceChildren();
      cell.dataset.figure = shown.name;
      title.textContent = shown.title;
      caption.textContent = shown.caption;
      plot.replaceChildren(shown.draw({ document, width: width.value }));
    } catch (error) {
      cell.classList.remove("empty");
      plot.replaceChildren(callout("problem", plainly(messageOf(error))));
    }
  }

  pointTips(plot);
  new ResizeObserver(() => (width.value = cell.clientWidth)).observe(cell);
  return { cell, draw };
}

/** An effect that, once a signal it read has changed, runs again when `schedule` says and not before. */
function deferredEffect(work: () => void, schedule: (run: () => void) => unknown): void {
  let fresh = true;
  effect(() => {
    // The second run reads no signal, so it is this effect's last.
    if (fresh) work();
    else schedule(() => deferredEffect(work, schedule));
    fresh = false;
  });
}
