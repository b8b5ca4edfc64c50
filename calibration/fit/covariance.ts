import type { FittedName } from "../../engine/constants.ts";
import { clamp } from "../inference/vectors.ts";
import type { Covariance } from "../profile/profile.ts";
import { isScatter, SLOT, type Parameter } from "./parameters.ts";
import type { FittedConstant } from "./result.ts";

/** In SI units: the correlations of the fit's coordinates, at each constant's reported sd. Scatters are independent. */
export function covarianceOf(
  names: readonly FittedName[],
  constants: Readonly<Record<FittedName, FittedConstant>>,
  inCoordinates: readonly (readonly number[])[],
): Covariance {
  const { energyReturn, feltStiffness } = constants;
  const follows = energyReturn.origin === "ratio";
  // An η that follows K shares K's relative error, and has the ratio's besides.
  const shared = feltStiffness.sd / feltStiffness.value / (energyReturn.sd / energyReturn.value) || 0;
  const correlation = (first: Parameter, second: Parameter): number => {
    if (first === second) return 1;
    if (follows && first === "energyReturn") return shared * correlation("feltStiffness", second);
    if (follows && second === "energyReturn") return correlation(second, first);
    const [line, column] = [SLOT[first], SLOT[second]].sort((a, b) => a - b) as [number, number];
    const scale = Math.sqrt(inCoordinates[line]![line]! * inCoordinates[column]![column]!);
    return scale > 0 ? clamp(inCoordinates[line]![column]! / scale, -1, 1) : 0;
  };
  const matrix = names.map((first) =>
    names.map((second) => {
      const share =
        isScatter(first) || isScatter(second) ? Number(first === second) : correlation(first, second);
      return share * (constants[first].sd * constants[second].sd);
    }),
  );
  return { names, matrix };
}

export function covarianceBetween(
  { names, matrix }: Covariance,
  first: FittedName,
  second: FittedName,
): number | undefined {
  return matrix[names.indexOf(first)]?.[names.indexOf(second)];
}

/** Zero where either is absent or exact. */
export function correlationBetween(covariance: Covariance, first: FittedName, second: FittedName): number {
  if (first === second) return 1;
  const scale = Math.sqrt(
    (covarianceBetween(covariance, first, first) ?? 0) * (covarianceBetween(covariance, second, second) ?? 0),
  );
  return scale > 0 ? clamp(covarianceBetween(covariance, first, second)! / scale, -1, 1) : 0;
}
