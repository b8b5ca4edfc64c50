import { resolve } from "node:path";
import { compareProfiles } from "../../calibration/profile/compare.ts";
import type { Profile } from "../../calibration/profile/profile.ts";
import { defaultProfileFile } from "../store/locations.ts";
import { NO_FILE, readProfile, type StoredProfile } from "../store/profile-store.ts";
import type { CommonOptions } from "./options.ts";
import { formatTable, notice } from "./output.ts";

export function profileFile(options: CommonOptions): string {
  return options.profile === undefined ? defaultProfileFile() : resolve(options.profile);
}

/** Says so when the file is missing, since a mistyped name would otherwise pass for a calibrated mat. */
export function loadProfile(options: CommonOptions): StoredProfile {
  const stored = readProfile(profileFile(options));
  if (stored.revision === NO_FILE) notice(`${stored.file} does not exist yet: starting from the priors.`);
  return stored;
}

/** Old against new, for the constants that differ. */
export function formatChanges(before: Profile, after: Profile): string {
  const rows = compareProfiles(before, after).filter((row) => row.changed);
  if (rows.length === 0) return "No constant changed.";
  return formatTable(
    ["Constant", "Old", "New", "Change", "Label"],
    rows.map((row) => [
      row.title,
      row.before,
      row.after,
      row.shift,
      [...new Set([row.labelBefore, row.labelAfter])].filter(Boolean).join(" → "),
    ]),
  );
}
