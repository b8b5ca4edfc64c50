/** Rows that are copies of others. Counted again, they would shrink the error bars for nothing. */
import { group, sum } from "d3";
import { countOf, listSome } from "../../engine/words.ts";
import { sheetName } from "../profile/labels.ts";
import { isTallyOrStop, KIND_QUANTITIES, type Row, type Sheet, type Warning } from "../sheet/row.ts";

/** Two rows that agree in this many readings did not do so by chance. */
const TELLING_READINGS = 3;
/** Drops from one height, read to the millimetre, may well agree a few times, but not more often than this. */
const MOST_COINCIDENCES = 6;
/** Counts often come out the same twice, so it takes a run of this many tallies or stops, and of this many tries, to show a copy. */
const TELLING_RUN = { rows: 3, tries: 30, rowsIfNoneAdded: 6 };
/** A stop is taped to the millimetre, so two agree by chance no more often than two tallies of this many tries. */
const TRIES_A_STOP = 10;

/** In SI units. Far finer than any reading, and coarser than the rounding of a change of unit. */
const RESOLUTION = 1e-7;

/** A note of its own is the user's word that a row is a separate measurement. */
function contentOf({ kind, wink, tilt, landingHeight, measured, note }: Row): string {
  let content = `${kind} ${wink} ${tilt} ${landingHeight} ${note ?? ""}`;
  for (const quantity of KIND_QUANTITIES[kind])
    content += `|${Math.round((measured[quantity]?.value ?? NaN) / RESOLUTION)}`;
  return content;
}

/** A file that is given twice, under any names, is fitted once. */
export function withoutRepeatedSheets(sheets: readonly Sheet[]): { sheets: Sheet[]; warnings: Warning[] } {
  const isSame = (one: Sheet, other: Sheet): boolean =>
    one.sha256 === other.sha256 &&
    one.rows.length === other.rows.length &&
    one.rows.every(
      (row, at) => contentOf(row) === contentOf(other.rows[at]!) && row.exclude === other.rows[at]!.exclude,
    );
  const kept: Sheet[] = [];
  const warnings: Warning[] = [];
  for (const sheet of sheets) {
    const first = kept.find((other) => isSame(sheet, other));
    if (first === undefined) kept.push(sheet);
    else {
      const message = `${sheet.file} repeats ${first.file} byte for byte, so its rows count once.`;
      warnings.push({ code: "repeated-rows", message, rows: [] });
    }
  }
  return { sheets: kept, warnings };
}

/** Given each sheet's rows, maps each copy to the row that it repeats. */
export function copiesIn(sheets: readonly (readonly Row[])[]): Map<Row, Row> {
  const part = (isOfHand: boolean): Row[][] =>
    sheets.map((rows) => rows.filter(({ kind }) => isTallyOrStop(kind) === isOfHand));
  return new Map([...copiedReadings(part(false)), ...copiedRuns(part(true))]);
}

/** People add to a sheet of tallies or stops, and then give both versions: one begins with the whole of the other. */
function copiedRuns(sheets: readonly (readonly Row[])[]): Map<Row, Row> {
  const outcomeOf = (row: Row): string =>
    JSON.stringify([contentOf(row), row.target, row.attempts, row.successes, row.source, row.columns]);
  const copies = new Map<Row, Row>();
  sheets.forEach((own, place) => {
    for (const earlier of sheets.slice(0, place)) {
      const run = earlier.slice(0, own.length);
      const fewest = own.length === earlier.length ? TELLING_RUN.rowsIfNoneAdded : TELLING_RUN.rows;
      if (run.length < fewest || run.some((row, at) => outcomeOf(row) !== outcomeOf(own[at]!))) continue;
      if (sum(run, ({ attempts = TRIES_A_STOP }) => attempts) < TELLING_RUN.tries) continue;
      run.forEach((row, at) => copies.set(own[at]!, copies.get(row) ?? row));
    }
  });
  return copies;
}

function copiedReadings(sheets: readonly (readonly Row[])[]): Map<Row, Row> {
  const contents = sheets.map((rows) => group(rows, contentOf));
  const copies = new Map<Row, Row>();
  contents.forEach((own, place) => {
    for (const alike of own.values()) {
      if (alike.length < 2) continue;
      // Rough readings on two mats may well agree, so they are counted among rows whose own columns agree too.
      const sets = isTelling(alike[0]!)
        ? [alike]
        : [...group(alike, ({ columns }) => JSON.stringify(columns)).values()].filter(
            ({ length }) => length > MOST_COINCIDENCES,
          );
      for (const [first, ...rest] of sets) for (const row of rest) copies.set(row, first!);
    }
    for (const earlier of contents.slice(0, place)) {
      const shared = [...own.keys()].filter((content) => earlier.has(content));
      // One sheet that holds most of another was made from it, however few readings its rows have.
      const isOffspring = shared.length > Math.max(1, Math.min(own.size, earlier.size) / 2);
      for (const content of shared) {
        const originals = earlier.get(content)!;
        if (!isOffspring && !isTelling(originals[0]!)) continue;
        for (const row of own.get(content)!.slice(0, originals.length))
          copies.set(row, copies.get(originals[0]!) ?? originals[0]!);
      }
    }
  });
  return copies;
}

function isTelling({ measured }: Row): boolean {
  return Object.keys(measured).length >= TELLING_READINGS;
}

export function copyWarnings(copies: ReadonlyMap<Row, Row>): Warning[] {
  return Array.from(
    group(copies, ([{ file }]) => file),
    ([file, pairs]) => {
      const rows = pairs.map(([{ id }]) => id);
      const originals = [...new Set(pairs.map(([, { id }]) => id))];
      const message =
        `${sheetName(file)}: ${countOf(rows.length, "row")} (${listSome(rows)}) ${rows.length === 1 ? "repeats" : "repeat"} ` +
        `${listSome(originals)} in every reading, and each measurement counts once. If they were measured separately, give each a note of its own.`;
      return { code: "repeated-rows", message, rows };
    },
  );
}
