/** What the fit leaves unsure, as a distribution from which whole sets of constants can be drawn. */
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { FITTED_NAMES, isInUse, isOfHand, specOf, type FittedName, priorSd } from "../../engine/constants.ts";
import { launchStiffness, launchStiffnessSlopes } from "../../engine/laws/felt.ts";
import { DETERMINED_BELOW } from "../inference/problem.ts";
import { addScaled, dot, zeros } from "../inference/vectors.ts";
import { constantsOf, correlationBetween, type Profile } from "../profile/profile.ts";
import { isLogarithmic, type ConstantSampler } from "./draw-constants.ts";

/** The sd left, as a share of the prior's, by rows that only just determine a constant: precisions add. */
const LEFT_WHEN_DETERMINED = 1 / Math.hypot(1, 1 / DETERMINED_BELOW);
/** A remembered η/K further than this share from the engine's no longer describes it, as when η is at a bound. */
const SAME_RATIO = 0.01;

export function constantSamplerOf(profile: Profile): ConstantSampler {
  const names = FITTED_NAMES.filter((name) => !isOfHand(name) && isInUse(name, profile));
  const correlations = names.map((first) =>
    names.map((second) => correlationBetween(profile.covariance, first, second)),
  );
  const factor = rootOf(correlations).map((row, line) => scaled(row, errorSdOf(profile, names[line]!)));
  const ratioSd = ratioSdOf(profile);
  if (ratioSd !== null) tieToStiffness(profile, names, factor, ratioSd);
  const fromPrior = names.filter((name) => isFromPrior(profile, name));
  return { names, factor, keepsRatio: ratioSd !== null, fromPrior };
}

/** In the logarithm where the error is. No constant is taken as less sure than its prior. */
function errorSdOf(profile: Profile, name: FittedName): number {
  const { value, sd } = profile.constants[name];
  const ofPrior = priorSd(specOf(name, profile.felt), 1);
  if (sd === null || (isLogarithmic(name) && value === 0)) return ofPrior;
  return Math.min(ofPrior, isLogarithmic(name) ? sd / value : sd);
}

function isFromPrior(profile: Profile, name: FittedName): boolean {
  const { sd, provenance } = profile.constants[name];
  if (sd === null) return true;
  return (
    provenance === "reconstructed" &&
    errorSdOf(profile, name) > LEFT_WHEN_DETERMINED * priorSd(specOf(name, profile.felt), 1)
  );
}

/** The symmetric square root. Cholesky's fails on a correlation of 1, or on one that rounding took past it. */
function rootOf(correlations: number[][]): number[][] {
  const { eigenvectorMatrix: vectors, realEigenvalues } = new EigenvalueDecomposition(correlations, {
    assumeSymmetric: true,
  });
  const roots = Matrix.diag(realEigenvalues.map((value) => Math.sqrt(Math.max(0, value))));
  return vectors.mmul(roots).mmul(vectors.transpose()).to2DArray();
}

/** The sd of ln(η/K), where the profile remembers the ratio that its engine plays by. */
function ratioSdOf(profile: Profile): number | null {
  const { returnPerStiffness: ratio, constants } = profile;
  if (ratio === null) return null;
  const played = constants.energyReturn.value / launchStiffness(constantsOf(profile));
  return Math.abs(played / ratio.value - 1) < SAME_RATIO ? (ratio.sd ?? 0) / ratio.value : null;
}

/**
 * ln η = ln K + ln(η/K), so η takes K's error and adds the ratio's, at the size that was measured. The ratio's
 * error goes with the others' as the covariance says; where that lacks η or K, it has a normal of its own.
 * Under the power law that K is `launchStiffness`, whose error comes from the exponent's as well.
 */
function tieToStiffness(
  profile: Profile,
  names: readonly FittedName[],
  factor: number[][],
  ratioSd: number,
): void {
  const ofReturn = names.indexOf("energyReturn");
  const stiffness = zeros(names.length);
  for (const [name, slope] of launchStiffnessSlopes(constantsOf(profile)))
    addScaled(stiffness, factor[names.indexOf(name)]!, slope);
  const ratio = factor[ofReturn]!.map((entry, column) => entry - stiffness[column]!);
  const implied = Math.sqrt(dot(ratio, ratio));
  const isJoint =
    implied > 0 && correlationBetween(profile.covariance, "energyReturn", "feltStiffness") !== 0;
  const share = isJoint ? ratioSd / implied : 0;
  factor[ofReturn] = stiffness.map((entry, column) => entry + share * ratio[column]!);
  factor.forEach((row, line) => row.push(line === ofReturn && !isJoint ? ratioSd : 0));
}

function scaled(row: readonly number[], size: number): number[] {
  return row.map((entry) => entry * size);
}
