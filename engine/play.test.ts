import { describe, expect, test } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS as constants } from "./constants.ts";
import { DEFAULT_HAND, strayStroke } from "./hand.ts";
import { flatWink } from "./place.ts";
import { loneShot, playLaunch, playShot, throwWink } from "./play.ts";
import { axisOf, leanOf } from "./pose.ts";
import { seededRandom } from "./random.ts";
import { solvePot } from "./solver.ts";
import { isPotted } from "./squops.ts";
import { DEGREE } from "./units.ts";

const stroke = { force: 9, tilt: 1, angle: 60 * DEGREE, aim: 0, dig: 0 };
const mat = (x, y = 0, pot = false) => ({ winks: [flatWink(constants, 0, "large", x, y)], pot, edges: true });
const kinds = ({ events }) => events.map(({ kind }) => kind);

describe("a lone wink", () => {
  test("leaves at F·√(η/(mKA)) with the spin vℓ/k²", () => {
    const { speed, spin } = loneShot(constants, "large", stroke);
    expect(speed).toBeCloseTo(9 * Math.sqrt(0.45 / (constants.largeMass * 65e6 * Math.PI * 0.011 ** 2)), 12);
    expect(spin).toBeCloseTo((speed * 0.002) / (0.011 ** 2 / 4 + 0.0015 ** 2 / 12), 10);
  });

  test.each([6, 9, 20])("tumbles forward by the rotation law to 1e-9 in the simulation, at %i N", (force) => {
    const { flightTime, outcome } = loneShot(constants, "large", { ...stroke, force }, { record: true });
    for (const share of [0.02, 0.3, 0.6, 0.85]) {
      const { position, orientation } = outcome.trajectory.poseAt(0, share * flightTime);
      const rotation = ((0.002 / (0.011 ** 2 / 4 + 0.0015 ** 2 / 12)) * position.x) / Math.cos(stroke.angle);
      expect(axisOf(orientation).x).toBeCloseTo(Math.sin(rotation), 9);
      expect(axisOf(orientation).z).toBeCloseTo(Math.cos(rotation), 9);
    }
  });

  test("logs its launch, its bounces and its rest in order, and ends flat where its trajectory does", () => {
    const outcome = playShot(constants, mat(0), 0, stroke, { record: true });
    const times = outcome.events.map(({ time }) => time);
    expect(kinds(outcome).join()).toMatch(/^launch(,impact)+,rest$/);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(leanOf(outcome.scene.winks[0])).toBeLessThan(1e-3);
    expect(outcome.trajectory.poseAt(0, 99).position.x).toBeCloseTo(outcome.scene.winks[0].position.x, 12);
  });

  test("too weak to clear the felt is eased back and never rises higher than its energy could lift it", () => {
    const { apex, speed, spin, outcome } = loneShot(
      constants,
      "large",
      { ...stroke, force: 1.5 },
      { record: true },
    );
    const heights = outcome.trajectory.stepTimes.map((time) => outcome.trajectory.poseAt(0, time).position.z);
    expect(apex).toBeLessThan(0.003);
    expect(Math.max(...heights) - heights[0]).toBeLessThan(
      (speed ** 2 + (spin * 0.011) ** 2 / 4) / (2 * GRAVITY),
    );
    expect(leanOf(outcome.scene.winks[0])).toBeLessThan(1e-3);
  });

  test("that leaves the mat is gone, and the event says where it crossed", () => {
    const outcome = playLaunch(constants, mat(0, 0.4), 0, {
      speed: 2,
      elevation: 0.8,
      spin: 30,
      aim: 45 * DEGREE,
    });
    const { kind, position } = outcome.events.at(-1);
    expect(outcome.scene.winks).toEqual([]);
    expect(kind).toBe("off-mat");
    expect(position.y).toBe(constants.matWidth / 2);
    expect(position.x).toBeCloseTo(constants.matWidth / 2 - 0.4, 4);
  });

  test("played with no force stays exactly where it was", () => {
    expect(playShot(constants, mat(0.1), 0, { ...stroke, force: 0 }).scene).toEqual(mat(0.1));
  });
});

test("a wink driven square into another passes on (1 + e)/2 of its speed", () => {
  const scene = { ...mat(0), winks: [...mat(0).winks, flatWink(constants, 1, "large", 0.03, 0)] };
  const { events, scene: after } = playLaunch(constants, scene, 0, {
    speed: 1,
    elevation: 0,
    spin: 0,
    aim: 0,
  });
  const braking = 2 * constants.matFriction * GRAVITY;
  const arrival = Math.sqrt(1 - braking * 0.008);
  expect(events[1]).toMatchObject({ kind: "impact", surface: "wink", wink: 0, other: 1 });
  expect(events[1].speed).toBeCloseTo(arrival, 3);
  const slide = ((arrival * (1 + constants.winkRestitution)) / 2) ** 2 / braking;
  expect((after.winks[1].position.x - 0.03) / slide).toBeCloseTo(1, 1);
});

