import { computed } from "@preact/signals-core";
import { z } from "zod";
import { newGame, type Game } from "../../../engine/game/game.ts";
import { loadGame, saveGame } from "../../../engine/game/saved-game.ts";
import { constants } from "../../../workbench/shell/active-profile.ts";
import { savedSignal } from "../../../workbench/shell/storage.ts";
import { freshSeed } from "../seed.ts";

/** Loading puts every move through the rules again, so a game that this page already holds is not loaded twice. */
let known: { readonly text: string; readonly game: Game } | null = null;

function gameIn(text: string): Game {
  if (known?.text !== text) known = { text, game: loadGame(text) };
  return known.game;
}

function parse(stored: unknown): string {
  const text = z.string().parse(stored);
  gameIn(text);
  return text;
}

const savedText = savedSignal<string | null>("game", "your game", { parse }, null);
const firstGame = newGame({ seed: freshSeed() }, constants.peek());

/** The game in progress. It survives a reload, and follows moves made in another tab. */
export const game = computed(() => (savedText.value === null ? firstGame : gameIn(savedText.value)));

export function keep(next: Game): void {
  known = { text: saveGame(next), game: next };
  savedText.value = known.text;
}
