/** npx tsx workbench/dev/checks/hand.ts [--only pot,squop,series,stops] [--players 40] [--seed 1]. Exits 1 if a target is missed. */
import { parseArgs } from "node:util";
import { measureScatters, measureTallies } from "./hand-trials.ts";
import { reportShare } from "./report.ts";

const { values } = parseArgs({
  options: {
    only: { type: "string", default: "pot,squop,series,stops" },
    players: { type: "string", default: "40" },
    seed: { type: "string", default: "1" },
  },
});
const [players, seed] = [Number(values.players), Number(values.seed)];
const tallies = { players, seed, sheets: 10, shots: 3000 };

const PARTS = {
  pot: () => measureTallies("pot", tallies),
  // A squop takes several times as long to play.
  squop: () => measureTallies("squop", { players: players / 2, seed, sheets: 4, shots: 500 }),
  series: () => measureScatters("series", 10 * players, seed),
  stops: () => measureScatters("stops", 10 * players, seed),
};

function passes(name: string, share: number): boolean {
  if (name.startsWith("holds")) return share >= 0.92 && share <= 0.98;
  if (name.startsWith("within")) return share >= 0.95;
  return name === "not converged" ? share === 0 : name !== "misfit warning" || share < 0.03;
}

for (const [part, measure] of Object.entries(PARTS).filter(([name]) =>
  values.only.split(",").includes(name),
)) {
  console.log(part);
  for (const [name, share] of Object.entries(measure())) reportShare(name, share, passes(name, share));
}
