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
