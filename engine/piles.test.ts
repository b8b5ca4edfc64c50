import { describe, expect, test } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS as constants } from "./constants.ts";
import { forceFor as forceOn } from "./laws/felt.ts";
import { World } from "./physics/world.ts";
import { dropWink, flatWink, settle } from "./place.ts";
import { playLaunch, playShot } from "./play.ts";
import { leanOf, tumbled } from "./pose.ts";
import { isPotted, pilesOf, squopsOf } from "./squops.ts";
import { winkOf } from "./wink.ts";
import { DEGREE } from "./units.ts";

const [RADIUS, THICKNESS] = [0.011, 0.0015];
const EMPTY = { winks: [], pot: false, edges: false };

/** Drops winks in turn at [x, y, size], in millimetres. */
const pile = (places, scene = EMPTY) =>
  places.reduce(
    (below, [x, y, size = "large"], id) => dropWink(constants, below, { id, size, x: x / 1000, y: y / 1000 }),
    scene,
  );
const SIX = [
  [0, 0],
  [14, 2],
  [6, 3, "small"],
  [-12, -6],
  [2, -9, "small"],
  [3, -1],
  [1, 1, "small"],
];
const forceFor = (speed) => forceOn(constants, winkOf(constants, "large"), speed);
const travel = (before, after, id) => {
  const [from, to] = [before, after].map(({ winks }) => winks.find((wink) => wink.id === id).position);
  return Math.hypot(to.x - from.x, to.y - from.y);
};

describe("at rest", () => {
  test.each([12.5, 16, 20])(
    "a wink let go %f mm from another's centre leans at its geometric angle",
    (distance) => {
      const [lower, upper] = pile([
        [0, 0],
        [distance, 0],
      ]).winks;
      // Its underside runs from its foot on the mat over the lower wink's edge.
      const lean = leanOf(upper);
      const foot = upper.position.x + RADIUS * Math.cos(lean) - (THICKNESS / 2) * Math.sin(lean);
      expect(Math.abs(lean - Math.atan(THICKNESS / (foot - lower.position.x - RADIUS)))).toBeLessThan(
        0.1 * DEGREE,
      );
      expect(Math.abs(upper.position.x - distance / 1000)).toBeLessThan(0.5e-3);
    },
  );

  test("a wink bridges two others, level and one thickness up", () => {
    const scene = pile([
      [-14, 0],
      [14, 0],
      [0, 0],
    ]);
    expect(squopsOf(constants, scene)).toEqual([
      { upper: 2, lower: 0 },
      { upper: 2, lower: 1 },
    ]);
    expect(scene.winks[2].position.z).toBeCloseTo(1.5 * THICKNESS, 4);
    expect(leanOf(scene.winks[2])).toBeLessThan(0.1 * DEGREE);
  });

  test("a wink stays leaning on the pot, at the angle at which it touches", () => {
    const lean = 65 * DEGREE;
    const top = 2 * RADIUS * Math.sin(lean);
    const wall =
      0.019 + (constants.potTopDiameter / 2 - 0.019) * ((top + THICKNESS * Math.cos(lean)) / 0.0375) ** 2;
    const x = wall + RADIUS * Math.cos(lean) + (THICKNESS / 2) * Math.sin(lean);
    const position = { x, y: 0, z: top / 2 + (THICKNESS / 2) * Math.cos(lean) };
    const [wink] = settle(constants, {
      ...EMPTY,
      pot: true,
      winks: [{ id: 0, size: "large", position, orientation: tumbled(0, lean) }],
    }).winks;
    expect(Math.abs(leanOf(wink) - lean)).toBeLessThan(0.5 * DEGREE);
    expect(isPotted(constants, wink)).toBe(false);
  });

  test("a wink can balance on the pot's rim, and is potted there", () => {
    const [wink] = pile([[22.3, 0]], { ...EMPTY, pot: true }).winks;
    expect(wink.position.z).toBeCloseTo(constants.potHeight + THICKNESS / 2, 4);
    expect(isPotted(constants, wink)).toBe(true);
  });

  test("six large winks 20 mm apart stand in a ring in which every one is squopped", () => {
    const winks = Array.from({ length: 6 }, (_, id) => {
      const bearing = id * 60 * DEGREE;
      const position = { x: 0.02 * Math.cos(bearing), y: 0.02 * Math.sin(bearing), z: 0.0023 };
      return { id, size: "large", position, orientation: tumbled(bearing - 90 * DEGREE, 7 * DEGREE) };
    });
    const squops = squopsOf(constants, settle(constants, { ...EMPTY, winks }));
    expect(squops.map(({ upper, lower }) => (upper + 1) % 6 === lower)).toEqual(Array(6).fill(true));
  });

  test("a pile of seven neither creeps nor jitters, even when it is kept awake for two seconds", () => {
    const scene = pile(SIX);
    expect(pilesOf(squopsOf(constants, scene))).toEqual([[0, 1, 2, 3, 4, 5, 6]]);
    const world = new World(constants, scene);
    const pieces = scene.winks.map((_, index) => world.mat.piece(index));
    while (world.time < 2) {
      for (const piece of pieces) {
        world.mat.wake(piece);
        piece.stillness.reset();
      }
      world.step();
    }
    for (const { body, placed } of pieces) {
      expect(
        Math.hypot(body.x - placed.position.x, body.y - placed.position.y, body.z - placed.position.z),
      ).toBeLessThan(20e-6);
      expect(body.speed()).toBeLessThan(1e-4);
    }
    expect(settle(constants, scene)).toEqual(scene);
  });

  test.each([0, 10, 21.7])("winks put inside each other, %f mm apart, are parted by settling", (distance) => {
    const winks = [
      flatWink(constants, 0, "large", 0, 0),
      flatWink(constants, 1, "large", distance / 1000, 0),
    ];
    const [first, second] = settle(constants, { ...EMPTY, winks }).winks.map(({ position }) => position);
    expect(second.z - first.z > 0.95 * THICKNESS || second.x - first.x > 1.995 * RADIUS).toBe(true);
  });

  test("when a wink is taken from under another, settling lays the other flat", () => {
    const scene = pile([
      [0, 0],
      [15, 0],
    ]);
    const [wink] = settle(constants, { ...scene, winks: scene.winks.slice(1) }).winks;
    expect(wink.position.z).toBeCloseTo(THICKNESS / 2, 5);
  });
});

