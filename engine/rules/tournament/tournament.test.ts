import { describe, expect, test } from "vitest";
import {
  arranged,
  offered,
  passes,
  potted,
  rulings,
  shoot,
  winkIn,
} from "../../../workbench/dev/game-script.ts";
import { PRIOR_CONSTANTS } from "../../constants.ts";
import { makePlay, newGame, nominate, pass } from "../../game/game.ts";
import { clockOf, markingsOf, resultOf, scoreOf, tableIn, turnOf } from "../../game/view.ts";
import { leanOf } from "../../pose.ts";
import { distance } from "../table.ts";

const toPlay = (game) => turnOf(game).colour;
const tiddlies = (game) => scoreOf(game).map(({ score }) => score);
const points = (game) => scoreOf(game).map(({ gamePoints }) => gamePoints);
const apart = (game, first, second) => distance(winkIn(game, first).position, winkIn(game, second).position);
const lastText = (game) => game.log.at(-1).text;

describe("the start", () => {
  const fresh = () => newGame({}, PRIOR_CONSTANTS);
  const squidgeOff = (game, spots) =>
    Object.entries(spots).reduce((played, [label, spot]) => shoot(played, { [label]: spot }), game);

  test("equipment (rule 2.1.1): each colour has two large and four small winks", () => {
    const sizes = ["large", "large", "small", "small", "small", "small"];
    expect(tableIn(fresh()).winks.map(({ size }) => size)).toEqual([...sizes, ...sizes, ...sizes, ...sizes]);
  });

  test("corners: blue, green, red and yellow run clockwise", () => {
    const corners = ["blue 1", "green 1", "red 1", "yellow 1"].map(
      (label) => winkIn(fresh(), label).position,
    );
    expect(corners.map(({ x, y }) => [Math.sign(x), Math.sign(y)])).toEqual([
      [-1, 1],
      [1, 1],
      [1, -1],
      [-1, -1],
    ]);
  });

  test("baselines: each is square to its diagonal and 3 ft from the centre, with its winks behind it", () => {
    for (const { seat, from, to } of markingsOf(fresh()).lines) {
      const reach = ({ x, y }) => (2 * Math.abs(x) + Math.abs(y)) / Math.sqrt(5);
      expect([reach(from), reach(to)]).toEqual([expect.closeTo(0.9144, 9), expect.closeTo(0.9144, 9)]);
      for (const { position } of tableIn(fresh()).winks.filter((wink) => wink.seat === seat)) {
        expect(reach(position)).toBeGreaterThan(0.9144 + 0.011);
      }
    }
  });

  test.each([
    [1, 0.6, 0.58],
    [1, 2, 0.4],
    [3, 0.6, 0.4],
    [3, 2, 1.5],
    [1.8288, 0.9144, 0.9144],
  ])(
    "on a mat of %f m by %f m with baselines at %f m, every wink starts on the mat and clear of the rest",
    (matLength, matWidth, baselineDistance) => {
      const { winks } = tableIn(newGame({}, { ...PRIOR_CONSTANTS, matLength, matWidth, baselineDistance }));
      for (const { id, position } of winks) {
        expect(Math.abs(position.x) + 0.011).toBeLessThan(matLength / 2);
        expect(Math.abs(position.y) + 0.011).toBeLessThan(matWidth / 2);
        const nearest = Math.min(
          ...winks.filter((other) => other.id !== id).map((other) => distance(position, other.position)),
        );
        expect(nearest).toBeGreaterThan(0.022);
      }
    },
  );

  test("squidge-off: the nearest to the pot starts, the winks go back, and no time has passed", () => {
    const game = squidgeOff(fresh(), {
      "blue 1": [-200, 0],
      "green 1": [0, 90],
      "red 1": [60, 0],
      "yellow 1": { off: [0, 457] },
    });
    expect(toPlay(game)).toBe("red");
    expect(tableIn(game)).toEqual(tableIn(fresh()));
    expect(clockOf(game).text).toBe("20:00");
    expect(toPlay(pass(game))).toBe("yellow");
  });

  test("squidge-off: a large wink beats a small one whose centre is as near", () => {
    const game = squidgeOff(fresh(), {
      "blue 3": [-80, 0],
      "green 1": [0, 80],
      "red 1": [300, 0],
      "yellow 1": [0, -300],
    });
    expect(toPlay(game)).toBe("green");
  });

  test("squidge-off: only the colours that tie shoot again", () => {
    const tied = squidgeOff(fresh(), {
      "blue 1": [-31, 0],
      "green 1": "pot",
      "red 1": [60, 0],
      "yellow 1": "pot",
    });
    expect(turnOf(tied)).toMatchObject({ colour: "green", canPass: false });
    expect(toPlay(squidgeOff(tied, { "green 1": [100, 0], "yellow 1": [-50, 0] }))).toBe("yellow");
  });

  test("endless ties in the squidge-off (reconstructed): after five, the first in order starts", () => {
    let game = squidgeOff(fresh(), {
      "blue 1": [-90, 0],
      "green 1": "pot",
      "red 1": [60, 0],
      "yellow 1": "pot",
    });
    for (let tie = 1; tie < 5; tie++) game = squidgeOff(game, { "green 1": "pot", "yellow 1": "pot" });
    expect(rulings(game)).toEqual(["squidge-off-limit"]);
    expect(turnOf(game)).toMatchObject({ colour: "green", canPass: true });
  });
});

