/** The static build's studies, in IndexedDB: one record each, changed in a transaction. */
import { openDB, type IDBPDatabase } from "idb";
import type { Profile } from "../../../calibration/profile/profile.ts";
import { applyChecked } from "../../../calibration/study/edits.ts";
import {
  DEFAULT_STUDY,
  entryOf,
  type StoredStudy,
  type StudyEntry,
  type StudyStore,
} from "../../../calibration/study/store.ts";
import { checkStudy, newStudy } from "../../../calibration/study/study.ts";
import { InputError, isInputError } from "../../../engine/input-error.ts";

const PLACE = "this browser";

/** The study carries its own version, and is checked and upgraded on every reading. */
interface Kept {
  readonly revision: number;
  readonly study: unknown;
}

type Tables = { studies: { key: string; value: Kept } };

/** `shipped` is the default study's first profile. `announce` tells other tabs that a study has changed. */
export function studiesInBrowser(shipped: Profile, announce: (id: string) => void): StudyStore {
  /** A connection for each use, so that none is left open to block a later version's upgrade. */
  async function using<T>(work: (database: IDBPDatabase<Tables>) => Promise<T>): Promise<T> {
    try {
      const database = await openDB<Tables>("winkbench", 1, {
        upgrade: (fresh) => void fresh.createObjectStore("studies"),
      });
      return await work(database).finally(() => database.close());
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      throw new InputError("The browser’s store is full or switched off. What was saved before is intact.", {
        cause: error,
      });
    }
  }

  function opened(id: string, kept: Kept | undefined): StoredStudy {
    if (kept === undefined && id !== DEFAULT_STUDY)
      throw new InputError("There is no such study in this browser.");
    const study = kept
      ? checkStudy(kept.study, "The browser’s copy of this study")
      : newStudy(shipped.name, shipped);
    return { study, revision: String(kept?.revision ?? 0), profileFile: PLACE };
  }

  function entry(id: string, kept: Kept | undefined): StudyEntry {
    try {
      return entryOf(id, opened(id, kept).study);
    } catch (error) {
      if (!isInputError(error)) throw error;
      return { id, name: id, sheets: 0, profile: null };
    }
  }

  /** `change` gives the record to put, if any. */
  const update = (id: string, change: (kept: Kept | undefined) => Kept | undefined): Promise<number> =>
    using(async (database) => {
      const transaction = database.transaction("studies", "readwrite", { durability: "strict" });
      const put = async (): Promise<number> => {
        const next = change(await transaction.store.get(id));
        if (next) await transaction.store.put(next, id);
        return next?.revision ?? 0;
      };
      const [revision] = await Promise.all([put(), transaction.done]);
      announce(id);
      return revision;
    });

  return {
    list: () =>
      using(async (database) => {
        const ids = new Set([DEFAULT_STUDY, ...(await database.getAllKeys("studies"))]);
        return {
          place: PLACE,
          studies: await Promise.all(
            [...ids].map(async (id) => entry(id, await database.get("studies", id))),
          ),
        };
      }),
    load: (id) => using(async (database) => opened(id, await database.get("studies", id))),
    async create(id, study) {
      await update(id, (kept) => (kept ? undefined : { revision: 1, study }));
    },
    async edit(id, edit) {
      const revision = await update(id, (kept) => ({
        revision: (kept?.revision ?? 0) + 1,
        study: applyChecked(opened(id, kept).study, edit),
      }));
      return { before: String(revision - 1), after: String(revision) };
    },
  };
}
