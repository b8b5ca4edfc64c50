/** The felt law: how the mat gives under a load, and how fast it throws a wink that was pressed into it. */
import {
  FELT_MODELS,
  FITTED_SPECS,
  specOf,
  type Constants,
  type FeltModel,
  type FittedName,
  type FittedSpec,
} from "../constants.ts";
import { InputError } from "../input-error.ts";
import { faceArea, type Wink } from "../wink.ts";

/** The felt under one flat wink, going in. Depths are in metres. */
export interface Spring {
  /** N/m at shallow depths, or for a law that is nowhere linear, at any typical depth. */
  readonly stiffness: number;
  /** The force is `stiffness` × depth down to here. Zero for a law that is nowhere linear. */
  readonly linearDepth: number;
  force(depth: number): number;
  /** The slope of `force`, as a multiple of `stiffness`. */
  stiffening(depth: number): number;
  /** The work done against `force`. */
  work(depth: number): number;
  /** Where a slowly applied load comes to rest: the inverse of `force`. */
  depthUnder(load: number): number;
}

export interface FeltLaw {
  /** What a fit may vary. Its predictions read them from the constants that they are given. */
  readonly constants: Readonly<Record<string, FittedSpec>>;
  spring(constants: Constants, wink: Wink): Spring;
  /** The speed at which a stroke of this peak force sends the wink off. */
  launchSpeed(constants: Constants, wink: Wink, force: number): number;
  /** The inverse of `launchSpeed`. */
  forceFor(constants: Constants, wink: Wink, speed: number): number;
}

/** The share of the felt's thickness within which its force stops growing, so that no sum is infinite. */
const CRUSHED = 1e-6;

/** Half the felt's thickness, as a multiple of what is left of it at a depth. */
function squeezeAt(thickness: number, depth: number): number {
  return thickness / 2 / Math.max(thickness - depth, CRUSHED * thickness);
}

/**
 * F = KA·d down to s, half the felt's thickness. Beyond, F = KA·(s/2)·(1 + s²/(2s − d)²), which has the same value
 * and slope at s, and no limit at the backing.
 */
class LinearSpring implements Spring {
  readonly stiffness: number = 0;
  readonly linearDepth: number = 0;
  private readonly thickness: number = 0;

  constructor(constants: Constants, wink: Wink) {
    this.stiffness = constants.feltStiffness * faceArea(wink);
    this.thickness = constants.feltThickness;
    this.linearDepth = constants.feltThickness / 2;
  }

  force(depth: number): number {
    if (depth <= this.linearDepth) return this.stiffness * Math.max(0, depth);
    return (this.stiffness * this.linearDepth * (1 + squeezeAt(this.thickness, depth) ** 2)) / 2;
  }

  stiffening(depth: number): number {
    if (depth <= this.linearDepth) return 1;
    const squeeze = squeezeAt(this.thickness, depth);
    return squeeze * squeeze * squeeze;
  }

  work(depth: number): number {
    const { stiffness, linearDepth } = this;
    return depth <= linearDepth
      ? (stiffness * depth * depth) / 2
      : (stiffness * linearDepth * (depth + linearDepth * (squeezeAt(this.thickness, depth) - 1))) / 2;
  }

  depthUnder(load: number): number {
    const share = load / (this.stiffness * this.linearDepth);
    return this.linearDepth * (share <= 1 ? share : 2 - 1 / Math.sqrt(2 * share - 1));
  }
}

/**
 * A load F at offset ℓ stores F²(1 + ℓ²/k²)/(2KA) in the felt, which returns the share η of it.
 * The wink leaves with ½mv²(1 + ℓ²/k²), so the offset cancels: v = F·√(η/(mKA)).
 */
function speedPerForce(constants: Constants, wink: Wink): number {
  return Math.sqrt(constants.energyReturn / (wink.mass * constants.feltStiffness * faceArea(wink)));
}

