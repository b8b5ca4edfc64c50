/** Puts the hand's predictions of tallies, stops and series in the terms that a verdict needs. */
import { group, groups, sum } from "d3";
import { countOf } from "../../engine/words.ts";
import {
  chanceFor,
  predictCount,
  predictSpreads,
  scoreOfRank,
  type PredictedCount,
  type PredictedSpread,
} from "../hand/predict.ts";
import { poolsOf, type Pool } from "../hand/tallies.ts";
import { Z_95 } from "../inference/distributions.ts";
import { attemptOf, obstacleTo } from "../kinds/tally.ts";
import { constantsOf, type Profile } from "../profile/profile.ts";
import type { Row } from "../sheet/row.ts";
import type { Scored, Topic } from "./verdict.ts";

export function predictHand(rows: readonly Row[], profile: Profile): Scored[] {
  const constants = constantsOf(profile);
  const tallies = rows.filter(
    (row) => row.kind === "tally" && obstacleTo(constants, attemptOf(row)) === null,
  );
  return [
    ...groups(poolsOf(tallies), ({ attempt }) => attempt.target).flatMap(([, pools]) =>
      scoreTallies(pools, profile),
    ),
    ...scoreSpreads(predictSpreads(profile, rows)),
  ];
}

/** In arcsin √share, a count's error does not depend on its chance. The eighths are Anscombe's, for small counts. */
function angleOf(count: number, tries: number): number {
  return Math.asin(Math.sqrt((count + 3 / 8) / (tries + 3 / 4)));
}

/** A tally holds once it rules out this shift in that angle, which near even chances is 25 points. */
const TALLY_TOLERANCE = 0.25;

/** Each row is predicted, but the tallies of one distance are judged as their sum, since a few tries are far from normal. */
function scoreTallies(pools: readonly Pool[], profile: Profile): Scored[] {
  const known = new Map<string, PredictedCount>();
  const countFor = (row: Row): PredictedCount => {
    const key = JSON.stringify([attemptOf(row), row.attempts]);
    if (!known.has(key)) known.set(key, predictCount(profile, attemptOf(row), row.attempts!));
    return known.get(key)!;
  };
  const expectedOf = ({ rows }: Pool): number => sum(rows, (row) => countFor(row).expected);
  const [made, tries] = [sum(pools, ({ successes }) => successes), sum(pools, ({ attempts }) => attempts)];
  const topic: Topic = {
    title: `tallies of ${pools[0]!.attempt.target}s`,
    restsOn: `the hand's steadiness${pools[0]!.attempt.target === "squop" ? " or the engine's squops" : ""}`,
    isPositive: false,
    tolerance: TALLY_TOLERANCE,
    fewestRows: 1,
    sayShift: () =>
      `at ${made} in ${countOf(tries, "try", "tries")}, against about ${Math.round(sum(pools, expectedOf))} predicted`,
  };
  return pools.flatMap((pool) => {
    const { rows, attempts, successes } = pool;
    const [low, high] = countFor(rows[0]!).interval95.map((chance) => Math.asin(Math.sqrt(chance)));
    const ofSimulation = 1 / (4 * chanceFor(profile, pool.attempt).worth);
    const errors = {
      error: angleOf(successes, attempts) - angleOf(expectedOf(pool), attempts),
      sd: Math.sqrt(1 / (4 * attempts + 2) + ofSimulation),
      degrees: Infinity,
      size: 1,
      shared: [Math.sqrt(Math.max(((high! - low!) / (2 * Z_95)) ** 2 - ofSimulation, 0))],
    };
    return rows.map((row, index): Scored => {
      const { expected, counts95, distribution } = countFor(row);
      const measured = row.successes!;
      const score = scoreOfRank(sum(distribution.slice(0, measured)) + distribution[measured]! / 2);
      return {
        row,
        topic,
        prediction: {
          quantity: "successes",
          measured,
          predicted: expected,
          interval95: [...counts95],
          score,
        },
        errors: index === 0 ? errors : null,
      };
    });
  });
}

const SPREADS: Readonly<Record<string, readonly [title: string, restsOn: string]>> = {
  rest: ["stops along the line", "the force scatter or the bounce"],
  sideways: ["stops across the line", "the aim scatter"],
  speed: ["speeds within a series", "the force scatter"],
  elevation: ["elevations within a series", "the angle scatter"],
};

/** The mean and the sd of the size of a standard normal. */
const HALF_NORMAL = { mean: Math.sqrt(2 / Math.PI), sd: Math.sqrt(1 - 2 / Math.PI) };
/** A scatter is learnt slowly, so it holds once its double is ruled out. */
const SCATTER_TOLERANCE = Math.LN2;

/** The hand predicts how far these lie from their fellows, so what is judged is the size of each error and not its sign. */
function scoreSpreads(spreads: readonly PredictedSpread[]): Scored[] {
  return [...group(spreads, ({ quantity }) => quantity)].flatMap(([quantity, members]) => {
    const [title, restsOn] = SPREADS[quantity]!;
    const topic: Topic = {
      title,
      restsOn,
      isPositive: true,
      isOfScatter: true,
      tolerance: SCATTER_TOLERANCE,
      sayShift: (shift) => `about ${(1 + shift).toFixed(1)} times as scattered as predicted`,
    };
    return members.map((spread): Scored => {
      const { row, measured, predicted, interval95, rank, spreadSd, fellows } = spread;
      const score = scoreOfRank(rank);
      // Each is placed by the centre of the others, which costs the group one degree of freedom.
      return {
        row,
        topic,
        prediction: { quantity, measured, predicted, interval95: [...interval95], score },
        errors: {
          error: Math.abs(score) - HALF_NORMAL.mean,
          sd: HALF_NORMAL.sd * Math.sqrt(fellows / Math.max(fellows - 1, 1)),
          degrees: Infinity,
          size: HALF_NORMAL.mean,
          shared: [HALF_NORMAL.mean * spreadSd],
        },
      };
    });
  });
}
