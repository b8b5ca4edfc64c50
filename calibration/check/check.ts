/** Tests a profile on rows that it has not seen. Nothing is fitted. */
import { FITTED_NAMES } from "../../engine/constants.ts";
import { countOf, listSome } from "../../engine/words.ts";
import { findColumn, ownColumnsOf, type Column } from "../fit/columns.ts";
import { copiesIn, copyWarnings, withoutRepeatedSheets } from "../fit/repeats.ts";
import { allotSlots } from "../fit/shared-errors.ts";
import { sheetName } from "../profile/labels.ts";
import { findSquidger, profileFor, squidgerNames, titleOfChoice } from "../profile/offsets.ts";
import { constantsOf, misfitNotices, OFFSET_NAMES, type Profile } from "../profile/profile.ts";
import { roleOfColumn } from "../profile/update-offsets.ts";
import { distinguishSheets } from "../sheet/ids.ts";
import { kindOf, type Row, type Sheet, type Warning } from "../sheet/row.ts";
import { quote } from "../text/problems.ts";
import { predictHand } from "./hand.ts";
import { ReadingPredictor } from "./readings.ts";
import type { CheckResult } from "./result.ts";
import { judge } from "./verdict.ts";

export interface CheckOptions {
  /** The relative sd of the ruler, for each sheet that does not state its own. */
  readonly rulerError?: number | undefined;
  /** Rows that the profile was fitted to. It remembers only whole files, so this finds copies of them in others. */
  readonly seen?: readonly Sheet[];
}

/** The profile has an error for each constant, and one for the ratio of two of them. */
const PROFILE_ERRORS = FITTED_NAMES.length + 1;

export function checkRows(
  given: readonly Sheet[],
  profile: Profile,
  options: CheckOptions = {},
): CheckResult {
  const distinct = withoutRepeatedSheets(given);
  const sheets = distinguishSheets(distinct.sheets);
  const { fresh, seen, copies } = sortRows(sheets, profile, options.seen ?? []);
  const { size, slotsOf } = allotSlots(fresh, options.rulerError, PROFILE_ERRORS);
  const rows = fresh.flatMap((sheet) => sheet.rows);
  const predictorFor = predictorsOf(profile, rows);
  const scored = [
    ...fresh.flatMap((sheet) =>
      sheet.rows.flatMap((row) => predictorFor(row).predict(row, slotsOf(sheet, row), size)),
    ),
    ...predictHand(rows, profile),
  ];
  const predicted = new Set(scored.map(({ row }) => row));
  const unscored = rows.filter((row) => !predicted.has(row));
  const result = scored.length > 0 ? judge(scored) : nothingToJudge(seen.length > 0 && rows.length === 0);
  const invented = [...predicted].filter(({ provenance }) => provenance === "reconstructed");
  const warnings: Warning[] = [
    ...warning("seen-rows", seen, (count) => {
      const files = listSome([...new Set(seen.map(({ file }) => file))]);
      return `The profile was fitted to ${count} of ${files}. Rows that it has seen are no test of it, and are not scored.`;
    }),
    ...namesakes(fresh, profile, seen),
    ...warning(
      "unknown-squidger",
      ofUnknownSquidgers(profile, rows),
      (count) =>
        `The profile does not have the squidger of ${count}, so its pooled offsets stand in. It has ${listSome(squidgerNames(profile))}.`,
    ),
    ...result.warnings,
    ...warning("unscored-rows", unscored, (count) => {
      const [first] = unscored as [Row];
      return `Nothing could be predicted of ${count}. Take ${first.kind} ${quote(first.id)} on line ${first.line} of ${first.file}. ${whyUnscored(first, profile)}`;
    }),
    ...warning(
      "reconstructed-rows",
      invented,
      (count) => `This rests on ${count} of invented numbers, which say nothing of a real mat.`,
    ),
    ...misfitNotices(profile).map((message) => ({ code: "model-misfit", message, rows: [] })),
    ...distinct.warnings,
    ...copyWarnings(copies),
    ...sheets.flatMap(({ notices }) => notices),
  ];
  return {
    ...result,
    warnings: warnings.map(({ code, message, rows }) => ({ code, message, rows: [...rows] })),
  };
}

function warning(code: string, rows: readonly Row[], say: (count: string) => string): Warning[] {
  return rows.length === 0
    ? []
    : [{ code, message: say(countOf(rows.length, "row")), rows: rows.map(({ id }) => id) }];
}

