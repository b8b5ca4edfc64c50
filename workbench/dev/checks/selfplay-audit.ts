import { isDeepStrictEqual } from "node:util";
import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import type { Game } from "../../../engine/game/game.ts";
import { loadGame, saveGame } from "../../../engine/game/saved-game.ts";
import type { SetupOptions } from "../../../engine/game/setup.ts";
import { messageOf } from "../../../engine/input-error.ts";
import { playItself, summarise, type GameSummary } from "../../../engine/opponent/selfplay.ts";
import { gameFault, MOST_MOVES } from "../random-game.ts";

export interface Audit {
  readonly summary: GameSummary | null;
  readonly fault: string | null;
  readonly savedLength: number;
}

/** Self-plays one game on the priors, checks every position, and saves and loads the whole. */
export function audit(options: SetupOptions): Audit {
  let moves = 0;
  const inspect = (game: Game): void => {
    moves = game.moves.length;
    const fault = moves < MOST_MOVES ? gameFault(game) : "the game has not ended";
    if (fault !== null) throw new Error(fault);
  };
  try {
    const game = playItself(options, PRIOR_CONSTANTS, inspect);
    const saved = saveGame(game);
    if (!isDeepStrictEqual(loadGame(saved).state, game.state))
      throw new Error("it loads as a different game");
    return { summary: summarise(game), fault: null, savedLength: saved.length };
  } catch (error) {
    return { summary: null, fault: `after move ${moves}, ${messageOf(error)}`, savedLength: 0 };
  }
}
