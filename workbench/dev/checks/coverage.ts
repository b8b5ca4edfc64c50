/** npx tsx workbench/dev/checks/coverage.ts [--sheets 1000] [--seed 1]. Exits 1 if a target is missed. */
import { parseArgs } from "node:util";
import { measureCoverage } from "./coverage-trials.ts";

const COVERAGE = { least: 0.92, most: 0.98 };
const MOST_FALSE_WARNINGS = 0.03;

const { values } = parseArgs({
  options: { sheets: { type: "string", default: "1000" }, seed: { type: "string", default: "1" } },
});

function report(label: string, share: number, passes: boolean): void {
  console.log(`  ${label.padEnd(20)}${(100 * share).toFixed(1).padStart(5)}%${passes ? "" : "  MISSED"}`);
  if (!passes) process.exitCode = 1;
}

for (const shots of [12, 60]) {
  console.log(`${values.sheets} sheets of ${shots} shots`);
  const { held, outlier, misfit, sanity, anyWarning, notConverged } = measureCoverage(
    Number(values.sheets),
    shots,
    Number(values.seed),
  );
  for (const [name, share] of Object.entries(held)) {
    // The scatters are shown, but the target is for the six constants that make the predictions.
    report(name, share, name.endsWith("Scatter") || (share >= COVERAGE.least && share <= COVERAGE.most));
  }
  report("outlier warning", outlier, true);
  report("misfit warning", misfit, true);
  report("sanity warning", sanity, true);
  report("any of those", anyWarning, anyWarning < MOST_FALSE_WARNINGS);
  report("not converged", notConverged, notConverged === 0);
}
