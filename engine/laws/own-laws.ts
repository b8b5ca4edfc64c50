/** A user's own law, from the one formula that states it. Whatever else the engine and the fit need is worked out from that. */
import {
  CONSTANT_SPECS,
  PRIOR_CONSTANTS,
  type Constants,
  type ConstantUnit,
  type FittedSpec,
  type Prior,
} from "../constants.ts";
import { InputError } from "../input-error.ts";
import { faceArea, winkOf, type Wink } from "../wink.ts";
import { listOf } from "../words.ts";
import { CurvedSpring, FELT_LAWS, type Curve, type FeltLaw } from "./felt.ts";
import type { FlightLaw } from "./flight.ts";
import { LINEAR_IN_TILT, type LaunchLaw } from "./launch.ts";

/** A constant that a law adds, in SI units. */
export interface OwnConstant {
  /** The centre of its prior, where a fit starts. */
  readonly value: number;
  readonly prior: Prior;
  readonly bounds: readonly [low: number, high: number];
  /** Its name, unless given. */
  readonly title?: string;
  /** "1", a pure number, unless given. It only chooses how values are shown. */
  readonly unit?: ConstantUnit;
}

/** The built-in constants, with a law's own. */
export type ConstantsWith<Name extends string> = Constants & Readonly<Record<Name, number>>;

export interface FeltLawDefinition<Name extends string> {
  readonly constants?: Readonly<Record<Name, OwnConstant>>;
  /** Pa under a flat disc at a depth in metres. It starts from 0 and never falls. It is asked down to half the felt's thickness. */
  pressure(this: void, constants: ConstantsWith<Name>, depth: number): number;
  /** m/s from a peak force in newtons. Unless given, the wink takes `energyReturn` times the work of the press. */
  launchSpeed?(this: void, constants: ConstantsWith<Name>, wink: Wink, force: number): number;
}

export interface LaunchLawDefinition<Name extends string> {
  readonly constants?: Readonly<Record<Name, OwnConstant>>;
  /** Metres from the centre at which the impulse acts, at a tilt from 0 to 1. It must use `squopOffset` or `potOffset`. */
  offset(this: void, constants: ConstantsWith<Name>, tilt: number): number;
  /** Its sd from shot to shot. Unless given, it runs linearly from `squopScatter` to `potScatter`. */
  scatter?(this: void, constants: ConstantsWith<Name>, tilt: number): number;
}

/** A law that knows the names of its own constants, so that a fit's result can be typed by them. */
export type Named<Law, Name extends string> = Law & { readonly ownNames?: readonly Name[] };

/** In place of the built-in laws. They hold functions, so a fit to them cannot go to a worker or into a profile. */
export interface Laws<OfFelt extends string = string, OfLaunch extends string = string> {
  readonly feltLaw?: Named<FeltLaw, OfFelt>;
  readonly launchLaw?: Named<LaunchLaw, OfLaunch>;
  readonly flightLaw?: FlightLaw;
}

export function defineFeltLaw<Name extends string = never>(
  definition: FeltLawDefinition<Name>,
): Named<FeltLaw, Name> {
  const law = new OwnLaw<Name>("felt", definition, ["pressure", "launchSpeed"]);
  const pressure = law.guarded("pressure", "a depth", "m", definition.pressure);
  const halfway = PRIOR_CONSTANTS.feltThickness / 2;
  law.checkRising("pressure", "m", halfway, (depth) => pressure(law.start, depth));
  const spring: FeltLaw["spring"] = (constants, wink) => {
    const area = faceArea(wink);
    const { feltThickness } = constants;
    return new CurvedSpring(
      curveOf((depth) => area * pressure(constants, depth), feltThickness / 2),
      feltThickness,
    );
  };
  const common = { constants: { ...FELT_LAWS.linear.constants, ...law.specs }, ownNames: law.names, spring };
  if (definition.launchSpeed === undefined) return law.checkedForUse({ ...common, ...launchByWork(spring) });

  const given = law.guarded("launchSpeed", "a force", "N", definition.launchSpeed);
  const large = winkOf(PRIOR_CONSTANTS, "large");
  law.checkRising("launchSpeed", "N", HARD_STROKE, (force) => given(law.start, large, force));
  return law.checkedForUse({
    ...common,
    launchSpeed: given,
    forceFor(constants: Constants, wink: Wink, speed: number): number {
      let most = HARD_STROKE;
      while (most < HARDEST_STROKE && given(constants, wink, most) < speed) most *= 4;
      return whereReaches(speed, (force) => given(constants, wink, force), most);
    },
  });
}

