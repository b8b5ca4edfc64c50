/**
 * Faults in a whole column. Every row shares them, so no row stands out, and the fit can agree closely on a wrong value.
 */
import { flatGroup, groups, mean } from "d3";
import type { FittedName } from "../../engine/constants.ts";
import { constantUnit, formatInterval, formatValue } from "../display.ts";
import { chiSquareTail } from "../inference/distributions.ts";
import { overallAgreement } from "../inference/goodness-of-fit.ts";
import { noiseOf } from "../inference/problem.ts";
import { minimise, type Solution } from "../inference/solve.ts";
import { lowerMedian } from "../inference/vectors.ts";
import { unitSlipsOf, wordsFor, type UnitSlip } from "../kinds/quantity.ts";
import { sheetName } from "../profile/labels.ts";
import { defaultSdOf, QUANTITY_SPECS } from "../sheet/quantities.ts";
import { KIND_QUANTITIES, type Measurement, type Quantity, type Warning } from "../sheet/row.ts";
import type { Analysis } from "./analyse.ts";
import { entriesBehind } from "./evidence.ts";
import type { Entry } from "./model.ts";
import type { Estimates, FittedConstant } from "./result.ts";

/** A warning, and the constants that cannot be called calibrated while it stands. */
export interface Concern {
  readonly warning: Warning;
  readonly spoilt: readonly FittedName[];
  /** One sentence, for each of those constants. */
  readonly caveat: string;
}

/** One quantity of the rows of one kind in one sheet. */
interface Column {
  readonly file: string;
  readonly quantity: Quantity;
  readonly entries: readonly Entry[];
  readonly readings: readonly Measurement[];
}

/** A column is faint if its middle reading is under this many of its sds. */
const FAINT = 2;
/** Errors that had to be widened this much hint at a wrong unit. */
const MUCH_WIDENED = 1.5;
/** Units are tried on so many rows of each sheet and kind, and on so many rows and columns in all. */
const SAMPLE = { each: 6, rows: 80, columns: 20 };
/** Added to χ² for each thing that is odd, and for each rarer mix-up of units up to a limit. */
const PENALTY = { unexpectedValue: 25, unusualColumn: 9, faintColumn: 9, rarity: 1, rarest: 4 };
/** Another unit must lower that score by this much, and leave a χ² at least this likely. */
const CONVINCING = { gain: 12, chance: 1e-4 };
/** Those trials allow a hand this many times as unsteady as the prior's. */
const SCATTER_ALLOWANCE = 4;
/** Fewer could all be whole half turns by chance. */
const FEWEST_COUNTED = 3;

export function sanityOf(analysis: Analysis, estimates: Estimates): Concern[] {
  const columns = flatGroup(
    analysis.entries,
    ({ row }) => row.file,
    ({ row }) => row.kind,
  ).flatMap(([file, kind, all]) =>
    KIND_QUANTITIES[kind]
      .map((quantity) => ({
        file,
        quantity,
        entries: all.filter(({ quantities }) => quantities.includes(quantity)),
      }))
      .filter(({ entries }) => entries.length > 0)
      .map((column) => ({
        ...column,
        readings: column.entries.map(({ row }) => row.measured[column.quantity]!),
      })),
  );
  const unexpected = analysis.parameters.names.filter((name) =>
    isUnexpected(analysis, name, estimates[name]),
  );
  const coarse = coarseCounts(analysis, estimates);
  const faint = columns.filter(
    (column) => isFaint(column.readings) && !(column.quantity === "rotation" && coarse.length > 0),
  );
  const slip = likeliestSlip(
    analysis,
    columns.filter((column) => faint.includes(column) || isSuspect(analysis, estimates, unexpected, column)),
  );
  const isExplained = (name: FittedName): boolean => slip?.spoilt.includes(name) === true;
  return [
    ...(slip === null ? [] : [slip]),
    ...coarse,
    ...faint.filter((column) => column !== slip?.column).map(faintConcern),
    ...unexpected
      .filter((name) => !isExplained(name))
      .map((name) => unexpectedConcern(analysis, name, estimates[name])),
  ];
}

function middleOf(readings: readonly Measurement[]): number {
  return lowerMedian(readings.map(({ value }) => Math.abs(value)));
}

function isFaint(readings: readonly Measurement[]): boolean {
  return readings.filter(({ value, sd }) => Math.abs(value) < FAINT * sd).length > readings.length / 2;
}

function isWithin(value: number, span: readonly [number, number] | undefined): boolean {
  return span === undefined || (value >= span[0] && value <= span[1]);
}

function isUnexpected(
  { parameters }: Analysis,
  name: FittedName,
  { status, value }: FittedConstant,
): boolean {
  return status === "determined" && !isWithin(value, parameters.spec(name).expected);
}

