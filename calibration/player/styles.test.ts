import { expect, test } from "vitest";
import { namedShots, shownStyles } from "./styles.ts";

const tally = (attempts, more) => ({
  kind: "tally",
  target: "pot",
  measured: {},
  attempts,
  successes: 1,
  ...more,
});
const filmed = (tilt, value, series = "clip") => ({
  kind: "shot",
  tilt,
  series,
  measured: { elevation: { value } },
});
const advised = (rows) =>
  new Set(
    shownStyles(rows)
      .flatMap(namedShots)
      .map(({ target, tilt }) => `${target} ${tilt}`),
  );

test("someone who has only potted pot-style is advised of nothing else", () => {
  expect(advised([tally(10)])).toEqual(new Set(["pot 1"]));
});

test("filmed squops bring squops, and never a squop-style pot", () => {
  const squops = [0.5, 0.6, 0.9].map((elevation) => filmed(0, elevation));
  expect(advised([tally(10), ...squops])).toEqual(new Set(["pot 1", "squop 0"]));
  expect(namedShots(shownStyles(squops)[0]).at(-1)).toMatchObject({
    name: "Your filmed squop",
    elevation: 0.6,
  });
});

test("too few tries, excluded rows and shots that were not repeats show no style", () => {
  const unrelated = [1, 1.1, 1.2].map((elevation) => ({ ...filmed(1, elevation), series: undefined }));
  expect(shownStyles([tally(9), tally(10, { exclude: "wrong mat" }), ...unrelated])).toEqual([]);
});
