import { parseHTML } from "linkedom";
import { statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { fitTogether } from "../../../calibration/study/fit-study.ts";
import { InputError } from "../../../engine/input-error.ts";
import { buildReport } from "../../../reports/report/report.ts";
import { verdictOf } from "../../../reports/verdict.ts";
import { packageVersion } from "../../store/locations.ts";
import { EXIT } from "../exit.ts";
import type { FitFlags } from "../fit-request.ts";
import { loadStudy, saveStudy } from "../fit/study.ts";
import { runCrossChecks, type CrossCheckFlags } from "../fit/cross-checks.ts";
import { notice, print, printJson, wrap, writeOutput } from "../output.ts";
import { profileFile } from "../profile.ts";

export interface ReportFlags extends FitFlags, Omit<CrossCheckFlags, "seed"> {
  readonly out: string;
}

export async function runReport(files: readonly string[], flags: ReportFlags): Promise<void> {
  checkDestination(flags.out, [
    ...files,
    profileFile(flags),
    ...[flags.study, flags.saveStudy].flatMap((file) => file ?? []),
  ]);
  const { study, sheets, heldBy } = await loadStudy(files, flags);
  const { profile, options, seed } = study;
  const result = fitTogether(sheets, study);
  const { headline } = verdictOf(result);
  if (!result.converged) {
    notice(`${headline} No report was written.`);
    process.exitCode = EXIT.failed;
    return;
  }
  const report = buildReport({
    result,
    profile,
    options,
    version: packageVersion(),
    document: parseHTML("<!doctype html><html></html>").document,
    crossChecks: await runCrossChecks({ sheets, profile, options }, result, { ...flags, seed }),
    seed,
    ...((flags.study ?? flags.saveStudy) && {
      study,
      studyFile: heldBy ? basename(heldBy) : "report.study.json",
    }),
    profileFile: flags.profile && basename(flags.profile),
    bundled: files.length === 0,
  });
  saveStudy(study, flags);
  writeOutput(flags.out, report);
  if (flags.json) printJson({ written: resolve(flags.out), verdict: headline });
  else print(`${wrap(headline)}\nWrote ${flags.out}. Open it in a browser to read or print it.`);
}

/** `report --out mat.csv` is an easy slip, and would replace a day's measurements with HTML. */
const DATA_EXTENSIONS = [".csv", ".tsv", ".xlsx", ".json"];

function checkDestination(out: string, inputs: readonly string[]): void {
  const extension = extname(out).toLowerCase();
  if (DATA_EXTENSIONS.includes(extension) || extension === ".pdf" || out === "-") {
    const cure = extension === ".pdf" ? ", and print that to PDF from a browser" : "";
    throw new InputError(`--out ${out}: the report is an HTML file. Give a name such as report.html${cure}.`);
  }
  if (inputs.some((input) => isSameFile(input, out))) {
    throw new InputError(
      `--out ${out} is one of the report's inputs. Give another name, such as report.html.`,
    );
  }
}

/** Sees through links. A path that cannot be examined is left for reading or writing to explain. */
function isSameFile(first: string, second: string): boolean {
  try {
    const [one, other] = [statSync(first, { bigint: true }), statSync(second, { bigint: true })];
    return one.dev === other.dev && one.ino === other.ino;
  } catch {
    return resolve(first) === resolve(second);
  }
}
