import type { Provenance } from "./provenance.ts";
import { DEGREE, FOOT, INCH } from "./units.ts";

/** Standard gravity, m/s². */
export const GRAVITY = 9.80665;
/** Dry air at 20 °C and sea level, kg/m³. */
export const AIR_DENSITY = 1.204;

export const FLIGHT_MODELS = ["vacuum", "air"] as const;
export type FlightModel = (typeof FLIGHT_MODELS)[number];

export const FELT_MODELS = ["linear", "power"] as const;
export type FeltModel = (typeof FELT_MODELS)[number];

/** The SI unit of a constant; "1" is a pure number. */
export type ConstantUnit = "m" | "kg" | "Pa/m" | "rad" | "1";

export interface ConstantSpec {
  readonly title: string;
  readonly unit: ConstantUnit;
  /** What a new profile starts with. For a fitted constant, the centre of its prior. */
  readonly value: number;
  readonly bounds: readonly [low: number, high: number];
  readonly provenance: Provenance;
  readonly source: string;
}

/** A log-normal prior's sd is a factor. */
export type Prior =
  | { readonly shape: "normal"; readonly sd: number }
  | { readonly shape: "log-normal"; readonly factor: number };

/** The spans are guesses, like the priors. */
export interface FittedSpec extends ConstantSpec {
  readonly prior: Prior;
  /** For a shot-to-shot scatter: the constant that strays, and the share of it at which the prior is centred. */
  readonly scatterOf?: { readonly name: string; readonly share: number };
  /** Where a real mat might plausibly lie. A synthetic sheet's hidden truth is drawn evenly from it. */
  readonly plausible?: readonly [low: number, high: number];
  /** A fitted value outside this span draws a warning. */
  readonly expected?: readonly [low: number, high: number];
  /** Why no row informs it, when none does. */
  readonly unmeasured: string;
  /** What to measure when it is not determined. */
  readonly cure: string;
}

/** The slope of a value against its distance from the prior's centre in prior sds. It turns an sd in those into SI units. */
export function priorSd({ prior }: FittedSpec, value: number): number {
  return prior.shape === "normal" ? prior.sd : value * Math.log(prior.factor);
}

function fitted(spec: Omit<FittedSpec, "provenance" | "source"> & { readonly source?: string }): FittedSpec {
  return { provenance: "reconstructed", source: "The prior: no row has informed it.", ...spec };
}

/** An offset and its scatter share their words, so that a verdict gives them one line. */
function ofStyle(style: "squop" | "pot"): Pick<FittedSpec, "unit" | "bounds" | "unmeasured" | "cure"> {
  return {
    unit: "m",
    bounds: [0, 4e-3],
    unmeasured: `No ${style}-style shot shows both its spin and its speed.`,
    cure: `Play five to ten ${style}-style shots, and note each one's tilt, elevation, range and rotation.`,
  };
}

function given(
  title: string,
  unit: ConstantUnit,
  value: number,
  bounds: ConstantSpec["bounds"],
  provenance: Provenance = "reconstructed",
  source = "No source: a plausible value.",
): ConstantSpec {
  return { title, unit, value, bounds, provenance, source };
}

/** Hands differ widely: a factor of 2.3 either way spans a beginner's and an expert's. */
function ofHand(title: string, unit: ConstantUnit, value: number, most: number, cure: string): FittedSpec {
  return fitted({
    title,
    unit,
    value,
    bounds: [value / 20, most],
    prior: { shape: "log-normal", factor: 2.3 },
    plausible: [value / 2, value * 2.5],
    unmeasured: "There is no tally, stop or series.",
    cure,
  });
}

const FILM_A_SERIES = "Film one shot fifteen times over, and give the rows one series name.";

/** How far a player's strokes stray from what was meant, as sds. They set chances, and no single flight. */
export const HAND_SPECS = {
  forceScatter: ofHand("Force scatter", "1", 0.04, 0.5, FILM_A_SERIES),
  angleScatter: ofHand("Angle scatter", "rad", 1.5 * DEGREE, 20 * DEGREE, FILM_A_SERIES),
  aimScatter: ofHand(
    "Aim scatter",
    "rad",
    1.5 * DEGREE,
    20 * DEGREE,
    "Play twenty squop-style shots at a spot 30 cm away, and note how far along and how far sideways each stops.",
  ),
} as const;

