import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { gameFault, inventedGame } from "../../workbench/dev/random-game.ts";
import { PRIOR_CONSTANTS } from "../constants.ts";
import { DEFAULT_HAND } from "../hand.ts";
import { isInputError } from "../input-error.ts";
import { choicesOf, newGame, rewound } from "./game.ts";
import { LARGEST_SAVED_GAME, loadGame, saveGame } from "./saved-game.ts";
import { replayShot, takeShot } from "./shots.ts";
import { clockOf, scoreOf, turnOf } from "./view.ts";

const game = rewound(inventedGame({ seed: 5, secondsPerShot: null }), 20);
const text = saveGame(game);

function edited(edit) {
  const saved = JSON.parse(text);
  edit(saved);
  return JSON.stringify(saved);
}

function refusalOf(damaged) {
  try {
    loadGame(damaged, "club.json");
  } catch (error) {
    expect(isInputError(error)).toBe(true);
    return error.message;
  }
  return "it loaded";
}

test("a game in progress loads exactly as it was saved", () => {
  expect(loadGame(text)).toEqual(game);
});

const byHand = { constants: PRIOR_CONSTANTS, hand: DEFAULT_HAND };
const leaning = { force: 9, tilt: 1, angle: 1, aim: 0.5, dig: 0, lean: -0.3, backspin: true };

test("a stroke's lean and backspin are saved, so that it replays faithfully", () => {
  const start = newGame({ seed: 3 }, PRIOR_CONSTANTS);
  const loaded = loadGame(saveGame(takeShot(start, choicesOf(start.state).winks[0], leaning, byHand).game));
  expect(loaded.moves[0].meant).toMatchObject(leaning);
  expect(loaded.moves[0].stroke.lean).not.toBe(leaning.lean);
  expect(replayShot(loaded).faithful).toBe(true);
});

test("a version 1 game shows the log and the score that its release showed, and plays on", () => {
  const fixture = (path) =>
    readFileSync(new URL(`../../workbench/dev/fixtures/${path}`, import.meta.url), "utf8");
  const old = loadGame(fixture("released/9b17153/game.json"));
  expect({ log: old.log, score: scoreOf(old), clock: clockOf(old).text, turn: turnOf(old).name }).toEqual(
    JSON.parse(fixture("game-as-shown-by-9b17153.json")),
  );
  const next = takeShot(old, choicesOf(old.state).winks[0], leaning, byHand).game;
  expect(next.moves).toHaveLength(old.moves.length + 1);
  expect(loadGame(saveGame(next))).toEqual(next);
});

test("each shot keeps its squidger and that squidger's offsets, and replays by them", () => {
  const picks = [
    ["Big <b>", 1.3e-3],
    [null, 2e-3],
    ["Small", 2.6e-3],
  ];
  const played = picks.reduce(
    (sofar, [squidger, potOffset]) => {
      const options = { ...byHand, constants: { ...PRIOR_CONSTANTS, potOffset }, squidger };
      return takeShot(sofar, choicesOf(sofar.state).winks[0], leaning, options).game;
    },
    newGame({ seed: 3 }, PRIOR_CONSTANTS),
  );
  const loaded = loadGame(saveGame(played));
  expect(loaded).toEqual(played);
  expect(loaded.moves.map(({ squidger = null, constants }) => [squidger, constants.potOffset])).toEqual(
    picks,
  );
  expect(picks.map((_, index) => replayShot(loaded, index).faithful)).toEqual([true, true, true]);
});

test("a change to power-law felt in mid-game is saved, with a stiffness that linear felt could not have", () => {
  const power = { ...PRIOR_CONSTANTS, felt: "power", feltExponent: 2.5, feltStiffness: 5e6 };
  const first = takeShot(newGame({ seed: 3 }, PRIOR_CONSTANTS), 0, leaning, byHand).game;
  const saved = saveGame(takeShot(first, 6, leaning, { ...byHand, constants: power }).game);
  const loaded = loadGame(saved);
  expect(loaded.moves.map(({ constants }) => constants.felt)).toEqual([undefined, "power"]);
  expect([0, 1].map((index) => replayShot(loaded, index).faithful)).toEqual([true, true]);
  expect(refusalOf(saved.replace('"power"', '"linear"'))).toMatch(/constants.1.feltStiffness/);
});

test("a version 2 game shows the log that it showed, and every shot replays as it was played", () => {
  const saved = readFileSync(
    new URL("../../workbench/dev/fixtures/version-2-game.json", import.meta.url),
    "utf8",
  );
  const { game: stored, log } = JSON.parse(saved);
  const old = loadGame(JSON.stringify(stored));
  expect(old.log.map(({ text }) => text)).toEqual(log);
  expect(old.moves.filter((_, index) => replayShot(old, index)?.faithful === false)).toEqual([]);
});

test("a byte-order mark, indentation and Windows line ends make no difference", () => {
  expect(loadGame(`\uFEFF${JSON.stringify(JSON.parse(text), null, 2).replaceAll("\n", "\r\n")}\r\n`)).toEqual(
    game,
  );
});

test("loading reads the saved outcomes, and does not play the strokes again", () => {
  const harder = loadGame(
    edited(({ moves }) => moves.forEach((move) => move.stroke && (move.stroke[0] *= 3))),
  );
  expect(harder.state).toEqual(game.state);
});

test("constants that no shot changed are saved once", () => {
  expect(JSON.parse(text).constants).toHaveLength(1);
});

