import { computed, effect, type ReadonlySignal } from "@preact/signals-core";
import { DEGREE } from "../../../engine/units.ts";
import { labelOf } from "../../../engine/rules/table.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { html } from "../../../reports/html.ts";
import { button, checkbox, field, linked, slider } from "../../../workbench/shell/inputs.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import { squidgerChoice } from "../../../workbench/shell/squidger-choice.ts";
import { MOST_LEAN } from "../../../engine/scene.ts";
import type { Trials } from "../session/trials.ts";
import { markOf, seatOfWink, chip } from "../drawing/palette.ts";
import { winkIn } from "../position.ts";
import type { Session } from "../session/session.ts";
import { isSimple, unlessSimple } from "../simple.ts";
import type { Aim } from "../session/aim.ts";
import type { Projector } from "../session/projector.ts";

/** How far the sliders for fine adjustment reach: a share of the force, and degrees of aim. */
const FORCE_REACH = 0.35;
const AIM_REACH = 10;

export function objectionIn(session: Session): string | null {
  const { wink, stroke, mostForce } = session.aim;
  if (wink.value === null) return null;
  if (stroke.value.force > mostForce.value)
    return `That is too hard for this felt: give ${isSimple.value ? "less strength" : `at most ${Math.floor(mostForce.value)} N`}.`;
  return session.objection(wink.value.id, stroke.value);
}

export function winkPicker(session: Session, onPick: () => void): Element {
  const pick = (id: number): Element => {
    const { size } = winkIn(session.position.value, id)!;
    return html`<button
      type="button"
      class=${size}
      aria-label="${labelOf(id)}, ${size}"
      title="${labelOf(id)}, ${size}"
      aria-pressed=${String(id === session.aim.wink.value?.id)}
      data-focus=${id}
      onclick=${() => void attempt(() => (session.choose(id), onPick()))}
    >
      ${chip(seatOfWink(id), markOf(id))}
    </button>`;
  };
  return html`<div class="wink-picker" role="group" aria-label="Wink to play">
    ${live(() => session.playable.value.map(pick))}
  </div>`;
}

/**
 * For a button that is pressed turn after turn. It is not truly disabled while it has the focus, so it keeps it. With `once`, a
 * double click or a held key counts as one press, where the second would make the next player's move.
 */
export function turnButton(
  label: string,
  action: () => unknown,
  isReady: () => boolean,
  { once = false } = {},
): HTMLButtonElement {
  const element = button(label, () => isReady() && action());
  const show = (): void => {
    element.ariaDisabled = String(!isReady());
    element.disabled = !isReady() && document.activeElement !== element;
  };
  effect(show);
  element.addEventListener("blur", show);
  if (!once) return element;
  element.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation(), {
    capture: true,
  });
  element.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
  );
  return element;
}

export function forecast(session: Session, trials: ReadonlySignal<Trials | null>): Element {
  const text = live(() => {
    const warning = objectionIn(session) ?? session.aim.advice.value;
    if (warning !== null) return html`<strong class="objection">${warning}</strong>`;
    const preview = session.aim.preview.value;
    return preview && `${preview.description} ${trials.value?.summary ?? ""}`;
  });
  return html`<p class="forecast" aria-live="polite">${text}</p>`;
}

interface DialOptions {
  readonly label: string;
  readonly decimals: number;
  readonly min: number;
  readonly max: () => number;
  /** For fine adjustment: the thumb spans only this far either side of a value that was set elsewhere. */
  readonly reach?: (value: number) => number;
  readonly disabled: () => boolean;
}

/** A slider for one number of the stroke, which `read` gives in the label's unit. */
function dial(aim: Aim, read: () => number, write: (value: number) => void, options: DialOptions): Element {
  const { label, decimals, min, max, reach, disabled } = options;
  const rounded = (value: number): number => Number(value.toFixed(decimals));
  const step = 10 ** -decimals;
  const value = computed(() => Number(read().toFixed(reach ? decimals : 3)));
  const form = slider(
    linked(
      () => value.value,
      (next) => next === value.peek() || write(next),
    ),
    {
      label,
      step,
      min,
      get max() {
        return max();
      },
    },
  );
  const [box, thumb] = ["number", "range"].map((type) => form.querySelector(`[type=${type}]`)) as [
    HTMLInputElement,
    HTMLInputElement,
  ];
  effect(() => void (box.disabled = thumb.disabled = disabled()));
  guardTyping(aim, box, value);
  if (reach === undefined) return form;

  const centreThumb = (): void => {
    const span = reach(value.value);
    box.max = String(max());
    thumb.min = String(rounded(Math.max(min, value.value - span)));
    thumb.max = String(rounded(Math.min(max(), value.value + span)));
    thumb.valueAsNumber = value.value;
  };
  let isSliding = false;
  form.addEventListener("input", ({ target }) => (isSliding = target === thumb), { capture: true });
  form.addEventListener("input", () => (isSliding = false));
  value.subscribe(() => isSliding || centreThumb());
  // A thumb let go at its end moves on.
  thumb.addEventListener("change", () => {
    if ([thumb.min, thumb.max].some((end) => Math.abs(thumb.valueAsNumber - Number(end)) < step))
      centreThumb();
  });
  return form;
}

