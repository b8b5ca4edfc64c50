/** A module in `tasks/`: functions of one plain-data argument, and perhaps of a function to report progress to. */
type InputOf<Task> = Task extends (input: infer Input, report: never) => unknown ? Input : never;
type OutputOf<Task> = Task extends (input: never, report: never) => infer Output ? Awaited<Output> : never;
type ProgressOf<Task> = Task extends (input: never, report: (progress: infer Progress) => void) => unknown
  ? Progress
  : never;

export interface Pool<Tasks> {
  readonly size: number;
  /** Rejects with the signal's reason as soon as it aborts. */
  run<Name extends keyof Tasks & string>(
    task: Name,
    input: InputOf<Tasks[Name]>,
    options?: {
      readonly signal?: AbortSignal;
      readonly onProgress?: (progress: ProgressOf<Tasks[Name]>) => void;
    },
  ): Promise<OutputOf<Tasks[Name]>>;
  /** Results come back in the order of the inputs; `onResult` hears of each as it finishes. */
  map<Name extends keyof Tasks & string>(
    task: Name,
    inputs: readonly InputOf<Tasks[Name]>[],
    options?: {
      readonly signal?: AbortSignal;
      readonly onResult?: (result: OutputOf<Tasks[Name]>, index: number) => void;
    },
  ): Promise<OutputOf<Tasks[Name]>[]>;
  close(): void;
}

export interface Thread {
  call(task: string, input: unknown, report: (progress: unknown) => void): Promise<unknown>;
  terminate(): void;
}

export type SpawnThread = (onDeath: (cause: string) => void) => Thread;

interface Job {
  readonly task: string;
  readonly input: unknown;
  readonly report: (progress: unknown) => void;
  readonly resolve: (output: unknown) => void;
  readonly reject: (reason: unknown) => void;
}

interface Listeners {
  readonly signal?: AbortSignal;
  readonly onResult?: (result: never, index: number) => void;
  readonly onProgress?: (progress: never) => void;
}

/** A cancelled job may finish if it is quick: a warm worker is worth more than this wait. */
const CANCEL_GRACE_MS = 300;

/**
 * Threads start when there is work for them, and a dead one is replaced by the next job.
 *
 * Comlink carries the calls. The queue is ours because workerpool 10, the package that runs in both Node and
 * the browser, leaves jobs waiting for ever behind a thread that dies, and behind a long cancelled batch.
 */
export function createPool<Tasks>(spawn: SpawnThread, size: number): Pool<Tasks> {
  const waiting = new Set<Job>();
  const threads = new Map<Thread, Job | null>();

  function retire(thread: Thread, reason: Error): void {
    if (!threads.has(thread)) return;
    threads.get(thread)?.reject(reason);
    threads.delete(thread);
    thread.terminate();
    dispatch();
  }

  function idleThread(): Thread | null {
    for (const [thread, job] of threads) if (job === null) return thread;
    if (threads.size >= size) return null;
    const thread = spawn((cause) =>
      retire(thread, new Error(`A background worker stopped (${cause}). Nothing was lost: try again.`)),
    );
    return thread;
  }

  function dispatch(): void {
    for (const job of waiting) {
      const thread = idleThread();
      if (thread === null) return;
      waiting.delete(job);
      threads.set(thread, job);
      void thread
        .call(job.task, job.input, job.report)
        .then(job.resolve, job.reject)
        .then(() => {
          if (threads.has(thread)) threads.set(thread, null);
          dispatch();
        });
    }
  }

  function cancel(job: Job, reason: unknown): void {
    job.reject(reason);
    if (waiting.delete(job)) return;
    setTimeout(() => {
      for (const [thread, running] of threads) if (running === job) retire(thread, new Error("Cancelled."));
    }, CANCEL_GRACE_MS);
  }

  /** All of the jobs, or none: the first failure or an abort cancels the rest. */
  async function runAll(
    task: string,
    inputs: readonly unknown[],
    { signal, onResult, onProgress }: Listeners = {},
  ): Promise<never[]> {
    signal?.throwIfAborted();
    const unfinished = new Set<Job>();
    const abort = (): void => unfinished.forEach((job) => cancel(job, signal?.reason));
    const results = inputs.map(async (input, index) => {
      let job!: Job;
      const report = (progress: unknown): void => {
        if (unfinished.has(job)) onProgress?.(progress as never);
      };
      const output = new Promise((resolve, reject) => (job = { task, input, report, resolve, reject }));
      unfinished.add(job);
      waiting.add(job);
      const result = (await output.finally(() => unfinished.delete(job))) as never;
      onResult?.(result, index);
      return result;
    });
    signal?.addEventListener("abort", abort);
    dispatch();
    try {
      return await Promise.all(results);
    } finally {
      signal?.removeEventListener("abort", abort);
      abort();
    }
  }

  return {
    size,
    run: async (task, input, options) => (await runAll(task, [input], options))[0] as never,
    map: runAll,
    close() {
      const closed = new Error("The worker pool was closed.");
      for (const job of waiting) job.reject(closed);
      waiting.clear();
      for (const thread of threads.keys()) retire(thread, closed);
    },
  };
}
