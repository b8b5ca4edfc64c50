import { describe, expect, test } from "vitest";
import { arranged, passes, winkIn } from "../../workbench/dev/game-script.ts";
import { PRIOR_CONSTANTS } from "../constants.ts";
import { DEFAULT_HAND } from "../hand.ts";
import { distance } from "../rules/table.ts";
import { newGame, pass, rewound } from "./game.ts";
import { loadGame, saveGame } from "./saved-game.ts";
import { setupOf } from "./setup.ts";
import { replayShot, takeShot } from "./shots.ts";
import { scoreOf, tableIn, turnOf, undo } from "./view.ts";

const STROKE = { force: 8, tilt: 0, angle: 0.8, aim: -0.45, dig: 0 };
const exactly = { constants: PRIOR_CONSTANTS, hand: null };
const byHand = { constants: PRIOR_CONSTANTS, hand: DEFAULT_HAND };

/** The first wink on offer, towards the pot, a little harder with each move. */
function playOn(game, count, options = byHand) {
  if (count === 0) return game;
  const [wink] = turnOf(game).winks;
  const { x, y } = tableIn(game).winks[wink].position;
  const stroke = { ...STROKE, force: 6 + game.moves.length / 2, aim: Math.atan2(-y, -x) };
  return playOn(takeShot(game, wink, stroke, options).game, count - 1, options);
}

describe("setting up", () => {
  test("the default is singles, with a person on blue and red against the computer", () => {
    const game = newGame({}, PRIOR_CONSTANTS);
    expect(game.setup).toMatchObject({ rules: "etwa", format: "singles", minutes: 20 });
    expect(scoreOf(game).map(({ player }) => player)).toEqual(["person", "club", "person", "club"]);
  });

  test("any colour can be a person's or any level's", () => {
    const players = ["champion", "person", "novice", "person"];
    expect(
      scoreOf(newGame({ format: "pairs", players }, PRIOR_CONSTANTS)).map(({ player }) => player),
    ).toEqual(players);
  });

  const people = (count) => Array(count).fill("person");

  test.each([
    [{ minutes: 0 }, '"minutes" is 0: give a number from 0.1 to 120.'],
    [{ minutes: NaN }, '"minutes" is NaN'],
    [{ format: "threes" }, "choose from singles, pairs, two-against-one"],
    [{ players: people(2) }, "each of the four colours"],
    [{ rules: "1890", players: people(9) }, "a table seats 1 to 8, not 9"],
    [{ rules: "1890", players: people(5), partners: true }, "partners need 4, 6 or 8 at a table, not 5"],
    [{ rules: "1890", players: people(5), tables: 2 }, "5 cannot be shared evenly among 2 tables"],
    [{ rules: "1890", tables: 1e9 }, '"tables" is 1000000000: give a whole number from 1 to 8.'],
    [{ rules: "1890", variation: 5 }, '"variation" is 5'],
  ])("%j is refused, with the cure", (options, message) => {
    expect(() => setupOf(options)).toThrow(message);
  });
});

describe("taking a shot", () => {
  test("it leaves the game that it was given unchanged", () => {
    const game = playOn(newGame({}, PRIOR_CONSTANTS), 5);
    const copy = structuredClone(game);
    playOn(game, 3);
    expect(game).toEqual(copy);
  });

  test("the hand strays the same way for the same seed, and otherwise for another", () => {
    const strokeOf = (seed, options) =>
      takeShot(arranged({}, { seed }), 0, STROKE, options).game.moves[0].stroke;
    expect(strokeOf(1, byHand)).toEqual(strokeOf(1, byHand));
    expect(strokeOf(1, byHand).force).not.toBe(strokeOf(2, byHand).force);
    expect(strokeOf(1, exactly)).toMatchObject(STROKE);
  });

  test("after a write-back of softer felt the same shot goes further, and the winks keep their size", () => {
    const softer = {
      ...PRIOR_CONSTANTS,
      feltStiffness: PRIOR_CONSTANTS.feltStiffness / 2,
      largeDiameter: 0.025,
    };
    const travel = (game) => distance(winkIn(game, "blue 1").position, winkIn(arranged(), "blue 1").position);
    const [before, after] = [PRIOR_CONSTANTS, softer].map(
      (constants) => takeShot(arranged(), 0, STROKE, { constants, hand: null }).game,
    );
    expect(travel(after)).toBeGreaterThan(1.5 * travel(before));
    expect(after.moves[0].constants).toEqual({ ...softer, largeDiameter: 0.022 });
  });

  test("a stroke out of range is refused", () => {
    expect(() => takeShot(arranged(), 0, { ...STROKE, tilt: NaN }, exactly)).toThrow("The tilt is NaN");
  });
});

describe("going back", () => {
  test("undo takes back a person's move together with the computer's reply", () => {
    const game = playOn(newGame({}, PRIOR_CONSTANTS), 4);
    expect(undo(game)).toEqual(playOn(newGame({}, PRIOR_CONSTANTS), 2));
    expect(undo(undo(undo(game)))).toEqual(newGame({}, PRIOR_CONSTANTS));
  });

  test("with no person playing, undo takes back one move", () => {
    const game = playOn(newGame({ players: Array(4).fill("club") }, PRIOR_CONSTANTS), 3);
    expect(undo(game).moves).toEqual(game.moves.slice(0, 2));
  });

  test("a replay from a saved game uses the constants that its shot was played by", () => {
    const softer = { constants: { ...PRIOR_CONSTANTS, feltStiffness: 40e6 }, hand: DEFAULT_HAND };
    const game = loadGame(saveGame(passes(playOn(playOn(newGame({}, PRIOR_CONSTANTS), 5), 1, softer), 1)));
    for (const index of [4, 5]) {
      const { before, outcome, faithful } = replayShot(game, index);
      const { wink } = game.moves[index];
      const end = outcome.trajectory.poseAt(wink, outcome.duration).position;
      expect([faithful, before]).toEqual([true, rewound(game, index)]);
      expect(distance(end, tableIn(game).winks[wink].position)).toBeLessThan(1e-6);
    }
    expect(replayShot(game).before.moves).toHaveLength(5);
    expect(replayShot(pass(game), 7)).toBeNull();
  });

  test("a replay says when it no longer ends where the saved shot did", () => {
    const saved = JSON.parse(saveGame(playOn(newGame({}, PRIOR_CONSTANTS), 1)));
    saved.moves[0].stroke[0] *= 1.2;
    expect(replayShot(loadGame(JSON.stringify(saved))).faithful).toBe(false);
  });
});
