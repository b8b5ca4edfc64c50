/**
 * Notices that a page hung. Cells draw, so they run on the page's own thread, where nothing can interrupt them.
 * Instead a page leaves a mark in web storage before it runs a reader's code, and takes it away when it is hidden or
 * left. A page that hangs cannot, whether it hung in the cell itself or in a timer that the cell set.
 */
import { noted, randomId } from "../stores/start.ts";
import { isSaved, studyId } from "../study.ts";
import type { Watch } from "./runner.ts";

/** How long another tab has to say that its mark is a live one. */
const ANSWER_MS = 1000;
/** A store that is out of reach must not keep a cell from running. */
const LONGEST_SAVE_MS = 1500;
const POLL_MS = 20;
/** A page that is left just as a freeze this long ends was reloaded during it. */
const FREEZE_MS = 5000;

export interface HangGuard {
  /** Whether this page of this study hung since it was last opened. */
  readonly hasHung: Promise<boolean>;
  /** Await it before new code first runs. It stores the mark and the code, which a hang would otherwise lose. */
  prepare(): Promise<void>;
  readonly watch: Watch;
}

const sleep = (milliseconds: number): Promise<void> => new Promise((done) => setTimeout(done, milliseconds));

export function hangGuard(page: string): HangGuard {
  const prefix = `winkbench-running ${studyId} ${page} `;
  const mark = prefix + randomId();
  let [isArmed, hasLeft, unfinished, thawedAt] = [false, false, 0, -Infinity];

  function update(): void {
    if (!isArmed) return;
    // Some browsers break off a script in order to reload, and then let the page leave as usual.
    const isBusy = unfinished > 0 || performance.now() - thawedAt < ANSWER_MS;
    const isAtRisk = isBusy || !(hasLeft || document.hidden);
    // Without web storage no agreement is kept either, so after a reload nothing runs unasked.
    noted(() => (isAtRisk ? localStorage.setItem(mark, "") : localStorage.removeItem(mark)));
  }
  document.addEventListener("visibilitychange", update);
  addEventListener("pagehide", () => ((hasLeft = true), update()));
  addEventListener("pageshow", () => ((hasLeft = false), update()));

  const channel = new BroadcastChannel(prefix);
  const answered = new Set<unknown>();
  channel.addEventListener("message", ({ data }) =>
    data === null ? channel.postMessage(mark) : answered.add(data),
  );

  async function findHang(): Promise<boolean> {
    const marks = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    if (marks.length === 0) return false;
    channel.postMessage(null);
    const silent = (): string[] => marks.filter((key) => !answered.has(key) && key in localStorage);
    for (let waited = 0; waited < ANSWER_MS && silent().length > 0; waited += POLL_MS) await sleep(POLL_MS);
    const abandoned = silent();
    for (const key of abandoned) localStorage.removeItem(key);
    return abandoned.length > 0;
  }

  return {
    hasHung: findHang().catch(() => false),
    async prepare() {
      isArmed = true;
      update();
      // At least once, since a browser may write web storage only when the task ends.
      let waited = 0;
      do await sleep(POLL_MS);
      while (!isSaved.peek() && (waited += POLL_MS) < LONGEST_SAVE_MS);
    },
    async watch(run) {
      unfinished++;
      const start = performance.now();
      try {
        const running = run();
        if (performance.now() - start > FREEZE_MS) thawedAt = performance.now();
        return await running;
      } finally {
        unfinished--;
        if (document.hidden) update();
      }
    },
  };
}
