/**
 * A shot, from its launch to where its centre comes down to the landing height.
 *
 * Its unknowns are its forward speed, its spare upward speed, and its own offset. "Spare" is what it has, in
 * quadrature, beyond the least that reaches the landing height. Every value of it lands, and the flight time is smooth
 * in it even for a shot that only grazes the rim, which is not so of speed and elevation.
 */
import { GRAVITY, PRIOR_CONSTANTS, type Constants } from "../../engine/constants.ts";
import { forceFor } from "../../engine/laws/felt.ts";
import {
  apexOf,
  dragPerMetre,
  FLIGHT_LAWS,
  flightLawOf,
  fly,
  type Flight,
  type Launch,
} from "../../engine/laws/flight.ts";
import { FASTEST_LAUNCH, offsetAt, offsetScatterAt, spinRatio } from "../../engine/laws/launch.ts";
import type { Random } from "../../engine/random.ts";
import { DEGREE } from "../../engine/units.ts";
import { winkOf, type Wink, type WinkSize } from "../../engine/wink.ts";
import { listOf } from "../../engine/words.ts";
import { formatValue, MILLIMETRES } from "../display.ts";
import { chiSquareTail } from "../inference/distributions.ts";
import { triangulate } from "../inference/linearise.ts";
import { rowSolverFor } from "../inference/row-solver.ts";
import { dot } from "../inference/vectors.ts";
import {
  engineOf,
  omit,
  type Engine,
  type Experiment,
  type Kind,
  type Observation,
  type Practical,
} from "./kind.ts";
import { NOISE_ALLOWANCE, quantity, SPEED, unitSlipsOf, wordsFor, type Measurement } from "./quantity.ts";

const QUANTITIES = {
  force: quantity("force", {
    sd: 0.2,
    sdShare: 0.1,
    carefulSd: 0.3,
    usual: [1.5, 40],
    aliases: ["peakforce"],
  }),
  elevation: quantity("angle", {
    sd: 2,
    carefulSd: 1.5,
    usual: [10, 85],
    values: "slope",
    aliases: ["angle", "launchangle", "elevationangle", "launchelevation"],
  }),
  speed: SPEED,
  spin: quantity("spin", {
    sd: 2,
    sdShare: 0.05,
    carefulSd: 2,
    usual: [3, 600],
    values: "signed",
    aliases: ["spinrate"],
  }),
  range: quantity("length", {
    sd: 3,
    sdShare: 0.01,
    carefulSd: 2,
    usual: [30, 1500],
    values: "not negative",
  }),
  apex: quantity("length", {
    sd: 3,
    sdShare: 0.01,
    carefulSd: 2,
    usual: [5, 700],
    values: "small",
    aliases: ["apexheight", "maxheight", "peakheight"],
  }),
  flightTime: quantity("time", { sd: 5, carefulSd: 3, usual: [50, 900], aliases: ["timeofflight"] }),
  rotation: quantity("angle", {
    sd: 20,
    sdShare: 0.02,
    carefulSd: 8,
    usual: [20, 12_000],
    values: "signed",
    countedIn: Math.PI,
  }),
};
type Quantity = keyof typeof QUANTITIES;
const NAMES = Object.keys(QUANTITIES) as Quantity[];
type Shot = Observation<Quantity>;

/** The offset's place among the unknowns. */
const OFFSET = 2;

