/**
 * A cross-check that does not trust the stated sds: refit on rows drawn with replacement, and see how the constants spread.
 * Each replicate has its own random stream, so the result cannot depend on how the work is shared out.
 */
import { FITTED_NAMES } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { seededRandom, type Random } from "../../engine/random.ts";
import { deviation, groups, quantileSorted, sum } from "d3";
import { analyse, uncertaintyIn, type Analysis } from "../fit/analyse.ts";
import type { FitRequest } from "../fit/prepare.ts";
import type { BootstrapResult, Replicate } from "../fit/result.ts";
import { isDetermined, rowsAlone } from "../inference/normal-equations.ts";
import type { Block, DataRow, Noise } from "../inference/problem.ts";
import { minimise } from "../inference/solve.ts";
import { clamp } from "../inference/vectors.ts";

export interface BootstrapBatch extends FitRequest {
  readonly seed: number;
  /** The replicates from `from` up to, and not including, `to`. */
  readonly from: number;
  readonly to: number;
}

/** Each batch repeats the fit itself, so it must hold enough replicates to be worth that. */
const BATCH = 25;
const REPLICATES = { least: 20, most: 100_000 };
/** A group smaller than this cannot show its own spread, so its rows are redrawn from their errors instead. */
const SMALLEST_GROUP = 4;

export function bootstrapBatches(request: FitRequest, seed: number, replicates: number): BootstrapBatch[] {
  if (!Number.isInteger(replicates) || replicates < REPLICATES.least || replicates > REPLICATES.most) {
    const span = `${REPLICATES.least} to ${REPLICATES.most.toLocaleString("en-GB")}`;
    throw new InputError(`A bootstrap cannot have ${replicates} replicates. Ask for ${span}; 500 is usual.`);
  }
  return Array.from({ length: Math.ceil(replicates / BATCH) }, (_, index) => ({
    ...request,
    seed,
    from: index * BATCH,
    to: Math.min((index + 1) * BATCH, replicates),
  }));
}

export function bootstrapBatch({ seed, from, to, ...request }: BootstrapBatch): Replicate[] {
  const analysis = analyse(request);
  const { parameters, entries, solution } = analysis;
  const { normal, covariance } = uncertaintyIn(analysis);
  // Resampling leaves the priors alone, so it would make an undetermined constant look certain.
  const alone = rowsAlone(normal, solution);
  const names = parameters.names.filter((_, slot) => solution.free[slot] && isDetermined(alone, slot));
  // Rows are drawn only from among those that inform the same constants, so that no replicate lacks a kind.
  const alike = groups(entries.keys(), (index) => entries[index]!.informs.join()).map(([, places]) => places);
  return Array.from({ length: to - from }, (_, index) => {
    const random = seededRandom(seed, "bootstrap", from + index);
    const { rows, weights } = resample(analysis, alike, random);
    const point = solution.point.map((coordinate, slot) =>
      solution.free[slot]
        ? coordinate
        : clamp(random.normal(coordinate, Math.sqrt(covariance[slot]![slot]!)), ...parameters.bounds[slot]!),
    );
    const fit = minimise<DataRow>({ ...solution, problem: { ...solution.problem, rows }, point, weights });
    return fit.converged
      ? Object.fromEntries(names.map((name) => [name, parameters.valueIn(fit.point, name)]))
      : null;
  });
}

export function summariseBootstrap(seed: number, replicates: readonly Replicate[]): BootstrapResult {
  const constants = FITTED_NAMES.flatMap((name) => {
    const values = replicates.flatMap((replicate) => replicate?.[name] ?? []);
    const sd = deviation(values);
    if (sd === undefined) return [];
    const sorted = values.toSorted((first, second) => first - second);
    return [
      [
        name,
        { sd, interval95: [quantileSorted(sorted, 0.025)!, quantileSorted(sorted, 0.975)!], values },
      ] as const,
    ];
  });
  const failed = replicates.filter((replicate) => replicate === null).length;
  return { seed, replicates: replicates.length, failed, constants: Object.fromEntries(constants) };
}

/** Rao and Wu's n − 1 draws, each weighing n/(n − 1), undo the bootstrap's low bias in a small group. */
function resample(
  { solution }: Analysis,
  alike: readonly number[][],
  random: Random,
): { rows: DataRow[]; weights: number[] } {
  const state = solution.problem.stateAt(solution.point);
  const rows: DataRow[] = [...solution.problem.rows];
  const weights = rows.map(() => 0);
  for (const group of alike) {
    if (group.length < SMALLEST_GROUP) {
      for (const index of group) {
        rows[index] = redrawn(solution.blocks[index]!, state, solution.noise, random);
        weights[index] = solution.weights[index]!;
      }
      continue;
    }
    for (let draw = 1; draw < group.length; draw++) {
      const index = group[Math.floor(random.uniform(0, group.length))]!;
      weights[index]! += (solution.weights[index]! * group.length) / (group.length - 1);
    }
  }
  const draws = solution.point.map(() => random.normal());
  return { weights, rows: rows.map((row) => withSharedErrors(row, draws)) };
}

function withValues(row: DataRow, valueOf: (value: number, sd: number, index: number) => number): DataRow {
  const { group, unknowns, reads, shared, effect, counted } = row;
  const readings = row.readings.map(({ value, sd }, index) => ({ value: valueOf(value, sd, index), sd }));
  return {
    group,
    unknowns,
    reads,
    shared,
    effect,
    counted,
    readings,
    start: row.start.bind(row),
    predict: row.predict.bind(row),
  };
}

/** The same row with fresh measuring errors, and for a shot a fresh stray of its offset. */
function redrawn({ row, unknowns }: Block, state: unknown, noise: Noise, random: Random): DataRow {
  const { effect } = row;
  const strayed =
    effect === null
      ? unknowns
      : unknowns.with(
          effect.unknown,
          random.normal(unknowns[effect.unknown], noise.effectSds[effect.condition]),
        );
  const [before, after] = [unknowns, strayed].map((values) => {
    const predicted = new Float64Array(row.readings.length);
    row.predict(state, Float64Array.from(values), predicted);
    return predicted;
  });
  return withValues(row, (value, sd, index) =>
    random.normal(value + after![index]! - before![index]!, sd * noise.widening[row.group]!),
  );
}

/** A shared error is the same in every row, so no resampling of rows would show it. */
function withSharedErrors(row: DataRow, draws: readonly number[]): DataRow {
  if (row.shared.length === 0) return row;
  return withValues(
    row,
    (value, _, index) =>
      value * Math.exp(sum(row.shared, ({ slot, shares }) => shares[index]! * draws[slot]!)),
  );
}
