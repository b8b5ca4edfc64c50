/**
 * Every change to a study is one of these small edits. A store applies each to its latest copy, under a lock,
 * so two tabs that edit at once both get their way, and whatever one overwrites stays in the history.
 */
import { z } from "zod";
import { isInputError } from "../../engine/input-error.ts";
import { countOf, listOf } from "../../engine/words.ts";
import type { Column } from "../sheet/columns.ts";
import { SUSPECT_TRACK } from "../sheet/row.ts";
import { readTable, type SheetTable } from "../sheet/table.ts";
import { isFiller } from "../text/grid.ts";
import { quote } from "../text/problems.ts";
import {
  changed,
  Conflict,
  profileIn,
  setText,
  setValue,
  sheetPath,
  turned,
  valueAt,
  withStep,
  type Change,
} from "./history.ts";
import { cellsOf, firstFreeColumn, openSheet, rowsAt, withRow, type SheetText } from "./sheet-text.ts";
import {
  CHECK_SCHEMA,
  checkStudy,
  hasOwnSheets,
  ID_SCHEMA,
  isSame,
  presentSheets,
  SHEET_SCHEMA,
  STAMP,
  unusedFileName,
  VALUE_CHANGE,
  withCheck,
  type Step,
  type Study,
  type StudySheet,
  type ValueChange,
} from "./study.ts";

const IDS_KEPT = 200;
const WITHDRAWN = "Not found when its track was measured again.";

const SETTABLE = ["name", "archived", "seed", "options", "leftOutKinds", "pages"];
const SETTABLE_IN_SHEET = ["date", "leftOut", "removed"];

function isSettable({ path: [first, , field] }: ValueChange): boolean {
  return first === "sheets"
    ? SETTABLE_IN_SHEET.includes(field as string)
    : SETTABLE.includes(first as string);
}

const ACTION_SCHEMA = z.discriminatedUnion("type", [
  /** Sets options, dates and the pages' values. It becomes a step if it is `undoable`, or overwrites what its tab had not seen. */
  z.object({
    type: z.literal("set"),
    says: z.string(),
    undoable: z.boolean(),
    changes: z.array(VALUE_CHANGE.refine(isSettable)),
  }),
  z.object({
    type: z.literal("add-sheets"),
    sheets: z.array(SHEET_SCHEMA.extend({ replaces: ID_SCHEMA.optional() })),
    /** False for the examples, which are stored when first edited. */
    undoable: z.boolean(),
  }),
  z.object({
    type: z.literal("set-cell"),
    sheet: ID_SCHEMA,
    /** As `rowName` gives it. Null adds a row. */
    row: z.union([z.int().min(0), z.tuple([z.string(), z.int()]), z.null()]),
    /** Null where the sheet has no such column yet. */
    column: z.int().min(0).nullable(),
    header: z.string(),
    value: z.string(),
  }),
  z.object({ type: z.literal("add-column"), sheet: ID_SCHEMA, header: z.string().min(1) }),
  /** Appends the rows of `sheet` to the study's sheet of that id, or else adds it. */
  z.object({
    type: z.literal("add-rows"),
    sheet: SHEET_SCHEMA,
    /** Whether a row whose `source` is already in the study is brought up to date, rather than skipped. */
    replace: z.boolean(),
    /** With `replace`: sources that no longer give a row. Theirs are excluded. */
    withdraw: z.array(z.string()),
  }),
  /** It is no step in the history: a score stands for as long as its sheets do. */
  z.object({ type: z.literal("record-check"), record: CHECK_SCHEMA }),
  z.object({ type: z.literal("write"), says: z.string(), before: z.unknown(), after: z.unknown() }),
  z.object({ type: z.literal(["undo", "redo"]), step: z.string() }),
  /** Fills a study that holds no work yet. */
  z.object({ type: z.literal("adopt"), study: z.unknown() }),
]);

export const EDIT_SCHEMA = z.intersection(z.object(STAMP), ACTION_SCHEMA);

export type Action = z.infer<typeof ACTION_SCHEMA>;
export type Edit = z.infer<typeof EDIT_SCHEMA>;
type ActionOf<Type> = Extract<Action, { type: Type }>;

/** A study in the course of one edit, and the changes that an undo would take back. */
class Draft {
  study: Study;
  readonly changes: Change[] = [];