describe("the pot", () => {
  const potShot = (scene, id, distance, random) => {
    const { force } = solvePot(constants, { size: "large", tilt: 1, angle: 65 * DEGREE }, distance);
    return playShot(constants, scene, id, {
      ...stroke,
      angle: 65 * DEGREE,
      force: force * random.normal(1, 0.01),
    });
  };

  test("turns back a wink that slides into its wall", () => {
    const outcome = playLaunch(constants, mat(-0.05, 0, true), 0, {
      speed: 1.5,
      elevation: 0,
      spin: 0,
      aim: 0,
    });
    expect(outcome.events[1]).toMatchObject({ surface: "pot", position: { x: expect.closeTo(-0.03, 4) } });
    expect(outcome.scene.winks[0].position.x).toBeLessThan(-0.05);
  });

  test("takes winks one after another, each landing on those inside", () => {
    const random = seededRandom("potting");
    let scene = { winks: [], pot: true, edges: true };
    const surfaces = [];
    for (let id = 0; id < 8; id++) {
      const winks = [
        ...scene.winks.filter((wink) => isPotted(constants, wink)),
        flatWink(constants, id, "large", -0.1, 0),
      ];
      const outcome = potShot({ ...scene, winks }, id, 0.1, random);
      surfaces.push(...outcome.events.map(({ surface }) => surface));
      scene = outcome.scene;
    }
    expect(scene.winks.filter((wink) => isPotted(constants, wink)).length).toBeGreaterThanOrEqual(6);
    expect(surfaces).toContain("wink");
  });

  test("stopping once the pot is decided gives the same verdicts, sooner", () => {
    const { force } = solvePot(constants, { size: "large", tilt: 1, angle: stroke.angle }, 0.2);
    const verdicts = new Set();
    for (let seed = 0; seed < 60; seed++) {
      const strayed = strayStroke(constants, { ...stroke, force }, DEFAULT_HAND, seededRandom(seed));
      const [whole, short] = ["rest", "pot-decided"].map((until) =>
        playShot(constants, mat(-0.2, 0, true), 0, strayed, { until }),
      );
      const potted = isPotted(constants, whole.scene.winks[0]);
      expect(isPotted(constants, short.scene.winks[0])).toBe(potted);
      expect(short.duration).toBeLessThan(whole.duration);
      verdicts.add(potted);
    }
    expect(verdicts.size).toBe(2);
  });

  test("lets some hard shots bounce out again, and its events agree with where each ends", () => {
    const random = seededRandom("scrunge");
    const outcomes = Array.from({ length: 40 }, () => potShot(mat(-0.6, 0, true), 0, 0.6, random));
    expect(outcomes.some((outcome) => kinds(outcome).includes("leave-pot"))).toBe(true);
    for (const outcome of outcomes) {
      const entered = kinds(outcome).findLast((kind) => kind.endsWith("-pot")) === "enter-pot";
      expect(outcome.scene.winks.some((wink) => isPotted(constants, wink))).toBe(entered);
    }
  });
});

test.each([
  [{ force: -1 }, /force is -1 N/],
  [{ force: NaN }, /force is NaN/],
  [{ force: 1e6 }, /give at most 183 N/],
  [{ angle: 91 * DEGREE }, /angle is 91°/],
  [{ tilt: 2 }, /tilt is 2/],
  [{ dig: -0.1 }, /dig is -0.1/],
  [{ aim: Infinity }, /aim is Infinity/],
])("the stroke %o is refused with the cure", (change, message) => {
  expect(() => playShot(constants, mat(0), 0, { ...stroke, ...change })).toThrow(message);
});

test("a missing wink, a broken scene and impossible equipment are refused", () => {
  const play =
    (changes, scene = mat(0), id = 0) =>
    () =>
      playShot({ ...constants, ...changes }, scene, id, stroke);
  expect(play({}, mat(0), 7)).toThrow(/no wink 7/);
  expect(play({}, mat(NaN))).toThrow(/no proper pose/);
  expect(play({ feltStiffness: 0 })).toThrow(/Felt stiffness is 0/);
  expect(play({ largeDiameter: 0.03, potBaseDiameter: 0.034, potWall: 0.003 })).toThrow(
    /cannot lie on the pot's floor/,
  );
  expect(play({ potBaseDiameter: 0.06 })).toThrow(/wider than its top/);
});

