/** How the fit's cost grows with the rows, and how quick a notebook's refit is. Times are CPU times. */
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { median, range } from "d3";
import { analyse } from "../../../calibration/fit/analyse.ts";
import { resultOf } from "../../../calibration/fit/fit.ts";
import type { FitRequest } from "../../../calibration/fit/prepare.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { sheetOfRows, synthesise } from "../../../calibration/synth/synth.ts";
import { madeRows, rowsWith } from "../fitting.ts";

export interface FitBench {
  /** 10,000 shots against 1,000. The target for each is at most 12. */
  readonly timeRatio: number;
  readonly memoryRatio: number;
  /** 50 groups against a pooled fit of the same 5,000 shots. The target is at most 5. */
  readonly groupsRatio: number;
  readonly milliseconds: Readonly<
    Record<"refit50" | "shots1000" | "shots10000" | "pooled" | "grouped", number>
  >;
  /** The heap that a fit's working and its result hold together. */
  readonly megabytes: Readonly<Record<"shots1000" | "shots10000", number>>;
}

/** Enough refits for the compiler to settle, as it has in a notebook that is being edited. */
const WARM_UP = 15;

export function benchFit(quick: boolean): FitBench {
  const repeats = quick ? 1 : 3;
  medianOver(50, WARM_UP, millisecondsOf);
  const milliseconds = {
    refit50: medianOver(50, 9 * repeats, millisecondsOf),
    shots1000: medianOver(1000, 5 * repeats, millisecondsOf),
    shots10000: medianOver(10_000, repeats, millisecondsOf),
    ...benchGroups(3 * repeats),
  };
  // Apart from the timings, because a forced collection also throws away compiled code.
  const megabytes = {
    shots1000: medianOver(1000, 3, megabytesOf),
    shots10000: medianOver(10_000, 1, megabytesOf),
  };
  return {
    timeRatio: milliseconds.shots10000 / milliseconds.shots1000,
    memoryRatio: megabytes.shots10000 / megabytes.shots1000,
    groupsRatio: milliseconds.grouped / milliseconds.pooled,
    milliseconds,
    megabytes,
  };
}

/** Each of 50 squidgers has its own offsets and 100 shots. The two fits take turns, after one of each to warm up. */
export function benchGroups(repeats: number): Record<"pooled" | "grouped", number> {
  const rows = range(50).flatMap((index) =>
    rowsWith({ squidger: `no. ${index}` }, { shots: 100, truths: { potOffset: 1.3e-3 + index * 0.026e-3 } }),
  );
  const sheets = [sheetOfRows([...rows, ...madeRows({ presses: 5 })])];
  const times = range(repeats + 1).map(() =>
    [[], ["squidger"]].map((by) =>
      millisecondsOf({ sheets, profile: priorProfile(), options: { compareModels: false, by } }),
    ),
  );
  const [pooled, grouped] = [0, 1].map((which) => median(times.slice(1), (each) => each[which])!);
  return { pooled: pooled!, grouped: grouped! };
}

export function describeFitBench({
  timeRatio,
  memoryRatio,
  groupsRatio,
  milliseconds,
  megabytes,
}: FitBench): string[] {
  const line = (shots: string, key: keyof FitBench["megabytes"]): string =>
    `Fit of ${shots} shots: ${milliseconds[key].toFixed(0)} ms, ${megabytes[key].toFixed(1)} MB`;
  return [
    `Refit of 50 shots: ${milliseconds.refit50.toFixed(0)} ms (aim: about 100)`,
    line("1,000", "shots1000"),
    line("10,000", "shots10000"),
    `Ten times the shots: ${timeRatio.toFixed(1)} times the time, ${memoryRatio.toFixed(1)} times the memory (target: at most 12)`,
    `50 groups in 5,000 shots: ${milliseconds.grouped.toFixed(0)} ms, ${groupsRatio.toFixed(1)} times a pooled fit (target: at most 5)`,
  ];
}

/** Each sheet has its own seed, and five each of drops, presses and slides. */
function medianOver(shots: number, sheets: number, measure: (request: FitRequest) => number): number {
  const costs = Array.from({ length: sheets }, (_, seed) => {
    const { rows } = synthesise({ seed, shots, hidden: true });
    return measure({
      sheets: [sheetOfRows(rows)],
      profile: priorProfile(),
      options: { compareModels: false },
    });
  });
  return median(costs)!;
}

function millisecondsOf(request: FitRequest): number {
  const start = process.cpuUsage();
  resultOf(analyse(request));
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function megabytesOf(request: FitRequest): number {
  const before = liveBytes();
  const analysis = analyse(request);
  const result = resultOf(analysis);
  const held = liveBytes() - before;
  // Reading both here also keeps them alive until the heap has been measured.
  if (!result.converged || !analysis.solution.converged) throw new Error("A benchmark fit did not converge.");
  return held / 1e6;
}

let collect: (() => void) | undefined;

function liveBytes(): number {
  if (collect === undefined) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("gc") as () => void;
  }
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
