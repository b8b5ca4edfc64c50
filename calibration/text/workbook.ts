import { InputError, isInputError } from "../../engine/input-error.ts";
import { writeCsv, type CsvCell } from "./csv-out.ts";
import { decodeText, isZip } from "./decode.ts";
import type { GridRow } from "./grid.ts";
import { checkFileSize } from "./limits.ts";
import { quote } from "./problems.ts";
import { listSome } from "../../engine/words.ts";

interface Tab {
  readonly name: string;
  readonly rows: readonly (readonly CsvCell[])[];
}

const ROWS_JUDGED = 200;

/** A text file decoded, or a workbook's first wanted tab as CSV, in which a line is a row of the tab. */
export async function fileText(
  bytes: Uint8Array,
  file: string,
  isWanted: (rows: readonly GridRow[]) => boolean,
): Promise<{ text: string; notice?: string }> {
  checkFileSize(bytes.length, file);
  if (!isZip(bytes)) return { text: decodeText(bytes, file) };
  const filled = (await readTabs(bytes, file)).filter((tab) => tab.rows.length > 0);
  const chosen = filled.find((tab) => isWanted(firstRows(tab))) ?? filled[0];
  if (!chosen) return { text: "" };
  const others = filled.filter((tab) => tab !== chosen).map((tab) => quote(tab.name));
  const notice = `${file}: the tab ${quote(chosen.name)} is read, and not ${listSome(others)}. Save another tab as its own file to use it.`;
  return { text: writeCsv(chosen.rows), ...(others.length > 0 && { notice }) };
}

function firstRows({ rows }: Tab): GridRow[] {
  return rows.slice(0, ROWS_JUDGED).map((row, index) => ({
    line: index + 1,
    cells: row.map((cell) => String(cell ?? "")),
  }));
}

async function readTabs(bytes: Uint8Array, file: string): Promise<Tab[]> {
  // Loaded on demand: most people never open a workbook.
  const [{ default: readWorkbook }, { checkedWorkbook }] = await Promise.all([
    import("read-excel-file/universal"),
    import("./workbook-guard.ts"),
  ]);
  try {
    const tabs = await readWorkbook(checkedWorkbook(bytes, file));
    return tabs.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(cellOf)) }));
  } catch (error) {
    if (isInputError(error)) throw error;
    throw new InputError(
      `${file} is damaged, or is not an .xlsx workbook. Save it again as .xlsx or as CSV.`,
      {
        cause: error,
      },
    );
  }
}

function cellOf(value: unknown): CsvCell {
  if (typeof value === "string") return value.replace(/[\r\n]+/g, " ");
  if (typeof value === "number") return value;
  if (typeof value === "boolean") return String(value);
  // A date where a number should be is then refused, and shows what the spreadsheet made of the entry.
  return value == null ? null : JSON.stringify(value).replace(/"|T00:00:00.000Z/g, "");
}
