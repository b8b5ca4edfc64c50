/** The long check of the readers: `tsx workbench/dev/checks/readers.ts [inputs to fuzz]`. */
import { fuzzSheets, fuzzTracks } from "./readers-fuzz.ts";
import { isRecovered, trackTrial } from "./tracks-trial.ts";

const runs = Number(process.argv[2] ?? 3000);
const SHOTS = 50;
const FILMINGS = [
  [60, 0.2],
  [120, 0.5],
  [240, 0.2],
  [240, 1],
  [960, 0.2],
] as const;

console.log("Damaged sheets:", await fuzzSheets(2, runs));
console.log("Damaged tracks:", await fuzzTracks(2, runs));

for (const [fps, millimetres] of FILMINGS) {
  const trials = Array.from({ length: SHOTS }, (_, seed) => trackTrial(seed, fps, millimetres / 1000));
  const passed = trials.filter(({ analysis }) => analysis.verdict === "ok");
  const wrong = passed.filter((trial) => !isRecovered(trial)).length;
  const aliased = trials.filter(({ analysis }) =>
    analysis.warnings.some(({ code, severity }) => code === "aliasing" && severity === "doubt"),
  ).length;
  console.log(
    `${fps} fps, ${millimetres} mm noise: of ${SHOTS} shots ${passed.length} ok, ${wrong} of them wrong; ${aliased} in doubt from aliasing`,
  );
  if (wrong > 0) process.exitCode = 1;
}
