import { parseHTML } from "linkedom";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { fitTogether } from "../../../calibration/study/fit-study.ts";
import { slugOf } from "../../../calibration/study/study.ts";
import { InputError } from "../../../engine/input-error.ts";
import { countOf } from "../../../engine/words.ts";
import { explainFault } from "../../store/files.ts";
import { ABOUT_COLUMN, figureCsv, paperSvg } from "../../../reports/download.ts";
import type { Figure } from "../../../reports/figure.ts";
import { reportWithFigures } from "../../../reports/report/report.ts";
import { verdictOf } from "../../../reports/verdict.ts";
import { packageVersion } from "../../store/locations.ts";
import { EXIT } from "../exit.ts";
import type { FitFlags } from "../fit-request.ts";
import { loadStudy, saveStudy } from "../fit/study.ts";
import { runCrossChecks, type CrossCheckFlags } from "../fit/cross-checks.ts";
import { notice, print, printJson, wrap, writeOutput } from "../output.ts";
import { profileFile } from "../profile.ts";

export interface ReportFlags extends FitFlags, Omit<CrossCheckFlags, "seed"> {
  readonly out?: string;
  readonly figures?: string;
  /** In metres. */
  readonly width?: number;
}

/** Two columns of a journal. */
const USUAL_WIDTH = 0.17;

export async function runReport(files: readonly string[], flags: ReportFlags): Promise<void> {
  const { out, figures: folder, width = USUAL_WIDTH } = flags;
  if (out === undefined && folder === undefined)
    throw new InputError("Say what to write: give --out FILE for the report, --figures FOLDER, or both.");
  if (flags.width !== undefined && folder === undefined)
    throw new InputError("--width is the width of the figures' files: give --figures FOLDER too.");
  if (out !== undefined)
    checkDestination(out, [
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
  const { document } = parseHTML("<!doctype html><html></html>");
  const { page, figures } = reportWithFigures({
    result,
    profile,
    options,
    version: packageVersion(),
    document,
    crossChecks: await runCrossChecks({ sheets, profile, options }, result, { ...flags, seed }),
    seed,
    ...((flags.study ?? flags.saveStudy) && {
      study,
      studyFile: heldBy ? basename(heldBy) : "report.study.json",
    }),
    profileFile: flags.profile && basename(flags.profile),
    bundled: files.length === 0,
  });
  const placed = folder === undefined ? [] : placeFigures(figures, folder);
  saveStudy(study, flags);
  if (out !== undefined) writeOutput(out, page);
  for (const { figure, svg, csv } of placed) {
    writeOutput(svg, paperSvg(figure, document, width));
    writeOutput(csv, figureCsv(figure));
  }
  if (flags.json) {
    const listed = placed.map(({ figure: { name, title, caption }, svg, csv }) => {
      return { name, title, caption, svg: resolve(svg), csv: resolve(csv) };
    });
    return printJson({
      written: out === undefined ? null : resolve(out),
      verdict: headline,
      ...(folder !== undefined && { figures: listed }),
    });
  }
  print(wrap(headline));
  if (out !== undefined) print(`Wrote ${out}. Open it in a browser to read or print it.`);
  if (folder !== undefined)
    print(
      `Wrote ${countOf(placed.length, "figure")} to ${folder}, each as SVG and CSV. Each CSV ends with a column that holds the caption.`,
    );
}

/** Figures have names such as `drop`, and so may a user's sheets. Only an earlier figure's CSV is written over. */
function placeFigures(
  figures: readonly Figure[],
  folder: string,
): { figure: Figure; svg: string; csv: string }[] {
  const stems = figures.map(({ name }) => slugOf(name));
  return figures.map((figure, index) => {
    const stem = stems[index]!;
    const path = join(folder, stems.indexOf(stem) === index ? stem : `${stem}-${index + 1}`);
    const csv = `${path}.csv`;
    if (existsSync(csv) && !firstLineOf(csv).includes(ABOUT_COLUMN))
      throw new InputError(
        `--figures would replace ${csv}, which is not a figure's. Give another folder. Nothing was written.`,
      );
    return { figure, svg: `${path}.svg`, csv };
  });
}

function firstLineOf(file: string): string {
  try {
    return readFileSync(file, "utf8").split("\n", 1)[0]!;
  } catch (error) {
    throw explainFault(error, "read", file);
  }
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
