/** The hand's scatters, from tallies, stops and series together: Levenberg–Marquardt on their deviances and the prior. */
import { sum } from "d3";
import { CholeskyDecomposition, inverse, Matrix } from "ml-matrix";
import { HAND_NAMES, HAND_SPECS, type Constants } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { chiSquareTail, Z_95 } from "../inference/distributions.ts";
import { leastSquares, type LeastSquaresFit } from "../inference/least-squares.ts";
import { DETERMINED_BELOW, type Interval } from "../inference/problem.ts";
import { clamp, multiply, sandwich } from "../inference/vectors.ts";
import type { Row } from "../sheet/row.ts";
import { PRIOR_BELIEF, PRIOR_SD, type Belief } from "./belief.ts";
import { seriesOf, seriesTerms, straysIn } from "./series.ts";
import { type LogHand, gradientOf, type Term } from "./term.ts";
import { lacksSides, spotsOf, stopTerms } from "./stops.ts";
import {
  chanceOfAttempt,
  dispersionOf,
  poolsOf,
  tallyTerm,
  type ChanceSurface,
  type Pool,
} from "./tallies.ts";

/** Each setting costs over a thousand simulated shots. */
const MOST_SETTINGS = 100;
/** The share of sound sheets on which each test raises a false alarm. */
const ALARM = 0.01;

export interface HandEvidence {
  readonly terms: readonly Term[];
  readonly pools: readonly (Pool & { readonly surface: ChanceSurface })[];
  /** The factor on the tallies' variance, where those of one setting disagree. */
  readonly dispersion: number;
  /** Shots that lie far from the rest of their series. */
  readonly strays: readonly Row[];
  /** Stops whose `sideways` seems to have no sign. */
  readonly unsided: readonly Row[];
}

/** This is the slow part, in which the shots are simulated. */
export function handEvidenceOf(
  rows: readonly Row[],
  constants: Constants,
  onProgress?: (share: number) => void,
): HandEvidence {
  const [tallied, spots] = [poolsOf(rows), spotsOf(rows).filter((spot) => spot.rows.length > 1)];
  const settings = tallied.length + spots.length;
  if (settings > MOST_SETTINGS) {
    throw new InputError(
      `The tallies and stops have ${settings} different distances and styles, and the limit is ${MOST_SETTINGS}. Round their distances and elevations, or fit fewer at once.`,
    );
  }
  let done = 0;
  const reported = <T>(simulate: () => T): T => {
    onProgress?.(done++ / settings);
    return simulate();
  };
  const pools = tallied.map((pool) => ({
    ...pool,
    surface: reported(() => chanceOfAttempt(constants, pool.attempt)),
  }));
  const dispersion = dispersionOf(pools, ALARM);
  const series = seriesOf(constants, rows);
  const terms = [
    ...pools.map((pool) => tallyTerm(pool, pool.surface, dispersion)),
    ...spots.flatMap((spot) => reported(() => stopTerms(constants, spot))),
    ...seriesTerms(series),
  ];
  return {
    terms,
    pools,
    dispersion,
    strays: straysIn(series),
    unsided: spots.flatMap(({ rows }) => (lacksSides(rows) ? rows : [])),
  };
}

export interface HandSolution extends Belief {
  readonly converged: boolean;
  /** For each term. */
  readonly residuals: readonly number[];
  readonly gradients: readonly (readonly number[])[];
  readonly chiSquare: number;
  readonly degrees: number;
  /** The factor on every term's error, where no one hand fits them all. Otherwise 1. */
  readonly widening: number;
  /** Where the cost has risen by 3.84, with the other scatters refitted. Tallies make it lopsided. */
  intervalOf(part: number): Interval;
}

export const HAND_BOUNDS = HAND_NAMES.map((name) => {
  const { bounds, value } = HAND_SPECS[name];
  return [Math.log(bounds[0] / value), Math.log(bounds[1] / value)] as const;
});

/** A scatter that is not fitted, in a `LogHand`'s terms. */
export interface Held {
  readonly value: number;
  readonly sd: number;
}

/** An sd so small that no rows can move the value. */
const PINNED = 1e-4;

