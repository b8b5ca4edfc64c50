/** Choosing among a profile's offsets, by squidger and by size of wink. */
import type { Constants } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { listOf } from "../../engine/words.ts";
import { quote } from "../text/problems.ts";
import { constantsOf, covarianceAmong, type OffsetSet, type Profile } from "./profile.ts";

/** What a shot is played with. Without a squidger, it is the one behind the profile's own offsets. */
export interface Choice {
  readonly squidger?: string | null | undefined;
  readonly wink?: WinkSize | undefined;
}

/** Names that differ only in letter case or spacing are one name: of a squidger, a group or a column. */
export function nameKey(name: string): string {
  return name
    .normalize()
    .replace(/[\s\p{Cf}]/gu, "")
    .toLowerCase();
}

export function isSameChoice(first: Choice, second: Choice): boolean {
  return nameKey(first.squidger ?? "") === nameKey(second.squidger ?? "") && first.wink === second.wink;
}

export function squidgerNames({ offsets = [] }: Profile): string[] {
  const names = offsets.flatMap(({ squidger }) => squidger ?? []);
  return [...new Map(names.map((name) => [nameKey(name), name])).values()];
}

/** The name as the profile spells it, or null if it has no such squidger. */
export function findSquidger(profile: Profile, name: string): string | null {
  return squidgerNames(profile).find((known) => nameKey(known) === nameKey(name)) ?? null;
}

const NAMES_SHOWN = 12;

/** The same, but a name that the profile lacks is refused. */
export function requireSquidger(profile: Profile, name: string): string {
  const found = findSquidger(profile, name);
  if (found !== null) return found;
  const names = squidgerNames(profile).map((known) => quote(known));
  throw new InputError(
    `The profile has no squidger named ${quote(name)}. ` +
      (names.length > 0
        ? `It has ${listOf(names, NAMES_SHOWN)}.`
        : "To name some, give your sheet a squidger column, fit it by squidger, and write the result."),
  );
}

/**
 * The profile with the chosen offsets as its own. Each is taken from the first that has it: this squidger with this
 * size, this squidger, this size, the profile. Their errors are taken as independent of the other constants'.
 */
export function profileFor(profile: Profile, { squidger, wink }: Choice): Profile {
  if (squidger) requireSquidger(profile, squidger);
  const { offsets = [], ...own } = profile;
  const chosen: OffsetSet["constants"] = Object.assign(
    {},
    ...[{ wink }, ...(squidger ? [{ squidger }, { squidger, wink }] : [])].map(
      (choice) => offsets.find((set) => isSameChoice(set, choice))?.constants,
    ),
  );
  return {
    ...own,
    constants: { ...profile.constants, ...chosen },
    covariance: covarianceAmong(profile.covariance, (name) => !(name in chosen)),
  };
}

/** A profile with no sets has no key for them. */
export function withOffsets({ offsets: _earlier, ...profile }: Profile, sets: readonly OffsetSet[]): Profile {
  const offsets = sets.filter(({ constants }) => Object.keys(constants).length > 0);
  return offsets.length === 0 ? profile : { ...profile, offsets };
}

export function constantsFor(profile: Profile, choice: Choice): Constants {
  return constantsOf(profileFor(profile, choice));
}

/** "Squidger “Blue”, small winks". */
export function titleOfChoice({ squidger, wink }: Choice): string {
  if (!squidger) return wink === "small" ? "Small winks" : "Large winks";
  return `Squidger “${squidger}”${wink ? `, ${wink} winks` : ""}`;
}
