// A process that writes to a profile, for the store's tests: `FILE count N`, or `FILE write|undo N` to be killed midway.
import fs from "node:fs";
import { readProfile, StaleError, undoProfile, writeProfile } from "../store/profile-store.ts";

const [file = "", mode, count] = process.argv.slice(2);

/** Adds one to the number that is the profile's name, so a lost write shows in the total. */
async function increment(): Promise<void> {
  const { profile, revision } = readProfile(file);
  try {
    await writeProfile(file, { ...profile, name: String(Number(profile.name) + 1) }, revision);
  } catch (error) {
    if (!(error instanceof StaleError)) throw error;
    await increment();
  }
}

/** Dies as the nth change to the disk begins; if that is a write, after half of its bytes. */
function dieAt(nth: number): void {
  let changes = 0;
  for (const name of ["writeFileSync", "renameSync", "rmSync"] as const) {
    const original = fs[name] as (...args: unknown[]) => void;
    fs[name] = (...args: unknown[]): void => {
      if (++changes < nth) return original(...args);
      const content = args[1] as string;
      if (name === "writeFileSync") original(args[0], content.slice(0, content.length / 2));
      process.kill(process.pid, "SIGKILL");
    };
  }
}

if (mode === "count") {
  for (let done = 0; done < Number(count); done++) await increment();
} else {
  dieAt(Number(count));
  await (mode === "undo" ? undoProfile(file, readProfile(file).revision) : increment());
}
