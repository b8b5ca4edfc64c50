/** Drawing a set of constants. It is apart from `constant-sampler.ts` so that a worker starts without loading the fit. */
import { FITTED_SPECS, specOf, type Constants, type FittedName } from "../../engine/constants.ts";
import { launchStiffness, launchStiffnessSlopes } from "../../engine/laws/felt.ts";
import type { Random } from "../../engine/random.ts";
import { clamp, multiply } from "../inference/vectors.ts";

/**
 * A normal distribution of errors, one for each name. A constant with a log-normal prior has its error in its
 * logarithm, as it has in the fit: there, a well-known η/K is a straight ridge, and draws stay on it.
 */
export interface ConstantSampler {
  readonly names: readonly FittedName[];
  /** Times a vector of standard normals, it gives the errors. */
  readonly factor: readonly (readonly number[])[];
  /** Whether the profile holds η/K, so that the draws keep to it. */
  readonly keepsRatio: boolean;
  /** Those that no rows determined, whose spread is wholly or mostly the prior's. */
  readonly fromPrior: readonly FittedName[];
}

/** Draws beyond a bound are made again. Only a value pressed on to several bounds needs more than a few. */
const MOST_DRAWS = 100;

export function drawConstants(
  constants: Constants,
  { names, factor, keepsRatio }: ConstantSampler,
  random: Random,
): Constants {
  const bounded = (name: FittedName, value: number): number =>
    clamp(value, ...specOf(name, constants.felt).bounds);
  const isInside = (value: number, index: number): boolean => value === bounded(names[index]!, value);
  let values: number[] = [];
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    const errors = multiply(
      factor,
      Array.from(factor[0]!, () => random.normal()),
    );
    values = names.map((name, index) => withError(name, constants[name], errors[index]!));
    if (keepsRatio && constants.felt === "power")
      values[names.indexOf("energyReturn")]! *= bendOfRidge(
        constants,
        (name) => values[names.indexOf(name)]!,
      );
    if (values.every(isInside)) break;
  }
  return {
    ...constants,
    ...Object.fromEntries(names.map((name, index) => [name, bounded(name, values[index]!)])),
  };
}

/** Under the power law the ridge is curved. This is the factor on η that brings a draw back from its tangent. */
function bendOfRidge(constants: Constants, drawn: (name: FittedName) => number): number {
  const moved = { ...constants, feltStiffness: drawn("feltStiffness"), feltExponent: drawn("feltExponent") };
  return launchStiffnessSlopes(constants).reduce(
    (bend, [name, slope]) => bend / (moved[name] / constants[name]) ** slope,
    launchStiffness(moved) / launchStiffness(constants),
  );
}

export function isLogarithmic(name: FittedName): boolean {
  return FITTED_SPECS[name].prior.shape === "log-normal";
}

function withError(name: FittedName, value: number, error: number): number {
  return isLogarithmic(name) ? value * Math.exp(error) : value + error;
}