test("the fastest launch that is allowed still comes to rest, on the softest and thinnest felt", () => {
  const soft = { ...constants, feltStiffness: 10e6, feltThickness: 1.5e-3 };
  const outcome = playLaunch(soft, { ...mat(0), edges: false }, 0, {
    speed: 30,
    elevation: 1,
    spin: 3000,
    aim: 1,
  });
  expect(outcome.events.at(-1).kind).toBe("rest");
});

describe("a stroke that leans or spins backward", () => {
  const restOf = (changes) =>
    loneShot(constants, "large", { ...stroke, ...changes }).outcome.scene.winks[0].position;

  test("backspin raises the leading edge, at the same rate", () => {
    const forward = loneShot(constants, "large", stroke);
    const back = loneShot(constants, "large", { ...stroke, backspin: true }, { record: true });
    expect([back.spin, back.rotation, back.range]).toEqual([-forward.spin, -forward.rotation, forward.range]);
    expect(axisOf(back.outcome.trajectory.poseAt(0, 0.01).orientation).x).toBeCloseTo(
      -Math.sin(0.01 * forward.spin),
      9,
    );
  });

  test("a lean turns the angular momentum about the line of launch, and leaves the centre's flight alone", () => {
    const { spin, flightTime, outcome } = loneShot(
      constants,
      "large",
      { ...stroke, lean: 0.3 },
      { record: true },
    );
    const { x, y, z } = outcome.trajectory.motionAt(0, 0).angularVelocity;
    const axialRatio = 0.011 ** 2 / 2 / (0.011 ** 2 / 4 + 0.0015 ** 2 / 12);
    expect(x * Math.cos(stroke.angle) + axialRatio * z * Math.sin(stroke.angle)).toBeCloseTo(0, 9);
    expect(y).toBeCloseTo(spin * Math.cos(0.3), 9);
    expect(Math.hypot(x, y, axialRatio * z)).toBeCloseTo(spin, 9);
    expect(outcome.trajectory.poseAt(0, 0.8 * flightTime).position.y).toBe(0);
  });

  test("a leaning wink curls away on landing, and an upright one does not", () => {
    const sideways = (lean) => [7, 8, 9, 10, 11, 12].map((force) => Math.abs(restOf({ force, lean }).y));
    expect(Math.max(...sideways(0))).toBeLessThan(0.1e-3);
    expect(Math.max(...sideways(10 * DEGREE))).toBeGreaterThan(10e-3);
  });

  test("opposite leans are mirror images", () => {
    const [left, right] = [-0.2, 0.2].map((lean) => restOf({ lean }));
    expect(Math.hypot(left.x - right.x, left.y + right.y)).toBeLessThan(1e-3);
  });

  test("a hand that leans slips in everything else as one that does not", () => {
    const strayed = (hand) => strayStroke(constants, stroke, hand, seededRandom(1));
    const { lean, ...rest } = strayed(DEFAULT_HAND);
    expect(rest).toEqual(strayed({ ...DEFAULT_HAND, lean: undefined }));
    expect(Math.abs(lean)).toBeGreaterThan(0);
  });

  test.each([
    [{ lean: 1 }, "The lean is 57.3°: give one from -45° (left) to 45° (right)."],
    [{ lean: NaN }, "The lean is NaN°"],
    [{ backspin: "no" }, 'The backspin is "no": give true or false.'],
  ])("%o is refused", (changes, message) => expect(() => restOf(changes)).toThrow(message));
});

describe("a thrown wink", () => {
  const still = { x: 0, y: 0, z: 0 };

  test("first lands where a parabola does", () => {
    const { events } = throwWink(constants, mat(0), 0, { velocity: { x: 0.3, y: -0.4, z: 1 }, spin: still });
    const { position } = events.find(({ kind }) => kind === "impact");
    expect(position.x).toBeCloseTo((2 * 0.3) / GRAVITY, 4);
    expect(position.y).toBeCloseTo((2 * -0.4) / GRAVITY, 4);
  });

  test.each([
    [undefined, "The velocity is not three numbers: give { x, y, z } in m/s."],
    [{ velocity: still, spin: 50 }, "The spin is not three numbers"],
    [{ velocity: { x: 1, y: NaN, z: 0 }, spin: still }, "The velocity is not three numbers"],
    [
      { velocity: { x: 30, y: 40, z: 0 }, spin: still },
      "The velocity is 50 m/s: give one of at most 30 m/s.",
    ],
  ])("%o is refused", (thrown, message) =>
    expect(() => throwWink(constants, mat(0), 0, thrown)).toThrow(message),
  );
});
