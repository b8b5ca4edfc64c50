/** The study that this page shows. A page keeps to one for its whole life, so no late result can land in another. */
import { computed, effect, signal, type ReadonlySignal, type Signal } from "@preact/signals-core";
import { constantsOf, priorProfile, type Profile } from "../../calibration/profile/profile.ts";
import type { Row } from "../../calibration/sheet/row.ts";
import { writeSheet } from "../../calibration/sheet/write-sheet.ts";
import { aimedAtItsDay, rowsBySource, type Action } from "../../calibration/study/edits.ts";
import { changesBetween, valueAt } from "../../calibration/study/history.ts";
import {
  hasOwnSheets,
  isSame,
  presentSheets,
  sheetId,
  slugOf,
  type Study,
  type StudySheet,
  type ValueChange,
} from "../../calibration/study/study.ts";
import felt from "../../data/felt-reconstructed.csv?raw";
import shots from "../../data/tucker-1979-reconstructed.csv?raw";
import { isInputError } from "../../engine/input-error.ts";
import { listOf } from "../../engine/words.ts";
import { download } from "./files.ts";
import { complain, notify } from "./notify.ts";
import { choose, openCurrentStudy, randomId, stamped, store } from "./stores/start.ts";

/** A slider that is being dragged is saved this often. */
const SAVE_EVERY_MS = 250;

const { id, session, list } = await openCurrentStudy();

export const studyId = id;
export const { study } = session;
export const profileFile = computed(() => session.stored.value.profileFile);
/** How many pages' values have a change that waits for a pause between saves to end. */
const waitingValues = signal(0);
export const isSaved = computed(() => session.unsent.value.length === 0 && waitingValues.value === 0);
/** What the engine plays by. It follows writes from any tab and from the command line. */
export const profile = computed(() => study.value.profile);
export const constants = computed(() => constantsOf(profile.value));

/** Shows the edit at once, and stores it in the background. */
export function edit(action: Action): void {
  session.edit(stamped(action));
}

/** Resolves once the edit is stored. If it rejects, nothing was changed. */
export function commit(action: Action): Promise<void> {
  return session.commit(stamped(action));
}

/** Sets values in the study. `says` completes "Undo …". */
export function set(
  says: string,
  values: readonly (readonly [ValueChange["path"], unknown])[],
  undoable = true,
): void {
  const changes = values.map(([path, after]) => ({ path, before: valueAt(study.peek(), path), after }));
  edit({ type: "set", says, changes, undoable });
}

/**
 * A JSON value that a page keeps in the study, and that follows other tabs. A list whose items each have a `file`
 * or an `id` is merged item by item. A stored value that `schema` refuses is never written over.
 * `what` names it in messages: "your tracks".
 */
export function savedSignal<T>(
  name: string,
  what: string,
  schema: { parse(stored: unknown): T },
  initial: T,
): Signal<T> {
  const path = ["pages", name];
  const stored = computed(() => valueAt(study.value, path));
  const state = signal(initial);
  /** The stored value and the page's, when the two last agreed. Null while the stored one cannot be read. */
  let agreed: { readonly stored: unknown; readonly shown: T } | null = null;
  let pause: ReturnType<typeof setTimeout> | undefined;
  let isWaiting = false;

  function save(): void {
    if (agreed === null || state.peek() === agreed.shown) return;
    const json: unknown = JSON.parse(JSON.stringify(state.peek() ?? null));
    const changes = changesBetween(path, agreed.stored, json);
    agreed = { stored: json, shown: state.peek() };
    const removed = changes.flatMap(({ path: [, , item], after }) =>
      after === undefined ? Object.values(item ?? {}) : [],
    );
    const says = removed.length > 0 ? `removing ${listOf(removed, 3)} from ${what}` : `a change to ${what}`;
    if (changes.length > 0) edit({ type: "set", says, changes, undoable: removed.length > 0 });
  }

  function load(): void {
    // The page's own change goes in first, and is merged with the other tab's.
    save();
    const value = stored.peek();
    if (agreed !== null && isSame(value, agreed.stored)) return;
    try {
      agreed = { stored: value, shown: value === undefined ? initial : schema.parse(value) };
      state.value = agreed.shown;
    } catch (error) {
      agreed = null;
      const reason = isInputError(error) ? ` (${error.message.replace(/\.$/, "")})` : "";
      const startAfresh = (): void => {
        download(`${name}.json`, JSON.stringify(value), "application/json");
        set(`clearing ${what}`, [[path, undefined]]);
      };
      complain(
        `The study’s copy of ${what} cannot be read${reason}. It is left as it is, and new changes are not saved.`,
        {
          label: "Download it and start afresh",
          run: startAfresh,
        },
      );
    }
  }

  function saveAndPause(): void {
    const hasChanged = agreed !== null && state.peek() !== agreed.shown;
    const mustWait = hasChanged && pause !== undefined;
    if (hasChanged && !mustWait) {
      pause = setTimeout(() => ((pause = undefined), saveAndPause()), SAVE_EVERY_MS);
      save();
    }
    const change = Number(mustWait) - Number(isWaiting);
    isWaiting = mustWait;
    waitingValues.value = waitingValues.peek() + change;
  }

  stored.subscribe(load);
  state.subscribe(saveAndPause);
  addEventListener("leaving", save);
  document.addEventListener("visibilitychange", save);
  return state;
}

export const BUNDLED: readonly StudySheet[] = [
  { id: "bundled-shots", file: "tucker-1979-reconstructed.csv", date: null, text: shots, example: true },
  { id: "bundled-felt", file: "felt-reconstructed.csv", date: null, text: felt, example: true },
];

