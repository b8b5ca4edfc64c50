/** A quick, lenient search for rows worth testing. Its scales are medians, which a few blunders cannot inflate. */
import { maxIndex } from "d3";
import { chiSquareQuantile, normalQuantile } from "./distributions.ts";
import { posteriorOf, residualAfter } from "./normal-equations.ts";
import { noiseOf, varianceOf, type Equation, type Linearised, type Noise } from "./problem.ts";
import { scatterShares } from "./scatter.ts";
import { minimise } from "./solve.ts";
import { lowerMedian, sandwich } from "./vectors.ts";

const ROUNDS = 6;
/** A row is a suspect if a sound one would lie so far out this rarely, or among many rows, in this share of problems. */
const SUSPECT_CHANCE = { row: 0.01, problem: 0.3 };
/** The median of a standard normal's size. */
const MEDIAN_SIZE = normalQuantile(0.75);
/** Keeps a row that alone fixes a parameter from dividing by nothing. */
const LEAST_UNEXPLAINED = 1e-9;

/** An equation's residual from the fit to all the others, and the variance that the parameters add to it. */
interface Deleted {
  readonly equation: Equation;
  readonly residual: number;
  readonly added: number;
}

export function suspectsOf(start: Linearised, tests: number): number[] {
  const caps = weightCaps(start);
  const { widening } = start.noise;
  const widened = [...widening.keys()].filter((group) => widening[group]! > 1);
  let fit: Linearised = { ...start, weights: start.weights.map((weight, index) => weight * caps[index]!) };
  // With no scatter to absorb it, one row can pull a parameter too far for the linear picture to hold.
  const hasEffects = (group: number): boolean =>
    start.blocks.some(({ row }) => row.group === group && row.effect);
  if (!widened.every(hasEffects)) {
    const asStated = widening.map((factor, group) => (hasEffects(group) ? factor : 1));
    fit = minimise({ ...fit, noise: { ...fit.noise, widening: asStated } });
  }
  let distances: Distance[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const deleted = deletedResiduals(fit);
    const noise = medianNoise(fit, deleted);
    distances = deleted.map((row) => distanceOf(row, noise));
    // Cauchy's weights, which never quite let a row go, so that a bad start can recover.
    const weights = distances.map(
      ({ rest, count, effect }, index) => caps[index]! / (1 + Math.max(rest / (count || 1), effect) / 2),
    );
    fit = { ...fit, noise, weights };
  }
  const chance = Math.min(SUSPECT_CHANCE.row, SUSPECT_CHANCE.problem / tests);
  const limitFor = byCount((count) => chiSquareQuantile(1 - chance, count));
  const far = distances.flatMap(({ rest, count, effect }, index) =>
    effect > limitFor(1) || (count > 0 && rest > limitFor(count)) ? index : [],
  );
  // A median of a few rows is rough, so wherever rows disagree the worst of them is tried as well.
  const worst = widened.map((group) =>
    maxIndex(distances, ({ rest }, index) => (fit.blocks[index]!.row.group === group ? rest : -1)),
  );
  return [...far, ...worst];
}

/**
 * Caps each row's leverage at the median for its group. A reading with a nought too many makes a row seem so precise
 * that it would otherwise outvote all the rest.
 */
function weightCaps(fit: Linearised): number[] {
  const { covariance } = posteriorOf(fit);
  const leverages = fit.blocks.map(({ equations }) =>
    equations.reduce(
      (sum, { condition, slopes }) => sum + (condition === null ? sandwich(slopes, covariance) : 0),
      0,
    ),
  );
  const groupOf = (index: number): number => fit.blocks[index]!.row.group;
  const medians = fit.noise.widening.map((_, group) =>
    lowerMedian(leverages.filter((leverage, index) => leverage > 0 && groupOf(index) === group)),
  );
  return leverages.map((leverage, index) =>
    leverage > 0 ? Math.min(1, medians[groupOf(index)]! / leverage) : 1,
  );
}

function deletedResiduals(fit: Linearised): Deleted[][] {
  const { shift, covariance } = posteriorOf(fit);
  return fit.blocks.map(({ equations }, index) =>
    equations.map((equation) => {
      const spread = sandwich(equation.slopes, covariance);
      const leverage = (fit.weights[index]! * spread) / varianceOf(equation, fit.noise);
      const unexplained = Math.max(1 - leverage, LEAST_UNEXPLAINED);
      return {
        equation,
        residual: residualAfter(equation, shift) / unexplained,
        added: spread / unexplained,
      };
    }),
  );
}

/** Squared distances, in sds: of a row's random effect, and of its `count` other equations together. */
interface Distance {
  rest: number;
  count: number;
  effect: number;
}

function distanceOf(row: readonly Deleted[], noise: Noise): Distance {
  const distance = { rest: 0, count: 0, effect: 0 };
  for (const { equation, residual, added } of row) {
    const square = residual ** 2 / (varianceOf(equation, noise) + added);
    if (equation.condition !== null) distance.effect = square;
    else [distance.rest, distance.count] = [distance.rest + square, distance.count + 1];
  }
  return distance;
}

/**
 * Rescales the errors so that the middle row of each group is as far out as a middle row should be. Each random effect
 * counts towards the scatter that has the largest share in its condition.
 */
function medianNoise(
  { problem: { effects }, blocks, noise }: Linearised,
  deleted: readonly Deleted[][],
): Noise {
  const medianFor = byCount((count) => chiSquareQuantile(0.5, count));
  const ratios = noise.widening.map((): number[] => []);
  const shares = effects.scatters.map((_, index) => scatterShares(effects, index));
  const byScatter = effects.scatters.map((): Deleted[] => []);
  deleted.forEach((row, index) => {
    const { rest, count } = distanceOf(row, noise);
    if (count > 0) ratios[blocks[index]!.row.group]!.push(rest / medianFor(count));
    const condition = row.at(-1)?.equation.condition ?? null;
    if (condition !== null) byScatter[maxIndex(shares, (each) => each[condition])]?.push(row.at(-1)!);
  });
  const widening = noise.widening.map((factor, group) =>
    Math.max(1, factor * Math.sqrt(lowerMedian(ratios[group]!))),
  );
  const scatters = byScatter.map((found) => {
    const whole = lowerMedian(found.map(({ residual }) => Math.abs(residual))) / MEDIAN_SIZE;
    const measuring = lowerMedian(found.map(({ equation }) => equation.sd * widening[equation.group]!));
    return Math.sqrt(Math.max(whole ** 2 - measuring ** 2, 0));
  });
  return noiseOf(effects, widening, scatters);
}

function byCount(valueOf: (count: number) => number): (count: number) => number {
  const known: number[] = [];
  return (count) => (known[count] ??= valueOf(count));
}
