import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { PRIOR_CONSTANTS as constants } from "../../../engine/constants.ts";
import { flatWink } from "../../../engine/place.ts";
import { playLaunch } from "../../../engine/play.ts";
import { seededRandom } from "../../../engine/random.ts";
import { benchEngineAccuracy, firstBounceError } from "../bench/engine-accuracy.ts";
import { benchScenes } from "../bench/engine-scenes.ts";
import { measureShot, violations } from "./invariants/checker.ts";
import { crowdedShots } from "./invariants/crowded-shots.ts";

const twoWinks = (x) => ({
  winks: [flatWink(constants, 0, "large", 0, 0), flatWink(constants, 1, "small", x, 0)],
  pot: false,
  edges: false,
});

test.each([
  ["priors", "linear", 6],
  ["fitted-bounds", "linear", 4],
  ["all-bounds", "linear", 2],
  ["priors", "power", 2],
  ["fitted-bounds", "power", 2],
])(
  "shots on crowded mats keep every invariant, with constants at the %s and %s felt",
  (setting, felt, mats) => {
    for (let seed = 0; seed < mats; seed++) {
      for (const { constants: used, before, outcome } of crowdedShots(setting, seed, felt)) {
        expect(violations(measureShot(used, before, outcome))).toEqual([]);
      }
    }
  },
);

test("over 1,000 launches no lone wink gains energy, and every one comes to rest", () => {
  for (let seed = 0; seed < 1000; seed++) {
    const random = seededRandom("lone", seed);
    const scene = {
      winks: [flatWink(constants, 0, seed % 2 ? "small" : "large", 0, 0)],
      pot: false,
      edges: false,
    };
    const launch = {
      speed: random.uniform(0.05, 3.5),
      elevation: random.uniform(0, 1.57),
      spin: random.uniform(0, 300),
      aim: random.uniform(0, 7),
    };
    expect(
      violations(measureShot(constants, scene, playLaunch(constants, scene, 0, launch, { record: true }))),
    ).toEqual([]);
  }
});

test("the checker catches a wink that passes through another, gains energy, overlaps or never stops", () => {
  const slide = { speed: 1, elevation: 0, spin: 0, aim: 0 };
  const outcome = playLaunch(constants, twoWinks(-0.1), 0, slide, { record: true });
  const broken = (before, changes) =>
    violations(measureShot(constants, before, { ...outcome, ...changes })).join();
  const { trajectory } = outcome;
  const backwards = {
    ...trajectory,
    motionAt: (id, time) => trajectory.motionAt(id, trajectory.duration - time),
  };
  expect(broken(twoWinks(-0.1), {})).toBe("");
  expect(broken(twoWinks(0.05), {})).toMatch(/movingOverlap/);
  expect(broken(twoWinks(-0.1), { trajectory: backwards })).toMatch(/energyGain/);
  expect(broken(twoWinks(-0.1), { scene: twoWinks(0.0188) })).toMatch(/restingOverlap/);
  expect(broken(twoWinks(-0.1), { events: outcome.events.slice(0, -1) })).toMatch(/unfinished/);
});

test("the checker does not count a wink that has left the mat as being in another's way", () => {
  const edge = constants.matLength / 2;
  const winks = [
    flatWink(constants, 0, "large", edge - 0.01, 0),
    flatWink(constants, 1, "large", edge - 0.04, 0),
  ];
  const scene = { winks, pot: false, edges: true };
  const outcome = playLaunch(
    constants,
    scene,
    1,
    { speed: 2, elevation: 0, spin: 0, aim: 0 },
    { record: true },
  );
  expect(outcome.events.filter(({ kind }) => kind === "off-mat")).toHaveLength(2);
  // Rounding can show a wink as still moving after its last step.
  const goneAt = (id) => outcome.events.find(({ kind, wink }) => kind === "off-mat" && wink === id).time;
  const { trajectory } = outcome;
  const late = {
    ...trajectory,
    motionAt: (id, time) => trajectory.motionAt(id, Math.min(time, goneAt(id) - 1e-9)),
  };
  expect(violations(measureShot(constants, scene, { ...outcome, trajectory: late }))).toEqual([]);
});

test("steps ten times finer change first bounces by under 3%, and the mean rest distance by under 2%", () => {
  const { firstBounce, meanRest } = benchEngineAccuracy(12);
  for (const { worst } of Object.values(firstBounce)) expect(worst).toBeLessThan(0.03);
  expect(meanRest).toBeLessThan(0.02);
});

test.each([
  ["anyLaunch", 63],
  ["pot", 167],
  ["pot", 262],
  ["pile", 289],
])("a first bounce that is nearly a double hit converges too: %s, launch %i", (name, shot) => {
  const { scene, launches } = benchScenes(shot + 1)[name];
  expect(firstBounceError(scene, launches[shot])).toBeLessThan(0.03);
});

test("memory stays flat over 10,000 shots", () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const scene = twoWinks(0.02);
  const heapAfter = (shots) => {
    for (let shot = 0; shot < shots; shot++) {
      playLaunch(constants, scene, 0, { speed: 0.15 + shot * 1e-6, elevation: 0, spin: 0, aim: 0 });
    }
    collect();
    return process.memoryUsage().heapUsed;
  };
  const warm = heapAfter(1000);
  // One outcome is over a kilobyte, so keeping anything of each would show.
  expect(heapAfter(10_000) - warm).toBeLessThan(1e6);
});
