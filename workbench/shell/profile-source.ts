import type { Profile } from "../../calibration/profile/profile.ts";

export interface ProfileState {
  readonly profile: Profile;
  /** Names this copy, so that a write made from a stale one can be refused. */
  readonly revision: string;
  /** Where it is kept, for people. */
  readonly file: string;
  readonly canUndo: boolean;
}

/** Where the active profile lives: a file behind the server, or this browser. */
export interface ProfileSource {
  load(): Promise<ProfileState>;
  write(profile: Profile, revision: string): Promise<void>;
  undo(revision: string): Promise<void>;
  /** Calls back when someone else may have changed it. */
  watch(listener: () => void): void;
}
