/** The slope of each offset against a column, as one more coordinate of the fit. */
import { group, mean, sum } from "d3";
import { priorSd, type FittedName } from "../../../engine/constants.ts";
import { InputError } from "../../../engine/input-error.ts";
import { countOf, listOf, listSome } from "../../../engine/words.ts";
import { constantUnit, formatInterval, formatValue, PURE_NUMBER, type DisplayUnit } from "../../display.ts";
import { scaledChiSquareTail, studentQuantile } from "../../inference/distributions.ts";
import type { Joint, Part } from "../../inference/joint.ts";
import { lineariseAll, neighbourhoodOf } from "../../inference/linearise.ts";
import { normalOf } from "../../inference/normal-equations.ts";
import { effectEquation, type Block } from "../../inference/problem.ts";
import { sandwich } from "../../inference/vectors.ts";
import type { Engine } from "../../kinds/kind.ts";
import { wordsFor } from "../../kinds/quantity.ts";
import { fittedLabel } from "../../profile/labels.ts";
import { columnsOf as readHeaders } from "../../sheet/columns.ts";
import { QUANTITY_SPECS } from "../../sheet/quantities.ts";
import { KIND_QUANTITIES, type Quantity, type Row, type Warning } from "../../sheet/row.ts";
import { quote } from "../../text/problems.ts";
import type { Analysis } from "../analyse.ts";
import { columnKey, findColumn, noSuchColumn, numbersOf, ownColumnsOf } from "../columns.ts";
import { evidenceFrom } from "../evidence.ts";
import type { Entry } from "../model.ts";
import type { Trend } from "../result.ts";
import { shotAlone, type ShotEstimate } from "../../shot-alone.ts";
import type { Grouping } from "./grouping.ts";
import { layOut, solveParts } from "./parts.ts";
import { formatPValue, NOTABLE_CHANCE, slopeUnit } from "./group-names.ts";

interface Covariate {
  readonly name: string;
  readonly unit: DisplayUnit;
  valueOf(block: Block<Entry>, engine: Engine, widening: number): ShotEstimate | null;
}

/** A shot that shows its offset, and has a value in every column. */
interface Shot {
  readonly entry: Entry;
  readonly part: number;
  readonly values: readonly ShotEstimate[];
  /** By slot: how fast that coordinate moves the mean of this shot's offset. */
  readonly shares: ReadonlyMap<number, number>;
}

/** One slope to fit. */
interface Line {
  readonly covariate: number;
  readonly name: FittedName;
  readonly shots: readonly Shot[];
  /** For each part, the column's mean. */
  readonly centres: ReadonlyMap<number, number>;
  /** Of the column's true values about those means. */
  readonly variance: number;
}

/** A slope's prior is this many of the offset's prior sds for each sd of the column: far too wide to matter. */
const VAGUE = 30;
/** Shots beyond one for each group's level and one for each slope. */
const LEAST_SPARE = 3;
/** The offset is worked out from these, so it would follow them whatever the hand did. */
const OUTCOMES: readonly Quantity[] = ["spin", "rotation"];
const QUANTITIES = KIND_QUANTITIES.shot.filter((name) => !OUTCOMES.includes(name));

/** The names that a trend can be fitted against. */
export function trendChoices(rows: readonly Row[]): string[] {
  const shots = rows.filter(({ kind }) => kind === "shot");
  const numeric = ownColumnsOf(shots).filter((column) => {
    const numbers = shots.map(numbersOf(column, shots)).filter((each) => each !== null);
    return numbers.every((each) => typeof each === "number") && new Set(numbers).size > 1;
  });
  const known = QUANTITIES.filter((name) => shots.some(({ measured }) => name !== "force" || measured.force));
  return [...known.map(wordsFor), ...numeric.map(({ name }) => name)];
}

export function covariatesOf(names: readonly string[], rows: readonly Row[]): Covariate[] {
  return Array.from(group(names, columnKey).values(), ([name]) => covariateOf(name!, rows));
}

