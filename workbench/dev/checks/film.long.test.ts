import { describe, expect, test } from "vitest";
import { hasFfmpeg } from "../programs.ts";
import { BAD_CASES, HARD_CASES } from "../render/cases.ts";
import { isConfidentlyWrong, isWithin, listsTrueSpin, MEASURES, tryClip } from "./film-trial.ts";

const trials = new Map();

/** Every shot is found and passed as sound, none is confidently wrong, and nothing else is found. */
async function measured(name) {
  if (!trials.has(name)) trials.set(name, await tryClip(HARD_CASES[name]));
  const trial = trials.get(name);
  expect(trial.falseFinds).toEqual([]);
  expect(trial.shots.map(({ found }) => found?.verdict)).toEqual(trial.shots.map(() => "ok"));
  expect(trial.shots.filter(isConfidentlyWrong)).toEqual([]);
  return trial;
}

describe.skipIf(!hasFfmpeg())("rendered clips", () => {
  test.each(["slid-into-place", "nudged", "trembling", "small-portrait"])(
    "%s goes from clip to fit with the pot offset within 4 per cent",
    async (name) => expect(Math.abs((await measured(name)).potOffsetError)).toBeLessThan(0.04),
  );

  test.each(["saved-at-30fps", "fast-ends"])("%s is measured at its true rate, and says so", async (name) => {
    const { analysis, truth } = await measured(name);
    expect(analysis.fps).toBeCloseTo(truth.settings.fps);
    expect(analysis.warnings.map(({ code }) => code)).toContain("slow-motion");
  });

  test("shots into the pot are told from the others", async () => {
    const { shots } = await measured("into-the-pot");
    expect(shots.map(({ found }) => found.potted === true)).toEqual([true, false, true]);
  });

  test("where frames are too few for the spin, the true one is among the candidates", async () => {
    const { shots } = await measured("aliased-spin");
    expect(shots.map((shot) => [shot.aliased, listsTrueSpin(shot), isConfidentlyWrong(shot)])).toEqual(
      shots.map(() => [true, true, false]),
    );
  });

  test("flat drops give the mat's restitution, and a slide its friction", async () => {
    const { dropsAndSlides, truth } = await measured("drops-and-slides");
    expect(dropsAndSlides.map(({ found }) => found?.kind)).toEqual(["drop", "slide", "drop"]);
    for (const { found } of dropsAndSlides) {
      const ratio =
        found.kind === "drop"
          ? found.bounces[0].restitution.value / truth.world.restitution
          : found.slides[0].friction.value / truth.world.friction;
      expect(Math.abs(ratio - 1)).toBeLessThan(0.05);
    }
  });

  test("nine in ten of these shots are within tolerance in speed, elevation and spin", async () => {
    const shots = [];
    for (const name of Object.keys(HARD_CASES)) shots.push(...(await measured(name)).shots);
    const good = shots.filter((shot) =>
      MEASURES.every(
        (measure) => isWithin(shot, measure) || (measure === "spin" && shot.aliased && listsTrueSpin(shot)),
      ),
    );
    expect(good.length / shots.length).toBeGreaterThanOrEqual(0.9);
  });

  test.each(Object.keys(BAD_CASES))(
    "%s names its cause, and gives no confident wrong number",
    async (name) => {
      const { analysis, shots, falseFinds } = await tryClip(BAD_CASES[name]);
      const warnings = [analysis, ...analysis.shots].flatMap((each) => each.warnings);
      expect(warnings.map(({ code }) => code)).toContain(name);
      expect(shots.filter(isConfidentlyWrong)).toEqual([]);
      expect(falseFinds.filter(({ verdict }) => verdict === "ok")).toEqual([]);
    },
  );
});
