import { describe, expect, test } from "vitest";
import {
  arranged,
  idOf,
  offered,
  potted,
  rulings,
  shoot,
  winkIn,
} from "../../../workbench/dev/game-script.ts";
import { PRIOR_CONSTANTS } from "../../constants.ts";
import { pass } from "../../game/game.ts";
import { canDig, objectionTo } from "../../game/shots.ts";
import { clockOf, markingsOf, resultOf, scoreOf, standingsOf, tableIn, turnOf } from "../../game/view.ts";
import { solveLanding } from "../../solver.ts";
import { distance, labelOf } from "../table.ts";

const seated = (count) => Array(count).fill("person");
const parlour = (spots = {}, options = {}) => arranged(spots, { rules: "1890", ...options });
const toPlay = (game) => turnOf(game).colour;
const scores = (game) => scoreOf(game).map(({ score }) => score);

/** The player in turn sends a counter to a far spot of its own. */
function miss(game) {
  const [id] = turnOf(game).winks;
  return shoot(game, { [labelOf(id)]: [-700 + 25 * id, 380] });
}
const misses = (game, count) => (count === 0 ? game : misses(miss(game), count - 1));

describe("the base game", () => {
  test.each([1, 2, 5, 8])(
    "setting out: %i players each have six small counters, in a line 8 in from the pot",
    (count) => {
      const game = parlour({}, { players: seated(count) });
      const { winks, squops } = tableIn(game);
      expect(winks.filter(({ size }) => size === "small")).toHaveLength(6 * count);
      expect(squops).toEqual([]);
      for (const { from, to } of markingsOf(game).lines) {
        expect(distance({ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 })).toBeCloseTo(0.2032 + 0.019, 9);
      }
      expect([clockOf(game), markingsOf(game).ringRadius]).toEqual([null, null]);
    },
  );

  test("taking turns: play goes round the table, and no one may pass", () => {
    const game = parlour({}, { players: seated(3) });
    expect([0, 1, 2, 3].map((count) => toPlay(misses(game, count)))).toEqual([
      "blue",
      "green",
      "red",
      "blue",
    ]);
    expect(() => pass(game)).toThrow("There is no passing here.");
  });

  test("playing on after a success: the turn lasts until a failure, however many went in at once", () => {
    const game = shoot(shoot(parlour(), { "blue 1": "pot" }), { "blue 2": "pot", "blue 3": "pot" });
    expect(turnOf(game)).toMatchObject({ colour: "blue", rule: "parlour-again" });
    expect(toPlay(miss(game))).toBe("green");
  });

  test("the starting line first: other counters are offered only when it is empty", () => {
    expect(offered(misses(parlour(), 10))).toEqual(["blue 6"]);
    expect(offered(misses(parlour(), 12))).toHaveLength(6);
  });

  test("covered counters: a player with no other waits until one is uncovered", () => {
    const game = shoot(parlour({ ...potted("green", 5), "green 1": [100, 0], ...potted("blue", 5) }), {
      "blue 1": [104, 0, 1],
    });
    expect(game.log.at(-1).text).toBe("Green has only covered counters, and waits.");
    expect(toPlay(game)).toBe("blue");
    expect(offered(miss(game))).toEqual(["green 1"]);
  });

  const strokeTo = (game, range, aim) => {
    const style = { size: "small", tilt: 0, angle: 1 };
    const stroke = { ...style, force: solveLanding(PRIOR_CONSTANTS, style, range).force, aim, dig: 0 };
    return objectionTo(game, PRIOR_CONSTANTS, idOf("blue 1"), stroke);
  };

  test("no covering on purpose: a stroke aimed to land on an opponent is refused", () => {
    const game = parlour({
      ...potted("blue", 4),
      "blue 1": [100, 0],
      "blue 2": [100, 60],
      "green 1": [160, 0],
      "green 2": [-50, 0],
    });
    expect(strokeTo(game, 0.06, 0)).toMatch(/would land on green 1/);
    expect(strokeTo(game, 0.09, 0)).toBeNull();
    expect(strokeTo(game, 0.06, Math.PI / 2)).toBeNull();
    expect(strokeTo(game, 0.15, Math.PI)).toBeNull();
  });

  test("no touching an opponent's counter: one may dig only at one's own", () => {
    const on = (lower) =>
      parlour({ ...potted("blue", 4), "blue 2": [0, 200], [lower]: [100, 0], "blue 1": [104, 0, 1] });
    const dig = { force: 3, tilt: 0, angle: 1, aim: 0, dig: 0.5 };
    expect(objectionTo(on("green 1"), PRIOR_CONSTANTS, 0, dig)).toMatch(/set dig to 0/);
    expect(canDig(on("blue 2").state, 0)).toBe(true);
  });

  test("a counter off the table: it is put back an inch from the edge, with no forfeit", () => {
    const game = shoot(parlour(), { "blue 1": { off: [50, -457.2] } });
    expect(winkIn(game, "blue 1").position).toMatchObject({
      x: 0.05,
      y: expect.closeTo(-0.4572 + 0.0254 + 0.008, 6),
    });
    expect(toPlay(miss(game))).toBe("blue");
  });

  test("winning: the first with all six in", () => {
    const game = shoot(parlour({ ...potted("blue", 5), ...potted("green", 2) }), { "blue 1": "pot" });
    expect(resultOf(game)).toEqual({
      ending: "all-in",
      winner: "blue",
      gamePoints: { blue: 6, green: 2 },
      summary: "Blue wins, with 6 counters in the pot.",
    });
  });

  test("counters on, against or out of the pot (reconstructed): they are treated as in the tournament game", () => {
    const game = shoot(parlour({ "green 1": "pot" }), {
      "blue 1": { at: [22, 0, 38.85], leanDegrees: 0 },
      "green 1": [90, 0],
    });
    expect(rulings(game)).toEqual(["parlour-pot", "parlour-pot", "parlour-again"]);
    expect(scores(game)).toEqual([1, 1]);
  });

  test("stalemate (reconstructed): after 20 rounds with nothing potted, most in the pot wins", () => {
    const game = misses(parlour(potted("green", 1)), 39);
    expect(resultOf(game)).toBeNull();
    expect(resultOf(miss(game))).toMatchObject({ ending: "stalemate", winner: "green" });
  });
});