describe("a turn", () => {
  test("order of play (rule 7): blue, green, red, yellow, and round again", () => {
    expect([0, 1, 2, 3, 4].map((count) => toPlay(passes(arranged(), count)))).toEqual([
      "blue",
      "green",
      "red",
      "yellow",
      "blue",
    ]);
  });

  test("only the colour in turn may be played, and not its partner's", () => {
    expect(offered(arranged())).toEqual(["blue 1", "blue 2", "blue 3", "blue 4", "blue 5", "blue 6"]);
    expect(() => shoot(arranged(), { "red 1": [100, 0] })).toThrow("Red 1 cannot be played now.");
  });

  test("passing (unconfirmed): it ends the turn, and gives up any extra shot", () => {
    const game = pass(shoot(arranged(), { "blue 1": "pot", "blue 2": "pot" }));
    expect(rulings(game)).toEqual(["pass"]);
    expect(toPlay(game)).toBe("green");
  });

  test("squops (rules 8.2 and 10.1): a covered wink cannot be played, and the one on top can", () => {
    const game = shoot(arranged({ "green 1": [100, 0] }), { "blue 1": [110, 0, 1] });
    expect(game.log.at(-1)).toMatchObject({ text: "Blue 1 squops green 1.", citation: "ETwA rule 8.2" });
    expect(offered(game)).not.toContain("green 1");
    expect(() => shoot(game, { "green 1": [0, 100] })).toThrow("Green 1 is covered");
    expect(offered(passes(game, 3))).toContain("blue 1");
  });

  test("squops (rule 8.2.1): a wink above another squops it without touching", () => {
    const stack = { "red 1": [100, 0], "red 2": [100, 0, 1], "green 3": [120, 0] };
    expect(offered(shoot(arranged(stack), { "blue 1": [105, 0, 2] }))).not.toContain("green 3");
  });

  test("piles (rules 8.2.2 and 8.2.3): a wink can squop and be squopped, and only the top is free", () => {
    const game = shoot(arranged({ "red 1": [100, 0], "green 1": [112, 0, 1] }), { "blue 1": [124, 0, 2] });
    expect(game.log.at(-1)).toMatchObject({ rule: "pile", text: "Blue 1, green 1 and red 1 make one pile." });
    expect(tiddlies(game)).toEqual([1, 0, 0, 0]);
  });

  test("a colour with no free wink misses its turn (rule 10.1)", () => {
    const game = shoot(arranged({ ...potted("green", 5), "green 1": [100, 0] }), { "blue 1": [110, 0, 1] });
    expect(rulings(game)).toEqual(["squop", "squopped"]);
    expect(toPlay(game)).toBe("red");
  });

  test("extra shots (rule 12): potting one's own colour earns another shot", () => {
    const game = shoot(arranged(), { "blue 1": "pot" });
    expect(turnOf(game)).toMatchObject({ colour: "blue", citation: "ETwA rule 12" });
    expect(toPlay(shoot(game, { "blue 2": [100, 0] }))).toBe("green");
  });

  test("extra shots (rule 12.2): two winks potted earn two", () => {
    const second = shoot(shoot(arranged(), { "blue 1": "pot", "blue 2": "pot" }), { "blue 3": [100, 0] });
    expect(toPlay(second)).toBe("blue");
    expect(toPlay(shoot(second, { "blue 4": [200, 0] }))).toBe("green");
  });

  test("potting another colour (rule 12.3): even a partner's earns no one a shot, but it scores", () => {
    const game = shoot(arranged({ "red 1": [100, 0] }), { "blue 1": [200, 0], "red 1": "pot" });
    expect(rulings(game)).toEqual(["other-colour-potted"]);
    expect([0, 1, 2].map((count) => toPlay(passes(game, count)))).toEqual(["green", "red", "yellow"]);
    expect(tiddlies(game)).toEqual([1, 0, 3, 0]);
  });
});

