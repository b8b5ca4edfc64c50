import * as Inputs from "@observablehq/inputs";
import { computed, effect, signal, type ReadonlySignal } from "@preact/signals-core";
import { displayUnitOf } from "../../calibration/display.ts";
import { CONSTANT_SPECS, type ConstantName } from "../../engine/constants.ts";
import { html, type Content } from "../../reports/html.ts";
import { live } from "./cells.ts";
import { attempt, clearOutcomes } from "./notify.ts";

/** What an input reads and writes: a signal, a `field` of one, or a value that is `given`. */
export interface State<T> {
  value: T;
}

/** A state that is read by one function and written by another. A failure to write is shown to the user. */
export function linked<T>(read: () => T, write: (value: T) => unknown): State<T> {
  return {
    get value() {
      return read();
    },
    set value(value) {
      void attempt(() => write(value));
    },
  };
}

/** For an input that `live` rebuilds: it follows no signal, so nothing outlives it. */
export function given<T>(value: T, onChange: (value: T) => unknown): State<T> {
  return linked(
    () => value,
    (next) => onChange((value = next)),
  );
}

/** One field of a saved object, for an input of its own. */
export function field<T extends object, Key extends keyof T>(whole: State<T>, key: Key): State<T[Key]> {
  return linked(
    () => whole.value[key],
    (value) => (whole.value = { ...whole.value, [key]: value }),
  );
}

/** The box whose text has been typed and not yet entered. Leaving it enters it. */
export const typingIn = signal<HTMLInputElement | null>(null);
addEventListener(
  "input",
  ({ target }) => {
    if (target instanceof HTMLInputElement && ["text", "number"].includes(target.type))
      typingIn.value = target;
  },
  true,
);
addEventListener("change", () => (typingIn.value = null), true);
addEventListener("focusout", () => (typingIn.value = null));

/** A change from another tab must not wipe out what is being typed here. Says whether the box now shows the text. */
function showUnlessTyping(box: HTMLInputElement, text: string): boolean {
  if (box.value === text) return true;
  if (typingIn.peek() === box) return false;
  box.value = text;
  return true;
}

/** `name` is the accessible name, and the key by which `live` keeps the focus. */
function styled(form: HTMLFormElement, look: string, name: string): HTMLFormElement {
  form.classList.add("control", look);
  for (const input of form.querySelectorAll<HTMLInputElement>("input, select")) {
    if (input.type !== "radio") input.setAttribute("aria-label", name);
    input.dataset.focus = `${name} ${input.type === "radio" ? input.value : input.type}`;
  }
  return form;
}

interface NumberOptions {
  /** With its unit: "Angle (°)". */
  readonly label: string;
  readonly min?: number;
  readonly max?: number;
  readonly integer?: boolean;
}

const printed = (value: number | undefined): string =>
  value === undefined ? "" : String(Number(value.toPrecision(12)));

/** Null for a number that can be taken. */
function whyRefused(
  value: number,
  { min = -Infinity, max = Infinity, integer }: NumberOptions,
): string | null {
  if (Number.isFinite(value) && value >= min && value <= max && (!integer || Number.isInteger(value)))
    return null;
  const [hasMin, hasMax] = [Number.isFinite(min), Number.isFinite(max)];
  const limits =
    hasMin && hasMax
      ? ` from ${min} to ${max}`
      : hasMin
        ? ` of ${min} or more`
        : hasMax
          ? ` of ${max} or less`
          : "";
  return `Enter a ${integer ? "whole " : ""}number${limits}.`;
}

let reasonCount = 0;

/** The form's number box, and a way to say beside it why its text is refused. */
function numberBox(form: HTMLFormElement): [HTMLInputElement, (reason: string | null) => void] {
  const box = form.querySelector<HTMLInputElement>("[type=number]")!;
  const note = html`<p class="refusal" id="refusal-${++reasonCount}" role="alert" hidden></p>`;
  form.append(note);
  form.noValidate = true;
  box.setAttribute("aria-describedby", note.id);
  const explain = (reason: string | null): void => {
    note.textContent = reason;
    note.hidden = reason === null;
    box.ariaInvalid = String(reason !== null);
  };
  return [box, explain];
}

type SliderOptions = NumberOptions & { readonly min: number; readonly max: number; readonly step: number };

