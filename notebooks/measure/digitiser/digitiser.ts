import { computed, effect } from "@preact/signals-core";
import { formatValue, MILLIMETRES } from "../../../calibration/display.ts";
import { PRACTICE } from "../../../reports/practice-strobe.ts";
import { callout, live, type Content } from "../../../workbench/shell/cells.ts";
import { html } from "../../../workbench/shell/html.ts";
import { button, buttons, controls, radio, slider } from "../../../workbench/shell/inputs.ts";
import { setting } from "../corrections.ts";
import { optionalNumber } from "../fields.ts";
import {
  canUndo,
  changeClicks,
  clear,
  clicks,
  endsAt,
  followChosenTrack,
  frame,
  goTo,
  media,
  startAnotherShot,
  stride,
  tool,
  undo,
} from "./session.ts";
import { stage, zoomBy } from "./stage.ts";

const isVideo = computed(() => clicks.value?.media.kind === "video");

const rulerMillimetres = {
  get value(): number | undefined {
    return clicks.value?.rulerLength && clicks.value.rulerLength / MILLIMETRES.size;
  },
  set value(length) {
    changeClicks((old) => ({ ...old, rulerLength: length && length * MILLIMETRES.size }));
  },
};

function prompt(): string {
  if (clicks.value === undefined) return "";
  if (media.value === undefined)
    return `Your clicks are kept, but not ${clicks.value.media.name} itself. Open it again to carry on.`;
  const done = endsAt(clicks.value, { tool: tool.value, frame: frame.value }).length;
  if (tool.value === "ruler")
    return done === 1 ? "Click the ruler’s other end." : "Click one end of a known length, such as a ruler.";
  if (tool.value === "plumb")
    return done === 1
      ? "Click the bottom of the plumb line."
      : "Click the top of a plumb line. Skip this if the camera was level.";
  const place = `${isVideo.value ? "Frame" : "Flash"} ${frame.value + 1}`;
  return [
    `${place}: click the marked end of the wink’s rim, or either end if it has no mark.`,
    `${place}: click its other end.`,
    `${place} is marked. Go on, or click to mark it again.`,
  ][done] as string;
}

function remarks(): Content {
  if (clicks.value === undefined) return null;
  const { media: about, ruler, rulerLength } = clicks.value;
  if (about.kind === "practice") {
    const truth = `${PRACTICE.speed} m/s, with an offset of ${formatValue(PRACTICE.offset, null, MILLIMETRES)}`;
    return callout(
      "note",
      `The engine drew this shot at ${truth}. Mark the ruler from 0 to 200 mm, then each wink, orange end first. See how close you get.`,
      "Synthetic",
    );
  }
  return ruler.length === 2 && rulerLength === undefined
    ? callout("warning", "Type the length that you marked, to set the scale.")
    : null;
}

function scrubber(): Element {
  const range = html<HTMLInputElement>`<input
    type="range"
    class="scrubber"
    aria-label="Frame"
    min="1"
    step="1"
    oninput=${() => goTo(range.valueAsNumber - 1)}
  />`;
  effect(() => {
    range.hidden = !isVideo.value;
    range.max = String(media.value?.ticks.length ?? 1);
    range.valueAsNumber = frame.value + 1;
  });
  return range;
}

function rateInput(): Element {
  const control = optionalNumber(setting("fps"), "Flashes or frames a second", 0.01);
  effect(() => {
    const rate = clicks.value?.media.rate;
    control
      .querySelector("input")
      ?.setAttribute("placeholder", rate ? `${rate.toFixed(0)}, says the file` : "needed");
  });
  return control;
}

/** Hidden unless the chosen track is a clicked one. */
export function digitiser(): Element {
  followChosenTrack();
  const strideInput = slider(stride, { label: "Frames to a step", min: 1, max: 10, step: 1 });
  const element = html`<div class="digitiser">
    ${controls(
      radio(tool, "Clicks mark the", { ruler: "Scale", plumb: "Vertical", wink: "Wink" }),
      optionalNumber(rulerMillimetres, "Length of the scale (mm)", 0.1, "needed"),
      rateInput(),
      strideInput,
    )}
    <p class="prompt" role="status">${live(prompt)}</p>
    ${stage()} ${scrubber()}
    ${buttons(
      button("Back", () => goTo(frame.value - stride.value)),
      button("Skip", () => goTo(frame.value + stride.value)),
      button("Undo", undo, { disabled: () => !canUndo.value }),
      button("Clear these marks", clear),
      button("Zoom in", () => zoomBy(1)),
      button("Zoom out", () => zoomBy(-1)),
      button("Another shot in this file", startAnotherShot, { look: "quiet" }),
    )}
    <p class="small" id="stage-keys">
      Scroll or pinch to zoom, and drag to pan. The arrows nudge the last point, further with Shift. Enter
      places a point, Z undoes, comma and full stop step back and on, and + and − zoom. Skip any flash in
      which the wink is hidden.
    </p>
    ${live(remarks)}
  </div>`;
  effect(() => {
    element.hidden = clicks.value === undefined;
    strideInput.hidden = !isVideo.value;
    if (!isVideo.value) stride.value = 1;
  });
  return element;
}