test("a newer game is refused as newer, whatever else it holds", () => {
  expect(refusalOf('{"format": "winkbench-game", "version": 4, "turns": []}')).toBe(
    "club.json cannot be loaded. A newer winkbench saved it, in format 4; this one reads format 3. Update winkbench.",
  );
});

test.each([
  ["empty", "", /not JSON/],
  ["cut short", text.slice(0, -40), /cut short/],
  ["null", "null", /not a winkbench game/],
  ["a profile", '{"format": "winkbench-profile", "version": 1}', /not a winkbench game/],
  ["enormous", " ".repeat(LARGEST_SAVED_GAME + 1), /over 20 MB/],
  ["nested without end", "[".repeat(100_000) + "]".repeat(100_000), /not a winkbench game|not JSON/],
])("a file that is %s is refused", (_, damaged, message) => {
  expect(refusalOf(damaged)).toMatch(message);
});

const pose = (id, x = 0.1, w = 1) => [id, x, 0, 0.00075, 0, 0, 0, w];

test.each([
  ["no version", (saved) => delete saved.version, /damaged at version/],
  ["three players", ({ setup }) => setup.players.pop(), /damaged at setup.players/],
  [
    "felt with no stiffness",
    ({ constants }) => (constants[0].feltStiffness = 0),
    /constants.0.feltStiffness/,
  ],
  ["a missing move", ({ moves }) => moves.splice(1, 1), /move 2: It is green's turn/],
  ["the wrong colour's wink", ({ moves }) => (moves[0].wink = 7), /move 1: Green 2 cannot be played now/],
  [
    "a pass in the squidge-off",
    ({ moves }) => (moves[0] = { kind: "pass", seat: 0 }),
    /move 1: There is no passing/,
  ],
  ["a 25th wink", ({ moves }) => (moves[2].moved = [pose(24)]), /move 3: There is no wink numbered 24/],
  ["a wink in two places", ({ moves }) => (moves[0].moved = [pose(0), pose(0)]), /Blue 1 ends in two places/],
  ["a wink beyond the mat", ({ moves }) => (moves[0].moved = [pose(0, 5)]), /Blue 1 rests where no wink can/],
  ["a stretched quaternion", ({ moves }) => (moves[0].moved = [pose(0, 0.1, 2)]), /impossible attitude/],
  ["a wink that fell off the middle", ({ moves }) => (moves[0].offMat = [[23, 0, 0]]), /far from its edge/],
  ["a negative force", ({ moves }) => (moves[0].stroke[0] = -1), /move 1: The force is -1 N/],
  ["a lean of 57°", ({ moves }) => (moves[0].stroke[6] = 1), /move 1: The lean is 57.3°/],
  ["missing constants", ({ moves }) => (moves[0].constants = 3), /set 3 of the constants/],
  ["a terminal escape for a key", (saved) => (saved["\u001b[2J"] = 1), /"\?\[2J"/],
  [
    "winks that grew in mid-game",
    ({ constants, moves }) =>
      (moves[3].constants = constants.push({ ...constants[0], largeDiameter: 0.025 }) - 1),
    /move 4: largeDiameter is not what the game began with/,
  ],
])("a game with %s is refused, and the place is named", (_, edit, message) => {
  expect(refusalOf(edited(edit))).toMatch(message);
});

test("moves after the end of the game are refused", () => {
  const saved = JSON.parse(saveGame(inventedGame({ minutes: 1 })));
  saved.moves.push({ kind: "pass", seat: 0 });
  expect(refusalOf(JSON.stringify(saved))).toMatch(/The game is over/);
});

function expectSoundOrRefused(damaged) {
  let loaded;
  try {
    loaded = loadGame(damaged);
  } catch (error) {
    if (isInputError(error)) return;
    throw error;
  }
  expect(gameFault(loaded)).toBeNull();
  expect(loadGame(saveGame(loaded)).log).toEqual(loaded.log);
}

const samples = [text, saveGame(rewound(inventedGame({ rules: "1890", variation: 2, tables: 2 }), 20))];

test("with any stretch of text replaced, a game is refused or is still sound", () => {
  const scrap = fc.oneof(fc.string({ maxLength: 3 }), fc.stringMatching(/^[0-9e.-]{1,2}$/));
  fc.assert(
    fc.property(fc.constantFrom(...samples), fc.nat(), fc.nat(3), scrap, (sample, at, length, insert) => {
      const start = at % sample.length;
      expectSoundOrRefused(sample.slice(0, start) + insert + sample.slice(start + length));
    }),
    { seed: 1, numRuns: 600 },
  );
});

test("with any value replaced, a game is refused or is still sound", () => {
  const slotsOf = (node) =>
    node !== null && typeof node === "object"
      ? Object.keys(node).flatMap((key) => [[node, key], ...slotsOf(node[key])])
      : [];
  const value = fc.oneof(fc.integer({ min: -1, max: 50 }), fc.double(), fc.jsonValue({ maxDepth: 1 }));
  fc.assert(
    fc.property(fc.constantFrom(...samples), fc.nat(), value, (sample, at, replacement) => {
      const saved = JSON.parse(sample);
      const slots = slotsOf(saved);
      const [node, key] = slots[at % slots.length];
      node[key] = replacement;
      expectSoundOrRefused(JSON.stringify(saved));
    }),
    { seed: 2, numRuns: 600 },
  );
});