const storedSheets = computed(() => study.value.sheets);

/** The study's sheets. While it has none, the bundled examples stand in, and they are stored only when edited. */
export const sheets: ReadonlySignal<readonly StudySheet[]> = computed(() => {
  const all = storedSheets.value;
  const present = presentSheets({ sheets: all });
  return present.length > 0 || all.some((sheet) => sheet.id === BUNDLED[0]!.id) ? present : BUNDLED;
});

/** The study with any examples that stand in for its sheets, to hand over. */
export function shownStudy(): Study {
  return { ...study.peek(), sheets: [...sheets.peek()] };
}

/** Call it before an edit that names a sheet. */
export function storeExamples(): void {
  if (sheets.peek() === BUNDLED) edit({ type: "add-sheets", sheets: [...BUNDLED], undoable: false });
}

/** The local date, as sheets hold it. */
export function dayOf(time = new Date()): string {
  return new Date(time.getTime() - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 10);
}

export function newSheet(file: string, text: string, more: Partial<StudySheet> = {}): StudySheet {
  return { id: sheetId(file, randomId(4)), file, date: dayOf(), text, ...more };
}

/** The examples that the user has typed in, and that a new sheet would set aside. */
export function editedExamples(): StudySheet[] {
  const { history } = study.peek();
  const isEdited = (sheet: StudySheet): boolean =>
    history.some(
      ({ undone, changes }) =>
        !undone && changes.some((change) => "sheet" in change && change.sheet === sheet.id),
    );
  return sheets.peek().filter((sheet) => sheet.example && isEdited(sheet));
}

/** Makes an edit that may add a sheet, and says what gave way to it. */
export function editAdding(action: Action): void {
  const [before, edited] = [study.peek(), editedExamples()];
  edit(action);
  const gone = edited
    .filter((sheet) => !sheets.peek().some(({ id }) => id === sheet.id))
    .map(({ file }) => file);
  if (gone.length > 0)
    notify(`Set aside: ${listOf(gone)}. Calibrate can bring it back, under Removed sheets.`);
  if (before.options !== study.peek().options)
    notify("The constants that were fixed for the example are free again.");
  // Asks the browser not to clear its store when space runs short.
  if (!hasOwnSheets(before)) void navigator.storage?.persist?.();
}

interface RowOptions {
  readonly example?: boolean;
  readonly replace?: boolean;
  /** With `replace`: sources that no longer give a row. Their rows are excluded, with that reason. */
  readonly withdraw?: readonly string[];
}

/** Appends CSV rows to today's sheet of this name, or starts one. Gives the name of the sheet that they went to. */
export function addCsvRows(
  file: string,
  text: string,
  { example, replace = false, withdraw = [] }: RowOptions = {},
): string {
  const sheet = aimedAtItsDay(study.peek(), newSheet(file, text, { example: example || undefined }));
  editAdding({ type: "add-rows", sheet, replace, withdraw: [...withdraw] });
  return sheets.peek().find((each) => each.id === sheet.id)?.file ?? file;
}

/**
 * Appends rows, and touches no other. One whose `source` is already in the study is skipped, or with `replace` is
 * brought up to date in place, keeping any force, note or column that the user typed.
 */
export function addRows(
  file: string,
  rows: readonly Row[],
  options: RowOptions = {},
): { file: string; added: number; replaced: number; skipped: number } {
  const known = rowsBySource(study.peek());
  const again = rows.filter(({ source }) => source !== undefined && known.has(source)).length;
  const [replaced, skipped] = options.replace ? [again, 0] : [0, again];
  return { file: addCsvRows(file, writeSheet(rows), options), added: rows.length - again, replaced, skipped };
}

const listed = signal(list.studies);
export const { place } = list;

/** Every study, with this page's as it now stands. */
export const studies = computed(() =>
  listed.value.map((entry) =>
    entry.id === id && entry.profile !== null ? { ...entry, name: name.value } : entry,
  ),
);
const name = computed(() => study.value.name);

async function refreshStudies(): Promise<void> {
  const { studies: latest } = await store.list();
  if (!isSame(latest, listed.peek())) listed.value = latest;
}
// A list that cannot be had now is no matter: the last one stands.
addEventListener("focus", () => void refreshStudies().catch(() => {}));

const PRIORS = priorProfile();

/** The other studies' profiles, each under its study's name, and the priors. */
export const otherProfiles = computed((): Profile[] => [
  ...listed.value.flatMap((entry) =>
    entry.id === id || entry.archived || !entry.profile ? [] : { ...entry.profile, name: entry.name },
  ),
  PRIORS,
]);

export function switchTo(other: string, page = location.pathname): void {
  choose(other);
  if (page === location.pathname) location.reload();
  else location.assign(page);
}

/** Never replaces another: a name that is taken gets a number. Gives its id. */
export async function createStudy(fresh: Study): Promise<string> {
  await refreshStudies();
  let unused = fresh.name;
  for (let number = 2; studies.peek().some((entry) => entry.name === unused); number++)
    unused = `${fresh.name.slice(0, 240)} ${number}`;
  const created = `${slugOf(unused)}-${randomId(4)}`;
  await store.create(created, { ...fresh, name: unused });
  return created;
}

/** Archives a study, or takes it out of the archive. */
export async function setArchived(other: string, archived: boolean): Promise<void> {
  const changes = [{ path: ["archived"], before: !archived || undefined, after: archived || undefined }];
  await store.edit(other, stamped({ type: "set", says: "archiving the study", changes, undoable: false }));
  await refreshStudies();
}

effect(() => void (document.documentElement.dataset.saved = String(isSaved.value)));
