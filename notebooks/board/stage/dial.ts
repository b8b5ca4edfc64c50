import { effect } from "@preact/signals-core";
import { html } from "../../../workbench/shell/html.ts";
import type { State } from "../../../workbench/shell/inputs.ts";

interface DialOptions {
  readonly label: string;
  readonly unit: string;
  readonly decimals: number;
  readonly limits: () => readonly [least: number, most: number];
  /** For fine adjustment: the slider spans only this far either side of a value that was set elsewhere. */
  readonly reach?: (value: number) => number;
  readonly disabled: () => boolean;
}

/** A one-line slider with a field for its number. */
export function dial(
  state: State<number>,
  { label, unit, decimals, limits, reach, disabled }: DialOptions,
): Element {
  const name = unit === "" ? label : `${label} (${unit})`;
  const step = 10 ** -decimals;
  const rounded = (value: number): number => Number(value.toFixed(decimals));
  const slider = html<HTMLInputElement>`<input
    type="range"
    aria-label=${name}
    step=${reach ? "any" : step}
  />`;
  const field = html<HTMLInputElement>`<input type="number" aria-label=${name} step=${step} required />`;
  let source: HTMLInputElement | null = null;

  function centreSlider(): void {
    const [least, most] = limits();
    const span = reach?.(state.value) ?? Infinity;
    slider.min = String(Math.max(least, state.value - span));
    slider.max = String(Math.min(most, state.value + span));
    slider.value = String(state.value);
  }

  function take(input: HTMLInputElement): void {
    const [least, most] = limits();
    if (!(input.valueAsNumber >= least && input.valueAsNumber <= most)) return;
    source = input;
    state.value = input.valueAsNumber;
    source = null;
  }

  effect(() => {
    const { value } = state;
    [field.min, field.max] = limits().map((limit) => String(rounded(limit))) as [string, string];
    slider.ariaValueText = `${rounded(value)} ${unit}`;
    if (source !== field) field.value = disabled() ? "" : value.toFixed(decimals);
    if (source !== slider) centreSlider();
  });
  effect(() => void (slider.disabled = field.disabled = disabled()));
  slider.addEventListener("input", () => take(slider));
  field.addEventListener("input", () => take(field));
  // A slider let go at its end moves on, and a field left holding nonsense shows the true value again.
  slider.addEventListener("change", () => {
    const gaps = [slider.min, slider.max].map((end) => Math.abs(slider.valueAsNumber - Number(end)));
    if (Math.min(...gaps) < step) centreSlider();
  });
  field.addEventListener("blur", () => (field.value = state.value.toFixed(decimals)));
  return html`<div class="dial">
    <span aria-hidden="true">${label}</span>${slider}${field}<span aria-hidden="true">${unit}</span>
  </div>`;
}
