/**
 * Finds the rows that the rest cannot account for. A blunder drags the fit towards itself and inflates the scatter,
 * and two can hide each other, so suspects are first picked against medians. Each is then tried against a fit to the
 * other rows alone, and those that pass go back in until no more do.
 */
import { agreementOf, estimateNoise } from "../fit/linear/noise.ts";
import {
  mapKinds,
  posteriorOf,
  residualAfter,
  varianceOf,
  type Linearised,
  type Noise,
  type Posterior,
} from "../fit/linear/normal-equations.ts";
import { normalOf } from "../fit/linear/sums.ts";
import { ScatterLikelihood, type ScatterCase } from "../fit/linear/scatter.ts";
import type { Scatter } from "../fit/parameters.ts";
import type { Block } from "../fit/rows/linearise.ts";
import { solve, type Problem, type Solution } from "../fit/solve.ts";
import { chiSquareTail, normalTail, scaledChiSquareTail } from "../inference/distributions.ts";
import { sandwich } from "../inference/vectors.ts";
import { suspectsOf } from "./suspects.ts";

export interface Screening {
  /** Places among the entries. */
  readonly outliers: readonly number[];
  /** The fit without them. */
  readonly clean: Solution;
}

/** The share of clean sheets on which some row may be named. */
const FALSE_ALARMS = 0.01;
/** A miscount must explain a shot this many times better than a wobble of the hand, for each shot that could be miscounted. */
const MISCOUNT_ODDS = 7;
/** Spares the costly tests an offset whose chance, at the likeliest scatter, is this many times the threshold. */
const WORTH_A_LOOK = 3;
/** Gross blunders can bend the first fit enough to hide smaller ones. */
const MOST_PASSES = 3;

export function screenRows(problem: Problem, solution: Solution): Screening {
  // A shot's offset is one test, and the rest of a row is another.
  const tests = solution.blocks.reduce(
    (sum, { equations }) => sum + new Set(equations.map(({ tilt }) => tilt)).size,
    0,
  );
  let screening: Screening = { outliers: [], clean: solution };
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const suspects = new Set([...screening.outliers, ...suspectsOf(problem, screening.clean, tests)]);
    const tried = needsRefit(screening, suspects)
      ? solve(problem, without(screening.clean, [...suspects]))
      : screening.clean;
    const base = Number.isFinite(tried.cost) ? tried : screening.clean;
    const outliers = confirm(base, problem.scatters, [...suspects], tests).sort((a, b) => a - b);
    if (outliers.join() === screening.outliers.join()) break;
    if (outliers.length === 0) return { outliers, clean: solution };
    const clean = solve(problem, without(base, outliers));
    if (!Number.isFinite(clean.cost)) break;
    screening = { outliers, clean };
  }
  return screening;
}

/** Widened errors hint at a blunder so gross that the fit it pulled away is no guide to where the others would go. */
function needsRefit({ clean, outliers }: Screening, suspects: ReadonlySet<number>): boolean {
  return suspects.size > outliers.length && Object.values(clean.noise.widening).some((factor) => factor > 1);
}

function without(fit: Linearised, rows: readonly number[]): Linearised {
  const weights = fit.weights.map(() => 1);
  for (const index of rows) weights[index] = 0;
  return { ...fit, weights };
}

function confirm(fit: Linearised, scatters: readonly Scatter[], suspects: number[], tests: number): number[] {
  if (suspects.length === 0) return suspects;
  const threshold = FALSE_ALARMS / tests;
  const others = without(fit, suspects);
  const rest = { ...others, noise: estimateNoise(others, scatters) };
  const posterior = posteriorOf(normalOf(rest), rest);
  const agreement = agreementOf(rest);
  const scaleDegrees = mapKinds((kind) =>
    rest.noise.widening[kind] > 1 ? agreement[kind].degrees : Infinity,
  );
  const counted = fit.blocks.filter(({ entry }) => entry.row.measured.rotation !== undefined).length;
  let cases: ScatterCase[] | undefined;
  const confirmed = suspects.filter((index) => {
    const block = fit.blocks[index]!;
    const { chiSquare, degrees } = surpriseOf(block, rest.noise, posterior, false);
    if (scaledChiSquareTail(chiSquare, degrees, scaleDegrees[block.kind]) < threshold) return true;
    const stray = surpriseOf(block, rest.noise, posterior, true).chiSquare;
    if (chiSquareTail(stray, 1) >= WORTH_A_LOOK * threshold) return false;
    cases ??= new ScatterLikelihood(rest, scatters).cases();
    return offsetChance(block, cases) < threshold || miscountOdds(block, cases) > MISCOUNT_ODDS * counted;
  });
  return confirmed.length === suspects.length ? confirmed : confirm(rest, scatters, confirmed, tests);
}

/** How far a row that was left out of a fit lies from it: its offset, or else its other equations. */
export function surpriseOf(
  { entry, equations }: Block,
  noise: Noise,
  { shift, covariance }: Posterior,
  ofOffset: boolean,
): { chiSquare: number; degrees: number } {
  const chosen = equations.filter(({ tilt }) => (tilt !== null) === ofOffset);
  const chiSquare = chosen.reduce(
    (sum, each) =>
      sum +
      residualAfter(each, shift) ** 2 /
        (varianceOf(each, entry.row.kind, noise) + sandwich(each.slopes, covariance)),
    0,
  );
  return { chiSquare, degrees: chosen.length };
}

/** Averaged over the scatter, which a handful of shots leave unsure. */
function offsetChance(block: Block, cases: readonly ScatterCase[]): number {
  return cases.reduce(
    (sum, { probability, noise, posterior }) =>
      sum + probability * 2 * normalTail(Math.sqrt(surpriseOf(block, noise, posterior, true).chiSquare)),
    0,
  );
}

/**
 * How much likelier a shot's offset is if its rotation is out by a half turn than if it is sound. A handful of shots
 * cannot rule out a wild hand, but a wild hand would seldom stray by just a half turn, so this sees what a tail chance misses.
 */
function miscountOdds({ entry, equations }: Block, cases: readonly ScatterCase[]): number {
  const offset = equations.find(({ tilt }) => tilt !== null);
  const place = entry.quantities.indexOf("rotation");
  if (offset === undefined || place < 0) return 0;
  const halfTurn = (Math.PI * offset.mix[place]!) / entry.readings[place]!.sd;
  const densityAt = (slip: number): number =>
    cases.reduce((sum, { probability, noise, posterior: { shift, covariance } }) => {
      const variance = varianceOf(offset, "shot", noise) + sandwich(offset.slopes, covariance);
      const square = (residualAfter(offset, shift) - slip) ** 2 / variance;
      return sum + (probability * Math.exp(-square / 2)) / Math.sqrt(variance);
    }, 0);
  return (densityAt(halfTurn) + densityAt(-halfTurn)) / 2 / densityAt(0);
}
