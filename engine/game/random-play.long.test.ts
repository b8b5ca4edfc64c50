import fc from "fast-check";
import { expect, test } from "vitest";
import { gameFault, inventedGame } from "../../workbench/dev/random-game.ts";
import { PRIOR_CONSTANTS } from "../constants.ts";
import { DEFAULT_HAND } from "../hand.ts";
import { seededRandom } from "../random.ts";
import { RULES } from "../rules/citations.ts";
import { newGame, nominate, rewound, withMoves } from "./game.ts";
import { loadGame, saveGame } from "./saved-game.ts";
import { objectionTo, takeShot } from "./shots.ts";
import { resultOf, scoreOf, tableIn, turnOf } from "./view.ts";

const seed = fc.nat();
const tournament = fc.record({
  seed,
  minutes: fc.integer({ min: 1, max: 40 }),
  secondsPerShot: fc.constantFrom(20, null),
});
const parlour = fc
  .tuple(
    seed,
    fc.integer({ min: 2, max: 8 }),
    fc.boolean(),
    fc.integer({ min: 0, max: 4 }),
    fc.constantFrom(1, 1, 2),
  )
  .map(([seed, seats, partners, variation, tables]) => ({
    rules: "1890",
    seed,
    players: Array(seats * tables).fill("person"),
    partners: partners && seats > 2 && seats % 2 === 0,
    variation,
    tables,
  }));

/** Every position that the game passed through. */
function positionsOf(game) {
  const positions = [rewound(game, 0)];
  withMoves(positions[0], game.moves, (state) => positions.push({ ...game, state }));
  return positions;
}

test("random tournament games end, with 24 winks, 7 game points and no squopped wink on offer throughout", () => {
  const cited = new Set();
  fc.assert(
    fc.property(tournament, (options) => {
      const game = inventedGame(options);
      for (const position of positionsOf(game)) {
        const { winks, squops } = tableIn(position);
        expect(winks).toHaveLength(24);
        expect(squops.filter(({ lower }) => turnOf(position)?.winks.includes(lower))).toEqual([]);
        expect(scoreOf(position).reduce((sum, { gamePoints }) => sum + gamePoints, 0)).toBeCloseTo(7, 12);
        expect(gameFault(position)).toBeNull();
      }
      expect(resultOf(game)).not.toBeNull();
      for (const { rule } of game.log) cited.add(RULES[rule]?.title);
    }),
    { seed: 1, numRuns: 60 },
  );
  // The play is wild enough to reach the rare corners of the rules.
  expect([...cited]).toEqual(
    expect.arrayContaining([
      "Failure to free",
      "The freeing shot",
      "The transferred point",
      "Forfeits",
      "Game points",
    ]),
  );
});

test("random parlour games end, and never leave a player in turn with nothing to play", () => {
  fc.assert(
    fc.property(parlour, (options) => {
      const game = inventedGame(options);
      expect(positionsOf(game).map(gameFault).filter(Boolean)).toEqual([]);
      expect(resultOf(game)).not.toBeNull();
    }),
    { seed: 2, numRuns: 25 },
  );
});

test("any random game is the same after saving and loading", () => {
  fc.assert(
    fc.property(fc.oneof(tournament, parlour), (options) => {
      const game = inventedGame(options);
      expect(loadGame(saveGame(game))).toEqual(game);
    }),
    { seed: 3, numRuns: 12 },
  );
});

test.each([{ minutes: 5 }, { rules: "1890", variation: 4, shots: 12 }])(
  "wild strokes in the real engine keep the game sound to its end: %j",
  (options) => {
    const random = seededRandom("wild", JSON.stringify(options));
    const pick = (items) => items[Math.floor(random.uniform(0, items.length))];
    let game = newGame(options, PRIOR_CONSTANTS);
    for (let turn = turnOf(game); turn !== null; turn = turnOf(game)) {
      if (turn.winks.length === 0) {
        game = nominate(game, pick(turn.nominations));
        continue;
      }
      const wink = pick(turn.winks);
      const { x, y } = tableIn(game).winks[wink].position;
      const aim = Math.atan2(-y, -x) + random.normal(0, 0.5);
      const stroke = {
        force: random.uniform(0, 20),
        tilt: random.uniform(),
        angle: random.uniform(0, 1.5),
        aim,
        dig: pick([0, 0.8]),
      };
      if (objectionTo(game, PRIOR_CONSTANTS, wink, stroke) !== null) continue;
      game = takeShot(game, wink, stroke, { constants: PRIOR_CONSTANTS, hand: DEFAULT_HAND }).game;
      expect(gameFault(game)).toBeNull();
    }
    expect(loadGame(saveGame(game))).toEqual(game);
  },
);
