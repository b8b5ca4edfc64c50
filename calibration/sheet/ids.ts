import type { Row, Sheet } from "./row.ts";

/** A repeated id becomes "S1 (2)". Rows whose id is new come back as they are. */
export function withUniqueIds(rows: readonly Row[]): Row[] {
  const taken = new Set(rows.map((row) => row.id));
  const uses = new Map<string, number>();
  return rows.map((row) => {
    let use = (uses.get(row.id) ?? 0) + 1;
    while (use > 1 && taken.has(`${row.id} (${use})`)) use++;
    uses.set(row.id, use);
    return use === 1 ? row : { ...row, id: `${row.id} (${use})` };
  });
}

/** For one fit of several sheets: an id that more than one of them uses becomes "tuesday.csv:S1". */
export function distinguishSheets(sheets: readonly Sheet[]): Sheet[] {
  const uses = new Map<string, number>();
  for (const { id } of sheets.flatMap((sheet) => sheet.rows)) uses.set(id, (uses.get(id) ?? 0) + 1);
  const unique = withUniqueIds(
    sheets.flatMap(({ file, rows }) =>
      rows.map((row) =>
        uses.get(row.id) === 1 ? row : { ...row, id: `${file.split(/[\\/]/).at(-1)}:${row.id}` },
      ),
    ),
  );
  let start = 0;
  return sheets.map((sheet) => {
    const rows = unique.slice(start, (start += sheet.rows.length));
    const renamed = new Map(sheet.rows.map((row, index) => [row.id, rows[index]?.id]));
    const notices = sheet.notices.map((notice) => ({
      ...notice,
      rows: notice.rows.map((id) => renamed.get(id) ?? id),
    }));
    return { ...sheet, rows, notices };
  });
}
