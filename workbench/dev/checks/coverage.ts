/** npx tsx workbench/dev/checks/coverage.ts [--sheets 1000] [--seed 1]. Exits 1 if a target is missed. */
import { parseArgs } from "node:util";
import { measureCoverage } from "./coverage-trials.ts";
import { reportShare } from "./report.ts";

const COVERAGE = { least: 0.92, most: 0.98 };
const MOST_FALSE_WARNINGS = 0.03;

const { values } = parseArgs({
  options: { sheets: { type: "string", default: "1000" }, seed: { type: "string", default: "1" } },
});

for (const shots of [12, 60]) {
  console.log(`${values.sheets} sheets of ${shots} shots`);
  const { held, outlier, misfit, sanity, anyWarning, notConverged } = measureCoverage(
    Number(values.sheets),
    shots,
    Number(values.seed),
  );
  for (const [name, share] of Object.entries(held)) {
    // The scatters are shown, but the target is for the six constants that make the predictions.
    reportShare(name, share, name.endsWith("Scatter") || (share >= COVERAGE.least && share <= COVERAGE.most));
  }
  reportShare("outlier warning", outlier, true);
  reportShare("misfit warning", misfit, true);
  reportShare("sanity warning", sanity, true);
  reportShare("any of those", anyWarning, anyWarning < MOST_FALSE_WARNINGS);
  reportShare("not converged", notConverged, notConverged === 0);
}
