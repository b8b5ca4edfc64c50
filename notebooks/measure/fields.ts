import { computed, effect } from "@preact/signals-core";
import { html } from "../../workbench/shell/html.ts";
import type { State } from "../../workbench/shell/inputs.ts";

// Inputs that may be left unsaid, so that the track speaks for itself.

export function optionalNumber(
  state: State<number | undefined>,
  label: string,
  least: number,
  placeholder = "from the file",
): HTMLElement {
  const commit = (): void => {
    if (input.reportValidity()) state.value = input.value === "" ? undefined : input.valueAsNumber;
  };
  const input = html<HTMLInputElement>`<input
    type="number"
    step="any"
    min=${least}
    max="1e9"
    placeholder=${placeholder}
    onchange=${commit}
  />`;
  const text = computed(() => (state.value === undefined ? "" : String(Number(state.value.toPrecision(8)))));
  effect(() => void (input.value = text.value));
  return html`<label class="control optional"><span>${label}</span>${input}</label>`;
}

type Options<T> = readonly (readonly [value: T, text: string])[];

export function optionalMenu<T>(
  state: State<T | undefined>,
  label: string,
  options: () => Options<T>,
  unsaid = "Automatic",
): HTMLElement {
  const all = computed((): Options<T | undefined> => [[undefined, unsaid], ...options()]);
  const menu = html<HTMLSelectElement>`<select
    aria-label=${label}
    onchange=${() => (state.value = all.value[menu.selectedIndex]?.[0])}
  ></select>`;
  effect(() => {
    menu.replaceChildren(
      ...all.value.map(([value, text]) => new Option(text, text, false, value === state.value)),
    );
  });
  return html`<label class="control optional"><span>${label}</span>${menu}</label>`;
}
