import { DEFAULT_HAND, type Hand } from "../hand.ts";
import type { Level } from "../rules/rule-set.ts";

export interface Skill {
  readonly hand: Hand;
  /** The most shots tried in the engine for one move. A count and not a time, so that a seed repeats its game. */
  readonly trials: number;
  /** How many candidate shots share those trials. */
  readonly shortlist: number;
}

function scaled({ force, angle, aim }: Hand, factor: number): Hand {
  return { force: force * factor, angle: angle * factor, aim: aim * factor };
}

/** All reconstructed. The club player has the hand that the board gives a person. */
export const SKILLS: Readonly<Record<Level, Skill>> = {
  novice: { hand: scaled(DEFAULT_HAND, 2), trials: 4, shortlist: 2 },
  club: { hand: DEFAULT_HAND, trials: 18, shortlist: 4 },
  champion: { hand: scaled(DEFAULT_HAND, 0.5), trials: 160, shortlist: 14 },
};
