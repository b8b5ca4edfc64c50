import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The first of these programs that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const extension = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => join(folder, name + extension))).find(existsSync);
}

/** For `describe.skipIf(!hasFfmpeg())`. Says so when there is none. */
export function hasFfmpeg(): boolean {
  if (findProgram("ffmpeg") !== undefined) return true;
  process.stderr.write("SKIPPED: the tests that decode clips in Node. Put ffmpeg on PATH.\n");
  return false;
}
