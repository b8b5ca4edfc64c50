import { extname } from "node:path";
import { checkRows } from "../../../calibration/check/check.ts";
import { formatPrediction, VERDICT_WORDS, type CheckResult } from "../../../calibration/check/result.ts";
import { wordsFor } from "../../../calibration/kinds/quantity.ts";
import type { Profile } from "../../../calibration/profile/profile.ts";
import type { Sheet } from "../../../calibration/sheet/row.ts";
import { checkAgainstStudy } from "../../../calibration/study/scoring.ts";
import { presentChecks, type Study } from "../../../calibration/study/study.ts";
import { sha256Of } from "../../../calibration/text/hash.ts";
import { InputError } from "../../../engine/input-error.ts";
import { countOf, listOf } from "../../../engine/words.ts";
import { loadStudy } from "../fit/study.ts";
import type { CommonOptions } from "../options.ts";
import { formatTable, notice, print, printJson, wrap, writeOutput } from "../output.ts";

export interface CheckFlags extends CommonOptions {
  readonly study?: string;
  readonly rulerError?: number;
  readonly all?: boolean;
  readonly plot?: string;
}

/** So few predictions are all listed, and of more, this many of the worst misses. */
const MOST_LISTED = 12;

export async function runCheck(files: readonly string[], flags: CheckFlags): Promise<void> {
  const { plot, json } = flags;
  if (files.length === 0 && flags.study === undefined)
    throw new InputError("Name a sheet of rows that the profile has not seen: winkbench check friday.csv");
  if (plot !== undefined && extname(plot).toLowerCase() !== ".svg")
    throw new InputError(`--plot ${plot}: the plot is an SVG file. Give a name such as predictions.svg.`);
  const { study, sheets } = await loadStudy(files, flags);
  if (files.length === 0) return listScores(study, flags);

  const given = sheets.slice(-files.length);
  const texts = study.sheets.slice(-files.length).map(({ text }) => text);
  const result =
    flags.study === undefined
      ? checkRows(
          given.flatMap((sheet, index) => partedWhereFitted(sheet, texts[index]!, study.profile)),
          study.profile,
          { rulerError: flags.rulerError },
        )
      : checkAgainstStudy(given, { ...study, sheets: study.sheets.slice(0, -files.length) });
  if (plot !== undefined) await writePlot(result, plot);
  if (json) printJson(checkJson(result));
  else print(checkSections(result, flags).join("\n\n"));
}

/** People add to the sheet that they fitted. If its first lines are still that very file, only the rest is new. */
function partedWhereFitted(sheet: Sheet, text: string, { fittedFrom }: Profile): Sheet[] {
  const lines = text.split(/(?<=\n)/);
  const earlier = fittedFrom
    .toSorted((first, second) => second.rows - first.rows)
    .find(({ rows, sha256 }) => {
      const last = sheet.rows[rows - 1];
      if (last === undefined || rows === sheet.rows.length) return false;
      const head = lines.slice(0, last.line).join("");
      return [head, head.replace(/\r?\n$/, "")].some((saved) =>
        [saved, `\uFEFF${saved}`].some((marked) => sha256Of(marked) === sha256),
      );
    });
  if (earlier === undefined) return [sheet];
  return [
    { ...sheet, sha256: earlier.sha256, rows: sheet.rows.slice(0, earlier.rows), notices: [] },
    { ...sheet, rows: sheet.rows.slice(earlier.rows) },
  ];
}

async function writePlot(result: CheckResult, file: string): Promise<void> {
  const [{ parseHTML }, { standaloneSvg }, { predictionsFigure }] = await Promise.all([
    import("linkedom"),
    import("../../../reports/download.ts"),
    import("../../../reports/figures/diagnostics/predictions.ts"),
  ]);
  const { document } = parseHTML("<!doctype html><html></html>");
  writeOutput(file, standaloneSvg(predictionsFigure(result), document));
  notice(`Wrote ${file}.`);
}

/** Keys are picked one by one, because each that is printed must be kept for ever. */
function checkJson({ verdict, held, count, headline, subjects, predictions, warnings }: CheckResult): object {
  return {
    verdict,
    held,
    count,
    headline,
    subjects,
    predictions: predictions.map(
      ({ id, file, line, kind, subject, quantity, measured, predicted, interval95, held }) => {
        return { id, file, line, kind, subject, quantity, measured, predicted, interval95, held };
      },
    ),
    warnings,
  };
}

function checkSections(result: CheckResult, { all }: CheckFlags): string[] {
  const { verdict, headline, subjects, predictions, warnings } = result;
  const misses = predictions.filter(({ held }) => !held);
  const worst = misses.toSorted((a, b) => Math.abs(b.score) - Math.abs(a.score)).slice(0, MOST_LISTED);
  const listsAll = all || predictions.length <= MOST_LISTED;
  const listed = listsAll ? predictions : misses.filter((miss) => worst.includes(miss));
  const which = listed.length < misses.length ? `The worst ${MOST_LISTED} misses` : "Those that missed";
  const bySubject = formatTable(
    ["Predictions of", "Held", "Verdict"],
    subjects.map((each) => [
      each.title,
      `${each.held} of ${each.count}`,
      VERDICT_WORDS[each.verdict].toLowerCase(),
    ]),
    [1],
  );
  const byRow = formatTable(
    ["Row", "Quantity", "Measured", "Predicted", "95% interval", ""],
    listed.map((prediction) => {
      const { measured, predicted, interval } = formatPrediction(prediction);
      const outcome = prediction.held ? "held" : "missed";
      return [prediction.id, wordsFor(prediction.quantity), measured, predicted, interval, outcome];
    }),
    [2, 3],
  );
  const unsaid = subjects.filter((each) => each.verdict !== "holds" && !headline.includes(each.message));
  const bullets = (lines: readonly string[]): string => lines.map((line) => wrap(line, "- ")).join("\n");
  return [
    wrap(`Verdict: ${VERDICT_WORDS[verdict].toLowerCase()}. ${headline}`),
    subjects.length > 0 ? bySubject : "",
    bullets(unsaid.map(({ message }) => message)),
    listed.length === 0 ? "" : listsAll ? byRow : `${which} (--all lists every prediction)\n${byRow}`,
    warnings.length > 0
      ? `Warnings\n${bullets(warnings.map(({ code, message }) => `[${code}] ${message}`))}`
      : "",
  ].filter(Boolean);
}

async function listScores(study: Study, { json, plot }: CheckFlags): Promise<void> {
  const { name } = study;
  const records = presentChecks(study).filter(({ count }) => count > 0);
  const latest = records.at(-1);
  if (plot !== undefined && latest !== undefined) await writePlot(latest, plot);
  if (json)
    return printJson({
      records: records.map((each) => ({ date: each.date, files: each.files, ...checkJson(each) })),
    });
  if (latest === undefined)
    return print(
      `“${name}” has scored no rows yet. Rows are scored as they join a study that already has some.`,
    );
  const rows = records.map(({ files, date, held, count, verdict }) => [
    listOf(files, 3),
    date ?? "",
    `${held} of ${count}`,
    VERDICT_WORDS[verdict].toLowerCase(),
  ]);
  print(`“${name}” scored ${countOf(records.length, "batch", "batches")} of rows before fitting them.\n`);
  print(formatTable(["Rows from", "Date", "Held", "Verdict"], rows, [2]));
  print(`\n${wrap(`The latest: ${latest.headline}`)}`);
}