  constructor(study: Study) {
    this.study = study;
  }

  sheet(id: string): StudySheet {
    const sheet = this.study.sheets.find((each) => each.id === id);
    if (sheet === undefined) throw new Conflict("That sheet is not in this study. Nothing was changed.");
    return sheet;
  }

  set(path: ValueChange["path"], after: unknown): void {
    const before = valueAt(this.study, path);
    if (isSame(before, after)) return;
    this.changes.push({ path, before, after });
    this.study = setValue(this.study, path, after);
  }

  open(id: string): SheetText {
    const { text, file } = this.sheet(id);
    const opened = openSheet(text, file);
    if (opened.text !== text) this.study = setText(this.study, id, opened.text);
    return opened;
  }

  /** A column that is added for a value stays when that is undone, since other rows may have come to use it. */
  columnFor(id: string, header: string): number {
    const opened = this.open(id);
    const known = opened.head.columns.findIndex((column) => column.header === header);
    if (known >= 0) return known;
    const { grid, headerRow } = opened.head;
    const column = firstFreeColumn(opened);
    const text = withRow(this.sheet(id).text, grid.delimiter, headerRow, (cells) => (cells[column] = header));
    this.study = setText(this.study, id, text);
    return column;
  }

  setCells(id: string, { head, rows }: SheetText, row: number, values: ReadonlyMap<number, string>): void {
    const { delimiter } = head.grid;
    const old = cellsOf(rows[row] ?? "", delimiter);
    const cells = [...values]
      .map(([column, value]): [number, string, string] => [column, old[column] ?? "", value.trim()])
      .filter(([, before, after]) => before !== after);
    if (cells.length === 0) return;
    const change = { sheet: id, delimiter, row, isNew: row >= rows.length, cells };
    this.study = changed(this.study, change)!;
    this.changes.push(change);
  }
}

/** Throws a `Conflict`, and changes nothing, if the study cannot take the edit. */
export function applyEdit(study: Study, edit: Edit): Study {
  if (study.applied.includes(edit.id)) return study;
  return {
    ...asConflict(() => edited(study, edit)),
    applied: [...study.applied.slice(1 - IDS_KEPT), edit.id],
  };
}

/** For a store, which must never save what it could not read back. */
export function applyChecked(study: Study, edit: Edit): Study {
  return asConflict(() => checkStudy(applyEdit(study, edit), "The edited study"));
}

function asConflict(work: () => Study): Study {
  try {
    return work();
  } catch (error) {
    throw isInputError(error) ? new Conflict(error.message) : error;
  }
}

function edited(study: Study, edit: Edit): Study {
  const draft = new Draft(study);
  const { id, at, by } = edit;
  const done = (topic: Step["topic"], says: string, undoable = true): Study =>
    undoable && draft.changes.length > 0
      ? withStep(draft.study, { id, at, by, topic, says, changes: draft.changes, undone: false })
      : draft.study;
  switch (edit.type) {
    case "set": {
      const overwrites = edit.changes.some(({ path, before }) => !isSame(valueAt(study, path), before));
      for (const { path, after } of edit.changes) draft.set(path, after);
      const isOfSheets = edit.changes.some(({ path }) => path[0] === "sheets" || path[0] === "leftOutKinds");
      return done(isOfSheets ? "sheets" : "other", edit.says, edit.undoable || overwrites);
    }
    case "add-sheets":
      return done("sheets", addSheets(draft, edit.sheets), edit.undoable);
    case "set-cell":
      return done("sheets", setCell(draft, edit));
    case "add-column": {
      const opened = draft.open(edit.sheet);
      draft.setCells(
        edit.sheet,
        opened,
        opened.head.headerRow,
        new Map([[firstFreeColumn(opened), edit.header]]),
      );
      return done("sheets", `adding the column ${quote(edit.header)} to ${opened.head.file}`);
    }
    case "add-rows":
      return done("sheets", addRows(draft, edit));
    case "record-check":
      return withCheck(study, edit.record);
    case "write":
      if (!isSame(study.profile, profileIn(edit.before))) {
        throw new Conflict(
          `The profile of “${study.name}” was changed by another tab or a command in the meantime. Nothing was written: look it over, and try again.`,
        );
      }
      draft.set(["profile"], profileIn(edit.after));
      return done("profile", edit.says);
    case "undo":
    case "redo":
      return turned(study, edit.step, edit.type === "undo");
    case "adopt":
      return adopted(study, checkStudy(edit.study, "The study"));
  }
}

