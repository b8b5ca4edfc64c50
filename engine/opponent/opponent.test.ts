import { describe, expect, test } from "vitest";
import { arranged, idOf, potted, shoot } from "../../workbench/dev/game-script.ts";
import { RECORD_SHOTS, twelveFromThreeFeet } from "../../workbench/dev/checks/selfplay-feats.ts";
import { gameFault } from "../../workbench/dev/random-game.ts";
import { PRIOR_CONSTANTS } from "../constants.ts";
import { pass } from "../game/game.ts";
import { loadGame, saveGame } from "../game/saved-game.ts";
import { takeShot } from "../game/shots.ts";
import { resultOf, scoreOf, tableIn } from "../game/view.ts";
import { distance, isSquopped } from "../rules/table.ts";
import { seededRandom } from "../random.ts";
import { SKILLS, bestOf } from "./levels.ts";
import { challengerPoints, gameOfMatch } from "./match.ts";
import { chooseMove } from "./opponent.ts";
import { countEndings, playItself, summarise } from "./selfplay.ts";

/** The champion's choice, and what comes of it when the hand does not stray. */
function champion(game, constants = PRIOR_CONSTANTS) {
  const decision = chooseMove(game, constants, "champion");
  const after =
    decision.kind === "shot"
      ? takeShot(game, decision.wink, decision.stroke, { constants, hand: null }).game
      : game;
  return { ...decision, after, place: (label) => tableIn(after).winks[idOf(label)].position };
}

describe("what the computer knows", () => {
  test.each([{}, { feltStiffness: 25e6, matFriction: 0.8 }, { model: "air" }])(
    "it brings a wink at least two thirds of the way in, on a mat changed by %j",
    (changes) => {
      const { plan, wink, after } = champion(arranged(), { ...PRIOR_CONSTANTS, ...changes });
      expect(plan).toBe("bring in");
      expect(distance(tableIn(after).winks[wink].position)).toBeLessThan(0.9144 / 3);
    },
  );

  test("it squops a colour that is about to pot out", () => {
    const { plan, after } = champion(
      arranged({ ...potted("green", 5), "green 1": [80, 0], "blue 3": [110, 15] }),
    );
    expect(plan).toBe("squop");
    expect(isSquopped(tableIn(after), idOf("green 1"))).toBe(true);
  });

  test("it stays on that wink, and does not leave it to pot", () => {
    const { after } = champion(arranged({ ...potted("green", 5), "green 1": [80, 0], "blue 3": [84, 0, 1] }));
    expect(isSquopped(tableIn(after), idOf("green 1"))).toBe(true);
  });

  test("it pots out when it can", () => {
    const first = champion(
      arranged({ ...potted("blue", 4), "blue 1": [80, 0], "blue 2": [-70, 30], "green 1": [110, 20] }),
    );
    expect(scoreOf(champion(first.after).after)[0].potted).toBe(6);
  });

  test("it gets off its partner's last wink", () => {
    const spots = { ...potted("red", 5), "red 1": [70, 0], "blue 3": [74, 0, 1] };
    expect(isSquopped(tableIn(champion(arranged(spots)).after), idOf("red 1"))).toBe(false);
  });

  const lastFreeTurn = () =>
    shoot(
      arranged({
        ...potted("green", 5),
        ...potted("yellow", 5),
        "green 1": [80, 0],
        "yellow 1": [-80, 0],
        "red 1": [-84, 0, 1],
      }),
      { "blue 1": [84, 0, 1] },
    );

  test("when it must free, it boondocks, so that the freed wink is far from the pot", () => {
    const { plan, after, place } = champion(lastFreeTurn());
    expect(plan).toBe("boondock");
    expect(after.log.map(({ rule }) => rule)).toContain("freeing");
    expect(distance(place("yellow 1"))).toBeGreaterThan(0.3);
  });

  test("after a failure to free, it nominates its own colour", () => {
    expect(chooseMove(pass(lastFreeTurn()), PRIOR_CONSTANTS)).toEqual({ kind: "nominate", nominated: 3 });
  });

  test("in variation 1, it pots its last counter even when that ends a game it has lost", () => {
    const start = arranged(
      { ...potted("green", 5), ...potted("blue", 1), "blue 1": [90, 0] },
      { rules: "1890", variation: 1 },
    );
    const ringed = shoot(start, {
      "blue 2": [42, 0],
      "blue 3": [-42, 0],
      "blue 4": [0, 42],
      "blue 5": [0, -42],
      "green 1": [-30, 30],
    });
    expect(resultOf(champion(ringed).after)).toMatchObject({
      ending: "most-in",
      gamePoints: { blue: 2, green: 5 },
    });
  });

  test("in variation 3, it sends away an opponent's last counter from the ring", () => {
    const start = arranged({ ...potted("blue", 5), "blue 1": [100, 0] }, { rules: "1890", variation: 3 });
    const { plan, place } = champion(shoot(start, { "blue 1": [48, 0] }));
    expect(plan).toBe("send away");
    expect(distance(place("blue 1"))).toBeGreaterThan(0.4);
  });
});

