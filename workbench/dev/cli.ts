import { spawn, type ChildProcess } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PACKAGE_ROOT } from "../store/locations.ts";

export interface Outcome {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** An empty temporary folder to run the command line in. */
export interface Sandbox {
  readonly folder: string;
  /** Passed as --profile unless the arguments name another, so no test touches engine/constants.json. */
  readonly profile: string;
  run(...args: string[]): Promise<Outcome>;
  /** Adds --json, and throws unless the exit code is 0. */
  json(...args: string[]): Promise<unknown>;
  start(...args: string[]): { readonly child: ChildProcess; readonly outcome: Promise<Outcome> };
  /** Gives the file's full path. */
  write(name: string, content: string | Uint8Array): string;
  read(name: string): string;
  remove(): void;
}

/** Arguments that let Node run TypeScript from any working folder. */
export const TYPESCRIPT_LOADER = [
  "--import",
  pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href,
];

export function outcomeOf(child: ChildProcess): Promise<Outcome> {
  const output = { stdout: "", stderr: "" };
  child.stdout?.setEncoding("utf8").on("data", (text: string) => (output.stdout += text));
  child.stderr?.setEncoding("utf8").on("data", (text: string) => (output.stderr += text));
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
  });
}

/** Waits for a process to print something that matches, and gives the match. */
export function untilPrinted(child: ChildProcess, pattern: RegExp): Promise<string> {
  let printed = "";
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on("data", (text) => {
        const match = pattern.exec((printed += String(text)));
        if (match !== null) resolve(match[0]);
      });
    }
    child.on("close", () => reject(new Error(`It ended without printing ${pattern}:\n${printed}`)));
  });
}

async function runInProcess(folder: string, args: readonly string[]): Promise<Outcome> {
  const { run } = await import("../cli/program.ts");
  const output = { stdout: "", stderr: "" };
  const streams = ["stdout", "stderr"] as const;
  const home = process.cwd();
  for (const name of streams) process[name].write = (text) => Boolean((output[name] += String(text)));
  try {
    process.chdir(folder);
    await run(args);
    return { code: Number(process.exitCode ?? 0), ...output };
  } finally {
    for (const name of streams) Reflect.deleteProperty(process[name], "write");
    process.exitCode = undefined;
    process.chdir(home);
  }
}

/** With `inProcess`, `run` and `json` save a second of start-up each, but must be called one at a time. */
export function createSandbox({ inProcess = false } = {}): Sandbox {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "winkbench-")));
  const profile = join(folder, "winkbench.json");
  const withProfile = (args: string[]): string[] =>
    args.includes("--profile") ? args : [...args, "--profile", profile];
  const start: Sandbox["start"] = (...args) => {
    const bin = join(PACKAGE_ROOT, "workbench", "cli", "bin.ts");
    const child = spawn(process.execPath, [...TYPESCRIPT_LOADER, bin, ...withProfile(args)], { cwd: folder });
    return { child, outcome: outcomeOf(child) };
  };
  const run: Sandbox["run"] = (...args) =>
    inProcess ? runInProcess(folder, withProfile(args)) : start(...args).outcome;
  return {
    folder,
    profile,
    start,
    run,
    async json(...args) {
      const { code, stdout, stderr } = await run(...args, "--json");
      if (code !== 0) throw new Error(`winkbench ${args.join(" ")} exited with ${code}:\n${stderr}`);
      return JSON.parse(stdout) as unknown;
    },
    write(name, content) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
    read: (name) => readFileSync(join(folder, name), "utf8"),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
