import type { Constants } from "../constants.ts";
import { newGame, type Game } from "../game/game.ts";
import type { SetupOptions } from "../game/setup.ts";
import { resultOf } from "../game/view.ts";
import type { Ending, Result } from "../rules/rule-set.ts";
import { chooseMove, playDecision } from "./opponent.ts";

export interface GameSummary extends Omit<Result, "summary"> {
  /** Shots played, winks potted, and times that a wink came to cover another. None counts the squidge-off. */
  readonly shots: number;
  readonly pots: number;
  readonly squops: number;
}

/** Plays a whole game with the computer on every colour. The rules see to it that it ends. */
export function playItself(
  options: SetupOptions,
  constants: Constants,
  afterEach?: (game: Game) => void,
): Game {
  let game = newGame(options, constants);
  while (resultOf(game) === null) {
    game = playDecision(game, chooseMove(game, constants), { constants }).game;
    afterEach?.(game);
  }
  return game;
}

export function summarise(game: Game): GameSummary {
  const { ending, winner, gamePoints } = resultOf(game)!;
  const shots = game.log.flatMap((entry) =>
    entry.kind === "shot" && entry.tally !== null ? [entry.tally] : [],
  );
  const total = (key: "pots" | "squops"): number => shots.reduce((sum, tally) => sum + tally[key], 0);
  return { ending, winner, gamePoints, shots: shots.length, pots: total("pots"), squops: total("squops") };
}

/** How many games ended in each way, the commonest first. */
export function countEndings(games: readonly GameSummary[]): Partial<Record<Ending, number>> {
  const counts = new Map<Ending, number>();
  for (const { ending } of games) counts.set(ending, (counts.get(ending) ?? 0) + 1);
  return Object.fromEntries([...counts].sort(([, a], [, b]) => b - a));
}
