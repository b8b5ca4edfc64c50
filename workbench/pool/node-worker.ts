import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { extname } from "node:path";
import { parentPort } from "node:worker_threads";
import { serveTasks } from "./serve-tasks.ts";

const load = (name: string): Promise<unknown> =>
  import(new URL(`tasks/${name}${extname(new URL(import.meta.url).pathname)}`, import.meta.url).href);

if (parentPort !== null) serveTasks(load, nodeEndpoint(parentPort));
