import { compareSheets } from "../../../calibration/diagnosis/compare-sheets.ts";
import { fitSheets } from "../../../calibration/fit/fit.ts";
import type { FitResult } from "../../../calibration/fit/result.ts";
import { updateProfile } from "../../../calibration/profile/update.ts";
import { InputError } from "../../../engine/input-error.ts";
import { writeProfile, type StoredProfile } from "../../store/profile-store.ts";
import { EXIT } from "../exit.ts";
import { loadFitRequest, type FitFlags } from "../fit-request.ts";
import { notice, print, printJson } from "../output.ts";
import { formatChanges, profileFile } from "../profile.ts";
import { runCrossChecks, type CrossCheckFlags } from "./cross-checks.ts";
import { comparisonSections, crossCheckSections } from "./cross-check-text.ts";
import { comparisonJson, fitJson, rowsJson } from "./json.ts";
import { fitSections, residualSections } from "./text.ts";

export interface FitCommandFlags extends FitFlags, CrossCheckFlags {
  readonly write?: boolean;
  readonly overwrite?: boolean;
  readonly residuals?: boolean;
  readonly compare?: boolean;
}

export async function runFit(files: readonly string[], flags: FitCommandFlags): Promise<void> {
  if (flags.compare) return runComparison(files, flags);
  if (flags.overwrite && !flags.write) notice("--overwrite does nothing without --write.");
  const { sheets, stored, options } = await loadFitRequest(files, flags);
  const request = { sheets, profile: stored.profile, options };
  const result = fitSheets(sheets, stored.profile, options);
  // Asked before the slow cross-checks, and done after them, so that neither a refusal nor Ctrl-C wastes anything.
  const write = result.converged && flags.write ? prepareWrite(stored, result, flags) : null;
  const checks = result.converged ? await runCrossChecks(request, result, flags) : {};
  const written = await write?.();
  if (flags.json) {
    const rows = flags.residuals ? rowsJson(result) : undefined;
    printJson({ ...fitJson(result), ...checks, rows, written: written?.file ?? null });
    if (written) notice(writeSections(stored, written).join("\n\n"));
  } else {
    const sections = [
      ...fitSections(result),
      ...(flags.residuals ? residualSections(result) : []),
      ...crossCheckSections(result, checks),
      ...(written ? writeSections(stored, written) : []),
    ];
    print(sections.join("\n\n"));
    if (result.converged && !written) notice(`\nAdd --write to save this in ${stored.file}.`);
  }
  if (!result.converged) failToConverge();
}

function failToConverge(): void {
  notice("The fit did not converge. The profile was left as it was.");
  process.exitCode = EXIT.failed;
}

function prepareWrite(
  stored: StoredProfile,
  result: FitResult,
  flags: FitCommandFlags,
): () => Promise<StoredProfile> {
  const { profile, downgrades } = updateProfile(stored.profile, result);
  if (downgrades.length === 0 || flags.overwrite)
    return () => writeProfile(profileFile(flags), profile, stored.revision);
  throw new InputError(
    [
      `${stored.file} was not changed, because this fit would replace calibrated values with weaker ones:`,
      ...downgrades.map((line) => `  ${line}`),
      "Add --overwrite to replace them, or use --profile to write to another file.",
    ].join("\n"),
  );
}

function writeSections(before: StoredProfile, after: StoredProfile): string[] {
  if (before.revision === after.revision) return [`${after.file} already holds this fit.`];
  return [
    `Old against new\n${formatChanges(before.profile, after.profile)}`,
    `Wrote ${after.file}. The undo command puts it back.`,
  ];
}

async function runComparison(files: readonly string[], flags: FitCommandFlags): Promise<void> {
  if (files.length !== 2)
    throw new InputError("--compare takes two sheets: winkbench fit --compare home.csv club.csv");
  const { sheets, stored, options } = await loadFitRequest(files, flags);
  const comparison = compareSheets({
    first: sheets.slice(0, 1),
    second: sheets.slice(1),
    profile: stored.profile,
    options,
  });
  if (flags.json) printJson(comparisonJson(comparison));
  else print(comparisonSections(comparison).join("\n\n"));
  if (!comparison.first.converged || !comparison.second.converged) failToConverge();
}
