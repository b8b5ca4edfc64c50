import { deviation, mean, sum } from "d3";
import { playLaunch } from "../../../engine/play.ts";
import type { Scene, Vector } from "../../../engine/scene.ts";
import { isPotted } from "../../../engine/squops.ts";
import { BENCH_CONSTANTS, benchScenes, type BenchScene, type SceneName } from "./engine-scenes.ts";
import { JoltScene } from "./jolt.ts";

/** Seconds. The first is the reference. */
const JOLT_STEPS = [1e-3, 2e-3, 3e-3, 4e-3, 5e-3, 6e-3, 8e-3, 12e-3] as const;
/** The looser of the two tolerances that this engine is held to against its own finer steps. */
const AGREEMENT = 0.03;
/** A quick run times fewer, but finds Jolt's step from them all: in a smaller sample, more would seem to agree. */
const SHOTS = 300;
const QUICK_SHOTS = 100;

export interface SceneSpeed {
  readonly shotsPerSecond: number;
  readonly joltShotsPerSecond: number;
  readonly ratio: number;
  readonly target: number;
  /** Seconds: the longest step at which Jolt agrees with itself at 1 ms. It is raced at this one. */
  readonly joltStep: number;
  /** The share of Jolt's shots that were stopped before they came to rest. */
  readonly joltCutShort: number;
  /** How far the played wink ends from its start, on average: a check that both engines play the same shot. */
  readonly meanRest: number;
  readonly joltMeanRest: number;
}

export type EngineSpeed = Record<SceneName, SceneSpeed>;

/** The engines take turns and each keeps its best round, so warm-up and a busy machine count against neither. */
export function benchEngineSpeed(quick: boolean): EngineSpeed {
  const scenes = Object.entries(benchScenes(SHOTS));
  // A game has played every kind of shot, so no scene is timed on code compiled for it alone.
  for (let round = 0; round < 2; round++) for (const [, scene] of scenes) playAll(scene);
  return Object.fromEntries(scenes.map(([name, scene]) => [name, race(scene, quick)])) as EngineSpeed;
}

export function describeEngineSpeed(speed: EngineSpeed): string[] {
  const row = (cells: string[]): string =>
    cells.map((cell, index) => (index ? cell.padStart(16) : cell.padEnd(10))).join("");
  const rows = Object.entries(speed).map(([name, scene]) =>
    row([
      name,
      scene.shotsPerSecond.toFixed(0),
      scene.joltShotsPerSecond.toFixed(0),
      `${1000 * scene.joltStep} ms`,
      scene.ratio.toFixed(2),
      `${scene.target} ${scene.ratio >= scene.target ? "met" : "MISSED"}`,
      `${(1000 * scene.meanRest).toFixed(0)} / ${(1000 * scene.joltMeanRest).toFixed(0)}`,
      `${(100 * scene.joltCutShort).toFixed(0)}%`,
    ]),
  );
  return [
    row([
      "Scene",
      "Shots/s",
      "Jolt shots/s",
      "Jolt step",
      "Ratio",
      "Target",
      "Rest mm / Jolt",
      "Jolt cut short",
    ]),
    ...rows,
    "Jolt is single-threaded WASM, at the longest step that agrees with its own results at 1 ms.",
  ];
}

function playAll({ scene, launches }: BenchScene): void {
  for (const launch of launches) playLaunch(BENCH_CONSTANTS, scene, 0, launch);
}

/** What the two engines, and Jolt at two steps, are compared by. */
type Ending = Record<"rest" | "othersTravel" | "potted" | "cutShort", number>;

function endingOf({ winks, pot }: Scene, positions: readonly Vector[], rested: boolean): Ending {
  const [rest, ...others] = positions.map(({ x, y }, index) =>
    Math.hypot(x - winks[index]!.position.x, y - winks[index]!.position.y),
  );
  const potted = pot && isPotted(BENCH_CONSTANTS, { ...winks[0]!, position: positions[0]! });
  return { rest: rest!, othersTravel: sum(others), potted: Number(potted), cutShort: Number(!rested) };
}

/** Landings are chaotic, so only averages can agree: within the tolerance, or two standard errors of their difference. */
function agree(reference: readonly number[], other: readonly number[]): boolean {
  const differences = other.map((value, shot) => value - reference[shot]!);
  const noise = (2 * deviation(differences)!) / Math.sqrt(differences.length);
  return Math.abs(mean(differences)!) <= Math.max(AGREEMENT * mean(reference)!, noise);
}

/** Lengthens Jolt's step until two in a row disagree with 1 ms, as one may by chance, and gives the last that agreed. */
function longestFairStep(
  jolt: JoltScene,
  { scene, launches }: BenchScene,
): { step: number; endings: Ending[] } {
  const [reference, ...longer] = JOLT_STEPS;
  const playAt = (step: number): Ending[] =>
    launches.map((launch) => {
      const rested = jolt.play(launch, step);
      return endingOf(scene, jolt.positions(), rested);
    });
  const finest = playAt(reference);
  let fair: { step: number; endings: Ending[] } = { step: reference, endings: finest };
  let misses = 0;
  for (const step of longer) {
    const endings = playAt(step);
    const agrees = (key: keyof Ending): boolean =>
      agree(
        finest.map((ending) => ending[key]),
        endings.map((ending) => ending[key]),
      );
    misses = (["rest", "othersTravel", "potted", "cutShort"] as const).every(agrees) ? 0 : misses + 1;
    if (misses === 0) fair = { step, endings };
    if (misses === 2) break;
  }
  return fair;
}

function race(bench: BenchScene, quick: boolean): SceneSpeed {
  const { scene, target } = bench;
  const jolt = new JoltScene(BENCH_CONSTANTS, scene);
  const { step, endings: joltEndings } = longestFairStep(jolt, bench);
  const endings = bench.launches.map((launch) => {
    const { winks } = playLaunch(BENCH_CONSTANTS, scene, 0, launch).scene;
    return endingOf(
      scene,
      winks.map(({ position }) => position),
      true,
    );
  });

  const launches = bench.launches.slice(0, quick ? QUICK_SHOTS : SHOTS);
  const rateOf = (work: () => void): number => launches.length / cpuSeconds(work);
  let shotsPerSecond = 0;
  let joltShotsPerSecond = 0;
  for (let round = 0; round < (quick ? 4 : 7); round++) {
    shotsPerSecond = Math.max(
      shotsPerSecond,
      rateOf(() => playAll({ ...bench, launches })),
    );
    joltShotsPerSecond = Math.max(
      joltShotsPerSecond,
      rateOf(() => launches.forEach((launch) => jolt.play(launch, step))),
    );
  }
  jolt.close();
  return {
    shotsPerSecond,
    joltShotsPerSecond,
    ratio: shotsPerSecond / joltShotsPerSecond,
    target,
    joltStep: step,
    joltCutShort: mean(joltEndings, ({ cutShort }) => cutShort)!,
    meanRest: mean(endings, ({ rest }) => rest)!,
    joltMeanRest: mean(joltEndings, ({ rest }) => rest)!,
  };
}

function cpuSeconds(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}
