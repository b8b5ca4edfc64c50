import { createPool, type Pool } from "./pool.ts";
import { callTasks } from "./serve-tasks.ts";

/** Past this, more workers cost more memory than they save time. */
const MOST_WORKERS = 8;

/** Runs the functions of `tasks/<module>.ts` off the main thread. */
export function browserPool<Tasks>(
  module: string,
  size = Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS),
): Pool<Tasks> {
  return createPool((onDeath) => {
    const worker = new Worker(new URL("./browser-worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      onDeath(event.message || "it could not be loaded; check that the server is running");
    });
    return { call: callTasks(module, worker), terminate: () => worker.terminate() };
  }, size);
}
