import type { Contact } from "./contact.ts";
import type { Pair } from "./pair.ts";
import { TOUCH } from "./resolution.ts";
import type { Rolling } from "./rolling.ts";

/** What a sweep leaves unsolved, the next step takes up, because it starts from this one's forces. */
export const USUAL_SWEEPS = 24;
/** A pile that has just woken has no forces to start from, and would slip if they were left unsolved. */
export const WAKING_SWEEPS = 200;

/** Projected Gauss–Seidel: sweeps the contacts until none changes a velocity by more than `tolerance`. */
export function relaxAll(
  contacts: readonly Contact[],
  rollers: readonly Rolling[],
  tolerance: number,
  mostSweeps: number,
): void {
  for (let sweep = 0; sweep < mostSweeps; sweep++) {
    let change = 0;
    for (const roller of rollers) change = Math.max(change, roller.relax());
    for (const contact of contacts) change = Math.max(change, contact.relax());
    if (change < tolerance) return;
  }
}

const NO_ROLLERS: readonly Rolling[] = [];

/**
 * An impact between hard surfaces, which is over before the felt can answer. First find the impulses p
 * that stop all the touching points together, then apply e·p more. With s·p applied, the energy has changed
 * by s·p·v₀ + s²·pWp/2. Stopping does no positive work, so p·v₀ ≤ −pWp, and no s up to 2 can gain energy.
 */
export function strike(pairs: readonly Pair[], restitution: number, tolerance: number): void {
  const touching: Contact[] = [];
  for (const pair of pairs) {
    for (let index = 0; index < pair.count; index++) {
      const contact = pair.contacts[index]!;
      if (contact.gap >= TOUCH) continue;
      contact.allowed = 0;
      contact.prepare();
      contact.start(0);
      touching.push(contact);
    }
  }
  relaxAll(touching, NO_ROLLERS, tolerance, USUAL_SWEEPS);
  for (const contact of touching) contact.rebound(restitution);
}
