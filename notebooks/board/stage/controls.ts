import { computed, effect, type ReadonlySignal } from "@preact/signals-core";
import { DEGREES } from "../../../calibration/display.ts";
import { labelOf } from "../../../engine/rules/table.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { html } from "../../../workbench/shell/html.ts";
import { button, checkbox, field, type State } from "../../../workbench/shell/inputs.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import type { Aim } from "../aiming/aim.ts";
import type { Trials } from "../aiming/trials.ts";
import { markOf, seatOfWink } from "../drawing/palette.ts";
import { winkIn } from "../position.ts";
import type { Session } from "../session.ts";
import { chip } from "./chip.ts";
import { dial } from "./dial.ts";

/** How far the sliders for fine adjustment reach: a share of the force, and degrees of aim. */
const FORCE_REACH = 0.35;
const AIM_REACH = 10;

export function objectionIn(session: Session): string | null {
  const { wink, stroke, mostForce } = session.aim;
  if (wink.value === null) return null;
  if (stroke.value.force > mostForce.value)
    return `That is too hard for this felt: give at most ${Math.floor(mostForce.value)} N.`;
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

/** The button is never truly disabled, so that it keeps the focus from one turn to the next. */
export function shootButton(shoot: () => unknown, isReady: ReadonlySignal<boolean>): Element {
  const element = button("Shoot", shoot, { look: "primary" });
  element.classList.add("shoot");
  effect(() => void (element.ariaDisabled = String(!isReady.value)));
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

function part(
  aim: Aim,
  name: "force" | "tilt" | "angle" | "aim" | "dig",
  shown = (value: number) => value,
  meant = shown,
): State<number> {
  const value = computed(() => shown(aim.stroke.value[name]));
  return {
    get value() {
      return value.value;
    },
    set value(given) {
      aim.adjust({ [name]: meant(given) });
    },
  };
}

/** Aim is shown as a compass bearing, with north up the screen, so that sliding right turns the shot right. */
function bearingOf(aim: number): number {
  const bearing = 90 - aim / DEGREES.size;
  return bearing < -AIM_REACH ? bearing + 360 : bearing;
}

export function strokeDials({ aim, settings }: Session): Element {
  const disabled = (): boolean => aim.wink.value === null;
  const share = { unit: "", decimals: 2, limits: () => [0, 1] as const };
  return html`<div class="dials" role="group" aria-label="Stroke">
    ${dial(part(aim, "force"), { label: "Force", unit: "N", decimals: 2, limits: () => [0, aim.mostForce.value], reach: (force) => Math.max(0.2, FORCE_REACH * force), disabled })}
    ${dial(
      part(aim, "aim", bearingOf, (bearing) => (90 - bearing) * DEGREES.size),
      {
        label: "Aim",
        unit: "°",
        decimals: 1,
        limits: () => [-AIM_REACH, 360 + AIM_REACH],
        reach: () => AIM_REACH,
        disabled,
      },
    )}
    ${dial(
      part(
        aim,
        "angle",
        (angle) => angle / DEGREES.size,
        (angle) => angle * DEGREES.size,
      ),
      { label: "Angle", unit: "°", decimals: 0, limits: () => [0, 90], disabled },
    )}
    ${dial(part(aim, "tilt"), { ...share, label: "Tilt", disabled })}
    ${dial(part(aim, "dig"), { ...share, label: "Dig", disabled: () => !aim.canDig.value })}
    <div class="switches">
      ${checkbox(field(settings, "scatter"), "Hand scatter")}
      ${checkbox(field(settings, "trials"), "Trial shots")}
    </div>
  </div>`;
}