describe("winks that need moving", () => {
  test("a wink off the mat (rule 13.1): it returns where it left, 22 mm inside", () => {
    const { position } = winkIn(shoot(arranged(), { "blue 1": { off: [150, 457.2] } }), "blue 1");
    expect([position.x, position.y]).toEqual([
      expect.closeTo(0.15, 6),
      expect.closeTo(0.4572 - 0.022 - 0.011, 6),
    ]);
  });

  test("a wink off the mat (rule 13.1): it returns no further along than is needed to be 10 cm clear", () => {
    const game = shoot(arranged({ "red 1": [160, 420] }), { "blue 1": { off: [150, 457.2] } });
    expect(apart(game, "blue 1", "red 1") - 0.022).toBeGreaterThanOrEqual(0.1);
    expect(apart(game, "blue 1", "red 1") - 0.022).toBeLessThan(0.102);
    expect(winkIn(game, "blue 1").position.x).toBeLessThan(0.15);
  });

  test.each([
    [
      [914.4, 100],
      [881.4, 100],
    ],
    [
      [-914.4, 100],
      [-881.4, 100],
    ],
    [
      [-300, -457.2],
      [-300, -424.2],
    ],
    [
      [914.4, 320],
      [881.4, 281.9],
    ],
  ])(
    "a wink off the mat (rule 13.1): from %j it returns on that side, never behind a baseline",
    (off, [x, y]) => {
      const { position } = winkIn(shoot(arranged(potted("green", 6)), { "blue 1": { off } }), "blue 1");
      expect(distance(position, { x: x / 1000, y: y / 1000 })).toBeLessThan(0.001);
    },
  );

  test("forfeits (rule 14): a colour that sends its own wink off misses its next shot, once", () => {
    const game = passes(shoot(arranged(), { "blue 1": { off: [0, 457] }, "blue 2": { off: [0, -457] } }), 3);
    expect(rulings(game)).toEqual(["pass", "forfeit"]);
    expect(toPlay(game)).toBe("green");
    expect(toPlay(passes(game, 3))).toBe("blue");
  });

  test("forfeits (rule 14): sending off another colour costs no one a shot", () => {
    const game = shoot(arranged({ "red 1": [0, 400] }), { "blue 1": [0, 380], "red 1": { off: [0, 457] } });
    expect([0, 1, 2, 3].map((count) => toPlay(passes(game, count)))).toEqual([
      "green",
      "red",
      "yellow",
      "blue",
    ]);
  });

  test("forfeits (rule 14): an extra shot earned in the same stroke is the one lost", () => {
    const game = shoot(arranged(), { "blue 1": "pot", "blue 2": { off: [0, 457] } });
    expect(toPlay(game)).toBe("green");
    expect(toPlay(passes(game, 3))).toBe("blue");
  });

  test("a wink on the rim: it is potted, and put in", () => {
    const game = shoot(arranged(), { "blue 1": { at: [22, 0, 38.85], leanDegrees: 0 } });
    expect(rulings(game)).toEqual(["rim", "extra-shot"]);
    expect(winkIn(game, "blue 1").position).toEqual({ x: 0, y: 0, z: 0.00175 });
  });

  test.each([[[80, 0]], [{ off: [0, 457] }]])(
    "a wink knocked out of the pot, to %j: it goes back in at no cost",
    (spot) => {
      const game = shoot(arranged({ "blue 2": "pot" }), { "blue 1": [-90, 0], "blue 2": spot });
      expect(rulings(game)).toEqual(["knocked-out"]);
      expect(distance(winkIn(game, "blue 2").position)).toBe(0);
      expect(tiddlies(game)[0]).toBe(4);
    },
  );

  test("a wink that bounces out (unconfirmed): it is played from where it stops", () => {
    const game = shoot(arranged(), { "blue 1": [70, 0] }, { enteredPot: ["blue 1"] });
    expect(rulings(game)).toEqual(["bounced-out"]);
    expect(winkIn(game, "blue 1")).toMatchObject({ status: "live", position: { x: 0.07 } });
    expect(toPlay(game)).toBe("green");
  });

  const propped = { at: [25, 0, 9.9], leanDegrees: 60 };

  test("a wink leaning on the pot (unconfirmed): it is laid flat beside it", () => {
    const wink = winkIn(shoot(arranged(), { "blue 1": propped }), "blue 1");
    expect(leanOf(wink)).toBe(0);
    expect(distance(wink.position)).toBeGreaterThan(0.019 + 0.011);
    expect(distance(wink.position)).toBeLessThan(0.019 + 0.011 + 0.002);
  });

  test("a wink leaning on the pot (unconfirmed): in a pile, it is left alone", () => {
    const game = shoot(arranged({ "green 3": [30, 0] }), { "blue 1": { ...propped, at: [25, 0, 11.4] } });
    expect(leanOf(winkIn(game, "blue 1"))).toBeCloseTo(Math.PI / 3);
    expect(rulings(game)).toEqual(["squop"]);
  });

  test("a wink leaning on the pot (unconfirmed): it is laid flat once its pile is gone, though it did not move", () => {
    const game = shoot(arranged({ "green 1": propped, "blue 1": [30, 0, 14] }), { "blue 1": [200, 0] });
    expect(leanOf(winkIn(game, "green 1"))).toBe(0);
  });
});

