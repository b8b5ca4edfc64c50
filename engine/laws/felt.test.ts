import { describe, expect, test } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS } from "../constants.ts";
import { reboundHeight, sinkDepth, slideDistance } from "../felt-trials.ts";
import { dropWink, flatWink, settle } from "../place.ts";
import { loneShot, playLaunch } from "../play.ts";
import { winkOf } from "../wink.ts";
import { feltLawOf, forceAtSpeedFactor, forceFor, launchSpeed, launchStiffness } from "./felt.ts";

const power = (feltExponent, changes = {}) => ({
  ...PRIOR_CONSTANTS,
  felt: "power",
  feltExponent,
  ...changes,
});
const large = winkOf(PRIOR_CONSTANTS, "large");
const AREA = Math.PI * 0.011 ** 2;
const depthUnder = (load, exponent) => 0.2e-3 * (load / (65e6 * AREA * 0.2e-3)) ** (1 / exponent);

describe("felt whose force is a power of the depth", () => {
  test.each([0.6, 1, 2.5, 5])("with an exponent of %f, sinks and launches as the law says", (exponent) => {
    for (const force of [0.5, 3, 14]) {
      const depth = depthUnder(force, exponent);
      const speed = Math.sqrt((2 * 0.45 * force * depth) / ((exponent + 1) * large.mass));
      expect(sinkDepth(power(exponent), large, force) / depth).toBeCloseTo(1, 12);
      expect(loneShot(power(exponent), "large", { force, tilt: 1, angle: 1 }).speed / speed).toBeCloseTo(
        1,
        12,
      );
      expect(forceFor(power(exponent), large, speed) / force).toBeCloseTo(1, 12);
    }
  });

  test("with an exponent of 1 is linear felt, even where it is crushed", () => {
    for (const load of [1, 39, 41, 500])
      expect(sinkDepth(power(1), large, load) / sinkDepth(PRIOR_CONSTANTS, large, load)).toBeCloseTo(1, 12);
    expect(launchStiffness(power(1)) / 65e6).toBeCloseTo(1, 12);
  });

  test("is not used unless it is asked for, and no other law can be", () => {
    expect(launchSpeed({ ...PRIOR_CONSTANTS, feltExponent: 3 }, large, 5)).toBe(
      launchSpeed(PRIOR_CONSTANTS, large, 5),
    );
    expect(() => launchSpeed(power(2, { felt: "Power" }), large, 5)).toThrow('"Power" is not a felt law');
  });

  test("has a work, a slope and an inverse that agree with its force, on both sides of half the felt", () => {
    const constants = power(2.5);
    const spring = feltLawOf(constants).spring(constants, large);
    const slopeOf = (curve, depth) => (curve(depth + 1e-9) - curve(depth - 1e-9)) / 2e-9;
    for (const depth of [0.1e-3, 1.58e-3, 1.59e-3, 2.9e-3]) {
      const force = spring.force(depth);
      expect(slopeOf((each) => spring.work(each), depth) / force).toBeCloseTo(1, 6);
      expect(
        slopeOf((each) => spring.force(each), depth) / spring.stiffening(depth) / spring.stiffness,
      ).toBeCloseTo(1, 6);
      expect(spring.depthUnder(force) / depth).toBeCloseTo(1, 9);
    }
    expect(spring.depthUnder(1e12)).toBeLessThan(constants.feltThickness);
  });

  test("needs 2^(2p/(p + 1)) times the force for twice the speed", () => {
    expect(forceAtSpeedFactor(power(3), large, 4, 2)).toBeCloseTo(4 * 2 ** 1.5, 10);
    expect(forceAtSpeedFactor(PRIOR_CONSTANTS, large, 4, 2)).toBe(8);
  });

  test("still rebounds to e²H and slides v²/(2μg), over all the bounds", () => {
    for (const exponent of [0.6, 2.5, 5])
      for (const feltStiffness of [0.5e6, 65e6, 2e9]) {
        for (const matRestitution of [0.1, 0.8])
          for (const height of [0.03, 0.5]) {
            const rebound = reboundHeight(power(exponent, { feltStiffness, matRestitution }), large, height);
            expect(Math.abs(rebound / (matRestitution ** 2 * height) - 1)).toBeLessThan(0.005);
          }
        const distance = slideDistance(power(exponent, { feltStiffness }), large, 0.7);
        expect(Math.abs(distance / (0.7 ** 2 / (2 * 0.37 * GRAVITY)) - 1)).toBeLessThan(0.005);
      }
  });

  test("stops a flat drop where it has stored the energy of the fall", () => {
    const constants = power(2.5);
    const scene = { winks: [flatWink(constants, 0, "large", 0, 0)], pot: false, edges: false };
    const launch = { speed: 2, elevation: Math.PI / 2, spin: 0, aim: 0 };
    const { trajectory } = playLaunch(constants, scene, 0, launch, { record: true });
    const deepest = Math.max(
      ...trajectory.stepTimes.map((time) => 0.75e-3 - trajectory.poseAt(0, time).position.z),
    );
    const stored = (65e6 * AREA * 0.2e-3 * (deepest / 0.2e-3) ** 2.5 * deepest) / 3.5;
    expect(stored / ((large.mass * 2 ** 2) / 2)).toBeCloseTo(1, 1);
  });

  test("bears a stack at the depth that its weight gives, and leaves it there", () => {
    const constants = power(2.5, { feltStiffness: 65e6 });
    const stack = [0, 1, 2].reduce(
      (scene, id) => dropWink(constants, scene, { id, size: "large", x: 0, y: 0 }),
      {
        winks: [],
        pot: false,
        edges: false,
      },
    );
    expect(0.75e-3 - flatWink(constants, 0, "large", 0, 0).position.z).toBeCloseTo(
      depthUnder(large.mass * GRAVITY, 2.5),
      12,
    );
    // A wink that moves by under 20 µm is handed back as it was.
    expect(
      Math.abs(0.75e-3 - stack.winks[0].position.z - depthUnder(3 * large.mass * GRAVITY, 2.5)),
    ).toBeLessThan(20e-6);
    expect(settle(constants, stack)).toEqual(stack);
  });
});
