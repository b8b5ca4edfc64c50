/** One tab's view of one study: the stored copy, with the tab's own unsent edits applied on top. */
import { batch, signal, type ReadonlySignal } from "@preact/signals-core";
import { applyEdit, type Edit } from "../../../calibration/study/edits.ts";
import { Conflict } from "../../../calibration/study/history.ts";
import type { StoredStudy, StudyStore } from "../../../calibration/study/store.ts";
import { isSame, type Study } from "../../../calibration/study/study.ts";
import { isStored } from "../../../engine/stored-format.ts";

export interface Session {
  readonly study: ReadonlySignal<Study>;
  readonly stored: ReadonlySignal<StoredStudy>;
  /** Edits that are shown, and not yet stored. */
  readonly unsent: ReadonlySignal<readonly Edit[]>;
  /** Why the store is not taking them, if it is not. */
  readonly fault: ReadonlySignal<unknown>;
  /** Shows the edit at once, and stores it when it can. Throws if the study as shown cannot take it. */
  edit(edit: Edit): void;
  /** Stores the edit before showing it. If that fails, it rejects and is forgotten. */
  commit(edit: Edit): Promise<void>;
  /** Sends what is unsent. Then it fetches the study again, unless it already holds this revision. */
  sync(revision?: string): Promise<void>;
}

/** `next`, but made of the parts of `previous` that are the same, so that what depends on those is not redone. */
function sharing<T>(previous: unknown, next: T, depth = 2): T {
  if (isSame(previous, next)) return previous as T;
  if (depth === 0 || !isStored(previous) || !isStored(next)) return next;
  return Object.fromEntries(
    Object.entries(next).map(([key, value]) => [key, sharing(previous[key], value, depth - 1)]),
  ) as T;
}

/** `onRefused` hears of an edit that was shown, and that the store's later copy could not take. */
export function openSession(
  store: StudyStore,
  id: string,
  first: StoredStudy,
  onRefused: (conflict: Conflict) => void,
): Session {
  const stored = signal(first);
  const unsent = signal<readonly Edit[]>([]);
  const fault = signal<unknown>(null);
  const study = signal(first.study);
  let queue = Promise.resolve();

  /** One exchange with the store at a time, so that edits arrive in order and an old copy never follows a new one. */
  function inTurn(work: () => Promise<void>): Promise<void> {
    const turn = queue.then(work);
    queue = turn.catch(() => {});
    return turn;
  }

  function show(copy: StoredStudy, sent?: Edit): void {
    const waiting = unsent.peek().filter((edit) => edit !== sent);
    const shown = waiting.reduce((now, edit) => {
      try {
        return applyEdit(now, edit);
      } catch {
        // The store will refuse it in its turn, and say why.
        return now;
      }
    }, copy.study);
    batch(() => {
      stored.value = copy;
      unsent.value = waiting;
      fault.value = null;
      study.value = sharing(study.peek(), shown);
    });
  }

  async function send(edit: Edit): Promise<void> {
    const { before, after } = await store.edit(id, edit);
    const held = stored.peek();
    show(
      before === held.revision
        ? { ...held, study: applyEdit(held.study, edit), revision: after }
        : await store.load(id),
      edit,
    );
  }

  async function sendAll(): Promise<void> {
    for (let [edit] = unsent.peek(); edit !== undefined; [edit] = unsent.peek()) {
      try {
        await send(edit);
      } catch (error) {
        if (!(error instanceof Conflict)) throw error;
        show(await store.load(id), edit);
        onRefused(error);
      }
    }
  }

  const noting = (work: () => Promise<void>): Promise<void> =>
    inTurn(work).catch((error: unknown) => void (fault.value = error));

  return {
    study,
    stored,
    unsent,
    fault,
    edit(edit) {
      const next = applyEdit(study.peek(), edit);
      batch(() => {
        unsent.value = [...unsent.peek(), edit];
        study.value = next;
      });
      void noting(sendAll);
    },
    commit: (edit) =>
      inTurn(async () => {
        await sendAll();
        await send(edit).catch(async (error: unknown) => {
          if (error instanceof Conflict) show(await store.load(id));
          throw error;
        });
      }),
    sync: (revision) =>
      noting(async () => {
        await sendAll();
        if (revision !== stored.peek().revision) show(await store.load(id));
      }),
  };
}
