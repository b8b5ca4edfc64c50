/** The study's record of how well it predicted each batch of rows, before they were fitted. */
import { computed } from "@preact/signals-core";
import { presentChecks, type CheckRecord } from "../../calibration/study/study.ts";
import { browserPool } from "../pool/browser.ts";
import type * as FitTasks from "../pool/tasks/fit.ts";
import { edit, study } from "./study.ts";

/** One worker, which remembers the sheets that it has read. */
export const studyPool = browserPool<typeof FitTasks>("fit", 1);

const checks = computed(() => study.value.checks);
const sheets = computed(() => study.value.sheets);

/** Those that scored anything, oldest first. */
export const checkRecords = computed(() =>
  presentChecks({ checks: checks.value, sheets: sheets.value }).filter(({ count }) => count > 0),
);

/** Call it before the new rows' fit is written, or the profile will have seen them. Gives the latest record. */
export async function scoreNewRows(signal?: AbortSignal): Promise<CheckRecord | null> {
  const { sheets, leftOutKinds, profile, options, checks } = study.peek();
  const inputs = { sheets, leftOutKinds, profile, options, checks };
  const record = await studyPool.run("nextRecord", inputs, { signal });
  signal?.throwIfAborted();
  if (record !== null) edit({ type: "record-check", record });
  return study.peek().checks.at(-1) ?? null;
}
