import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** What the synthetic sheets in `fixtures/` were drawn from, by a separate program. None of it was measured. */
export const TRUTHS = {
  squopOffset: 0.35e-3,
  potOffset: 2.3e-3,
  feltStiffness: 90e6,
  energyReturn: 0.55,
  matRestitution: 0.38,
  matFriction: 0.42,
} as const;

export function fixturePath(name: string): string {
  return fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
}

export function fixtureBytes(name: string): Uint8Array {
  return readFileSync(fixturePath(name));
}