export function defineLaunchLaw<Name extends string = never>(
  definition: LaunchLawDefinition<Name>,
): Named<LaunchLaw, Name> {
  const law = new OwnLaw<Name>("launch", definition, ["offset", "scatter"]);
  const offset = law.guarded("offset", "a tilt", "", definition.offset);
  const tilts = [0, 0.25, 0.5, 0.75, 1];
  const farthest = Math.max(...tilts.map((tilt) => Math.abs(offset(law.start, tilt))));
  if (farthest > PRIOR_CONSTANTS.largeDiameter / 2)
    throw law.error(`gives an offset of ${farthest} m, which is outside the wink. Give it in metres.`);
  // A scatter is fitted only along with its offset.
  const [ofSquop, ofPot] = [law.read.has("squopOffset"), law.read.has("potOffset")];
  if (!ofSquop && !ofPot)
    throw law.error(
      "uses neither squopOffset nor potOffset. Use one at least: the scatter is fitted with them.",
    );
  const scatter: LaunchLaw["scatter"] = definition.scatter
    ? law.guarded("scatter", "a tilt", "", definition.scatter)
    : (constants, tilt) => LINEAR_IN_TILT.scatter(constants, ofSquop && ofPot ? tilt : Number(ofPot));
  if (!tilts.every((tilt) => scatter(law.start, tilt) > 0))
    throw law.error("gives a scatter that is not above 0 at every tilt.");
  const constants = { ...LINEAR_IN_TILT.constants, ...law.specs };
  return law.checkedForUse({ constants, ownNames: law.names, offset, scatter });
}

const METHODS = {
  feltLaw: { maker: "defineFeltLaw", methods: ["spring", "launchSpeed", "forceFor"] },
  launchLaw: { maker: "defineLaunchLaw", methods: ["offset", "scatter"] },
  flightLaw: { maker: null, methods: ["dragPerMetre"] },
} as const;

/** Refuses what is not a law, such as a definition that was never made into one. */
export function checkLaws(laws: Laws = {}): void {
  const owners = new Map<string, string>();
  for (const [key, law] of Object.entries(laws) as [string, Named<FeltLaw, string> | undefined][]) {
    if (!Object.hasOwn(METHODS, key))
      throw new InputError(`The laws have "${key}". Give them as { feltLaw }, { launchLaw } or both.`);
    if (law === undefined) continue;
    const { maker, methods } = METHODS[key as keyof typeof METHODS];
    if (
      !isObject(law) ||
      !isObject(law.constants) ||
      methods.some((name) => typeof Reflect.get(law, name) !== "function")
    )
      throw new InputError(`The ${key} is not a law.${maker ? ` Make it with ${maker}.` : ""}`);
    for (const name of law.ownNames ?? []) {
      if (owners.has(name))
        throw new InputError(
          `The ${owners.get(name)} and the ${key} both have a constant "${name}". Rename one.`,
        );
      owners.set(name, key);
    }
  }
}

// Checking a definition

const UNITS: readonly ConstantUnit[] = ["m", "kg", "Pa/m", "rad", "1"];
/** Newtons. A launch speed is checked up to the first, and no force is sought beyond the second. */
const HARD_STROKE = 30;
const HARDEST_STROKE = 1e6;
const PROBES = 40;

class OwnLaw<Name extends string> {
  readonly names: Name[];
  readonly specs: Record<string, FittedSpec>;
  /** The constants at their priors. Reading one that does not exist is an error, and the rest are noted in `read`. */
  readonly start: Constants;
  readonly read = new Set<string>();
  private readonly kind: string;

