import type { Constants } from "../../engine/constants.ts";
import { sandwich } from "../inference/vectors.ts";
import type { FitResult } from "./result.ts";

/** The share of a constant's sd over which a slope is taken. */
const NUDGE = 1e-3;

/** Any smooth function of the constants at their fitted values, with its sd to first order. Correlations are counted. */
export function propagate(
  { engine, covariance: { names, matrix } }: Pick<FitResult, "engine" | "covariance">,
  prediction: (constants: Constants) => number,
): { value: number; sd: number } {
  const value = prediction(engine);
  const slopes = names.map((name, index) => {
    const step = NUDGE * Math.sqrt(matrix[index]![index]!);
    return step > 0 ? (prediction({ ...engine, [name]: engine[name] + step }) - value) / step : 0;
  });
  return { value, sd: Math.sqrt(Math.max(0, sandwich(slopes, matrix))) };
}
