/** Turns a flight, its bounces and its slides into SI values, each with its own error and those that it shares. */
import { GRAVITY, type Constants } from "../../engine/constants.ts";
import { apexOf, dragPerMetre, fly } from "../../engine/laws/flight.ts";
import { winkOf, type Wink } from "../../engine/wink.ts";
import type { Calibration } from "./batch.ts";
import { FASTEST_LOSS, launchOf, ownFall, type Conditions, type Flight } from "./flight.ts";
import { impactSpeeds, type Impact, type Sliding } from "./landings.ts";
import { fallOf } from "./path.ts";
import { scaled } from "./polynomial.ts";
import type { Scales, Setup } from "./scale.ts";
import { withShared, type Bounce, type Estimate, type FlightMeasures, type Slide } from "./track.ts";

/** A flight and what follows it on the mat, in frames and the file's lengths. */
export interface Motion {
  readonly flight: Flight | null;
  /** Radians a frame. */
  readonly spin: Estimate | null;
  readonly impacts: readonly Impact[];
  readonly slides: readonly Sliding[];
}

interface Measures extends FlightMeasures {
  readonly bounces: readonly Pick<Bounce, "restitution" | "dropHeight" | "reboundHeight">[];
  readonly slides: readonly Omit<Slide, "time">[];
}

/** Measures the motion again under each error of its calibration, which gives how far that error moves every value. */
export function measure(
  motion: Motion,
  calibration: Calibration,
  setup: Setup,
  constants: Constants,
): Measures {
  const best = measureUnder(calibration.conditions, motion, setup, constants);
  const others = calibration.errors.map(({ name, conditions }) => ({
    name,
    measures: measureUnder(conditions, motion, setup, constants),
  }));
  const withErrors = <Found extends Estimate | null>(
    pick: (measures: Measures) => Found,
  ): Found | Estimate => {
    const own = pick(best);
    if (!own) return own;
    const shifts = others
      .map(({ name, measures }) => ({ name, shift: (pick(measures) ?? own).value - own.value }))
      .filter(({ shift }) => Math.abs(shift) > 1e-9 * Math.abs(own.value));
    const sd = Math.hypot(own.sd, ...shifts.filter(({ name }) => !name).map(({ shift }) => shift));
    const shared = shifts.flatMap(({ name, shift }) => (name ? [[name, shift] as const] : []));
    return shared.length > 0
      ? withShared({ value: own.value, sd }, Object.fromEntries(shared))
      : { value: own.value, sd };
  };
  return {
    // A batch holds gravity at its own value, so the flight's is fitted once more.
    gravity: setup.fromGravity
      ? null
      : motion.flight && calibration.gravity
        ? inSiUnits(ownFall(motion.flight, calibration.conditions), 1, -2, setup)
        : withErrors(({ gravity }) => gravity),
    speed: withErrors(({ speed }) => speed),
    elevation: withErrors(({ elevation }) => elevation),
    spin: withErrors(({ spin }) => spin),
    range: withErrors(({ range }) => range),
    apex: withErrors(({ apex }) => apex),
    flightTime: withErrors(({ flightTime }) => flightTime),
    rotation: withErrors(({ rotation }) => rotation),
    bounces: best.bounces.map((_, at) => ({
      restitution: withErrors(({ bounces }) => bounces[at]!.restitution),
      dropHeight: withErrors(({ bounces }) => bounces[at]!.dropHeight),
      reboundHeight: withErrors(({ bounces }) => bounces[at]!.reboundHeight),
    })),
    slides: best.slides.map((_, at) => ({
      speed: withErrors(({ slides }) => slides[at]!.speed),
      distance: withErrors(({ slides }) => slides[at]!.distance),
      friction: withErrors(({ slides }) => slides[at]!.friction),
    })),
  };
}

/** Of a value that has these powers of length and of time. Null where it needs a scale that is not known. */
function inSiUnits(
  raw: Estimate | null,
  lengths: number,
  times: number,
  { metresPerUnit, secondsPerFrame }: Scales,
): Estimate | null {
  if (!raw || (lengths !== 0 && metresPerUnit === null) || (times !== 0 && secondsPerFrame === null))
    return null;
  return scaled(raw, (metresPerUnit ?? 1) ** lengths * (secondsPerFrame ?? 1) ** times);
}

export const NO_FLIGHT = {
  gravity: null,
  speed: null,
  elevation: null,
  spin: null,
  range: null,
  apex: null,
  flightTime: null,
  rotation: null,
  bounces: [],
};

