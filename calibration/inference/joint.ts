/**
 * Several fits that share some of their coordinates, solved as one.
 *
 * Each part keeps the small layout of a single fit, and says where each of its coordinates lies in the whole. Its rows
 * are summed in that layout, so they cost what they would in one fit, and only the sums meet in the large system.
 * Each part has scatters of its own. The widening factors belong to the instruments, and are common to all.
 */
import { sum } from "d3";
import { agreementOf, type Agreement } from "./goodness-of-fit.ts";
import { lineariseAll } from "./linearise.ts";
import { emptyNormal, normalOf, Posterior, type BestFit, type NormalEquations } from "./normal-equations.ts";
import type { DataRow, Interval, Linearised } from "./problem.ts";
import { isSettled, weightsFor, wideningFor, withScatters } from "./solve.ts";
import { clamp, zeros } from "./vectors.ts";

/** Its `free` coordinates are those that no other part's rows depend on. */
export interface Part<Row extends DataRow = DataRow> extends Linearised<Row> {
  readonly slots: readonly number[];
}

export interface Joint<Row extends DataRow = DataRow> {
  readonly parts: readonly Part<Row>[];
  /** Of the whole. */
  readonly point: readonly number[];
  readonly posterior: Posterior;
  /** For each widening factor. */
  readonly agreement: readonly Agreement[];
  readonly converged: boolean;
}

/** The longest step of any coordinate, in its sds: at which to stop, and beyond which the fit has not converged. */
const STEP = { settled: 0.02, converged: 0.1 };
const MOST_ROUNDS = 40;
const MOST_HALVINGS = 8;
const UNBOUNDED: Interval = [-Infinity, Infinity];

/** Gauss–Newton steps, taking turns with estimating the errors. `free` is of the whole, and the parts come linearised. */
export function solveJointly<Row extends DataRow>(
  start: readonly Part<Row>[],
  free: readonly boolean[],
): Joint<Row> {
  let point = zeros(free.length);
  const bounds = free.map(() => UNBOUNDED);
  for (const part of start) {
    part.slots.forEach((slot, at) => {
      point[slot] = part.point[at]!;
      bounds[slot] = part.problem.bounds[at] ?? UNBOUNDED;
    });
  }
  const problem = { ...start[0]!.problem, bounds };
  const posteriorAt = (normal: NormalEquations, moving = free): Posterior =>
    new Posterior(normal, { problem, point, free: moving });
  const costOf = (parts: readonly Part[], at: readonly number[]): number =>
    sum(parts, (part) => normalOf(part).chiSquare) +
    sum(at, (value, slot) => Number(free[slot]) * value ** 2);

  let parts = start;
  let posterior = posteriorAt(sumOf(parts, free.length));
  for (let round = 0; ; round++) {
    const agreement = agreementAmong(parts, posterior);
    const before = parts;
    parts = withErrors(parts, agreement.map(wideningFor));
    const normal = sumOf(parts, free.length);
    posterior = posteriorAt(normal);
    const moving = free.map((isFree, slot) => {
      const [low, high] = bounds[slot]!;
      const pull = normal.gradient[slot]! - point[slot]!;
      return isFree && !(point[slot]! <= low && pull < 0) && !(point[slot]! >= high && pull > 0);
    });
    const { shift } = moving.every((each, slot) => each === free[slot])
      ? posterior
      : posteriorAt(normal, moving);
    const longest = Math.max(
      ...shift.map((step, slot) => Math.abs(step) * Math.sqrt(normal.information[slot]![slot]! + 1)),
    );
    const joint = { parts, point, posterior, agreement, converged: longest < STEP.converged };
    const settled = parts.every((part, index) => isSettled(before[index]!, part));
    if ((settled && longest < STEP.settled) || round === MOST_ROUNDS) return joint;
    if (longest < STEP.settled) continue;

    const cost = costOf(parts, point);
    let moved: Part<Row>[] | null = null;
    for (let halvings = 0; moved === null && halvings <= MOST_HALVINGS; halvings++) {
      const trial = point.map((value, slot) => clamp(value + shift[slot]! / 2 ** halvings, ...bounds[slot]!));
      moved = movedTo(parts, trial);
      // A step under an sd cannot be far wrong, and what it gains can be lost in how closely each row was solved.
      if (moved !== null && (longest < 1 || costOf(moved, trial) < cost)) point = trial;
      else moved = null;
    }
    if (moved === null) return joint;
    parts = moved;
    posterior = posteriorAt(sumOf(parts, free.length));
  }
}

/** The whole's posterior, in one part's layout. */
export function viewOf({ shift, covariance }: BestFit, { slots }: Pick<Part, "slots">): BestFit {
  return {
    shift: slots.map((slot) => shift[slot]!),
    covariance: slots.map((line) => slots.map((column) => covariance[line]![column]!)),
  };
}

function sumOf(parts: readonly Part[], size: number): NormalEquations {
  const whole = emptyNormal(size);
  for (const part of parts) {
    const { chiSquare, gradient, information } = normalOf(part);
    whole.chiSquare += chiSquare;
    part.slots.forEach((slot, line) => {
      whole.gradient[slot]! += gradient[line]!;
      part.slots.forEach(
        (other, column) => (whole.information[slot]![other]! += information[line]![column]!),
      );
    });
  }
  return whole;
}

function agreementAmong(parts: readonly Part[], posterior: Posterior): Agreement[] {
  const ofParts = parts.map((part) => agreementOf(part, viewOf(posterior, part)));
  return ofParts[0]!.map((_, group) => ({
    chiSquare: sum(ofParts, (each) => each[group]!.chiSquare),
    degrees: sum(ofParts, (each) => each[group]!.degrees),
  }));
}

function withErrors<Row extends DataRow>(
  parts: readonly Part<Row>[],
  widening: readonly number[],
): Part<Row>[] {
  return parts.map((part) => {
    const weighted = { ...part, weights: weightsFor(part) };
    return { ...weighted, noise: withScatters(weighted, widening) };
  });
}

function movedTo<Row extends DataRow>(
  parts: readonly Part<Row>[],
  whole: readonly number[],
): Part<Row>[] | null {
  const moved: Part<Row>[] = [];
  for (const part of parts) {
    const point = part.slots.map((slot) => whole[slot]!);
    const blocks = lineariseAll({ ...part, point });
    if (blocks === null) return null;
    moved.push({ ...part, point, blocks });
  }
  return moved;
}
