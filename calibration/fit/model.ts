/** The engine and the kinds of row, put in the terms that inference works in. */
import { type Constants, type FittedName, priorSd } from "../../engine/constants.ts";
import { feltLawOf } from "../../engine/laws/felt.ts";
import { launchLawOf, offsetAt, offsetScatterAt } from "../../engine/laws/launch.ts";
import type {
  DataRow,
  Effect,
  Problem,
  RandomEffects,
  Scatter,
  SharedError,
  Unknown,
} from "../inference/problem.ts";
import { engineOf, type Engine, type Kind } from "../kinds/kind.ts";
import { TrialTable, type Trials } from "../kinds/trial-table.ts";
import {
  KIND_QUANTITIES,
  kindOf,
  ROW_KINDS,
  type Measurement,
  type Quantity,
  type Row,
} from "../sheet/row.ts";
import { QUANTITY_SPECS } from "../sheet/quantities.ts";
import { type FitParameters } from "./parameters.ts";
import { sharedErrorsOf, type SharedSlots } from "./shared-errors.ts";

/** What rows with the same quantities and style have in common. */
interface Role {
  readonly quantities: readonly Quantity[];
  readonly informs: readonly FittedName[];
  readonly reads: readonly number[];
  readonly offset: number | undefined;
  readonly counted: DataRow["counted"];
}

/** A row that takes part in the fit. Its errors are widened with those of its kind. */
export class Entry implements DataRow {
  readonly row: Row;
  readonly kind: Kind;
  readonly group: number;
  readonly quantities: readonly Quantity[];
  readonly readings: readonly Measurement[];
  readonly informs: readonly FittedName[];
  readonly unknowns: readonly Unknown[];
  readonly reads: readonly number[];
  readonly counted: DataRow["counted"];
  readonly effect: DataRow["effect"];
  readonly slots: SharedSlots;
  readonly shared: readonly SharedError[];

  constructor(row: Row, role: Role, effect: DataRow["effect"], slots: SharedSlots) {
    const { readings, shared } = sharedErrorsOf(row, role.quantities, slots);
    this.row = row;
    this.kind = kindOf(row.kind);
    this.group = ROW_KINDS.indexOf(row.kind);
    this.quantities = role.quantities;
    this.readings = readings;
    this.informs = role.informs;
    this.unknowns = this.kind.unknowns;
    this.reads = role.reads;
    this.counted = role.counted;
    this.effect = effect;
    this.slots = slots;
    this.shared = shared;
  }

  /** The same row, with its offset drawn from around a line and not a level. */
  along(regression: Effect["regression"]): Entry {
    const { row, quantities, informs, reads, counted, effect, slots } = this;
    const role = { quantities, informs, reads, counted, offset: effect?.unknown };
    return new Entry(row, role, effect && { ...effect, regression }, slots);
  }

  start(engine: Engine): number[] {
    return this.kind.start(engine, this.row);
  }

  predict(engine: Engine, unknowns: Float64Array, into: Float64Array): boolean {
    return this.kind.predict(engine, this.row, this.quantities, unknowns, into);
  }
}

/** Metres. A scatter of exactly zero would be an infinite weight. */
const LEAST_SCATTER = 1e-9;
/** Metres. A tenth of an offset of zero would claim a perfect hand, so the prior's centre stops falling here. */
const LEAST_OFFSET = 0.05e-3;
/** Values at which no law's dependence on a constant should vanish by coincidence. */
const GENERIC = { coordinate: 0.0137, tilt: 0.37 };

export class FitModel {
  /** The equipment, the laws, and the values of whatever is held. */
  readonly base: Constants;
  readonly parameters: FitParameters;
  /** A shot's offset is a random effect, and each tilt is a condition. */
  readonly effects: RandomEffects;
  private readonly conditions = new Map([0, 1].map((tilt) => [tilt, tilt]));
  private readonly roles = new Map<string, Role | null>();
  private readonly generic: readonly Engine[];

  constructor(base: Constants, parameters: FitParameters) {
    this.base = base;
    this.parameters = parameters;
    const point = parameters.names.map(() => GENERIC.coordinate);
    const moved = point.map((coordinate, slot) => point.with(slot, 2 * coordinate));
    this.generic = [point, ...moved].map((each) => this.engineAt(each));
    const overTilts = (valueAt: typeof offsetAt, constants: Constants): number[] =>
      Array.from(this.conditions.keys(), (tilt) => valueAt(constants, tilt));
    // One object serves every call, since the scatter's likelihood asks hundreds of times.
    const scattered = { ...base };
    this.effects = {
      scatters: parameters.scatters.map((name) => this.scatterOf(name)),
      reads: this.slotsOf(this.dependsOn((constants) => offsetAt(constants, GENERIC.tilt))),
      means: ({ constants }: Engine) => overTilts(offsetAt, constants),
      sds(values) {
        parameters.scatters.forEach((name, index) => (scattered[name] = values[index]!));
        return overTilts(offsetScatterAt, scattered);
      },
    };
  }