const LINEAR_FELT: FeltLaw = {
  constants: { feltStiffness: FITTED_SPECS.feltStiffness, energyReturn: FITTED_SPECS.energyReturn },
  spring: (constants, wink) => new LinearSpring(constants, wink),
  launchSpeed: (constants, wink, force) => force * speedPerForce(constants, wink),
  forceFor: (constants, wink, speed) => speed / speedPerForce(constants, wink),
};

/** Metres: the d₀ of the power law, at which its force is that of linear felt of the same stiffness. */
export const REFERENCE_DEPTH = 0.2e-3;

/** A force that rises smoothly with depth, with no thought for the backing. */
export interface Curve {
  force(depth: number): number;
  slope(depth: number): number;
  work(depth: number): number;
  depthUnder(load: number): number;
}

/**
 * Follows a curve down to s, half the felt's thickness. Beyond, F = F(s) + F′(s)·(s/2)·(s²/(2s − d)² − 1), which has the
 * same value and slope at s, and no limit at the backing. For a straight line that is `LinearSpring`.
 */
export class CurvedSpring implements Spring {
  readonly stiffness: number = 0;
  readonly linearDepth: number = 0;
  private readonly curve: Curve;
  private readonly thickness: number = 0;
  /** F(s), and F′(s)·s/2. */
  private readonly halfwayForce: number = 0;
  private readonly rise: number = 0;

  constructor(curve: Curve, thickness: number) {
    this.curve = curve;
    this.thickness = thickness;
    this.halfwayForce = curve.force(thickness / 2);
    this.rise = (curve.slope(thickness / 2) * thickness) / 4;
    this.stiffness = this.halfwayForce / (thickness / 2);
  }

  force(depth: number): number {
    if (depth <= this.thickness / 2) return depth > 0 ? this.curve.force(depth) : 0;
    return this.halfwayForce + this.rise * (squeezeAt(this.thickness, depth) ** 2 - 1);
  }

  stiffening(depth: number): number {
    if (depth <= this.thickness / 2) return depth > 0 ? this.curve.slope(depth) / this.stiffness : 0;
    return (2 * this.rise * squeezeAt(this.thickness, depth) ** 3) / this.halfwayForce;
  }

  work(depth: number): number {
    const half = this.thickness / 2;
    if (depth <= half) return depth > 0 ? this.curve.work(depth) : 0;
    const crushing = this.rise * half * (squeezeAt(this.thickness, depth) - 1);
    return this.curve.work(half) + (this.halfwayForce - this.rise) * (depth - half) + crushing;
  }

  depthUnder(load: number): number {
    if (load <= this.halfwayForce) return load > 0 ? this.curve.depthUnder(load) : 0;
    return (this.thickness / 2) * (2 - 1 / Math.sqrt(1 + (load - this.halfwayForce) / this.rise));
  }
}

/** F = KA·d₀·(d/d₀)^p. */
class PowerCurve implements Curve {
  private readonly referenceForce: number = 0;
  private readonly exponent: number = 0;

  constructor({ feltStiffness, feltExponent }: Constants, area: number) {
    this.referenceForce = feltStiffness * area * REFERENCE_DEPTH;
    this.exponent = feltExponent;
  }

  force(depth: number): number {
    return this.referenceForce * (depth / REFERENCE_DEPTH) ** this.exponent;
  }

  slope(depth: number): number {
    return (this.exponent * this.force(depth)) / depth;
  }

  work(depth: number): number {
    return (this.force(depth) * depth) / (this.exponent + 1);
  }

  depthUnder(load: number): number {
    return REFERENCE_DEPTH * (load / this.referenceForce) ** (1 / this.exponent);
  }
}

