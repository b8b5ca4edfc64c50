/** Is the model right? Judged without the outliers, which have a warning of their own. */
import type { FittedName } from "../../engine/constants.ts";
import { chiSquareTail } from "../inference/distributions.ts";
import {
  agreementOf,
  chanceAmongWidened,
  LEAST_DEGREES,
  overallAgreement,
  scoreTest,
} from "../inference/goodness-of-fit.ts";
import { posteriorOf } from "../inference/normal-equations.ts";
import type { Block, Equation, Linearised } from "../inference/problem.ts";
import { solve } from "../inference/solve.ts";
import { wordsFor } from "../kinds/quantity.ts";
import { kindOf, ROW_KINDS, type RowKind, type Warning } from "../sheet/row.ts";
import { uncertaintyIn, type Analysis } from "./analyse.ts";
import { estimateOf } from "./estimates.ts";
import type { Entry } from "./model.ts";
import { isFixed } from "./prepare.ts";
import type { ModelComparison } from "./result.ts";

export interface MisfitFinding {
  readonly warning: Warning;
  /** The constants that the ill-fitting rows inform. */
  readonly constants: readonly FittedName[];
}

/** The share of clean sheets that each of the two tests may warn of. */
const FALSE_ALARMS = 0.01;
/** On a very long sheet even the linearisation's own bias shows. A trend must account for this share of χ² to matter. */
const LEAST_EFFECT = 0.005;
/** In half-widths of the shots' own 95% interval: about 3 sds. */
const TOO_FAR = 1.5;

export function misfitsOf(analysis: Analysis, comparison: ModelComparison | null): MisfitFinding[] {
  return [...ofRows(analysis, comparison), ...ofFixedOffsets(analysis)];
}

interface Symptom {
  /** Null for all the rows together. */
  readonly kind: RowKind | null;
  readonly words: string;
}

function ofRows(analysis: Analysis, comparison: ModelComparison | null): MisfitFinding[] {
  const { base, entries, parameters, screening, solution } = analysis;
  const symptoms = [
    ...trends(analysis),
    ...excesses(screening.clean, screening.outliers.length > 0 ? screening.clean : solution),
  ];
  const informedBy = (kinds: readonly (RowKind | null)[]): FittedName[] => {
    const rows = entries.filter(({ row }) => kinds.includes(null) || kinds.includes(row.kind));
    return parameters.all.filter((name) =>
      rows.some(({ informs }) => informs.includes(parameters.informedAs(name))),
    );
  };
  const betterInAir = base.model === "vacuum" && comparison?.preferred === "air" && comparison.decisive;
  if (symptoms.length === 0) {
    if (!betterInAir) return [];
    return [
      {
        warning: { code: "better-model", message: comparison.message, rows: [] },
        constants: informedBy(["shot"]),
      },
    ];
  }
  const kinds = symptoms.map(({ kind }) => kind);
  const cures = new Set(
    kinds.map((kind) =>
      kind === null ? "Check any constant that is fixed, held or at a bound." : kindOf(kind).trend.cure,
    ),
  );
  const tryAir =
    kinds.includes("shot") && base.model === "vacuum" && comparison === null
      ? ["If the shots are long, try the air model."]
      : [];
  const advice = betterInAir ? [comparison.message] : [...tryAir, ...cures, "The sds may also be too small."];
  const message = `The model does not fit these rows: ${symptoms.map(({ words }) => words).join("; ")}. ${advice.join(" ")}`;
  return [{ warning: { code: "model-misfit", message, rows: [] }, constants: informedBy(kinds) }];
}

