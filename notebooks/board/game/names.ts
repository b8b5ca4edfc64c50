import type { Setup } from "../../../engine/game/setup.ts";
import type { Player } from "../../../engine/rules/rule-set.ts";
import type { Format } from "../../../engine/rules/tournament/state.ts";

export const PLAYER_NAMES: Record<Player, string> = {
  person: "Person",
  novice: "Novice computer",
  club: "Club computer",
  champion: "Champion computer",
};

export const FORMAT_NAMES: Record<Format, string> = {
  singles: "Singles",
  pairs: "Pairs",
  "two-against-one": "Two against one",
};

export const VARIATION_NAMES = [
  "The base game",
  "1: dead in the ring",
  "2: back from the ring",
  "3: anyone’s in the ring",
  "4: a numbered figure",
] as const;

export function titleOf(setup: Setup): string {
  if (setup.rules === "etwa") return `Tournament game, ${FORMAT_NAMES[setup.format].toLowerCase()}`;
  const parts = [
    "Parlour game of 1890",
    setup.variation > 0 && `variation ${VARIATION_NAMES[setup.variation]}`,
    setup.partners && "partners",
    setup.tables > 1 && "progressive",
  ];
  return parts.filter((part) => part !== false).join(", ");
}
