import { afterAll, expect, test } from "vitest";
import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { loneShot } from "../../../engine/play.ts";
import { leanOf } from "../../../engine/pose.ts";
import { DEGREE } from "../../../engine/units.ts";
import { createSandbox } from "../../dev/cli.ts";

const box = createSandbox({ inProcess: true });
afterAll(() => box.remove());

const run = (line) => box.run("shot", ...line.split(" "));
const json = (line) => box.json("shot", ...line.split(" "));

test("`touchdown` is the simulation's first impact, and comes before the flight's end", async () => {
  const { touchdown, range, flightTime, spin, rotation } = await json("--angle 60 --force 6");
  const stroke = { force: 6, tilt: 1, angle: 60 * DEGREE };
  const { events, trajectory } = loneShot(PRIOR_CONSTANTS, "large", stroke, { record: true }).outcome;
  const impact = events.find(({ kind }) => kind === "impact");
  expect(touchdown).toEqual({
    time: expect.closeTo(impact.time, 3),
    distance: expect.closeTo(impact.position.x, 3),
    rotation: expect.closeTo(spin * impact.time, 1.5),
    lean: expect.closeTo(leanOf(trajectory.poseAt(0, impact.time)), 1.5),
  });
  expect(touchdown.distance).toBeLessThan(range);
  expect(rotation).toBeCloseTo(spin * flightTime, 9);
});

test("backspin reverses the spin and leaves the flight alone", async () => {
  const [forward, back] = [await json("--angle 60 --force 6"), await json("--angle 60 --force 6 --backspin")];
  expect(back).toMatchObject({ range: forward.range, spin: -forward.spin, rotation: -forward.rotation });
  expect(back.touchdown.rotation).toBeCloseTo(-forward.touchdown.rotation, 9);
});

test("leans to the left and to the right stop on opposite sides of the line", async () => {
  const [left, right] = [
    await json("--angle 50 --force 8 --lean -15"),
    await json("--angle 50 --force 8 --lean 15"),
  ];
  expect(Math.abs(right.sideways)).toBeGreaterThan(1e-3);
  expect(Math.sign(left.sideways)).toBe(-Math.sign(right.sideways));
  expect((await run("--angle 50 --force 8 --lean 60")).stderr).toMatch(/at most 45/);
});

test("a long shot in vacuum says how far it is overstated, and how to switch", async () => {
  const [vacuum, air] = [
    await json("--angle 45 --force 11"),
    await json("--angle 45 --force 11 --model air"),
  ];
  expect(vacuum.airGap).toMatchObject({ rangeInVacuum: vacuum.range, rangeInAir: air.range });
  expect(vacuum.notes.join(" ")).toMatch(/overstates this shot by \d\.\d%.*--model air/);
  expect((await run("--angle 45 --force 11")).stderr).toMatch(/overstates/);
  expect(air.airGap).toBeNull();
  expect((await json("--angle 45 --force 4")).airGap).toBeNull();
});
