import { describe, expect, test } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS } from "./constants.ts";
import { aimedLaunch, loneShot } from "./play.ts";
import { axisOf, leanOf } from "./pose.ts";
import { seededRandom } from "./random.ts";
import { orientationAfter, touchdownOf } from "./touchdown.ts";
import { DEGREE } from "./units.ts";
import { winkOf } from "./wink.ts";

const WINK = winkOf(PRIOR_CONSTANTS, "large");
const RISE = 1.5 * Math.sin(60 * DEGREE);
const launchWith = (spin) => ({ speed: 1.5, elevation: 60 * DEGREE, spin });

test("a wink that does not turn touches flat, as its centre comes down to the floor", () => {
  for (const floor of [0, 0.02, -0.004]) {
    const time = (RISE + Math.sqrt(RISE ** 2 - 2 * GRAVITY * floor)) / GRAVITY;
    const touch = touchdownOf(PRIOR_CONSTANTS, WINK, launchWith(0), floor);
    expect(touch).toMatchObject({ time: expect.closeTo(time, 7), lean: 0, scrapes: false });
    expect(touch.distance).toBeCloseTo(0.75 * time, 7);
  }
});

test.each([1, -1])(
  "a wink that comes down at 30° touches with its centre still r·sin 30° up (sense %d)",
  (sense) => {
    const height = 0.011 / 2 + 0.00075 * (Math.cos(30 * DEGREE) - 1);
    const time = (RISE + Math.sqrt(RISE ** 2 - 2 * GRAVITY * height)) / GRAVITY;
    const rotation = sense * 390 * DEGREE;
    expect(touchdownOf(PRIOR_CONSTANTS, WINK, launchWith(rotation / time))).toMatchObject({
      time: expect.closeTo(time, 6),
      rotation: expect.closeTo(rotation, 4),
      lean: expect.closeTo(30 * DEGREE, 4),
    });
  },
);

test("a rim that dips below its start just after launch is no touch", () => {
  // The rim swings down at 3.3 m/s, while the centre rises at 1.3.
  expect(touchdownOf(PRIOR_CONSTANTS, WINK, launchWith(300)).time).toBeGreaterThan(RISE / GRAVITY);
});

describe.each(["vacuum", "air"] as const)("in %s, first touch is the simulation's first impact", (model) => {
  const constants = { ...PRIOR_CONSTANTS, model };
  const SHOTS = 400;

  function compare(seed, isLeaning) {
    const random = seededRandom("touchdown", model, seed);
    const size = random.uniform() < 0.5 ? "large" : "small";
    const stroke = {
      force: random.uniform(2, 15),
      tilt: random.uniform(0, 1),
      angle: random.uniform(10, 88) * DEGREE,
      backspin: random.uniform() < 0.5,
      lean: isLeaning ? random.uniform(-45, 45) * DEGREE : 0,
    };
    const wink = winkOf(constants, size);
    const launch = aimedLaunch(constants, wink, { ...stroke, aim: 0 });
    const touch = touchdownOf(constants, wink, launch);
    const { events, trajectory } = loneShot(constants, size, stroke, { record: true }).outcome;
    const impact = events.find(({ kind }) => kind === "impact");
    const pose = trajectory.poseAt(0, impact.time + 1e-9);
    const [ours, theirs] = [orientationAfter(touch.rotation, launch), pose.orientation].map(axisOf);
    const [higher, lower] = [30e-6, -30e-6].map((floor) => touchdownOf(constants, wink, launch, floor));
    return {
      stroke,
      touch,
      // The rim passes within a hair of the felt: whether it touches is below what the simulation resolves.
      grazes: Math.abs(higher.rotation - lower.rotation) > 4 * DEGREE,
      leanError: Math.abs(leanOf(pose) - touch.lean),
      axisError: Math.acos(Math.min(1, ours.x * theirs.x + ours.y * theirs.y + ours.z * theirs.z)),
      turnError: Math.abs(launch.spin * impact.time - touch.rotation),
      distanceError: Math.abs(impact.position.x - touch.distance),
    };
  }

  test.each([
    ["upright", false],
    ["leaning", true],
  ])("within 2° for %s strokes", (_, isLeaning) => {
    const all = Array.from({ length: SHOTS }, (_shot, seed) => compare(seed, isLeaning));
    const clean = all.filter(({ grazes, touch }) => !grazes && !touch.scrapes);
    expect(all.filter(({ grazes, touch }) => grazes && !touch.scrapes).length).toBeLessThan(0.02 * SHOTS);
    expect(clean.length).toBeGreaterThan(0.85 * SHOTS);
    const isOff = ({ leanError, axisError, turnError, distanceError }) =>
      Math.max(leanError, axisError, turnError) > 2 * DEGREE || distanceError > 0.5e-3;
    expect(clean.filter(isOff)).toEqual([]);
  });

  test("and within 2° of its attitude for shots too weak to turn freely", () => {
    const weak = Array.from({ length: SHOTS }, (_, seed) => compare(seed, false)).filter(
      ({ grazes, touch }) => touch.scrapes && !grazes,
    );
    expect(weak.length).toBeGreaterThan(10);
    expect(weak.filter(({ axisError }) => axisError > 2 * DEGREE)).toEqual([]);
  });
});