/** `step` is the thumb's and the arrow keys'. Any number in range may be typed. */
export function slider(state: State<number>, options: SliderOptions): HTMLFormElement {
  const { label, min, max, step } = options;
  // Given a transform, Observable no longer rounds typed numbers to the thumb's step.
  const same = (value: number): number => value;
  const form = styled(Inputs.range([min, max], { label, transform: same, invert: same }), "slider", label);
  const thumb = form.querySelector<HTMLInputElement>("[type=range]")!;
  const [box, explain] = numberBox(form);
  thumb.step = String(step);

  // Typing 150 passes through 15. If 150 is refused, the value goes back to what it was before the typing.
  let beforeTyping = NaN;
  let typing = false;
  box.addEventListener("input", () => {
    const reason = whyRefused(box.valueAsNumber, options);
    typing = true;
    state.value = thumb.valueAsNumber = reason === null ? box.valueAsNumber : beforeTyping;
    typing = false;
    explain(reason && `${reason} Still using ${printed(beforeTyping)}.`);
  });
  box.addEventListener("change", () => (beforeTyping = state.value));
  thumb.addEventListener("input", () => {
    explain(null);
    state.value = beforeTyping = thumb.valueAsNumber;
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    thumb.stepUp(event.key === "ArrowUp" ? 1 : -1);
    thumb.dispatchEvent(new Event("input", { bubbles: true }));
  });
  const current = computed(() => state.value);
  effect(() => {
    const { value } = current;
    if (typing) return;
    thumb.valueAsNumber = beforeTyping = value;
    box.value = printed(value);
    explain(null);
  });
  return form;
}

interface NumberInputOptions extends NumberOptions {
  /** Lets the box be emptied, which gives undefined, and says what that means: "from the file". */
  readonly placeholder?: string;
  /** For a table's cell, whose row is the label: what to show after the box instead. */
  readonly unit?: string;
}

/** A number that is taken on Enter, or on leaving the box. */
export function numberInput(
  state: State<number>,
  options: NumberInputOptions & { placeholder?: never },
): HTMLFormElement;
export function numberInput(
  state: State<number | undefined>,
  options: NumberInputOptions & { placeholder: string },
): HTMLFormElement;
export function numberInput(state: State<number | undefined>, options: NumberInputOptions): HTMLFormElement {
  const { label, min = -Infinity, max = Infinity, placeholder, unit } = options;
  const input = Inputs.number([min, max], { label: unit === undefined ? label : undefined, placeholder });
  const form = styled(input, unit === undefined ? "typed" : "inline", label);
  const [box, explain] = numberBox(form);
  box.required = placeholder === undefined;
  if (unit) box.after(` ${unit}`);
  box.addEventListener("change", () => {
    const emptied = !box.required && box.value === "" && !box.validity.badInput;
    const reason = emptied ? null : whyRefused(box.valueAsNumber, options);
    explain(reason);
    if (reason === null) state.value = emptied ? undefined : box.valueAsNumber;
  });
  const text = computed(() => printed(state.value));
  effect(() => {
    if (showUnlessTyping(box, text.value)) explain(null);
  });
  return form;
}

/** A constant's value in SI, typed in the unit that people read. */
export function constantInput(state: State<number>, name: ConstantName, label: string): HTMLFormElement {
  const { size, symbol } = displayUnitOf(name);
  const shown = (inSi: number): number => Number((inSi / size).toPrecision(5));
  const [low, high] = CONSTANT_SPECS[name].bounds;
  const typed = linked(
    () => shown(state.value),
    // A bound typed in millimetres can land a rounding error outside itself.
    (value) => (state.value = Math.min(Math.max(value * size, low), high)),
  );
  const withUnit = symbol === "" ? label : `${label} (${symbol})`;
  return numberInput(typed, { label: withUnit, min: shown(low), max: shown(high), unit: symbol });
}

/** A name or a date, taken on Enter or on leaving the box. */
export function textInput(
  state: State<string>,
  label: string,
  type: "text" | "date" = "text",
): HTMLFormElement {
  const form = styled(Inputs.text({ label, type }), "typed", label);
  const box = form.querySelector("input")!;
  // A date counts as changed at every digit of its year.
  if (type === "date") [box.min, box.max] = ["1900-01-01", "9999-12-31"];
  box.addEventListener("change", () => box.validity.valid && (state.value = box.value));
  const text = computed(() => state.value);
  effect(() => void showUnlessTyping(box, text.value));
  return form;
}

