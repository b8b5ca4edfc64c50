/**
 * A step in a study's history lists each value and cell that it changed, with what stood there before.
 * Undoing it puts back those and nothing else, and only where they still hold what the step left.
 */
import { InputError } from "../../engine/input-error.ts";
import { isStored } from "../../engine/stored-format.ts";
import { parseProfile } from "../profile/parse.ts";
import type { Profile } from "../profile/profile.ts";
import { withRow } from "./sheet-text.ts";
import { isSame, type RowChange, type Step, type Study, type ValueChange } from "./study.ts";

export type Change = ValueChange | RowChange;
type Path = Readonly<ValueChange["path"]>;

/** Counted by topic, so that an evening's typing cannot push a write out of the history. */
const STEPS_KEPT: Readonly<Record<Step["topic"], number>> = { sheets: 500, profile: 100, other: 50 };

/** The study as it now stands cannot take this edit, so sending it again is of no use. */
export class Conflict extends InputError {}

function indexIn(list: readonly unknown[], segment: Exclude<Path[number], string>): number {
  const [[key, name]] = Object.entries(segment) as [[string, string]];
  return list.findIndex((item) => isStored(item) && item[key] === name);
}

export function valueAt(whole: unknown, [segment, ...rest]: Path): unknown {
  if (segment === undefined) return whole;
  if (typeof segment !== "string")
    return Array.isArray(whole) ? valueAt(whole[indexIn(whole, segment)], rest) : undefined;
  return isStored(whole) && Object.hasOwn(whole, segment) ? valueAt(whole[segment], rest) : undefined;
}

/** Shares all that it does not change. Undefined removes a key or an item, and a new item goes last. */
function withValue(whole: unknown, [segment, ...rest]: Path, value: unknown): unknown {
  if (segment === undefined) return value;
  const part = withValue(valueAt(whole, [segment]), rest, value);
  if (typeof segment === "string") {
    const copy: Record<string, unknown> = { ...(isStored(whole) ? whole : {}), [segment]: part };
    if (part === undefined) delete copy[segment];
    return copy;
  }
  const list: readonly unknown[] = Array.isArray(whole) ? whole : [];
  const index = indexIn(list, segment);
  return list.toSpliced(index < 0 ? list.length : index, 1, ...(part === undefined ? [] : [part]));
}

export function sheetPath(id: string, field: string): ValueChange["path"] {
  return ["sheets", { id }, field];
}

export function setValue(study: Study, path: Path, value: unknown): Study {
  return withValue(study, path, value) as Study;
}

export function setText(study: Study, sheet: string, text: string): Study {
  return setValue(setValue(study, sheetPath(sheet, "text"), text), sheetPath(sheet, "sha256"), undefined);
}

/** The changes that turn one value into another: item by item for a list whose items have names, and else whole. */
export function changesBetween(path: ValueChange["path"], before: unknown, after: unknown): ValueChange[] {
  if (isSame(before, after)) return [];
  const items: unknown[] = Array.isArray(after) ? [...(Array.isArray(before) ? before : []), ...after] : [];
  const key = (["file", "id"] as const).find((name) =>
    items.every((item) => typeof valueAt(item, [name]) === "string"),
  );
  if (key !== undefined) {
    const names = new Set(items.map((item) => valueAt(item, [key]) as string));
    const changes = [...names]
      .map((name) => (key === "id" ? { id: name } : { file: name }))
      .map((item) => ({
        path: [...path, item],
        before: valueAt(before, [item]),
        after: valueAt(after, [item]),
      }))
      .filter((change) => !isSame(change.before, change.after));
    const rebuilt = changes.reduce(
      (list, change) => withValue(list, change.path.slice(-1), change.after),
      before,
    );
    if (isSame(rebuilt, after)) return changes;
  }
  return [{ path, before, after }];
}

/** A profile in an old step may be of an earlier version. */
export function profileIn(value: unknown): Profile {
  return parseProfile(JSON.stringify(value ?? null), "The profile");
}

/** Null if a place no longer holds what the change starts from. */
export function changed(study: Study, change: Change): Study | null {
  if ("path" in change) {
    const read = change.path[0] === "profile" ? profileIn : (value: unknown): unknown => value;
    const holds = isSame(valueAt(study, change.path), read(change.before));
    return holds ? setValue(study, change.path, read(change.after)) : null;
  }
  const sheet = study.sheets.find(({ id }) => id === change.sheet);
  if (sheet === undefined) return null;
  let holds = true;
  const text = withRow(sheet.text, change.delimiter, change.row, (cells) => {
    for (const [column, before, after] of change.cells) {
      holds &&= (cells[column] ?? "") === before;
      cells[column] = after;
    }
  });
  return holds ? setText(study, sheet.id, text) : null;
}

function reversed(change: Change): Change {
  return "path" in change
    ? { ...change, before: change.after, after: change.before }
    : { ...change, cells: change.cells.map(([column, before, after]) => [column, after, before]) };
}

export function withStep(study: Study, step: Step): Study {
  const history = [...study.history.filter(({ id }) => id !== step.id), step];
  const oldest = history.filter(({ topic }) => topic === step.topic).at(-1 - STEPS_KEPT[step.topic]);
  return { ...study, history: history.filter((each) => each !== oldest) };
}

/** Undoes a step, or redoes it. A step that is already so is left alone, which makes a double click harmless. */
export function turned(study: Study, id: string, undone: boolean): Study {
  const step = study.history.find((each) => each.id === id);
  if (step === undefined) throw new Conflict("That step is no longer in the history. Nothing was changed.");
  if (step.undone === undone) return study;
  const changes = undone ? step.changes.map(reversed).reverse() : step.changes;
  const later = undone
    ? study.history.slice(study.history.indexOf(step) + 1).filter((each) => !each.undone)
    : [];
  const rival = later.findLast((each) =>
    each.changes.some((theirs) => changes.some((ours) => spoils(ours, theirs))),
  );
  const next = rival
    ? null
    : changes.reduce<Study | null>((now, change) => now && changed(now, change), study);
  if (next !== null) return withStep(next, { ...step, undone });
  const cause = rival
    ? `a later change (${rival.says}). Undo that first, in the study’s history`
    : "a later change";
  throw new Conflict(
    `Cannot ${undone ? "undo" : "redo"} ${step.says}: that would lose ${cause}. Nothing was changed.`,
  );
}

/** Whether making our change would overwrite theirs, or take away the sheet that it was made in. */
function spoils(ours: Change, theirs: Change): boolean {
  if ("path" in ours) {
    if ("path" in theirs) return isSame(ours.path, theirs.path);
    return ours.after === true && isSame(ours.path, sheetPath(theirs.sheet, "removed"));
  }
  if ("path" in theirs || ours.sheet !== theirs.sheet || ours.row !== theirs.row) return false;
  return ours.cells.some(([column]) => theirs.cells.some(([other]) => other === column));
}

/** Takes in a profile that a command or an editor wrote, as a step that can be undone like any other. */
export function withOutsideWrite(study: Study, profile: Profile, id: string, at: string): Study {
  if (isSame(study.profile, profile)) return study;
  const changes = [{ path: ["profile"], before: study.profile, after: profile }];
  const says = "a change to the profile made outside the pages";
  return withStep(
    { ...study, profile },
    { id, at, by: "outside", topic: "profile", says, changes, undone: false },
  );
}
