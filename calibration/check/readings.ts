/**
 * Predicts the readings of shots, drops, presses and slides from their kinds' declarations.
 *
 * A row's first readings say what was done, such as a drop's height, and fix its unknowns. Each later reading is
 * predicted from those before it, so the errors of one row's predictions are independent but for what all rows share.
 * A shot's offset counts as one more reading: the style's, give or take the shot-to-shot scatter.
 */
import { greatest, sum } from "d3";
import { FITTED_SPECS, priorSd, type Constants, type FittedName } from "../../engine/constants.ts";
import { offsetAt, offsetScatterAt } from "../../engine/laws/launch.ts";
import { titleOf } from "../display.ts";
import { constantSamplerOf } from "../envelope/constant-sampler.ts";
import { isLogarithmic } from "../envelope/draw-constants.ts";
import { sharedErrorsOf, type SharedSlots } from "../fit/shared-errors.ts";
import { studentQuantile, Z_95 } from "../inference/distributions.ts";
import { triangulate } from "../inference/linearise.ts";
import { rowSolverFor, type RowProblem } from "../inference/row-solver.ts";
import { addScaled, dot, zeros } from "../inference/vectors.ts";
import { engineOf, type Engine, type Kind } from "../kinds/kind.ts";
import { wordsFor } from "../kinds/quantity.ts";
import { TrialTable } from "../kinds/trial-table.ts";
import { constantsOf, type Profile } from "../profile/profile.ts";
import { defaultSdOf, QUANTITY_SPECS } from "../sheet/quantities.ts";
import { KIND_QUANTITIES, kindOf, type Quantity, type Row } from "../sheet/row.ts";
import type { Errors, Scored, Topic } from "./verdict.ts";

/** In prior sds, or in an unknown's typical size. */
const STEP = 1e-6;
/** A reading that keeps less than this share of its precision is used up by the row's unknowns. */
const LEAST_CHECKED = 1e-8;
/** Metres. A scatter of exactly zero would be an infinite weight. */
const LEAST_SCATTER = 1e-9;
/** Student's t with this many degrees of freedom has about the tails that a scatter's prior gives. */
const FEWEST_DEGREES = 2;
/** A prediction tests a constant if one prior sd of that constant would move it by this share. */
const TELLING_SHARE = 0.25;

/** The engine, with one constant a step away. */
interface Probe {
  readonly name: FittedName;
  readonly engine: Engine;
  /** How far the constant is out, in prior sds, when each of the profile's independent errors is one sd out. */
  readonly errors: readonly number[];
}

/** Predicts by one profile. `label` tells its offsets from those of other squidgers or sizes of wink. */
export class ReadingPredictor {
  private readonly engine: Engine;
  private readonly probes: readonly Probe[];
  private readonly label: string;
  private readonly topics = new Map<string, Topic>();

  constructor(profile: Profile, label = "") {
    const constants = constantsOf(profile);
    const trials = new TrialTable(constants);
    const { names, factor } = constantSamplerOf(profile);
    this.engine = engineOf(constants, trials);
    this.label = label;
    this.probes = names.map((name, line) => {
      const spec = FITTED_SPECS[name];
      const moved: Constants = {
        ...constants,
        [name]: constants[name] + STEP * priorSd(spec, constants[name]),
      };
      const prior = priorSd(spec, isLogarithmic(name) ? 1 : constants[name]);
      return { name, engine: engineOf(moved, trials), errors: factor[line]!.map((each) => each / prior) };
    });
  }

