import { statSync } from "node:fs";
import { basename } from "node:path";
import { readSheetFile } from "../../calibration/sheet/read-sheet.ts";
import type { Sheet } from "../../calibration/sheet/row.ts";
import { checkFileSize, LIMITS } from "../../calibration/text/limits.ts";
import { InputError, isInputError } from "../../engine/input-error.ts";
import { explainFault, readUpTo } from "../store/files.ts";
import { BUNDLED_SHEETS } from "../store/locations.ts";
import { notice } from "./output.ts";

const STANDARD_INPUT = 0;

/** A user's file, or standard input for "-". One that is missing or past the size limit is an InputError. */
export function readInput(file: string): Uint8Array {
  try {
    if (file === "-") return readUpTo(STANDARD_INPUT, LIMITS.bytes);
    checkFileSize(statSync(file).size, file);
    return readUpTo(file, LIMITS.bytes);
  } catch (error) {
    throw explainFault(error, "read", file);
  }
}

/** The bundled sheets when none is named. Every bad sheet is reported at once. */
export async function readSheets(files: readonly string[]): Promise<Sheet[]> {
  if (files.length === 0) {
    notice("No sheet was named, so this uses the bundled ones. Their rows are reconstructed, not measured.");
    return readSheets(BUNDLED_SHEETS);
  }
  const sheets: Sheet[] = [];
  const refusals: string[] = [];
  for (const file of files) {
    try {
      sheets.push(await readSheetFile(readInput(file), sheetName(file, files)));
    } catch (error) {
      if (!isInputError(error)) throw error;
      refusals.push(error.message);
    }
  }
  if (refusals.length > 0) throw new InputError(refusals.join("\n"));
  return sheets;
}

/** Profiles and reports get shared, so they name a sheet without its folders unless two would be confused. */
function sheetName(file: string, files: readonly string[]): string {
  if (file === "-") return "standard input";
  return files.some((other) => other !== file && basename(other) === basename(file)) ? file : basename(file);
}