function isSuspect(
  { solution, screening }: Analysis,
  estimates: Estimates,
  unexpected: readonly FittedName[],
  column: Column,
): boolean {
  const { entries, quantity } = column;
  const isOdd = (name: FittedName): boolean =>
    unexpected.includes(name) || estimates[name].status === "at-bound";
  // A lone row that differs from the rest of its kind is an outlier, and is named as one.
  if (entries.length === 1 && screening.outliers.some((index) => solution.problem.rows[index] === entries[0]))
    return false;
  return (
    !solution.converged ||
    solution.noise.widening[entries[0]!.group]! > MUCH_WIDENED ||
    !isWithin(middleOf(column.readings), QUANTITY_SPECS[quantity].usual) ||
    [...new Set(entries.map(({ informs }) => informs))].flat().some(isOdd)
  );
}

/** Refits a sample of the rows with each suspect column in each other unit that would give it a usual size. */
function likeliestSlip(
  analysis: Analysis,
  suspects: readonly Column[],
): (Concern & { readonly column: Column }) | null {
  const trials = suspects.slice(0, SAMPLE.columns).flatMap((column) => {
    const spec = QUANTITY_SPECS[column.quantity];
    const middle = middleOf(column.readings);
    return unitSlipsOf(spec).flatMap((slip, rank) =>
      isWithin(middle * slip.factor, spec.usual) ? { column, slip, rank } : [],
    );
  });
  if (trials.length === 0) return null;
  const sample = sampleOf(analysis.entries, suspects);
  const asGiven = scoreOf(analysis, refit(analysis, sample));
  const scored = trials.flatMap(({ column, slip, rank }) => {
    const mend = mender(column, slip);
    const members = new Set(column.entries);
    const mended = sample.map((entry) => {
      const { row, slots } = entry;
      if (!members.has(entry)) return entry;
      const measured = { ...row.measured, [column.quantity]: mend(row.measured[column.quantity]!) };
      return analysis.model.entryOf({ ...row, measured }, slots)!;
    });
    const fit = refit(analysis, mended);
    if (!isPlausible(analysis, fit)) return [];
    const readings = column.readings;
    const oddness = oddnessOf(column.quantity, readings.map(mend)) - oddnessOf(column.quantity, readings);
    const gain = asGiven - scoreOf(analysis, fit) - oddness - Math.min(rank * PENALTY.rarity, PENALTY.rarest);
    return gain > CONVINCING.gain ? { column, slip, gain } : [];
  });
  const best = scored.sort((first, second) => second.gain - first.gain)[0];
  return best === undefined
    ? null
    : { ...slipConcern(analysis, best.column, best.slip), column: best.column };
}

/** Evenly spaced rows from each set that informs the same constants in the same sheet, the suspects' first. */
function sampleOf(entries: readonly Entry[], suspects: readonly Column[]): Entry[] {
  const spaced = [...suspects.map((column) => column.entries), entries].flatMap((part) =>
    groups(part, ({ row, informs }) => `${informs.join()} ${row.file}`).flatMap(([, alike]) =>
      alike.filter((_, at) => at % Math.ceil(alike.length / SAMPLE.each) === 0),
    ),
  );
  return [...new Set(spaced)].slice(0, SAMPLE.rows);
}

/** A stated sd is in its column's unit, unless it dwarfs the readings. */
function mender(column: Column, { factor }: UnitSlip): (reading: Measurement) => Measurement {
  const sdFactor = isFaint(column.readings) ? 1 : factor;
  return ({ value, sd, defaultSd }) => ({
    value: value * factor,
    sd: defaultSd ? defaultSdOf(column.quantity, value * factor) : sd * sdFactor,
  });
}

/** From the priors, with the sds as stated and the scatters held, so that nothing can absorb a wrong unit. */
function refit({ model, parameters, trials, solution }: Analysis, rows: readonly Entry[]): Solution<Entry> {
  const { free, point, noise } = solution;
  const scatters = parameters.scatters.map((name) => SCATTER_ALLOWANCE * parameters.spec(name).value);
  return minimise({
    problem: model.problemOf(rows, trials, []),
    point: point.map((coordinate, slot) => (free[slot] ? 0 : coordinate)),
    free,
    blocks: [],
    weights: rows.map(() => 1),
    noise: noiseOf(
      model.effects,
      noise.widening.map(() => 1),
      scatters,
    ),
  });
}

function unexpectedIn({ parameters }: Analysis, { point, free }: Solution): number {
  return parameters.names.filter(
    (name, slot) => free[slot] && !isWithin(parameters.valueIn(point, name), parameters.spec(name).expected),
  ).length;
}