function covariateOf(name: string, rows: readonly Row[]): Covariate {
  const shots = rows.filter(({ kind }) => kind === "shot");
  const own = findColumn(ownColumnsOf(shots), name);
  if (own !== undefined) {
    const numberOf = numbersOf(own, shots);
    const bad = shots.find((row) => typeof (numberOf(row) ?? 0) !== "number");
    if (bad !== undefined) {
      const { problem } = numberOf(bad) as { problem: string };
      throw new InputError(
        `${bad.file}, line ${bad.line}, ${quote(own.name)}: ${problem} A trend needs numbers: to compare names, group by the column instead.`,
      );
    }
    const valueOf = ({ row }: Block<Entry>): ShotEstimate | null => {
      const value = numberOf(row.row);
      return typeof value === "number" ? { value, sd: 0, withOffset: 0 } : null;
    };
    return { name, unit: PURE_NUMBER, valueOf };
  }
  const [header] = readHeaders([name]);
  const quantity = KIND_QUANTITIES.shot.find((each) => header?.role === "value" && header.field === each);
  if (quantity !== undefined && OUTCOMES.includes(quantity)) {
    throw new InputError(
      `The offset is worked out from the ${quantity}, so a trend against it would mean nothing. Try force, speed or elevation.`,
    );
  }
  if (shots.length === 0)
    throw new InputError("A trend is the slope of the shots' offsets, and these rows hold no shot.");
  if (quantity === undefined || !trendChoices(shots).includes(wordsFor(quantity)))
    throw noSuchColumn(name, "fit a trend against", trendChoices(shots));
  return {
    name,
    unit: QUANTITY_SPECS[quantity].unit,
    valueOf: (...given) => fittedQuantity(quantity, ...given),
  };
}

/** The whole flight gives a quantity better than its one reading does, unless the readings disagree with the model. */
function fittedQuantity(
  quantity: Quantity,
  { row: entry, unknowns }: Block<Entry>,
  engine: Engine,
  widening: number,
): ShotEstimate | null {
  const { force } = entry.row.measured;
  if (quantity === "force" && (force === undefined || widening > 1))
    return force === undefined ? null : { value: force.value, sd: force.sd, withOffset: 0 };
  const readings = entry.readings.map(({ value, sd }, at) => ({
    quantity: entry.quantities[at]!,
    measured: value,
    sd: sd * widening,
  }));
  return shotAlone(engine, entry.row, readings, unknowns)(quantity);
}

/** `parts` are the groups' fits, or the pooled fit alone. Several columns are fitted together, each at fixed values of the others. */
export function fitTrends(
  analysis: Analysis,
  grouping: Grouping,
  rows: readonly Row[],
  parts: readonly Pick<Part<Entry>, "problem" | "point" | "noise" | "blocks">[],
  outliers: { has(row: Row): boolean },
): { trends: Trend[]; warnings: Warning[] } {
  const { parameters, solution, options } = analysis;
  const covariates = covariatesOf(options.trend ?? [], rows);
  const warnings: Warning[] = [];
  const warn = (code: string, message: string, ids: string[] = []): [] => (
    warnings.push({ code, message, rows: ids }),
    []
  );
  const { shots, lacking } = shotsOf(parts, covariates);
  const columns = listOf(covariates.map(({ name }) => quote(name)));
  if (shots.length === 0)
    return {
      trends: warn(
        "no-trend",
        `No shot shows its offset and has a value for ${columns}, so no trend was fitted.`,
      ),
      warnings,
    };
  if (lacking.length > 0) {
    const ids = lacking.map(({ row }) => row.id);
    warn(
      "blank-cells",
      `The trend leaves out ${countOf(ids.length, "shot")} with no value for ${columns}: ${listSome(ids)}.`,
      ids,
    );
  }
  const lines = covariates.flatMap((covariate, index) =>
    solution.problem.effects.reads.flatMap((slot) => {
      const name = parameters.names[slot]!;
      const own = shots.filter(({ shares }) => shares.has(slot));
      if (own.length === 0) return [];
      const line = lineOf(own, index, name, covariates.length);
      return typeof line === "string"
        ? warn(
            "no-trend",
            `The ${parameters.wordsFor(name)} has no slope against ${quote(covariate.name)}, because ${line}.`,
          )
        : line;
    }),
  );
  if (lines.length === 0) return { trends: [], warnings };
  const joint = solveLines(analysis, grouping, lines, shots, outliers);
  if (!joint?.converged)
    return { trends: warn("no-trend", `The fit of a trend against ${columns} did not converge.`), warnings };
  return {
    trends: lines.map((line, index) => {
      const trend = trendOf(
        analysis,
        joint,
        line,
        solution.point.length + index,
        covariates[line.covariate]!,
      );
      if (options.robust || !line.shots.some(({ entry }) => outliers.has(entry.row))) return trend;
      return withTrendCaveat(trend, "An outlier that is still in the fit bears on it.");
    }),
    warnings,
  };
}

