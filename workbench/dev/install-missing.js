// Lets `npm start` and `npm test` work on a fresh clone. Plain JavaScript, since tsx may be what is missing.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const names = Object.keys({ ...dependencies, ...devDependencies });

if (names.some((name) => !existsSync(`node_modules/${name}/package.json`))) {
  console.error("Installing dependencies…");
  const { status } = spawnSync("npm ci --include=dev", { stdio: "inherit", shell: true });
  process.exit(status ?? 1);
}
