import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { createPool, type Pool } from "./pool.ts";
import { callTasks } from "./serve-tasks.ts";

const ENTRY = new URL(
  import.meta.url.endsWith(".ts") ? "../dev/typescript-worker.js" : "./node-worker.js",
  import.meta.url,
);

/** Runs the functions of `tasks/<module>.ts` in worker threads. Close it, or the process stays alive. */
export function nodePool<Tasks>(module: string, size = availableParallelism()): Pool<Tasks> {
  return createPool((onDeath) => {
    const worker = new Worker(ENTRY, { execArgv: [] });
    worker.on("error", (error) => onDeath(error.message));
    worker.on("exit", (code) => onDeath(`exit code ${code}`));
    return { call: callTasks(module, nodeEndpoint(worker)), terminate: () => void worker.terminate() };
  }, size);
}