type Choice<T> = readonly [value: T, text: string];
/** Each value with its text, in order. Values that are strings may be the keys of an object. */
export type Choices<T> = readonly Choice<T>[] | Readonly<Record<T & string, string>>;

function chooser<T>(
  make: typeof Inputs.select,
  state: State<T>,
  label: string | Node,
  choices: Choices<T>,
): HTMLFormElement {
  const all = (Array.isArray(choices) ? choices : Object.entries(choices)) as readonly Choice<T>[];
  const input = make<Choice<T> | undefined>(all, { label, format: (choice) => choice![1] });
  input.addEventListener("input", () => input.value && (state.value = input.value[0]));
  effect(() => void (input.value = all.find(([value]) => value === state.value)));
  return input;
}

export function radio<T>(state: State<T>, label: string, choices: Choices<NoInfer<T>>): HTMLFormElement {
  const form = styled(chooser(Inputs.radio, state, label, choices), "choice", label);
  form.role = "radiogroup";
  form.ariaLabel = label;
  return form;
}

/** Choices given as a function follow the signals that it reads. `icon` stands before the label. */
export function select<T>(
  state: State<T>,
  label: string,
  choices: Choices<NoInfer<T>> | (() => Choices<NoInfer<T>>),
  icon: Content = null,
): HTMLElement {
  if (typeof choices !== "function")
    return styled(chooser(Inputs.select, state, html`<span>${icon}${label}</span>`, choices), "menu", label);
  const chosen = computed(() => state.value);
  const choose = (value: T): T => (state.value = value);
  return live(() => select(given(chosen.value, choose), label, choices(), icon));
}

/** `name` is the accessible name, where the label alone is ambiguous: "Fix the stiffness". */
export function checkbox(state: State<boolean>, label: string, name = label): HTMLFormElement {
  const input = Inputs.toggle({ label });
  input.addEventListener("input", () => (state.value = input.value));
  effect(() => void (input.value = state.value));
  return styled(input, "check", name);
}

interface ButtonOptions {
  readonly look?: "primary" | "quiet";
  /** Fixed, or a function of signals. */
  readonly disabled?: boolean | (() => boolean);
  /** The accessible name, where the label alone is ambiguous: "Remove mat.csv". */
  readonly name?: string;
}

/** Pressing a button enters what was being typed. If that moves the button, the click must still reach it. */
function holdClick({ currentTarget, pointerId }: PointerEvent): void {
  if (typingIn.peek() !== null) (currentTarget as Element).setPointerCapture(pointerId);
}

/** A failure of the action is shown to the user. */
export function button(label: string, action: () => unknown, options: ButtonOptions = {}): HTMLButtonElement {
  const { look, disabled = false, name } = options;
  const element = html<HTMLButtonElement>`<button
    type="button"
    class=${look}
    aria-label=${name}
    data-focus=${name ?? label}
    onclick=${() => (clearOutcomes(), void attempt(action))}
    onpointerdown=${holdClick}
  >
    ${label}
  </button>`;
  if (typeof disabled === "boolean") element.disabled = disabled;
  else effect(() => void (element.disabled = disabled()));
  return element;
}

export function buttons(...content: readonly Content[]): Element {
  return html`<div class="buttons">${content}</div>`;
}

/** A panel of inputs, in as many columns as fit. */
export function controls(...content: readonly Content[]): Element {
  return html`<div class="controls">${content}</div>`;
}

interface Pager {
  /** Counted from 0, and always within the count. */
  readonly page: ReadonlySignal<number>;
  /** Hidden when there is only one page. */
  readonly element: Element;
  turnTo(page: number): void;
}

export function pager(count: () => number, things: string): Pager {
  const asked = signal(0);
  const page = computed(() => Math.max(0, Math.min(asked.value, count() - 1)));
  const turnTo = (next: number): void => void (asked.value = next);
  // It wraps round, so that the last page is one step from the first.
  const step = (label: string, name: string, by: number): Element =>
    button(label, () => turnTo((page.value + by + count()) % count()), { name: `${name} ${things}` });
  const box = live(() =>
    numberInput(
      given(page.value + 1, (number) => turnTo(number - 1)),
      { label: `Page of ${things}`, min: 1, max: count(), integer: true, unit: `of ${count()}` },
    ),
  );
  const element = html`<span class="pager small">
    ${step("‹", "Previous", -1)} Page ${box}${step("›", "Next", 1)}
  </span>`;
  effect(() => void (element.hidden = count() <= 1));
  return { page, element, turnTo };
}
