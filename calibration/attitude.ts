/** How a wink is turned when it lands, and how well that is known. */
import { range } from "d3";
import { FITTED_SPECS, type Constants, type FittedName } from "../engine/constants.ts";
import { dragPerMetre, fly, type Flight, type Launch } from "../engine/laws/flight.ts";
import { offsetAt, offsetScatterAt, rotationAt, spinRatio } from "../engine/laws/launch.ts";
import { aimedLaunch } from "../engine/play.ts";
import type { Stroke } from "../engine/scene.ts";
import type { Provenance } from "../engine/provenance.ts";
import { solveLanding, type Style } from "../engine/solver.ts";
import { touchdownOf, touchdownsOf, type Touchdown } from "../engine/touchdown.ts";
import { DEGREE } from "../engine/units.ts";
import { winkOf, type Wink } from "../engine/wink.ts";
import type { Interval } from "./fit/result.ts";
import { normalQuantile } from "./inference/distributions.ts";
import { constantsOf, type Covariance, type Profile } from "./profile/profile.ts";
import type { Row } from "./sheet/row.ts";

/** Constants with their uncertainty, from a fit or from a profile. */
export interface Calibration {
  readonly engine: Constants;
  readonly covariance: Covariance;
  readonly constants: Readonly<Record<FittedName, Uncertain>>;
}

interface Uncertain {
  readonly sd: number | null;
  readonly interval95?: Interval;
  readonly provenance: Provenance;
}

export function calibrationOf(profile: Profile): Calibration {
  return { engine: constantsOf(profile), covariance: profile.covariance, constants: profile.constants };
}

const SDS_FOR_95 = normalQuantile(0.975);

type NormalName = "squopOffset" | "potOffset" | "dragCoefficient";

/** Where nothing has said how sure a constant is, its prior does. */
function sdOf({ constants }: Calibration, name: NormalName): number {
  const { prior } = FITTED_SPECS[name];
  return constants[name].sd ?? (prior.shape === "normal" ? prior.sd : 0);
}

/** The fit's own interval where there is one, so that a band agrees with the table beside it. */
export function intervalOf(calibration: Calibration, name: NormalName): Interval {
  const value = calibration.engine[name];
  const reach = SDS_FOR_95 * sdOf(calibration, name);
  const [least, most] = FITTED_SPECS[name].bounds;
  return (
    calibration.constants[name].interval95 ?? [Math.max(least, value - reach), Math.min(most, value + reach)]
  );
}

function offsetCorrelation({ covariance: { names, matrix } }: Calibration): number {
  const [squop, pot] = [names.indexOf("squopOffset"), names.indexOf("potOffset")];
  const scale = Math.sqrt((matrix[squop]?.[squop] ?? 0) * (matrix[pot]?.[pot] ?? 0));
  return scale > 0 ? (matrix[squop]?.[pot] ?? 0) / scale : 0;
}

export interface OffsetBand {
  readonly value: number;
  /** Holds the player's mean offset, at 95%. */
  readonly mean: Interval;
  /** Holds the offset of one shot, which also strays by the scatter, at 95%. */
  readonly shot: Interval;
}

/** ℓ = (1 − t)·ℓ₀ + t·ℓ₁, so errors a and b in its two terms combine as √(a² + b² + 2ρab), on each side. */
export function offsetBand(calibration: Calibration, tilt: number): OffsetBand {
  const { engine } = calibration;
  const value = offsetAt(engine, tilt);
  const correlation = offsetCorrelation(calibration);
  const reach = (end: 0 | 1): number => {
    const squop = (1 - tilt) * (intervalOf(calibration, "squopOffset")[end] - engine.squopOffset);
    const pot = tilt * (intervalOf(calibration, "potOffset")[end] - engine.potOffset);
    return Math.sqrt(Math.max(0, squop ** 2 + pot ** 2 + 2 * correlation * squop * pot));
  };
  const around = (scatter: number): Interval => [
    Math.max(0, value - Math.hypot(reach(0), scatter)),
    value + Math.hypot(reach(1), scatter),
  ];
  return { value, mean: around(0), shot: around(SDS_FOR_95 * offsetScatterAt(engine, tilt)) };
}

export interface ChosenShot extends Style, Pick<Stroke, "force" | "lean" | "backspin"> {}

export interface FlownShot {
  readonly wink: Wink;
  readonly launch: Launch;
  readonly flight: Flight;
  readonly touch: Touchdown;
}

/** A shot's free flight over an open mat. */
export function flown(constants: Constants, shot: ChosenShot): FlownShot {
  const wink = winkOf(constants, shot.size);
  const launch = aimedLaunch(constants, wink, { ...shot, aim: 0 });
  return { wink, launch, flight: fly(constants, wink, launch)!, touch: touchdownOf(constants, wink, launch) };
}