describe("partners", () => {
  const partners = (spots) => parlour(spots, { players: seated(4), partners: true });

  test("partners sit opposite", () => {
    const [blue, red] = ["blue 1", "red 1"].map((label) => winkIn(partners(), label).position);
    expect([blue.x + red.x, blue.y + red.y]).toEqual([0, 0]);
    expect(scoreOf(partners()).map(({ side }) => side)).toEqual([0, 1, 0, 1]);
  });

  test("partners may play each other's counters once these have left the line", () => {
    const game = partners({
      ...potted("blue", 5),
      "blue 1": [100, 0],
      "red 1": [0, 100],
      "green 1": [-100, 0],
    });
    expect(offered(game)).toEqual(["blue 1", "red 1"]);
    expect(toPlay(shoot(game, { "red 1": "pot" }))).toBe("blue");
  });

  test("partners win when all twelve are in (reconstructed)", () => {
    const game = shoot(partners({ ...potted("blue", 5), ...potted("red", 5), "red 1": [0, 100] }), {
      "blue 1": "pot",
    });
    expect(resultOf(game)).toBeNull();
    expect(resultOf(shoot(game, { "red 1": "pot" })).winner).toBe("blue and red");
  });
});

describe("variation 1", () => {
  test("dead in the ring: a counter within 2 in of the centre is never played again", () => {
    const start = parlour(potted("blue", 4), { variation: 1 });
    const game = miss(shoot(miss(shoot(start, { "blue 1": [50, 0] })), { "blue 2": [0, 52] }));
    expect(markingsOf(game).ringRadius).toBe(0.0508);
    expect(offered(game)).toEqual(["blue 2"]);
    expect(winkIn(shoot(game, { "blue 2": [0, 90], "blue 1": [120, 0] }), "blue 1").status).toBe("dead");
  });

  test("most in the pot wins when nothing is left to play", () => {
    const start = parlour({ ...potted("blue", 4), ...potted("green", 5) }, { variation: 1 });
    const game = shoot(shoot(start, { "blue 1": [40, 0], "blue 2": [-40, 0] }), { "green 1": [0, 40] });
    expect(resultOf(game)).toMatchObject({
      ending: "most-in",
      winner: "green",
      gamePoints: { blue: 4, green: 5 },
    });
  });
});

