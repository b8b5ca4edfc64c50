import type { AimedLaunch } from "../../../engine/physics/release.ts";
import { playLaunch } from "../../../engine/play.ts";
import type { Scene, ShotOutcome } from "../../../engine/scene.ts";
import { solidOf } from "../../../engine/shadow.ts";
import { winkOf } from "../../../engine/wink.ts";
import { depthInFelt } from "../checks/invariants/overlap.ts";
import { BENCH_CONSTANTS, benchScenes, type BenchScene, type SceneName } from "./engine-scenes.ts";

const FINER = 10;
export const ACCURACY_TARGETS = { firstBounce: 0.03, meanRest: 0.02 };

/** Relative differences between the board's steps and steps ten times finer. */
export interface EngineAccuracy {
  /** In the played wink's speed as it leaves its first bounce: the worst shot of each scene. */
  readonly firstBounce: Record<SceneName, number>;
  /** In the mean rest distance of `lone`. */
  readonly meanRest: number;
}

export function benchEngineAccuracy(shots: number): EngineAccuracy {
  const scenes = benchScenes(shots);
  const firstBounce = Object.entries(scenes).map(([name, scene]) => [name, worstFirstBounce(scene)]);
  return {
    firstBounce: Object.fromEntries(firstBounce) as EngineAccuracy["firstBounce"],
    meanRest: Math.abs(totalRest(scenes.lone, 1) / totalRest(scenes.lone, FINER) - 1),
  };
}

export function describeEngineAccuracy({ firstBounce, meanRest }: EngineAccuracy): string[] {
  const line = (label: string, error: number, target: number): string =>
    `${label.padEnd(40)}${(100 * error).toFixed(2).padStart(6)}%   ${100 * target}% ${error <= target ? "met" : "MISSED"}`;
  return [
    `Against steps ${FINER} times finer`,
    ...Object.entries(firstBounce).map(([name, error]) =>
      line(`Worst first-bounce speed, ${name}`, error, ACCURACY_TARGETS.firstBounce),
    ),
    line("Mean rest distance, lone", meanRest, ACCURACY_TARGETS.meanRest),
  ];
}

function totalRest({ scene, launches }: BenchScene, refinement: number): number {
  return launches.reduce((sum, launch) => {
    const { x, y } = playLaunch(BENCH_CONSTANTS, scene, 0, launch, { refinement }).scene.winks[0]!.position;
    return sum + Math.hypot(x, y);
  }, 0);
}

function worstFirstBounce({ scene, launches }: BenchScene): number {
  const errors = launches.map((launch) =>
    Math.abs(bounceSpeed(scene, launch, 1) / bounceSpeed(scene, launch, FINER) - 1),
  );
  return errors.reduce((worst, error) => Math.max(worst, error), 0);
}

/** A hard impact is over at once. A bounce on the felt ends when the wink is next out of it. */
function bounceSpeed(scene: Scene, launch: AimedLaunch, refinement: number): number {
  const outcome = playLaunch(BENCH_CONSTANTS, scene, 0, launch, { refinement, record: true });
  const trajectory = outcome.trajectory!;
  const impact = outcome.events.find((event) => event.kind === "impact")!;
  const time = impact.surface === "mat" ? leavingTime(outcome, impact.time) : impact.time;
  const { x, y, z } = trajectory.motionAt(0, time).velocity;
  return Math.hypot(x, y, z);
}

/** Seconds between looks, and the longest that a bounce is followed if the wink never leaves the felt. */
const LOOK_EVERY = 10e-6;
const LONGEST_BOUNCE = 5e-3;

function leavingTime({ trajectory }: ShotOutcome, impactTime: number): number {
  const wink = winkOf(BENCH_CONSTANTS, "large");
  let entered = false;
  let time = impactTime;
  for (; time < impactTime + LONGEST_BOUNCE; time += LOOK_EVERY) {
    const inFelt = depthInFelt(solidOf(wink, trajectory!.poseAt(0, time))) > 0;
    if (entered && !inFelt) break;
    entered ||= inFelt;
  }
  return time;
}
