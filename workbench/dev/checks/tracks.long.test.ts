import { mean, range } from "d3";
import { expect, test } from "vitest";
import { badClickTrials, SESSION_CONSTANTS, sessionTrial } from "./tracks-trial.ts";

// One constant's share of 80 sessions has an sd of 2.4%, so the full check's 92 to 98% is asked of all four together.
test("from tracks with a shared ruler error and drag, 95% intervals hold the constants about 95% of the time", () => {
  const trials = range(10_000, 10_080).map(sessionTrial);
  const shares = SESSION_CONSTANTS.map((name) => mean(trials, ({ held }) => Number(held[name])));
  expect(mean(shares)).toBeGreaterThanOrEqual(0.92);
  expect(mean(shares)).toBeLessThanOrEqual(0.98);
  expect(Math.min(...shares)).toBeGreaterThanOrEqual(0.88);
  expect(mean(trials, ({ suspect, tracks }) => suspect / tracks)).toBeLessThan(0.01);
}, 300_000);

test("one bad click makes an ok result wrong no more often than chance does", () => {
  const trials = range(100, 400).flatMap((seed) => badClickTrials(seed, 6));
  expect(mean(trials, ({ outcome }) => Number(outcome === "wrong"))).toBeLessThanOrEqual(0.003);
}, 300_000);