  constructor(
    kind: string,
    definition: { readonly constants?: Readonly<Record<Name, OwnConstant>> },
    [needed, optional]: readonly [string, string],
  ) {
    this.kind = kind;
    if (!isObject(definition) || typeof Reflect.get(definition, needed) !== "function")
      throw this.error(`needs a function called ${needed}.`);
    const stray = Object.keys(definition).find((key) => !["constants", needed, optional].includes(key));
    if (stray !== undefined)
      throw this.error(`has "${stray}". It takes constants, ${needed} and ${optional}.`);
    if (!["function", "undefined"].includes(typeof Reflect.get(definition, optional)))
      throw this.error(`has a ${optional} that is not a function.`);
    const own = Object.entries<OwnConstant>(definition.constants ?? {});
    this.names = own.map(([name]) => name as Name);
    this.specs = Object.fromEntries(own.map(([name, constant]) => [name, this.specOf(name, constant)]));
    const values = {
      ...PRIOR_CONSTANTS,
      ...Object.fromEntries(own.map(([name, { value }]) => [name, value])),
    };
    this.start = new Proxy(values, {
      get: (target, name): unknown => {
        if (typeof name === "string" && !(name in target))
          throw this.error(
            `reads "${name}", which is not a constant. Mend the name, or add it to the law's constants.`,
          );
        this.read.add(String(name));
        return Reflect.get(target, name);
      },
    });
  }

  error(problem: string): InputError {
    return new InputError(`The ${this.kind} law ${problem}`);
  }

  /** A fit tries values far from the start, and a NaN there would only show as a fit that goes nowhere. */
  guarded<Rest extends unknown[]>(
    title: string,
    input: string,
    unit: string,
    formula: (constants: ConstantsWith<Name>, ...rest: Rest) => number,
  ): (constants: Constants, ...rest: Rest) => number {
    return (constants, ...rest) => {
      const all = constants as ConstantsWith<Name>;
      const result = formula(all, ...rest);
      const at = rest.at(-1);
      if (Number.isFinite(result) || !Number.isFinite(at)) return result;
      const values = this.names.map((name) => `${name} = ${all[name]}`);
      throw this.error(
        `gives ${title} = ${result} at ${input} of ${`${String(at)} ${unit}`.trim()}${values.length > 0 ? `, with ${listOf(values)}` : ""}. ` +
          "It must return a finite number everywhere within its constants' bounds.",
      );
    };
  }

  checkRising(title: string, unit: string, most: number, valueAt: (input: number) => number): void {
    let last = valueAt(0);
    if (last !== 0) throw this.error(`gives ${title} = ${last} at 0 ${unit}. It must start from 0.`);
    for (let probe = 1; probe <= PROBES; probe++) {
      const input = Number((most * (probe / PROBES) ** 2).toPrecision(3));
      const value = valueAt(input);
      if (value < last)
        throw this.error(`gives a ${title} that falls, by ${input} ${unit}. It must only rise.`);
      last = value;
    }
    if (last === 0)
      throw this.error(`gives no ${title} at all, even at ${most} ${unit}. Check that it is in SI units.`);
  }

  /** Call once every formula has been tried. */
  checkedForUse<Law>(law: Law): Law {
    const unused = this.names.find((name) => !this.read.has(name));
    if (unused !== undefined)
      throw this.error(`never reads its constant "${unused}". Use it, or take it out.`);
    return law;
  }