describe("a shot", () => {
  const withShooter = (scene, x, y) => ({
    ...scene,
    winks: [...scene.winks, flatWink(constants, 9, "large", x, y)],
  });

  test("that passes over a pile leaves it exactly as it was", () => {
    const scene = withShooter(pile(SIX), -0.06, 0);
    const after = playLaunch(constants, scene, 9, { speed: 1.5, elevation: 0.9, spin: 80, aim: 0 }).scene;
    for (const index of SIX.keys()) expect(after.winks[index]).toBe(scene.winks[index]);
  });

  test("gives the same result every time, recorded or not, and from a scene that was saved as JSON", () => {
    const scene = withShooter(pile(SIX), -0.06, 0);
    const launch = { speed: 0.8, elevation: 0.9, spin: 30, aim: 0.02 };
    const first = playLaunch(constants, scene, 9, launch);
    const { trajectory, ...again } = playLaunch(constants, JSON.parse(JSON.stringify(scene)), 9, launch, {
      record: true,
    });
    expect(trajectory.moved.length).toBeGreaterThan(1);
    expect(JSON.stringify(again)).toBe(JSON.stringify(first));
  });

  test("lands on a wink and squops it", () => {
    const scene = withShooter(pile([[0, 0]]), -0.04, 0);
    const speed = Math.sqrt((GRAVITY * 0.03) / Math.sin(120 * DEGREE));
    const after = playShot(constants, scene, 9, {
      force: forceFor(speed),
      tilt: 0,
      angle: 60 * DEGREE,
      aim: 0,
      dig: 0,
    }).scene;
    expect(squopsOf(constants, after)).toEqual([{ upper: 9, lower: 0 }]);
  });

  test("slides under the overhang of a pile", () => {
    const scene = withShooter(
      pile([
        [0, 0],
        [-10, 0],
        [-6, 0],
      ]),
      -0.05,
      0,
    );
    const after = playLaunch(constants, scene, 9, { speed: 0.47, elevation: 0, spin: 0, aim: 0 }).scene;
    expect(squopsOf(constants, after)).toContainEqual({ upper: 1, lower: 9 });
  });
});

describe.each([
  [4, 0],
  [-6, 3],
  [14, 0],
  [-14, 0],
])("from a pile whose top wink is at (%i, %i) mm", (x, y) => {
  const scene = pile([
    [0, 0],
    [x, y],
  ]);
  const play = (speed, degrees, dig, tilt = 0, refinement = 1) =>
    playShot(
      constants,
      scene,
      1,
      { force: forceFor(speed), tilt, angle: degrees * DEGREE, aim: 0, dig },
      { refinement },
    );

  test("no dig plays the top wink off and leaves the other, even pot-style", () => {
    const after = play(1.2, 50, 0, 1).scene;
    expect(travel(scene, after, 1)).toBeGreaterThan(0.1);
    expect(travel(scene, after, 0)).toBeLessThan(0.1e-3);
  });

  test("full dig at 2 m/s is a boondock", () => {
    const after = play(2, 45, 1).scene;
    expect(travel(scene, after, 0)).toBeGreaterThan(0.3);
    expect(travel(scene, after, 1)).toBeLessThan(0.03);
  });

  // A top wink that already hangs far over the front gains 8 mm in a hop of 4 cm, which leaves it on the very edge.
  const hop = x > 10 ? 0.025 : 0.04;
  test.each([1, 5])(
    `half dig is a gromp: the pair hops ${100 * hop} cm and stays squopped, in steps %i times finer`,
    (refinement) => {
      const after = play(Math.sqrt(2 * GRAVITY * hop), 45, 0.5, 0, refinement).scene;
      expect(travel(scene, after, 0)).toBeGreaterThan(0.875 * hop);
      expect(squopsOf(constants, after)).toEqual([{ upper: 1, lower: 0 }]);
    },
  );

  test("dig shares out the launch energy and no more", () => {
    const gyration = RADIUS ** 2 / 4 + THICKNESS ** 2 / 12;
    const energies = (dig) =>
      play(1, 50, dig, 1)
        .events.filter(({ kind }) => kind === "launch")
        .map(({ speed, spin }) => speed ** 2 + gyration * spin ** 2);
    const [whole] = energies(0);
    expect(energies(0.3)).toEqual([expect.closeTo(0.7 * whole, 10), expect.closeTo(0.3 * whole, 10)]);
  });
});
