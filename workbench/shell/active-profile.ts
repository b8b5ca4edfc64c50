import { computed, signal, type ReadonlySignal } from "@preact/signals-core";
import { constantsOf, priorProfile, type Profile } from "../../calibration/profile/profile.ts";
import { complain } from "./notify.ts";
import { profileOnServer } from "./profile-on-server.ts";
import type { ProfileState } from "./profile-source.ts";

const served = document.querySelector('meta[name="winkbench-server"]') !== null;
// Loaded only when needed: it imports the profile's file, and a write must not make Vite reload the page.
const source = served ? profileOnServer : (await import("./profile-in-browser.ts")).profileInBrowser;

const state = signal<ProfileState>({
  profile: priorProfile("Priors (yours could not be read)"),
  revision: "unread",
  file: "",
  canUndo: false,
});

export const profileState: ReadonlySignal<ProfileState> = state;
/** What the engine plays by. It follows writes from any tab and from the command line. */
export const profile = computed(() => state.value.profile);
export const constants = computed(() => constantsOf(profile.value));

let latestLoad = 0;
let withdrawComplaint = (): void => {};

async function refresh(): Promise<void> {
  const thisLoad = ++latestLoad;
  try {
    const loaded = await source.load();
    if (thisLoad !== latestLoad) return;
    withdrawComplaint();
    if (loaded.revision !== state.value.revision || loaded.canUndo !== state.value.canUndo)
      state.value = loaded;
  } catch (problem) {
    withdrawComplaint();
    withdrawComplaint = complain(problem);
  }
}

async function thenRefresh(change: Promise<void>): Promise<void> {
  try {
    await change;
  } finally {
    await refresh();
  }
}

/** `basedOn` is the copy that the user was shown: if the profile has changed since, the write is refused. */
export function writeProfile(next: Profile, basedOn: ProfileState): Promise<void> {
  return thenRefresh(source.write(next, basedOn.revision));
}

export function undoProfile(): Promise<void> {
  return thenRefresh(source.undo(state.value.revision));
}

await refresh();
source.watch(() => void refresh());
