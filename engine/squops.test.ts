import { expect, test } from "vitest";
import { PRIOR_CONSTANTS as constants } from "./constants.ts";
import { FLAT, tumbled } from "./pose.ts";
import { isAbove, isPotted, pilesOf, squopsOf } from "./squops.ts";

const wink = (id, x, y, z, orientation = FLAT, size = "large") => ({
  id,
  size,
  position: { x: x / 1000, y: y / 1000, z: z / 1000 },
  orientation,
});
const base = wink(0, 0, 0, 0.75);
const squops = (...winks) => squopsOf(constants, { winks, pot: false, edges: false });

test("a flat wink squops another as soon as their outlines overlap, touching or not", () => {
  expect(squops(base, wink(1, 0, 21.98, 9))).toEqual([{ upper: 1, lower: 0 }]);
  expect(squops(base, wink(1, 0, 22.02, 9))).toEqual([]);
  expect(squops(wink(1, 18.98, 0, 2.25, FLAT, "small"), base)).toEqual([{ upper: 1, lower: 0 }]);
  expect(squops(base, wink(1, 0, 0, 2.25))).toEqual([{ upper: 1, lower: 0 }]);
});

test("a leaning wink covers what its outline from above does: r·cos θ + (h/2)·sin θ along the lean, and r across it", () => {
  for (const lean of [0.2, 1, Math.PI / 2]) {
    const reach = 11 + 11 * Math.cos(lean) + 0.75 * Math.sin(lean);
    const leaning = (x, y) => wink(1, x, y, 20, tumbled(0, lean));
    expect(isAbove(constants, leaning(reach - 0.02, 0), base)).toBe(true);
    expect(isAbove(constants, leaning(reach + 0.02, 0), base)).toBe(false);
    expect(isAbove(constants, leaning(0, 21.98), base)).toBe(true);
    expect(isAbove(constants, leaning(0, 22.02), base)).toBe(false);
  }
});

test("the upper wink is the one on top where they overlap, not the one with the higher centre", () => {
  const steep = wink(1, 0, 0, 9, tumbled(0, Math.PI / 4));
  expect(squops(steep, wink(2, 16, 0, 6))).toEqual([{ upper: 2, lower: 1 }]);
});

test("winks pressed together side by side do not squop", () => {
  expect(squops(base, wink(1, 21.95, 0, 0.75))).toEqual([]);
});

test("a pile is everything that squops connect", () => {
  const links = [
    [1, 2],
    [7, 5],
    [3, 4],
    [3, 2],
  ].map(([upper, lower]) => ({ upper, lower }));
  expect(pilesOf(links)).toEqual([
    [1, 2, 3, 4],
    [5, 7],
  ]);
});

test("a wink in the pot or on its rim is potted, and one against its outside is not", () => {
  expect(isPotted(constants, wink(0, 6, 0, 1.75))).toBe(true);
  expect(isPotted(constants, wink(0, 22.5, 0, 38.75))).toBe(true);
  expect(isPotted(constants, wink(0, 20.5, 0, 11, tumbled(0, 1.5)))).toBe(false);
  expect(
    squopsOf(constants, { winks: [wink(0, 0, 0, 1.75), wink(1, 0, 0, 3.25)], pot: true, edges: true }),
  ).toEqual([]);
});
