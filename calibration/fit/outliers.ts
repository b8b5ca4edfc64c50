/** Says what an outlier looks like, by trying the usual slips on it until one makes it fit, and what it does to the fit. */
import type { FittedName } from "../../engine/constants.ts";
import { formatValue } from "../display.ts";
import { chiSquareTail } from "../inference/distributions.ts";
import { leaveOneOut } from "../inference/leave-one-out.ts";
import { linearise, neighbourhoodOf } from "../inference/linearise.ts";
import { posteriorOf } from "../inference/normal-equations.ts";
import { distanceFromFit } from "../inference/outliers.ts";
import { noiseOf } from "../inference/problem.ts";
import { solve } from "../inference/solve.ts";
import { lowerMedian } from "../inference/vectors.ts";
import { unitSlipsOf, wordsFor } from "../kinds/quantity.ts";
import { spinSign } from "../kinds/shot.ts";
import { sheetName } from "../profile/labels.ts";
import { defaultSdOf, QUANTITY_SPECS } from "../sheet/quantities.ts";
import type { Quantity, Row } from "../sheet/row.ts";
import { uncertaintyIn, type Analysis } from "./analyse.ts";
import { estimateOf } from "./estimates.ts";
import type { Entry } from "./model.ts";
import type { FittedConstant, Outlier } from "./result.ts";
import type { Concern } from "./sanity.ts";

interface Mend {
  readonly cause: Outlier["cause"];
  readonly row: Row;
  readonly quantity?: Quantity;
  readonly words: string;
  /** Added to the mended row's χ², so that a rarer slip must fit better to be believed. */
  readonly penalty: number;
}

/** A mended row must be at least this likely. */
const PLAUSIBLE = 0.002;
/** Each takes some sixty trial fits of the row. A sheet with more has one fault, not many. */
const MOST_DIAGNOSED = 100;
const PENALTY = { halfTurn: 0, wholeTurn: 2, unit: 2, unitAndSd: 5, label: 4 };
/** A row's readings all look equally wrong where it has only one to spare. Then the last, its outcome, is blamed. */
const TIE = 1.001;
/** A constant is worth naming if it moves by this many of its sds, or its error bar grows by this factor. */
const NOTABLE = { sds: 1, widening: 1.5 };

export function describeOutliers({
  model,
  entries,
  options,
  screening: { outliers, clean },
}: Analysis): Outlier[] {
  if (outliers.length === 0) return [];
  const posterior = posteriorOf(clean);
  const around = neighbourhoodOf(clean);
  const oddnessOf = oddnessAmong(entries);
  const scoreOf = (entry: Entry, { row, penalty, quantity }: Mend): number => {
    const block = linearise(model.entryOf(row, entry.slots)!, around);
    if (block === null) return Infinity;
    const parts = (["effect", "rest"] as const).map((part) =>
      distanceFromFit(block, clean.noise, posterior, part),
    );
    const fits = parts.every(({ chiSquare, degrees }) => chiSquareTail(chiSquare, degrees) > PLAUSIBLE);
    const oddness = quantity === undefined ? 0 : oddnessOf(row, quantity) - oddnessOf(entry.row, quantity);
    return fits ? parts.reduce((sum, { chiSquare }) => sum + chiSquare, penalty + oddness) : Infinity;
  };
  const fate = options.robust
    ? "Correct it or exclude it."
    : "It is still in the fit: correct it, exclude it, or use the robust loss.";
  return outliers.map((index, rank) => {
    const block = clean.blocks[index]!;
    const { row, quantities } = block.row;
    const sizes = leaveOneOut(block, 0, clean.noise, posterior).map((each) =>
      each ? Math.abs(each.error / each.sd) : 0,
    );
    const sds = Math.max(...sizes);
    const scored = (rank < MOST_DIAGNOSED ? mendsOf(row, quantities) : []).map((mend) => ({
      mend,
      score: scoreOf(block.row, mend),
    }));
    const mend = scored.filter(({ score }) => score < Infinity).sort((a, b) => a.score - b.score)[0]?.mend;
    const quantity = mend?.quantity ?? blamed(quantities, sizes, sds);
    const suggested = mend?.quantity ? mend.row.measured[quantity]!.value : null;
    const shown = (value: number): string => formatValue(value, null, QUANTITY_SPECS[quantity].unit);
    const reading = `its ${wordsFor(quantity)} of ${shown(row.measured[quantity]!.value)}`;
    const finding =
      mend === undefined
        ? `${reading} is ${sds.toFixed(0)} sds from what the other measurements lead one to expect`
        : suggested === null
          ? `it is far from the other rows, but would fit as ${mend.words}`
          : `${reading} looks like ${mend.words}, since ${shown(suggested)} would fit`;
    const message = `${row.id} (${sheetName(row.file)}, line ${row.line}): ${finding}. ${fate}`;
    return { id: row.id, quantity, cause: mend?.cause ?? "unknown", suggested, message };
  });
}