export const SHOT: Kind<Quantity, "shots"> = {
  plural: "shots",
  quantities: QUANTITIES,
  unknowns: [
    { lower: 0, upper: FASTEST_LAUNCH, size: 1 },
    { lower: 1e-3, upper: FASTEST_LAUNCH, size: 1 },
    { lower: -Infinity, upper: Infinity, size: 1e-3 },
  ],
  start: ({ constants }, row) => startOf(constants, row),
  predict,

  usage(row, constants, dependsOn) {
    const { tilt } = row;
    const quantities = quantitiesOf(row);
    const { checks, checksForce } = patternOf(quantities);
    const givesOffset = tilt !== undefined && showsOffset(quantities);
    if (!checks && !givesOffset) return null;
    const wink = winkOf(constants, row.wink);
    const informs = [
      ...(checksForce ? dependsOn((each) => forceFor(each, wink, USUAL_SPEED)) : []),
      ...dependsOn((each) => dragPerMetre(each, wink)),
      ...(givesOffset ? dependsOn((each) => offsetAt(each, tilt)) : []),
    ];
    // A spin that cannot give an offset must not be pulled towards the style's, or it would stand in for the speed.
    const followsStyle = givesOffset || (row.measured.spin ?? row.measured.rotation) === undefined;
    return { informs, ...(followsStyle && { offset: OFFSET }) };
  },
  whatToAdd,
  needsWink: () => true,
  whyImpossible,

  trend: {
    quantities: ["range", "flightTime", "apex", "force"],
    along: "the length of the shot",
    cure: "Check each column's unit, the frame rate, the scale and the landing heights.",
    // A shot's length goes as its speed squared.
    size: ({ constants, winks }, row, unknowns) =>
      launchAt(constants, winks[row.wink], row, unknowns).speed ** 2,
  },
  practicals: practicals(),
  synthetic: {
    prefix: "S",
    usualCount: 24,
    draw: (truths, count, random) =>
      Array.from({ length: count }, (_, index) => drawShot(truths, index, random)),
  },
};

// Prediction

/** Where the search starts when the row does not say: m/s, and radians for squop-style and pot-style. */
const USUAL_SPEED = 1.5;
const USUAL_ELEVATION = [0.65, 1.05] as const;
/** Keeps the least upward speed just clear of falling short. */
const CLEARANCE = { vacuum: 1 + 1e-9, air: 1 + 1e-3 };

function startOf(constants: Constants, { measured, tilt = 0.5, landingHeight }: Shot): number[] {
  const speed = measured.speed?.value ?? USUAL_SPEED;
  const elevation =
    measured.elevation?.value ?? USUAL_ELEVATION[0] + tilt * (USUAL_ELEVATION[1] - USUAL_ELEVATION[0]);
  const upward = speed * Math.sin(elevation);
  const spare = Math.max(upward ** 2 - 2 * GRAVITY * Math.max(landingHeight, 0), upward ** 2 / 10);
  return [speed * Math.cos(elevation), Math.sqrt(spare), offsetAt(constants, tilt)];
}

function predict(
  { constants, winks }: Engine,
  row: Shot,
  quantities: readonly Quantity[],
  unknowns: Float64Array,
  into: Float64Array,
): boolean {
  const wink = winks[row.wink];
  const launch = launchAt(constants, wink, row, unknowns);
  const flight = fly(constants, wink, launch, row.landingHeight);
  if (flight === null) return false;
  for (let index = 0; index < quantities.length; index++) {
    const wanted = quantities[index]!;
    into[index] =
      wanted === "force" ? forceFor(constants, wink, launch.speed) : valueOf(wanted, launch, flight);
  }
  return true;
}

/** A switch, because looking a property up by name here slows the whole fit. */
function valueOf(wanted: Exclude<Quantity, "force">, launch: Launch, flight: Flight): number {
  switch (wanted) {
    case "speed":
      return launch.speed;
    case "elevation":
      return launch.elevation;
    case "spin":
      return launch.spin;
    case "range":
      return flight.range;
    case "apex":
      return flight.apex;
    case "flightTime":
      return flight.flightTime;
    case "rotation":
      return flight.rotation;
  }
}

/** Backspin is the same stroke with the impulse on the other side of the centre, so its offset is positive too. */
export function launchAt(
  constants: Constants,
  wink: Wink,
  row: Shot,
  unknowns: ArrayLike<number>,
): Launch & { readonly offset: number } {
  // In air, heights and times say a very little of the forward speed: too little to let the search chase it.
  const forward = seesForwardSpeed(row) ? unknowns[0]! : USUAL_SPEED / 2;
  const upward = Math.sqrt(unknowns[1]! ** 2 + leastUpwardSpeed(constants, wink, row, forward) ** 2);
  const speed = Math.sqrt(forward ** 2 + upward ** 2);
  const offset = unknowns[OFFSET]!;
  const spin = spinSign(row) * speed * spinRatio(wink, offset);
  return { speed, elevation: Math.atan2(upward, forward), spin, offset };
}

