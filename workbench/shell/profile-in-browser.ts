import { z } from "zod";
import { parseProfile, serialiseProfile } from "../../calibration/profile/parse.ts";
import shipped from "../../engine/constants.json?raw";
import { InputError } from "../../engine/input-error.ts";
import type { ProfileSource } from "./profile-source.ts";
import { storageSlot } from "./storage.ts";

const UNDO_DEPTH = 20;

/** Each profile as the text of its file, newest first. */
const storedSchema = z.object({ revision: z.string(), texts: z.tuple([z.string()], z.string()) });
type Stored = z.infer<typeof storedSchema>;

const slot = storageSlot("profile", "your profile", (value) => {
  const stored = storedSchema.parse(value);
  parseProfile(stored.texts[0], "the stored profile");
  return stored;
});

const read = (): Stored => slot.read() ?? { revision: "shipped", texts: [shipped] };

/** The lock makes checking and writing one step across tabs. Plain http has no locks, and goes without. */
async function change(revision: string, next: (texts: Stored["texts"]) => string[]): Promise<void> {
  const step = (): void => {
    const current = read();
    if (current.revision !== revision) {
      throw new InputError(
        "Another tab has changed the profile, so nothing was written. Look it over, then try again.",
      );
    }
    const [newest, ...older] = next(current.texts);
    if (newest === undefined) throw new InputError("There is nothing to undo.");
    slot.write({ revision: crypto.getRandomValues(new Uint32Array(2)).join("-"), texts: [newest, ...older] });
  };
  if (isSecureContext) await navigator.locks.request("winkbench:profile", step);
  else step();
}

export const profileInBrowser: ProfileSource = {
  async load() {
    let stored: Stored = { revision: "unreadable", texts: [shipped] };
    try {
      stored = read();
    } catch (problem) {
      slot.offerRescue(problem);
    }
    const { revision, texts } = stored;
    return {
      profile: parseProfile(texts[0], "profile"),
      revision,
      file: "this browser",
      canUndo: texts.length > 1,
    };
  },
  write(profile, revision) {
    const text = serialiseProfile(profile);
    parseProfile(text, "the new profile");
    return change(revision, (texts) => [text, ...texts.slice(0, UNDO_DEPTH)]);
  },
  undo: (revision) => change(revision, (texts) => texts.slice(1)),
  watch: (listener) => slot.onOtherTabWrite(listener),
};
