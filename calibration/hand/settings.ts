/** Simulated shots are costly, so rows of nearly one distance and style share them, and they are kept for the next fit. */
import { isOfHand, type Constants } from "../../engine/constants.ts";
import { DEGREE } from "../../engine/units.ts";
import type { Approach } from "../kinds/stop.ts";

/** Chances change fastest close to the pot. Each grid passes through `NEAR`. */
const GRID = { near: 1.05, far: 1.15 };
const NEAR = 0.1;
const ELEVATION_STEP = 2.5 * DEGREE;

/** Rows that round to one setting share their simulated shots, so that a tape's odd millimetres cost nothing. */
export function settingOf<Given extends Approach>(given: Given): Given {
  const { distance, wink = "large", tilt, elevation } = given;
  const ratio = distance < NEAR ? GRID.near : GRID.far;
  return {
    ...given,
    distance: NEAR * ratio ** Math.round(Math.log(distance / NEAR) / Math.log(ratio)),
    wink,
    tilt: tilt && Math.round(10 * tilt) / 10,
    elevation: elevation && Math.max(1, Math.round(elevation / ELEVATION_STEP)) * ELEVATION_STEP,
  };
}

export function keyOf(setting: Approach & { readonly target?: string }): string {
  const { target, distance, wink, tilt, elevation } = setting;
  return [target, distance, wink, tilt, elevation].join();
}

/** A page asks again at every tap and every edit, and a setting takes some tens of kilobytes. */
const MOST_KEPT = 100;
const kept = new Map<string, unknown>();

/** Remembers what was simulated for a setting on one mat. The hand is no part of that. */
export function remembered<T>(constants: Constants, setting: object, simulate: () => T): T {
  const mat = Object.entries(constants).filter(([name]) => !isOfHand(name));
  // A law of the user's own is a function, which no key can describe.
  if (mat.some(([, value]) => typeof value === "object")) return simulate();
  const key = JSON.stringify([setting, mat]);
  const found = kept.has(key) ? (kept.get(key) as T) : simulate();
  kept.delete(key);
  kept.set(key, found);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value!);
  return found;
}
