/** A command's sheets, profile and flags, gathered into the study that it fits. */
import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { VERDICT_WORDS } from "../../../calibration/check/result.ts";
import type { Sheet } from "../../../calibration/sheet/row.ts";
import { decodeSheet, readStudy } from "../../../calibration/study/fit-study.ts";
import { withNewRowsScored } from "../../../calibration/study/scoring.ts";
import {
  dateInName,
  isSame,
  MOST_STUDY_BYTES,
  newStudy,
  parseStudy,
  serialiseStudy,
  sheetId,
  checkStudySize,
  unusedFileName,
  type Study,
  type StudySheet,
} from "../../../calibration/study/study.ts";
import { InputError, isInputError, messageOf } from "../../../engine/input-error.ts";
import { explainFault, readUpTo } from "../../store/files.ts";
import { BUNDLED_SHEETS } from "../../store/locations.ts";
import type { StoredProfile } from "../../store/profile-store.ts";
import type { FitFlags } from "../fit-request.ts";
import { readInput } from "../input.ts";
import { notice, writeOutput } from "../output.ts";
import { loadProfile } from "../profile.ts";

interface Loaded {
  readonly study: Study;
  readonly sheets: Sheet[];
  /** The profile's file, if that is where the study's profile came from. */
  readonly stored?: StoredProfile;
  /** A file that holds this very study, or will once it is saved. */
  readonly heldBy?: string;
}

/** Every bad file and cell is reported at once. */
export async function loadStudy(files: readonly string[], flags: FitFlags): Promise<Loaded> {
  if (flags.saveStudy !== undefined) checkDestination(flags.saveStudy);
  const stored = flags.study === undefined ? loadProfile(flags) : undefined;
  const base = stored ? newStudy(stored.profile.name, stored.profile) : readStudyFile(flags.study!);
  const example = stored !== undefined && files.length === 0;
  if (example)
    notice("No sheet was named, so this uses the bundled ones. Their rows are reconstructed, not measured.");

  const sheets = [...base.sheets];
  const refusals: string[] = [];
  const refuse = (error: unknown): Sheet[] => {
    if (!isInputError(error)) throw error;
    refusals.push(messageOf(error));
    return [];
  };
  for (const file of example ? BUNDLED_SHEETS : files)
    await sheetIn(file, files, sheets).then(
      (sheet) => sheets.push(example ? { ...sheet, example } : sheet),
      refuse,
    );
  const study = { ...base, sheets, options: withFlags(base.options, flags), seed: flags.seed ?? base.seed };
  let read: Sheet[] = [];
  try {
    if (sheets.length > 0 || refusals.length === 0) read = readStudy(study);
  } catch (error) {
    refuse(error);
  }
  if (refusals.length > 0) throw new InputError(refusals.join("\n"));
  return {
    study: flags.saveStudy === undefined ? study : scored(study, base),
    sheets: read,
    stored,
    heldBy: flags.saveStudy ?? (isSame(study, base) ? flags.study : undefined),
  };
}

/** Rows that join a study are first a test of it. An older study's own rows are marked first, so as not to count as new. */
function scored(study: Study, base: Study): Study {
  const before = withNewRowsScored(base).checks;
  const { checks } = withNewRowsScored({ ...study, checks: before });
  const record = checks.at(-1);
  if (record !== undefined && record !== before.at(-1) && record.count > 0) {
    const verdict = VERDICT_WORDS[record.verdict].toLowerCase();
    notice(`Before they were fitted, the new rows tested the study: ${verdict}. ${record.headline}`);
  }
  return { ...study, checks };
}

export function saveStudy(study: Study, { saveStudy: file }: FitFlags): void {
  if (file === undefined) return;
  writeOutput(file, serialiseStudy(study));
  notice(
    `Saved the study in ${file}. Give it to --study, or open it on the Studies page, for the same numbers.`,
  );
}

function readStudyFile(file: string): Study {
  try {
    checkStudySize(statSync(file).size, file);
    return parseStudy(readUpTo(file, MOST_STUDY_BYTES), file);
  } catch (error) {
    throw explainFault(error, "read", file);
  }
}

/** `--save-study mat.csv` is an easy slip, and would replace a day's measurements. */
function checkDestination(file: string): void {
  try {
    if (existsSync(file) && statSync(file).isFile() && statSync(file).size > 0) readStudyFile(file);
  } catch (error) {
    if (!isInputError(error)) throw error;
    throw new InputError(
      `--save-study ${file} would replace a file that is not a study that this winkbench can read. Give another name, such as mat.study.json.`,
    );
  }
}

async function sheetIn(
  path: string,
  paths: readonly string[],
  earlier: readonly StudySheet[],
): Promise<StudySheet> {
  const name = unusedFileName(
    sheetName(path, paths),
    earlier.map(({ file }) => file),
  );
  const sheet = await decodeSheet({ bytes: readInput(path), file: name });
  return {
    ...sheet,
    id: sheetId(name, `${earlier.length + 1}${sheet.sha256?.slice(0, 4)}`),
    date: dateInName(basename(path)),
  };
}

/** Profiles and reports get shared, so they name a sheet without its folders unless two would be confused. */
function sheetName(file: string, files: readonly string[]): string {
  if (file === "-") return "standard input";
  return files.some((other) => other !== file && basename(other) === basename(file)) ? file : basename(file);
}

/** A flag overrides the study: to free a constant that the study fixes, and the other way round. */
function withFlags(options: Study["options"], flags: FitFlags): Study["options"] {
  const fixed = Object.entries(options.fix ?? {}).filter(
    ([name]) => !flags.free?.some((freed) => freed === name),
  );
  const fix = { ...Object.fromEntries(fixed), ...flags.fix };
  const free = [
    ...new Set([
      ...(options.free ?? []).filter((name) => flags.fix?.[name] === undefined),
      ...(flags.free ?? []),
    ]),
  ];
  return {
    model: flags.model ?? options.model,
    ...(flags.fix || flags.free ? { fix, free } : { fix: options.fix, free: options.free }),
    felt: flags.felt ?? options.felt,
    by: flags.by ? [...flags.by] : options.by,
    trend: flags.trend ? [...flags.trend] : options.trend,
    robust: flags.robust ?? options.robust,
    rulerError: flags.rulerError ?? options.rulerError,
  };
}
