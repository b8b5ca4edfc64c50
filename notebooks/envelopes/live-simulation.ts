import { computed, effect, signal as createSignal } from "@preact/signals-core";
import type { Simulation } from "../../calibration/envelope/simulation.ts";
import { browserPool } from "../../workbench/pool/browser.ts";
import { runSimulationOn } from "../../workbench/pool/run-simulation.ts";
import type * as EnvelopeTasks from "../../workbench/pool/tasks/envelope.ts";
import { liveJob, type Job } from "../../workbench/shell/job.ts";

export const pool = browserPool<typeof EnvelopeTasks>("envelope");

/** How often a simulation that is giving way looks again. */
const GIVE_WAY_MS = 100;

export interface LiveSimulation<Result> extends Job<Result> {
  /** Marks a part of the page as showing this simulation. */
  shownIn(part: Element): Element;
}

const simulations: { isInSight(): boolean; isRunning(): boolean }[] = [];

/**
 * Samples in the workers, shows each round's picture, and starts again when a signal that `make` reads changes.
 * The workers go first to simulations that are in sight, and then to the rest in the order in which they were made.
 * One that is out of sight when its question changes is marked as stale, and waits to be seen: a move of one slider
 * would otherwise cost some 20,000 shots.
 */
export function liveSimulation<Result>(make: () => Simulation<Result> | null): LiveSimulation<Result> {
  const inSight = new Set<Element>();
  const isSeen = createSignal(false);
  const latest = computed(() => attempted(make));
  const asked = createSignal(latest.peek());
  const self = {
    isInSight: (): boolean => isSeen.peek(),
    isRunning: (): boolean => job.progress.peek() !== null,
  };
  const earlier = [...simulations];
  const mustGiveWay = (): boolean =>
    !self.isInSight() &&
    simulations.some((other) => other.isRunning() && (other.isInSight() || earlier.includes(other)));

  const job = liveJob(
    () => asked.value,
    async (simulation, { signal, progress }): Promise<Result | null> => {
      if (simulation instanceof Error) throw simulation;
      // Lets the other simulations hear of the same change, so that it is known which are running.
      await Promise.resolve();
      if (simulation === null) return null;
      let played = 0;
      return runSimulationOn(pool, simulation, {
        signal,
        onShots: (count) => progress((played += count) / simulation.shots),
        onRound: (soFar) => progress(played / simulation.shots, soFar),
        async waitForTurn() {
          while (mustGiveWay() && !signal.aborted)
            await new Promise((resume) => setTimeout(resume, GIVE_WAY_MS));
        },
      });
    },
  );
  simulations.push(self);
  effect(() => {
    if (isSeen.value) asked.value = latest.value;
    else if (asked.peek() !== latest.value) job.cancel();
  });

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) inSight[isIntersecting ? "add" : "delete"](target);
    isSeen.value = inSight.size > 0;
  });
  return {
    ...job,
    shownIn(part) {
      observer.observe(part);
      effect(() => void part.classList.toggle("stale", asked.value !== latest.value));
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
