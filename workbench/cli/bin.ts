#!/usr/bin/env node
import { run } from "./program.ts";

for (const stream of [process.stdout, process.stderr]) {
  // A reader such as `head` may leave early. The command still finishes, so a write is never cut short.
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

await run(process.argv.slice(2));
