/** Is the model right? Judged without the outliers, which have a warning of their own. */
import { offsetAt } from "../../engine/laws/launch.ts";
import type { Analysis } from "../fit/analyse.ts";
import { agreementOf, LEAST_DEGREES, overallAgreement } from "../fit/linear/noise.ts";
import {
  posteriorOf,
  residualAfter,
  varianceOf,
  type Linearised,
  type Posterior,
} from "../fit/linear/normal-equations.ts";
import { normalOf } from "../fit/linear/sums.ts";
import type { ModelComparison } from "../fit/result.ts";
import type { Block, Equation } from "../fit/rows/linearise.ts";
import type { World } from "../fit/rows/row-model.ts";
import { launchAt } from "../fit/rows/shot-model.ts";
import { wordsFor } from "../fit/words.ts";
import { aroundOf } from "../fit/solve.ts";
import { chiSquareTail, scaledChiSquareTail } from "../inference/distributions.ts";
import { addScaled, sandwich, zeros } from "../inference/vectors.ts";
import { ROW_KINDS, type Quantity, type RowKind, type Warning } from "../sheet/row.ts";

/** The share of clean sheets that each of the two tests may warn of. */
const FALSE_ALARMS = 0.01;
/** On a very long sheet even the linearisation's own bias shows. A trend must account for this share of χ² to matter. */
const LEAST_EFFECT = 0.005;

const TRENDS: Record<
  RowKind,
  { readonly quantities: readonly (Quantity | "offset")[]; readonly along: string; readonly cure: string }
> = {
  shot: {
    quantities: ["range", "flightTime", "apex", "force", "offset"],
    along: "the length of the shot",
    cure: "Check each column's unit, the frame rate, the scale and the landing heights.",
  },
  drop: {
    quantities: ["reboundHeight"],
    along: "the height of the drop",
    cure: "Measure both heights to the wink's underside, and keep only drops that land flat.",
  },
  press: {
    quantities: ["depth"],
    along: "the load",
    cure: "Check the zero of the depth gauge, and try lighter loads.",
  },
  slide: {
    quantities: ["slideDistance"],
    along: "the speed of the slide",
    cure: "Check that the mat is level and that the wink stays flat.",
  },
};

export function misfitWarnings(analysis: Analysis, comparison: ModelComparison | null): Warning[] {
  const { problem, screening, solution } = analysis;
  const { clean } = screening;
  const findings = [
    ...trendFindings(clean, aroundOf(problem, clean).world),
    ...chiSquareFindings(clean, solution, screening.outliers.length > 0),
  ];
  const betterInAir =
    problem.base.model === "vacuum" && comparison?.preferred === "air" && comparison.decisive;
  if (findings.length === 0)
    return betterInAir ? [{ code: "better-model", message: comparison.message, rows: [] }] : [];
  const ofShots = findings.some(({ kind }) => kind === "shot");
  const cures = new Set(
    findings.map(({ kind }) =>
      kind === null ? "Check any constant that is fixed, held or at a bound." : TRENDS[kind].cure,
    ),
  );
  const tryAir =
    ofShots && problem.base.model === "vacuum" && comparison === null
      ? ["If the shots are long, try the air model."]
      : [];
  const advice = betterInAir ? [comparison.message] : [...tryAir, ...cures, "The sds may also be too small."];
  const message = `The model does not fit these rows: ${findings.map(({ words }) => words).join("; ")}. ${advice.join(" ")}`;
  return [{ code: "model-misfit", message, rows: [] }];
}

interface Finding {
  readonly kind: RowKind | null;
  readonly words: string;
}

/** Each kind among itself, and then everything together, which also catches rows at odds with a held constant. */
function chiSquareFindings(clean: Linearised, solution: Linearised, hasOutliers: boolean): Finding[] {
  const agreement = agreementOf(clean);
  const tests = [
    ...ROW_KINDS.map((kind) => ({ kind, ...agreement[kind] })),
    { kind: null, ...overallAgreement(hasOutliers ? clean : solution) },
  ].filter(({ degrees }) => degrees > LEAST_DEGREES);
  const failed = tests.filter(
    ({ chiSquare, degrees }) => chiSquareTail(chiSquare, degrees) < FALSE_ALARMS / tests.length,
  );
  return failed
    .filter(({ kind }) => kind !== null || failed.length === 1)
    .map(({ kind, chiSquare, degrees }) => ({
      kind,
      words: `${kind === null ? "together they" : `the ${kind} rows`} give χ² = ${chiSquare.toFixed(0)} where about ${Math.max(1, Math.round(degrees))} is expected`,
    }));
}

