import { sheetText } from "../../calibration/sheet/read-sheet.ts";
import { readTable } from "../../calibration/sheet/table.ts";
import { checkFileSize } from "../../calibration/text/limits.ts";
import { notify } from "./notify.ts";
import type { SheetText } from "./work.ts";
import { sha256Of } from "../../calibration/text/hash.ts";

export const SHEET_TYPES = ".csv,.tsv,.txt,.xlsx";

/** Refuses a file that holds no table. Bad cells are let in, to be mended in the editor. */
export async function uploadedSheet(upload: File): Promise<SheetText> {
  checkFileSize(upload.size, upload.name);
  const bytes = new Uint8Array(await upload.arrayBuffer());
  const { text, notices } = await sheetText(bytes, upload.name);
  readTable(text, upload.name);
  for (const { message } of notices) notify(message);
  return { file: upload.name, text, sha256: sha256Of(bytes) };
}
