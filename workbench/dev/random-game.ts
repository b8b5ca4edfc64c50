import { PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { isTournament, newGame, nominate, pass, type Game } from "../../engine/game/game.ts";
import type { SetupOptions } from "../../engine/game/setup.ts";
import { resultOf, scoreOf, tableIn, turnOf } from "../../engine/game/view.ts";
import { seededRandom, type Random } from "../../engine/random.ts";
import { distance, isSquopped, labelOf, WINKS_A_COLOUR, type Piece } from "../../engine/rules/table.ts";
import { shoot, type Spot } from "./game-script.ts";

/** Far more than any game needs: a game that reaches it has not ended. */
export const MOST_MOVES = 20_000;

/** What is wrong with a position, or null. Every position of the property tests and the long check passes through this. */
export function gameFault(game: Game): string | null {
  const table = tableIn(game);
  const turn = turnOf(game);
  const scores = scoreOf(game);
  const { matLength, matWidth } = game.equipment;
  const isOnMat = ({ position: { x, y, z } }: Piece): boolean =>
    Math.abs(x) <= matLength / 2 && Math.abs(y) <= matWidth / 2 && z > 0;
  const isBarred = (id: number): boolean =>
    isSquopped(table, id) || ["potted", "dead"].includes(table.winks[id]!.status);
  const counts = scores.map(
    ({ potted, free, squopped, unplayed, dead }) => potted + free + squopped + unplayed + dead,
  );
  const total = scores.reduce((sum, { gamePoints }) => sum + (gamePoints ?? 0), 0);
  const faults = {
    "a wink is missing":
      counts.some((count) => count !== WINKS_A_COLOUR) || table.winks.some(({ id }, index) => id !== index),
    "a wink is not on the mat": !table.winks.every(isOnMat),
    "a squopped, potted or dead wink is offered": turn?.winks.some(isBarred),
    "the player in turn has nothing to play":
      turn !== null && turn.winks.length + turn.nominations.length === 0,
    "there is neither a turn nor a result": (turn === null) === (resultOf(game) === null),
    "game points do not total 7": isTournament(game.state) && Math.abs(total - 7) > 1e-9,
    "a squop outlasted a pot-out":
      isTournament(game.state) && game.state.pottedOut.length > 0 && table.squops.length > 0,
  };
  return Object.entries(faults).find(([, found]) => found)?.[0] ?? null;
}

/** A whole game of invented outcomes. Each game has its own taste for potting and squopping, to reach rare rules. */
export function inventedGame(options: SetupOptions): Game {
  let game = newGame(options, PRIOR_CONSTANTS);
  const random = seededRandom(game.setup.seed, "invented");
  const taste = { pot: random.uniform(0, 0.7) ** 2, squop: [random.uniform(), random.uniform()] };
  for (let turn = turnOf(game); turn !== null && game.moves.length < MOST_MOVES; turn = turnOf(game)) {
    const seconds = random.uniform(1, 60);
    if (turn.canPass && random.uniform() < 0.1) game = pass(game, seconds);
    else if (turn.winks.length === 0) game = nominate(game, pick(random, turn.nominations), seconds);
    else {
      const { winks } = tableIn(game);
      const moved = [pick(random, turn.winks), ...(random.uniform() < 0.15 ? [pick(random, winks).id] : [])];
      const rivals = winks.filter(({ seat, status }) => status === "live" && seat % 2 !== turn.seat % 2);
      const targets = rivals.filter(({ id }) => !isSquopped(tableIn(game), id));
      const spotOf = (): Spot => {
        if (random.uniform() < taste.pot) return "pot";
        if (targets.length > 0 && random.uniform() < taste.squop[turn.seat % 2]!)
          return onTopOf(winks, pick(random, targets));
        if (random.uniform() < 0.1) return { off: [random.uniform(-900, 900), 457.2] };
        return [pick(random, [-1, 1]) * random.uniform(35, 250), random.uniform(-150, 150)];
      };
      game = shoot(game, Object.fromEntries(moved.map((id) => [labelOf(id), spotOf()])), { seconds });
    }
  }
  return game;
}

function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[Math.floor(random.uniform(0, items.length))]!;
}

function onTopOf(winks: readonly Piece[], { position }: Piece): Spot {
  const near = winks.filter((wink) => distance(wink.position, position) < PRIOR_CONSTANTS.largeDiameter);
  const top = Math.max(...near.map((wink) => wink.position.z)) + PRIOR_CONSTANTS.winkThickness;
  return { at: [position.x * 1000, position.y * 1000, top * 1000], leanDegrees: 0 };
}
