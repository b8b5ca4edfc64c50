import type { ReadonlySignal, Signal } from "@preact/signals-core";
import { z } from "zod";
import type { Hand } from "../../../engine/hand.ts";
import type { Stroke } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { savedSignal } from "../../../workbench/shell/study.ts";
import type { Aim } from "./aim.ts";
import type { Position } from "../position.ts";
import type { Projector } from "./projector.ts";

const SETTINGS = z.object({
  scatter: z.boolean(),
  trials: z.boolean(),
  squidger: z.string().nullable().default(null),
});
type Settings = z.infer<typeof SETTINGS>;

export function savedSettings(mode: "game" | "practice"): Signal<Settings> {
  return savedSignal(`board-${mode}-settings`, "the board’s settings", SETTINGS, {
    scatter: true,
    trials: true,
    squidger: null,
  });
}

/** What the mat and its controls need of a game, or of practice. */
export interface Session {
  readonly position: ReadonlySignal<Position>;
  /** The winks that the person at the board may play now. */
  readonly playable: ReadonlySignal<readonly number[]>;
  readonly aim: Aim;
  readonly projector: Projector;
  readonly settings: Signal<Settings>;
  /** What the person's strokes stray by. Null with hand scatter off. */
  readonly hand: ReadonlySignal<Hand | null>;
  /** In practice, a hand that a link brought in place of the profile's. */
  readonly linkedHand?: { readonly value: Hand | undefined };
  /** The view frames the shot afresh whenever this changes. */
  readonly occasion: ReadonlySignal<unknown>;
  /** Takes a wink in hand, and points it at a likely target. */
  choose(this: void, id: number): void;
  /** Why the stroke may not be played, or null. */
  objection(id: number, stroke: Stroke): string | null;
  shoot(id: number, stroke: Stroke): Promise<void>;
  /** Only where winks may be moved by hand. */
  readonly move?: (id: number, to: Point) => void;
}

/** Short enough to read out or type in. */
export const LARGEST_SEED = 999_999;

export function freshSeed(): number {
  return 1 + Math.floor(Math.random() * LARGEST_SEED);
}