export function withTrendCaveat(trend: Trend, caveat: string): Trend {
  return {
    ...trend,
    provenance: fittedLabel([trend.provenance, "qualified"]),
    message: `${trend.message} ${caveat}`,
  };
}

function shotsOf(
  parts: Parameters<typeof fitTrends>[3],
  covariates: readonly Covariate[],
): { shots: Shot[]; lacking: Entry[] } {
  const [shots, lacking]: [Shot[], Entry[]] = [[], []];
  parts.forEach((fit, part) => {
    const { state, meanSlopes } = neighbourhoodOf(fit);
    for (const block of fit.blocks) {
      const { condition = null, group = 0 } = effectEquation(block) ?? {};
      if (condition === null) continue;
      const values = covariates.map((each) =>
        each.valueOf(block, state as Engine, fit.noise.widening[group]!),
      );
      const shares = meanSlopes.flatMap(({ slot, slopes }) =>
        slopes[condition] ? [[slot, slopes[condition]] as const] : [],
      );
      if (values.every((value) => value !== null))
        shots.push({ entry: block.row, part, values, shares: new Map(shares) });
      else lacking.push(block.row);
    }
  });
  return { shots, lacking };
}

/** Or why there can be none. */
function lineOf(shots: readonly Shot[], covariate: number, name: FittedName, slopes: number): Line | string {
  const valueOf = ({ values }: Shot): number => values[covariate]!.value;
  const sets = group(shots, ({ part }) => part);
  if (shots.length - sets.size - slopes < LEAST_SPARE)
    return `it rests on only ${countOf(shots.length, "shot")}`;
  const centres = new Map(Array.from(sets, ([part, members]) => [part, mean(members, valueOf)!]));
  const seen =
    sum(shots, (shot) => (valueOf(shot) - centres.get(shot.part)!) ** 2) / (shots.length - sets.size);
  const noise = mean(shots, ({ values }) => values[covariate]!.sd ** 2)!;
  const where = sets.size > 1 ? " within a group" : "";
  if ([...sets.values()].every((members) => members.every((shot) => valueOf(shot) === valueOf(members[0]!))))
    return `the column never changes${where}`;
  if (seen < 2 * noise) return `the column changes${where} by little more than its measuring error`;
  return { covariate, name, shots, centres, variance: seen - noise };
}

/**
 * An error in the column would flatten the slope, and one that the offset shares would tilt it. So each value is
 * replaced by what it most likely was, and the offset is freed of the error that this implies (regression calibration).
 */
