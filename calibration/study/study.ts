/** A study is one mat's work: its sheets, fit options, profile, history, and whatever the pages keep. */
import { z } from "zod";
import { FELT_MODELS, FITTED_NAMES, FLIGHT_MODELS } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { isStored, latestVersion, upgraded, type Upgrade } from "../../engine/stored-format.ts";
import { CHECK_SHAPE } from "../check/result.ts";
import { parseProfile } from "../profile/parse.ts";
import type { Profile } from "../profile/profile.ts";
import { ROW_KINDS } from "../sheet/row.ts";
import { megabytes } from "../text/limits.ts";

const STUDY_FORMAT = "winkbench-study";
/** Version 2 adds the record of scored predictions, and more options. */
const UPGRADES: readonly Upgrade[] = [(stored) => ({ ...stored, checks: [] })];
const STUDY_VERSION = latestVersion(UPGRADES);

export const MOST_STUDY_BYTES = 100 * 2 ** 20;
const LONGEST_NAME = 255;

/** The ids of studies and sheets name folders and files, so they hold nothing that a path could misread. */
export const ID_SCHEMA = z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/);

export const SHEET_SCHEMA = z.strictObject({
  id: ID_SCHEMA,
  /** Unique in the study, removed sheets included, because a profile cites its sheets by name. */
  file: z.string().min(1),
  /** The day of the measurements. */
  date: z.iso.date().nullable(),
  /** As it came, with every column. */
  text: z.string(),
  /** Of the file that the text was decoded from, until the text is edited. */
  sha256: z.string().optional(),
  /** What was noticed in reading that file, such as which tab of a workbook was taken. */
  notices: z.array(z.strictObject({ code: z.string(), message: z.string() })).optional(),
  /** Invented rows, which are never pooled with the user's own. */
  example: z.boolean().optional(),
  leftOut: z.boolean().optional(),
  /** A removed or replaced sheet stays in the study, so that it can be brought back. */
  removed: z.boolean().optional(),
});

const OPTIONS_SCHEMA = z.strictObject({
  model: z.enum(FLIGHT_MODELS).optional(),
  fix: z.partialRecord(z.enum(FITTED_NAMES), z.number().nullable()).optional(),
  free: z.array(z.enum(FITTED_NAMES)).optional(),
  robust: z.boolean().optional(),
  rulerError: z.number().optional(),
  felt: z.enum(FELT_MODELS).optional(),
  by: z.array(z.string()).readonly().optional(),
  trend: z.array(z.string()).readonly().optional(),
});

/** How well the study predicted a batch of rows before it fitted them. */
export const CHECK_SCHEMA = z.strictObject({
  id: z.string(),
  /** Of the latest of its sheets. */
  date: z.iso.date().nullable(),
  files: z.array(z.string()),
  /** The lines of each sheet on which the batch's first and last rows start. */
  spans: z.array(z.strictObject({ sheet: ID_SCHEMA, from: z.int(), to: z.int() })).min(1),
  ...CHECK_SHAPE,
  /** Only on the latest record, whose rows may yet be mended or added to. */
  basis: z
    .strictObject({
      /** What predicted them. Absent if nothing could. */
      profile: z.custom<Profile>(isStored).optional(),
      /** Of the study's own profile at the time, and of the sheets. */
      profileHash: z.string(),
      digest: z.string(),
    })
    .optional(),
});

/** A key of an object, or the item of a list that has this `id` or `file`. */
const SEGMENT = z.union([
  z.string(),
  z.strictObject({ id: z.string() }),
  z.strictObject({ file: z.string() }),
]);

/** A value that is absent before or after is left out. */
export const VALUE_CHANGE = z.strictObject({
  path: z.array(SEGMENT).min(1),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
});

/** Rows and columns are only ever added at the end of a sheet, so their numbers never change. */
const ROW_CHANGE = z.strictObject({
  sheet: ID_SCHEMA,
  delimiter: z.string(),
  row: z.int().min(0),
  isNew: z.boolean(),
  cells: z.array(z.tuple([z.int().min(0), z.string(), z.string()])),
});