/**
 * Typing 500 passes through 5 and 50, each of which is played into the stroke. If it is then refused, the whole stroke
 * goes back, with its target. The refusal stands until the stroke is changed some other way.
 */
function guardTyping(aim: Aim, box: HTMLInputElement, value: ReadonlySignal<number>): void {
  let goBack: (() => void) | null = null;
  const isRefused = (): boolean => box.ariaInvalid === "true";
  box.addEventListener("beforeinput", () => (goBack ??= aim.remember()));
  box.addEventListener("input", () => isRefused() && goBack?.());
  for (const type of ["change", "blur"]) box.addEventListener(type, () => (goBack = null));
  aim.stroke.subscribe(() => {
    if (!isRefused() || document.activeElement === box) return;
    box.valueAsNumber = value.peek();
    box.dispatchEvent(new Event("input"));
  });
}

/** Aim is shown as a compass bearing, with north up the screen, so that sliding right turns the shot right. */
function bearingOf(aim: number): number {
  const bearing = 90 - aim / DEGREE;
  return bearing < -AIM_REACH ? bearing + 360 : bearing;
}

export function strokeDials({ aim, settings }: Session): Element {
  const disabled = (): boolean => aim.wink.value === null;
  const part = (
    name: "force" | "angle" | "tilt" | "lean" | "dig",
    unit: number,
    options: DialOptions,
  ): Element =>
    dial(
      aim,
      () => (aim.stroke.value[name] ?? 0) / unit,
      (value) => aim.adjust({ [name]: value * unit }),
      options,
    );
  const share = { decimals: 2, min: 0, max: () => 1, disabled };
  const widestLean = Math.round(MOST_LEAN / DEGREE);
  const force = part("force", 1, {
    label: "Force (N)",
    decimals: 2,
    min: 0,
    max: () => Math.floor(aim.mostForce.value),
    reach: (newtons) => Math.max(0.2, FORCE_REACH * newtons),
    disabled,
  });
  const onePercent = (): number => (aim.offered.value || 1) / 100;
  const strength = dial(
    aim,
    () => aim.stroke.value.force / onePercent(),
    (percent) => aim.adjust({ force: percent * onePercent() }),
    {
      label: "Strength (%)",
      decimals: 0,
      min: 0,
      max: () => Math.floor(aim.mostForce.value / onePercent()),
      reach: () => 100 * FORCE_REACH,
      disabled,
    },
  );
  const bearing = dial(
    aim,
    () => bearingOf(aim.stroke.value.aim),
    (degrees) => aim.adjust({ aim: (90 - degrees) * DEGREE }),
    {
      label: "Aim (°)",
      decimals: 1,
      min: -AIM_REACH,
      max: () => 360 + AIM_REACH,
      reach: () => AIM_REACH,
      disabled,
    },
  );
  const angle = part("angle", DEGREE, { label: "Angle (°)", decimals: 0, min: 0, max: () => 90, disabled });
  const spin = [
    part("tilt", 1, { ...share, label: "Tilt" }),
    part("lean", DEGREE, {
      label: "Lean (°)",
      decimals: 0,
      min: -widestLean,
      max: () => widestLean,
      disabled,
    }),
  ];
  const dig = part("dig", 1, { ...share, label: "Dig" });
  const backspin = linked(
    () => aim.stroke.value.backspin === true,
    (isOn) => aim.adjust({ backspin: isOn }),
  );
  const squidger = linked(
    () => settings.value.squidger,
    (name) => {
      settings.value = { ...settings.value, squidger: name };
      // Another squidger turns the wink otherwise, so it needs another force to touch down in the same place.
      aim.adjust({});
    },
  );
  return html`<div class="dials" role="group" aria-label="Stroke">
    ${squidgerChoice(squidger)} ${unlessSimple(force, strength)} ${bearing} ${angle} ${unlessSimple(spin)}
    ${live(() => (aim.canDig.value ? dig : null))}
    <div class="switches">
      ${unlessSimple(checkbox(backspin, "Backspin"))} ${checkbox(field(settings, "scatter"), "Hand scatter")}
      ${checkbox(field(settings, "trials"), "Trial shots")}
    </div>
  </div>`;
}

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
      scrubber.max = String(showing.playback.duration);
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
