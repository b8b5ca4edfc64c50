/**
 * Which code may run. A study can come from anyone, and a cell can do whatever the page can. So the record of what
 * the reader wrote or agreed to is kept in this browser, by the hash of the code, and never in the study.
 */
import { signal } from "@preact/signals-core";
import { sha256Of } from "../../../calibration/text/hash.ts";
import { studyId } from "../study.ts";

/**
 * `stopped`: it was running when a page hung. `draft`: it was typed here and never run.
 * `unseen`: this browser has no record of this code in this cell.
 */
export type Standing = "agreed" | "stopped" | "draft" | "unseen";

/** Stands in for web storage where that is switched off or full. A reload then asks again. */
const unstored = new Map<string, string>();
const changes = signal(0);
addEventListener("storage", ({ key }) => key?.startsWith("winkbench-cell ") && changes.value++);

const keyOf = (page: string, id: string): string => `winkbench-cell ${studyId} ${page} ${id}`;

function recordOf(key: string): string {
  try {
    return unstored.get(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

/** It follows changes, from other tabs too. */
export function standingOf(page: string, id: string, code: string): Standing {
  void changes.value;
  const [standing, hash] = recordOf(keyOf(page, id)).split(" ");
  return hash === sha256Of(code) ? (standing as Standing) : "unseen";
}

export function setStanding(page: string, id: string, code: string, standing: Standing): void {
  const [key, record] = [keyOf(page, id), `${standing} ${sha256Of(code)}`];
  try {
    localStorage.setItem(key, record);
    unstored.delete(key);
  } catch {
    unstored.set(key, record);
  }
  changes.value = changes.peek() + 1;
}

/** Code as it must be read before it is agreed to: no character may hide or reorder the rest. */
export function withNothingHidden(code: string): string {
  return code
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)!.toString(16)}}`);
}
