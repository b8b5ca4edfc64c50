/** How well the computer plays: the steadiness of its hand, and how it spends its trials. */
import type { Hand } from "../hand.ts";
import type { Level } from "../rules/rule-set.ts";
import { DEGREE } from "../units.ts";

export interface Skill {
  readonly hand: Hand;
  /** The most shots tried in the engine for one move. A count and not a time, so that a seed repeats its game. */
  readonly trials: number;
  /** How many candidate shots share those trials. */
  readonly shortlist: number;
  /** How many targets, and how many places to go, it considers for each wink. */
  readonly breadth: number;
  /** Whether it thinks where a miss would leave its wink, before trying the shot. */
  readonly fearsMisses: boolean;
  /** Whether it tries each shot at a second angle or depth of dig. */
  readonly triesOtherWays: boolean;
}

/** A hand that strays `factor` times as far as the champion's. */
function handAt(factor: number): Hand {
  return {
    force: 0.06 * factor,
    angle: 2.25 * DEGREE * factor,
    aim: 2.25 * DEGREE * factor,
    lean: 3 * DEGREE * factor,
  };
}

/** Reconstructed. The champion's hand is set against two published feats of potting: see docs/rules.md. */
export const SKILLS: Readonly<Record<Level, Skill>> = {
  novice: { hand: handAt(2), trials: 0, shortlist: 1, breadth: 1, fearsMisses: false, triesOtherWays: false },
  club: { hand: handAt(1.4), trials: 6, shortlist: 3, breadth: 2, fearsMisses: true, triesOtherWays: false },
  champion: {
    hand: handAt(1),
    trials: 72,
    shortlist: 8,
    breadth: 3,
    fearsMisses: true,
    triesOtherWays: true,
  },
};

interface Assessor<Option> {
  /** Cheap and rough. */
  readonly guess: (option: Option) => number;
  /** Dear and noisy. `index` counts this option's trials from 0. */
  readonly trial: (option: Option, index: number) => number;
}

/** A guess counts for this many trials, so that one lucky trial does not decide the move. */
const GUESS_WEIGHT = 3;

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