/** `held` has a place for each scatter. The errors of those that are held are carried into the rest. */
export function solveHand(terms: readonly Term[], held: readonly (Held | null)[] = []): HandSolution {
  const priorWith = (sdOf: (each: Held) => number): Belief => ({
    hand: PRIOR_BELIEF.hand.map((centre, at) => held[at]?.value ?? centre),
    covariance: PRIOR_BELIEF.covariance.map((line, at) =>
      line.map((entry, column) =>
        !held[at] && !held[column] ? entry : at === column ? sdOf(held[at]!) ** 2 : 0,
      ),
    ),
  });
  // The test allows for the errors of what is held.
  const plain = solveWidened(
    terms,
    priorWith(({ sd }) => Math.max(sd, PINNED)),
    1,
  );
  const { chiSquare } = plain;
  // A fraction of a degree of freedom is no test.
  const degrees = Math.max(plain.degrees, 1);
  const widening = chiSquareTail(chiSquare, degrees) < ALARM ? Math.sqrt(chiSquare / degrees) : 1;
  if (widening === 1 && !held.some((each) => each?.sd)) return plain;
  const pinned = solveWidened(
    terms,
    priorWith(() => PINNED),
    widening,
  );
  const follows = (at: number, source: number): number =>
    (pinned.covariance[at]![source]! / PINNED ** 2) * (held[source]?.sd ?? 0);
  const covariance = pinned.covariance.map((line, at) =>
    line.map(
      (entry, column) => entry + sum(line, (_, source) => follows(at, source) * follows(column, source)),
    ),
  );
  const intervalOf = (part: number): Interval => {
    const [best, carried] = [pinned.hand[part]!, covariance[part]![part]! - pinned.covariance[part]![part]!];
    const [low, high] = pinned
      .intervalOf(part)
      .map((end) => Math.sqrt((end - best) ** 2 + Z_95 ** 2 * carried));
    return [best - low!, best + high!];
  };
  return { ...pinned, covariance, chiSquare, degrees: plain.degrees, intervalOf };
}

const SECANTS = 4;

function solveWidened(terms: readonly Term[], prior: Belief, widening: number): HandSolution {
  const whitening = inverse(
    new CholeskyDecomposition(prior.covariance.map((line) => [...line])).lowerTriangularMatrix,
  ).to2DArray();
  const residualsAt = (hand: LogHand): number[] => [
    ...terms.map((term) => term.residual(hand) / widening),
    ...multiply(
      whitening,
      hand.map((each, at) => each - prior.hand[at]!),
    ),
  ];
  const gradientsAt = (hand: LogHand): number[][] =>
    terms.map((term) => gradientOf((each) => term.residual(each) / widening, hand));
  const minimise = (start: LogHand, pinned = -1): LeastSquaresFit =>
    leastSquares({
      residuals: residualsAt,
      differenceStep: 1e-5,
      scale: [1, 1, 1],
      start,
      lower: HAND_BOUNDS.map(([low], at) => (at === pinned ? start[at]! : low)),
      upper: HAND_BOUNDS.map(([, high], at) => (at === pinned ? start[at]! : high)),
      tolerance: pinned < 0 ? 0.005 : 0.1,
      maxIterations: 200,
    });
  const fit = minimise(prior.hand);
  /** The root of the rise in cost is nearly in proportion to the step, so a few secants find the end. */
  const endOf = (part: number, sign: number): number => {
    const best = fit.parameters[part]!;
    let [step, start] = [sign * Z_95 * Math.sqrt(covariance[part]![part]!), fit.parameters];
    for (let round = 0; round < SECANTS; round++) {
      const there = minimise(start.with(part, clamp(best + step, ...HAND_BOUNDS[part]!)), part);
      const factor = Z_95 / Math.sqrt(Math.max(there.chiSquare - fit.chiSquare, 1));
      [step, start] = [step * factor, there.parameters];
      if (Math.abs(factor - 1) < 0.03) break;
    }
    return clamp(best + step, ...HAND_BOUNDS[part]!);
  };
  const [hand, covariance] = [fit.parameters, fit.covariance ?? prior.covariance];
  const gradients = gradientsAt(hand);
  const residuals = terms.map((term) => term.residual(hand));
  return {
    hand,
    covariance,
    converged: fit.converged,
    residuals,
    gradients,
    chiSquare: sum(residuals, (residual) => residual ** 2),
    degrees: terms.length - sum(gradients, (gradient) => sandwich(gradient, covariance)),
    widening,
    intervalOf: (part) => [endOf(part, -1), endOf(part, 1)],
  };
}

/**
 * Whether stops and series give one scatter an sd under half its prior's, with the others as unsure as theirs. Tallies
 * have no say: they fix only a blend of the three.
 */
export function determines(terms: readonly Term[], { gradients }: HandSolution, part: number): boolean {
  const direct = gradients.filter((_, at) => terms[at]!.source !== "tally");
  if (!terms.some(({ source, measures }) => source !== "tally" && measures.includes(part))) return false;
  const slopes = new Matrix(direct.map((gradient) => [...gradient]));
  const priors = Matrix.diag(HAND_NAMES.map((_, at) => (at === part ? 1e-9 : 1 / PRIOR_SD ** 2)));
  const variance = inverse(slopes.transpose().mmul(slopes).add(priors)).get(part, part);
  return Math.sqrt(variance) < DETERMINED_BELOW * PRIOR_SD;
}
