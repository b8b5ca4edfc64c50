import { computed, signal } from "@preact/signals-core";
import { z } from "zod";
import type { FitOptions } from "../../calibration/fit/result.ts";
import { readSheet } from "../../calibration/sheet/read-sheet.ts";
import type { Sheet } from "../../calibration/sheet/row.ts";
import felt from "../../data/felt-reconstructed.csv?raw";
import shots from "../../data/tucker-1979-reconstructed.csv?raw";
import { FITTED_NAMES, FLIGHT_MODELS } from "../../engine/constants.ts";
import { savedSignal } from "./storage.ts";
import { unusedName } from "./unused-name.ts";

const sheetTextSchema = z.object({
  file: z.string(),
  text: z.string(),
  /** An example gives way to the user's own sheets, and is never mixed with them. */
  example: z.boolean().optional(),
  /** Of the file that the text was decoded from, until the text is edited. */
  sha256: z.string().optional(),
});

export type SheetText = z.infer<typeof sheetTextSchema>;

const optionsSchema = z.object({
  model: z.enum(FLIGHT_MODELS).optional(),
  fix: z.partialRecord(z.enum(FITTED_NAMES), z.number().nullable()).optional(),
  free: z.array(z.enum(FITTED_NAMES)).optional(),
  robust: z.boolean().optional(),
  rulerError: z.number().optional(),
});

const BUNDLED: SheetText[] = [
  { file: "tucker-1979-reconstructed.csv", text: shots, example: true },
  { file: "felt-reconstructed.csv", text: felt, example: true },
];
const UNDO_DEPTH = 50;

const saved = savedSignal("sheets", "your sheets", z.array(sheetTextSchema), []);
const earlier = signal<SheetText[][]>([]);

/** The sheets being fitted, which every notebook shares. With none, the bundled ones. */
export const sheetTexts = computed(() => (saved.value.length > 0 ? saved.value : BUNDLED));
export const usingBundled = computed(() => sheetTexts.value === BUNDLED);
export const fitOptions = savedSignal<FitOptions>("fit-options", "your fit options", optionsSchema, {});
export const canUndoSheets = computed(() => earlier.value.length > 0);

const readings = new WeakMap<SheetText, Sheet | Error>();

/** The sheet, or why it cannot be read. Each text is read once. */
export function readingOf(source: SheetText): Sheet | Error {
  let reading = readings.get(source);
  if (reading === undefined) {
    try {
      const sheet = readSheet(source.text, source.file);
      reading = { ...sheet, sha256: source.sha256 ?? sheet.sha256 };
    } catch (error) {
      reading = error as Error;
    }
    readings.set(source, reading);
  }
  return reading;
}

export function replaceSheets(next: SheetText[]): void {
  earlier.value = [saved.value, ...earlier.value.slice(0, UNDO_DEPTH)];
  saved.value = next;
}

export function undoSheets(): void {
  const [last = saved.value, ...rest] = earlier.value;
  earlier.value = rest;
  saved.value = last;
}

/** Adds the user's sheets in place of any example, and of any earlier sheet of the same name. */
export function addSheets(...added: readonly SheetText[]): void {
  const kept = sheetTexts.value.filter(
    ({ file, example }) => !example && !added.some((sheet) => sheet.file === file),
  );
  replaceSheets([...kept, ...added]);
}

export function editSheet(file: string, text: string): void {
  replaceSheets(
    sheetTexts.value.map((sheet) => (sheet.file === file ? { file, text, example: sheet.example } : sheet)),
  );
}

/** "pasted.csv", or "pasted-2.csv" if that is taken. */
export function unusedFileName(stem: string): string {
  const taken = sheetTexts.value.map(({ file }) => file);
  return unusedName(`${stem}.csv`, taken, (number) => `${stem}-${number}.csv`);
}
