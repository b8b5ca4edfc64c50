/** The numbers behind a fit, before they are put into words. Intervals, contours and the bootstrap all start here. */
import type { FittedName } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { feltLawOf } from "../../engine/laws/felt.ts";
import { normalOf } from "../inference/normal-equations.ts";
import { screenRows, type Screening } from "../inference/outliers.ts";
import { noiseOf, type Linearised } from "../inference/problem.ts";
import { ScatterLikelihood } from "../inference/scatter.ts";
import { estimateNoise, minimise, solve, type Solution } from "../inference/solve.ts";
import { uncertaintyOf, type Uncertainty } from "../inference/uncertainty.ts";
import { zeros } from "../inference/vectors.ts";
import type { TrialTable } from "../kinds/trial-table.ts";
import { ROW_KINDS } from "../sheet/row.ts";
import { freeAfterHolding, heldCovariance, isWorthHolding, keepsRatio } from "./holding.ts";
import type { Entry } from "./model.ts";
import { isFixed, prepare, type FitRequest, type Prepared } from "./prepare.ts";

export interface Analysis extends Prepared {
  readonly trials: TrialTable;
  readonly solution: Solution<Entry>;
  readonly screening: Screening<Entry>;
  /** The constants that at least one row informs. */
  readonly touched: ReadonlySet<FittedName>;
  /** The profile's η/K stands, and η is whatever keeps it. */
  readonly ratioKept: boolean;
}

export function analyse(request: FitRequest): Analysis {
  return analysisOf(prepare(request));
}

export function analysisOf(prepared: Prepared): Analysis {
  const { base, entries, options, parameters, model } = prepared;
  const informed = new Set(entries.flatMap(({ informs }) => informs));
  const touched = new Set(parameters.all.filter((name) => informed.has(parameters.informedAs(name))));
  const start = startOf(prepared, (name) => touched.has(name) && !isFixed(options, name));
  let { trials } = start;
  let solution = minimise(start.fit);
  if (!Number.isFinite(solution.cost)) {
    throw new InputError(
      "The engine can make nothing of these rows. Check for a value or an sd that is wrong by many powers of ten.",
    );
  }
  if (
    !trials.isEmpty &&
    parameters.names.some((name, slot) => solution.free[slot] && name in feltLawOf(base).constants)
  )
    trials = model.trialsAt(solution.point);
  const problem = model.problemOf(entries, trials, solution.problem.estimated);
  solution = solve({ ...solution, problem, noise: estimateNoise(solution) });
  const screening = screenRows(solution);
  if (options.robust) solution = solve({ ...screening.clean, problem: { ...problem, robust: true } });
  const ratioKept = keepsRatio(prepared, normalOf(solution), solution);
  return {
    ...prepared,
    trials,
    screening,
    touched,
    ratioKept,
    solution: holdEarlierResults(prepared, solution, ratioKept),
  };
}

/** With the errors of the held constants carried in. */
export function uncertaintyIn(analysis: Analysis): Uncertainty {
  return uncertaintyOf(analysis.solution, heldCovariance(analysis, analysis.solution.free));
}

/** Free constants start from their priors and never from the profile, so refitting the same rows changes nothing. */
function startOf(
  prepared: Prepared,
  isFree: (name: FittedName) => boolean,
): { fit: Linearised<Entry>; trials: TrialTable } {
  const { base, entries, parameters, model, size } = prepared;
  const free = zeros(size).map(
    (_, slot) => slot >= parameters.names.length || isFree(parameters.names[slot]!),
  );
  const point = heldAt(prepared, free, zeros(size));
  const estimated = parameters.scatters.flatMap((name, index) => (isFree(name) ? index : []));
  const scatters = parameters.scatters.map((name) =>
    isFree(name) ? parameters.spec(name).value : base[name],
  );
  const trials = model.trialsAt(point);
  const noise = noiseOf(
    model.effects,
    ROW_KINDS.map(() => 1),
    scatters,
  );
  const problem = model.problemOf(entries, trials, estimated);
  return { trials, fit: { problem, point, free, blocks: [], weights: entries.map(() => 1), noise } };
}

function heldAt(
  { base, parameters }: Prepared,
  free: readonly boolean[],
  point: readonly number[],
): number[] {
  return point.map((coordinate, slot) => {
    const name = parameters.names[slot]!;
    return free[slot] ? coordinate : parameters.coordinateOf(name, base[name]);
  });
}

function holdEarlierResults(
  prepared: Prepared,
  solution: Solution<Entry>,
  ratioKept: boolean,
): Solution<Entry> {
  const { base, parameters } = prepared;
  const { problem, noise } = solution;
  const free = freeAfterHolding(prepared, normalOf(solution), solution, ratioKept);
  const held = problem.estimated.filter(
    (index) =>
      isWorthHolding(prepared, parameters.scatters[index]!) &&
      !new ScatterLikelihood(solution).estimate(index).determined,
  );
  if (held.length === 0 && free.every((isFree, slot) => isFree === solution.free[slot])) return solution;
  const scatters = parameters.scatters.map((name, index) =>
    held.includes(index) ? base[name] : noise.scatters[index]!,
  );
  const holding = solve({
    ...solution,
    problem: { ...problem, estimated: problem.estimated.filter((index) => !held.includes(index)) },
    free,
    noise: noiseOf(problem.effects, noise.widening, scatters),
    point: heldAt(prepared, free, solution.point),
  });
  // Holding one constant can move another to where the rows no longer determine it.
  return holdEarlierResults(prepared, holding, ratioKept);
}
