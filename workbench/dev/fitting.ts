/** Short ways to set up a fit in a test. */
import { readFileSync } from "node:fs";
import { fitSheets } from "../../calibration/fit/fit.ts";
import type { FitOptions, FitResult } from "../../calibration/fit/result.ts";
import { priorProfile, type Profile } from "../../calibration/profile/profile.ts";
import { readSheet } from "../../calibration/sheet/read-sheet.ts";
import type { Quantity, Row, Sheet } from "../../calibration/sheet/row.ts";
import { sheetOfRows, synthesise, type SynthOptions } from "../../calibration/synth/synth.ts";
import { fixtureBytes, TRUTHS } from "./known-answers.ts";

export function fixtureSheet(name: string): Sheet {
  return readSheet(fixtureBytes(`${name}.csv`), `${name}.csv`);
}

export function bundledSheets(): Sheet[] {
  return ["tucker-1979-reconstructed.csv", "felt-reconstructed.csv"].map((file) =>
    readSheet(readFileSync(new URL(`../../data/${file}`, import.meta.url)), file),
  );
}

/** Rows from lines of CSV. */
export function typedRows(...lines: string[]): readonly Row[] {
  return readSheet(lines.join("\n"), "mat.csv").rows;
}

/** Synthetic rows from the known truths, passed off as measured. Only the kinds asked for. */
export function madeRows(options: Partial<SynthOptions>): Row[] {
  const none = { shots: 0, drops: 0, presses: 0, slides: 0 };
  const { rows } = synthesise({ seed: 1, ...none, ...options, truths: { ...TRUTHS, ...options.truths } });
  return rows.map((row) => ({ ...row, provenance: "measured" }));
}

export function fitRows(
  rows: readonly Row[],
  options: FitOptions = {},
  profile: Profile = priorProfile(),
): FitResult {
  return fitSheets([sheetOfRows(rows)], profile, { compareModels: false, ...options });
}

/** The rows with one reading of one of them changed. */
export function altered(
  rows: readonly Row[],
  id: string,
  quantity: Quantity,
  change: (value: number) => number,
): Row[] {
  return rows.map((row) => {
    const reading = row.measured[quantity];
    if (row.id !== id || reading === undefined) return row;
    return {
      ...row,
      measured: { ...row.measured, [quantity]: { ...reading, value: change(reading.value) } },
    };
  });
}

export function warningsWith({ warnings }: FitResult, code: string): FitResult["warnings"] {
  return warnings.filter((warning) => warning.code === code);
}

export function relativeError(found: number, expected: number): number {
  return Math.abs(found / expected - 1);
}

/** Synthetic rows with columns of their own, and ids that no other such set has. */
export function rowsWith(columns: Record<string, string>, options: Partial<SynthOptions>): Row[] {
  const name = `${Object.values(columns).join("/")}/${options.seed ?? 1}`;
  return madeRows({ ...options, seed: name }).map((row) => ({ ...row, id: `${name}/${row.id}`, columns }));
}