describe("variation 2", () => {
  const start = parlour({}, { variation: 2 });

  test("back from the ring: the counter returns to its place, and is the one played next turn", () => {
    const game = shoot(start, { "blue 3": [40, 0] });
    expect(winkIn(game, "blue 3")).toEqual(winkIn(start, "blue 3"));
    expect(offered(miss(game))).toEqual(["blue 3"]);
    expect(offered(misses(game, 3))).toEqual(["blue 1", "blue 2", "blue 4", "blue 5", "blue 6"]);
  });

  test("a counter sent back waits for the next turn, even if this one goes on", () => {
    expect(offered(shoot(start, { "blue 1": "pot", "blue 2": [40, 0] }))).not.toContain("blue 2");
  });

  test("a counter that rested on one sent back is laid on the cloth", () => {
    const game = shoot(start, { "blue 1": [48, 0], "blue 2": [54, 0, 1] });
    expect(winkIn(game, "blue 2").position).toEqual({ x: 0.054, y: 0, z: 0.00075 });
  });
});

describe("variation 3", () => {
  const inRing = shoot(parlour({}, { variation: 3, players: seated(3) }), { "blue 1": [40, 0] });

  test("anyone's in the ring: any later player in that round may play it instead of their own", () => {
    expect(offered(inRing)).toEqual(expect.arrayContaining(["blue 1", "green 1"]));
    expect(offered(miss(inRing))).toContain("blue 1");
    const game = shoot(inRing, { "blue 1": [600, 0] });
    expect(toPlay(game)).toBe("red");
    expect(offered(game)).not.toContain("blue 1");
  });

  test("left alone, it is its owner's again after that round", () => {
    expect(offered(misses(inRing, 3))).not.toContain("blue 1");
  });

  test("potting it scores for its owner, and earns no further shot", () => {
    const game = shoot(inRing, { "blue 1": "pot" });
    expect([toPlay(game), scores(game)]).toEqual(["red", [1, 0, 0]]);
  });
});

describe("variation 4", () => {
  test.each(["circle", "square"])(
    "the numbered figure: on the %s, a counter scores the number drawn where it lies",
    (figure) => {
      const start = parlour({}, { variation: 4, figure });
      for (const { score, label } of markingsOf(start).figure) {
        expect(scores(shoot(start, { "blue 1": [label.x * 1000, label.y * 1000] }))).toEqual([score, 0]);
      }
      expect(scores(shoot(start, { "blue 1": [130, 0], "green 1": "pot" }))).toEqual([0, 10]);
    },
  );

  test("a fixed number of shots (reconstructed): potting earns no more, and the highest score wins", () => {
    const game = misses(shoot(parlour({}, { variation: 4, shots: 2 }), { "blue 1": "pot" }), 2);
    expect(turnOf(game).reason).toMatch(/^Green has shot 2 of 2/);
    expect(resultOf(shoot(game, { "green 2": [90, 20] }))).toMatchObject({
      ending: "figure",
      gamePoints: { blue: 10, green: 8 },
    });
  });
});

describe("the progressive game", () => {
  /** One shot each, and only this colour pots. */
  function winTable(game, colour) {
    return scoreOf(game).reduce(
      (played) => (toPlay(played) === colour ? shoot(played, { [`${colour} 1`]: "pot" }) : miss(played)),
      game,
    );
  }
  const progressive = (count, options) =>
    parlour({}, { variation: 4, shots: 1, players: seated(count), ...options });
  const tables = (game) => standingsOf(game).players.map(({ table }) => table);

  test("winners move up a table, and losers down; the head table's winner stays", () => {
    const game = ["blue", "green", "blue"].reduce(winTable, progressive(6, { tables: 3 }));
    expect(tables(game)).toEqual([1, 2, 3, 1, 2, 3]);
    expect(standingsOf(game)).toMatchObject({ sitting: 2, table: 1 });
    expect(scoreOf(game).map(({ name }) => name)).toEqual(["player 1", "player 4"]);
  });

  test("partners move together", () => {
    const game = ["blue", "green"].reduce(winTable, progressive(8, { tables: 2, partners: true }));
    expect(tables(game)).toEqual([1, 2, 1, 2, 2, 1, 2, 1]);
  });

  test("the most games won takes it, and a tied game is shared", () => {
    const game = ["blue", "green", "green", "no one"].reduce(winTable, progressive(4, { tables: 2 }));
    expect(resultOf(game)).toMatchObject({
      ending: "progressive",
      winner: "player 4",
      gamePoints: { "player 1": 1, "player 2": 0.5, "player 3": 0.5, "player 4": 2 },
    });
  });
});
