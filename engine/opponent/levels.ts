/** How well the computer plays: the steadiness of its hand, and how it spends its trials. */
import { DEFAULT_HAND, type Hand } from "../hand.ts";
import type { Level } from "../rules/rule-set.ts";

export interface Skill {
  readonly hand: Hand;
  /** The most shots tried in the engine for one move. A count and not a time, so that a seed repeats its game. */
  readonly trials: number;
  /** How many candidate shots share those trials. */
  readonly shortlist: number;
}

function scaled({ force, angle, aim, lean }: Required<Hand>, factor: number): Hand {
  return { force: force * factor, angle: angle * factor, aim: aim * factor, lean: lean * factor };
}

/** All reconstructed. The hand that the board gives a person lies between the club player's and the champion's. */
export const SKILLS: Readonly<Record<Level, Skill>> = {
  novice: { hand: scaled(DEFAULT_HAND, 2.5), trials: 4, shortlist: 2 },
  club: { hand: scaled(DEFAULT_HAND, 1.5), trials: 18, shortlist: 4 },
  champion: { hand: scaled(DEFAULT_HAND, 0.5), trials: 240, shortlist: 16 },
};

interface Assessor<Option> {
  /** Cheap and rough. */
  readonly guess: (option: Option) => number;
  /** Dear and noisy. `index` counts this option's trials from 0. */
  readonly trial: (option: Option, index: number) => number;
}

/** A guess counts for this many trials, so that one lucky trial does not decide the move. */
const GUESS_WEIGHT = 1.5;

/**
 * Successive halving: the best guesses make a shortlist, each round shares out an equal part of the trials,
 * and the worse half drops out. It never runs more than `trials`. Null when there are no options.
 */
export function bestOf<Option>(
  options: readonly Option[],
  { trials, shortlist }: Pick<Skill, "trials" | "shortlist">,
  { guess, trial }: Assessor<Option>,
): { option: Option; value: number } | null {
  const byValue = (a: { value: number }, b: { value: number }): number => b.value - a.value;
  let field = options
    .map((option) => ({ option, value: guess(option), tried: 0 }))
    .sort(byValue)
    .slice(0, shortlist);
  let budget = trials;
  while (field.length > 1) {
    const each = Math.floor(budget / Math.ceil(Math.log2(field.length)) / field.length);
    for (const entry of field) {
      for (let count = 0; count < each; count++) {
        const value = trial(entry.option, entry.tried++);
        entry.value += (value - entry.value) / (GUESS_WEIGHT + entry.tried);
      }
    }
    budget -= each * field.length;
    field = field.sort(byValue).slice(0, Math.ceil(field.length / 2));
  }
  return field[0] ?? null;
}
