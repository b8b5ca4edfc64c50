import type { Study } from "../../calibration/envelope/study.ts";
import { browserPool } from "../../workbench/pool/browser.ts";
import { runStudyOn } from "../../workbench/pool/run-study.ts";
import type * as EnvelopeTasks from "../../workbench/pool/tasks/envelope.ts";
import { liveJob, type Job } from "../../workbench/shell/job.ts";

const pool = browserPool<typeof EnvelopeTasks>("envelope");

/** How often a study that is giving way looks again. */
const GIVE_WAY_MS = 100;

export interface LiveStudy<Result> extends Job<Result> {
  /** Marks a part of the page as showing this study. */
  shownIn(part: Element): Element;
}

const studies: { isInSight(): boolean; isRunning(): boolean }[] = [];

/**
 * Samples in the workers, shows each round's picture, and starts again when a signal that `make` reads changes.
 * The workers go first to studies that are in sight, and then to the rest in the order in which they were made.
 */
export function liveStudy<Result>(make: () => Study<Result> | null): LiveStudy<Result> {
  const inSight = new Set<Element>();
  const self = {
    isInSight: (): boolean => inSight.size > 0,
    isRunning: (): boolean => job.progress.peek() !== null,
  };
  const earlier = [...studies];
  const mustGiveWay = (): boolean =>
    !self.isInSight() &&
    studies.some((other) => other.isRunning() && (other.isInSight() || earlier.includes(other)));

  const job = liveJob(
    () => attempted(make),
    async (study, { signal, progress }): Promise<Result | null> => {
      if (study instanceof Error) throw study;
      // Lets the other studies hear of the same change, so that it is known which are running.
      await Promise.resolve();
      if (study === null) return null;
      let played = 0;
      return runStudyOn(pool, study, {
        signal,
        onShots: (count) => progress((played += count) / study.shots),
        onRound: (soFar) => progress(played / study.shots, soFar),
        async waitForTurn() {
          while (mustGiveWay() && !signal.aborted)
            await new Promise((resume) => setTimeout(resume, GIVE_WAY_MS));
        },
      });
    },
  );
  studies.push(self);

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) inSight[isIntersecting ? "add" : "delete"](target);
  });
  return {
    ...job,
    shownIn(part) {
      observer.observe(part);

      return part;
    },
  };
}

/** A question that cannot be asked becomes the job's problem, and leaves the page's effects alive. */
function attempted<T>(make: () => T): T | Error {
  try {
    return make();
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  }
}
