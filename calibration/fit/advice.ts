/** What to measure next. An sd does not depend on how the rows come out, so it can be worked out before they exist. */
import { type Constants, type FittedName, type FittedSpec, priorSd } from "../../engine/constants.ts";
import { constantUnit, roundToSd, withUnit } from "../display.ts";
import { linearise, neighbourhoodOf } from "../inference/linearise.ts";
import { addEquation, copyNormal, Posterior, type NormalEquations } from "../inference/normal-equations.ts";
import { noiseOf, varianceOf } from "../inference/problem.ts";
import { carryHeld } from "../inference/uncertainty.ts";
import { lowerMedian } from "../inference/vectors.ts";
import type { Practical } from "../kinds/kind.ts";
import { defaultSdOf } from "../sheet/quantities.ts";
import {
  KIND_QUANTITIES,
  kindOf,
  mapKinds,
  ROW_KINDS,
  type Quantity,
  type Row,
  type RowKind,
} from "../sheet/row.ts";
import { rowOf } from "../synth/synth.ts";
import type { Analysis } from "./analyse.ts";
import { freeAfterHolding, heldCovariance } from "./holding.ts";
import { isFixed } from "./prepare.ts";
import type { Advice, FitResult } from "./result.ts";

/** A measurement that leaves more than this share of an sd is not worth recommending. */
const WORTHWHILE = 0.98;
/** Each action says "five". */
const REPEATS = 5;

/** Ranked by the share of its constant's sd that each would remove, if added to these rows. */
export function adviceOf(
  analysis: Analysis,
  normal: NormalEquations,
  { names, constants, engine }: Pick<FitResult, "names" | "constants" | "engine">,
): Advice[] {
  const { parameters, options, entries } = analysis;
  // A sheet of the hand alone raises no question about the mat.
  if (entries.length === 0) return [];
  const usualSds = mapKinds((kind) => statedSds(analysis, kind));
  const adviceOn = (kind: RowKind, practical: Practical): Advice => {
    const { code, action, constant } = practical;
    const rows = plannedRows(usualSds[kind], kind, practical, engine);
    const { value, sd: sdNow } = constants[constant];
    const spec = parameters.spec(constant);
    const sdAfter = priorSd(spec, value) * Math.sqrt(varianceWith(analysis, normal, rows, engine, constant));
    return {
      code,
      action,
      constant,
      sdNow,
      sdAfter,
      message: `${action}: ${promise(spec, sdNow, sdAfter)}.`,
      rows,
    };
  };
  return ROW_KINDS.flatMap((kind) =>
    kindOf(kind)
      .practicals.filter(({ constant }) => names.includes(constant) && !isFixed(options, constant))
      .map((practical) => adviceOn(kind, practical)),
  )
    .filter(({ sdNow, sdAfter }) => sdAfter < WORTHWHILE * sdNow)
    .sort((first, second) => first.sdAfter / first.sdNow - second.sdAfter / second.sdNow);
}

/** "mat restitution ±0.03 becomes ±0.011". A small gain gets two figures, or it would not show. */
function promise(spec: FittedSpec, sdNow: number, sdAfter: number): string {
  const unit = constantUnit(spec.unit);
  const shown = (sd: number): string =>
    withUnit(sdAfter > sdNow / 2 ? String(Number(sd.toPrecision(2))) : roundToSd(sd, sd), unit);
  return `${spec.title.toLowerCase()} ±${shown(sdNow / unit.size)} becomes ±${shown(sdAfter / unit.size)}`;
}

/** The median for each quantity, and zero where no row states one. */
function statedSds({ entries }: Analysis, kind: RowKind): Map<Quantity, number> {
  const ofKind = entries.filter(({ row }) => row.kind === kind);
  return new Map(
    KIND_QUANTITIES[kind].map((quantity) => {
      const stated = ofKind
        .map(({ row }) => row.measured[quantity])
        .filter((reading) => reading && !reading.defaultSd);
      return [quantity, lowerMedian(stated.map((reading) => reading!.sd))];
    }),
  );
}

/** They are taken to be measured as well as the user's own rows are, or where there are none, with the default sds. */
function plannedRows(
  usualSds: ReadonlyMap<Quantity, number>,
  kind: RowKind,
  practical: Practical,
  engine: Constants,
): Row[] {
  const { code } = practical;
  const row = rowOf(
    practical.expect(engine),
    { kind, id: code, file: "advice", line: 0, source: "expected, not measured" },
    (quantity, value) => ({ value, sd: usualSds.get(quantity) || defaultSdOf(quantity, value) }),
  );
  return Array.from({ length: REPEATS }, (_, index) => ({
    ...row,
    id: `${code}-${index + 1}`,
    line: index + 2,
  }));
}

/** The variance, in coordinates, that a fit would report with these identical rows added, holding what it would hold. */
function varianceWith(
  analysis: Analysis,
  before: NormalEquations,
  rows: readonly Row[],
  engine: Constants,
  name: FittedName,
): number {
  const { parameters, model, entries, options, solution } = analysis;
  const { problem } = solution;
  const point = solution.point.map((coordinate, slot) => {
    const each = parameters.names[slot];
    return each === undefined ? coordinate : parameters.coordinateOf(each, engine[each]);
  });
  const entry = model.entryOf(rows[0]!, entries.at(-1)!.slots)!;
  const noise = noiseOf(model.effects, solution.noise.widening, solution.noise.scatters);
  const normal = copyNormal(before);
  for (const equation of linearise(entry, neighbourhoodOf({ problem, point, noise }))?.equations ?? [])
    addEquation(normal, equation, rows.length / varianceOf(equation, noise));
  const unfixed = point.map(
    (_, slot) => slot >= parameters.names.length || !isFixed(options, parameters.names[slot]!),
  );
  const free = freeAfterHolding(analysis, normal, { problem, point, free: unfixed }, false);
  const slot = parameters.slotOf(name);
  return carryHeld(heldCovariance(analysis, free), normal, new Posterior(normal, { problem, point, free }))[
    slot
  ]![slot]!;
}
