/**
 * Finds the rows that the rest cannot account for. A blunder drags the fit towards itself and inflates the scatter,
 * and two can hide each other, so suspects are first picked against medians. Each is then tried against a fit to the
 * other rows alone, and those that pass go back in until no more do.
 */
import { chiSquareTail, normalTail, scaledChiSquareTail } from "./distributions.ts";
import { agreementOf } from "./goodness-of-fit.ts";
import { posteriorOf, residualAfter, type Posterior } from "./normal-equations.ts";
import {
  effectEquation,
  varianceOf,
  type Block,
  type DataRow,
  type Linearised,
  type Noise,
} from "./problem.ts";
import { ScatterLikelihood, type ScatterCase } from "./scatter.ts";
import { estimateNoise, solve, type Solution } from "./solve.ts";
import { suspectsOf } from "./suspects.ts";
import { sandwich } from "./vectors.ts";

export interface Screening<Row extends DataRow = DataRow> {
  /** Places among the rows. */
  readonly outliers: readonly number[];
  /** The fit without them. */
  readonly clean: Solution<Row>;
}

/** The share of clean problems in which some row may be named. */
const FALSE_ALARMS = 0.01;
/** A miscount must explain a row this many times better than the scatter does, for each row that could be miscounted. */
const MISCOUNT_ODDS = 7;
/** Spares the costly tests an effect whose chance, at the likeliest scatter, is this many times the threshold. */
const WORTH_A_LOOK = 3;
/** Gross blunders can bend the first fit enough to hide smaller ones. */
const MOST_PASSES = 3;

/** A row's random effect is one test, and the rest of the row is another. */
export function testsIn({ blocks }: Linearised): number {
  return blocks.reduce(
    (sum, { equations }) => sum + new Set(equations.map(({ condition }) => condition)).size,
    0,
  );
}

/** Where these rows are screened as one part of many, `tests` is the count for them all. */
export function screenRows<Row extends DataRow>(
  solution: Solution<Row>,
  tests = testsIn(solution),
): Screening<Row> {
  let screening: Screening<Row> = { outliers: [], clean: solution };
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const suspects = new Set([...screening.outliers, ...suspectsOf(screening.clean, tests)]);
    const tried = needsRefit(screening, suspects)
      ? solve(without(screening.clean, [...suspects]))
      : screening.clean;
    const base = Number.isFinite(tried.cost) ? tried : screening.clean;
    const outliers = confirm(base, [...suspects], tests).sort((a, b) => a - b);
    if (outliers.join() === screening.outliers.join()) break;
    if (outliers.length === 0) return { outliers, clean: solution };
    const clean = solve(without(base, outliers));
    if (!Number.isFinite(clean.cost)) break;
    screening = { outliers, clean };
  }
  return screening;
}

/** Widened errors hint at a blunder so gross that the fit it pulled away is no guide to where the others would go. */
function needsRefit({ clean, outliers }: Screening, suspects: ReadonlySet<number>): boolean {
  return suspects.size > outliers.length && clean.noise.widening.some((factor) => factor > 1);
}

function without<Row extends DataRow>(fit: Linearised<Row>, rows: readonly number[]): Linearised<Row> {
  const weights = fit.weights.map(() => 1);
  for (const index of rows) weights[index] = 0;
  return { ...fit, weights };
}

function confirm(fit: Linearised, suspects: number[], tests: number): number[] {
  if (suspects.length === 0) return suspects;
  const threshold = FALSE_ALARMS / tests;
  const others = without(fit, suspects);
  const rest = { ...others, noise: estimateNoise(others) };
  const posterior = posteriorOf(rest);
  const scaleDegrees = agreementOf(rest).map(({ degrees }, group) =>
    rest.noise.widening[group]! > 1 ? degrees : Infinity,
  );
  const counted = fit.blocks.filter(({ row }) => row.counted !== null).length;
  let cases: ScatterCase[] | undefined;
  const confirmed = suspects.filter((index) => {
    const block = fit.blocks[index]!;
    const { chiSquare, degrees } = distanceFromFit(block, rest.noise, posterior, "rest");
    if (scaledChiSquareTail(chiSquare, degrees, scaleDegrees[block.row.group]!) < threshold) return true;
    const ofEffect = distanceFromFit(block, rest.noise, posterior, "effect").chiSquare;
    if (chiSquareTail(ofEffect, 1) >= WORTH_A_LOOK * threshold) return false;
    cases ??= new ScatterLikelihood(rest).cases();
    return effectChance(block, cases) < threshold || miscountOdds(block, cases) > MISCOUNT_ODDS * counted;
  });
  return confirmed.length === suspects.length ? confirmed : confirm(rest, confirmed, tests);
}

/** How far a row that was left out of a fit lies from it: its random effect, or the rest of its equations. */
export function distanceFromFit(
  { equations }: Block,
  noise: Noise,
  { shift, covariance }: Posterior,
  part: "effect" | "rest",
): { chiSquare: number; degrees: number } {
  const chosen = equations.filter(({ condition }) => (condition === null) === (part === "rest"));
  const chiSquare = chosen.reduce(
    (sum, each) =>
      sum + residualAfter(each, shift) ** 2 / (varianceOf(each, noise) + sandwich(each.slopes, covariance)),
    0,
  );
  return { chiSquare, degrees: chosen.length };
}

/** Averaged over the scatter, which a handful of rows leave unsure. */
function effectChance(block: Block, cases: readonly ScatterCase[]): number {
  return cases.reduce(
    (sum, { probability, noise, posterior }) =>
      sum +
      probability * 2 * normalTail(Math.sqrt(distanceFromFit(block, noise, posterior, "effect").chiSquare)),
    0,
  );
}

/**
 * How much likelier a row's effect is if its count is out by one step than if it is sound. A handful of rows cannot
 * rule out a wide scatter, but that would seldom stray by just one step, so this sees what a tail chance misses.
 */
function miscountOdds(block: Block, cases: readonly ScatterCase[]): number {
  const { counted, readings } = block.row;
  const effect = effectEquation(block);
  if (effect === undefined || counted === null) return 0;
  const step = (counted.step * effect.mix[counted.reading]!) / readings[counted.reading]!.sd;
  const densityAt = (slip: number): number =>
    cases.reduce((sum, { probability, noise, posterior: { shift, covariance } }) => {
      const variance = varianceOf(effect, noise) + sandwich(effect.slopes, covariance);
      const square = (residualAfter(effect, shift) - slip) ** 2 / variance;
      return sum + (probability * Math.exp(-square / 2)) / Math.sqrt(variance);
    }, 0);
  return (densityAt(step) + densityAt(-step)) / 2 / densityAt(0);
}
