/** The chance of a pot or a squop as a smooth function of the hand, and the binomial likelihood of tallies. */
import { groups, range, sum } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import type { AimedShot } from "../envelope/shot.ts";
import { chiSquareTail } from "../inference/distributions.ts";
import { clamp } from "../inference/vectors.ts";
import { aimOf, attemptOf, obstacleTo, practisedAim, type Attempt } from "../kinds/tally.ts";
import type { Row } from "../sheet/row.ts";
import { playSlips } from "./slips.ts";
import { remembered, settingOf, keyOf } from "./settings.ts";
import { type LogHand, AIM, ANGLE, FORCE, type Term } from "./term.ts";

/** One shot's chance, for any hand. */
export interface ChanceSurface {
  at(hand: LogHand): number;
  /** Its own error is that of a count of this many real tries. */
  readonly worth: number;
}

const SHOTS = 1200;
/** Their sampling error, in tries. Measured by workbench/dev/checks/hand.ts. */
const WORTH_OF_SHOTS = 500;
/** Metres. Set from how far the chances of squops differ between plausible mats. */
const SQUOP_REACH = 0.18;
const LEAST_WORTH = 2;

/**
 * Whether a squop stays on hangs on the attitude at which it lands and on how it then slides. Both are less sure the
 * longer and the flatter it is, and a real player adjusts to them as the engine does not.
 */
function worthOf({ target: { kind, distance }, angle }: AimedShot): number {
  const ofLanding = kind === "pot" ? 0 : (distance / SQUOP_REACH / Math.tan(angle) ** 2) ** 2;
  return Math.max(1 / (1 / WORTH_OF_SHOTS + ofLanding), LEAST_WORTH);
}

/**
 * Shots are best spent on the slips that can still succeed, and those shrink with distance. At `distance` they are
 * about the size of the prior's hand.
 */
const MIXTURE = { scales: [0.35, 0.6, 1, 1.6, 2.6], distance: 0.2, power: 0.6 };
/** So few shots cannot show that anything is impossible, or certain. */
const LEAST_CHANCE = 0.5 / SHOTS;

export function chanceOfShot(constants: Constants, shot: AimedShot): ChanceSurface {
  return remembered(constants, shot, () => {
    const size = (MIXTURE.distance / shot.target.distance) ** MIXTURE.power;
    const slips = playSlips(
      constants,
      shot,
      MIXTURE.scales.map((scale) => scale * size),
      SHOTS,
    );
    const isMade = slips.trials.map(({ ending }) => Number(ending === "made"));
    const chanceAt = (hand: LogHand): number => {
      let [all, made, allSquared, madeSquared] = [0, 0, Number.MIN_VALUE, 0];
      slips.weights(hand).forEach((weight, at) => {
        all += weight;
        made += weight * isMade[at]!;
        allSquared += weight ** 2;
        madeSquared += weight ** 2 * isMade[at]!;
      });
      // The weights should add up to 1. What they lack is shared out like the heaviest shots: a control variate.
      const chance = clamp(made + ((1 - all) * madeSquared) / allSquared, 0, 1);
      return LEAST_CHANCE + (1 - 2 * LEAST_CHANCE) * chance;
    };
    return { at: chanceAt, worth: worthOf(shot) };
  });
}

/** Throws if it cannot be played. */
export function chanceOfAttempt(constants: Constants, attempt: Attempt): ChanceSurface {
  const obstacle = obstacleTo(constants, attempt);
  if (obstacle !== null) throw new InputError(obstacle);
  const rounded = settingOf(attempt);
  const setting = aimOf(constants, rounded).obstacle === null ? rounded : attempt;
  const surface = remembered(constants, [keyOf(setting)], () =>
    chanceOfShot(constants, practisedAim(constants, setting).shot!),
  );
  // A miss is in proportion to the distance, so a little further is as a little shakier.
  const further = Math.log(attempt.distance / setting.distance);
  return { ...surface, at: (hand) => surface.at(hand.map((each) => each + further)) };
}

/** The tallies of one setting, added up. */
export interface Pool {
  readonly attempt: Attempt;
  readonly rows: readonly Row[];
  readonly attempts: number;
  readonly successes: number;
}

export function poolsOf(rows: readonly Row[]): Pool[] {
  const tallies = rows.filter(({ kind }) => kind === "tally");
  return groups(tallies, (row) => keyOf(settingOf(attemptOf(row)))).map(([, alike]) => {
    const attempts = sum(alike, (row) => row.attempts);
    const first = attemptOf(alike[0]!);
    const beyond = sum(alike, (row) => row.attempts! * (attemptOf(row).distance - first.distance)) / attempts;
    const attempt = { ...first, distance: first.distance + beyond };
    return { attempt, rows: alike, attempts, successes: sum(alike, (row) => row.successes) };
  });
}

/**
 * By what factor the tallies of one setting vary more than chance allows, as they do when a player has good days and
 * bad. It is 1 unless Pearson's χ² is beyond `alarm`.
 */
export function dispersionOf(pools: readonly Pool[], alarm: number): number {
  const mixed = pools.filter(({ attempts, successes }) => successes > 0 && successes < attempts);
  const degrees = sum(mixed, ({ rows }) => rows.length - 1);
  const chiSquare = sum(mixed, ({ rows, attempts, successes }) => {
    const share = successes / attempts;
    return sum(
      rows,
      (row) => (row.successes! - row.attempts! * share) ** 2 / (row.attempts! * share * (1 - share)),
    );
  });
  return chiSquareTail(chiSquare, degrees) < alarm ? chiSquare / degrees : 1;
}

/** The residual is the binomial deviance's signed root. */
export function tallyTerm(pool: Pool, surface: ChanceSurface, dispersion: number): Term {
  const share = pool.successes / pool.attempts;
  const tries = 1 / (dispersion / pool.attempts + 1 / surface.worth);
  const surprise = (seen: number, expected: number): number =>
    seen === 0 ? 0 : seen * Math.log(seen / expected);
  return {
    source: "tally",
    rows: pool.rows,
    measures: [FORCE, ANGLE, AIM],
    residual(hand) {
      const chance = surface.at(hand);
      const deviance = 2 * tries * (surprise(share, chance) + surprise(1 - share, 1 - chance));
      return Math.sign(share - chance) * Math.sqrt(Math.max(0, deviance));
    },
  };
}

/** The chance of each count from 0 to `tries`. */
export function binomial(tries: number, chance: number): number[] {
  let logChoices = 0;
  return range(tries + 1).map((count) => {
    if (count > 0) logChoices += Math.log((tries - count + 1) / count);
    return Math.exp(logChoices + count * Math.log(chance) + (tries - count) * Math.log1p(-chance));
  });
}
