import { roundToSd } from "../display.ts";
import type { Interval } from "../inference/problem.ts";
import { Z_95 } from "../inference/distributions.ts";
import type { Ending, Trial } from "./trial.ts";

/** A share of sampled shots, with its sampling error. It says nothing of errors in the model. */
export interface Chance {
  readonly value: number;
  readonly sd: number;
  readonly interval95: Interval;
  readonly samples: number;
}

export function chanceOf(trials: readonly Trial[], ending: Ending): Chance {
  return chanceFrom(trials.filter((trial) => trial.ending === ending).length, trials.length);
}

/** The sd is half the width of the one-sd interval, so that none out of ten is not called certain. */
export function chanceFrom(count: number, samples: number): Chance {
  const [low, high] = wilsonInterval(count, samples, 1);
  const interval95 = wilsonInterval(count, samples, Z_95);
  return { value: count / samples, sd: (high - low) / 2, interval95, samples };
}

/** Wilson's: every p for which the count is within z of its own sds, |k − np| ≤ z·√(np(1 − p)). */
function wilsonInterval(count: number, samples: number, z: number): Interval {
  const centre = (count + z ** 2 / 2) / (samples + z ** 2);
  const reach = (z * Math.sqrt((count * (samples - count)) / samples + z ** 2 / 4)) / (samples + z ** 2);
  return [count === 0 ? 0 : centre - reach, count === samples ? 1 : centre + reach];
}

/** "62.1 ± 1.5%". None and all have only one side, and give its 95% limit: "0% (under 0.4%)". */
export function formatChance({ value, sd, interval95: [low, high] }: Chance): string {
  const percent = (share: number, error: number): string => roundToSd(100 * share, 100 * error);
  if (value === 0) return `0% (under ${percent(high, high)}%)`;
  if (value === 1) return `100% (over ${percent(low, 1 - low)}%)`;
  return `${percent(value, sd)} ± ${percent(sd, sd)}%`;
}
