/** npx tsx workbench/dev/checks/predictions.ts [--players 200] [--hands 60] [--seed 1]. Exits 1 if a target is missed. */
import { parseArgs } from "node:util";
import {
  measureHandPredictions,
  measurePredictions,
  type Scores,
  type Trials,
} from "./predictions-trials.ts";
import { reportShare } from "./report.ts";

const COVERAGE = { least: 0.92, most: 0.98 };
const MOST_FALSE_ALARMS = 0.03;
const LEAST_CAUGHT = 0.95;

const { values } = parseArgs({
  options: {
    players: { type: "string", default: "200" },
    hands: { type: "string", default: "60" },
    seed: { type: "string", default: "1" },
  },
});
const [players, seed] = [Number(values.players), Number(values.seed)];

function reportSameTruth({ held, heldBySubject, verdicts }: Scores): void {
  reportShare("predictions held", held, held >= COVERAGE.least && held <= COVERAGE.most);
  for (const [subject, share] of heldBySubject) reportShare(`  ${subject}`, share);
  reportShare("verdict: holds", verdicts.holds);
  reportShare("verdict: fails (a false alarm)", verdicts.fails, verdicts.fails <= MOST_FALSE_ALARMS);
}

/** The target for catching a moved offset is set for the first, whose scatter is the usual tenth. */
const CASES: readonly Pick<Trials, "shots" | "scatter">[] = [
  { shots: [24, 24], scatter: [0.1, 0.1] },
  { shots: [24, 24], scatter: [0.03, 0.25] },
  { shots: [8, 200], scatter: [0.03, 0.25] },
  { shots: [200, 24], scatter: [0.03, 0.25] },
];

for (const each of players > 0 ? CASES : []) {
  const scatter = [...new Set(each.scatter)].map((share) => `${100 * share}%`).join(" to ");
  console.log(
    `${players} players, fitted to ${each.shots[0]} shots and checked on ${each.shots[1]}; scatter ${scatter}`,
  );
  const { same, moved, priors } = measurePredictions({ players, seed, ...each });
  reportSameTruth(same);
  reportShare(
    "12 pots, offset moved by a third: fails",
    moved.verdicts.fails,
    each !== CASES[0] || moved.verdicts.fails >= LEAST_CAUGHT,
  );
  reportShare("12 pots, offset moved by a third: holds", moved.verdicts.holds);
  reportShare("the priors alone: holds", priors.verdicts.holds, priors.verdicts.holds === 0);
  reportShare("the priors alone: fails", priors.verdicts.fails);
}

if (Number(values.hands) > 0) {
  console.log(
    `${values.hands} hands, fitted to 180 tries, 20 stops and a series of 15, and checked on as many`,
  );
  const { same, shakier, notConverged } = measureHandPredictions(Number(values.hands), seed);
  reportSameTruth(same);
  reportShare("a hand twice as shaky: fails", shakier.verdicts.fails);
  reportShare("fits that did not converge", notConverged, notConverged === 0);
}