  private specOf(name: string, constant: OwnConstant): FittedSpec {
    const fault = faultIn(name, constant);
    if (fault !== null) throw this.error(`has a constant "${name}" ${fault}`);
    const { value, prior, bounds, title = name, unit = "1" } = constant;
    return {
      title,
      unit,
      value,
      bounds,
      prior,
      provenance: "reconstructed",
      source: "The prior: no row has informed it.",
      unmeasured: "No row depends on it.",
      cure:
        this.kind === "felt"
          ? "Add presses, and shots with forces, over a wide span of loads."
          : "Add shots at several tilts between squop-style and pot-style.",
    };
  }
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function faultIn(name: string, constant: OwnConstant): string | null {
  if (name in CONSTANT_SPECS)
    return "that is built in. Read it without declaring it, or choose another name.";
  if (
    !/^[a-z]\w*$/i.test(name) ||
    name in Object.prototype ||
    name in METHODS ||
    ["model", "felt"].includes(name)
  )
    return "whose name cannot be used. Choose another, of letters and digits.";
  if (!isObject(constant) || !Number.isFinite(constant.value))
    return "with no value. Give { value, prior, bounds }.";
  const { value, prior, bounds, unit = "1", title = name } = constant;
  if (!Array.isArray(bounds) || !bounds.every(Number.isFinite) || !(bounds[0] < bounds[1]))
    return "with no bounds. Give [low, high], both finite.";
  if (value < bounds[0] || value > bounds[1]) return `whose value, ${value}, is outside its bounds.`;
  const spread =
    prior?.shape === "normal" ? prior.sd : prior?.shape === "log-normal" ? prior.factor - 1 : NaN;
  if (!(spread > 0 && spread < Infinity))
    return 'with no prior. Give { shape: "normal", sd } with sd above 0, or { shape: "log-normal", factor } with a factor above 1.';
  if (prior.shape === "log-normal" && !(bounds[0] > 0))
    return "whose prior is log-normal, so its lower bound must be above 0.";
  if (typeof title !== "string") return "whose title is not text.";
  return UNITS.includes(unit)
    ? null
    : `in the unit "${unit}". Choose from ${UNITS.join(", ")}, or name the unit in its title.`;
}

// What follows from a pressure

/** The wink takes the share η of the work of the press. */
function launchByWork(spring: FeltLaw["spring"]): Pick<FeltLaw, "launchSpeed" | "forceFor"> {
  return {
    launchSpeed(constants, wink, force) {
      const felt = spring(constants, wink);
      return Math.sqrt((2 * constants.energyReturn * felt.work(felt.depthUnder(force))) / wink.mass);
    },
    forceFor(constants, wink, speed) {
      const felt = spring(constants, wink);
      const work = (wink.mass * speed * speed) / (2 * constants.energyReturn);
      const half = constants.feltThickness / 2;
      const deepest = felt.work(half) < work ? 2 * half : half;
      return felt.force(whereReaches(Math.sqrt(work), (depth) => Math.sqrt(felt.work(depth)), deepest));
    },
  };
}

/** Three-point Gauss–Legendre on each of these parts of the root of the depth, in which a power of the depth is smooth. */
const PANELS = 8;
const GAUSS = [
  [0.5 - Math.sqrt(0.15), 5 / 18],
  [0.5, 8 / 18],
  [0.5 + Math.sqrt(0.15), 5 / 18],
] as const;
/** The share of a depth over which a slope is taken. */
const CHORD = 1e-5;

function curveOf(force: (depth: number) => number, deepest: number): Curve {
  return {
    force,
    slope: (depth) => (force(depth) - force(depth * (1 - CHORD))) / (depth * CHORD),
    work(depth) {
      let sum = 0;
      for (let panel = 0; panel < PANELS; panel++) {
        for (const [place, weight] of GAUSS) {
          const root = (panel + place) / PANELS;
          sum += weight * root * force(depth * root * root);
        }
      }
      return (2 * depth * sum) / PANELS;
    },
    depthUnder: (load) => whereReaches(load, force, deepest),
  };
}

const MOST_ROUNDS = 60;

/** Where a function that rises from 0 at 0 reaches a value, by Ridders' method. To rounding, since the fit differentiates it. */
function whereReaches(wanted: number, valueAt: (input: number) => number, most: number): number {
  if (!(wanted > 0)) return 0;
  let [low, high, below, above] = [0, most, -wanted, valueAt(most) - wanted];
  if (above <= 0) return most;
  const tryAt = (input: number): number => {
    const excess = valueAt(input) - wanted;
    if (excess < 0) [low, below] = [input, excess];
    else [high, above] = [input, excess];
    return excess;
  };
  for (let round = 0; round < MOST_ROUNDS && high - low > Number.EPSILON * high; round++) {
    const [half, product] = [(high - low) / 2, below * above];
    const middle = low + half;
    const excess = tryAt(middle);
    if (excess === 0) return middle;
    const next = middle - (half * excess) / Math.sqrt(excess * excess - product);
    if (Math.abs(tryAt(next)) <= 8 * Number.EPSILON * wanted) return next;
  }
  return high;
}