function adopted(study: Study, other: Study): Study {
  const writesTwice = other.history.length > 0 && study.history.length > 0;
  if (study.sheets.length > 0 || writesTwice || Object.keys(other.pages).some((name) => name in study.pages))
    throw new Conflict(`“${study.name}” already holds work of its own.`);
  const { sheets, checks, options, pages, profile, history } = other;
  return {
    ...study,
    sheets,
    checks,
    options: { ...study.options, ...options },
    pages: { ...study.pages, ...pages },
    ...(history.length > 0 && { profile, history }),
  };
}

function addSheets(draft: Draft, sheets: ActionOf<"add-sheets">["sheets"]): string {
  const names = (): string[] => draft.study.sheets.map(({ file }) => file);
  // Constants that were held to try out an example say nothing of the user's mat.
  if (!hasOwnSheets(draft.study) && sheets.some(({ example }) => !example)) {
    const { fix = {}, free = [] } = draft.study.options;
    if (Object.keys(fix).length > 0) draft.set(["options", "fix"], undefined);
    if (free.length > 0) draft.set(["options", "free"], undefined);
  }
  for (const { id, example } of presentSheets(draft.study))
    if (example && !sheets.some((sheet) => sheet.id === id)) draft.set(sheetPath(id, "removed"), true);
  for (const { replaces, ...sheet } of sheets) {
    if (!draft.study.sheets.some(({ id }) => id === sheet.id)) {
      const stored = { ...sheet, file: unusedFileName(sheet.file, names()), removed: true };
      draft.study = { ...draft.study, sheets: [...draft.study.sheets, stored] };
    }
    draft.set(sheetPath(sheet.id, "removed"), undefined);
    if (replaces === undefined) continue;
    // The two swap names, so that names stay unique whether or not this is undone.
    const [old, spare] = [draft.sheet(replaces).file, draft.sheet(sheet.id).file];
    draft.set(sheetPath(replaces, "removed"), true);
    draft.set(sheetPath(replaces, "file"), spare);
    draft.set(sheetPath(sheet.id, "file"), old);
  }
  const verb = sheets.every(({ replaces }) => replaces !== undefined) ? "replacing" : "adding";
  return `${verb} ${listOf(
    sheets.map(({ id }) => draft.sheet(id).file),
    3,
  )}`;
}

function rowsAdded(step: Step | undefined, sheet: string): number[] {
  return (
    step?.changes.flatMap((change) =>
      "row" in change && change.isNew && change.sheet === sheet ? change.row : [],
    ) ?? []
  );
}

/** A row that an edit added goes by that edit, since by the time it is stored another tab's row may have its number. */
export function rowName(
  { history }: Study,
  sheet: string,
  row: number,
): number | [edit: string, index: number] {
  const step = history.find((each) => rowsAdded(each, sheet).includes(row));
  return step ? [step.id, rowsAdded(step, sheet).indexOf(row)] : row;
}

function setCell(
  draft: Draft,
  { sheet, row: name, column: seenAt, header, value }: ActionOf<"set-cell">,
): string {
  const { columns } = draft.open(sheet).head;
  // Another tab may have renamed the column since, or added its own in the place where this one was to go.
  const hasMoved =
    seenAt !== null &&
    columns[seenAt]?.header !== header &&
    columns.some((column) => column.header === header);
  const column = seenAt === null || hasMoved ? draft.columnFor(sheet, header) : seenAt;
  const opened = draft.open(sheet);
  const number = Array.isArray(name)
    ? rowsAdded(
        draft.study.history.find(({ id }) => id === name[0]),
        sheet,
      )[name[1]]
    : name;
  const row = Math.min(number ?? Infinity, opened.rows.length);
  const { line, cells } = rowsAt(opened, [row])[0]!;
  draft.setCells(sheet, opened, row, new Map([[column, value]]));
  const { file, headerRow } = opened.head;
  if (line === 0) return `adding a row to ${file}`;
  if (row === headerRow) return `renaming ${quote(header)} to ${quote(value)} in ${file}`;
  return `changing ${header} from ${quote(cells[column] ?? "")} to ${quote(value)} on line ${line} of ${file}`;
}

