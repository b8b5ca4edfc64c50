import { signal } from "@preact/signals-core";
import { PRACTICE_HASH } from "../../workbench/shell/practice-link.ts";

const modeInAddress = (): "game" | "practice" =>
  location.hash.startsWith(PRACTICE_HASH) ? "practice" : "game";

/** Kept in the address, so that a reload, a link and the Back button all respect it. */
export const mode = signal(modeInAddress());
addEventListener("hashchange", () => (mode.value = modeInAddress()));

export const isVisible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => (isVisible.value = !document.hidden));
