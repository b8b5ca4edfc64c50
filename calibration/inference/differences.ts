/** Tests of whether a parameter differs between sets of rows. */
import { group, mean, sum } from "d3";
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { scaledChiSquareTail } from "./distributions.ts";
import { copyNormal, Posterior, type NormalEquations, type Position } from "./normal-equations.ts";
import { varianceOf, type Block, type Noise } from "./problem.ts";
import { addScaled, dot, zeros } from "./vectors.ts";

/** What one row says of one parameter. Alone, it would move it by `score`/`information`. */
export interface RowScore {
  readonly information: number;
  readonly score: number;
  /** Its line of the information, which says how far the other coordinates could stand in for this one. */
  readonly overlap: readonly number[];
  /** The share of its variance that its stated errors make up. */
  readonly stated: number;
}

export function rowScoreOf({ equations }: Block, noise: Noise, slot: number): RowScore {
  const overlap = zeros(equations[0]?.slopes.length ?? 0);
  let [score, stated] = [0, 0];
  for (const equation of equations) {
    const variance = varianceOf(equation, noise);
    const weighted = equation.slopes[slot]! / variance;
    if (weighted === 0) continue;
    score += weighted * equation.residual;
    stated += (weighted * equation.sd) ** 2;
    addScaled(overlap, equation.slopes, weighted);
  }
  const information = overlap[slot] ?? 0;
  return { information, score, overlap, stated: stated / information };
}

/** The fit that the rows' scores came from. */
export interface Surroundings {
  readonly normal: NormalEquations;
  readonly position: Position;
}

export interface Explained {
  readonly pValue: number;
  /** Of the variance within strata. */
  readonly share: number;
}

/** With fewer rows to spare than this, their spread says nothing. */
const LEAST_SPARE = 3;

/**
 * A weighted analysis of variance: do the rows' levels explain them, beyond what their strata do? Every other
 * coordinate is refitted, so an error that a level's rows share does not pass for an effect. The spread within levels
 * is never taken as less than the stated errors. Null if no stratum holds two levels.
 */
export function varianceExplained(
  rows: readonly RowScore[],
  levels: readonly string[],
  strata: readonly string[],
  fit: Surroundings | null,
): Explained | null {
  const coarse = fitLevels(rows, strata, fit);
  const fine = fitLevels(
    rows,
    levels.map((level, index) => `${strata[index]}\n${level}`),
    fit,
  );
  const [degrees, spare] = [fine.count - coarse.count, rows.length - fine.count];
  if (degrees === 0 || spare < LEAST_SPARE) return null;
  const within = sum(rows, ({ score, information }) => score ** 2 / information) - fine.between;
  const variance = Math.max(within / spare, sum(rows, ({ stated }) => stated) / rows.length);
  const gain = coarse.least - fine.least;
  return {
    pValue: scaledChiSquareTail(gain / variance, degrees, spare),
    share: Math.max(1 - variance / ((gain + variance * spare) / (degrees + spare)), 0),
  };
}

/** Gives each level a value of its own, and eliminates those from the normal equations. */
function fitLevels(
  rows: readonly RowScore[],
  levels: readonly string[],
  fit: Surroundings | null,
): { count: number; between: number; least: number } {
  const sets = group(rows, (_, index) => levels[index]);
  const normal = fit && copyNormal(fit.normal);
  let between = 0;
  for (const members of sets.values()) {
    const [information, score] = [sum(members, (row) => row.information), sum(members, (row) => row.score)];
    between += score ** 2 / information;
    if (normal === null) continue;
    const overlap = zeros(normal.gradient.length);
    for (const row of members) addScaled(overlap, row.overlap, 1);
    addScaled(normal.gradient, overlap, -score / information);
    overlap.forEach(
      (each, slot) => each && addScaled(normal.information[slot]!, overlap, -each / information),
    );
  }
  const pull = normal === null ? [] : new Posterior(normal, fit!.position).pull;
  return { count: sets.size, between, least: -between - dot(pull, pull) };
}

export interface Estimate {
  readonly value: number;
  /** Of its variance, where that was estimated from its own rows. */
  readonly degrees: number;
}

/**
 * Wald's test that estimates are equal within each stratum. `commonDegrees` is for a scale that they all share.
 * Null if no stratum holds two.
 */
export function chanceOfEquality<Each extends Estimate>(
  strata: readonly (readonly Each[])[],
  covarianceOf: (first: Each, second: Each) => number,
  commonDegrees = Infinity,
): number | null {
  const pairs = strata.flatMap(([first, ...rest]) => rest.map((other) => [other, first!] as const));
  if (pairs.length === 0) return null;
  const added = new Map(strata.flatMap((members) => allowances(members, covarianceOf)));
  const widened = (a: Each, b: Each): number => covarianceOf(a, b) + (a === b ? added.get(a)! : 0);
  const covariance = new Matrix(pairs.length, pairs.length);
  pairs.forEach(([a, b], line) =>
    pairs.slice(0, line + 1).forEach(([c, d], column) => {
      const value = widened(a, c) - widened(a, d) - widened(b, c) + widened(b, d);
      covariance.set(line, column, value).set(column, line, value);
    }),
  );
  const gaps = pairs.map(([a, b]) => a.value - b.value);
  const solved = new CholeskyDecomposition(covariance).solve(Matrix.columnVector(gaps));
  return scaledChiSquareTail(dot(gaps, solved.to1DArray()), pairs.length, commonDegrees);
}

const CENTRE_ROUNDS = 10;

/**
 * A variance from a few rows is often too small by luck, so an estimate's distance from the centre is Student's t and
 * not normal. This gives each the variance to add that makes it so, by Wallace's z² = (ν − ½)·ln(1 + t²/ν).
 * Welch's correction does the same for a few groups, but with 40 groups of five it cries wolf six times too often.
 */
function allowances<Each extends Estimate>(
  members: readonly Each[],
  covarianceOf: (first: Each, second: Each) => number,
): [Each, number][] {
  const variances = members.map((each) => {
    const whole = covarianceOf(each, each);
    const shared = mean(members, (other) => (other === each ? null : covarianceOf(each, other))) ?? 0;
    return Math.max(whole - shared, 1e-9 * whole);
  });
  let ratios = members.map(() => 0);
  for (let round = 0; round < CENTRE_ROUNDS; round++) {
    const weights = variances.map((variance, at) => 1 / (variance * (1 + ratios[at]!)));
    const centre = sum(members, ({ value }, at) => weights[at]! * value) / sum(weights);
    ratios = members.map(({ value, degrees }, at) => (value - centre) ** 2 / variances[at]! / degrees);
  }
  return members.map((each, at) => {
    const ratio = ratios[at]!;
    const factor = (ratio > 0 ? ratio / Math.log1p(ratio) : 1) / (1 - 0.5 / each.degrees);
    return [each, variances[at]! * (factor - 1)];
  });
}
