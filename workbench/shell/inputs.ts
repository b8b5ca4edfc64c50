import * as Inputs from "@observablehq/inputs";
import { effect, untracked } from "@preact/signals-core";
import { html } from "./html.ts";
import { flatten, type Content } from "./cells.ts";
import { attempt } from "./notify.ts";

/** What an input reads and writes: a signal, or a `field` of one. */
export interface State<T> {
  value: T;
}

/** Keeps an input and a signal equal, whichever changes. */
function bind<T>(input: Inputs.Input<T>, state: State<T>, className: string): HTMLFormElement {
  input.classList.add("control", className);
  input.addEventListener("input", () => (state.value = input.value));
  effect(() => {
    if (input.value !== state.value) input.value = state.value;
  });
  return input;
}

interface SliderOptions {
  /** With its unit: "Angle (°)". */
  readonly label: string;
  readonly min: number;
  readonly max: number;
  readonly step: number;
}

export function slider(state: State<number>, { label, min, max, step }: SliderOptions): HTMLFormElement {
  const input = Inputs.range([min, max], { label, step, value: untracked(() => state.value) });
  input.querySelector("[type=range]")?.setAttribute("aria-label", label);
  return bind(input, state, "slider");
}

/** `names` gives each option's text, in order. */
export function radio<T extends string>(
  state: State<T>,
  label: string,
  names: Record<T, string>,
): HTMLFormElement {
  const input = Inputs.radio(Object.keys(names) as T[], {
    label,
    value: untracked(() => state.value),
    format: (key) => names[key],
  });
  input.setAttribute("role", "radiogroup");
  input.setAttribute("aria-label", label);
  return bind(input, state, "choice");
}

export function select<T extends string>(
  state: State<T>,
  label: string,
  names: Record<T, string>,
): HTMLFormElement {
  const input = Inputs.select(Object.keys(names) as T[], {
    label,
    value: untracked(() => state.value),
    format: (key) => names[key],
  });
  return bind(input, state, "menu");
}

export function checkbox(state: State<boolean>, label: string): Element {
  const box = html<HTMLInputElement>`<input type="checkbox" oninput=${() => (state.value = box.checked)} />`;
  effect(() => void (box.checked = state.value));
  return html`<label class="control check">${box}${label}</label>`;
}

/** One field of a saved object, for an input of its own. */
export function field<T extends object, Key extends keyof T>(whole: State<T>, key: Key): State<T[Key]> {
  return {
    get value() {
      return whole.value[key];
    },
    set value(value) {
      whole.value = { ...whole.value, [key]: value };
    },
  };
}

interface ButtonOptions {
  readonly look?: "primary" | "quiet";
  /** Fixed, or a function of signals. */
  readonly disabled?: boolean | (() => boolean);
  /** The accessible name, where the label alone is ambiguous: "Remove mat.csv". */
  readonly name?: string;
}

/** A failure of the action is shown to the user. */
export function button(label: string, action: () => unknown, options: ButtonOptions = {}): HTMLButtonElement {
  const { look, disabled = false, name } = options;
  const element = html<HTMLButtonElement>`<button
    type="button"
    class=${look}
    aria-label=${name}
    data-focus=${name ?? label}
    onclick=${() => void attempt(action)}
  >
    ${label}
  </button>`;
  if (typeof disabled === "boolean") element.disabled = disabled;
  else effect(() => void (element.disabled = disabled()));
  return element;
}

export function buttons(...content: readonly Content[]): Element {
  return html`<div class="buttons">${flatten(content)}</div>`;
}

/** A panel of inputs, in as many columns as fit. */
export function controls(...content: readonly Content[]): Element {
  return html`<div class="controls">${flatten(content)}</div>`;
}