function sourceColumn({ columns }: SheetTable): number {
  return columns.findIndex((column) => column.role === "text" && column.field === "source");
}

/** Where the rows of each `source` lie. A sheet that cannot be read has none. */
export function rowsBySource(study: Pick<Study, "sheets">): Map<string, { sheet: string; row: number }[]> {
  const places = new Map<string, { sheet: string; row: number }[]>();
  for (const { id, text, file } of presentSheets(study)) {
    try {
      if (sourceColumn(openSheet(text, file).head) < 0) continue;
      const table = readTable(text, file);
      const column = sourceColumn(table);
      table.grid.rows.forEach(({ cells: { [column]: source } }, row) => {
        if (!source || row < table.firstDataRow) return;
        if (!places.has(source)) places.set(source, []);
        places.get(source)!.push({ sheet: id, row });
      });
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  }
  return places;
}

/** What a user adds to a row that came from a track, and measuring the track again must not erase. */
function isTypedByUser(column: Column, cell: string): boolean {
  if (column.role === "ignored" || ["force", "note"].includes(column.field)) return cell !== "";
  return column.field === "exclude" && cell !== "" && !cell.startsWith(SUSPECT_TRACK) && cell !== WITHDRAWN;
}

/** Rows go to the sheet of this name and date, if it has been started. */
export function aimedAtItsDay(study: Study, sheet: StudySheet): StudySheet {
  const unnumbered = (name: string): string => name.replace(/-\d+(?=\.\w+$)/, "");
  const started = presentSheets(study).findLast(
    ({ date, file }) => date === sheet.date && unnumbered(file) === unnumbered(sheet.file),
  );
  return { ...sheet, id: started?.id ?? sheet.id };
}

function addRows(draft: Draft, { sheet, replace, withdraw }: ActionOf<"add-rows">): string {
  const incoming = readTable(sheet.text, sheet.file);
  const headers = incoming.columns.map(({ header }) => header);
  const source = sourceColumn(incoming);
  const earlier = rowsBySource(source < 0 && !replace ? { sheets: [] } : draft.study);
  const rows = incoming.grid.rows.slice(incoming.firstDataRow).filter((row) => !isFiller(row));
  const valuesIn = (id: string, cells: readonly string[]): Map<number, string> =>
    new Map(
      cells.flatMap((cell, index) =>
        cell === "" ? [] : [[draft.columnFor(id, headers[index] ?? ""), cell] as const],
      ),
    );
  let target = draft.study.sheets.find(({ id }) => id === sheet.id)?.id;
  let count = 0;
  for (const { cells } of rows) {
    const places = earlier.get(cells[source] ?? "");
    if (places !== undefined && !replace) continue;
    count++;
    const place = places?.shift();
    if (place === undefined && target === undefined) {
      addSheets(draft, [
        { ...sheet, text: `${openSheet(sheet.text, sheet.file).rows[incoming.headerRow]}\n` },
      ]);
      target = sheet.id;
    }
    const id = place?.sheet ?? target!;
    const values = valuesIn(id, cells);
    const opened = draft.open(id);
    const old = place ? cellsOf(opened.rows[place.row] ?? "", opened.head.grid.delimiter) : [];
    opened.head.columns.forEach((column, index) => {
      if (isTypedByUser(column, old[index] ?? "")) values.delete(index);
      else if (!values.has(index)) values.set(index, "");
    });
    draft.setCells(id, opened, place?.row ?? opened.rows.length, values);
  }
  const outdated = replace
    ? [...new Set([...rows.map(({ cells }) => cells[source] ?? ""), ...withdraw])].flatMap(
        (name) => earlier.get(name) ?? [],
      )
    : [];
  for (const { sheet: id, row } of outdated) {
    const values = new Map([[draft.columnFor(id, "exclude"), WITHDRAWN]]);
    draft.setCells(id, draft.open(id), row, values);
  }
  const where = target === undefined ? "" : ` to ${draft.sheet(target).file}`;
  return replace ? `bringing ${countOf(count, "row")} up to date` : `adding ${countOf(count, "row")}${where}`;
}
