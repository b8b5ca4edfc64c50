import { computed } from "@preact/signals-core";
import { z } from "zod";
import { serialiseProfile } from "../../calibration/profile/parse.ts";
import { priorProfile, type Profile } from "../../calibration/profile/profile.ts";
import { PROFILE_SCHEMA } from "../../calibration/profile/schema.ts";
import { savedSignal } from "./storage.ts";
import { unusedName } from "./unused-name.ts";

/** Profiles kept in this browser, beside the active one. Their names are unique. */
export const savedProfiles = savedSignal("profiles", "your saved profiles", z.array(PROFILE_SCHEMA), []);

export const PRIORS = priorProfile();

/** What the active profile can be switched to or compared with. */
export const otherProfiles = computed(() => [...savedProfiles.value, PRIORS]);

/** Whether two profiles hold the same, whatever they are called. */
export function sameContents(first: Profile, second: Profile): boolean {
  const contents = (profile: Profile): string =>
    serialiseProfile(PROFILE_SCHEMA.parse({ ...profile, name: "" }));
  return contents(first) === contents(second);
}

/** Never replaces another: a name that is taken gets a number. Gives the copy as it was saved. */
export function saveProfile(profile: Profile): Profile {
  const taken = otherProfiles.value.map(({ name }) => name);
  const name = unusedName(profile.name, taken, (number) => `${profile.name.slice(0, 240)} ${number}`);
  const copy = { ...profile, name };
  savedProfiles.value = [...savedProfiles.value, copy];
  return copy;
}