  /** Null for a row whose own unknowns use up all its readings. A tilt not seen before adds a condition. */
  entryOf(row: Row, slots: SharedSlots): Entry | null {
    const role = this.roleOf(row);
    if (role === null) return null;
    const { tilt } = row;
    if (role.offset === undefined || tilt === undefined) return new Entry(row, role, null, slots);
    if (!this.conditions.has(tilt)) this.conditions.set(tilt, this.conditions.size);
    return new Entry(row, role, { unknown: role.offset, condition: this.conditions.get(tilt)! }, slots);
  }

  problemOf(rows: readonly Entry[], trials: Trials, estimated: readonly number[]): Problem<Entry> {
    const { parameters, effects } = this;
    const stateAt = (point: readonly number[]): Engine => this.engineAt(point, trials);
    return { bounds: parameters.bounds, rows, effects, estimated, robust: false, stateAt };
  }

  engineAt(point: readonly number[], trials?: Trials): Engine {
    return engineOf(this.parameters.constantsAt(this.base, point), trials);
  }

  /**
   * Drops and slides hardly depend on the felt's stiffness, and must not be taken to measure it. So a table is made
   * for the felt at one point, with the other constants at their priors.
   */
  trialsAt(point: readonly number[]): TrialTable {
    const felt = feltLawOf(this.base).constants;
    const kept = this.parameters.names.map((name, slot) => (name in felt ? point[slot]! : 0));
    return new TrialTable(this.parameters.constantsAt(this.base, kept));
  }

  isOfLaunch(name: FittedName): boolean {
    return name in launchLawOf(this.base).constants;
  }

  /** Found by trying each constant, so that no law or kind has a list to keep in step with its formulas. */
  private changedBy(predictions: (engine: Engine) => string): FittedName[] {
    const [here, ...moved] = this.generic.map(predictions);
    return this.parameters.names.filter((_, slot) => moved[slot] !== here);
  }

  private dependsOn(prediction: (constants: Constants) => number): FittedName[] {
    return this.changedBy(({ constants }) => String(prediction(constants)));
  }

  private slotsOf(names: readonly FittedName[]): number[] {
    return names.map((name) => this.parameters.slotOf(name));
  }

  private roleOf(given: Row): Role | null {
    const quantities = KIND_QUANTITIES[given.kind].filter(
      (quantity) => given.measured[quantity] !== undefined,
    );
    const tilt = given.tilt !== undefined && given.tilt > 0 && given.tilt < 1 ? GENERIC.tilt : given.tilt;
    const key = `${given.kind} ${tilt} ${given.landingHeight > 0} ${quantities.join()}`;
    const known = this.roles.get(key);
    if (known !== undefined) return known;
    const role = this.newRole({ ...given, tilt }, quantities);
    this.roles.set(key, role);
    return role;
  }

  private newRole(row: Row, quantities: readonly Quantity[]): Role | null {
    const kind = kindOf(row.kind);
    const usage = kind.usage(row, this.base, (prediction) => this.dependsOn(prediction));
    if (usage === null) return null;
    const unknowns = Float64Array.from(kind.start(this.generic[0]!, row));
    const predicted = new Float64Array(quantities.length);
    // A row that has no prediction at its start is taken to depend on everything.
    const reads = this.changedBy((engine) =>
      kind.predict(engine, row, quantities, unknowns, predicted)
        ? predicted.join()
        : String(this.generic.indexOf(engine)),
    );
    const reading = quantities.findIndex((quantity) => QUANTITY_SPECS[quantity].countedIn !== undefined);
    return {
      quantities,
      informs: usage.informs ?? reads,
      reads: this.slotsOf(reads),
      offset: usage.offset,
      counted: reading < 0 ? null : { reading, step: QUANTITY_SPECS[quantities[reading]!].countedIn! },
    };
  }

  private scatterOf(name: FittedName): Scatter {
    const { parameters } = this;
    const spec = parameters.spec(name);
    return {
      bounds: [LEAST_SCATTER, spec.bounds[1]],
      priorSd: priorSd(spec, 1),
      priorCentre: (point) =>
        spec.scatterOf!.share *
        Math.max(parameters.valueIn(point, parameters.informedAs(name)), LEAST_OFFSET),
    };
  }
}
