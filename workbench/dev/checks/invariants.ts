// Plays seeded shots on crowded mats and checks every invariant of each.
// Usage: npx tsx workbench/dev/checks/invariants.ts [--shots 10000] [--first-mat 0] [--setting priors|fitted-bounds|all-bounds] [--felt power]
import { parseArgs } from "node:util";
import { FELT_MODELS } from "../../../engine/constants.ts";
import { LIMITS, measureShot, violations, type Measures } from "./invariants/checker.ts";
import { crowdedShots, SETTINGS, SHOTS_A_MAT, type Setting } from "./invariants/crowded-shots.ts";

const { values } = parseArgs({
  options: {
    shots: { type: "string", default: "10000" },
    setting: { type: "string" },
    felt: { type: "string", default: "linear" },
    "first-mat": { type: "string", default: "0" },
  },
});
const mats = Math.ceil(Number(values.shots) / SHOTS_A_MAT);
const firstMat = Number(values["first-mat"]);
const settings = SETTINGS.filter((setting) => (values.setting ?? setting) === setting);
const felt = FELT_MODELS.find((name) => name === values.felt);
if (felt === undefined || !(mats > 0) || !Number.isInteger(firstMat) || settings.length === 0) {
  console.error(
    `Give --shots a positive number, --first-mat a whole one, --felt linear or power, and --setting one of ${SETTINGS.join(", ")}.`,
  );
  process.exit(2);
}

/** Seconds. At the bounds, a wink may rightly spin or roll for longer. */
const LONGEST_SHOT = 5;

function check(setting: Setting): number {
  const worst: Measures = { movingOverlap: 0, feltDepth: 0, restingOverlap: 0, energyGain: 0, unfinished: 0 };
  let failures = 0;
  let longest = 0;
  let mostSteps = 0;
  for (let seed = firstMat; seed < firstMat + mats; seed++) {
    let shot = 0;
    for (const { constants, before, outcome } of crowdedShots(setting, seed, felt)) {
      const measures = measureShot(constants, before, outcome);
      for (const name of Object.keys(LIMITS) as (keyof Measures)[])
        worst[name] = Math.max(worst[name], measures[name]);
      longest = Math.max(longest, outcome.duration);
      mostSteps = Math.max(mostSteps, outcome.trajectory?.stepTimes.length ?? 0);
      const broken = violations(measures);
      if (setting === "priors" && outcome.duration > LONGEST_SHOT)
        broken.push(`it took ${outcome.duration.toFixed(1)} s to rest, over ${LONGEST_SHOT}`);
      if (broken.length > 0) console.log(`${setting}, mat ${seed}, shot ${shot}: ${broken.join("; ")}`);
      failures += Math.min(1, broken.length);
      shot++;
    }
  }
  const figures = Object.entries(worst).map(([name, value]) => `${name} ${value.toPrecision(2)}`);
  console.log(`${setting}: ${failures} of ${mats * SHOTS_A_MAT} shots failed. Worst: ${figures.join(", ")}.`);
  console.log(`  Longest shot ${longest.toFixed(1)} s; most steps ${mostSteps}.`);
  return failures;
}

process.exitCode = settings.map(check).some((failures) => failures > 0) ? 1 : 0;
