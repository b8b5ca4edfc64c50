// Node 20 does not pass a TypeScript loader on to its workers.
import { register } from "tsx/esm/api";

register();
await import("../pool/node-worker.ts");
