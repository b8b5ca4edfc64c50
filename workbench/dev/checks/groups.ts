/** npx tsx workbench/dev/checks/groups.ts [--sheets 1000] [--seed 1] [--only PATTERN]. Exits 1 if a target is missed. */
import { parseArgs } from "node:util";
import { measureTrial, TRIALS } from "./groups-trials.ts";
import { reportShare } from "./report.ts";

/** A test is made at 5%, and is allowed three sampling errors of 1,000 sheets. */
const TARGETS: Record<string, readonly [least: number, most: number]> = {
  holds: [0.92, 0.98],
  "false group-effect": [0, 0.0199],
  "false difference": [0, 0.07],
};

const { values } = parseArgs({
  options: {
    sheets: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
    only: { type: "string", default: "" },
  },
});

for (const name of Object.keys(TRIALS).filter((each) => new RegExp(values.only).test(each))) {
  console.log(`${name}: ${values.sheets} sheets`);
  for (const [outcome, share] of Object.entries(
    measureTrial(name, Number(values.sheets), Number(values.seed)),
  )) {
    const [least, most] = TARGETS[outcome.startsWith("holds") ? "holds" : outcome] ?? [0, 1];
    reportShare(outcome, share, share >= least && share <= most);
  }
}
