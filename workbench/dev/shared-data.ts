import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/**
 * Other people's data are read in place, beside the checkout, and never committed.
 * Gives the folder, or null after a notice so that the tests can skip. In CI its absence is an error.
 */
export function sharedFolder(name: "films" | "nist" | "tracks"): string | null {
  const folder = fileURLToPath(new URL(`../../../shared/${name}/`, import.meta.url));
  if (existsSync(folder)) return folder;
  if (process.env.CI) throw new Error(`${folder} is missing, and CI must run the tests that read it.`);
  console.warn(`SKIPPED: the tests that read ${folder}, which is absent.`);
  return null;
}
