/**
 * A cross-check that does not trust the stated sds: refit on rows drawn with replacement, and see how the constants spread.
 * Each replicate has its own random stream, so the result cannot depend on how the work is shared out.
 */
import { FITTED_NAMES } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { offsetScatterAt } from "../../engine/laws/launch.ts";
import { seededRandom, type Random } from "../../engine/random.ts";
import { deviation, quantileSorted } from "d3";
import { analyse, type Analysis } from "../fit/analyse.ts";
import { isDetermined, rowsAlone } from "../fit/holding.ts";
import { coordinateBounds, PARAMETERS, SLOT, valueAt } from "../fit/parameters.ts";
import type { FitRequest } from "../fit/prepare.ts";
import type { BootstrapResult, Replicate } from "../fit/result.ts";
import { LENGTHS, type Block } from "../fit/rows/linearise.ts";
import { predictionsOf, withRow, type Entry, type World } from "../fit/rows/row-model.ts";
import { OFFSET } from "../fit/rows/shot-model.ts";
import { aroundOf, minimise } from "../fit/solve.ts";
import { uncertaintyOf } from "../fit/uncertainty.ts";
import { clamp } from "../inference/vectors.ts";
import type { Quantity } from "../sheet/row.ts";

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
  const { problem, solution } = analysis;
  const { normal, covariance } = uncertaintyOf(analysis);
  // Resampling leaves the priors alone, so it would make an undetermined constant look certain.
  const alone = rowsAlone(normal, solution);
  const names = PARAMETERS.filter((name) => solution.free[SLOT[name]] && isDetermined(alone, name));
  const groups = groupsOf(problem.entries);
  return Array.from({ length: to - from }, (_, index) => {
    const random = seededRandom(seed, "bootstrap", from + index);
    const { entries, weights } = resample(analysis, groups, random);
    const point = solution.point.map((coordinate, slot) =>
      solution.free[slot]
        ? coordinate
        : clamp(
            random.normal(coordinate, Math.sqrt(covariance[slot]![slot]!)),
            ...coordinateBounds(PARAMETERS[slot]!),
          ),
    );
    const fit = minimise({ ...problem, entries }, { ...solution, point, weights });
    return fit.converged
      ? Object.fromEntries(names.map((name) => [name, valueAt(name, fit.point[SLOT[name]]!)]))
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

/** Rows are drawn only from among those that inform the same constants, so that no replicate lacks a kind. */
function groupsOf(entries: readonly Entry[]): number[][] {
  const groups = new Map<string, number[]>();
  entries.forEach(({ informs }, index) => {
    const key = informs.join();
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(index);
  });
  return [...groups.values()];
}

/** Rao and Wu's n − 1 draws, each weighing n/(n − 1), undo the bootstrap's low bias in a small group. */
function resample(
  { problem, solution }: Analysis,
  groups: readonly number[][],
  random: Random,
): { entries: Entry[]; weights: number[] } {
  const { world } = aroundOf(problem, solution);
  const entries = [...problem.entries];
  const weights = entries.map(() => 0);
  for (const group of groups) {
    if (group.length < SMALLEST_GROUP) {
      for (const index of group) {
        const block = solution.blocks[index]!;
        entries[index] = redrawn(block, world, solution.noise.widening[block.kind], random);
        weights[index] = solution.weights[index]!;
      }
      continue;
    }
    for (let draw = 1; draw < group.length; draw++) {
      const index = group[Math.floor(random.uniform(0, group.length))]!;
      weights[index]! += (solution.weights[index]! * group.length) / (group.length - 1);
    }
  }
  const rulers = solution.point.map(() => random.normal());
  return { weights, entries: entries.map((entry) => withRuler(entry, rulers)) };
}

function withValues(entry: Entry, valueOf: (quantity: Quantity, index: number) => number): Entry {
  const measured = entry.quantities.map((quantity, index) => [
    quantity,
    { ...entry.row.measured[quantity], value: valueOf(quantity, index) },
  ]);
  return withRow(entry, { ...entry.row, measured: Object.fromEntries(measured) });
}

/** The same row with fresh measuring errors, and for a shot a fresh stray of its offset. */
function redrawn({ entry, unknowns }: Block, world: World, widening: number, random: Random): Entry {
  const { row } = entry;
  const strayed =
    row.kind === "shot"
      ? unknowns.with(
          OFFSET,
          random.normal(unknowns[OFFSET], offsetScatterAt(world.constants, row.tilt ?? 0)),
        )
      : unknowns;
  const [before, after] = [unknowns, strayed].map((values) => predictionsOf(entry, world, values));
  return withValues(entry, (quantity, index) => {
    const { value, sd } = row.measured[quantity]!;
    return random.normal(value + after![index]! - before![index]!, sd * widening);
  });
}

/** A ruler's error is the same in every row, so no resampling of rows would show it. */
function withRuler(entry: Entry, draws: readonly number[]): Entry {
  if (entry.ruler === null) return entry;
  const stretch = Math.exp(entry.ruler.error * draws[entry.ruler.slot]!);
  return withValues(
    entry,
    (quantity) => entry.row.measured[quantity]!.value * (LENGTHS.has(quantity) ? stretch : 1),
  );
}
