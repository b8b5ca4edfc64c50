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
import { chiSquareTail, normalTail, scaledChiSquareTail } from "../least-squares/distributions.ts";
import { sandwich } from "../least-squares/vectors.ts";
import { suspectsOf } from "./suspects.ts";

export interface Screening {
  /** Places among the entries. */
  readonly outliers: readonly number[];
  /** The fit without them. */
  readonly clean: Solution;
}

/** The share of clean sheets on which some row may be named. */
const FALSE_ALARMS = 0.01;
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
    const outliers = confirm(base, problem.scatters, [...suspects], FALSE_ALARMS / tests).sort(
      (a, b) => a - b,
    );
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

function confirm(
  fit: Linearised,
  scatters: readonly Scatter[],
  suspects: number[],
  threshold: number,
): number[] {
  if (suspects.length === 0) return suspects;
  const others = without(fit, suspects);
  const rest = { ...others, noise: estimateNoise(others, scatters) };
  const posterior = posteriorOf(normalOf(rest), rest);
  const agreement = agreementOf(rest);
  const scaleDegrees = mapKinds((kind) =>
    rest.noise.widening[kind] > 1 ? agreement[kind].degrees : Infinity,
  );
  let cases: ScatterCase[] | undefined;
  const confirmed = suspects.filter((index) => {
    const block = fit.blocks[index]!;
    const { chiSquare, degrees } = surpriseOf(block, rest.noise, posterior, false);
    if (scaledChiSquareTail(chiSquare, degrees, scaleDegrees[block.kind]) < threshold) return true;
    if (chiSquareTail(surpriseOf(block, rest.noise, posterior, true).chiSquare, 1) >= threshold) return false;
    cases ??= new ScatterLikelihood(rest, scatters).cases();
    return offsetChance(block, cases) < threshold;
  });
  return confirmed.length === suspects.length ? confirmed : confirm(rest, scatters, confirmed, threshold);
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
