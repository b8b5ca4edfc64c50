/** A study's sheets fitted together, and apart to see whether they belong together. */
import { greatest, groups } from "d3";
import { InputError, isInputError } from "../../engine/input-error.ts";
import { listOf } from "../../engine/words.ts";
import { compareFits, fitApart } from "../fit/compare-sheets.ts";
import { fitSheets } from "../fit/fit.ts";
import type { FitOptions, FitResult } from "../fit/result.ts";
import { readSheet, sheetText } from "../sheet/read-sheet.ts";
import type { Sheet, Warning } from "../sheet/row.ts";
import { sha256Of } from "../text/hash.ts";
import { CellsError, type Problem } from "../text/problems.ts";
import { openSheet } from "./sheet-text.ts";
import { pooledSheets, presentSheets, type Study, type StudySheet } from "./study.ts";

/** All of a study that its numbers depend on. */
export type StudyInputs = Pick<Study, "sheets" | "leftOutKinds" | "profile" | "options">;

/** How often a study of one unchanging mat may be told that its sheets disagree. */
const FALSE_ALARMS = 0.01;

/** By the sheet's id. An edit to one sheet leaves the others' readings and separate fits standing. */
const readings = new Map<string, { readonly key: string; readonly text: string; readonly sheet: Sheet }>();
const separateFits = new WeakMap<Sheet, { readonly key: string; readonly result: FitResult | null }>();

function readStudySheet(
  { id, text, file, sha256, notices = [] }: StudySheet,
  leftOutKinds: Study["leftOutKinds"],
): Sheet {
  const key = JSON.stringify([file, sha256, leftOutKinds]);
  const known = readings.get(id);
  if (known?.key === key && known.text === text) return known.sheet;
  const read = readSheet(text, file);
  const rows = read.rows.map((row) =>
    leftOutKinds[row.kind] && !row.exclude
      ? { ...row, exclude: `The study leaves out every ${row.kind} row.` }
      : row,
  );
  const sheet = {
    ...read,
    rows,
    sha256: sha256 ?? read.sha256,
    notices: [...notices.map((notice) => ({ ...notice, rows: [] })), ...read.notices],
  };
  readings.set(id, { key, text, sheet });
  return sheet;
}

/** A file's bytes as a study keeps them. Refuses one that holds no table, but lets in bad cells, to be mended. */
export async function decodeSheet({
  bytes,
  file,
}: {
  bytes: Uint8Array;
  file: string;
}): Promise<Pick<StudySheet, "file" | "text" | "sha256" | "notices">> {
  const { text, notices } = await sheetText(bytes, file);
  openSheet(text, file);
  return {
    file,
    text,
    sha256: sha256Of(bytes),
    ...(notices.length > 0 && { notices: notices.map(({ code, message }) => ({ code, message })) }),
  };
}

export class UnreadableSheets extends InputError {
  /** By the sheet's id. */
  readonly badCells: Readonly<Record<string, readonly Problem[]>>;

  constructor(refusals: ReadonlyMap<string, Error>) {
    super([...refusals.values()].map(({ message }) => message).join("\n"));
    this.badCells = Object.fromEntries(
      [...refusals].map(([id, error]) => [id, error instanceof CellsError ? error.problems : []]),
    );
  }
}

/** The sheets to pool. Every bad one is reported at once. */
export function readStudy(study: StudyInputs): Sheet[] {
  const refusals = new Map<string, Error>();
  const sheets = pooledSheets(study).flatMap((sheet) => {
    try {
      return readStudySheet(sheet, study.leftOutKinds);
    } catch (error) {
      if (!isInputError(error)) throw error;
      refusals.set(sheet.id, error);
      return [];
    }
  });
  if (refusals.size > 0) throw new UnreadableSheets(refusals);
  if (sheets.length > 0) return sheets;
  throw new InputError(
    presentSheets(study).length > 0
      ? "Every sheet of this study is left out. Put at least one back in."
      : "This study has no sheets. Add one, or bring back one that was removed.",
  );
}

