import { expect, test } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS } from "./constants.ts";
import { reboundHeight, sinkDepth, slideDistance, slipAngle } from "./felt-trials.ts";
import { winkOf } from "./wink.ts";

const large = winkOf(PRIOR_CONSTANTS, "large");
const winks = [large, winkOf(PRIOR_CONSTANTS, "small"), { radius: 6e-3, thickness: 3e-3, mass: 2e-3 }];
const by = (changes) => ({ ...PRIOR_CONSTANTS, ...changes });

test("a flat wink sinks F/(KA) down to half the felt, then less, and never to the backing", () => {
  const { feltStiffness, feltThickness } = PRIOR_CONSTANTS;
  const stiffness = feltStiffness * Math.PI * large.radius ** 2;
  const halfWay = (stiffness * feltThickness) / 2;
  const sink = (load) => sinkDepth(PRIOR_CONSTANTS, large, load);
  expect(sink(5)).toBeCloseTo(5 / stiffness, 12);
  expect(((sink(1.001 * halfWay) - sink(halfWay)) * stiffness) / (0.001 * halfWay)).toBeCloseTo(1, 2);
  expect(sink(2 * halfWay)).toBeLessThan(0.75 * feltThickness);
  expect(sink(1e6 * halfWay)).toBeLessThan(feltThickness);
});

test("a flat drop rebounds to e²H over all the bounds, even through stiffened felt", () => {
  for (const wink of winks)
    for (const feltStiffness of [10e6, 65e6, 500e6])
      for (const feltThickness of [1.5e-3, 8e-3])
        for (const matRestitution of [0.05, 0.3, 0.8])
          for (const height of [0.02, 0.13, 0.5]) {
            const rebound = reboundHeight(by({ feltStiffness, feltThickness, matRestitution }), wink, height);
            expect(Math.abs(rebound / (matRestitution ** 2 * height) - 1)).toBeLessThan(0.002);
          }
});

test("a flat slide stops in v²/(2μg) over all the bounds", () => {
  for (const wink of winks)
    for (const feltStiffness of [10e6, 500e6])
      for (const matFriction of [0.1, 0.37, 1.2])
        for (const speed of [0.1, 0.7, 6]) {
          const distance = slideDistance(by({ feltStiffness, matFriction }), wink, speed);
          expect(Math.abs(distance / (speed ** 2 / (2 * matFriction * GRAVITY)) - 1)).toBeLessThan(0.005);
        }
  expect(Math.tan(slipAngle(by({ matFriction: 0.42 })))).toBeCloseTo(0.42, 12);
});

test("rebound and slide have the right slope in their constants, and rebound has none in stiffness", () => {
  const logSlope = (trial, name, value) =>
    Math.log(trial(by({ [name]: value * 1.0001 })) / trial(by({ [name]: value }))) / Math.log(1.0001);
  const drop = (constants) => reboundHeight(constants, large, 0.4);
  const slide = (constants) => slideDistance(constants, large, 0.9);
  for (let share = 0; share < 1; share += 0.05) {
    expect(logSlope(drop, "matRestitution", 0.05 + 0.74 * share)).toBeCloseTo(2, 2);
    expect(logSlope(drop, "feltStiffness", 10e6 * 49 ** share)).toBeCloseTo(0, 2);
    expect(logSlope(slide, "matFriction", 0.1 + share)).toBeCloseTo(-1, 1);
  }
});

test("steps ten times finer change neither rebound nor slide", () => {
  expect(
    reboundHeight(PRIOR_CONSTANTS, large, 0.2, 10) / reboundHeight(PRIOR_CONSTANTS, large, 0.2),
  ).toBeCloseTo(1, 4);
  expect(slideDistance(PRIOR_CONSTANTS, large, 1, 10) / slideDistance(PRIOR_CONSTANTS, large, 1)).toBeCloseTo(
    1,
    4,
  );
});

test("a drop from no height and a slide at no speed go nowhere", () => {
  expect(reboundHeight(PRIOR_CONSTANTS, large, 0)).toBe(0);
  expect(slideDistance(PRIOR_CONSTANTS, large, 0)).toBe(0);
});
