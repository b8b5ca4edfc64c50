import fs from "node:fs";
import { join } from "node:path";
import { errorCode, makeFolders, writeAtomically } from "./files.ts";

/**
 * A write that can be undone. Its file holds the profile's earlier bytes, or nothing if there was no profile,
 * and its name holds the revisions before and after.
 */
export interface Step {
  readonly file: string;
  readonly number: number;
  readonly before: string;
  readonly after: string;
}

const STEP_NAME = /^(\d+)-(\w+)-(\w+)\.json$/;
const STEPS_KEPT = 100;

export function historyFolder(profileFile: string): string {
  return `${profileFile}.history`;
}

export function makeIgnoredFolder(folder: string): void {
  makeFolders(folder);
  // The folder hides itself, so it stays out of any repository that the profile is in.
  if (!fs.existsSync(join(folder, ".gitignore"))) fs.writeFileSync(join(folder, ".gitignore"), "*\n");
}

/** Oldest first. */
export function allSteps(folder: string): Step[] {
  let names: string[] = [];
  try {
    names = fs.readdirSync(folder);
  } catch (error) {
    if (!["ENOENT", "ENOTDIR", "EACCES"].includes(errorCode(error))) throw error;
  }
  return names
    .flatMap((name) => {
      const [, number, before, after] = STEP_NAME.exec(name) ?? [];
      if (before === undefined || after === undefined) return [];
      return [{ file: join(folder, name), number: Number(number), before, after }];
    })
    .sort((first, second) => first.number - second.number);
}

/**
 * A step is filed before the profile changes, and removed after an undo restores it. So if the newest
 * step starts from the current revision, its write or its undo was cut short, and it does not count.
 */
export function lastStep(folder: string, revision: string): Step | undefined {
  const steps = allSteps(folder);
  return steps.at(steps.at(-1)?.before === revision ? -2 : -1);
}

/** Clears what a killed process left, and the oldest steps. Call it with the lock held. */
export function tidyHistory(folder: string, revision: string): void {
  const steps = allSteps(folder);
  const unfinished = steps.slice(-1).filter((step) => step.before === revision);
  for (const step of [...steps.slice(0, -STEPS_KEPT), ...unfinished]) fs.rmSync(step.file, { force: true });
  for (const name of fs.readdirSync(folder)) {
    if (name.endsWith(".tmp")) fs.rmSync(join(folder, name), { force: true });
  }
}

export function fileStep(folder: string, earlier: Uint8Array | null, before: string, after: string): void {
  const number = String((allSteps(folder).at(-1)?.number ?? 0) + 1).padStart(4, "0");
  writeAtomically(join(folder, `${number}-${before}-${after}.json`), earlier ?? "");
}