describe("time", () => {
  test.each([
    ["singles", "20:00"],
    ["pairs", "25:00"],
    ["two-against-one", "22:30"],
  ])("the timed period (rule 17): %s starts at %s", (format, text) =>
    expect(clockOf(arranged({}, { format })).text).toBe(text),
  );

  test("a fixed clock charges each shot or pass the same, whatever real time passed", () => {
    const game = pass(shoot(arranged({}, { secondsPerShot: 15 }), { "blue 1": [100, 0] }, { seconds: 500 }));
    expect(clockOf(game, 99)).toEqual({ remaining: 1170, ticking: false, text: "19:30" });
  });

  test("a real-time clock charges the time that each move took, and counts down between them", () => {
    const game = pass(
      shoot(arranged({}, { secondsPerShot: null }), { "blue 1": [100, 0] }, { seconds: 61 }),
      4,
    );
    expect(clockOf(game, 5)).toEqual({ remaining: 1130, ticking: true, text: "18:50" });
    expect(rulings(pass(game, 1135))).toContain("timed-period");
  });

  test("the rounds (rule 18): play runs on through the squidge-off winner's turn, and five rounds follow", () => {
    const timeUp = pass(arranged({}, { minutes: 0.1 }, { starter: 2 }));
    expect(clockOf(timeUp).text).toBe("Time is up");
    expect(clockOf(passes(timeUp, 2)).text).toBe("Round 1 of 5");
    const lastTurn = passes(timeUp, 2 + 19);
    expect([toPlay(lastTurn), clockOf(lastTurn).text]).toEqual(["red", "Round 5 of 5"]);
    expect(resultOf(pass(lastTurn)).ending).toBe("rounds");
  });

  test("the rounds (rule 18): time that ends in the squidge-off winner's turn leaves just five rounds", () => {
    const game = arranged({}, { minutes: 0.1 });
    expect(resultOf(passes(game, 20))).toBeNull();
    expect(() => passes(game, 22)).toThrow("The game is over.");
  });

  test("the rounds (rule 18): the last turn keeps its extra shots", () => {
    const game = shoot(arranged({}, {}, { round: 5 }), { "blue 1": "pot" });
    expect(toPlay(game)).toBe("blue");
    expect(resultOf(pass(game)).winner).toBe("blue and red");
  });
});

