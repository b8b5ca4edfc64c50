import { expect, test } from "vitest";
import { AIR_DENSITY, GRAVITY, PRIOR_CONSTANTS as VACUUM } from "../constants.ts";
import { apexOf, flightAtDistance, flightAtTime, fly } from "./flight.ts";
import { winkOf } from "../wink.ts";

const AIR = { ...VACUUM, model: "air" };
const wink = winkOf(VACUUM, "large");
const drag = (AIR_DENSITY * AIR.dragCoefficient * Math.PI * wink.radius ** 2) / (2 * wink.mass);
const launch = { speed: 3, elevation: 1, spin: 80 };

test.each([0, 0.038, -0.5])("in vacuum a wink comes down through %f m where the parabola does", (height) => {
  const { range, flightTime, rotation, apex } = fly(VACUUM, wink, launch, height);
  expect(range * Math.tan(1) - (GRAVITY * range ** 2) / (2 * (3 * Math.cos(1)) ** 2)).toBeCloseTo(height, 12);
  expect(flightTime).toBeGreaterThan((3 * Math.sin(1)) / GRAVITY);
  expect(apex).toBeCloseTo((3 * Math.sin(1)) ** 2 / (2 * GRAVITY), 12);
  expect(rotation).toBeCloseTo(((80 / 3) * range) / Math.cos(1), 10);
});

test("a landing height above the apex is never reached", () => {
  for (const constants of [VACUUM, AIR]) {
    expect(fly(constants, wink, launch, apexOf(constants, wink, launch) + 1e-6)).toBeNull();
  }
});

test("a harder shot passes each distance at the same attitude in vacuum, and turned further in air", () => {
  const harder = { speed: 6, elevation: 1, spin: 160 };
  const lawful = ((80 / 3) * 0.3) / Math.cos(1);
  expect(flightAtDistance(VACUUM, wink, launch, 0.3).rotation).toBeCloseTo(lawful, 10);
  expect(flightAtDistance(VACUUM, wink, harder, 0.3).rotation).toBeCloseTo(lawful, 10);
  expect(flightAtDistance(AIR, wink, harder, 0.3).rotation).toBeGreaterThan(1.03 * lawful);
  expect(flightAtDistance(AIR, wink, harder, 50)).toBeNull();
});

test("a vertical shot in air matches the closed form for quadratic drag", () => {
  const { apex, flightTime } = fly(AIR, wink, { speed: 5, elevation: Math.PI / 2, spin: 0 });
  const height = Math.log(1 + (drag * 25) / GRAVITY) / (2 * drag);
  const rise = Math.atan(5 * Math.sqrt(drag / GRAVITY));
  const fall = Math.acosh(Math.exp(drag * height));
  expect(apex / height).toBeCloseTo(1, 5);
  expect((flightTime * Math.sqrt(drag * GRAVITY)) / (rise + fall)).toBeCloseTo(1, 5);
});

test("sampling a flight in air at its flight time finds the landing point", () => {
  const { range, flightTime } = fly(AIR, wink, launch, 0.038);
  const { distance, height } = flightAtTime(AIR, wink, launch, flightTime);
  expect(distance).toBeCloseTo(range, 6);
  expect(height).toBeCloseTo(0.038, 6);
});

test("range in air is smooth enough to differentiate with small steps", () => {
  const range = (speed) => fly(AIR, wink, { ...launch, speed }).range;
  for (let speed = 0.8; speed < 4; speed += 0.037) {
    const slope = (step) => (range(speed + step) - range(speed - step)) / (2 * step);
    expect(slope(1e-6) / slope(1e-3)).toBeCloseTo(1, 3);
  }
});