/**
 * The launch speed times the flight time, v·T, of the shot that lands `distance` away: it turns by c times this.
 * In vacuum x = v·cos α·T, so it is x/cos α. Air slows the wink but not its spin, so it is longer.
 * Null where no force gets there.
 */
export function spinPath(constants: Constants, shot: Omit<Style, "tilt">, distance: number): number | null {
  if (distance === 0 || dragPerMetre(constants, winkOf(constants, shot.size)) === 0)
    return rotationAt(1, distance, shot.angle);
  const landing = solveLanding(constants, { ...shot, tilt: 0 }, distance);
  return landing.solved ? landing.launch.speed * landing.flight.flightTime : null;
}

export function spinRatioOf(constants: Constants, style: Omit<Style, "angle">): number {
  return spinRatio(winkOf(constants, style.size), offsetAt(constants, style.tilt));
}

/** A wink within this of level counts as flat, and within this of upright as on edge. */
export const NEARLY_LEVEL = 20 * DEGREE;

/** Halvings that narrow a distance to a part in 1e9. */
const BISECTIONS = 30;

/**
 * The ranges, up to `farthest`, at which a shot touches flat after whole half turns. In vacuum, x = nπ·cos α/c.
 * One is left out if the rim catches the mat before the wink comes level, as it does wherever c·r > sin α.
 */
export function flatLandings(
  constants: Constants,
  style: Style,
  farthest: number,
): { range: number; halfTurns: number }[] {
  const ratio = spinRatioOf(constants, style);
  const landing = solveLanding(constants, style, farthest);
  if (!landing.solved) return [];
  const wink = winkOf(constants, style.size);
  const launchAt = (speed: number): Launch => ({ speed, elevation: style.angle, spin: ratio * speed });
  return range(1, Math.floor(landing.flight.rotation / Math.PI) + 1).flatMap((halfTurns) => {
    let [slow, fast] = [0, landing.launch.speed];
    for (let round = 0; round < BISECTIONS; round++) {
      const middle = (slow + fast) / 2;
      if ((fly(constants, wink, launchAt(middle))?.rotation ?? 0) < halfTurns * Math.PI) slow = middle;
      else fast = middle;
    }
    const launch = launchAt((slow + fast) / 2);
    if (touchdownOf(constants, wink, launch).lean > NEARLY_LEVEL) return [];
    return { range: fly(constants, wink, launch)?.range ?? 0, halfTurns };
  });
}

/** The share by which a shot in air, landing `distance` away, turns more than φ = c·x/cos α says. */
export function airExcess(constants: Constants, shot: Omit<Style, "tilt">, distance: number): number | null {
  if (distance === 0) return 0;
  const path = spinPath({ ...constants, model: "air" }, shot, distance);
  return path === null ? null : path / rotationAt(1, distance, shot.angle) - 1;
}

export interface Landing {
  /** Where, when and how the rim first touches. */
  readonly touch: Touchdown;
  /** Holds the rotation at first touch of 19 shots in 20, as the offset strays. */
  readonly rotation95: Interval;
  /** Where the centre is back at its starting height, and how far the wink would have turned by then. */
  readonly range: number;
  readonly rotation: number;
  /** φ = c·x/cos α at that range, which is exact in vacuum. */
  readonly rotationByLaw: number;
  /** The share that air would add to it. Null if no force gets as far in air. */
  readonly airExcess: number | null;
}

export function landingOf(calibration: Calibration, shot: ChosenShot): Landing {
  const { engine } = calibration;
  const { wink, launch, flight, touch } = flown(engine, shot);
  const touchAt = touchdownsOf(engine, wink, launch);
  const turnAt = (offset: number): number => touchAt(spinRatio(wink, offset) * launch.speed).rotation;
  const [least, most] = offsetBand(calibration, shot.tilt).shot;
  return {
    touch,
    rotation95: [turnAt(least), turnAt(most)],
    range: flight.range,
    rotation: flight.rotation,
    rotationByLaw: rotationAt(spinRatioOf(engine, shot), flight.range, shot.angle),
    airExcess: airExcess(engine, shot, flight.range),
  };
}

/** In metres. Wide enough that 38 mm and 1½ in both count. */
const POT_TOLERANCE = 3e-3;

/** A sheet does not say that a shot was at the pot, but a landing at the height of its mouth does. */
export function isAtPot(constants: Constants, row: Row): boolean {
  return Math.abs(row.landingHeight - constants.potHeight) <= POT_TOLERANCE;
}
