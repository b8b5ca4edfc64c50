import { playLaunch } from "../../../engine/play.ts";
import { BENCH_CONSTANTS, benchScenes, type BenchScene, type SceneName } from "./engine-scenes.ts";
import { JoltScene } from "./jolt.ts";

export interface SceneSpeed {
  readonly shotsPerSecond: number;
  readonly joltShotsPerSecond: number;
  readonly ratio: number;
  readonly target: number;
  /** The share of Jolt's shots that were stopped before they came to rest. */
  readonly joltCutShort: number;
  /** How far the played wink ends from its start, on average: a check that both engines play the same shot. */
  readonly meanRest: number;
  readonly joltMeanRest: number;
}

export type EngineSpeed = Record<SceneName, SceneSpeed>;

/** The engines take turns and each keeps its best round, so warm-up and a busy machine count against neither. */
export function benchEngineSpeed(quick: boolean): EngineSpeed {
  const scenes = Object.entries(benchScenes(quick ? 60 : 300));
  // A game has played every kind of shot, so no scene is timed on code compiled for it alone.
  for (let round = 0; round < (quick ? 5 : 2); round++) for (const [, scene] of scenes) playAll(scene);
  return Object.fromEntries(scenes.map(([name, scene]) => [name, race(scene, quick ? 3 : 5)])) as EngineSpeed;
}

export function describeEngineSpeed(speed: EngineSpeed): string[] {
  const row = (cells: string[]): string =>
    cells.map((cell, index) => (index ? cell.padStart(16) : cell.padEnd(10))).join("");
  const rows = Object.entries(speed).map(([name, scene]) =>
    row([
      name,
      scene.shotsPerSecond.toFixed(0),
      scene.joltShotsPerSecond.toFixed(0),
      scene.ratio.toFixed(2),
      `${scene.target} ${scene.ratio >= scene.target ? "met" : "MISSED"}`,
      `${(1000 * scene.meanRest).toFixed(0)} / ${(1000 * scene.joltMeanRest).toFixed(0)}`,
      `${(100 * scene.joltCutShort).toFixed(0)}%`,
    ]),
  );
  return [
    row(["Scene", "Shots/s", "Jolt shots/s", "Ratio", "Target", "Rest mm / Jolt", "Jolt cut short"]),
    ...rows,
  ];
}

function playAll({ scene, launches }: BenchScene): { x: number; y: number }[] {
  return launches.map((launch) => playLaunch(BENCH_CONSTANTS, scene, 0, launch).scene.winks[0]!.position);
}

function race(bench: BenchScene, rounds: number): SceneSpeed {
  const { scene, launches, target } = bench;
  const jolt = new JoltScene(BENCH_CONSTANTS, scene);
  const playJolt = (): { x: number; y: number; rested: boolean }[] =>
    launches.map((launch) => ({ rested: jolt.play(launch), ...jolt.playedPosition() }));
  const start = scene.winks[0]!.position;
  const meanRest = (ends: readonly { x: number; y: number }[]): number =>
    ends.reduce((sum, { x, y }) => sum + Math.hypot(x - start.x, y - start.y), 0) / ends.length;

  const joltEnds = playJolt();
  let shotsPerSecond = 0;
  let joltShotsPerSecond = 0;
  for (let round = 0; round < rounds; round++) {
    shotsPerSecond = Math.max(shotsPerSecond, launches.length / cpuSeconds(() => playAll(bench)));
    joltShotsPerSecond = Math.max(joltShotsPerSecond, launches.length / cpuSeconds(playJolt));
  }
  jolt.close();
  return {
    shotsPerSecond,
    joltShotsPerSecond,
    ratio: shotsPerSecond / joltShotsPerSecond,
    target,
    joltCutShort: joltEnds.filter(({ rested }) => !rested).length / launches.length,
    meanRest: meanRest(playAll(bench)),
    joltMeanRest: meanRest(joltEnds),
  };
}

function cpuSeconds(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}