describe("scoring", () => {
  const withPotted = (...counts) =>
    arranged(
      Object.assign(
        {},
        ...["blue", "green", "red", "yellow"].map((colour, seat) => potted(colour, counts[seat])),
      ),
      {},
      { round: 5 },
    );

  test("tiddlies: 3 for a potted wink, 1 for a free one, none for a squopped one", () => {
    const game = arranged({
      "blue 1": "pot",
      "blue 2": [100, 0, 1],
      "blue 3": [200, 0],
      "green 1": [105, 0],
    });
    expect(tiddlies(game)).toEqual([5, 0, 0, 0]);
  });

  test("an unplayed wink (unconfirmed): it scores nothing until it crosses its baseline", () => {
    expect(tiddlies(shoot(arranged(), { "blue 1": [-895, 440] }))[0]).toBe(0);
    expect(tiddlies(shoot(arranged(), { "blue 1": [895, 440] }))[0]).toBe(1);
  });

  test.each([
    [[4, 3, 2, 1], [4, 2, 1, 0], "Blue and red win, 5–2."],
    [[1, 4, 2, 3], [0, 4, 1, 2], "Green and yellow win, 6–1."],
    [[3, 3, 1, 0], [3, 3, 1, 0], "Blue and red win, 4–3."],
    [[2, 2, 2, 0], [7 / 3, 7 / 3, 7 / 3, 0], "Blue and red win, 4⅔–2⅓."],
    [[1, 3, 1, 1], [1, 4, 1, 1], "Green and yellow win, 5–2."],
    [[2, 2, 1, 1], [3, 3, 0.5, 0.5], "The game is tied, 3½–3½."],
    [[0, 0, 0, 0], [1.75, 1.75, 1.75, 1.75], "The game is tied, 3½–3½."],
  ])("game points (rule 19.2): %j potted earn %j", (counts, expected, summary) => {
    const result = resultOf(pass(withPotted(...counts)));
    expect(Object.values(result.gamePoints)).toEqual(expected);
    expect(result.summary).toBe(summary);
  });

  test("every wink squopped (rule 21): the game ends at once, and tiddlies decide", () => {
    // Four winks in a ring, each leaning on the next, as the flaps of a box are folded.
    const ring = arranged({
      ...potted("blue", 5),
      ...potted("green", 5),
      ...potted("red", 5),
      ...potted("yellow", 5),
    });
    const poses = [0, 1, 2, 3].map((seat) => {
      const bearing = (seat * Math.PI) / 2;
      const sine = Math.sin(0.15);
      return {
        id: 6 * seat,
        position: { x: 0.2 + 0.012 * Math.cos(bearing), y: 0.012 * Math.sin(bearing), z: 0.004 },
        orientation: { x: sine * Math.cos(bearing), y: sine * Math.sin(bearing), z: 0, w: Math.cos(0.15) },
      };
    });
    const game = makePlay(
      ring,
      { kind: "shot", wink: 0, effect: { moved: poses, offMat: [], enteredPot: [], hits: [] } },
      0,
    );
    expect(rulings(game).slice(-3)).toEqual(["all-squopped", "tiddlies-decide", "game-points"]);
    expect(tiddlies(game)).toEqual([15, 15, 15, 15]);
    expect(resultOf(game)).toMatchObject({ ending: "all-squopped", winner: "tie" });
  });
});

