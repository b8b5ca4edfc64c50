/** Studies as plain files: a folder for each, holding study.json, profile.json and a file for each sheet. */
import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename, extname, join } from "node:path";
import { serialiseProfile } from "../../calibration/profile/parse.ts";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { applyChecked, type Edit } from "../../calibration/study/edits.ts";
import { Conflict, withOutsideWrite } from "../../calibration/study/history.ts";
import {
  DEFAULT_STUDY,
  entryOf,
  type Receipt,
  type StoredStudy,
  type StudyEntry,
  type StudyStore,
} from "../../calibration/study/store.ts";
import {
  checkStudy,
  ID_SCHEMA,
  isSame,
  MOST_STUDY_BYTES,
  newStudy,
  studyJson,
  type Study,
} from "../../calibration/study/study.ts";
import { decodeText } from "../../calibration/text/decode.ts";
import { LIMITS, megabytes } from "../../calibration/text/limits.ts";
import { InputError, isInputError } from "../../engine/input-error.ts";
import { isStored } from "../../engine/stored-format.ts";
import { explainFault, makeFolders, readUpTo, shownPath, writeAtomically } from "./files.ts";
import { makeIgnoredFolder } from "./history.ts";
import { studiesFolder } from "./locations.ts";
import { withLock } from "./lock.ts";
import {
  currentRevision,
  earlierProfiles,
  readProfile,
  StaleError,
  undoProfile,
  writeProfile,
  type StoredProfile,
} from "./profile-store.ts";

export interface StudyFiles extends StudyStore {
  /** Cheap enough to poll. */
  revision(id: string): string;
}

interface Paths {
  readonly folder: string;
  readonly index: string;
  readonly sheets: string;
  readonly profile: string;
}

export class NoSuchStudy extends InputError {}

const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** `profileFile` is the default study's profile. */
export function studyFiles(profileFile: string): StudyFiles {
  const root = studiesFolder(profileFile);

  function pathsOf(id: string): Paths {
    if (!ID_SCHEMA.safeParse(id).success) throw new NoSuchStudy("There is no such study.");
    const folder = join(root, id);
    const profile = id === DEFAULT_STUDY ? profileFile : join(folder, "profile.json");
    return { folder, index: join(folder, "study.json"), sheets: join(folder, "sheets"), profile };
  }

  const exists = (id: string): boolean =>
    id === DEFAULT_STUDY || (ID_SCHEMA.safeParse(id).success && fs.existsSync(pathsOf(id).index));

  function existing(id: string): Paths {
    if (exists(id)) return pathsOf(id);
    throw new NoSuchStudy(`There is no such study in ${shownPath(root)}.`);
  }

  async function locked<T>({ folder }: Paths, work: () => Promise<T>): Promise<T> {
    try {
      makeIgnoredFolder(root);
      makeFolders(folder);
      return await withLock(folder, work);
    } catch (error) {
      throw explainFault(error, "write", folder);
    }
  }

  function entry(id: string): StudyEntry {
    try {
      return entryOf(id, read(pathsOf(id), { withSheets: false }).study);
    } catch (error) {
      if (!isInputError(error)) throw error;
      return { id, name: id, sheets: 0, profile: null };
    }
  }

  return {
    async list() {
      const others = fs.existsSync(root)
        ? fs.readdirSync(root).filter((id) => id !== DEFAULT_STUDY && exists(id))
        : [];
      return { place: root, studies: [DEFAULT_STUDY, ...others].map(entry) };
    },
    async load(id) {
      const { study, revision, profileFile, problem } = read(existing(id));
      return { study, revision, profileFile, problem };
    },
    async create(id, study) {
      const paths = pathsOf(id);
      await locked(paths, async () => {
        if (exists(id)) return;
        writeAtomically(paths.profile, serialiseProfile(study.profile));
        save(paths, study, null);
      });
    },
    async edit(id, edit) {
      const paths = existing(id);
      return locked(paths, () => change(paths, edit));
    },
    revision: (id) => revisionOf(existing(id)),
  };
}

/** By the files' sizes and times, so that it follows an editor as well as the pages. */
function revisionOf({ index, sheets, profile }: Paths, profileRevision?: string): string {
  try {
    const files = [
      index,
      ...(fs.existsSync(sheets) ? fs.readdirSync(sheets) : []).map((name) => join(sheets, name)),
    ];
    const stats = files.map((file) => fs.statSync(file, { bigint: true, throwIfNoEntry: false }));
    return shortHash(
      [
        profileRevision ?? currentRevision(profile),
        ...stats.map((each) => `${each?.ino} ${each?.size} ${each?.mtimeNs}`),
      ].join(),
    );
  } catch {
    // Reading the study gives the reason.
    return "unreadable";
  }
}

