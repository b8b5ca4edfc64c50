import type { Constants } from "../../../engine/constants.ts";
import type { Game } from "../../../engine/game/game.ts";
import type { SetupOptions } from "../../../engine/game/setup.ts";
import { chooseMove, type Decision } from "../../../engine/opponent/opponent.ts";
import { playItself, summarise, type GameSummary } from "../../../engine/opponent/selfplay.ts";
import type { Level } from "../../../engine/rules/rule-set.ts";

/** The computer's next move. With `level`, what that level would do in anyone's place. */
export function decide(input: { game: Game; constants: Constants; level?: Level }): Decision {
  return chooseMove(input.game, input.constants, input.level);
}

export function playGame(input: { options: SetupOptions; constants: Constants }): GameSummary {
  return summarise(playItself(input.options, input.constants));
}
