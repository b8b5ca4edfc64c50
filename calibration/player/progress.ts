/** Whether a player's tallies have changed over the days by more than luck would change them. */
import { group, sum } from "d3";
import { normalQuantile } from "../inference/distributions.ts";
import type { Row } from "../sheet/row.ts";

export type Trend = "better" | "worse" | "no-clear-change" | "not-comparable";

/** Small, because a player asks again after every round. */
const FALSE_ALARMS = 0.01;

function shotOf({ target, wink, tilt, measured }: Row): string {
  return [
    target,
    wink,
    tilt,
    measured.distance?.value.toFixed(3),
    measured.elevation?.value.toFixed(2),
  ].join();
}

/**
 * Mantel's test for a trend, over the days in order. Only tries at the same shot are compared, so moving closer is no
 * improvement, and nothing rests on the engine. Given a shot's S successes in N tries, and no change, the sum of the
 * days on which they fell has mean S·m and variance S(N − S)/(N(N − 1))·Σ(day − m)², where m is the tries' mean day.
 */
export function trendOf(days: readonly (readonly Row[])[]): Trend {
  const tallies = days.flatMap((rows, day) =>
    rows
      .filter(({ kind, exclude }) => kind === "tally" && !exclude)
      .map((row) => ({ day, shot: shotOf(row), tries: row.attempts!, made: row.successes! })),
  );
  let [excess, variance, isComparable] = [0, 0, false];
  for (const alike of group(tallies, ({ shot }) => shot).values()) {
    if (alike.every(({ day }) => day === alike[0]!.day)) continue;
    const [tries, made] = [sum(alike, (each) => each.tries), sum(alike, (each) => each.made)];
    const meanDay = sum(alike, (each) => each.tries * each.day) / tries;
    const spread = sum(alike, (each) => each.tries * (each.day - meanDay) ** 2);
    excess += sum(alike, (each) => each.made * (each.day - meanDay));
    variance += (spread * made * (tries - made)) / (tries * (tries - 1));
    isComparable = true;
  }
  if (!isComparable) return "not-comparable";
  // The half allows for the counts being whole numbers.
  const isClear = Math.abs(excess) - 0.5 > normalQuantile(1 - FALSE_ALARMS / 2) * Math.sqrt(variance);
  return !isClear ? "no-clear-change" : excess > 0 ? "better" : "worse";
}
