import { expect, test } from "vitest";
import { evenFrames, usualInterval } from "./clip-file.ts";

const stampsOf = (frames, ticksPerFrame) => frames.map((frame) => Math.round(frame * ticksPerFrame));

test.each([
  [240, 600],
  [240, 1000],
  [120, 600],
  [29.97, 90_000],
])("%d frames a second, stamped in 1/%d s with three dropped, keep their rate and places", (rate, scale) => {
  const frames = Array.from({ length: 500 }, (_, frame) => frame).filter((n) => ![7, 90, 91].includes(n));
  const stamps = stampsOf(frames, scale / rate);
  expect(scale / usualInterval(stamps) / rate).toBeCloseTo(1, 4);
  expect(evenFrames(stamps)).toEqual(frames);
});

test("a frame that truly came late is not moved onto the beat", () => {
  expect(evenFrames([0, 100, 200, 350, 450, 550])).toEqual([0, 1, 2, 3.5, 4.5, 5.5]);
});
