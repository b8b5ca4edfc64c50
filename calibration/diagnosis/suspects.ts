/** A quick, lenient search for rows worth testing. Its scales are medians, which a few blunders cannot inflate. */
import { maxIndex } from "d3";
import {
  AS_STATED,
  mapKinds,
  posteriorOf,
  residualAfter,
  varianceOf,
  type Linearised,
  type Noise,
} from "../fit/linear/normal-equations.ts";
import { normalOf } from "../fit/linear/sums.ts";
import type { Equation } from "../fit/rows/linearise.ts";
import { minimise, type Problem } from "../fit/solve.ts";
import { chiSquareQuantile, normalQuantile } from "../inference/distributions.ts";
import { lowerMedian, sandwich } from "../inference/vectors.ts";
import { ROW_KINDS } from "../sheet/row.ts";

const ROUNDS = 6;
/** A row is a suspect if a sound one would lie so far out this rarely, or on a long sheet, on this share of sheets. */
const SUSPECT_CHANCE = { row: 0.01, sheet: 0.3 };
/** The median of a standard normal's size. */
const MEDIAN_SIZE = normalQuantile(0.75);
/** Keeps a row that alone fixes a constant from dividing by nothing. */
const LEAST_UNEXPLAINED = 1e-9;

/** An equation's residual from the fit to all the others, and the variance that the constants add to it. */
interface Deleted {
  readonly equation: Equation;
  readonly residual: number;
  readonly added: number;
}

export function suspectsOf(problem: Problem, start: Linearised, tests: number): number[] {
  const caps = equalSay(start);
  const widened = ROW_KINDS.filter((kind) => start.noise.widening[kind] > 1);
  let fit: Linearised = { ...start, weights: start.weights.map((weight, index) => weight * caps[index]!) };
  // One felt row can pull its constant too far for the linear picture to hold.
  if (widened.some((kind) => kind !== "shot"))
    fit = minimise(problem, {
      ...fit,
      noise: { ...fit.noise, widening: { ...AS_STATED, shot: fit.noise.widening.shot } },
    });
  let distances: Distance[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const deleted = deletedResiduals(fit);
    const noise = medianNoise(fit, deleted);
    distances = deleted.map((row, index) => distanceOf(fit, index, row, noise));
    // Cauchy's weights, which never quite let a row go, so that a bad start can recover.
    const weights = distances.map(
      ({ steady, count, offset }, index) => caps[index]! / (1 + Math.max(steady / (count || 1), offset) / 2),
    );
    fit = { ...fit, noise, weights };
  }
  const chance = Math.min(SUSPECT_CHANCE.row, SUSPECT_CHANCE.sheet / tests);
  const limitFor = byCount((count) => chiSquareQuantile(1 - chance, count));
  const far = distances.flatMap(({ steady, count, offset }, index) =>
    offset > limitFor(1) || (count > 0 && steady > limitFor(count)) ? index : [],
  );
  // A median of a few rows is rough, so wherever rows disagree the worst of them is tried as well.
  const worst = widened.map((kind) =>
    maxIndex(distances, ({ steady }, index) => (fit.blocks[index]!.kind === kind ? steady : -1)),
  );
  return [...far, ...worst];
}

/**
 * Weights that leave no row more say than the middle one of its kind. A height with a nought too many makes a row
 * seem so precise that it would otherwise outvote all the rest.
 */
function equalSay(fit: Linearised): number[] {
  const { covariance } = posteriorOf(normalOf(fit), fit);
  const says = fit.blocks.map(({ equations }) =>
    equations.reduce((sum, { tilt, slopes }) => sum + (tilt === null ? sandwich(slopes, covariance) : 0), 0),
  );
  const usual = mapKinds((kind) =>
    lowerMedian(says.filter((say, index) => say > 0 && fit.blocks[index]!.kind === kind)),
  );
  return says.map((say, index) => (say > 0 ? Math.min(1, usual[fit.blocks[index]!.kind] / say) : 1));
}

function deletedResiduals(fit: Linearised): Deleted[][] {
  const { shift, covariance } = posteriorOf(normalOf(fit), fit);
  return fit.blocks.map(({ entry, equations }, index) =>
    equations.map((equation) => {
      const spread = sandwich(equation.slopes, covariance);
      const leverage = (fit.weights[index]! * spread) / varianceOf(equation, entry.row.kind, fit.noise);
      const unexplained = Math.max(1 - leverage, LEAST_UNEXPLAINED);
      return {
        equation,
        residual: residualAfter(equation, shift) / unexplained,
        added: spread / unexplained,
      };
    }),
  );
}

/** Squared distances, in sds: of a row's offset, and of its `count` other equations together. */
interface Distance {
  steady: number;
  count: number;
  offset: number;
}

function distanceOf(fit: Linearised, index: number, row: readonly Deleted[], noise: Noise): Distance {
  const { kind } = fit.blocks[index]!;
  const distance = { steady: 0, count: 0, offset: 0 };
  for (const { equation, residual, added } of row) {
    const square = residual ** 2 / (varianceOf(equation, kind, noise) + added);
    if (equation.tilt !== null) distance.offset = square;
    else [distance.steady, distance.count] = [distance.steady + square, distance.count + 1];
  }
  return distance;
}

/** Rescales the errors so that the middle row of each group is as far out as a middle row should be. */
function medianNoise(fit: Linearised, deleted: readonly Deleted[][]): Noise {
  const medianFor = byCount((count) => chiSquareQuantile(0.5, count));
  const ratios = mapKinds((): number[] => []);
  const strays = [0, 1].map(() => ({ sizes: [] as number[], sds: [] as number[] }));
  deleted.forEach((row, index) => {
    const { steady, count } = distanceOf(fit, index, row, fit.noise);
    if (count > 0) ratios[fit.blocks[index]!.kind].push(steady / medianFor(count));
    const last = row.at(-1);
    if (last?.equation.tilt == null) return;
    const style = strays[Math.round(last.equation.tilt)]!;
    style.sizes.push(Math.abs(last.residual) / MEDIAN_SIZE);
    style.sds.push(last.equation.sd);
  });
  const widening = mapKinds((kind) =>
    Math.max(1, fit.noise.widening[kind] * Math.sqrt(lowerMedian(ratios[kind]))),
  );
  const [squopScatter, potScatter] = strays.map(({ sizes, sds }) =>
    Math.sqrt(Math.max(lowerMedian(sizes) ** 2 - (widening.shot * lowerMedian(sds)) ** 2, 0)),
  ) as [number, number];
  return { widening, squopScatter, potScatter };
}

function byCount(valueOf: (count: number) => number): (count: number) => number {
  const known: number[] = [];
  return (count) => (known[count] ??= valueOf(count));
}
