import { randomBinomial, randomLcg } from "d3";
import { expect, test } from "vitest";
import { trendOf } from "./progress.ts";

const tally = (centimetres, successes, attempts = 10) => ({
  kind: "tally",
  target: "pot",
  wink: "large",
  measured: { distance: { value: centimetres / 100 } },
  attempts,
  successes,
});

test("a change is claimed only where Fisher's exact test would find one at 1%", () => {
  // Two-sided, 3 against 7 of 10 has p = 0.18, 2 against 8 has 0.023, and 1 against 9 has 0.0011.
  expect(trendOf([[tally(20, 3)], [tally(20, 7)]])).toBe("no-clear-change");
  expect(trendOf([[tally(20, 2)], [tally(20, 8)]])).toBe("no-clear-change");
  expect(trendOf([[tally(20, 1)], [tally(20, 9)]])).toBe("better");
  expect(trendOf([[tally(20, 9)], [tally(20, 1)]])).toBe("worse");
  expect(trendOf([[tally(20, 10)], [tally(20, 10)]])).toBe("no-clear-change");
});

test("moving closer is no improvement", () => {
  expect(trendOf([[tally(40, 10, 100)], [tally(10, 90, 100)]])).toBe("not-comparable");
  const [first, second] = [
    [tally(10, 9), tally(40, 10, 100)],
    [tally(10, 90, 100), tally(40, 1)],
  ];
  expect(trendOf([first, second])).toBe("no-clear-change");
});

test("a steady player is seldom told of a change, and one who gains 30 points in five days usually is", () => {
  const count = randomBinomial.source(randomLcg(1));
  const shareTold = (gain) =>
    Array.from({ length: 1000 }, () =>
      trendOf(
        [0, 1, 2, 3, 4].map((day) =>
          [0.6, 0.4, 0.2].map((chance, at) =>
            tally(10 + 10 * at, count(20, chance + (gain * day) / 4)(), 20),
          ),
        ),
      ),
    ).filter((trend) => trend !== "no-clear-change").length / 1000;
  expect(shareTold(0)).toBeLessThan(0.02);
  expect(shareTold(0.3)).toBeGreaterThan(0.8);
});