function readFile(file: string, limit: number): Uint8Array {
  try {
    return readUpTo(file, limit);
  } catch (error) {
    throw explainFault(error, "read", file);
  }
}

/** The profile's file has the last word. The copy in study.json shows whether a command or an editor has changed it. */
function read(paths: Paths, { withSheets = true } = {}): StoredStudy & { stored?: StoredProfile } {
  // Taken first, so that a change made during the reading shows as a later revision.
  const revision = revisionOf(paths);
  const saved = fs.existsSync(paths.index) ? readIndex(paths, withSheets) : null;
  const profileFile = shownPath(paths.profile);
  let stored: StoredProfile;
  try {
    stored = readProfile(paths.profile);
  } catch (error) {
    if (!isInputError(error)) throw error;
    const name = basename(paths.profile, extname(paths.profile));
    return {
      study: saved ?? newStudy(name, priorProfile(name)),
      revision,
      profileFile,
      problem: error.message,
    };
  }
  const profiles = [...(saved ? [] : earlierProfiles(paths.profile, stored.revision)), stored.profile];
  const written = fs.statSync(paths.profile, { throwIfNoEntry: false })?.mtime.toISOString() ?? "";
  const study = profiles.reduce(
    (now, profile, index) =>
      withOutsideWrite(now, profile, `${revision}-${index}`, profile === stored.profile ? written : ""),
    saved ?? newStudy(stored.profile.name, profiles[0]!),
  );
  return { study, revision, profileFile, stored };
}

function readIndex(paths: Paths, withSheets: boolean): Study {
  const source = shownPath(paths.index);
  const index = studyJson(readFile(paths.index, MOST_STUDY_BYTES), source);
  if (!isStored(index) || !Array.isArray(index.sheets)) return checkStudy(index, source);
  const sheets = index.sheets.map((listed: unknown) => {
    if (!isStored(listed)) return listed;
    const { textHash, ...sheet } = listed;
    const id = ID_SCHEMA.safeParse(sheet.id).data;
    if (id === undefined || !withSheets) return { ...sheet, text: "" };
    const file = join(paths.sheets, `${id}.csv`);
    // One that was deleted by hand shows as empty, and can then be removed in the page.
    const bytes = Buffer.from(fs.existsSync(file) ? readFile(file, LIMITS.bytes) : []);
    const text = bytes.toString();
    if (shortHash(text) === textHash) return { ...sheet, text };
    // Another program saved it, perhaps in another encoding, and it is no longer the file that was uploaded.
    return { ...sheet, text: decodeText(bytes, shownPath(file)), sha256: undefined };
  });
  return checkStudy({ ...index, sheets }, source);
}

function indexText(study: Study): string {
  const sheets = study.sheets.map(({ text, ...sheet }) => ({
    ...sheet,
    textHash: shortHash(text),
  }));
  const text = `${JSON.stringify({ ...study, sheets }, null, 1)}\n`;
  if (Buffer.byteLength(text) <= MOST_STUDY_BYTES) return text;
  throw new Conflict(
    `“${study.name}” would be over ${megabytes(MOST_STUDY_BYTES)}, so the change was not made. Start another study.`,
  );
}

/** study.json goes last, so it never lists a sheet that is not there. */
function save(paths: Paths, study: Study, earlier: Study | null): void {
  const index = indexText(study);
  makeFolders(paths.sheets);
  for (const { id, text } of study.sheets) {
    if (earlier?.sheets.find((sheet) => sheet.id === id)?.text !== text)
      writeAtomically(join(paths.sheets, `${id}.csv`), text, paths.folder);
  }
  writeAtomically(paths.index, index);
}

async function change(paths: Paths, edit: Edit): Promise<Receipt> {
  const { study, revision, stored, problem } = read(paths);
  const next = applyChecked(study, edit);
  let written = stored;
  if (!isSame(next.profile, study.profile)) {
    if (stored === undefined) throw new Conflict(problem);
    // Going back through the file's own history restores its exact bytes, and keeps the undo command in step.
    const goesBack =
      edit.type === "undo" && isSame(earlierProfiles(paths.profile, stored.revision).at(-1), next.profile);
    try {
      written = await (goesBack
        ? undoProfile(paths.profile, stored.revision)
        : writeProfile(paths.profile, next.profile, stored.revision));
    } catch (error) {
      throw error instanceof StaleError ? new Conflict(error.message) : error;
    }
  }
  save(paths, next, study);
  return { before: revision, after: revisionOf(paths, written?.revision) };
}