/** The strongest trend of each kind of row, if it is beyond chance. */
function trendFindings(fit: Linearised, world: World): Finding[] {
  const posterior = posteriorOf(normalOf(fit), fit);
  const agreement = agreementOf(fit);
  const tests = ROW_KINDS.flatMap((kind) => {
    const places = [...fit.blocks.keys()].filter(
      (index) => fit.blocks[index]!.kind === kind && fit.weights[index]! > 0,
    );
    const sizes = places.map((index) => sizeOf(fit.blocks[index]!, world));
    const middle = sizes.reduce((sum, size) => sum + size, 0) / sizes.length;
    const rows = places.map((index, at) => ({ block: fit.blocks[index]!, size: sizes[at]! / middle - 1 }));
    return TRENDS[kind].quantities.flatMap((quantity) => {
      const chiSquare = trendScore(fit, posterior, rows, (block, equation) =>
        shareOf(quantity, block, equation, world),
      );
      return chiSquare === null
        ? []
        : { kind, quantity, chiSquare, matters: chiSquare > LEAST_EFFECT * rows.length };
    });
  }).sort((first, second) => second.chiSquare - first.chiSquare);
  return ROW_KINDS.flatMap((kind) => {
    const strongest = tests.find((test) => test.kind === kind);
    if (!strongest?.matters) return [];
    const widened = fit.noise.widening[kind] > 1 && strongest.quantity !== "offset";
    const chance = widened
      ? chanceAmongWidened(strongest.chiSquare, agreement[kind].degrees)
      : chiSquareTail(strongest.chiSquare, 1);
    if (chance >= FALSE_ALARMS / tests.length) return [];
    const what = strongest.quantity === "offset" ? "rotation" : wordsFor(strongest.quantity);
    return {
      kind,
      words: `the error in ${what} drifts with ${TRENDS[kind].along}`,
    };
  });
}

/** Widening made χ² equal its degrees of freedom, trend included, so the trend is set against what it leaves: an F test. */
function chanceAmongWidened(trend: number, degrees: number): number {
  const left = Math.max(degrees - trend, degrees * 1e-6);
  return degrees < 1 + LEAST_DEGREES
    ? 1
    : scaledChiSquareTail((trend * (degrees - 1)) / left, 1, degrees - 1);
}

/** A shot's length goes as its speed squared. Other rows' first unknown is their height, load or speed. */
function sizeOf({ entry, unknowns }: Block, world: World): number {
  return entry.row.kind === "shot" ? launchAt(world, entry.row, unknowns).speed ** 2 : unknowns[0]!;
}

/** How an equation would move if the quantity were too large by its own size. */
function shareOf(
  quantity: Quantity | "offset",
  { entry, residuals }: Block,
  { tilt, mix }: Equation,
  world: World,
): number {
  if (quantity === "offset") return tilt === null ? 0 : offsetAt(world.constants, tilt);
  const index = entry.quantities.indexOf(quantity);
  if (index < 0 || tilt !== null) return 0;
  const { value, sd } = entry.row.measured[quantity]!;
  return mix[index]! * (value / sd - residuals[index]!);
}

/**
 * A score test: how much χ² would fall if a relative error that grows with size were fitted as well.
 * Null where the rows could not show one, as when they are all of one size.
 */
function trendScore(
  fit: Linearised,
  { shift, covariance }: Posterior,
  rows: readonly { block: Block; size: number }[],
  share: (block: Block, equation: Equation) => number,
): number | null {
  const overlap = zeros(shift.length);
  let [score, information] = [0, 0];
  for (const { block, size } of rows) {
    for (const equation of block.equations) {
      const slope = size * share(block, equation);
      if (slope === 0) continue;
      const weighted = slope / varianceOf(equation, block.kind, fit.noise);
      score += weighted * residualAfter(equation, shift);
      information += weighted * slope;
      addScaled(overlap, equation.slopes, weighted);
    }
  }
  const own = information - sandwich(overlap, covariance);
  // Under 1, the rows could not see an error that doubles the quantity.
  return own > 1 ? score ** 2 / own : null;
}
