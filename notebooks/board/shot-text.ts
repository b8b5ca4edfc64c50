import { SHOT_NAMES, type ShotName } from "../../engine/rules/shot-names.ts";

/** These need no explaining. */
const PLAIN_NAMES: readonly ShotName[] = ["pot", "missed pot", "missed squop", "approach", "bring-in"];

/** What the game's log and the list of tries say after a shot's names. */
export function meaningsOf(names: readonly ShotName[]): string {
  return names
    .filter((name) => !PLAIN_NAMES.includes(name))
    .map((name) => SHOT_NAMES[name])
    .join(" ");
}
