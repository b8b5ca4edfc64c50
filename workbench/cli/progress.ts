import { SingleBar } from "cli-progress";

const PLAIN_LINE_EVERY_MS = 5000;

interface Progress {
  readonly advance: (count?: number) => void;
  /** Sets the share that is done. */
  readonly reach: (share: number) => void;
  readonly signal: AbortSignal;
}

/**
 * Shows progress on stderr while `work` runs: a bar on a terminal, and otherwise a plain line now and then.
 * Ctrl-C aborts `signal`, so `work` must pass it on; a second Ctrl-C ends the process at once.
 */
export async function withProgress<T>(
  label: string,
  total: number,
  work: (progress: Progress) => Promise<T>,
): Promise<T> {
  const bar = new SingleBar({
    format: process.stderr.isTTY
      ? `${label} {bar} {value}/{total}, {eta_formatted} left`
      : `${label}: {value}/{total}`,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 30,
    stream: process.stderr,
    clearOnComplete: process.stderr.isTTY,
    // Left on, so that the library sends no escape codes to a log and has nothing to restore after a kill.
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: PLAIN_LINE_EVERY_MS,
  });
  const controller = new AbortController();
  const interrupt = (): void => controller.abort();
  process.once("SIGINT", interrupt);
  bar.start(total, 0);
  try {
    return await work({
      advance: (count = 1) => bar.increment(count),
      reach: (share) => bar.update(Math.round(share * total)),
      signal: controller.signal,
    });
  } finally {
    bar.stop();
    process.off("SIGINT", interrupt);
  }
}
