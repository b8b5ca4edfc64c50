import { expect, test } from "vitest";
import { chiSquareTail, scaledChiSquareTail, studentQuantile } from "./distributions.ts";
import { leastSquares } from "./least-squares.ts";

const line = ([intercept, slope]) => [0, 1, 2].map((x) => (intercept + slope * x - (1 + 2 * x)) / 0.5);

test("a straight line gets the covariance that the normal equations give", () => {
  const fit = leastSquares({ residuals: line, start: [0, 0] });
  expect(fit.converged).toBe(true);
  expect(fit.parameters).toEqual([expect.closeTo(1, 8), expect.closeTo(2, 8)]);
  // σ²·[[3, 3], [3, 5]]⁻¹
  expect(fit.covariance.flat()).toEqual([5, -3, -3, 3].map((entry) => expect.closeTo((0.25 * entry) / 6, 8)));
});

test("with one parameter against its bound the other still finds its best value, and no probe goes beyond", () => {
  const slopes = [];
  const residuals = (point) => (slopes.push(point[1]), line(point));
  const fit = leastSquares({ residuals, start: [0, 0], upper: [Infinity, 1.5] });
  expect(fit.parameters).toEqual([expect.closeTo(1.5, 6), 1.5]);
  expect(fit.converged).toBe(true);
  expect(Math.max(...slopes)).toBe(1.5);
});

test("a step into NaN is taken back", () => {
  const fit = leastSquares({ residuals: ([x]) => [Math.log(x) - Math.log(0.01)], start: [5] });
  expect(fit.parameters[0]).toBeCloseTo(0.01, 8);
});

test("a model with a ripple converges once the difference step is coarser than the ripple", () => {
  const residuals = ([x]) => [1.9, 2.1].map((y) => (x + 1e-6 * Math.sin(1e8 * x) - y) / 0.01);
  const fit = leastSquares({ residuals, start: [1], differenceStep: 1e-3 });
  expect(fit.converged).toBe(true);
  expect(Math.sqrt(fit.covariance[0][0])).toBeCloseTo(0.01 / Math.SQRT2, 4);
});

test("two parameters seen only as their sum have no covariance", () => {
  const fit = leastSquares({ residuals: ([a, b]) => [a + b - 1, a + b - 3], start: [1, 1] });
  expect(fit.covariance).toBeNull();
});

test("running out of iterations, or starting on NaN, is not convergence", () => {
  const valley = ([x, y]) => [100 * (y - x * x), 10 * (1 - x)];
  expect(leastSquares({ residuals: valley, start: [-1.2, 1], maxIterations: 2 }).converged).toBe(false);
  expect(leastSquares({ residuals: () => [NaN], start: [1] }).converged).toBe(false);
});

test("tails and quantiles match the published tables", () => {
  expect(chiSquareTail(23.209, 10)).toBeCloseTo(0.01, 5);
  expect(studentQuantile(0.975, 5)).toBeCloseTo(2.5706, 3);
  // F(3, 10) has its 5% point at 3.708.
  expect(scaledChiSquareTail(3 * 3.708, 3, 10)).toBeCloseTo(0.05, 4);
  expect(chiSquareTail(1e6, 1e6)).toBeCloseTo(0.5, 3);
});
