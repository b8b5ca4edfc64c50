import { beforeAll, describe, expect, test } from "vitest";
import { PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { DEFAULT_HAND } from "../../engine/hand.ts";
import { priorProfile } from "../profile/profile.ts";
import { bestShotSimulation } from "./best-shot.ts";
import { chanceOf } from "./chance.ts";
import { handExperiment } from "./envelope.ts";
import { aimAt, trimForSpeed } from "./shot.ts";
import { runSimulation } from "./simulation.ts";
import { playBatch } from "./trial.ts";

const question = {
  profile: priorProfile(),
  hand: DEFAULT_HAND,
  seed: 1,
  samples: 300,
  size: "large",
  target: { kind: "squop", distance: 0.09 },
} as const;
const chanceFor = (shot) =>
  chanceOf(
    playBatch({ ...handExperiment(PRIOR_CONSTANTS, shot, question), from: 0, to: question.samples }),
    "made",
  );

describe("the best squop", () => {
  const simulation = bestShotSimulation(question);
  const rounds = [];
  let winner;
  beforeAll(() => {
    const steps = simulation.rounds();
    let step = steps.next();
    for (; !step.done; step = steps.next(step.value.batches.map(playBatch))) rounds.push(step.value.batches);
    ({ winner } = step.value);
  });

  test("is confirmed on shots that had no part in the search, which its envelope repeats", () => {
    const streams = (batches) => [...new Set(batches.map(({ stream }) => stream))];
    expect(streams(rounds.at(-1))).toHaveLength(1);
    expect(streams(rounds.slice(0, -1).flat())).not.toContain(streams(rounds.at(-1))[0]);
    expect(winner.confirmed.made).toEqual(chanceFor(winner.shot));
  });

  test("clearly beats the obvious shot, played at 45° at the middle of the other wink", () => {
    const obvious = chanceFor(
      aimAt(PRIOR_CONSTANTS, { size: "large", tilt: 0, angle: Math.PI / 4 }, question.target).shot,
    );
    expect(winner.confirmed.made.interval95[0]).toBeGreaterThan(obvious.interval95[1]);
  });

  test("is found with rough shots, which are made about as often as exact ones", () => {
    expect(rounds.at(-1).some(({ rough }) => rough)).toBe(false);
    const { shot } = aimAt(
      PRIOR_CONSTANTS,
      { size: "large", tilt: 0, angle: Math.PI / 4 },
      question.target,
      -0.09,
    );
    const experiment = { ...handExperiment(PRIOR_CONSTANTS, shot, question), rough: true };
    const exact = chanceFor(shot);
    const rough = chanceOf(playBatch({ ...experiment, from: 0, to: 150 }), "made");
    expect(Math.abs(rough.value - exact.value)).toBeLessThan(3 * exact.sd);
  });

  test("takes no more shots than it said it would", () => {
    expect(rounds.flat().reduce((sum, { from, to }) => sum + to - from, 0)).toBeLessThanOrEqual(
      simulation.shots,
    );
  });
});

test.each([
  [0.02, /would overlap the pot/],
  [200, /No force at any angle/],
])("a pot %d m away has no best shot, and the reason is given", (distance, reason) => {
  const best = runSimulation(bestShotSimulation({ ...question, target: { kind: "pot", distance } }));
  expect(best).toMatchObject({ winner: null, obstacle: expect.stringMatching(reason) });
});

test("a search that is held to a style tries no other", () => {
  const angles = [(55 * Math.PI) / 180, (64 * Math.PI) / 180];
  const target = { kind: "pot", distance: 0.15 };
  const steps = bestShotSimulation({ ...question, samples: 10, target, tilts: [1], angles }).rounds();
  const tried = [];
  // Which settings are tried is all that matters here, so every shot gets the same trial.
  let trial;
  for (let step = steps.next(); !step.done;) {
    const { batches } = step.value;
    trial ??= playBatch({ ...batches[0], to: 1 })[0];
    tried.push(...batches.map(({ shot }) => shot));
    step = steps.next(batches.map(({ from, to }) => Array(to - from).fill(trial)));
  }
  const degrees = tried.map(({ angle }) => Math.round((angle * 180) / Math.PI));
  expect(new Set(tried.map(({ tilt }) => tilt))).toEqual(new Set([1]));
  expect([Math.min(...degrees), Math.max(...degrees)]).toEqual([55, 64]);
});

test("on felt whose force goes as depth cubed, speed goes as force to the power 2/3, and trims widen to match", () => {
  const stiffening = { ...PRIOR_CONSTANTS, felt: "power", feltExponent: 3 };
  expect(trimForSpeed(stiffening, "large", -0.36)).toBeCloseTo(0.64 ** 1.5 - 1, 2);
  expect(trimForSpeed(PRIOR_CONSTANTS, "large", -0.36)).toBe(-0.36);
});