/** A forward squop turns so little that noise can carry its reading just below zero. */
export function spinSign({ sense, measured }: Shot): 1 | -1 {
  if (sense !== undefined) return sense === "backward" ? -1 : 1;
  return isPlainlyNegative(measured.spin) || isPlainlyNegative(measured.rotation) ? -1 : 1;
}

function isPlainlyNegative(reading: Measurement | undefined): boolean {
  return reading !== undefined && reading.value < -NOISE_ALLOWANCE * reading.sd;
}

function seesForwardSpeed({ measured }: Shot): boolean {
  return (measured.range ?? measured.elevation ?? measured.speed ?? measured.force) !== undefined;
}

function leastUpwardSpeed(
  constants: Constants,
  wink: Wink,
  { landingHeight }: Shot,
  forward: number,
): number {
  if (landingHeight <= 0) return 0;
  let upward = Math.sqrt(2 * GRAVITY * landingHeight);
  if (flightLawOf(constants) === FLIGHT_LAWS.vacuum) return upward * CLEARANCE.vacuum;
  // The apex goes very nearly as the square of the upward speed, so two corrections are enough.
  for (let round = 0; round < 2; round++) {
    const launch = { speed: Math.hypot(forward, upward), elevation: Math.atan2(upward, forward), spin: 0 };
    upward *= Math.sqrt(landingHeight / apexOf(constants, wink, launch));
  }
  return upward * CLEARANCE.air;
}

// What a shot can say

function quantitiesOf({ measured }: Shot): Quantity[] {
  return NAMES.filter((name) => measured[name] !== undefined);
}

/** Fits one shot by itself. `spare` holds the combinations of its readings that its unknowns leave unused. */
function solveAlone(
  constants: Constants,
  row: Shot,
  start: readonly number[],
): (ReturnType<typeof triangulate> & { chiSquare: number }) | null {
  const quantities = quantitiesOf(row);
  const engine = engineOf(constants);
  const problem = {
    unknowns: SHOT.unknowns,
    count: quantities.length,
    residuals(values: Float64Array, into: Float64Array): boolean {
      if (!predict(engine, row, quantities, values, into)) return false;
      quantities.forEach(
        (name, at) => (into[at] = (row.measured[name]!.value - into[at]!) / row.measured[name]!.sd),
      );
      return true;
    },
  };
  const solver = rowSolverFor(problem);
  if (!solver.solve(problem, start)) return null;
  const slopes = solver.slopes.map((column) => [...column]);
  return { ...triangulate(slopes, quantities.length), chiSquare: dot(solver.residuals, solver.residuals) };
}

interface Pattern {
  /** There are more readings than unknowns. */
  readonly checks: boolean;
  readonly checksForce: boolean;
  /** Near an ordinary shot, the readings fix its own offset. */
  readonly offset: boolean;
}

const patterns = new Map<string, Pattern>();
/** Nothing is special about this launch. At 45°, for one, range would not depend on elevation. */
const ORDINARY_UNKNOWNS = [0.7, 1.3, 1e-3];
/** A smaller share of a reading is only the rounding of a finite difference. */
const NO_SHARE = 1e-4;

/** Solves an ordinary shot with these quantities, each known to 1%, and sees what is left. */
function patternOf(given: readonly Quantity[]): Pattern {
  const quantities = NAMES.filter((name) => given.includes(name));
  const key = quantities.join();
  const known = patterns.get(key);
  if (known !== undefined) return known;
  const values = new Float64Array(quantities.length);
  const shotWith = (): Shot => ({
    wink: "large",
    landingHeight: 0,
    measured: Object.fromEntries(
      quantities.map((name, at) => [name, { value: values[at], sd: values[at]! / 100 }]),
    ),
  });
  predict(engineOf(PRIOR_CONSTANTS), shotWith(), quantities, Float64Array.from(ORDINARY_UNKNOWNS), values);
  const { spare, pivots } = solveAlone(PRIOR_CONSTANTS, shotWith(), ORDINARY_UNKNOWNS)!;
  const pattern = {
    checks: spare.length > 0,
    checksForce: spare.some((mix) => Math.abs(mix[quantities.indexOf("force")] ?? 0) > NO_SHARE),
    offset: pivots[OFFSET] !== undefined,
  };
  patterns.set(key, pattern);
  return pattern;
}

