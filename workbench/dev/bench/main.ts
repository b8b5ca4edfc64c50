/** npm run bench -- [--quick] [--json] [--only engine,accuracy,…] */
import { parseArgs } from "node:util";
import { benchEngineAccuracy, describeEngineAccuracy } from "./engine-accuracy.ts";
import { benchEngineSpeed, describeEngineSpeed } from "./engine-speed.ts";
import { benchFilm, describeFilmBench } from "./film.ts";
import { benchFit, describeFitBench } from "./fit.ts";
import { benchHand, describeHandBench } from "./hand.ts";
import { benchWorkers, describeWorkersBench } from "./workers.ts";

type Section = (quick: boolean) => Promise<{ result: unknown; lines: string[] }>;

function section<Result>(
  measure: (quick: boolean) => Result | Promise<Result>,
  describe: (result: Result) => string[],
): Section {
  return async (quick) => {
    const result = await measure(quick);
    return { result, lines: describe(result) };
  };
}

const SECTIONS = {
  engine: section(benchEngineSpeed, describeEngineSpeed),
  accuracy: section((quick) => benchEngineAccuracy(quick ? 60 : 300), describeEngineAccuracy),
  fit: section(benchFit, describeFitBench),
  hand: section(benchHand, describeHandBench),
  workers: section(benchWorkers, describeWorkersBench),
  film: section(benchFilm, describeFilmBench),
};

const { values } = parseArgs({
  options: {
    quick: { type: "boolean", default: false },
    json: { type: "boolean" },
    only: { type: "string" },
  },
});
const names = values.only?.split(",") ?? Object.keys(SECTIONS);
if (!names.every((name) => name in SECTIONS)) {
  console.error(
    `--only is "${values.only}": give some of ${Object.keys(SECTIONS).join(", ")}, with commas between.`,
  );
  process.exit(2);
}

const results: { engine?: Record<string, { ratio: number; joltStep: number }> } = {};
for (const [name, run] of Object.entries(SECTIONS).filter(([key]) => names.includes(key))) {
  console.error(`Measuring: ${name}`);
  const { result, lines } = await run(values.quick);
  Object.assign(results, { [name]: result });
  if (!values.json) console.log(`${lines.join("\n")}\n`);
}
const byScene = (key: "ratio" | "joltStep"): Record<string, number> =>
  Object.fromEntries(Object.entries(results.engine ?? {}).map(([name, scene]) => [name, scene[key]]));
if (values.json)
  console.log(
    JSON.stringify({ ratios: byScene("ratio"), joltSteps: byScene("joltStep"), ...results }, null, 2),
  );
