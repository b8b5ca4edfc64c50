/** Choosing among shots by playing them: the worse ones drop out early, and their share goes to the rest. */
import { mean } from "d3";
import { chanceOf } from "./chance.ts";
import type { Tally } from "./study.ts";

/** How many shots each entrant has played by the end of a heat, and how many entrants then go on. */
export interface Heat {
  readonly shots: number;
  readonly keep: number;
}

export function shotsIn(heats: readonly Heat[], entrants: number): number {
  return heats.reduce((sum, { shots }, index) => {
    const before = heats[index - 1] ?? { shots: 0, keep: entrants };
    return sum + Math.min(entrants, before.keep) * (shots - before.shots);
  }, 0);
}

/** Best first. Shots that were made equally often are told apart by how near they stopped. */
export function ranked<Entrant extends Tally>(entrants: readonly Entrant[]): Entrant[] {
  const scored = entrants.map((entrant) => {
    const distance = entrant.experiment.shot.target?.distance ?? 0;
    const miss = mean(entrant.trials, ({ rest }) => Math.hypot(rest.x - distance, rest.y)) ?? Infinity;
    return { entrant, made: chanceOf(entrant.trials, "made").value, miss };
  });
  return scored.sort((a, b) => b.made - a.made || a.miss - b.miss).map(({ entrant }) => entrant);
}
