// A process that writes to a profile, for the store's tests: `FILE count N`, or `FILE write|undo N` to be killed midway.
import fs from "node:fs";

const [file = "", mode, count] = process.argv.slice(2);
// Before the store is loaded, since it keeps its own reference to the function that renames.
if (mode !== "count") dieAt(Number(count));
const { readProfile, StaleError, undoProfile, writeProfile } = await import("../store/profile-store.ts");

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
      if (!String(args[0]).startsWith(file) || ++changes < nth) return original(...args);
      const content = args[1] as string;
      if (name === "writeFileSync") original(args[0], content.slice(0, content.length / 2));
      process.kill(process.pid, "SIGKILL");
    };
  }
}

if (mode === "count") {
  for (let done = 0; done < Number(count); done++) await increment();
} else {
  await (mode === "undo" ? undoProfile(file, readProfile(file).revision) : increment());
}
