/**
 * The parameters of one fit, built from the laws that it plays by.
 *
 * Inference works in coordinates where every prior is a standard normal: (value − centre)/sd for a normal prior, and
 * ln(value/centre)/ln(factor) for a log-normal one.
 */
import {
  FITTED_SPECS,
  isOfHand,
  type Constants,
  type FittedName,
  type FittedSpec,
} from "../../engine/constants.ts";
import { feltLawOf } from "../../engine/laws/felt.ts";
import { FLIGHT_LAWS, flightLawOf } from "../../engine/laws/flight.ts";
import { launchLawOf } from "../../engine/laws/launch.ts";
import { constantUnit, formatValue } from "../display.ts";
import type { Interval } from "../inference/problem.ts";
import { clamp } from "../inference/vectors.ts";

/** A step, in prior sds, that any dependence on a constant survives and that leaves a slope all but exact. */
const PROBE = 1e-6;

/** A law's own constants are named like the built-in ones, and are typed as if they were. */
export class FitParameters {
  /** Every constant, the built-in ones first. */
  readonly all: readonly FittedName[];
  /** Those that set predictions, by slot. The felt's come first, because they must be the first to be held. */
  readonly names: readonly FittedName[];
  /** Those that set errors. */
  readonly scatters: readonly FittedName[];
  readonly bounds: readonly Interval[];
  private readonly specs: Readonly<Record<string, FittedSpec>>;

  constructor(constants: Constants) {
    // The air's constants are there in vacuum too, so that the two models can be compared slot for slot.
    const laws = [feltLawOf(constants), FLIGHT_LAWS.air, flightLawOf(constants), launchLawOf(constants)];
    const ofLaws = Object.fromEntries(laws.flatMap((law) => Object.entries(law.constants)));
    this.specs = { ...FITTED_SPECS, ...ofLaws };
    this.all = Object.keys(this.specs) as FittedName[];
    this.scatters = this.all.filter((name) => this.spec(name).scatterOf !== undefined);
    const bySlot = Object.keys({ ...ofLaws, ...FITTED_SPECS }) as FittedName[];
    const hasSlot = (name: FittedName): boolean =>
      name === "feltExponent" ? name in ofLaws : !isOfHand(name);
    this.names = bySlot.filter((name) => !this.scatters.includes(name) && hasSlot(name));
    this.bounds = this.names.map((name) => {
      const [low, high] = this.spec(name).bounds;
      return [this.coordinateOf(name, low), this.coordinateOf(name, high)];
    });
  }

  spec(name: FittedName): FittedSpec {
    return this.specs[name]!;
  }

  /** −1 for a scatter, for the hand's constants, which are fitted apart, and for an exponent that the felt's law lacks. */
  slotOf(name: FittedName): number {
    return this.names.indexOf(name);
  }

  /** The constant whose rows inform this one: itself, or for a scatter the one that strays. */
  informedAs(name: FittedName): FittedName {
    return (this.spec(name).scatterOf?.name as FittedName | undefined) ?? name;
  }

  coordinateOf(name: FittedName, value: number): number {
    const { prior, value: centre } = this.spec(name);
    return prior.shape === "normal"
      ? (value - centre) / prior.sd
      : Math.log(value / centre) / Math.log(prior.factor);
  }

  /** Never beyond a bound, and exactly on it where the coordinate is. */
  valueAt(name: FittedName, coordinate: number): number {
    const { prior, value: centre, bounds } = this.spec(name);
    const [low, high] = this.bounds[this.slotOf(name)]!;
    if (coordinate <= low || coordinate >= high) return bounds[coordinate <= low ? 0 : 1];
    return clamp(
      prior.shape === "normal" ? centre + coordinate * prior.sd : centre * prior.factor ** coordinate,
      ...bounds,
    );
  }

  valueIn(point: readonly number[], name: FittedName): number {
    return this.valueAt(name, point[this.slotOf(name)]!);
  }

  constantsAt(base: Constants, point: readonly number[]): Constants {
    const constants = { ...base };
    this.names.forEach((name, slot) => (constants[name] = this.valueAt(name, point[slot]!)));
    return constants;
  }

  /** The slopes of any function of the constants against the coordinates. */
  slopesOf(
    prediction: (constants: Constants) => number,
    base: Constants,
    point: readonly number[],
  ): number[] {
    const here = prediction(this.constantsAt(base, point));
    return point.map((coordinate, slot) => {
      if (slot >= this.names.length) return 0;
      const step = coordinate + PROBE < this.bounds[slot]![1] ? PROBE : -PROBE;
      return (prediction(this.constantsAt(base, point.with(slot, coordinate + step))) - here) / step;
    });
  }

  /** "0.26 ± 0.10 mm". */
  format(name: FittedName, value: number, sd: number | null): string {
    return formatValue(value, sd, constantUnit(this.spec(name).unit));
  }

  /** "pot offset". */
  wordsFor(name: FittedName): string {
    return this.spec(name).title.toLowerCase();
  }
}

export function isScatter(name: FittedName): boolean {
  return FITTED_SPECS[name].scatterOf !== undefined;
}