describe.each(["club", "champion"])("the tactics of a %s player", (level) => {
  /** Where the chosen shot leaves its wink when the hand does not stray. */
  function choice(spots, changes = {}) {
    const game = arranged(spots, {}, changes);
    const decision = chooseMove(game, PRIOR_CONSTANTS, level);
    const { game: after } = takeShot(game, decision.wink, decision.stroke, {
      constants: PRIOR_CONSTANTS,
      hand: null,
    });
    return {
      plan: decision.plan,
      table: tableIn(after),
      position: tableIn(after).winks[decision.wink].position,
    };
  }
  const roundThePot = (colour, radius) =>
    Object.fromEntries(
      [0, 1, 2, 3, 4, 5].map((index) => [
        `${colour} ${index + 1}`,
        [radius * Math.cos((index * Math.PI) / 3), radius * Math.sin((index * Math.PI) / 3)],
      ]),
    );

  test.each([
    ["green", "yellow"],
    ["yellow", "green"],
  ])("it squops %s, which has six free winks at the pot, though a %s one is nearer", (threat, other) => {
    const { plan, table } = choice({
      ...roundThePot(threat, 70),
      "blue 3": [112, 0],
      [`${other} 3`]: [135, 25],
    });
    expect(plan).toBe("squop");
    expect(isSquopped(table, idOf(`${threat} 1`))).toBe(true);
  });

  test("it brings a wink up to guard the pile that holds an opponent's last wink", () => {
    const { plan, position } = choice({
      ...potted("green", 5),
      "green 1": [-150, 100],
      "red 3": [-146, 100, 1],
      "yellow 3": [-250, 60],
      "blue 3": [-20, 190],
      "blue 1": [100, 0],
      "blue 2": [0, -100],
      "blue 4": [70, -70],
      "blue 5": [140, -50],
      "blue 6": [200, 200],
      "yellow 4": [204, 200, 1],
    });
    expect(plan).toBe("guard");
    expect(distance(position, { x: -0.15, y: 0.1 })).toBeLessThan(0.06);
  });

  const easyPot = { "blue 3": [60, 0], "green 3": [-120, 0], "yellow 3": [-100, 80], "red 3": [100, 80] };

  test("it keeps a wink to fight with early in the game, and pots the same wink in the last round", () => {
    expect(choice(easyPot).plan).toBe("bring in");
    expect(choice(easyPot, { round: 5, elapsed: 1200, starter: 3 }).plan).toBe("pot");
  });

  test("it goes for the pot-out with six winks close to the pot, but not with one of them squopped, or all far off", () => {
    const opponents = {
      "green 3": [200, 0],
      "green 4": [0, 200],
      "yellow 3": [-200, 0],
      "yellow 4": [0, -200],
    };
    expect(choice({ ...opponents, ...roundThePot("blue", 55) }).plan).toBe("pot");
    expect(choice({ ...opponents, ...roundThePot("blue", 55), "green 5": [59, 0, 1] }).plan).not.toBe("pot");
    expect(choice({ ...opponents, ...roundThePot("blue", 300) }).plan).not.toBe("pot");
  });
});

test("the champion does not equal the record for 12 small winks from 3 ft in ten attempts", () => {
  const random = seededRandom(1, "record");
  for (const opening of ["pot", "bring in"])
    for (let attempt = 0; attempt < 5; attempt++)
      expect(twelveFromThreeFeet(SKILLS.champion.hand, random, opening)).toBeGreaterThan(RECORD_SHOTS);
});

describe("the search", () => {
  test.each(Object.entries(SKILLS))("a %s never runs more than its budget of trials", (_, skill) => {
    for (const count of [0, 1, 2, 3, 7, 40]) {
      let trials = 0;
      bestOf(
        Array.from({ length: count }, (_, index) => index),
        skill,
        { guess: () => 0, trial: () => trials++ },
      );
      expect(trials).toBeLessThanOrEqual(skill.trials);
    }
  });

  test("trials overrule a wrong guess", () => {
    const best = bestOf(
      [1, 2, 3, 4],
      { trials: 24, shortlist: 4 },
      { guess: (option) => -option / 2, trial: (option) => option },
    );
    expect(best.option).toBe(4);
  });
});

describe("self-play", () => {
  const novices = (count) => Array(count).fill("novice");
  const short = { minutes: 2, players: novices(4) };

  test("a seed repeats its game, and another seed gives another", () => {
    const [first, again, other] = [1, 1, 2].map((seed) => playItself({ ...short, seed }, PRIOR_CONSTANTS));
    expect(again).toEqual(first);
    expect(other.state).not.toEqual(first.state);
  });

  test.each([
    short,
    ...[0, 1, 2, 3, 4].map((variation) => ({ rules: "1890", variation, players: novices(2) })),
  ])("a game finishes soundly, and its count of pots is what the pot holds: %j", (options) => {
    const game = playItself(options, PRIOR_CONSTANTS, (position) => expect(gameFault(position)).toBeNull());
    expect(summarise(game).pots).toBe(tableIn(game).winks.filter(({ status }) => status === "potted").length);
    expect(resultOf(loadGame(saveGame(game)))).toEqual(resultOf(game));
  });

  test("endings are counted, the commonest first", () => {
    const games = ["pot-out", "rounds", "rounds"].map((ending) => ({ ending }));
    expect(Object.entries(countEndings(games))).toEqual([
      ["rounds", 2],
      ["pot-out", 1],
    ]);
  });

  test("in a match the levels swap sides every game, and each game has its own seed", () => {
    const match = { options: {}, level: "champion", against: "club" };
    const [first, second] = [0, 1].map((index) => gameOfMatch(match, index));
    expect(first.players).toEqual(["champion", "club", "champion", "club"]);
    expect(second.players).toEqual(["club", "champion", "club", "champion"]);
    expect(first.seed).not.toBe(second.seed);
    const summary = { gamePoints: { blue: 4, green: 2, red: 1, yellow: 0 } };
    expect([0, 1].map((index) => challengerPoints(match, index, summary))).toEqual([5, 2]);
  });
});
