import type { Constants } from "../constants.ts";
import type { Contact } from "./contact.ts";
import type { Pair } from "./pair.ts";
import { TOUCH } from "./resolution.ts";
import type { Rolling } from "./rolling.ts";

/** What a sweep leaves unsolved, the next step takes up, because it starts from this one's forces. */
const USUAL_SWEEPS = 24;
/** A pile with little or no force to start from would sag and spring back, or slip, if it were left unsolved. */
const COLD_SWEEPS = 200;
const MOST_SWEEPS = 400;
/** Those counts serve winks whose masses differ by up to this factor, as real ones do. */
const USUAL_MASS_RATIO = 2;

/** A light wink under a heavy one passes on only a little of the load in each sweep, so needs more of them. */
export function mostSweeps({ largeMass, smallMass }: Constants, cold: boolean): number {
  const ratio = Math.max(largeMass / smallMass, smallMass / largeMass);
  const sweeps = Math.ceil(USUAL_SWEEPS * Math.max(1, (ratio / USUAL_MASS_RATIO) ** 2));
  return Math.min(MOST_SWEEPS, Math.max(sweeps, cold ? COLD_SWEEPS : 0));
}

/** Projected Gauss–Seidel: sweeps the contacts until none changes a velocity by more than `tolerance`. */
export function relaxAll(
  contacts: readonly Contact[],
  rollers: readonly Rolling[],
  tolerance: number,
  sweeps: number,
): void {
  for (let sweep = 0; sweep < sweeps; sweep++) {
    let change = 0;
    for (const roller of rollers) change = Math.max(change, roller.relax());
    for (const contact of contacts) change = Math.max(change, contact.relax());
    if (change < tolerance) return;
  }
}

/**
 * Reversing one closing speed does no work, but with friction (Kane's paradox) or other points it can. If a
 * step will reverse any, this marks and returns the contacts that must do no work: the hard ones, which are
 * the first `hardCount`, and those that reverse on the felt.
 */
export function watchWork(contacts: readonly Contact[], hardCount: number): Contact[] | null {
  if (!contacts.some(isReversing)) return null;
  const watched = contacts.filter((contact, index) => index < hardCount || contact.reversing);
  for (const contact of watched) contact.markStart();
  return watched;
}

function isReversing(contact: Contact): boolean {
  return contact.reversing;
}

/**
 * Impulses p do the work p·(v₀ + v₁)/2, and taking back the share u of them removes u·p·v₁ − u²·pWp/2.
 * Takes back what cancels any positive work, or else what removes most.
 */
export function cancelWork(watched: readonly Contact[]): void {
  const dotVelocity = (): number => watched.reduce((sum, contact) => sum + contact.dotVelocity(), 0);
  const after = dotVelocity();
  const work = watched.reduce((sum, contact) => sum + contact.dotStartVelocity(), after) / 2;
  if (work <= 0 || after <= 0) return;
  for (const contact of watched) contact.rebound(-1);
  const response = after - dotVelocity();
  const root = Math.sqrt(Math.max(0, after * after - 2 * response * work));
  const share = response > 0 ? Math.min(1, (after - root) / response) : 0;
  for (const contact of watched) contact.rebound(1 - share);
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
