import { setupOf, type Setup, type SetupOptions } from "../game/setup.ts";
import { seededRandom } from "../random.ts";
import { playerName } from "../rules/parlour/progressive.ts";
import { parlourSideOf, seatCount, sideCount } from "../rules/parlour/state.ts";
import type { Level } from "../rules/rule-set.ts";
import { sideOf } from "../rules/tournament/state.ts";
import { colourOf } from "../rules/colours.ts";
import type { GameSummary } from "./selfplay.ts";

/** A series of games in which one side plays at `level` and the rest at `against`. */
export interface Match {
  readonly options: SetupOptions;
  readonly level: Level;
  readonly against: Level;
}

/** The set-up of a match's game. It has its own seed, and `level` moves on a side with every game. */
export function gameOfMatch({ options, level, against }: Match, index: number): Setup {
  const setup = setupOf(options);
  const seed = Math.floor(seededRandom(setup.seed, "game", index).uniform(0, 2 ** 32));
  const players = setup.players.map((_, player) => (isChallenger(setup, player, index) ? level : against));
  return { ...setup, seed, players };
}

/** What the side that played at `level` scored in a game; in a progressive game, that side of every table. */
export function challengerPoints({ options }: Match, index: number, { gamePoints }: GameSummary): number {
  const setup = setupOf(options);
  const nameOf = setup.rules === "1890" && setup.tables > 1 ? playerName : colourOf;
  return setup.players.reduce(
    (sum, _, player) => sum + (isChallenger(setup, player, index) ? gamePoints[nameOf(player)]! : 0),
    0,
  );
}

export function meanWithError(values: readonly number[]): { mean: number; standardError: number } {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, standardError: Math.sqrt(squares / (values.length - 1) / values.length) };
}

function isChallenger(setup: Setup, player: number, index: number): boolean {
  if (setup.rules === "etwa") return sideOf(player) === index % 2;
  return parlourSideOf(setup, player % seatCount(setup)) === index % sideCount(setup);
}