  /** `slots` places the errors that the row shares with others, after the profile's. `width` counts them all. */
  predict(row: Row, slots: SharedSlots, width: number): Scored[] {
    const kind = kindOf(row.kind);
    const usage = kind.usage(row, this.engine.constants, () => []);
    if (usage === null) return [];
    const quantities = KIND_QUANTITIES[row.kind].filter((name) => row.measured[name] !== undefined);
    const offset = row.tilt === undefined ? undefined : usage.offset;
    const model = new RowModel(kind, row, quantities, offset);
    const { readings, shared } = sharedErrorsOf(row, quantities, slots);
    const { constants } = this.engine;
    const values = readings.map(({ value }) => value);
    const sds = readings.map(({ sd }) => sd);
    if (offset !== undefined) {
      values.push(0);
      sds.push(Math.max(offsetScatterAt(constants, row.tilt!), LEAST_SCATTER));
    }
    const order = [...(offset === undefined ? [] : [quantities.length]), ...predictionOrder(quantities)];
    // Two launches can share a range, so the whole row chooses between them. It sets no prediction's value.
    const whole = model.solve(this.engine, order, values, sds, kind.start(this.engine, row));
    if (whole === null) return [];

    return order.flatMap((target, place) => {
      const quantity = quantities[target];
      if (quantity === undefined) return [];
      const used = order.slice(0, place + 1);
      if (model.weights(this.engine, whole, used, sds) === null) return [];
      const unknowns = model.solve(this.engine, used.slice(0, -1), values, sds, whole) ?? whole;
      const here = model.values(this.engine, unknowns)!;
      const predicted = here[target]!;
      const { defaultSd, sd: stated } = row.measured[quantity]!;
      // A default sd is a share of the reading, and must not grow with the very error that it is to judge.
      const own =
        defaultSd && stated === sds[target] ? sds.with(target, defaultSdOf(quantity, predicted)) : sds;
      const weights = model.weights(this.engine, unknowns, used, own);
      if (weights === null) return [];

      const effects = this.probes.map(({ engine }) => {
        const moved = model.values(engine, unknowns) ?? here;
        return sum(used, (at) => weights[at]! * (moved[at]! - here[at]!)) / STEP;
      });
      const moves = zeros(width);
      this.probes.forEach(({ errors }, index) =>
        errors.forEach((error, slot) => (moves[slot]! += error * effects[index]!)),
      );
      for (const { slot, shares } of shared)
        moves[slot] = sum(shares, (share, at) => share * weights[at]! * here[at]!);

      const variance = sum(used, (at) => (weights[at]! * own[at]!) ** 2);
      const scatter = offset === undefined ? 0 : (weights.at(-1)! * own.at(-1)!) ** 2 / variance;
      // A wink may be predicted not to turn at all, and a share of nothing would say nothing.
      const least = Math.sqrt(variance) * (QUANTITY_SPECS[quantity].values === "signed" ? 1 : STEP);
      const size = Math.max(Math.abs(predicted), least) * (predicted < 0 ? -1 : 1);
      const topic = this.topicOf(row, quantity, effects, predicted);
      const degrees = scatter > 0 ? this.scatterDegrees(row.tilt!) / scatter ** 2 : Infinity;
      const measured = values[target]!;
      const parts = { error: measured - predicted, sd: Math.sqrt(variance), degrees, size, shared: moves };
      const prediction = {
        quantity,
        measured,
        ...intervalOf(predicted, own[target]!, parts, topic.isPositive),
      };
      return { row, topic, prediction, errors: parts };
    });
  }

  /** A scatter whose logarithm has an sd τ is as well known as one from 1/(2τ²) degrees of freedom. */
  private scatterDegrees(tilt: number): number {
    const here = offsetScatterAt(this.engine.constants, tilt);
    const errors = zeros(this.probes[0]!.errors.length);
    for (const probe of this.probes)
      addScaled(errors, probe.errors, (offsetScatterAt(probe.engine.constants, tilt) - here) / STEP);
    return Math.max(here ** 2 / (2 * dot(errors, errors)) || 0, FEWEST_DEGREES);
  }

  private topicOf(row: Row, quantity: Quantity, effects: number[], predicted: number): Topic {
    const style = row.tilt === 1 ? "pot-style" : row.tilt === 0 ? "squop-style" : "in-between";
    const words = `${wordsFor(quantity).replace(/x$/, "xe")}s`;
    // Only a spin or a rotation has a sign, and only they depend on the style.
    const isSigned = QUANTITY_SPECS[quantity].values === "signed";
    const title = isSigned && row.tilt !== undefined ? `${words} of ${style} shots${this.label}` : words;
    if (!this.topics.has(title)) {
      const strongest = greatest(effects.keys(), (index) => Math.abs(effects[index]!))!;
      const isTelling = Math.abs(effects[strongest]! / predicted) > TELLING_SHARE;
      const constant = `the ${titleOf(this.probes[strongest]!.name).toLowerCase()}`;
      this.topics.set(title, {
        title,
        restsOn: !isTelling
          ? null
          : quantity === "force"
            ? "the felt's stiffness or energy return"
            : constant,
        isPositive: !isSigned,
        ...(quantity === "force" &&
          this.engine.constants.model === "vacuum" && { otherCause: "Long shots may need the air model." }),
      });
    }
    return this.topics.get(title)!;
  }
}

