import { expect, test } from "vitest";
import { DEFAULT_HAND } from "../../engine/hand.ts";
import { normalTail } from "../inference/distributions.ts";
import { priorProfile } from "../profile/profile.ts";
import { curvesSimulation, potCurves, squopCurves } from "./curves.ts";
import { runSimulation } from "./simulation.ts";
import { DEGREE } from "../../engine/units.ts";

const sampling = { profile: priorProfile(), hand: DEFAULT_HAND, seed: 1, samples: 80 };

test("potting grows harder with distance, and has no shot where the angle cannot come down on the mouth", () => {
  const question = potCurves(sampling, "large", 1);
  const { curves } = runSimulation(
    curvesSimulation({ ...question, styles: [question.styles[1]], distances: [0.04, 0.1, 0.4] }),
  );
  const [nurdled, near, far] = curves[0];
  // At 60° the wink is past its apex at the rim only beyond 2H/tan α = 44 mm.
  expect(nurdled).toMatchObject({ shot: null, obstacle: expect.stringContaining("raise the angle") });
  expect(near.made.interval95[0]).toBeGreaterThan(far.made.interval95[1]);
  expect(far.made.value + far.bouncedOut.value).toBeLessThanOrEqual(1);
});

test("with scatter in aim alone, the chance lies between those of clearing the rim and of touching it", () => {
  const [distance, aim] = [0.15, 8 * DEGREE];
  const question = potCurves({ ...sampling, hand: { force: 0, angle: 0, aim }, samples: 300 }, "large", 1);
  const [[{ made, bouncedOut }]] = runSimulation(
    curvesSimulation({ ...question, styles: [question.styles[2]], distances: [distance] }),
  ).curves;
  const within = (miss) => 1 - 2 * normalTail(miss / distance / aim);
  expect(made.value + bouncedOut.value).toBeGreaterThan(within(0.0228 - 0.011));
  expect(made.value).toBeLessThan(within(0.0238 + 0.011));
});

test("a squop's practice shots are not counted in its chance", () => {
  const question = squopCurves({ ...sampling, samples: 30 }, "large", 45 * DEGREE);
  const { curves } = runSimulation(
    curvesSimulation({ ...question, styles: [question.styles[0]], distances: [0.035, 0.15] }),
  );
  expect(curves[0].map(({ made }) => made.samples)).toEqual([30, 30]);
  expect(curves[0][0].made.interval95[0]).toBeGreaterThan(curves[0][1].made.interval95[1]);
});
