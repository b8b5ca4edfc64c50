import { computed, effect } from "@preact/signals-core";
import { displayUnitOf } from "../../calibration/display.ts";
import { CONSTANT_SPECS, type ConstantName } from "../../engine/constants.ts";
import { html } from "./html.ts";

/** A constant's value, typed in the unit that people read. One outside its bounds is refused in place. */
export function constantInput(
  name: ConstantName,
  label: string,
  value: () => number,
  onChange: (value: number) => void,
): HTMLElement {
  const { size, symbol } = displayUnitOf(name);
  const shown = (inSi: number): string => String(Number((inSi / size).toPrecision(5)));
  const [low, high] = CONSTANT_SPECS[name].bounds;
  const commit = (): void => {
    // Clamped, because a bound typed in millimetres can land a rounding error outside itself.
    if (input.reportValidity()) onChange(Math.min(Math.max(input.valueAsNumber * size, low), high));
  };
  const input = html<HTMLInputElement>`<input
    type="number"
    required
    step="any"
    min=${shown(low)}
    max=${shown(high)}
    aria-label=${symbol === "" ? label : `${label} (${symbol})`}
    onchange=${commit}
  />`;
  const text = computed(() => shown(value()));
  effect(() => void (input.value = text.value));
  return html`<span class="constant-input">${input} ${symbol}</span>`;
}
