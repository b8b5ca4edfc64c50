import { effect, signal, type ReadonlySignal } from "@preact/signals-core";

const TICK_MS = 250;

/** The seconds for which `isRunning` has held since `lap` last changed. */
export function stopwatch(
  isRunning: ReadonlySignal<boolean>,
  lap: ReadonlySignal<unknown>,
): ReadonlySignal<number> {
  const seconds = signal(0);
  lap.subscribe(() => (seconds.value = 0));
  effect(() => {
    if (!isRunning.value) return;
    let before = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      seconds.value += (now - before) / 1000;
      before = now;
    }, TICK_MS);
    return () => clearInterval(timer);
  });
  return seconds;
}
