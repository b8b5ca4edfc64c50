/** The numbers behind a fit, before they are put into words. Intervals, contours and the bootstrap all start here. */
import { FITTED_SPECS, type Constants } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { screenRows, type Screening } from "../diagnosis/screen.ts";
import { zeros } from "../inference/vectors.ts";
import { freeAfterHolding, isWorthHolding, keepsRatio } from "./holding.ts";
import { estimateNoise } from "./linear/noise.ts";
import { AS_STATED } from "./linear/normal-equations.ts";
import { normalOf } from "./linear/sums.ts";
import {
  coordinateOf,
  OFFSET_OF,
  PARAMETERS,
  SCATTERS,
  SLOT,
  valueAt,
  type Parameter,
  type Scatter,
} from "./parameters.ts";
import { isFixed } from "./options.ts";
import { prepare, type FitRequest, type Prepared } from "./prepare.ts";
import { TrialTable } from "./rows/trial-table.ts";
import { estimateScatter } from "./scatter-estimate.ts";
import { minimise, solve, type Problem, type Solution, type Start } from "./solve.ts";

export interface Analysis {
  readonly prepared: Prepared;
  readonly problem: Problem;
  readonly solution: Solution;
  readonly screening: Screening;
  /** The constants that at least one row informs. */
  readonly touched: ReadonlySet<Parameter>;
  /** The profile's η/K stands, and η is whatever keeps it. */
  readonly ratioKept: boolean;
}

export function analyse(request: FitRequest): Analysis {
  const prepared = prepare(request);
  const { base, entries, options } = prepared;
  const touched = new Set(entries.flatMap(({ informs }) => informs));
  const scatters = SCATTERS.filter((name) => touched.has(OFFSET_OF[name]) && !isFixed(options, name));
  const free = PARAMETERS.map((name) => touched.has(name) && !isFixed(options, name));
  const start = startOf(prepared, [...free, ...zeros(prepared.rulers).map(() => true)], scatters);
  let problem: Problem = { base, entries, scatters, trials: trialsAt(base, start), robust: false };
  let solution = minimise(problem, start);
  if (!Number.isFinite(solution.cost)) {
    throw new InputError(
      "The engine can make nothing of these rows. Check for a value or an sd that is wrong by many powers of ten.",
    );
  }
  if (free[SLOT.feltStiffness] && entries.some(({ row }) => row.kind === "drop" || row.kind === "slide")) {
    problem = { ...problem, trials: trialsAt(base, solution) };
  }
  solution = solve(problem, { ...solution, noise: estimateNoise(solution, scatters) });
  const screening = screenRows(problem, solution);
  if (options.robust) {
    problem = { ...problem, robust: true };
    solution = solve(problem, screening.clean);
  }
  const ratioKept = keepsRatio(prepared, normalOf(solution), solution);
  return {
    prepared,
    screening,
    touched,
    ratioKept,
    ...holdEarlierResults(prepared, problem, solution, ratioKept),
  };
}

/** Free constants start from their priors and never from the profile, so refitting the same rows changes nothing. */
function startOf({ base, entries }: Prepared, free: readonly boolean[], scatters: readonly Scatter[]): Start {
  const scatterOf = (name: Scatter): number =>
    scatters.includes(name) ? FITTED_SPECS[name].value : base[name];
  return {
    point: heldAt(base, free, zeros(free.length)),
    free,
    blocks: [],
    weights: entries.map(() => 1),
    noise: {
      squopScatter: scatterOf("squopScatter"),
      potScatter: scatterOf("potScatter"),
      widening: AS_STATED,
    },
  };
}

function heldAt(base: Constants, free: readonly boolean[], point: readonly number[]): number[] {
  return point.map((coordinate, slot) =>
    free[slot] ? coordinate : coordinateOf(PARAMETERS[slot]!, base[PARAMETERS[slot]!]),
  );
}

/** Drops and slides hardly depend on the stiffness, and must not be taken to measure it, so each table has one. */
function trialsAt(base: Constants, { point }: Start): TrialTable {
  const { matFriction, matRestitution } = FITTED_SPECS;
  const feltStiffness = valueAt("feltStiffness", point[SLOT.feltStiffness]!);
  return new TrialTable({
    ...base,
    feltStiffness,
    matFriction: matFriction.value,
    matRestitution: matRestitution.value,
  });
}

function holdEarlierResults(
  prepared: Prepared,
  problem: Problem,
  solution: Solution,
  ratioKept: boolean,
): Pick<Analysis, "problem" | "solution"> {
  const normal = normalOf(solution);
  const free = freeAfterHolding(prepared, normal, solution, ratioKept);
  const held = problem.scatters.filter(
    (name) => isWorthHolding(prepared, name) && !estimateScatter(solution, problem.scatters, name).determined,
  );
  if (held.length === 0 && free.every((isFree, slot) => isFree === solution.free[slot]))
    return { problem, solution };
  const holding = { ...problem, scatters: problem.scatters.filter((name) => !held.includes(name)) };
  const noise = { ...solution.noise, ...Object.fromEntries(held.map((name) => [name, prepared.base[name]])) };
  const point = heldAt(prepared.base, free, solution.point);
  // Holding one constant can move another to where the rows no longer determine it.
  return holdEarlierResults(
    prepared,
    holding,
    solve(holding, { ...solution, free, noise, point }),
    ratioKept,
  );
}
