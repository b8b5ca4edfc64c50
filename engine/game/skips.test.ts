import { expect, test } from "vitest";
import { arranged, passes, potted, shoot } from "../../workbench/dev/game-script.ts";
import { skipsOf, turnOf } from "./view.ts";

test("a colour with no free wink is said to be skipped until its turn comes round with one", () => {
  const start = arranged({ ...potted("green", 5), "green 1": [200, 0], "blue 1": [150, 0] });
  const squopped = shoot(start, { "blue 1": [204, 0, 1] });
  expect([turnOf(squopped).colour, skipsOf(squopped)]).toEqual(["red", ["Green was skipped: no free wink."]]);
  const round = passes(squopped, 2);
  expect([turnOf(round).colour, skipsOf(round)]).toEqual(["blue", ["Green was skipped: no free wink."]]);
  expect(skipsOf(shoot(round, { "blue 1": [100, 0] }))).toEqual([]);
});

test("a forfeit is given as the reason when it is paid, and not before", () => {
  const off = shoot(arranged(), { "blue 1": { off: [0, 457] } });
  expect(skipsOf(off)).toEqual([]);
  expect(skipsOf(passes(off, 3))).toEqual(["Blue was skipped: a shot forfeited for going off the mat."]);
});

test("a side that is squopped up is named once, and a colour that has potted out is too", () => {
  const piles = {
    "green 1": [200, 0],
    "blue 1": [204, 0, 1],
    "yellow 1": [300, 0],
    "red 1": [304, 0, 1],
    "blue 2": [0, 100],
    "blue 3": [0, 200],
  };
  expect(skipsOf(passes(arranged({ ...piles, ...potted("green", 5), ...potted("yellow", 5) }), 2))).toEqual([
    "Green and yellow were skipped: no free wink.",
  ]);
  const out = shoot(arranged({ ...potted("blue", 5), "blue 1": [100, 0] }), { "blue 1": "pot" });
  expect(skipsOf(passes(out, 3))).toEqual(["Blue was skipped: potted out."]);
});

test("in the parlour game, a player whose counters are covered is said to be skipped", () => {
  const start = arranged({ ...potted("green", 5), "green 1": [100, 0] }, { rules: "1890" });
  expect(skipsOf(shoot(start, { "blue 1": [103, 0, 1] }))).toEqual([
    "Green was skipped: only covered counters.",
  ]);
});
