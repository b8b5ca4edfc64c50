/** Says what an outlier looks like, by trying the usual slips on it until one makes it fit. */
import { formatValue } from "../display.ts";
import type { Analysis } from "../fit/analyse.ts";
import { sheetName } from "../fit/labels.ts";
import { posteriorOf } from "../fit/linear/normal-equations.ts";
import { normalOf } from "../fit/linear/sums.ts";
import type { Outlier } from "../fit/result.ts";
import { linearise, type Block } from "../fit/rows/linearise.ts";
import { withRow, type Entry } from "../fit/rows/row-model.ts";
import { unitSlipsOf } from "../fit/rows/slips.ts";
import { wordsFor } from "../fit/words.ts";
import { aroundOf } from "../fit/solve.ts";
import { chiSquareTail } from "../inference/distributions.ts";
import { defaultSdOf, QUANTITY_SPECS } from "../sheet/quantities.ts";
import type { Quantity, Row } from "../sheet/row.ts";
import { leaveOneOut } from "./leave-one-out.ts";
import { surpriseOf } from "./screen.ts";
import { lowerMedian } from "../inference/vectors.ts";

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

export function describeOutliers({ problem, screening: { outliers, clean }, prepared }: Analysis): Outlier[] {
  if (outliers.length === 0) return [];
  const posterior = posteriorOf(normalOf(clean), clean);
  const around = aroundOf(problem, clean);
  const oddnessOf = oddnessAmong(problem.entries);
  const scoreOf = ({ entry }: Block, { row, penalty, quantity }: Mend): number => {
    const block = linearise(withRow(entry, row), around, clean.noise.widening[row.kind]);
    if (block === null) return Infinity;
    const parts = [true, false].map((ofOffset) => surpriseOf(block, clean.noise, posterior, ofOffset));
    const fits = parts.every(({ chiSquare, degrees }) => chiSquareTail(chiSquare, degrees) > PLAUSIBLE);
    const oddness = quantity === undefined ? 0 : oddnessOf(row, quantity) - oddnessOf(entry.row, quantity);
    return fits ? parts.reduce((sum, { chiSquare }) => sum + chiSquare, penalty + oddness) : Infinity;
  };
  const fate = prepared.options.robust
    ? "Correct it or exclude it."
    : "It is still in the fit: correct it, exclude it, or use the robust loss.";
  return outliers.map((index, rank) => {
    const block = clean.blocks[index]!;
    const { row, quantities } = block.entry;
    const sizes = leaveOneOut(block, 0, clean.noise, posterior).map((each) =>
      each ? Math.abs(each.error / each.sd) : 0,
    );
    const sds = Math.max(...sizes);
    const scored = (rank < MOST_DIAGNOSED ? mendsOf(row, quantities) : []).map((mend) => ({
      mend,
      score: scoreOf(block, mend),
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

/**
 * A reading's χ² against the usual size of its quantity, give or take a factor of 2. A drop fits as well with its height ten times
 * larger as with its rebound ten times smaller, and this tells which was meant.
 */
function oddnessAmong(entries: readonly Entry[]): (row: Row, quantity: Quantity) => number {
  const usual = new Map<Quantity, number>();
  return ({ measured }, quantity) => {
    if (quantity === "rotation" || quantity === "spin") return 0;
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
    row: withReading(row, "rotation", rotation.value - halves * Math.PI, rotation.sd),
    quantity: "rotation",
    words: `a miscount, ${Math.abs(halves) === 1 ? "a half turn" : "two half turns"} too ${halves > 0 ? "many" : "few"}`,
    penalty: Math.abs(halves) === 1 ? PENALTY.halfTurn : PENALTY.wholeTurn,
  }));
}

/** The sd may have been written in the right unit or in the wrong one. */
function unitMends(row: Row, quantity: Quantity): Mend[] {
  const { value, sd, defaultSd } = row.measured[quantity]!;
  return unitSlipsOf(quantity).flatMap(({ factor, words }) => {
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
