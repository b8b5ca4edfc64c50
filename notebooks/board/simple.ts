import { effect } from "@preact/signals-core";
import { z } from "zod";
import type { Content } from "../../reports/html.ts";
import { live } from "../../workbench/shell/cells.ts";
import { isPlain } from "../../workbench/shell/plain.ts";
import { savedSignal } from "../../workbench/shell/study.ts";

/** The board as the guided start shows it: few controls, and no physics. A link asks for it, and the study remembers. */
export const isSimple = savedSignal("board-simple", "the board’s view", z.boolean(), false);

export function asksForSimple(hash: string): boolean {
  return new URLSearchParams(hash.split("?")[1]).get("view") === "simple";
}

if (isPlain.peek()) isSimple.value = true;
effect(() => void (isPlain.value = isSimple.value));

export function unlessSimple(content: Content, instead: Content = null): Element {
  return live(() => (isSimple.value ? instead : content));
}
