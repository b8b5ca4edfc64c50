import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename, extname } from "node:path";
import { MOST_PROFILE_BYTES, parseProfile, serialiseProfile } from "../../calibration/profile/parse.ts";
import { priorProfile, type Profile } from "../../calibration/profile/profile.ts";
import { InputError, isInputError } from "../../engine/input-error.ts";
import { errorCode, explainFault, followLinks, readUpTo, shownPath, writeAtomically } from "./files.ts";
import {
  allSteps,
  makeIgnoredFolder,
  fileStep,
  historyFolder,
  lastStep,
  tidyHistory,
  type Step,
} from "./history.ts";
import { withLock } from "./lock.ts";

export interface StoredProfile {
  readonly profile: Profile;
  /** Names the file's content. A write must quote the revision that it was made from. */
  readonly revision: string;
  readonly file: string;
  readonly canUndo: boolean;
}

/** The revision of a profile that does not exist yet. */
export const NO_FILE = "none";
const REVISION_DIGITS = 16;

/** The profile changed between reading it and writing it. */
export class StaleError extends InputError {}

function readBytes(file: string): Uint8Array | null {
  try {
    return readUpTo(file, MOST_PROFILE_BYTES);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return null;
    throw explainFault(error, "read", file);
  }
}

function revisionOf(content: Uint8Array | string | null): string {
  if (content === null) return NO_FILE;
  return createHash("sha256").update(content).digest("hex").slice(0, REVISION_DIGITS);
}

export function currentRevision(file: string): string {
  return revisionOf(readBytes(file));
}

function storedFrom(file: string, bytes: Uint8Array | null): StoredProfile {
  const revision = revisionOf(bytes);
  const step = lastStep(historyFolder(followLinks(file)), revision);
  try {
    const profile =
      bytes === null ? priorProfile(basename(file, extname(file))) : parseProfile(bytes, shownPath(file));
    return { profile, revision, file: shownPath(file), canUndo: step?.after === revision };
  } catch (error) {
    if (step === undefined || !isInputError(error)) throw error;
    throw new InputError(
      `${error.message}\nTo go back to before winkbench last wrote it, ${undoByHand(step)}.`,
    );
  }
}

function undoByHand(step: Step): string {
  return step.before === NO_FILE ? "delete it" : `copy ${shownPath(step.file)} over it`;
}

/** A file that does not exist gives the priors. A corrupt or newer one is refused. */
export function readProfile(file: string): StoredProfile {
  return storedFrom(file, readBytes(file));
}

/** Writing what the file already holds changes nothing, and adds no step to undo. */
export async function writeProfile(file: string, profile: Profile, revision: string): Promise<StoredProfile> {
  const text = serialiseProfile(profile);
  parseProfile(text, "The new profile");
  return change(file, revision, (bytes, history) => {
    if (revisionOf(text) === revision) return;
    fileStep(history, bytes, revision, revisionOf(text));
    writeAtomically(file, text, history);
  });
}

/** Restores the bytes that the last write replaced, or removes the file if that write created it. */
export async function undoProfile(file: string, revision: string): Promise<StoredProfile> {
  // Asked first without the lock, so that a refusal leaves no history folder behind.
  requireRevision(file, revision);
  stepToUndo(file, revision);
  return change(file, revision, (_, history) => {
    const step = stepToUndo(file, revision);
    if (step.before === NO_FILE) fs.rmSync(followLinks(file));
    else writeAtomically(file, earlierBytes(step), history);
    fs.rmSync(step.file);
  });
}

/** The profiles that undoing would go back through, oldest first. */
export function earlierProfiles(file: string, revision: string): Profile[] {
  const profiles: Profile[] = [];
  for (const step of allSteps(historyFolder(followLinks(file))).reverse()) {
    if (step.after !== revision) break;
    try {
      profiles.unshift(storedFrom(file, step.before === NO_FILE ? null : earlierBytes(step)).profile);
    } catch (error) {
      if (isInputError(error)) break;
      throw error;
    }
    revision = step.before;
  }
  return profiles;
}

function stepToUndo(file: string, revision: string): Step {
  const step = lastStep(historyFolder(followLinks(file)), revision);
  if (step === undefined) throw new InputError(`There is nothing to undo in ${shownPath(file)}.`);
  if (step.after === revision) return step;
  throw new InputError(
    `${shownPath(file)} was changed by hand after winkbench last wrote it, and an undo would lose that change. ` +
      `To go back all the same, ${undoByHand(step)}.`,
  );
}

function earlierBytes(step: Step): Uint8Array {
  const bytes = readBytes(step.file);
  if (bytes !== null && revisionOf(bytes) === step.before) return bytes;
  throw new InputError(
    `Cannot undo: the earlier copy, ${shownPath(step.file)}, is damaged. Nothing was changed.`,
  );
}

/** Gives the file's bytes, if they are a readable profile of that revision. */
function requireRevision(file: string, revision: string): Uint8Array | null {
  const bytes = readBytes(file);
  if (storedFrom(file, bytes).revision === revision) return bytes;
  throw new StaleError(
    `${shownPath(file)} was changed by another page or command in the meantime. Nothing was written: try again.`,
  );
}

async function change(
  file: string,
  revision: string,
  apply: (bytes: Uint8Array | null, history: string) => void,
): Promise<StoredProfile> {
  try {
    requireRevision(file, revision);
    const history = historyFolder(followLinks(file));
    makeIgnoredFolder(history);
    return await withLock(history, () => {
      const bytes = requireRevision(file, revision);
      tidyHistory(history, revision);
      apply(bytes, history);
      return readProfile(file);
    });
  } catch (error) {
    throw explainFault(error, "write", file);
  }
}
