import { computed, effect, signal } from "@preact/signals-core";
import { html } from "../../reports/html.ts";
import { messageOf } from "../../engine/input-error.ts";
import { figureCsv, standaloneSvg } from "../../reports/download.ts";
import type { Figure } from "../../reports/figure.ts";
import { callout } from "./cells.ts";
import { download } from "./files.ts";
import { button } from "./inputs.ts";

/** A figure out of sight waits for a slider to pause, which leaves the frame to those in view. */
const PAUSE_MS = 200;
let lastInput = -Infinity;
document.addEventListener("input", () => (lastInput = performance.now()), true);

/**
 * A captioned figure with its downloads. It is made and drawn at most once a frame, when a signal that
 * `make` reads changes or the page is resized. Null hides it.
 */
export function figureCell(make: () => Figure | null): HTMLElement {
  const width = signal(0);
  const figure = computed(make);
  const title = html`<h3></h3>`;
  const plot = html`<div class="plot"></div>`;
  const caption = html`<span></span>`;
  const saveAs = (extension: string, type: string, text: (shown: Figure) => string): Element =>
    button(
      extension.toUpperCase(),
      () => figure.value && download(`${figure.value.name}.${extension}`, text(figure.value), type),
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
      const shown = figure.value;
      cell.classList.toggle("empty", shown === null);
      if (shown === null) return plot.replaceChildren();
      cell.dataset.figure = shown.name;
      title.textContent = shown.title;
      caption.textContent = shown.caption;
      plot.replaceChildren(shown.draw({ document, width: width.value }));
    } catch (error) {
      cell.classList.remove("empty");
      plot.replaceChildren(callout("problem", messageOf(error)));
    }
  }

  let inSight = true;
  new IntersectionObserver((entries) => (inSight = entries.at(-1)?.isIntersecting ?? true)).observe(cell);
  new ResizeObserver(() => (width.value = cell.clientWidth)).observe(cell);
  deferredEffect(draw, function whenDue(run) {
    requestAnimationFrame(() => (inSight || performance.now() - lastInput > PAUSE_MS ? run() : whenDue(run)));
  });
  return cell;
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
