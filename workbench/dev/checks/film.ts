/**
 * npx tsx workbench/dev/checks/film.ts [NAME…], where a name is a seed or one of render/cases.ts, lists each shot's errors.
 * With no names it gives only the figures, for seeds that the analysis was not tuned on. Exits 1 if a target is missed.
 */
import { range } from "d3";
import { recipeFor } from "../render/cases.ts";
import { type ClipTrial, figuresOf, isWithin, MEASURES, standardError, tryClip } from "./film-trial.ts";

const HELD_OUT = range(9001, 9023).map(String);

function describe(
  name: string,
  { truth, analysis, shots, dropsAndSlides, falseFinds, potOffsetError }: ClipTrial,
): void {
  const { fps, wink } = truth.settings;
  const codes = (of: Pick<typeof analysis, "warnings">): string =>
    of.warnings.map(({ code }) => code).join(" ");
  const offset = potOffsetError === undefined ? "none" : `${(100 * potOffsetError).toFixed(1)}%`;
  console.log(
    `${name}: ${wink}, ${fps} fps, read as ${analysis.fps.toFixed(0)}; pot offset error ${offset} ${codes(analysis)}`,
  );
  for (const match of [...shots, ...dropsAndSlides]) {
    const { truth: trial, found } = match;
    const errors = (shots.includes(match) ? MEASURES : []).map((measure) => {
      const [value, error] = [found?.[measure]?.value, standardError(found?.[measure], trial[measure])];
      const flag = isWithin(match, measure) ? "" : "!";
      return `${measure} ${value?.toPrecision(4)}/${trial[measure].toPrecision(4)} (${error?.toFixed(1)} sd)${flag}`;
    });
    const result = found ? `${found.verdict} ${found.wink} ${errors.join(" ")} ${codes(found)}` : "MISSED";
    console.log(
      `  ${trial.kind} at ${trial.centres[0]?.[0]}, ${found?.path.length ?? 0}/${trial.centres.length} frames: ${result}`,
    );
  }
  for (const shot of analysis.shots) {
    const fate = shot.verdict === "rejected" ? "rejected" : falseFinds.includes(shot) && "FALSE";
    if (fate) console.log(`  ${fate} ${shot.kind} at ${shot.id}, ${shot.path.length} frames ${codes(shot)}`);
  }
}

const names = process.argv.slice(2);
const trials: ClipTrial[] = [];
for (const name of names.length > 0 ? names : HELD_OUT) {
  const trial = await tryClip(recipeFor(name));
  trials.push(trial);
  if (names.length > 0) describe(name, trial);
  else console.error(`Measured ${trials.length} of ${HELD_OUT.length} clips`);
}
for (const { label, value, passes } of figuresOf(trials)) {
  console.log(`${label.padEnd(44)}${value.padStart(12)}${passes ? "" : "  MISSED"}`);
  if (!passes) process.exitCode = 1;
}
