import { InputError, isInputError } from "../../engine/input-error.ts";
import { listSome } from "../../engine/words.ts";
import { writeCsv } from "./csv-out.ts";
import { decodeText, isZip } from "./decode.ts";
import type { GridRow } from "./grid.ts";
import { checkFileSize } from "./limits.ts";
import { quote } from "./problems.ts";
import type { Tab } from "./xlsx.ts";

/** A tab as CSV, in which a line is a row of the tab. */
export interface TabText {
  readonly name: string;
  readonly text: string;
  /** Why it is not to be read. Its text is then empty. */
  readonly unread?: string;
}

type IsWanted = (rows: readonly GridRow[]) => boolean;

const ROWS_JUDGED = 200;

/** A text file decoded, or a workbook's first wanted tab, with a notice that names the others. */
export async function fileText(
  bytes: Uint8Array,
  file: string,
  isWanted: IsWanted,
): Promise<{ text: string; notice?: string }> {
  if (!isZip(bytes)) return { text: decodeText(bytes, file) };
  const tabs = await workbookTexts(bytes, file, isWanted);
  const chosen = tabs.find((tab) => tab.unread === undefined);
  if (!chosen) return { text: "" };
  const others = tabs.filter((tab) => tab !== chosen).map(describeTab);
  const notice = `${file}: the tab ${quote(chosen.name)} is read, and not ${listSome(others)}. Save another tab as its own file to use it.`;
  return { text: chosen.text, ...(others.length > 0 && { notice }) };
}

export function describeTab({ name, unread }: TabText): string {
  return unread === undefined ? quote(name) : `${quote(name)} (${unread})`;
}

/** Every tab that holds anything. If none is wanted, the first is to be read, so that its reader can say what it lacks. */
export async function workbookTexts(bytes: Uint8Array, file: string, isWanted: IsWanted): Promise<TabText[]> {
  const tabs = await loadTabs(bytes, file);
  const wanted = tabs.filter((tab) => isWanted(firstRows(tab)));
  if (!wanted.some(({ state }) => state === "visible")) {
    if (wanted[0]) {
      throw new InputError(`${file}: the tab ${quote(wanted[0].name)} is hidden. Unhide it to have it read.`);
    }
    if (tabs.some(({ state }) => state === "damaged")) throw damaged(file);
    wanted.push(...tabs.filter(({ state }) => state === "visible").slice(0, 1));
  }
  return tabs.map((tab) => {
    const { name, state, rows } = tab;
    if (state === "visible" && wanted.includes(tab)) return { name, text: writeCsv(rows) };
    return { name, text: "", unread: state === "visible" ? "no table found" : state };
  });
}

function firstRows({ rows }: Tab): GridRow[] {
  return rows.slice(0, ROWS_JUDGED).map((row, index) => ({
    line: index + 1,
    cells: row.map((cell) => String(cell ?? "").trim()),
  }));
}

async function loadTabs(bytes: Uint8Array, file: string): Promise<Tab[]> {
  checkFileSize(bytes.length, file);
  // Loaded on demand: the parser is large, and most people never open a workbook.
  const { readTabs } = await import("./xlsx.ts");
  try {
    return readTabs(bytes, file);
  } catch (error) {
    throw isInputError(error) ? error : damaged(file, error);
  }
}

function damaged(file: string, cause?: unknown): InputError {
  const message = `${file} is damaged, or is not an .xlsx workbook. Save it again as .xlsx or as CSV.`;
  return new InputError(message, { cause });
}