/** The priors live here and are never a fit's result, so refitting the same rows changes nothing. */
export const FITTED_SPECS = {
  squopOffset: fitted({
    ...ofStyle("squop"),
    title: "Squop offset",
    value: 0.3e-3,
    prior: { shape: "normal", sd: 0.6e-3 },
    plausible: [0.15e-3, 0.6e-3],
    expected: [0, 2e-3],
  }),
  potOffset: fitted({
    ...ofStyle("pot"),
    title: "Pot offset",
    value: 2e-3,
    prior: { shape: "normal", sd: 1.5e-3 },
    plausible: [1.2e-3, 3e-3],
    expected: [0.4e-3, 4e-3],
  }),
  squopScatter: fitted({
    ...ofStyle("squop"),
    title: "Squop scatter",
    value: 0.03e-3,
    prior: { shape: "log-normal", factor: 3 },
    scatterOf: { name: "squopOffset", share: 0.1 },
  }),
  potScatter: fitted({
    ...ofStyle("pot"),
    title: "Pot scatter",
    value: 0.2e-3,
    prior: { shape: "log-normal", factor: 3 },
    scatterOf: { name: "potOffset", share: 0.1 },
  }),
  feltStiffness: fitted({
    title: "Felt stiffness",
    unit: "Pa/m",
    value: 65e6,
    bounds: [10e6, 500e6],
    prior: { shape: "log-normal", factor: 3 },
    plausible: [35e6, 150e6],
    expected: [18e6, 350e6],
    unmeasured: "There is no press, and flights alone say nothing of it.",
    cure: "Stand a known weight on a wink, and measure how far it sinks.",
  }),
  feltExponent: fitted({
    title: "Felt exponent",
    unit: "1",
    value: 1,
    // No felt softens, but an interval about 1 needs room on both sides.
    bounds: [0.6, 5],
    prior: { shape: "log-normal", factor: 2.2 },
    source: "The prior: felt that does not stiffen. Only the power law uses it.",
    unmeasured: "No press or force is fitted to the power law.",
    cure: "Stand several weights on a wink, from 200 g to 2 kg, and measure how far it sinks under each.",
  }),
  energyReturn: fitted({
    title: "Energy return",
    unit: "1",
    value: 0.45,
    bounds: [0.02, 1],
    prior: { shape: "log-normal", factor: 2 },
    plausible: [0.25, 0.75],
    expected: [0.08, 1],
    unmeasured: "No shot has a force.",
    cure: "Put the mat on a kitchen scale, and note the peak force of five shots.",
  }),
  matRestitution: fitted({
    title: "Mat restitution",
    unit: "1",
    value: 0.3,
    bounds: [0.05, 0.8],
    prior: { shape: "log-normal", factor: 2 },
    plausible: [0.2, 0.5],
    expected: [0.1, 0.7],
    unmeasured: "There is no drop.",
    cure: "Drop a wink flat from 20 cm five times, and note each rebound.",
  }),
  matFriction: fitted({
    title: "Mat friction",
    unit: "1",
    value: 0.37,
    bounds: [0.1, 1.2],
    prior: { shape: "log-normal", factor: 2 },
    source: "The prior: a felt maker's SAE chart gives 0.37, and names no mating surface.",
    plausible: [0.25, 0.6],
    expected: [0.15, 1],
    unmeasured: "There is no slide.",
    cure: "Tilt the mat until a flat wink slips, and note the angle.",
  }),
  dragCoefficient: fitted({
    title: "Drag coefficient",
    unit: "1",
    value: 0.8,
    bounds: [0, 2],
    prior: { shape: "normal", sd: 0.5 },
    plausible: [0.4, 1.2],
    unmeasured: "No shot is fitted in the air model.",
    cure: "Play five shots of half a metre or more, and note each one's elevation, range and flight time.",
  }),
  ...HAND_SPECS,
} as const;

const WINK_RULE = "ETwA rules, 2016, rule 2.1.1.";
const MASS_GUESS = "No source: the wink's volume at an assumed 1200 kg/m³.";
const MAT_RULE = "ETwA rules, 2004 and earlier.";
const POT_RULE = "The rules of 1959 to about 1970.";
const assumedMass = (diameter: number): number => 1200 * Math.PI * (diameter / 2) ** 2 * 1.5e-3;

