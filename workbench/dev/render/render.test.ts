import { expect, test } from "vitest";
import { Camera } from "./camera.ts";
import { HARD_CASES } from "./cases.ts";
import { paintFrames, Phone } from "./frames.ts";
import { DISCS, reach, THICKNESS, thrown } from "./motion.ts";
import { drawScene } from "./scene.ts";

const VACUUM = { faceDrag: 0, edgeDrag: 0, restitution: 0.4, friction: 0.4, pot: [9, 9, 0] };

test("a level camera shows a point at focal length × offset ÷ distance from the middle", () => {
  const sensor = { width: 1280, height: 720, focal: 27, portrait: false };
  const camera = new Camera(sensor, { position: [0, -0.5, 0.1], yaw: 0, pitch: 0, roll: 0 }, 0);
  expect(camera.project([0.1, 0, 0.15]).map(Math.round)).toEqual([640 + 192, 360 - 96, 1]);
});

test("without drag a throw carries v²·sin 2α/g, and a flat drop rebounds to e² of its height", () => {
  const start = { from: [0, 0, 0], heading: 0, speed: 1.4, elevation: 1, spin: 90 };
  expect(reach(DISCS.large, VACUUM, start, 0)).toBeCloseTo((1.4 ** 2 * Math.sin(2)) / 9.81, 3);
  const drop = thrown(DISCS.large, VACUUM, {
    ...start,
    from: [0, 0, 0.1 + THICKNESS / 2],
    speed: 0,
    spin: 0,
  });
  expect(drop.poseAt(1.4 * drop.touchdown).centre[2] - THICKNESS / 2).toBeCloseTo(0.016, 3);
});

test("shots meant for the pot go in, and no others do", () => {
  for (let seed = 1; seed <= 10; seed++) {
    for (const { kind, motion } of drawScene({ seed }).trials) expect(motion.potted).toBe(kind === "potted");
  }
});

test.each([false, true])("a wink is painted where the truth says that it is (portrait: %s)", (portrait) => {
  const still = { noise: 0, flicker: 0, clutter: 0, lift: 0.03, shutter: 0.0005, readout: 0.008 };
  const scene = drawScene({ ...HARD_CASES.trembling, ...still, portrait, tremble: 1 });
  const { width, height } = scene.settings;
  const [trial] = scene.trials;
  // A black wink has no shading, so the light that it takes away is centred on it.
  trial.colour = [0, 0, 0];
  const time = trial.release + 0.07;
  const [frame] = paintFrames(scene, [time]);
  const luma = (x, y) => (portrait ? frame[(height - 1 - x) * width + y] : frame[y * width + x]);
  const light = (x, y) => (luma(x, y) - 16) ** 2.2;
  const truth = new Phone(scene).centreOf(trial, time);
  const [left, top] = truth.map((pixel) => Math.round(pixel) - 30);
  const sums = [0, 0, 0];
  for (let y = top; y < top + 60; y++) {
    for (let x = left; x < left + 60; x++) {
      const change = 1 - light(x, y) / light(x, top);
      if (change > 0.04) for (const [at, term] of [x + 0.5, y + 0.5, 1].entries()) sums[at] += change * term;
    }
  }
  // Perspective moves the middle of a tilted disc by a fraction of a pixel.
  expect(Math.hypot(sums[0] / sums[2] - truth[0], sums[1] / sums[2] - truth[1])).toBeLessThan(0.3);
});