/** The pooled fit, with a warning for each sheet that disagrees with others. */
export function fitTogether(
  sheets: readonly Sheet[],
  study: Pick<Study, "profile" | "options">,
  onProgress?: FitOptions["onProgress"],
): FitResult {
  const result = fitSheets(sheets, study.profile, { ...study.options, ...(onProgress && { onProgress }) });
  // Where the groups differ, so will the sheets that hold them, and the groups say it better.
  return sheets.length < 2 || result.groupTests?.some(({ differs }) => differs)
    ? result
    : { ...result, warnings: [...disagreements(sheets, study), ...result.warnings] };
}

/** Null where there is too little to fit, which is no fault in one part of a study. */
export function tried<Result>(work: () => Result): Result | null {
  try {
    return work();
  } catch (error) {
    if (isInputError(error)) return null;
    throw error;
  }
}

/** Tallies determine no one constant to compare, and are slow to fit. */
function withoutTallies(sheet: Sheet): Sheet {
  return { ...sheet, rows: sheet.rows.filter(({ kind }) => kind !== "tally") };
}

function disagreements(
  sheets: readonly Sheet[],
  { profile, options }: Pick<Study, "profile" | "options">,
): Warning[] {
  const key = JSON.stringify([profile, options]);
  const fits = sheets.flatMap((sheet) => {
    if (separateFits.get(sheet)?.key !== key)
      separateFits.set(sheet, {
        key,
        result: tried(() => fitApart([withoutTallies(sheet)], profile, options)),
      });
    const { result } = separateFits.get(sheet)!;
    return result === null ? [] : [{ file: sheet.file, result }];
  });
  const chance = FALSE_ALARMS / ((fits.length * (fits.length - 1)) / 2);
  const widestGap = (one: (typeof fits)[number], other: (typeof fits)[number]): string | undefined => {
    const found = compareFits(one.result, other.result, chance).differences.filter(({ differs }) => differs);
    // A constant means more to a reader than a ratio of two does.
    const plain = found.filter(({ name }) => name !== "returnPerStiffness");
    return greatest(plain.length > 0 ? plain : found, ({ sigmas }) => Math.abs(sigmas))?.message;
  };

  // The sheet at odds with the most others is named first and set aside, so that one odd day gives one warning.
  const warnings: Warning[] = [];
  let clashes = fits.map((fit) => ({
    fit,
    rivals: fits.filter((other) => other !== fit && widestGap(fit, other) !== undefined),
  }));
  for (;;) {
    const worst = greatest(clashes.toReversed(), ({ rivals }) => rivals.length);
    const [rival] = worst?.rivals ?? [];
    if (worst === undefined || rival === undefined) return warnings;
    const { fit, rivals } = worst;
    const message = [
      `${fit.file} disagrees with ${listOf(
        rivals.map(({ file }) => file),
        4,
      )}.`,
      widestGap(fit, rival),
      "The pooled values may be true of neither. Leave a sheet out, or give another mat a study of its own.",
    ].join(" ");
    warnings.push({ code: "sheets-disagree", message, rows: [] });
    clashes = clashes.flatMap((each) =>
      each === worst ? [] : { ...each, rivals: each.rivals.filter((other) => other !== fit) },
    );
  }
}

export interface DayFit {
  readonly date: string;
  readonly files: readonly string[];
  /** None of the day's sheets is in the pooled fit. */
  readonly leftOut: boolean;
  readonly constants: FitResult["constants"];
}

/** Each day's sheets fitted with no help from other days, in order of date. A day that cannot be fitted is missing. */
export function fitDays(study: StudyInputs): DayFit[] {
  const dated = presentSheets(study).filter(({ date, example }) => date !== null && !example);
  return groups(dated, ({ date }) => date!)
    .sort(([first], [second]) => first.localeCompare(second))
    .flatMap(([date, all]) => {
      const leftOut = all.every((sheet) => sheet.leftOut);
      const used = all.filter((sheet) => leftOut || !sheet.leftOut);
      const result = tried(() =>
        fitApart(
          used.map((sheet) => withoutTallies(readStudySheet(sheet, study.leftOutKinds))),
          study.profile,
          study.options,
        ),
      );
      return result?.converged
        ? { date, files: used.map(({ file }) => file), leftOut, constants: result.constants }
        : [];
    });
}