/**
 * The offset is k² × spin ÷ speed, so the flight itself must give both.
 * - Heights and times hold no forward speed.
 * - A force gives the speed only through η/K, which the fit would then trade against the offset.
 * - Two elevations give the same range at one speed, and they turn a rotation into different spins.
 */
function showsOffset(quantities: readonly Quantity[]): boolean {
  const seen: Quantity[] = quantities.filter((name) => name !== "force");
  const hasAny = (...wanted: Quantity[]): boolean => wanted.some((name) => seen.includes(name));
  return (
    hasAny("speed", "range", "elevation") &&
    hasAny("spin", "elevation", "apex", "flightTime") &&
    patternOf(seen).offset
  );
}

function whatToAdd(row: Shot): string {
  const quantities = quantitiesOf(row);
  if (row.tilt === undefined && showsOffset(quantities)) return "Add its tilt (squop or pot).";
  const enough = (["elevation", "range", "flightTime", "rotation", "force"] as const).filter((one) => {
    const more = [...quantities, one];
    return patternOf(more).checksForce || (row.tilt !== undefined && showsOffset(more));
  });
  if (enough.length > 0) return `Add its ${enough.map(wordsFor).join(" or ")}.`;
  const missing = (["elevation", "range", "rotation"] as const).filter((one) => !quantities.includes(one));
  return `Add its ${listOf([...(row.tilt === undefined ? ["tilt"] : []), ...missing])}.`;
}

// Shots that cannot come down at their landing height

/** Readings agree with one flight if their χ² is at least this likely. */
const PLAUSIBLE = 0.001;

function whyImpossible(row: Shot, constants: Constants, allowance: number): string | null {
  if (row.landingHeight <= 0) return null;
  const why = staysBelow(row, constants, allowance) ?? stillRising(row, constants, allowance);
  return (
    why &&
    `never reaches its landing height of ${formatValue(row.landingHeight, null, MILLIMETRES)}${why}. ` +
      "Check these values and their units, set the landing height to 0 if it came down on the mat, or exclude the row."
  );
}

function staysBelow(row: Shot, constants: Constants, allowance: number): string | null {
  if (most(row, "apex", allowance) < row.landingHeight) return `: its apex is only ${shown(row, "apex")}`;
  if (row.measured.speed === undefined) return null;
  const apexAt = (sds: number): number =>
    apexOf({ ...constants, model: "vacuum" }, winkOf(constants, row.wink), {
      speed: most(row, "speed", sds),
      elevation: Math.min(most(row, "elevation", sds), Math.PI / 2),
      spin: 0,
    });
  if (apexAt(allowance) >= row.landingHeight) return null;
  const launch = row.measured.elevation
    ? `${shown(row, "speed")} and ${shown(row, "elevation")}`
    : shown(row, "speed");
  return `: at ${launch} it rises only ${formatValue(Number(apexAt(0).toPrecision(2)), null, MILLIMETRES)}`;
}

/**
 * A wink that comes down through a height h has had time to fall that far, and its launch line passes at least 2h up.
 * A row whose flight hangs together after a change of unit is let through, for the fit to name the unit.
 */
function stillRising(row: Shot, constants: Constants, allowance: number): string | null {
  const elevation = Math.min(most(row, "elevation", allowance), Math.PI / 2);
  const tooLow = Math.tan(elevation) * most(row, "range", allowance) < 2 * row.landingHeight;
  const tooSoon = (GRAVITY * most(row, "flightTime", allowance) ** 2) / 2 < row.landingHeight;
  if (!tooLow && !tooSoon) return null;
  const name = tooSoon ? "flightTime" : "range";
  const reading = row.measured[name]!;
  const hangsTogether = unitSlipsOf(QUANTITIES[name]).some(({ factor }) => {
    const measured = {
      ...row.measured,
      force: undefined,
      [name]: { ...reading, value: reading.value * factor },
    };
    const mended = { ...row, measured };
    const flight = solveAlone(constants, mended, startOf(constants, mended));
    return (
      flight !== null &&
      flight.spare.length > 0 &&
      chiSquareTail(flight.chiSquare, flight.spare.length) > PLAUSIBLE
    );
  });
  if (hangsTogether) return null;
  if (tooSoon) return ` on the way down: ${shown(row, "flightTime")} is too short a flight`;
  return ` on the way down: ${shown(row, "elevation")} is too low for a range of ${shown(row, "range")}`;
}