/** The force that presses a wink to d₀, and the speed at which that sends it off. */
function referenceStroke(constants: Constants, wink: Wink): { force: number; speed: number } {
  const { feltStiffness, feltExponent, energyReturn } = constants;
  const force = feltStiffness * faceArea(wink) * REFERENCE_DEPTH;
  return {
    force,
    speed: Math.sqrt((2 * energyReturn * force * REFERENCE_DEPTH) / ((feltExponent + 1) * wink.mass)),
  };
}

/** A press stores F·d/(p + 1), so v = √(2η·F·d/((p + 1)·m)), which goes as F to the power (p + 1)/2p. */
const POWER_FELT: FeltLaw = {
  constants: {
    feltExponent: FITTED_SPECS.feltExponent,
    feltStiffness: specOf("feltStiffness", "power"),
    energyReturn: FITTED_SPECS.energyReturn,
  },
  spring: (constants, wink) =>
    new CurvedSpring(new PowerCurve(constants, faceArea(wink)), constants.feltThickness),
  launchSpeed(constants, wink, force) {
    const reference = referenceStroke(constants, wink);
    return reference.speed * (force / reference.force) ** (0.5 + 0.5 / constants.feltExponent);
  },
  forceFor(constants, wink, speed) {
    const reference = referenceStroke(constants, wink);
    return reference.force * (speed / reference.speed) ** (1 / (0.5 + 0.5 / constants.feltExponent));
  },
};

export const FELT_LAWS: Readonly<Record<FeltModel, FeltLaw>> = { linear: LINEAR_FELT, power: POWER_FELT };

/** Constants that carry a `feltLaw` are played by it, and others by the law that their `felt` names. */
export function feltLawOf({ feltLaw, felt }: Constants & { readonly feltLaw?: FeltLaw }): FeltLaw {
  checkFeltModel(felt);
  return feltLaw ?? (felt === "power" ? POWER_FELT : LINEAR_FELT);
}

/** A program in plain JavaScript may give any word. */
export function checkFeltModel(felt: FeltModel | undefined): void {
  if (felt !== undefined && !FELT_MODELS.includes(felt))
    throw new InputError(`${JSON.stringify(felt)} is not a felt law. Choose "linear" or "power".`);
}

/** Pa under a wink in an ordinary shot: 7.6 N on a large one, and 4 N on a small one. */
const USUAL_PRESSURE = 20e3;

/**
 * The stiffness of the linear felt that would store as much in an ordinary shot: K itself, if the felt is linear.
 * Forces measure the energy return over this, and that ratio sets how far shots go.
 */
export function launchStiffness(constants: Constants): number {
  if (constants.felt !== "power") return constants.feltStiffness;
  const depth = new PowerCurve(constants, 1).depthUnder(USUAL_PRESSURE);
  return ((constants.feltExponent + 1) * USUAL_PRESSURE) / (2 * depth);
}

/** The slopes of the logarithm of `launchStiffness` against those of the two constants that make it. */
export function launchStiffnessSlopes(constants: Constants): [name: FittedName, slope: number][] {
  if (constants.felt !== "power") return [["feltStiffness", 1]];
  const { feltStiffness, feltExponent: exponent } = constants;
  const logDepth = Math.log(USUAL_PRESSURE / (feltStiffness * REFERENCE_DEPTH)) / exponent;
  return [
    ["feltStiffness", 1 / exponent],
    ["feltExponent", exponent / (exponent + 1) + logDepth],
  ];
}

export function launchSpeed(constants: Constants, wink: Wink, force: number): number {
  return feltLawOf(constants).launchSpeed(constants, wink, force);
}

export function forceFor(constants: Constants, wink: Wink, speed: number): number {
  return feltLawOf(constants).forceFor(constants, wink, speed);
}

/** The force that gives `factor` times the speed that this one does. Only on linear felt is that `factor` times the force. */
export function forceAtSpeedFactor(constants: Constants, wink: Wink, force: number, factor: number): number {
  if (feltLawOf(constants) === LINEAR_FELT) return force * factor;
  return forceFor(constants, wink, factor * launchSpeed(constants, wink, force));
}
