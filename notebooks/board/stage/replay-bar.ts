import { effect } from "@preact/signals-core";
import { html } from "../../../workbench/shell/html.ts";
import { button } from "../../../workbench/shell/inputs.ts";
import type { Projector } from "./projector.ts";

/** Shown over the mat during a replay. It takes the focus, and hands it back when it closes. */
export function replayBar(projector: Projector): Element {
  const toggle = button("Pause", () => (projector.isRunning.value ? projector.pause() : projector.run()));
  const scrubber: HTMLInputElement = html<HTMLInputElement>`<input
    type="range"
    aria-label="Time in the shot (s)"
    min="0"
    step="0.002"
    oninput=${() => projector.seek(scrubber.valueAsNumber)}
  />`;
  const reading = html`<span class="number"></span>`;
  const bar = html`<div class="replay-bar" role="group" aria-label="Slow-motion replay" hidden>
    ${toggle}${scrubber}${reading}${button("Close", () => projector.close(), { name: "Close the replay" })}
  </div>`;
  bar.addEventListener("keydown", ({ key }) => key === "Escape" && projector.close());
  let opener: Element | null = null;

  effect(() => {
    const showing = projector.showing.value;
    if (showing?.kind === "replay") {
      if (bar.hidden) opener = document.activeElement;
      bar.hidden = false;
      scrubber.max = String(showing.film.duration);
      toggle.focus({ preventScroll: true });
      bar.parentElement?.scrollIntoView({ block: "nearest" });
      return;
    }
    if (bar.contains(document.activeElement) && opener instanceof HTMLElement)
      opener.focus({ preventScroll: true });
    bar.hidden = true;
  });
  effect(() => void (toggle.textContent = projector.isRunning.value ? "Pause" : "Play"));
  effect(() => {
    scrubber.value = String(projector.time.value);
    reading.textContent = `${projector.time.value.toFixed(3)} s`;
  });
  return bar;
}
