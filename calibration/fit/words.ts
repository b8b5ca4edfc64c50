import type { Quantity } from "../sheet/row.ts";

/** "flightTime" is "flight time". */
export function wordsFor(quantity: Quantity): string {
  return quantity.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}
