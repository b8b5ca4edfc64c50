import { computed, effect, signal, type ReadonlySignal } from "@preact/signals-core";
import { live } from "./cells.ts";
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
  const element = html`<span class="pager">
    ${step("‹", "Previous", -1)}<span class="small"
      >${live(() => `Page ${page.value + 1} of ${count()}`)}</span
    >${step("›", "Next", 1)}
  </span>`;
  effect(() => void (element.hidden = count() <= 1));
  return { page, element, turnTo };
}
