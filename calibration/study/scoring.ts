/** Rows that join a study are first a test of what it knew without them. The study keeps each such score. */
import { max } from "d3";
import { checkRows } from "../check/check.ts";
import type { CheckResult } from "../check/result.ts";
import { fitSheets } from "../fit/fit.ts";
import type { Profile } from "../profile/profile.ts";
import { updateProfile } from "../profile/update.ts";
import type { Sheet } from "../sheet/row.ts";
import { sha256Of } from "../text/hash.ts";
import { readStudy, tried, type StudyInputs } from "./fit-study.ts";
import { profileIn } from "./history.ts";
import { hasOwnSheets, pooledSheets, withCheck, type CheckRecord, type Study } from "./study.ts";

export type ScoringInputs = StudyInputs & Pick<Study, "checks">;
type Span = CheckRecord["spans"][number];

/** A record keeps its counts whole, and this many of its predictions, and of the rows that a warning names. */
const MOST_KEPT = 300;

const UNSCORED: CheckResult = {
  verdict: "cannot-tell",
  headline: "These were the first rows, so nothing could predict them.",
  held: 0,
  count: 0,
  subjects: [],
  predictions: [],
  warnings: [],
};

/** How many of a sheet's rows the profile was fitted to. In a study names are unique, and sheets grow only at the end. */
function countSeen({ fittedFrom }: Profile, { file, sha256 }: Sheet): number {
  return (
    max(fittedFrom, (fitted) => (fitted.file === file || fitted.sha256 === sha256 ? fitted.rows : 0)) ?? 0
  );
}

/** What the study knows from these sheets: its profile, with their fit written to it unless that has been done. */
function profileKnowing(sheets: readonly Sheet[], { profile, options }: StudyInputs): Profile {
  if (sheets.every((sheet) => sheet.rows.length <= countSeen(profile, sheet))) return profile;
  const fitBy = (by?: readonly string[]): Profile | null =>
    tried(
      () =>
        updateProfile(
          profile,
          fitSheets(sheets, profile, { ...options, by, trend: undefined, compareModels: false }),
        ).profile,
    );
  // The column that the study groups by may have come only with the new rows.
  return (options.by && fitBy(options.by)) ?? fitBy() ?? profile;
}

/** Tests what a study knows on sheets that are not part of it. */
export function checkAgainstStudy(sheets: readonly Sheet[], study: StudyInputs): CheckResult {
  const seen = pooledSheets(study).length > 0 ? readStudy(study) : [];
  return checkRows(sheets, profileKnowing(seen, study), { rulerError: study.options.rulerError, seen });
}

/** The record to add, or to put in place of the latest. Null if there is nothing new, or a fault that the fit will report. */
export function nextRecord(study: ScoringInputs): CheckRecord | null {
  return hasOwnSheets(study) ? tried(() => recordFor(study)) : null;
}

function recordFor(study: ScoringInputs): CheckRecord | null {
  const read = readStudy(study);
  const stored = pooledSheets(study);
  const sheets = new Map(stored.map(({ id }, index) => [id, read[index]!]));
  const covered = study.checks.flatMap(({ spans }) => spans);
  const added = [...sheets].flatMap(([id, sheet]) => {
    const last = max(covered, (span) => (span.sheet === id ? span.to : 0)) ?? 0;
    const rows = sheet.rows.slice(countSeen(study.profile, sheet)).filter(({ line }) => line > last);
    return rows.length === 0 ? [] : { rows, span: { sheet: id, from: rows[0]!.line, to: rows.at(-1)!.line } };
  });
  const profileHash = sha256Of(JSON.stringify(study.profile));
  const digestOf = (spans: readonly Span[]): string =>
    spans.map(({ sheet }) => sheets.get(sheet)?.sha256).join();
  const partOf = (spans: readonly Span[], isNew: boolean): Sheet[] =>
    [...sheets].flatMap(([id, sheet]) => {
      const span = spans.find((each) => each.sheet === id);
      const rows = sheet.rows.filter(({ line }) => (span !== undefined && line >= span.from) === isNew);
      return rows.length === 0 ? [] : { ...sheet, rows };
    });
  const recordOf = (spans: Span[], profile: Profile | undefined): CheckRecord => {
    const own = stored.filter(({ id }) => spans.some(({ sheet }) => sheet === id));
    const options = { rulerError: study.options.rulerError, seen: partOf(spans, false) };
    return {
      id: `${spans[0]!.sheet}:${spans[0]!.from}`,
      date: max(own, ({ date }) => date ?? undefined) ?? null,
      files: own.map(({ file }) => file),
      spans,
      ...(profile ? shortened(checkRows(partOf(spans, true), profile, options)) : UNSCORED),
      basis: { profileHash, digest: digestOf(spans), ...(profile && { profile }) },
    };
  };

  const latest = study.checks.at(-1);
  const basis = latest?.spans.every(({ sheet }) => sheets.has(sheet)) ? latest.basis : undefined;
  const frozen = (): Profile | undefined => basis?.profile && profileIn(basis.profile);
  const [only] = added;
  if (only === undefined) {
    // A slip in typing is mended after it is seen, so the latest rows are scored afresh by the same predictions.
    if (basis?.profile === undefined || basis.digest === digestOf(latest!.spans)) return null;
    const mended = recordOf(latest!.spans, frozen());
    return { ...mended, basis: { ...mended.basis!, profileHash: basis.profileHash } };
  }
  // Rows that are typed or filmed one by one would be no test alone, so they are scored together until the next write.
  const isOneMore = added.length === 1 && only.rows.length === 1 && only.rows[0]!.kind !== "tally";
  const grown = latest?.spans.find(({ sheet }) => sheet === only.span.sheet);
  if (isOneMore && grown !== undefined && basis?.profileHash === profileHash)
    return recordOf(
      latest!.spans.map((span) => (span === grown ? { ...span, to: only.span.to } : span)),
      frozen(),
    );
  const spans = added.map(({ span }) => span);
  const known = profileKnowing(partOf(spans, false), study);
  // Which rows are new is settled here, by line, so the profile's own list of files could only mislead.
  return recordOf(spans, known.fittedFrom.length > 0 ? { ...known, fittedFrom: [] } : undefined);
}

export function withNewRowsScored(study: Study): Study {
  const record = nextRecord(study);
  return record === null ? study : withCheck(study, record);
}

function shortened(result: CheckResult): CheckResult {
  const { predictions, warnings } = result;
  const stride = Math.ceil(predictions.length / MOST_KEPT);
  return {
    ...result,
    // By the golden ratio, since a fixed stride would keep only one quantity of each row.
    predictions: predictions.filter((_, index) => (index * 0.618034) % 1 < 1 / stride),
    warnings: warnings.map((warning) => ({ ...warning, rows: warning.rows.slice(0, MOST_KEPT) })),
  };
}
