/**
 * Which code may run. A study can come from anyone, and a cell can do whatever the page can. So the record of what
 * the reader wrote or agreed to is kept in this browser, by the hash of the code, and never in the study.
 */
import { signal } from "@preact/signals-core";
import { sha256Of } from "../../../calibration/text/hash.ts";
import { noted } from "../stores/start.ts";
import { studyId } from "../study.ts";

/**
 * `stopped`: it was running when a page hung. `draft`: it was typed here and never run.
 * `unseen`: this browser has no record of this code in this cell.
 */
export type Standing = "agreed" | "stopped" | "draft" | "unseen";

/** Records that are newer than the page's load. They also stand in for web storage where that is off or full. */
const latest = signal<Readonly<Record<string, string>>>({});
const remember = (key: string, record: string): void =>
  void (latest.value = { ...latest.peek(), [key]: record });

const PREFIX = `winkbench-cell ${studyId} `;
addEventListener("storage", ({ key, newValue }) => key?.startsWith(PREFIX) && remember(key, newValue ?? ""));

/** It follows changes, from other tabs too. */
export function standingOf(page: string, id: string, code: string): Standing {
  const key = `${PREFIX}${page} ${id}`;
  const [standing, hash] = (latest.value[key] ?? noted(() => localStorage.getItem(key)) ?? "").split(" ");
  return hash === sha256Of(code) ? (standing as Standing) : "unseen";
}

export function setStanding(page: string, id: string, code: string, standing: Standing): void {
  const [key, record] = [`${PREFIX}${page} ${id}`, `${standing} ${sha256Of(code)}`];
  noted(() => localStorage.setItem(key, record));
  remember(key, record);
}

/** Code as it must be read before it is agreed to: no character may hide or reorder the rest. */
export function withNothingHidden(code: string): string {
  return code
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)!.toString(16)}}`);
}
