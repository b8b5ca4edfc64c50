import { computed, effect, signal, type ReadonlySignal } from "@preact/signals-core";
import { html } from "./html.ts";
import { button } from "./inputs.ts";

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
  const jump = (): void => {
    turnTo((Math.round(number.valueAsNumber) || 1) - 1);
    number.valueAsNumber = page.value + 1;
  };
  const number: HTMLInputElement = html<HTMLInputElement>`<input
    type="number"
    min="1"
    aria-label="Page of ${things}"
    onchange=${jump}
  />`;
  const total = html`<span></span>`;
  const element = html`<span class="pager small">
    ${step("‹", "Previous", -1)} Page ${number}${total}${step("›", "Next", 1)}
  </span>`;
  effect(() => {
    element.hidden = count() <= 1;
    number.max = String(count());
    number.valueAsNumber = page.value + 1;
    total.textContent = `of ${count()}`;
  });
  return { page, element, turnTo };
}
