import { existsSync, readFileSync, statSync } from "node:fs";
import { compareSheets } from "../../../calibration/fit/compare-sheets.ts";
import type { FitResult } from "../../../calibration/fit/result.ts";
import { shotTable } from "../../../calibration/fit/shots.ts";
import { updateProfile } from "../../../calibration/profile/update.ts";
import { fitTogether } from "../../../calibration/study/fit-study.ts";
import { isSame, type Study } from "../../../calibration/study/study.ts";
import { writeCsv } from "../../../calibration/text/csv-out.ts";
import { InputError } from "../../../engine/input-error.ts";
import { countOf } from "../../../engine/words.ts";
import { constantsTable, type TableFormat } from "../../../reports/constants-table.ts";
import { explainFault } from "../../store/files.ts";
import { NO_FILE, writeProfile, type StoredProfile } from "../../store/profile-store.ts";
import { EXIT } from "../exit.ts";
import type { FitFlags } from "../fit-request.ts";
import { loadStudy, saveStudy } from "./study.ts";
import { notice, print, printJson, wrap, writeOutput } from "../output.ts";
import { formatChanges, loadProfile, profileFile } from "../profile.ts";
import { runCrossChecks, type CrossCheckFlags } from "./cross-checks.ts";
import { comparisonSections, crossCheckSections } from "./cross-check-text.ts";
import { comparisonJson, fitJson, rowsJson } from "./json.ts";
import { fitSections, residualSections, warningSections } from "./text.ts";

export interface FitCommandFlags extends FitFlags, Omit<CrossCheckFlags, "seed"> {
  readonly write?: boolean;
  readonly overwrite?: boolean;
  readonly residuals?: boolean;
  readonly compare?: boolean;
  readonly table?: TableFormat;
  readonly shots?: string;
}

export async function runFit(files: readonly string[], flags: FitCommandFlags): Promise<void> {
  if (flags.compare) return runComparison(files, flags);
  if (flags.overwrite && !flags.write) notice("--overwrite does nothing without --write.");
  if (flags.shots !== undefined) checkShotsFile(flags.shots);
  const { study, sheets, stored } = await loadStudy(files, flags);
  const request = { sheets, profile: study.profile, options: study.options };
  const result = fitTogether(sheets, study);
  // Asked before the slow cross-checks, and done after them, so that neither a refusal nor Ctrl-C wastes anything.
  const write =
    result.converged && flags.write ? prepareWrite(study, stored ?? loadProfile(flags), result, flags) : null;
  const checks = result.converged
    ? await runCrossChecks(request, result, { ...flags, seed: study.seed })
    : {};
  if (flags.shots !== undefined && result.converged) writeShots(result, flags.shots);
  saveStudy(study, flags);
  const written = await write?.();
  if (flags.json) {
    const rows = flags.residuals ? rowsJson(result) : undefined;
    printJson({ ...fitJson(result), ...checks, rows, written: written?.after.file ?? null });
    if (written) notice(writeSections(written).join("\n\n"));
  } else if (flags.table) {
    if (result.converged) print(constantsTable(result, flags.table).trimEnd());
    const aside = [...warningSections(result), ...(written ? writeSections(written) : [])];
    if (aside.length > 0) notice(aside.join("\n\n"));
  } else {
    const sections = [
      ...fitSections(result),
      ...(flags.residuals ? residualSections(result) : []),
      ...crossCheckSections(result, checks),
      ...(written ? writeSections(written) : []),
    ];
    print(sections.join("\n\n"));
    if (result.converged && !written && stored) notice(`\nAdd --write to save this in ${stored.file}.`);
  }
  if (!result.converged) failToConverge();
}

/** `--shots mat.csv` is an easy slip, and would replace a day's measurements. Only an earlier table of shots may go. */
function checkShotsFile(file: string): void {
  if (file === "-") throw new InputError("--shots writes a file. Give a name such as shots.csv.");
  try {
    if (!existsSync(file) || !statSync(file).isFile() || statSync(file).size === 0) return;
    if (/^id.*,fitted_offset_sd_mm\w*,use\w*\n/s.test(readFileSync(file, "utf8"))) return;
  } catch (error) {
    throw explainFault(error, "write", file);
  }
  throw new InputError(
    `--shots ${file} would replace a file that is not a table of shots. Give another name.`,
  );
}

function writeShots(result: FitResult, file: string): void {
  const { columns, rows } = shotTable(result);
  if (rows.length === 0)
    throw new InputError(`These sheets hold no shot, so there is nothing to write to ${file}.`);
  writeOutput(file, writeCsv([columns, ...rows]));
  notice(`Wrote ${countOf(rows.length, "shot")} to ${file}.`);
}

function failToConverge(): void {
  notice("The fit did not converge. The profile was left as it was.");
  process.exitCode = EXIT.failed;
}

interface Written {
  readonly before: StoredProfile;
  readonly after: StoredProfile;
  readonly notes: readonly string[];
}

function prepareWrite(
  study: Study,
  stored: StoredProfile,
  result: FitResult,
  flags: FitCommandFlags,
): () => Promise<Written> {
  if (stored.revision !== NO_FILE && !isSame(stored.profile, study.profile) && !flags.overwrite) {
    throw new InputError(
      `${stored.file} was not changed, because it is not the profile that this study starts from, and may be another mat's. ` +
        "Add --overwrite to replace it, or use --profile to write to another file.",
    );
  }
  const { profile, downgrades, notes } = updateProfile(study.profile, result);
  if (downgrades.length === 0 || flags.overwrite)
    return async () => ({
      before: stored,
      notes,
      after: await writeProfile(profileFile(flags), profile, stored.revision),
    });
  throw new InputError(
    [
      `${stored.file} was not changed, because this fit would replace calibrated values with weaker ones:`,
      ...downgrades.map((line) => `  ${line}`),
      "Add --overwrite to replace them, or use --profile to write to another file.",
    ].join("\n"),
  );
}

function writeSections({ before, after, notes }: Written): string[] {
  const remarks = notes.map((note) => wrap(note));
  if (before.revision === after.revision) return [...remarks, `${after.file} already holds this fit.`];
  return [
    `Old against new\n${formatChanges(before.profile, after.profile)}`,
    ...remarks,
    `Wrote ${after.file}. The undo command puts it back.`,
  ];
}

async function runComparison(files: readonly string[], flags: FitCommandFlags): Promise<void> {
  if (files.length !== 2)
    throw new InputError("--compare takes two sheets: winkbench fit --compare home.csv club.csv");
  const { sheets, study } = await loadStudy(files, flags);
  const comparison = compareSheets({
    first: sheets.slice(0, 1),
    second: sheets.slice(1),
    profile: study.profile,
    options: study.options,
  });
  if (flags.json) printJson(comparisonJson(comparison));
  else print(comparisonSections(comparison).join("\n\n"));
  if (!comparison.first.converged || !comparison.second.converged) failToConverge();
}
