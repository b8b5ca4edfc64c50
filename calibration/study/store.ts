/** What the pages need of a place that keeps studies: plain files behind the server, or the browser's database. */
import type { Profile } from "../profile/profile.ts";
import type { Edit } from "./edits.ts";
import type { Study } from "./study.ts";

/** The study that always exists. Under the server, its profile is the one that the commands use. */
export const DEFAULT_STUDY = "default";

export interface StoredStudy {
  readonly study: Study;
  /** Changes whenever the study does. */
  readonly revision: string;
  /** Where its profile is kept, for people. */
  readonly profileFile: string;
  /** Why the profile's file cannot be read. The study then holds the last copy that could be, and refuses writes. */
  readonly problem?: string;
}

export interface StudyEntry {
  readonly id: string;
  readonly name: string;
  readonly archived?: boolean;
  readonly sheets: number;
  /** Null for a study that cannot be read. */
  readonly profile: Profile | null;
}

export interface StudyList {
  /** Where the studies are kept, for people. */
  readonly place: string;
  readonly studies: readonly StudyEntry[];
}

/** The revisions round an edit. A tab that held the first needs no new copy, since it can apply the edit itself. */
export interface Receipt {
  readonly before: string;
  readonly after: string;
}

export interface StudyStore {
  list(): Promise<StudyList>;
  load(id: string): Promise<StoredStudy>;
  /** Leaves alone a study that already has this id. */
  create(id: string, study: Study): Promise<void>;
  /** Applies the edit to the latest copy, while no one else does. Throws a `Conflict` if that copy cannot take it. */
  edit(id: string, edit: Edit): Promise<Receipt>;
}

export function entryOf(id: string, { name, archived, sheets, profile }: Study): StudyEntry {
  return {
    id,
    name,
    archived,
    sheets: sheets.filter(({ removed, example }) => !removed && !example).length,
    profile,
  };
}