function solveLines(
  analysis: Analysis,
  grouping: Grouping,
  lines: readonly Line[],
  shots: readonly Shot[],
  outliers: { has(row: Row): boolean },
): Joint<Entry> | null {
  const { parameters, solution, options } = analysis;
  const regressed = new Map(
    shots.map(({ entry, part, values, shares }) => {
      let known = 0;
      const whole = sum(shares, ([slot, share]) =>
        Math.abs(share / priorSd(parameters.spec(parameters.names[slot]!), 1)),
      );
      const terms = lines.flatMap(({ covariate, name, centres, variance }, index) => {
        const share = shares.get(parameters.slotOf(name));
        if (share === undefined) return [];
        const { value, sd, withOffset } = values[covariate]!;
        const distance = (value - centres.get(part)!) / (variance + sd ** 2);
        known += (Math.abs(share / priorSd(parameters.spec(name), 1)) / whole) * withOffset * distance;
        return { slot: solution.point.length + index, slope: VAGUE * share * Math.sqrt(variance) * distance };
      });
      return [entry, entry.along({ known, terms })];
    }),
  );
  const layout = layOut(analysis, grouping, lines.length);
  const parts: Part<Entry>[] = [];
  for (const part of layout.parts) {
    const kept = part.blocks.filter(
      (block) => regressed.has(block.row) || effectEquation(block) === undefined,
    );
    const problem = { ...part.problem, rows: kept.map(({ row }) => regressed.get(row) ?? row) };
    const blocks = lineariseAll({ ...part, problem, blocks: kept });
    if (blocks === null) return null;
    parts.push({ ...part, problem, blocks, weights: blocks.map(() => 1) });
  }
  return solveParts({ ...layout, parts }, options.robust, ({ row }) => outliers.has(row));
}

function trendOf(
  { parameters }: Analysis,
  joint: Joint<Entry>,
  line: Line,
  slot: number,
  covariate: Covariate,
): Trend {
  const { name, shots } = line;
  const spec = parameters.spec(name);
  const level = mean(shots, ({ part }) => parameters.valueIn(joint.parts[part]!.point, name))!;
  const scale = (VAGUE * priorSd(spec, level)) / Math.sqrt(line.variance);
  const slope = scale * joint.point[slot]!;
  const { variance, degrees } = errorOf(joint, slot, line);
  const sd = scale * Math.sqrt(variance);
  const reach = studentQuantile(0.975, degrees) * sd;
  const pValue = scaledChiSquareTail((slope / sd) ** 2, 1, degrees);
  const interval95 = [slope - reach, slope + reach] as const;

  const residuals = new Map(
    joint.parts.flatMap(({ blocks }) =>
      blocks.map((block) => [block.row.row, effectEquation(block)?.residual]),
    ),
  );
  const centre = mean(shots, ({ values }) => values[line.covariate]!.value)!;
  const points = shots.map(({ entry: { row }, values }) => {
    const x = values[line.covariate]!.value;
    return { id: row.id, x, offset: level + slope * (x - centre) + (residuals.get(row) ?? 0) };
  });
  const unit = slopeUnit(constantUnit(spec.unit), covariate.unit);
  const finding =
    pValue < NOTABLE_CHANCE ? `${slope > 0 ? "rises" : "falls"} with` : "shows no clear trend with";
  const message =
    `${spec.title} ${finding} ${quote(covariate.name)}: ${formatValue(slope, sd, unit)} ` +
    `(95% interval ${formatInterval(interval95, sd, { ...unit, symbol: "" })}, ${formatPValue(pValue)}).`;
  return {
    column: covariate.name,
    constant: name,
    slope,
    sd,
    interval95,
    pValue,
    provenance: evidenceFrom(
      shots.map(({ entry }) => entry.row),
      true,
    ).provenance,
    columnUnit: covariate.unit,
    centre: [centre, level],
    points,
    message,
  };
}

/**
 * Each group is weighted by a scatter that was estimated from its own few shots. That makes the slope less sure than
 * the weights say (Meier's correction), and sets its interval's degrees of freedom (Satterthwaite's).
 */
function errorOf(
  { parts, posterior }: Joint<Entry>,
  slot: number,
  { shots }: Line,
): { variance: number; degrees: number } {
  const variance = posterior.covariance[slot]![slot]!;
  const sets = Array.from(
    group(shots, ({ part }) => part),
    ([index, { length }]) => {
      const part = parts[index]!;
      const influence = part.slots.map((other) => posterior.covariance[slot]![other]!);
      const share = Math.min(sandwich(influence, normalOf(part).information) / variance, 1);
      return { share, degrees: Math.max(length - 1 - share, 1) };
    },
  );
  return {
    variance: variance * (1 + 4 * sum(sets, ({ share, degrees }) => (share * (1 - share)) / degrees)),
    degrees: 1 / sum(sets, ({ share, degrees }) => share ** 2 / degrees),
  };
}