function nothingToJudge(areAllSeen: boolean): CheckResult {
  const headline = areAllSeen
    ? "The profile has seen every one of these rows, so they cannot test it. Measure some new ones."
    : "No row has enough in it for one reading to be predicted from the others.";
  return { verdict: "cannot-tell", headline, held: 0, count: 0, subjects: [], predictions: [], warnings: [] };
}

function whyUnscored(row: Row, profile: Profile): string {
  const kind = kindOf(row.kind);
  const impossible = kind.whyImpossible?.(row, constantsOf(profile), 0);
  return impossible ? `It ${impossible}` : kind.whatToAdd(row);
}

/** Rows that were never a file have a hash of zeros, which identifies nothing. */
function wasFittedTo({ fittedFrom }: Profile, { sha256 }: Sheet): boolean {
  return /[^0]/.test(sha256) && fittedFrom.some((fitted) => fitted.sha256 === sha256);
}

function sortRows(
  sheets: readonly Sheet[],
  profile: Profile,
  earlier: readonly Sheet[],
): { fresh: Sheet[]; seen: Row[]; copies: Map<Row, Row> } {
  const included = ({ rows }: Sheet): Row[] => rows.filter((row) => !row.exclude);
  const [old, others] = [true, false].map((isOld) =>
    sheets.filter((sheet) => wasFittedTo(profile, sheet) === isOld),
  ) as [Sheet[], Sheet[]];
  const known = new Set([...earlier, ...old].flatMap(included));
  const repeats = copiesIn([...earlier, ...old, ...others].map(included));
  const repeated = others.flatMap(included).filter((row) => repeats.has(row));
  const isSeen = (row: Row): boolean => known.has(repeats.get(row)!);
  return {
    fresh: others.map((sheet) => ({ ...sheet, rows: included(sheet).filter((row) => !repeats.has(row)) })),
    seen: [...old.flatMap(included), ...repeated.filter(isSeen)],
    copies: new Map(repeated.flatMap((row) => (isSeen(row) ? [] : [[row, repeats.get(row)!] as const]))),
  };
}

function namesakes(sheets: readonly Sheet[], { fittedFrom }: Profile, seen: readonly Row[]): Warning[] {
  return sheets.flatMap(({ file }) => {
    const namesake = fittedFrom.findLast((fitted) => sheetName(fitted.file) === sheetName(file));
    if (namesake === undefined || seen.some((row) => row.file === file)) return [];
    const message =
      `The profile was fitted to another ${sheetName(file)}, of ${countOf(namesake.rows, "row")}. ` +
      "If this is that sheet, edited, those rows flatter it: check the new rows alone.";
    return { code: "same-name", message, rows: [] };
  });
}

/** Under any header by which a grouped fit would have stored the squidgers. */
function squidgerColumn(rows: readonly Row[]): Column | undefined {
  const columns = ownColumnsOf(rows);
  return findColumn(columns, "squidger") ?? columns.find(({ name }) => roleOfColumn(name) === "squidger");
}

/** The shots of a squidger that is missing from a profile which holds others. */
function ofUnknownSquidgers(profile: Profile, rows: readonly Row[]): Row[] {
  const column = squidgerNames(profile).length > 0 ? squidgerColumn(rows) : undefined;
  return rows.filter(
    (row) => row.kind === "shot" && column?.cellOf(row) && !findSquidger(profile, column.cellOf(row)),
  );
}

/** Each row is predicted with the offsets that the profile holds for its squidger and its size of wink. */
function predictorsOf(profile: Profile, rows: readonly Row[]): (row: Row) => ReadingPredictor {
  const squidgers = squidgerColumn(rows);
  const common = new ReadingPredictor(profile);
  const known = new Map<string, ReadingPredictor>();
  return (row) => {
    const named = squidgers?.cellOf(row);
    const choice = { squidger: named && findSquidger(profile, named), wink: row.wink };
    const key = JSON.stringify(choice);
    if (!known.has(key)) {
      const chosen = profileFor(profile, choice);
      const isOwn = OFFSET_NAMES.some((name) => chosen.constants[name] !== profile.constants[name]);
      const label = ` (${titleOfChoice(choice).replace(/^./, (first) => first.toLowerCase())})`;
      known.set(key, isOwn ? new ReadingPredictor(chosen, label) : common);
    }
    return known.get(key)!;
  };
}
