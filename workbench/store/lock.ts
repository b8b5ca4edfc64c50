import { randomInt, randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, shownPath } from "./files.ts";

/** A claim this old was left by a dead process whose id has been reused. */
const ABANDONED_AFTER_MS = 60_000;
const LONGEST_PAUSE_MS = 50;
const SILENT_FOR_MS = 1000;
const CLAIM = /^(\d+)-[\da-f-]+\.lock$/;

/**
 * Runs `work` while no other process does so for this folder. Each contender files a claim under a name of
 * its own and then looks for others: of two that overlap, at least one sees its rival and steps back.
 *
 * A dead process's claim is cleared at once, with no risk of clearing a live one. A single lock file, as in
 * proper-lockfile, gives neither: it blocks everyone until it is stale, and two waiters can then both take it.
 */
export async function withLock<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  const claim = `${process.pid}-${randomUUID()}.lock`;
  let speakAt = Date.now() + SILENT_FOR_MS;
  for (;;) {
    fs.writeFileSync(join(folder, claim), "");
    try {
      const rival = fs.readdirSync(folder).find((name) => name !== claim && isLiveClaim(folder, name));
      if (rival === undefined) return await work();
      if (Date.now() > speakAt) {
        speakAt = Infinity;
        process.stderr.write(
          `Waiting for process ${parseInt(rival)}, which holds the lock on ${shownPath(folder)}. ` +
            `A lock lapses after ${ABANDONED_AFTER_MS / 1000} seconds.\n`,
        );
      }
    } finally {
      fs.rmSync(join(folder, claim), { force: true });
    }
    await sleep(randomInt(1, LONGEST_PAUSE_MS));
  }
}

function isLiveClaim(folder: string, name: string): boolean {
  const owner = CLAIM.exec(name)?.[1];
  if (owner === undefined) return false;
  const filed = fs.statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
  if (filed === undefined) return false;
  if (isRunning(Number(owner)) && Math.abs(Date.now() - filed) < ABANDONED_AFTER_MS) return true;
  fs.rmSync(join(folder, name), { force: true });
  return false;
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