function scoreOf(analysis: Analysis, fit: Solution): number {
  return fit.cost + PENALTY.unexpectedValue * unexpectedIn(analysis, fit);
}

function isPlausible(analysis: Analysis, fit: Solution): boolean {
  if (!fit.converged || unexpectedIn(analysis, fit) > 0) return false;
  const { chiSquare, degrees } = overallAgreement(fit);
  return chiSquareTail(chiSquare, Math.max(degrees, 1)) > CONVINCING.chance;
}

function oddnessOf(quantity: Quantity, readings: readonly Measurement[]): number {
  const isUnusual = !isWithin(middleOf(readings), QUANTITY_SPECS[quantity].usual);
  return PENALTY.unusualColumn * Number(isUnusual) + PENALTY.faintColumn * Number(isFaint(readings));
}

function idsOf(entries: readonly Entry[]): string[] {
  return entries.map(({ row }) => row.id);
}

function nameOf({ file, quantity }: Column): string {
  return `${sheetName(file)}, column ${QUANTITY_SPECS[quantity].column}`;
}

function slipConcern(analysis: Analysis, column: Column, { factor, words }: UnitSlip): Concern {
  const { quantity, entries } = column;
  const readings = column.readings;
  const shown = (value: number): string =>
    formatValue(Number(value.toPrecision(12)), null, QUANTITY_SPECS[quantity].unit);
  const middle = middleOf(readings);
  const faintness = isFaint(readings) ? "The readings are hardly larger than their errors, and a" : "A";
  const message =
    `${nameOf(column)}: it is probably in another unit, such as ${words}. ` +
    `${faintness} typical ${wordsFor(quantity)} of ${shown(middle)} would make more sense as ${shown(middle * factor)}. ` +
    "Check the unit in the header.";
  const members = new Set(entries);
  return {
    warning: { code: "wrong-unit", message, rows: idsOf(entries) },
    spoilt: analysis.parameters.all.filter((name) =>
      entriesBehind(analysis, name).some((entry) => members.has(entry)),
    ),
    caveat: `It rests on a column, ${QUANTITY_SPECS[quantity].column}, that is probably in another unit.`,
  };
}

/** Such readings are honest if their unit is right, and then so is the wide error bar that they give. */
function faintConcern(column: Column): Concern {
  const message =
    `${nameOf(column)}: most readings are hardly larger than their errors. ` +
    "Check the unit in the header, give the true sds if they are smaller, or measure something larger.";
  return {
    warning: { code: "faint-readings", message, rows: idsOf(column.entries) },
    spoilt: [],
    caveat: "",
  };
}

function unexpectedConcern(
  { parameters }: Analysis,
  name: FittedName,
  { value, sd }: FittedConstant,
): Concern {
  const { title, expected, unit } = parameters.spec(name);
  const message =
    `${title} is ${parameters.format(name, value, sd)}, where ${formatInterval(expected!, null, constantUnit(unit))} was expected. ` +
    "That span is a guess, so it may be right. Check the units, and the wink's size and mass.";
  return { warning: { code: "unexpected-value", message, rows: [] }, spoilt: [], caveat: "" };
}

/** Counting only completed half turns loses a quarter turn from each shot, on average, and a squop turns little more. */
function coarseCounts({ entries, parameters, model }: Analysis, estimates: Estimates): Concern[] {
  const step = QUANTITY_SPECS.rotation.countedIn!;
  return parameters.scatters.flatMap((scatter) => {
    const name = parameters.informedAs(scatter);
    const counted = entries.filter(
      ({ informs, row }) => informs.includes(name) && row.measured.rotation && !row.measured.spin,
    );
    const steps = counted.map(({ row }) => Math.abs(row.measured.rotation!.value) / step);
    const isWhole = steps.every((count) => Math.abs(count - Math.round(count)) < 1e-3);
    if (!model.isOfLaunch(name) || counted.length < FEWEST_COUNTED || !isWhole) return [];
    const { value, sd } = estimates[name];
    const loss = 0.5 / (mean(steps)! + 0.5);
    // A loss of half or more is always named, so that an offset of zero is caught too.
    if (loss < 0.5 && (loss * value) / (1 - loss) < sd) return [];
    const message =
      `The rotations behind the ${parameters.wordsFor(name)} are all whole half turns, which is too coarse for these shots. ` +
      `If only completed half turns were counted, it is about ${Math.round(100 * loss)}% too low. ` +
      "Read the angle at the landing too, to the nearest 20°, or measure the shots from a clip.";
    return {
      warning: { code: "coarse-counts", message, rows: idsOf(counted) },
      spoilt: [name, scatter],
      caveat: "It rests on rotations that were counted too coarsely.",
    };
  });
}