function most({ measured }: Shot, name: Quantity, sds: number): number {
  const reading = measured[name];
  return reading === undefined ? Infinity : reading.value + sds * reading.sd;
}

function shown({ measured }: Shot, name: Quantity): string {
  const reading = measured[name];
  return reading === undefined
    ? "any elevation"
    : formatValue(reading.value, reading.sd, QUANTITIES[name].unit);
}

// Shots as the engine expects them

interface Plan {
  readonly wink: WinkSize;
  readonly tilt: number;
  readonly speed: number;
  readonly elevation: number;
  readonly landingHeight?: number;
  /** Unless given, the style's. */
  readonly offset?: number;
}

/** Null if the shot does not reach its landing height. */
export function shotOf(constants: Constants, plan: Plan): Experiment<Quantity> | null {
  const { tilt, speed, elevation, landingHeight = 0, offset = offsetAt(constants, tilt) } = plan;
  const wink = winkOf(constants, plan.wink);
  const flight = fly(
    constants,
    wink,
    { speed, elevation, spin: speed * spinRatio(wink, offset) },
    landingHeight,
  );
  if (flight === null) return null;
  const { range, flightTime, rotation } = flight;
  const values = { force: forceFor(constants, wink, speed), elevation, range, flightTime, rotation };
  return { wink: plan.wink, tilt, landingHeight, values };
}

function practicals(): Practical<Quantity>[] {
  // Each speed gives about the range that its action names.
  const pot = { wink: "large", tilt: 1, speed: 1.5, elevation: 60 * DEGREE } as const;
  const squop = { wink: "large", tilt: 0, speed: 1.25, elevation: 38 * DEGREE } as const;
  return [
    {
      code: "pots-with-force",
      action:
        "With the mat on a kitchen scale, play five pots of about 20 cm, and note each peak force, elevation and range",
      constant: "energyReturn",
      expect: (constants) => omit(shotOf(constants, pot)!, "flightTime", "rotation"),
    },
    {
      code: "pots",
      action: "Film five pots of about 20 cm, and note each elevation, range, flight time and rotation",
      constant: "potOffset",
      expect: (constants) => omit(shotOf(constants, pot)!, "force"),
    },
    {
      code: "squops",
      action: "Film five squops of about 15 cm, and note each elevation, range, flight time and rotation",
      constant: "squopOffset",
      expect: (constants) => omit(shotOf(constants, squop)!, "force"),
    },
    {
      code: "long-shots",
      action: "Film five high shots of about 80 cm, and note each elevation, range and flight time",
      constant: "dragCoefficient",
      expect: (constants) => omit(shotOf(constants, { ...pot, speed: 3.2 })!, "force", "rotation"),
    },
  ];
}

/** Degrees. */
const ELEVATIONS = { squop: [28, 46], pot: [55, 68] } as const;
/** Metres in vacuum. Shots in air are longer, so that the drag shows. */
const RANGES = { vacuum: [0.06, 0.3], air: [0.15, 0.8] } as const;

/** By turns pot-style and squop-style, and all with forward spin. Some of the pots land at the height of the pot. */
function drawShot(truths: Constants, index: number, random: Random): Experiment<Quantity> {
  const tilt = index % 2 === 0 ? 1 : 0;
  const wink = index % 3 === 0 ? "large" : "small";
  const elevation = random.uniform(...ELEVATIONS[tilt === 1 ? "pot" : "squop"]) * DEGREE;
  const speed = Math.sqrt((GRAVITY * random.uniform(...RANGES[truths.model])) / Math.sin(2 * elevation));
  const offset = Math.abs(random.normal(offsetAt(truths, tilt), offsetScatterAt(truths, tilt)));
  const plan = { wink, tilt, speed, elevation, offset } as const;
  const clearsPot =
    index % 4 === 0 && shotOf(truths, { ...plan, landingHeight: 1.25 * truths.potHeight }) !== null;
  return shotOf(truths, { ...plan, landingHeight: clearsPot ? truths.potHeight : 0 })!;
}
