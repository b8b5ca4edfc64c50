import { expect, it } from "vitest";
import { fitJointly } from "./joint-fit.ts";

it("two blocks that share an offset give the normal posterior of algebra", () => {
  // Each reads own + shared with an sd of 1, and has a standard normal prior on its own. So each reading tells the
  // shared with a variance of 2: its precision is 1 + 2/2, and its mean (2 + 6)/2 over that.
  const blocks = [2, 6].map((reading) => ({
    uses: [0],
    residuals: ([shared], [own]) => [own + shared - reading, own],
  }));
  const fit = fitJointly(blocks, { shared: [0], own: [[0], [0]] });
  expect(fit.shared[0]).toBeCloseTo(2, 4);
  expect(fit.own.flat()).toEqual([expect.closeTo(0, 4), expect.closeTo(2, 4)]);
  expect(fit.sharedCovariance[0][0]).toBeCloseTo(0.5, 4);
  expect(fit.blocks[0].covariance[0][0]).toBeCloseTo(0.5, 4);
  expect(fit.blocks[0].slopes[0][0]).toBeCloseTo(-0.5, 4);
});
