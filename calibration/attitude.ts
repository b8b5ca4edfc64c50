/** How a wink is turned when it lands, and how well that is known. */
import { FITTED_SPECS, type Constants, type FittedName } from "../engine/constants.ts";
import { fly, type Launch } from "../engine/laws/flight.ts";
import { offsetAt, offsetScatterAt, rotationAt, spinRatio } from "../engine/laws/launch.ts";
import type { Provenance } from "../engine/provenance.ts";
import { solveLanding, type Style } from "../engine/solver.ts";
import { winkOf } from "../engine/wink.ts";
import type { Interval } from "./fit/result.ts";
import { normalQuantile } from "./inference/distributions.ts";
import { constantsOf, type Covariance, type Profile } from "./profile/profile.ts";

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

/** The angle between the wink's face and the mat after turning by `rotation`: 0 is flat and π/2 is on edge. */
export function leanAfter(rotation: number): number {
  return Math.abs(rotation - Math.PI * Math.round(rotation / Math.PI));
}

/**
 * The launch speed times the flight time, v·T, of the shot that lands `distance` away: it turns by c times this.
 * In vacuum x = v·cos α·T, so it is x/cos α. Air slows the wink but not its spin, so it is longer.
 * Null where no force gets there.
 */
export function spinPath(constants: Constants, shot: Omit<Style, "tilt">, distance: number): number | null {
  if (constants.model === "vacuum" || distance === 0) return rotationAt(1, distance, shot.angle);
  const landing = solveLanding(constants, { ...shot, tilt: 0 }, distance);
  return landing.solved ? landing.launch.speed * landing.flight.flightTime : null;
}

export function spinRatioOf(constants: Constants, style: Omit<Style, "angle">): number {
  return spinRatio(winkOf(constants, style.size), offsetAt(constants, style.tilt));
}

/** Halvings that narrow a distance to a part in 1e9. */
const BISECTIONS = 30;

/** Where a shot lands after one, two, three… half turns, up to `farthest`. In vacuum, x = nπ·cos α/c. */
export function flatLandings(constants: Constants, style: Style, farthest: number): number[] {
  const ratio = spinRatioOf(constants, style);
  const landing = solveLanding(constants, style, farthest);
  if (!landing.solved) return [];
  const wink = winkOf(constants, style.size);
  const launchAt = (speed: number): Launch => ({ speed, elevation: style.angle, spin: ratio * speed });
  return Array.from({ length: Math.floor(landing.flight.rotation / Math.PI) }, (_, index) => {
    let [slow, fast] = [0, landing.launch.speed];
    for (let round = 0; round < BISECTIONS; round++) {
      const middle = (slow + fast) / 2;
      if ((fly(constants, wink, launchAt(middle))?.rotation ?? 0) < (index + 1) * Math.PI) slow = middle;
      else fast = middle;
    }
    return fly(constants, wink, launchAt((slow + fast) / 2))?.range ?? 0;
  });
}

/** The share by which a shot in air, landing `distance` away, turns more than φ = c·x/cos α says. */
export function airExcess(constants: Constants, shot: Omit<Style, "tilt">, distance: number): number | null {
  if (distance === 0) return 0;
  const path = spinPath({ ...constants, model: "air" }, shot, distance);
  return path === null ? null : path / rotationAt(1, distance, shot.angle) - 1;
}