export const STAMP = {
  id: z.string().max(LONGEST_NAME),
  /** As an ISO time. */
  at: z.string().max(LONGEST_NAME),
  /** The tab that made it. */
  by: z.string().max(LONGEST_NAME),
};

const STEP_SCHEMA = z.strictObject({
  ...STAMP,
  topic: z.enum(["sheets", "profile", "other"]),
  /** Completes "Undo …": "removing mat.csv". */
  says: z.string(),
  changes: z.array(z.union([VALUE_CHANGE, ROW_CHANGE])),
  undone: z.boolean(),
});

const isUnique = (values: readonly string[]): boolean => new Set(values).size === values.length;

/** Strict throughout: a key that was ignored would be lost at the next save. */
const STUDY_SCHEMA = z.strictObject({
  format: z.literal(STUDY_FORMAT),
  version: z.literal(STUDY_VERSION),
  name: z.string().min(1).max(LONGEST_NAME),
  archived: z.boolean().optional(),
  seed: z.int(),
  options: OPTIONS_SCHEMA,
  leftOutKinds: z.partialRecord(z.enum(ROW_KINDS), z.literal(true)),
  sheets: z
    .array(SHEET_SCHEMA)
    .refine((sheets) => isUnique(sheets.map(({ id }) => id)) && isUnique(sheets.map(({ file }) => file)), {
      error: "two sheets share an id or a name",
    }),
  /** Checked by `parseProfile`, which words its faults better. */
  profile: z.custom<Profile>(isStored),
  /** Oldest first. */
  checks: z.array(CHECK_SCHEMA),
  /** What each page keeps, such as tracks and sliders, under a name of its own. The page checks its own value. */
  pages: z.record(z.string(), z.unknown()),
  /** In the order in which the steps were last done or undone. */
  history: z.array(STEP_SCHEMA),
  /** The ids of the latest edits, so that one that is sent twice is applied once. */
  applied: z.array(z.string()),
});

export type Study = Readonly<z.infer<typeof STUDY_SCHEMA>>;
export type StudySheet = Readonly<z.infer<typeof SHEET_SCHEMA>>;
export type CheckRecord = z.infer<typeof CHECK_SCHEMA>;
export type Step = Readonly<z.infer<typeof STEP_SCHEMA>>;
export type ValueChange = z.infer<typeof VALUE_CHANGE>;
export type RowChange = z.infer<typeof ROW_CHANGE>;

export function newStudy(name: string, profile: Profile): Study {
  return {
    format: STUDY_FORMAT,
    version: STUDY_VERSION,
    name: name.trim().slice(0, LONGEST_NAME) || "Unnamed",
    seed: 1,
    options: {},
    leftOutKinds: {},
    sheets: [],
    profile,
    checks: [],
    pages: {},
    history: [],
    applied: [],
  };
}

/** Brings a stored study up to date, or refuses it with an InputError. `source` names it in the message. */
export function checkStudy(stored: unknown, source: string): Study {
  if (!isStored(stored) || stored.format !== STUDY_FORMAT)
    throw new InputError(
      `${source} is not a winkbench study: it has no "format": "${STUDY_FORMAT}". Choose another file.`,
    );
  if (typeof stored.version === "number" && stored.version > STUDY_VERSION) {
    throw new InputError(
      `${source} is a version ${stored.version} study, from a newer winkbench; this one reads version ${STUDY_VERSION}. Update winkbench.`,
    );
  }
  const { data, error } = STUDY_SCHEMA.safeParse(upgraded(stored, UPGRADES));
  if (data === undefined) {
    const [{ path, message }] = error.issues as [z.core.$ZodIssue];
    throw damaged(source, `${path.join(".") || "the top level"}: ${message.slice(0, 200)}`);
  }
  return { ...data, profile: parseProfile(JSON.stringify(data.profile), `The profile in ${source}`) };
}

function damaged(source: string, fault: string): InputError {
  return new InputError(`${source} is damaged (${fault}). Nothing was changed. Use another copy of it.`);
}

/** Call it with a file's size before reading the file. */
export function checkStudySize(bytes: number, source: string): void {
  if (bytes <= MOST_STUDY_BYTES) return;
  throw new InputError(
    `${source} is over ${megabytes(MOST_STUDY_BYTES)}, too large for a study. Split its sheets between two studies.`,
  );
}

