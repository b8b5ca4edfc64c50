/** Where one shot will land and stop: by the hand alone, by the fit's uncertainty alone, and by both. */
import { mean, sum, variance } from "d3";
import type { Constants } from "../../engine/constants.ts";
import type { Hand } from "../../engine/hand.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { profileFor } from "../profile/offsets.ts";
import { constantsOf, type Profile } from "../profile/profile.ts";
import { constantSamplerOf } from "./constant-sampler.ts";
import { checkForce, type Shot } from "./shot.ts";
import { restDistanceOf, spreadOf, type Spread } from "./spread.ts";
import { doublings, tallyOf, topUp, type Simulation } from "./simulation.ts";
import type { Experiment, Trial } from "./trial.ts";

/** Who plays, on what mat, and how many shots stand behind each answer. */
export interface Sampling {
  readonly profile: Profile;
  readonly hand: Hand;
  /** One that the profile names. */
  readonly squidger?: string | null | undefined;
  readonly seed: number;
  readonly samples: number;
}

/** The question as a result repeats it: its profile holds the offsets of this squidger and size as its own. */
export function withChosenOffsets<Question extends Sampling>(question: Question, wink: WinkSize): Question {
  return { ...question, profile: profileFor(question.profile, { squidger: question.squidger, wink }) };
}

/** Whether measurements stand behind the speed that a force gives. */
export function knowsForces({ returnPerStiffness, constants }: Profile): boolean {
  const sources = returnPerStiffness
    ? [returnPerStiffness]
    : [constants.energyReturn, constants.feltStiffness];
  return sources.every(({ provenance }) => provenance !== "reconstructed");
}

/** Until forces are measured, a player can only find a target by feel. A shot with no target is stated in newtons. */
export function isUsuallyByFeel(profile: Profile, { target }: Shot): boolean {
  return target !== null && !knowsForces(profile);
}

/** For one shot, and for each point of a curve. */
export const USUAL_SAMPLES = { shot: 1000, point: 150 } as const;

export interface EnvelopeQuestion extends Sampling {
  readonly shot: Shot;
  /** Leaves out the uncertainty in what a newton does, which a player who goes by feel never meets. See `isUsuallyByFeel`. */
  readonly byFeel?: boolean | undefined;
}

export interface Envelope {
  readonly question: EnvelopeQuestion;
  /** The player's hand, on the constants as fitted. */
  readonly hand: Spread;
  /** A machine's identical strokes, each on a fresh draw of the constants. */
  readonly fit: Spread;
  readonly both: Spread;
  /** The variance that the fit causes, over the sum of that and the hand's. Null where neither moves the wink. */
  readonly fitShare: Readonly<Record<"range" | "rest", number | null>>;
}

const FIRST_PICTURE = 8;
/** A share of the spread needs no more than this, and the rest of the time goes to the hand. */
const MOST_DRAWS = 1000;

export function envelopeSimulation(asked: EnvelopeQuestion): Simulation<Envelope> {
  const { shot, samples, byFeel = isUsuallyByFeel(asked.profile, shot) } = asked;
  const question = withChosenOffsets({ ...asked, byFeel }, shot.size);
  const { profile } = question;
  const constants = constantsOf(profile);
  checkForce(constants, shot.size, shot.force);
  const byHand = handExperiment(constants, shot, question);
  const withDraws = { ...byHand, sampler: constantSamplerOf(profile), byFeel };
  return {
    shots: samples + 2 * Math.min(samples, MOST_DRAWS),
    *rounds() {
      const tallies = [byHand, { ...withDraws, hand: null }, withDraws].map(tallyOf);
      const spread = (index: number): Spread => spreadOf(tallies[index]!.trials, shot.target);
      const share = (measure: (trial: Trial) => number): number | null =>
        fitShareOf(tallies.map(({ trials }) => trials.map(measure)));
      const result = (): Envelope => ({
        question,
        hand: spread(0),
        fit: spread(1),
        both: spread(2),
        fitShare: { range: share(({ range }) => range), rest: share(restDistanceOf) },
      });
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

/**
 * Landings are chaotic, so the least change in a constant moves a machine's shot, as the least slip of a hand
 * would. That part is luck, and no measurement removes it. The machine's nth shot and the hand's nth are played
 * on the same draw, and their luck differs, so their covariance is the variance that the draws really cause.
 */
function fitShareOf([hand, fit, both]: readonly (readonly number[])[]): number | null {
  const [fitMean, bothMean] = [mean(fit!)!, mean(both!)!];
  const products = sum(fit!, (value, draw) => (value - fitMean) * (both![draw]! - bothMean));
  const caused = products / Math.max(1, fit!.length - 1);
  const [ofFit, ofHand] = [caused, variance(hand!) ?? 0].map((each) =>
    each > NO_SPREAD ** 2 ? each : 0,
  ) as [number, number];
  return ofFit + ofHand > 0 ? ofFit / (ofFit + ofHand) : null;
}