describe("potting out", () => {
  const lastWinks = (spots = {}, changes = {}) =>
    arranged(
      { ...potted("blue", 5), ...potted("green", 5), ...potted("red", 5), ...potted("yellow", 5), ...spots },
      {},
      changes,
    );

  test("potting out (rule 20): the time limit lapses, and the colour that is out is passed over", () => {
    const game = passes(shoot(lastWinks({}, { round: 5 }), { "blue 1": "pot" }), 30);
    expect(clockOf(game).text).toBe("No time limit");
    expect([0, 1, 2].map((count) => toPlay(passes(game, count)))).toEqual(["green", "red", "yellow"]);
  });

  test("release after a pot-out: covering winks move 2 mm clear, at the same distance from the pot", () => {
    const game = shoot(lastWinks({ "green 1": [100, 0], "red 1": [108, 0, 1] }), { "blue 1": "pot" });
    expect(rulings(game)).toEqual(["pot-out", "release"]);
    expect(winkIn(game, "green 1").position).toMatchObject({ x: 0.1, y: 0 });
    expect(distance(winkIn(game, "red 1").position)).toBeCloseTo(0.108, 8);
    expect(apart(game, "red 1", "green 1") - 0.022).toBeGreaterThanOrEqual(0.002);
    expect(apart(game, "red 1", "green 1") - 0.022).toBeLessThan(0.003);
  });

  test("release after a pot-out (unconfirmed): later squops are released too", () => {
    const game = shoot(shoot(lastWinks({ "red 1": [100, 0] }), { "blue 1": "pot" }), {
      "green 1": [100, 5, 1],
    });
    expect(tableIn(game).squops).toEqual([]);
    expect(offered(game)).toEqual(["red 1"]);
  });

  test.each([
    [["red"], { blue: 5, green: 0, red: 2, yellow: 0 }, "7–0"],
    [["green", "red"], { blue: 5, green: 1, red: 1, yellow: 0 }, "6–1"],
    [["green", "yellow"], { blue: 5, green: 1, red: 0, yellow: 1 }, "5–2"],
  ])("the transferred point (rule 20.2): blue out first, then %j", (order, gamePoints, score) => {
    let game = shoot(lastWinks(), { "blue 1": "pot" });
    while (resultOf(game) === null) {
      game = order.includes(toPlay(game)) ? shoot(game, { [`${toPlay(game)} 1`]: "pot" }) : pass(game);
    }
    expect(resultOf(game)).toEqual({
      ending: "pot-out",
      winner: "blue and red",
      gamePoints,
      summary: `Blue and red win, ${score}.`,
    });
    expect(game.log.at(-1).citation).toBe("ETwA rule 20.2");
  });

  test("potting out (rule 20): a colour is out whoever pots its sixth wink", () => {
    const game = shoot(lastWinks({ "green 1": [100, 0] }), { "blue 1": [150, 0], "green 1": "pot" });
    expect(lastText(game)).toMatch(/^Green has potted out/);
  });

  test("potting out (rule 20): colours that go out in one shot share their places", () => {
    const game = shoot(shoot(lastWinks(), { "blue 1": "pot", "green 1": "pot" }), { "red 1": "pot" });
    expect(points(game)).toEqual([4, 2, 1, 0]);
  });

  test("stalemate (reconstructed): after 20 rounds with nothing potted, winks potted rank the rest", () => {
    const out = shoot(arranged({ ...potted("blue", 5), ...potted("green", 1), ...potted("yellow", 3) }), {
      "blue 1": "pot",
    });
    expect(resultOf(passes(out, 59))).toBeNull();
    expect(resultOf(passes(out, 60))).toMatchObject({
      ending: "stalemate",
      gamePoints: { blue: 5, green: 1, red: 0, yellow: 1 },
    });
  });
});

