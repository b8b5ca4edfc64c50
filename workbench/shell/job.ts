import { batch, effect, signal, untracked, type ReadonlySignal } from "@preact/signals-core";
import { html } from "../../reports/html.ts";
import { messageOf } from "../../engine/input-error.ts";
import { button } from "./inputs.ts";

export interface JobContext<Result> {
  readonly signal: AbortSignal;
  /** Reports the share done, and perhaps a first picture to show meanwhile. */
  readonly progress: (share: number, partial?: Result) => void;
}

/** Background work of which only the latest run counts. The last result stays until a new one replaces it. */
export interface Job<Result> {
  readonly result: ReadonlySignal<Result | null>;
  readonly problem: ReadonlySignal<string | null>;
  /** The share done, or null when idle. */
  readonly progress: ReadonlySignal<number | null>;
  start(work: (context: JobContext<Result>) => Promise<Result | null>): void;
  /** Resolves when no run is going. */
  idle(): Promise<void>;
  cancel(): void;
  /** Runs the last work again. */
  retry(): void;
  /** Cancels, and forgets the result. */
  clear(): void;
}

export function createJob<Result>(): Job<Result> {
  const result = signal<Result | null>(null);
  const problem = signal<string | null>(null);
  const progress = signal<number | null>(null);
  let running = new AbortController();
  let retry = (): void => {};

  const show = (value: Result | null, failure: string | null, share: number | null): void =>
    batch(() => {
      result.value = value;
      problem.value = failure;
      progress.value = share;
    });

  function cancel(): void {
    running.abort();
    progress.value = null;
  }

  async function run(work: Parameters<Job<Result>["start"]>[0]): Promise<void> {
    running.abort();
    const { signal: cancelled } = (running = new AbortController());
    const update: typeof show = (...state) => {
      if (!cancelled.aborted) show(...state);
    };
    retry = () => void run(work);
    progress.value = 0;
    try {
      const report = (share: number, partial?: Result): void => update(partial ?? result.peek(), null, share);
      update(await work({ signal: cancelled, progress: report }), null, null);
    } catch (error) {
      update(null, messageOf(error), null);
    }
  }

  return {
    result,
    problem,
    progress,
    start: (work) => void run(work),
    idle: () =>
      new Promise((resolve) => {
        const stop = progress.subscribe(
          (share) => share === null && queueMicrotask(() => (stop(), resolve())),
        );
      }),
    cancel,
    retry: () => retry(),
    clear: () => (cancel(), show(null, null, null)),
  };
}

/** A job that starts again, cancelling the last run, whenever a signal that `input` reads changes. */
export function liveJob<Input, Result>(
  input: () => Input,
  work: (input: Input, context: JobContext<Result>) => Promise<Result | null>,
): Job<Result> {
  const job = createJob<Result>();
  effect(() => {
    const current = input();
    untracked(() => job.start((context) => work(current, context)));
  });
  return job;
}

/** Keeps its space when idle, so that the page does not jump. */
export function progressBar(
  job: Pick<Job<unknown>, "progress" | "cancel">,
  label: string,
  { cancellable = false } = {},
): Element {
  const bar = html<HTMLProgressElement>`<progress aria-label=${label}></progress>`;
  const row = html`<div class="progress">
    <span>${label}</span>${bar}${cancellable ? button("Cancel", () => job.cancel(), { look: "quiet" }) : null}
  </div>`;
  effect(() => {
    const share = job.progress.value;
    row.classList.toggle("idle", share === null);
    if (share) bar.value = share;
    else bar.removeAttribute("value");
  });
  return row;
}