/**
 * As declared, which runs from what was done to what came of it. A depth must follow the presser's diameter. A force
 * is the roughest reading of a shot, and may not even reach the landing height, so it is predicted from the flight.
 */
function predictionOrder(quantities: readonly Quantity[]): number[] {
  const isLast = (index: number): number => Number(["depth", "force"].includes(quantities[index]!));
  return [...quantities.keys()].sort((first, second) => isLast(first) - isLast(second));
}

/** Errors of the model act as factors on a positive quantity. That of the reading itself is added. */
function intervalOf(
  predicted: number,
  readingSd: number,
  { error, sd, degrees, shared }: Errors,
  isPositive: boolean,
): Pick<Scored["prediction"], "predicted" | "interval95" | "score"> {
  const limit = studentQuantile(0.975, degrees);
  const ofModel = limit * Math.sqrt(Math.max(sd ** 2 - readingSd ** 2, 0) + dot(shared, shared));
  const reach = (side: number): number => {
    const isFactor = isPositive && predicted > ofModel / 10;
    return Math.hypot(
      limit * readingSd,
      isFactor ? predicted * Math.expm1((side * ofModel) / predicted) : ofModel,
    );
  };
  const interval95: [number, number] = [predicted - reach(-1), predicted + reach(1)];
  return { predicted, interval95, score: (Z_95 * error) / reach(error < 0 ? -1 : 1) };
}

/** One row's readings as functions of its unknowns, and last, if it has one, its offset less its style's. */
class RowModel {
  private readonly kind: Kind;
  private readonly row: Row;
  private readonly quantities: readonly Quantity[];
  private readonly offset: number | undefined;

  constructor(kind: Kind, row: Row, quantities: readonly Quantity[], offset: number | undefined) {
    this.kind = kind;
    this.row = row;
    this.quantities = quantities;
    this.offset = offset;
  }

  values(engine: Engine, unknowns: Float64Array): Float64Array | null {
    const { kind, row, quantities, offset } = this;
    const values = new Float64Array(quantities.length + Number(offset !== undefined));
    if (!kind.predict(engine, row, quantities, unknowns, values)) return null;
    if (offset !== undefined)
      values[quantities.length] = unknowns[offset]! - offsetAt(engine.constants, row.tilt!);
    return values;
  }

  /** The unknowns that best fit the readings in `used`. */
  solve(
    engine: Engine,
    used: readonly number[],
    readings: readonly number[],
    sds: readonly number[],
    start: Iterable<number>,
  ): Float64Array | null {
    const problem: RowProblem = {
      unknowns: this.kind.unknowns,
      count: used.length,
      residuals: (unknowns, into) => {
        const values = this.values(engine, unknowns);
        if (values !== null)
          used.forEach((at, line) => (into[line] = (readings[at]! - values[at]!) / sds[at]!));
        return values !== null;
      },
    };
    const solver = rowSolverFor(problem);
    return solver.solve(problem, [...start]) ? solver.values.slice() : null;
  }

  /**
   * How the errors of the readings in `used` add up to the error in predicting the last of them from the rest. Null if
   * the rest cannot predict it.
   */
  weights(
    engine: Engine,
    unknowns: Float64Array,
    used: readonly number[],
    sds: readonly number[],
  ): number[] | null {
    const here = this.values(engine, unknowns)!;
    const columns = this.kind.unknowns.map(({ size }, index) => {
      const moved = this.values(engine, unknowns.with(index, unknowns[index]! + STEP * size)) ?? here;
      return used.map((at) => (moved[at]! - here[at]!) / sds[at]!);
    });
    const mix = zeros(used.length);
    for (const spare of triangulate(columns, used.length).spare) addScaled(mix, spare, spare.at(-1)!);
    if (!(mix.at(-1)! > LEAST_CHECKED)) return null;
    const weights = zeros(sds.length);
    const scale = sds[used.at(-1)!]! / mix.at(-1)!;
    used.forEach((at, line) => (weights[at] = (scale * mix[line]!) / sds[at]!));
    return weights;
  }
}
