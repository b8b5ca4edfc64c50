/** What to measure next. An sd does not depend on how the rows come out, so it can be worked out before they exist. */
import { FITTED_SPECS, type Constants, type FittedName } from "../../engine/constants.ts";
import { lowerMedian } from "../inference/vectors.ts";
import { displayUnitOf, roundToSd, withUnit } from "../display.ts";
import type { Analysis } from "../fit/analyse.ts";
import { freeAfterHolding } from "../fit/holding.ts";
import {
  addEquation,
  copyNormal,
  posteriorOf,
  varianceOf,
  type Normal,
} from "../fit/linear/normal-equations.ts";
import { coordinateOf, PARAMETERS, priorSdAt, SLOT } from "../fit/parameters.ts";
import { isFixed } from "../fit/options.ts";
import type { Advice, FittedConstant } from "../fit/result.ts";
import { linearise } from "../fit/rows/linearise.ts";
import { entryOf } from "../fit/rows/usefulness.ts";
import { aroundOf } from "../fit/solve.ts";
import { carryHeld } from "../fit/uncertainty.ts";
import { defaultSdOf } from "../sheet/quantities.ts";
import type { Quantity, Row, RowKind } from "../sheet/row.ts";
import { rowOf } from "../synth/experiment.ts";
import { PRACTICALS, REPEATS, type Practical } from "./measurements.ts";

/** A measurement that leaves more than this share of an sd is not worth recommending. */
const WORTHWHILE = 0.98;

/** Ranked by the share of its constant's sd that each would remove, if added to these rows. */
export function adviceOf(
  analysis: Analysis,
  normal: Normal,
  constants: Readonly<Record<FittedName, FittedConstant>>,
  engine: Constants,
): Advice[] {
  const practicals = PRACTICALS.filter(
    ({ constant }) =>
      !isFixed(analysis.prepared.options, constant) &&
      (constant !== "dragCoefficient" || engine.model === "air"),
  );
  return practicals
    .map((practical): Advice => {
      const { code, action, constant } = practical;
      const rows = plannedRows(analysis, practical, engine);
      const { value, sd: sdNow } = constants[constant];
      const sdAfter =
        priorSdAt(constant, value) *
        Math.sqrt(covarianceWith(analysis, normal, rows, engine)[SLOT[constant]]![SLOT[constant]]!);
      return {
        code,
        action,
        constant,
        sdNow,
        sdAfter,
        message: `${action}: ${promise(constant, sdNow, sdAfter)}.`,
        rows,
      };
    })
    .filter(({ sdNow, sdAfter }) => sdAfter < WORTHWHILE * sdNow)
    .sort((first, second) => first.sdAfter / first.sdNow - second.sdAfter / second.sdNow);
}

/** "mat restitution ±0.03 becomes ±0.011". A small gain gets two figures, or it would not show. */
function promise(name: FittedName, sdNow: number, sdAfter: number): string {
  const unit = displayUnitOf(name);
  const shown = (sd: number): string =>
    withUnit(sdAfter > sdNow / 2 ? String(Number(sd.toPrecision(2))) : roundToSd(sd, sd), unit);
  return `${FITTED_SPECS[name].title.toLowerCase()} ±${shown(sdNow / unit.size)} becomes ±${shown(sdAfter / unit.size)}`;
}

/** They are taken to be measured as well as the user's own rows are, or where there are none, with the default sds. */
function plannedRows({ problem }: Analysis, { code, expect }: Practical, engine: Constants): Row[] {
  const experiment = expect(engine);
  const usualSd = (kind: RowKind, quantity: Quantity): number =>
    lowerMedian(
      problem.entries.flatMap(({ row }) =>
        row.kind === kind && !row.measured[quantity]?.defaultSd ? (row.measured[quantity]?.sd ?? []) : [],
      ),
    );
  const row = rowOf(
    experiment,
    { id: code, file: "advice", line: 0, source: "expected, not measured" },
    (quantity, value) => ({
      value,
      sd: usualSd(experiment.kind, quantity) || defaultSdOf(quantity, value),
    }),
  );
  return Array.from({ length: REPEATS }, (_, index) => ({
    ...row,
    id: `${code}-${index + 1}`,
    line: index + 2,
  }));
}

/** The covariance that a fit would report with these identical rows added, holding what it would hold. */
function covarianceWith(
  { prepared, problem, solution }: Analysis,
  before: Normal,
  rows: readonly Row[],
  engine: Constants,
): number[][] {
  const point = solution.point.map((coordinate, slot) =>
    slot < PARAMETERS.length ? coordinateOf(PARAMETERS[slot]!, engine[PARAMETERS[slot]!]) : coordinate,
  );
  const { noise } = solution;
  const { kind } = rows[0]!;
  const entry = entryOf(rows[0]!, engine.model, problem.entries.at(-1)!.ruler)!;
  const normal = copyNormal(before);
  for (const equation of linearise(entry, aroundOf(problem, { point, noise }), noise.widening[kind])
    ?.equations ?? []) {
    addEquation(normal, equation, rows.length / varianceOf(equation, kind, noise));
  }
  const unfixed = point.map(
    (_, slot) => slot >= PARAMETERS.length || !isFixed(prepared.options, PARAMETERS[slot]!),
  );
  const fit = { point, free: freeAfterHolding(prepared, normal, { point, free: unfixed }, false) };
  return carryHeld(prepared, normal, posteriorOf(normal, fit), fit);
}