function measureUnder(
  conditions: Conditions,
  { flight, spin, impacts, slides }: Motion,
  setup: Setup,
  constants: Constants,
): Measures {
  const slid = slides.flatMap((slide) => {
    const [speed, distance] = [
      inSiUnits(slide.speed, 1, -1, conditions),
      inSiUnits(slide.distance, 1, 0, conditions),
    ];
    const friction = inSiUnits(scaled(slide.deceleration, 1 / GRAVITY), 1, -2, conditions);
    return speed && distance && friction ? [{ speed, distance, friction }] : [];
  });
  if (!flight) return { ...NO_FLIGHT, slides: slid };
  const launched = launchOf(flight, conditions);
  const fall = fallOf(launched.arc.y);
  const wink = winkOf(constants, setup.wink);
  const { metresPerUnit: metres } = conditions;
  /** In m/s, by gravity's clock. */
  const realSpeed = ({ value }: Estimate): number =>
    value * Math.sqrt((GRAVITY * (metres ?? 0)) / fall.value);
  // The drag was fitted at the size that the uncorrected ruler gives the flight.
  const fitted = flight.air && metres ? (conditions.dragCoefficient * flight.air.metresPerUnit) / metres : 0;
  // With no clock the row holds range and rotation, which the fit will read by the profile's flight model.
  const air: Constants =
    conditions.secondsPerFrame === null
      ? constants
      : { ...constants, model: "air", dragCoefficient: Math.max(0, fitted) };
  const shares = inAirOverVacuum(
    air,
    wink,
    flight.air ? realSpeed(launched.speed) : 0,
    launched.elevation?.value ?? 0,
  );
  const [range, apex, time] = (["range", "apex", "flightTime"] as const).map(
    (key) => launched[key] && scaled(launched[key], shares[key]),
  );
  /** The height that a vertical speed stands for, by the profile's flight model. A fall is a rise with the opposite drag. */
  const heightFor = (speed: Estimate, way: 1 | -1): Estimate | null => {
    if (metres === null) return null;
    const [real, signed] = [
      realSpeed(speed),
      { ...constants, dragCoefficient: way * constants.dragCoefficient },
    ];
    const drag = dragPerMetre(constants, wink);
    const isBelowTerminal = drag * real ** 2 < NEAR_TERMINAL * GRAVITY && drag * real < FASTEST_LOSS;
    const value = isBelowTerminal
      ? apexOf(signed, wink, { speed: real, elevation: Math.PI / 2, spin: 0 })
      : real ** 2 / (2 * GRAVITY);
    return { value, sd: Math.abs((2 * value * speed.sd) / speed.value) };
  };
  return {
    gravity: inSiUnits(fall, 1, -2, setup),
    speed: inSiUnits(launched.speed, 1, -1, conditions),
    elevation: launched.elevation,
    spin: inSiUnits(spin, 0, -1, conditions),
    range: inSiUnits(range ?? null, 1, 0, conditions),
    apex: inSiUnits(apex ?? null, 1, 0, conditions),
    flightTime: inSiUnits(time ?? null, 0, 1, conditions),
    rotation:
      spin && time
        ? { value: spin.value * time.value, sd: Math.hypot(spin.sd * time.value, spin.value * time.sd) }
        : null,
    bounces: impacts.map((impact) => {
      const { arriving, leaving, restitution } = impactSpeeds(impact, flight, conditions, fall);
      return { restitution, dropHeight: heightFor(arriving, -1), reboundHeight: heightFor(leaving, 1) };
    }),
    slides: slid,
  };
}

/** No height gives a fall whose drag is nearer to gravity than this share. */
const NEAR_TERMINAL = 0.8;
/** In m/s: past this the scale is wrong. */
const FASTEST_SHOT = 15;

function inAirOverVacuum(
  air: Constants,
  wink: Wink,
  speed: number,
  elevation: number,
): Record<"range" | "apex" | "flightTime", number> {
  const launch = { speed, elevation, spin: 0 };
  const [dragged, free] =
    speed > 0 && speed < FASTEST_SHOT && elevation > 0
      ? [fly(air, wink, launch), fly({ ...air, model: "vacuum" }, wink, launch)]
      : [];
  const share = (key: "range" | "apex" | "flightTime"): number =>
    dragged && free?.[key] ? dragged[key] / free[key] : 1;
  return { range: share("range"), apex: share("apex"), flightTime: share("flightTime") };
}