/** The χ² of each kind among itself, and then of everything together, which also catches rows at odds with a held constant. */
function excesses(clean: Linearised, whole: Linearised): Symptom[] {
  const tests = [
    ...agreementOf(clean).map((agreement, group) => ({ kind: ROW_KINDS[group]!, ...agreement })),
    { kind: null, ...overallAgreement(whole) },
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

/** Stands among a kind's quantities for its random effect, the offset. */
const EFFECT = null;

/** For each kind of row, the strongest relative error that drifts with the row's size, if it is beyond chance. */
function trends({ model, trials, screening: { clean: fit } }: Analysis): Symptom[] {
  const posterior = posteriorOf(fit);
  const engine = model.engineAt(fit.point, trials);
  const means = model.effects.means(engine);
  const tests = ROW_KINDS.flatMap((kind, group) => {
    const { trend } = kindOf(kind);
    const places = [...fit.blocks.keys()].filter(
      (index) => fit.blocks[index]!.row.group === group && fit.weights[index]! > 0,
    );
    const sizes = places.map((index) => {
      const { row: entry, unknowns } = fit.blocks[index]!;
      return trend.size?.(engine, entry.row, unknowns) ?? unknowns[0]!;
    });
    const mean = sizes.reduce((sum, size) => sum + size, 0) / sizes.length;
    return [...trend.quantities, EFFECT].flatMap((quantity) => {
      const score = scoreTest(
        fit,
        posterior,
        places,
        (block, equation, at) => (sizes[at]! / mean - 1) * shareOf(quantity, block, equation, means),
      );
      return score === null ? [] : { group, quantity, score, matters: score > LEAST_EFFECT * places.length };
    });
  }).sort((first, second) => second.score - first.score);
  return ROW_KINDS.flatMap((kind, group) => {
    const strongest = tests.find((test) => test.group === group);
    if (!strongest?.matters) return [];
    const { quantity, score } = strongest;
    const widened = fit.noise.widening[group]! > 1 && quantity !== EFFECT;
    const chance = widened
      ? chanceAmongWidened(score, agreementOf(fit)[group]!.degrees)
      : chiSquareTail(score, 1);
    if (chance >= FALSE_ALARMS / tests.length) return [];
    return {
      kind,
      words: `the error in ${wordsFor(quantity ?? "rotation")} drifts with ${kindOf(kind).trend.along}`,
    };
  });
}

/** How an equation would move if the quantity were too large by its own size. */
function shareOf(
  quantity: string | null,
  { row, residuals }: Block<Entry>,
  { condition, mix }: Equation,
  means: readonly number[],
): number {
  if (quantity === EFFECT) return condition === null ? 0 : means[condition]!;
  const index = (row.quantities as readonly string[]).indexOf(quantity);
  if (index < 0 || condition !== null) return 0;
  const { value, sd } = row.readings[index]!;
  return mix[index]! * (value / sd - residuals[index]!);
}

/** Any other constant that is fixed at a wrong value shows in χ². A wrong offset does not: its scatter grows to cover it. */
function ofFixedOffsets(analysis: Analysis): MisfitFinding[] {
  const { base, options, parameters, solution } = analysis;
  return solution.problem.estimated.flatMap((index) => {
    const scatter = parameters.scatters[index]!;
    const name = parameters.informedAs(scatter);
    if (!solution.converged || !isFixed(options, name)) return [];
    const freed = {
      ...analysis,
      solution: solve({ ...solution, free: solution.free.with(parameters.slotOf(name), true) }),
    };
    if (!freed.solution.converged) return [];
    const { value, sd, interval95, status } = estimateOf(freed, uncertaintyIn(freed), name);
    const fixed = base[name];
    const reach = Math.abs(interval95[fixed < value ? 0 : 1] - value);
    if (status === "undetermined" || Math.abs(fixed - value) <= TOO_FAR * reach) return [];
    const message =
      `${parameters.spec(name).title} is fixed at ${parameters.format(name, fixed, null)}, but the shots give ${parameters.format(name, value, sd)}. ` +
      `The ${parameters.wordsFor(scatter)} has grown to cover the difference, and is too large.`;
    return { warning: { code: "model-misfit", message, rows: [] }, constants: [name, scatter] };
  });
}
