/** The felt law: how the mat gives under a load, and how fast it throws a wink that was pressed into it. */
import { FITTED_SPECS, type Constants, type FittedSpec } from "../constants.ts";
import { faceArea, type Wink } from "../wink.ts";

/** The felt under one flat wink, going in. Depths are in metres. */
export interface Spring {
  /** N/m at shallow depths. It sets how finely the contact simulation steps through a bounce. */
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
    return (this.stiffness * this.linearDepth * (1 + this.squeeze(depth) ** 2)) / 2;
  }

  stiffening(depth: number): number {
    if (depth <= this.linearDepth) return 1;
    const squeeze = this.squeeze(depth);
    return squeeze * squeeze * squeeze;
  }

  work(depth: number): number {
    const { stiffness, linearDepth } = this;
    return depth <= linearDepth
      ? (stiffness * depth * depth) / 2
      : (stiffness * linearDepth * (depth + linearDepth * (this.squeeze(depth) - 1))) / 2;
  }

  depthUnder(load: number): number {
    const share = load / (this.stiffness * this.linearDepth);
    return this.linearDepth * (share <= 1 ? share : 2 - 1 / Math.sqrt(2 * share - 1));
  }

  private squeeze(depth: number): number {
    return this.linearDepth / Math.max(this.thickness - depth, CRUSHED * this.thickness);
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

/** Constants that carry a `feltLaw` are played by it. */
export function feltLawOf(constants: Constants & { readonly feltLaw?: FeltLaw }): FeltLaw {
  return constants.feltLaw ?? LINEAR_FELT;
}

export function launchSpeed(constants: Constants, wink: Wink, force: number): number {
  return feltLawOf(constants).launchSpeed(constants, wink, force);
}

export function forceFor(constants: Constants, wink: Wink, speed: number): number {
  return feltLawOf(constants).forceFor(constants, wink, speed);
}
