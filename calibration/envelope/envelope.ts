/** Where one shot will land and stop: by the hand alone, by the fit's uncertainty alone, and by both. */
import type { Constants } from "../../engine/constants.ts";
import type { Hand } from "../../engine/hand.ts";
import { constantsOf, type Profile } from "../profile/profile.ts";
import { doubtOf } from "./doubt.ts";
import { checkForce, type Shot } from "./shot.ts";
import { spreadOf, type Spread } from "./spread.ts";
import { doublings, tallyOf, topUp, type Study } from "./study.ts";
import type { Experiment } from "./trial.ts";

/** Who plays, on what mat, and how many shots stand behind each answer. */
export interface Sampling {
  readonly profile: Profile;
  readonly hand: Hand;
  readonly seed: number;
  readonly samples: number;
}

/** For one shot, and for each point of a curve. */
export const USUAL_SAMPLES = { shot: 1000, point: 150 } as const;

export interface EnvelopeQuestion extends Sampling {
  readonly shot: Shot;
  /** Leaves out the uncertainty in what a newton does, which a player who goes by feel never meets. */
  readonly byFeel?: boolean;
}

export interface Envelope {
  readonly question: EnvelopeQuestion;
  /** The player's hand, on the constants as fitted. */
  readonly hand: Spread;
  /** A machine's identical strokes, each on a fresh draw of the constants. */
  readonly fit: Spread;
  readonly both: Spread;
}

const FIRST_PICTURE = 8;
/** A share of the spread needs no more than this, and the rest of the time goes to the hand. */
const MOST_DRAWS = 1000;

export function envelopeStudy(question: EnvelopeQuestion): Study<Envelope> {
  const { profile, shot, samples, byFeel = false } = question;
  const constants = constantsOf(profile);
  checkForce(constants, shot.size, shot.force);
  const byHand = handExperiment(constants, shot, question);
  const withDoubt = { ...byHand, doubt: doubtOf(profile), byFeel };
  return {
    shots: samples + 2 * Math.min(samples, MOST_DRAWS),
    *rounds() {
      const tallies = [byHand, { ...withDoubt, hand: null }, withDoubt].map(tallyOf);
      const spread = (index: number): Spread => spreadOf(tallies[index]!.trials, shot.target);
      const result = (): Envelope => ({ question, hand: spread(0), fit: spread(1), both: spread(2) });
      for (const [round, count] of doublings(FIRST_PICTURE, samples).entries()) {
        const wanted = (index: number): number => (index === 0 ? count : Math.min(count, MOST_DRAWS));
        yield* topUp(tallies, wanted, round === 0 ? null : result);
      }
      return result();
    },
  };
}

/** The best shot is confirmed on these same shots, so its envelope repeats its chance. */
export function handExperiment(constants: Constants, shot: Shot, { hand, seed }: Sampling): Experiment {
  return { constants, shot, hand, stream: `${seed}/envelope` };
}

/** Metres. A smaller sd is rounding. */
const NO_SPREAD = 1e-9;

/** The fit's variance over the sum of the fit's and the hand's. Null where neither moves the wink. */
export function fitShareOf({ hand, fit }: Envelope, measure: "range" | "rest"): number | null {
  const total = hand[measure].sd ** 2 + fit[measure].sd ** 2;
  return total > NO_SPREAD ** 2 ? fit[measure].sd ** 2 / total : null;
}
