#!/usr/bin/env node
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildIsStale, PACKAGE_ROOT } from "../store/locations.ts";
import { guardOutput } from "./output.ts";

/** A checkout's notebooks run from the sources, and a command must never answer by older physics than they do. */
async function loadProgram(): Promise<typeof import("./program.ts")> {
  if (!buildIsStale()) return import("./program.ts");
  (await import("tsx/esm/api")).register();
  return import(pathToFileURL(join(PACKAGE_ROOT, "workbench", "cli", "program.ts")).href);
}

guardOutput();
const { run } = await loadProgram();
await run(process.argv.slice(2));
