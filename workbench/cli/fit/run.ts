import { compareSheets } from "../../../calibration/fit/compare-sheets.ts";
import type { FitResult } from "../../../calibration/fit/result.ts";
import { updateProfile } from "../../../calibration/profile/update.ts";
import { fitTogether } from "../../../calibration/study/fit-study.ts";
import { isSame, type Study } from "../../../calibration/study/study.ts";
import { InputError } from "../../../engine/input-error.ts";
import { NO_FILE, writeProfile, type StoredProfile } from "../../store/profile-store.ts";
import { EXIT } from "../exit.ts";
import type { FitFlags } from "../fit-request.ts";
import { loadStudy, saveStudy } from "./study.ts";
import { notice, print, printJson } from "../output.ts";
import { formatChanges, loadProfile, profileFile } from "../profile.ts";
import { runCrossChecks, type CrossCheckFlags } from "./cross-checks.ts";
import { comparisonSections, crossCheckSections } from "./cross-check-text.ts";
import { comparisonJson, fitJson, rowsJson } from "./json.ts";
import { fitSections, residualSections } from "./text.ts";

export interface FitCommandFlags extends FitFlags, Omit<CrossCheckFlags, "seed"> {
  readonly write?: boolean;
  readonly overwrite?: boolean;
  readonly residuals?: boolean;
  readonly compare?: boolean;
}

export async function runFit(files: readonly string[], flags: FitCommandFlags): Promise<void> {
  if (flags.compare) return runComparison(files, flags);
  if (flags.overwrite && !flags.write) notice("--overwrite does nothing without --write.");
  const { study, sheets, stored } = await loadStudy(files, flags);
  const request = { sheets, profile: study.profile, options: study.options };
  const result = fitTogether(sheets, study);
  // Asked before the slow cross-checks, and done after them, so that neither a refusal nor Ctrl-C wastes anything.
  const write =
    result.converged && flags.write ? prepareWrite(study, stored ?? loadProfile(flags), result, flags) : null;
  const checks = result.converged
    ? await runCrossChecks(request, result, { ...flags, seed: study.seed })
    : {};
  saveStudy(study, flags);
  const written = await write?.();
  if (flags.json) {
    const rows = flags.residuals ? rowsJson(result) : undefined;
    printJson({ ...fitJson(result), ...checks, rows, written: written?.after.file ?? null });
    if (written) notice(writeSections(written).join("\n\n"));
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

function failToConverge(): void {
  notice("The fit did not converge. The profile was left as it was.");
  process.exitCode = EXIT.failed;
}

interface Written {
  readonly before: StoredProfile;
  readonly after: StoredProfile;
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
  const { profile, downgrades } = updateProfile(study.profile, result);
  if (downgrades.length === 0 || flags.overwrite)
    return async () => ({
      before: stored,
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

function writeSections({ before, after }: Written): string[] {
  if (before.revision === after.revision) return [`${after.file} already holds this fit.`];
  return [
    `Old against new\n${formatChanges(before.profile, after.profile)}`,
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
