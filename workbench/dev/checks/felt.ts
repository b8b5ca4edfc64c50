/** npx tsx workbench/dev/checks/felt.ts [--sheets 1000] [--seed 1]. Exits 1 if a target is missed. */
import { parseArgs } from "node:util";
import { quantileSorted } from "d3";
import { feltCoverage, linearVerdicts, speedErrors } from "./felt-trials.ts";
import { reportShare } from "./report.ts";

const { values } = parseArgs({
  options: { sheets: { type: "string", default: "1000" }, seed: { type: "string", default: "1" } },
});
const [sheets, seed] = [Number(values.sheets), Number(values.seed)];
/** Enough for a share that is near 0 or 1, and for fits that cost several times as much. */
const fewer = Math.ceil(sheets / 5);

console.log(`Intervals that hold the truth, in ${sheets} sheets with exponents from 1 to 3.6`);
for (const [name, share] of Object.entries(feltCoverage(sheets, seed)))
  reportShare(name, share, share >= 0.92 && share <= 0.98);

console.log(`Worst error in launch speed from 3 N to 14 N, in ${fewer} sheets with an exponent of 2.5`);
const errors = speedErrors(fewer, seed);
reportShare("median sheet", quantileSorted(errors, 0.5)!);
reportShare("95th percentile", quantileSorted(errors, 0.95)!, quantileSorted(errors, 0.95)! <= 0.04);
reportShare("worst sheet", errors.at(-1)!);

for (const exponent of [1, 1.2, 2.3]) {
  const count = exponent === 1 ? sheets : fewer;
  console.log(`Linear fits of ${count} sheets with an exponent of ${exponent}`);
  const { offered, blamed } = linearVerdicts(count, seed, exponent);
  reportShare(
    "offer the power law",
    offered,
    exponent === 1 ? offered <= 0.02 : exponent < 2 || offered >= 0.98,
  );
  reportShare("blame something else", blamed, exponent < 2 || blamed <= 0.05);
}
