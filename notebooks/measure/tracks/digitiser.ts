import { computed, effect } from "@preact/signals-core";
import { formatValue, MILLIMETRES } from "../../../calibration/display.ts";
import { html, type Content } from "../../../reports/html.ts";
import { PRACTICE } from "../../../reports/practice-strobe.ts";
import { callout, live } from "../../../workbench/shell/cells.ts";
import {
  button,
  buttons,
  controls,
  linked,
  numberInput,
  radio,
  slider,
} from "../../../workbench/shell/inputs.ts";
import { createStage, scrubber } from "../stage.ts";
import { setting } from "./corrections.ts";
import {
  canUndo,
  clear,
  clicks,
  endsAt,
  followChosenTrack,
  frame,
  goTo,
  isVideo,
  LONGEST_STRIDE,
  marking,
  media,
  setRulerLength,
  startAnotherShot,
  stride,
  tool,
} from "./marking.ts";

const TOOLS = { ruler: "Scale", plumb: "Vertical", rim: "Rim’s ends", centre: "Centre" };

const rulerMillimetres = linked(
  () => clicks.value?.rulerLength && clicks.value.rulerLength / MILLIMETRES.size,
  (length) => setRulerLength(length && length * MILLIMETRES.size),
);

function prompt(): string {
  if (clicks.value === undefined) return "";
  if (media.value === undefined)
    return `Your clicks are kept, but not ${clicks.value.media.name} itself. Open it again to carry on.`;
  const place = `${isVideo.value ? "Frame" : "Flash"} ${frame.value + 1}`;
  const marked = `${place} is marked. Go on, or click to mark it again.`;
  const prompts = {
    ruler: ["Click one end of a known length, such as a ruler.", "Click the ruler’s other end."],
    plumb: [
      "Click the top of a plumb line. Skip this if the camera was level.",
      "Click the bottom of the plumb line.",
    ],
    rim: [
      `${place}: click the marked end of the wink’s rim, or either end if it has no mark.`,
      `${place}: click its other end.`,
      marked,
    ],
    centre: [
      `${place}: click the middle of the wink. Centres give speed and elevation, but no spin.`,
      marked,
    ],
  }[tool.value];
  return prompts[endsAt(clicks.value, { tool: tool.value, frame: frame.value }).length] ?? prompts[0]!;
}

function remarks(): Content {
  if (clicks.value === undefined) return null;
  const { media: about, ruler, rulerLength } = clicks.value;
  if (about.kind === "practice") {
    const truth = `${PRACTICE.speed} m/s, with an offset of ${formatValue(PRACTICE.offset, null, MILLIMETRES)}`;
    return callout(
      "note",
      `The engine drew this shot at ${truth}. Mark the ruler from 0 to 200 mm, then each wink, orange end first. Skip any flash in which it is hidden. See how close you get.`,
      "Synthetic",
    );
  }
  if ((ruler.length === 2) === (rulerLength !== undefined)) return null;
  return callout(
    "warning",
    rulerLength === undefined
      ? "Type the length that you marked, to set the scale."
      : "Choose Scale, and click both ends of the length that you typed. Until then it cannot be used.",
  );
}

const fileRate = computed(() => clicks.value?.media.rate);

function rateInput(): Element {
  const control = numberInput(setting("fps"), {
    label: "Flashes or frames a second",
    min: 0.01,
    placeholder: "",
  });
  effect(() => {
    control.querySelector("input")!.placeholder = fileRate.value
      ? `${fileRate.value.toFixed(0)}, says the file`
      : "needed";
  });
  return control;
}

/** Hidden unless the chosen track is a clicked one. */
export function digitiser(): Element {
  followChosenTrack();
  const stage = createStage(marking);
  const strideInput = slider(stride, {
    label: "Frames to a step",
    min: 1,
    max: LONGEST_STRIDE,
    step: 1,
    integer: true,
  });
  const frames = scrubber(
    "Frame",
    () => [0, (media.value?.about.frames ?? 1) - 1],
    linked(() => frame.value, goTo),
  );
  const element = html`<div class="digitiser">
    ${controls(
      radio(tool, "Clicks mark the", TOOLS),
      numberInput(rulerMillimetres, { label: "Length of the scale (mm)", min: 0.1, placeholder: "needed" }),
      rateInput(),
      strideInput,
    )}
    <p class="prompt" role="status">${live(prompt)}</p>
    ${stage.element} ${frames}
    ${buttons(
      button("Back", () => marking.step(-1)),
      button("Skip", () => marking.step(1)),
      button("Undo", () => marking.undo(), { disabled: () => !canUndo.value }),
      button("Clear these marks", clear),
      button("Zoom in", () => stage.zoomBy(1)),
      button("Zoom out", () => stage.zoomBy(-1)),
      button("Another shot in this file", startAnotherShot, { look: "quiet" }),
    )}
    ${live(remarks)}
  </div>`;
  effect(() => {
    element.hidden = clicks.value === undefined;
    strideInput.hidden = frames.hidden = !isVideo.value;
  });
  return element;
}