/** What a user can put a ruler or a scale to. */
export const EQUIPMENT_SPECS = {
  largeDiameter: given("Large wink diameter", "m", 22e-3, [18e-3, 30e-3], "documented", WINK_RULE),
  smallDiameter: given("Small wink diameter", "m", 16e-3, [12e-3, 20e-3], "documented", WINK_RULE),
  winkThickness: given(
    "Wink thickness",
    "m",
    1.5e-3,
    [1e-3, 3e-3],
    "qualified",
    "ETwA rules, 2004, rule 3.1.1. CUTwC measured large winks at 1.5 to 1.8 mm.",
  ),
  largeMass: given("Large wink mass", "kg", assumedMass(22e-3), [0.3e-3, 3e-3], "reconstructed", MASS_GUESS),
  smallMass: given("Small wink mass", "kg", assumedMass(16e-3), [0.15e-3, 2e-3], "reconstructed", MASS_GUESS),
  matLength: given("Mat length", "m", 6 * FOOT, [1, 3], "qualified", MAT_RULE),
  matWidth: given("Mat width", "m", 3 * FOOT, [0.6, 2], "qualified", MAT_RULE),
  baselineDistance: given("Baseline to centre", "m", 3 * FOOT, [0.4, 1.5], "qualified", MAT_RULE),
  feltThickness: given(
    "Felt thickness",
    "m",
    INCH / 8,
    [1.5e-3, 8e-3],
    "qualified",
    "The felt in Rick Tucker's 1979 equipment list.",
  ),
  potHeight: given("Pot height", "m", 1.5 * INCH, [25e-3, 60e-3], "qualified", POT_RULE),
  potTopDiameter: given("Pot top diameter", "m", 1.875 * INCH, [40e-3, 70e-3], "qualified", POT_RULE),
  potBaseDiameter: given("Pot base diameter", "m", 38e-3, [34e-3, 60e-3]),
  potWall: given("Pot wall", "m", 1e-3, [0.5e-3, 3e-3]),
} as const;

/** Contacts that no kind of row measures. */
export const CONTACT_SPECS = {
  winkFriction: given("Wink-on-wink friction", "1", 0.3, [0.1, 1]),
  winkRestitution: given("Wink-on-wink restitution", "1", 0.5, [0.05, 0.8]),
  potFriction: given("Pot friction", "1", 0.3, [0.1, 1]),
  potRestitution: given("Pot restitution", "1", 0.5, [0.05, 0.8]),
  rollingResistance: given("Rolling resistance", "1", 0.1, [0.01, 0.3]),
} as const;

export const CONSTANT_SPECS = { ...FITTED_SPECS, ...EQUIPMENT_SPECS, ...CONTACT_SPECS };

export type FittedName = keyof typeof FITTED_SPECS;
export type HandName = keyof typeof HAND_SPECS;
export type ConstantName = keyof typeof CONSTANT_SPECS;

export const FITTED_NAMES = Object.keys(FITTED_SPECS) as readonly FittedName[];
export const HAND_NAMES = Object.keys(HAND_SPECS) as readonly HandName[];
export const CONSTANT_NAMES = Object.keys(CONSTANT_SPECS) as readonly ConstantName[];

export function isOfHand(name: string): name is HandName {
  return Object.hasOwn(HAND_SPECS, name);
}

/** Everything the engine plays by, in SI units. The felt is linear unless it says otherwise. */
export type Constants = Readonly<Record<ConstantName, number>> & {
  readonly model: FlightModel;
  readonly felt?: FeltModel;
};

/** The drag coefficient counts only in air, and the felt's exponent only under the power law. */
export function isInUse(name: string, { model, felt }: Pick<Constants, "model" | "felt">): boolean {
  return name === "dragCoefficient" ? model === "air" : name !== "feltExponent" || felt === "power";
}

/** Under the power law the stiffness is that at one depth, which may be far from any that the felt is pressed to. */
const POWER_LAW_STIFFNESS: FittedSpec = {
  ...FITTED_SPECS.feltStiffness,
  bounds: [0.5e6, 2e9],
  prior: { shape: "log-normal", factor: 6 },
  expected: [1e6, 1e9],
};

/** A constant's bounds and prior under a felt law. Only the stiffness has two sets. */
export function specOf<Name extends ConstantName>(
  name: Name,
  felt?: FeltModel,
): (typeof CONSTANT_SPECS)[Name] {
  return name === "feltStiffness" && felt === "power"
    ? (POWER_LAW_STIFFNESS as (typeof CONSTANT_SPECS)[Name])
    : CONSTANT_SPECS[name];
}

export function mapConstants<T>(valueOf: (name: ConstantName) => T): Record<ConstantName, T> {
  return Object.fromEntries(CONSTANT_NAMES.map((name) => [name, valueOf(name)])) as Record<ConstantName, T>;
}

export const PRIOR_CONSTANTS: Constants = {
  ...mapConstants((name) => CONSTANT_SPECS[name].value),
  model: "vacuum",
};