/** An outlier stays in the fit, so the user is told what it does there, and what it spoils is not called calibrated. */
export function influenceOf(
  analysis: Analysis,
  constants: Readonly<Partial<Record<FittedName, FittedConstant>>>,
  outliers: readonly Outlier[],
): Concern[] {
  const { parameters, options, solution } = analysis;
  if (outliers.length === 0 || options.robust || !solution.converged) return [];
  const clean = withoutOutliers(analysis);
  if (!clean.solution.converged) return [];
  const uncertainty = uncertaintyIn(clean);
  const changes = parameters.all.flatMap((name) => {
    const now = constants[name];
    if (now?.origin !== "rows") return [];
    const { value, sd, status } = estimateOf(clean, uncertainty, name);
    const moves = Math.abs(now.value - value) > NOTABLE.sds * sd;
    if (
      !(moves || now.sd > NOTABLE.widening * sd) ||
      (status === "undetermined" && now.status === "undetermined")
    )
      return [];
    const words = `${parameters.wordsFor(name)} would be ${parameters.format(name, value, sd)}, not ${parameters.format(name, now.value, now.sd)}`;
    // A mean that the outlier moves by less than its own widened error bar is still honest.
    const isSpoilt = moves && (parameters.scatters.includes(name) || Math.abs(now.value - value) > now.sd);
    return { name, words, isSpoilt };
  });
  const subject = outliers.length === 1 ? outliers[0]!.id : `these ${outliers.length} outliers`;
  const outcome =
    changes.length === 0
      ? "no constant would move by more than its error bar"
      : changes.map(({ words }) => words).join("; ");
  return [
    {
      warning: { code: "influence", message: `Without ${subject}, ${outcome}.`, rows: [] },
      spoilt: changes.flatMap(({ name, isSpoilt }) => (isSpoilt ? name : [])),
      caveat: `It is thrown out by ${outliers.length === 1 ? "an outlier" : "outliers"}, still in the fit.`,
    },
  ];
}

/** The screening came before earlier results were held, so its fit is brought into line with the final one. */
function withoutOutliers(analysis: Analysis): Analysis {
  const { problem, free, point: held, noise } = analysis.solution;
  const { clean } = analysis.screening;
  const point = held.map((coordinate, slot) => (free[slot] ? clean.point[slot]! : coordinate));
  const scatters = noise.scatters.map((value, index) =>
    problem.estimated.includes(index) ? clean.noise.scatters[index]! : value,
  );
  const start = {
    ...clean,
    problem,
    free,
    point,
    noise: noiseOf(problem.effects, clean.noise.widening, scatters),
  };
  return { ...analysis, solution: solve(start) };
}

/**
 * A reading's χ² against the usual size of its quantity, give or take a factor of 2. A drop fits as well with its height ten times
 * larger as with its rebound ten times smaller, and this tells which was meant.
 */
function oddnessAmong(entries: readonly Entry[]): (row: Row, quantity: Quantity) => number {
  const usual = new Map<Quantity, number>();
  return ({ measured }, quantity) => {
    if (QUANTITY_SPECS[quantity].values === "signed") return 0;
    if (!usual.has(quantity))
      usual.set(quantity, lowerMedian(entries.flatMap(({ row }) => row.measured[quantity]?.value ?? [])));
    const { value, sd } = measured[quantity]!;
    return Math.log2(Math.max(value, sd) / Math.max(usual.get(quantity)!, sd)) ** 2;
  };
}

function blamed(quantities: readonly Quantity[], sizes: readonly number[], largest: number): Quantity {
  const tied = quantities.filter((_, index) => sizes[index]! * TIE >= largest);
  return tied.findLast((quantity) => quantity !== "diameter") ?? quantities[0]!;
}

function mendsOf(row: Row, quantities: readonly Quantity[]): Mend[] {
  return [
    ...turnMends(row),
    ...quantities.toReversed().flatMap((quantity) => unitMends(row, quantity)),
    ...labelMends(row),
  ];
}

function withReading(row: Row, quantity: Quantity, value: number, sd: number): Row {
  return { ...row, measured: { ...row.measured, [quantity]: { value, sd } } };
}

function turnMends(row: Row): Mend[] {
  const { rotation } = row.measured;
  if (rotation === undefined) return [];
  return [1, -1, 2, -2].map((halves) => ({
    cause: "half-turn",
    row: withReading(row, "rotation", rotation.value - spinSign(row) * halves * Math.PI, rotation.sd),
    quantity: "rotation",
    words: `a miscount, ${Math.abs(halves) === 1 ? "a half turn" : "two half turns"} too ${halves > 0 ? "many" : "few"}`,
    penalty: Math.abs(halves) === 1 ? PENALTY.halfTurn : PENALTY.wholeTurn,
  }));
}

/** The sd may have been written in the right unit or in the wrong one. */
function unitMends(row: Row, quantity: Quantity): Mend[] {
  const { value, sd, defaultSd } = row.measured[quantity]!;
  return unitSlipsOf(QUANTITY_SPECS[quantity]).flatMap(({ factor, words }) => {
    const mendWith = (mendedSd: number, penalty: number): Mend => ({
      cause: "wrong-unit",
      row: withReading(row, quantity, value * factor, mendedSd),
      quantity,
      words: `a wrong unit (${words})`,
      penalty,
    });
    if (defaultSd) return mendWith(defaultSdOf(quantity, value * factor), PENALTY.unit);
    // A vaguer reading fits anything, so it pays for its width as a likelihood would.
    return [
      mendWith(sd, PENALTY.unit),
      ...(factor > 1 ? [mendWith(sd * factor, PENALTY.unitAndSd + 2 * Math.log(factor))] : []),
    ];
  });
}

function labelMends(row: Row): Mend[] {
  const wink = row.wink === "large" ? "small" : "large";
  const mends: Mend[] = [
    { cause: "wrong-wink", row: { ...row, wink }, words: `a ${wink} wink`, penalty: PENALTY.label },
  ];
  if (row.tilt === 0 || row.tilt === 1) {
    const words = `a ${row.tilt === 0 ? "pot" : "squop"}-style shot`;
    mends.push({ cause: "wrong-tilt", row: { ...row, tilt: 1 - row.tilt }, words, penalty: PENALTY.label });
  }
  return mends;
}
