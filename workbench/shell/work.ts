import { readSheet } from "../../calibration/sheet/read-sheet.ts";
import type { Sheet } from "../../calibration/sheet/row.ts";
import { addCsvRows } from "./study.ts";

export { sheets as sheetTexts } from "./study.ts";
export const readingOf = ({ text, file }: { text: string; file: string }): Sheet | Error =>
  readSheet(text, file);
export const addSheets = ({
  file,
  text,
  example,
}: {
  file: string;
  text: string;
  example: boolean;
}): string => addCsvRows(file, text, { example });
