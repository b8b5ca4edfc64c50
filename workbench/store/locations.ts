import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const RUNS_FROM_SOURCE = import.meta.url.endsWith(".ts");

/** The folder that holds package.json. Compiled code lies one level deeper, under dist/. */
export const PACKAGE_ROOT = resolve(
  fileURLToPath(new URL(RUNS_FROM_SOURCE ? "../.." : "../../..", import.meta.url)),
);

/** An installed package ships no sources. */
export const IS_CHECKOUT = existsSync(join(PACKAGE_ROOT, "vite.config.ts"));

export const BUNDLED_SHEETS = ["tucker-1979-reconstructed.csv", "felt-reconstructed.csv"].map((name) =>
  join(PACKAGE_ROOT, "data", name),
);

export function defaultProfileFile(): string {
  return IS_CHECKOUT ? join(PACKAGE_ROOT, "engine", "constants.json") : resolve("winkbench.json");
}

/** Each profile has studies of its own, so that serving another mat's profile never shows this mat's sheets. */
export function studiesFolder(profileFile: string): string {
  return IS_CHECKOUT && resolve(profileFile) === defaultProfileFile()
    ? join(PACKAGE_ROOT, "studies")
    : `${resolve(profileFile)}.studies`;
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")) as { version: string })
    .version;
}

/** True in a checkout whose code has been edited or pulled since dist/ was built, when running from dist/. */
export function buildIsStale(): boolean {
  if (RUNS_FROM_SOURCE || !IS_CHECKOUT) return false;
  const built = statSync(fileURLToPath(import.meta.url)).mtimeMs;
  return ["engine", "calibration", "reports", "workbench"].some((folder) =>
    readdirSync(join(PACKAGE_ROOT, folder), { recursive: true, encoding: "utf8" }).some(
      (name) =>
        name.endsWith(".ts") &&
        (statSync(join(PACKAGE_ROOT, folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0) > built,
    ),
  );
}