/** The JSON in a study's file, not yet checked. */
export function studyJson(bytes: Uint8Array, source: string): unknown {
  checkStudySize(bytes.length, source);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw damaged(source, "it is cut short, or is not a study’s JSON");
  }
}

/** Opens a file that was handed over. */
export function parseStudy(bytes: Uint8Array, source: string): Study {
  return forHandingOver(checkStudy(studyJson(bytes, source), source));
}

/** What its owner removed or undid is not for a co-author. */
function forHandingOver(study: Study): Study {
  const sheets = presentSheets(study).map((sheet) => ({ ...sheet, removed: undefined }));
  return { ...study, archived: undefined, sheets, checks: presentChecks(study), history: [], applied: [] };
}

/** The one file to hand over. The same study always gives the same text. */
export function serialiseStudy(study: Study): string {
  const text = `${JSON.stringify(checkStudy(forHandingOver(study), "The study"), null, 1)}\n`;
  checkStudySize(new TextEncoder().encode(text).length, "The study");
  return text;
}

export function presentSheets({ sheets }: Pick<Study, "sheets">): StudySheet[] {
  return sheets.filter(({ removed }) => !removed);
}

/** A record goes with its sheets when they are removed. */
export function presentChecks(study: Pick<Study, "sheets" | "checks">): CheckRecord[] {
  const present = new Set(presentSheets(study).map(({ id }) => id));
  return study.checks.filter(({ spans }) => spans.every(({ sheet }) => present.has(sheet)));
}

/** Older records keep their verdicts and counts, and no single predictions. */
const RECORDS_IN_FULL = 20;

/** Adds a record, or replaces the one with its id. */
export function withCheck(study: Study, record: CheckRecord): Study {
  const place = study.checks.findIndex(({ id }) => id === record.id);
  const all = place < 0 ? [...study.checks, record] : study.checks.with(place, record);
  const checks = all.map((each, index) => {
    const { basis: _, ...closed } = each;
    const age = all.length - 1 - index;
    return age === 0 ? each : age < RECORDS_IN_FULL ? closed : { ...closed, predictions: [] };
  });
  return { ...study, checks };
}

export function hasOwnSheets(study: Pick<Study, "sheets">): boolean {
  return presentSheets(study).some(({ example }) => !example);
}

/** The sheets that are fitted together. */
export function pooledSheets(study: Pick<Study, "sheets">): StudySheet[] {
  const hasOwn = hasOwnSheets(study);
  return presentSheets(study).filter(({ leftOut, example }) => !leftOut && !(example && hasOwn));
}

/** "mat.csv", or if that is taken, the first of "mat-2.csv", "mat-3.csv"… that is not. */
export function unusedFileName(file: string, taken: readonly string[]): string {
  let candidate = file;
  for (let number = 2; taken.includes(candidate); number++)
    candidate = file.replace(/(\.\w+)?$/, `-${number}$1`);
  return candidate;
}

/** "Club mat" gives "club-mat", to start an id or a file's name. */
export function slugOf(name: string): string {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, 40) ?? "unnamed";
}

/** `ending` sets it apart from other sheets of that name. */
export function sheetId(file: string, ending: string): string {
  return `${slugOf(file.replace(/\.\w+$/, ""))}-${ending}`;
}

export function studyFileName({ name }: Pick<Study, "name">): string {
  return `${slugOf(name)}.study.json`;
}

/** The date in a name such as "club 2026-10-03.csv" or "VID_20261003.csv". Day-first and month-first are not guessed. */
export function dateInName(file: string): string | null {
  const [, year, , month, day] = /(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)/.exec(file) ?? [];
  return z.iso.date().safeParse(`${year}-${month}-${day}`).data ?? null;
}

/** Whether two JSON values hold the same. A key whose value is undefined counts as absent. */
export function isSame(first: unknown, second: unknown): boolean {
  if (first === second) return true;
  if (Array.isArray(first) && Array.isArray(second))
    return first.length === second.length && first.every((item, index) => isSame(item, second[index]));
  if (!isStored(first) || !isStored(second)) return false;
  return Object.keys({ ...first, ...second }).every((key) => isSame(first[key], second[key]));
}
