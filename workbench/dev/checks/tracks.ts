/** npx tsx workbench/dev/checks/tracks.ts [shots|clicks|sessions] [--trials N] [--seed 1]. Exits 1 if a target is missed. */
import { parseArgs } from "node:util";
import { mean, range, sum } from "d3";
import { badClickTrials, isRecovered, SESSION_CONSTANTS, sessionTrial, trackTrial } from "./tracks-trial.ts";
import { report, reportShare } from "./report.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { trials: { type: "string" }, seed: { type: "string", default: "1" } },
});

function seeds(usual: number): number[] {
  return range(Number(values.trials ?? usual)).map((at) => 10_000 * Number(values.seed) + at);
}

const FILMINGS = [
  [60, 0.2],
  [120, 0.5],
  [240, 0.2],
  [240, 1],
  [960, 0.2],
] as const;

function shots(): void {
  for (const [fps, millimetres] of FILMINGS) {
    const trials = seeds(50).map((seed) => trackTrial(seed, fps, millimetres / 1000));
    const passed = trials.filter(({ analysis }) => analysis.verdict === "ok");
    const wrong = passed.filter((trial) => !isRecovered(trial)).length;
    const aliased = trials.filter(({ analysis }) =>
      analysis.warnings.some(({ code, severity }) => code === "aliasing" && severity === "doubt"),
    ).length;
    const counts = `${passed.length} ok, ${wrong} of them wrong; ${aliased} in doubt from aliasing`;
    report(`${fps} fps, ${millimetres} mm noise: of ${trials.length} shots ${counts}`, wrong === 0);
  }
}

/** Chance alone puts a result 3 sds out this often. */
const BY_CHANCE = 0.003;

function clicks(): void {
  const all = seeds(500).flatMap((seed) => badClickTrials(seed, 6));
  for (const isOnlyRest of [false, true]) {
    const trials = all.filter((trial) => trial.isOnlyRest === isOnlyRest);
    const count = (outcome: string): number => trials.filter((trial) => trial.outcome === outcome).length;
    const counts = `${count("right")} right, ${count("not ok")} not ok, ${count("wrong")} wrong`;
    report(
      `${isOnlyRest ? "The only point of rest" : "Any other point"} moved: ${counts}`,
      count("wrong") <= BY_CHANCE * trials.length,
    );
  }
}

const COVERAGE = { least: 0.92, most: 0.98 };

function sessions(): void {
  const trials = seeds(300).map(sessionTrial);
  const suspect = sum(trials, (trial) => trial.suspect) / sum(trials, ({ tracks }) => tracks);
  console.log(`${trials.length} sessions; ${(100 * suspect).toFixed(1)}% of their tracks were not ok`);
  for (const name of [...SESSION_CONSTANTS, "dragCoefficient"] as const) {
    const share = mean(trials, ({ held }) => Number(held[name]))!;
    reportShare(name, share, share >= COVERAGE.least && share <= COVERAGE.most);
  }
}

for (const [name, check] of Object.entries({ shots, clicks, sessions }))
  if (positionals.length === 0 || positionals.includes(name)) check();
