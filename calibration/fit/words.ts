import type { Quantity } from "../sheet/row.ts";

/** "flightTime" is "flight time". */
export function wordsFor(quantity: Quantity): string {
  return quantity.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/** "a, b and c". */
export function listInWords(items: readonly string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}