describe("squop-up", () => {
  /** Blue is about to cover the last free wink of green and yellow. */
  const brink = (spots = {}) =>
    arranged({
      ...potted("green", 5),
      ...potted("yellow", 5),
      "green 1": [100, 0],
      "yellow 1": [-100, 0],
      "red 1": [-105, 0, 1],
      ...spots,
    });
  const squoppedUp = (spots) => shoot(brink(spots), { "blue 1": [105, 0, 1] });
  const twoLoose = { "blue 2": [0, 200], "red 2": [0, -200] };

  test("squop-up (rule 22.2): the free turns are one more than the winks in play outside piles", () => {
    const game = squoppedUp(twoLoose);
    expect(rulings(game)).toEqual(["squop", "squop-up"]);
    expect(turnOf(game).reason).toBe("Red has free turn 1 of 3.");
  });

  test("squop-up (rule 22.2): the count is made once, and extra shots are part of a turn", () => {
    const game = shoot(squoppedUp(twoLoose), { "red 2": "pot" });
    expect(turnOf(game).reason).toMatch(/^Red has free turn 1 of 3/);
    expect(turnOf(passes(game, 2))).toMatchObject({ colour: "red", citation: "ETwA rule 22.4" });
  });

  test("a free turn that cannot be played is used up", () => {
    const game = squoppedUp({ ...potted("red", 5), "blue 3": [-110, 0, 2], "blue 2": [0, 200] });
    expect(rulings(game)).toContain("free-turn-used");
    expect(turnOf(game).reason).toMatch(/^Blue has free turn 2 of 2, and must free/);
  });

  test("a single free turn goes to the first colour that can play", () => {
    const game = squoppedUp({ ...potted("red", 5), "blue 3": [-110, 0, 2] });
    expect(turnOf(game).reason).toMatch(/^Blue has free turn 1 of 1, and must free/);
  });

  test("the freeing shot (rule 22.4): uncovering an opposing wink ends the free turns", () => {
    const game = shoot(squoppedUp(twoLoose), { "red 1": [-200, 0] });
    expect(rulings(game)).toEqual(["freeing"]);
    expect(offered(game)).toEqual(["yellow 1"]);
  });

  test("the freeing shot (rule 22.4): potting a colour's sixth wink is one", () => {
    const game = shoot(squoppedUp({ ...potted("red", 4), "red 2": [0, 200] }), {
      "red 2": [0, 100],
      "green 1": "pot",
      "blue 1": [105, 0],
    });
    expect(rulings(game)).toContain("freeing");
    expect(offered(game)).toEqual(["yellow 1"]);
  });

  test("failure to free (rule 22.6.1): winks are moved aside, and the next colour nominates a colour", () => {
    const game = pass(squoppedUp());
    expect(rulings(game)).toEqual(["pass", "failure-to-free", "moved-aside"]);
    expect(lastText(game)).toBe("Red 1 is moved aside to release yellow 1.");
    expect(turnOf(game)).toMatchObject({ colour: "yellow", winks: [], nominations: [0, 2, 3] });
    expect(() => nominate(game, 1)).toThrow("Only blue, red and yellow can be nominated.");
  });

  test("the nominated colour (unconfirmed): potting it earns an extra shot, played with one's own", () => {
    const nominated = nominate(pass(squoppedUp()), 0);
    expect(offered(nominated)).toContain("blue 1");
    const game = shoot(nominated, { "blue 1": "pot" });
    expect(offered(game)).toEqual(["yellow 1"]);
  });

  test("the nominated colour (unconfirmed): sending it off costs the nominator a shot", () => {
    const game = shoot(nominate(pass(squoppedUp()), 0), { "blue 1": { off: [0, 457] } });
    expect([0, 1, 2, 3].map((count) => toPlay(passes(game, count)))).toEqual([
      "blue",
      "green",
      "red",
      "blue",
    ]);
  });

  test("the rounds go on during free turns, and can end the game", () => {
    const game = shoot(
      { ...brink(twoLoose), state: { ...brink(twoLoose).state, round: 5, starter: 2 } },
      { "blue 1": [105, 0, 1] },
    );
    expect(resultOf(pass(game)).ending).toBe("rounds");
  });
});
