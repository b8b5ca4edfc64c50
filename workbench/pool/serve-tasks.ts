import { expose, wrap, type Endpoint } from "comlink";
import type { Thread } from "./pool.ts";

type TaskModule = Record<string, (input: unknown, report: (progress: unknown) => void) => unknown>;
type Call = (module: string, task: string, input: unknown) => Promise<unknown>;

/** The worker's end: loads a module of tasks when first asked, and calls into it. */
export function serveTasks(load: (module: string) => Promise<unknown>, endpoint: Endpoint): void {
  const call: Call = async (module, task, input) => {
    const run = ((await load(module)) as TaskModule)[task];
    if (run === undefined) throw new Error(`${module} has no task "${task}".`);
    return run(input, (progress) => endpoint.postMessage({ progress }));
  };
  expose(call, endpoint);
}

/** The pool's end. */
export function callTasks(module: string, endpoint: Endpoint): Thread["call"] {
  const call = wrap<Call>(endpoint);
  // A worker runs one job at a time, so any progress is that of the latest.
  let hear: Parameters<Thread["call"]>[2] | undefined;
  endpoint.addEventListener("message", (event) => {
    const { data } = event as MessageEvent<object>;
    if ("progress" in data) hear?.(data.progress);
  });
  return (task, input, report) => {
    hear = report;
    return call(module, task, input);
  };
}
