import { html } from "../../workbench/shell/html.ts";
import type { Content } from "../../workbench/shell/cells.ts";

/** For forms that are rebuilt by `live`: they hold no effect, and keep the focus by their label. */
export function menu<Value>(
  label: string,
  options: readonly (readonly [Value, string])[],
  chosen: Value,
  onChoose: (value: Value) => unknown,
  decoration: Content = null,
): Element {
  const list: HTMLSelectElement = html<HTMLSelectElement>`<select
    aria-label=${label}
    data-focus=${label}
    onchange=${() => onChoose(options[list.selectedIndex]![0])}
  >
    ${options.map(([value, text]) => html`<option selected=${value === chosen}>${text}</option>`)}
  </select>`;
  return html`<label class="control menu"><span>${decoration}${label}</span>${list}</label>`;
}

export function entriesOf<Key extends string>(names: Record<Key, string>): [Key, string][] {
  return Object.entries(names) as [Key, string][];
}

interface Range {
  readonly min: number;
  readonly max: number;
  readonly step?: number | "any";
}

/** Only a valid number is passed on. The browser says what is wrong with any other. */
export function numberField(
  label: string,
  value: number,
  { min, max, step = 1 }: Range,
  onEnter: (value: number) => unknown,
): Element {
  const input: HTMLInputElement = html<HTMLInputElement>`<input
    type="number"
    required
    min=${min}
    max=${max}
    step=${step}
    value=${String(value)}
    data-focus=${label}
    onchange=${() => input.reportValidity() && onEnter(input.valueAsNumber)}
  />`;
  return html`<label class="control"><span>${label}</span>${input}</label>`;
}
