import { computed } from "@preact/signals-core";
import { findSquidger, squidgerNames } from "../../calibration/profile/offsets.ts";
import { live } from "./cells.ts";
import { given, select, type State } from "./inputs.ts";
import { profile } from "./study.ts";

/** Null for a name that the profile no longer holds, as after an undo. */
export function knownSquidger(name: string | null | undefined): string | null {
  return name ? findSquidger(profile.value, name) : null;
}

/** Null stands for the profile's own offsets. There is nothing to see until the profile names a squidger. */
export function squidgerChoice(state: State<string | null>, label = "Squidger"): HTMLElement {
  const chosen = computed(() => knownSquidger(state.value));
  const choose = (name: string | null): void => void (state.value = name);
  return live(() => {
    const names = squidgerNames(profile.value).map((name) => [name, name] as const);
    if (names.length === 0) return null;
    return select(given(chosen.value, choose), label, [[null, "The usual one"], ...names]);
  });
}
