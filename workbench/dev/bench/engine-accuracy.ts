import type { AimedLaunch } from "../../../engine/physics/release.ts";
import { playLaunch } from "../../../engine/play.ts";
import type { Scene, ShotEvent, ShotOutcome } from "../../../engine/scene.ts";
import { solidOf } from "../../../engine/shadow.ts";
import { winkOf } from "../../../engine/wink.ts";
import { depthInFelt } from "../checks/invariants/overlap.ts";
import { BENCH_CONSTANTS, benchScenes, type BenchScene, type SceneName } from "./engine-scenes.ts";

const FINER = 10;
const ACCURACY_TARGETS = { firstBounce: 0.03, meanRest: 0.02 };

interface Errors {
  readonly median: number;
  readonly worst: number;
  readonly shots: number;
  /** How many shots are outside the target. */
  readonly over: number;
}

/** Relative differences between the board's steps and steps ten times finer. */
export interface EngineAccuracy {
  /** In the played wink's speed as it leaves its first bounce. */
  readonly firstBounce: Record<SceneName, Errors>;
  /** In the mean rest distance of `lone`. */
  readonly meanRest: number;
}

export function benchEngineAccuracy(shots: number): EngineAccuracy {
  const scenes = benchScenes(shots);
  const firstBounce = Object.entries(scenes).map(([name, scene]) => [name, firstBounceErrors(scene)]);
  return {
    firstBounce: Object.fromEntries(firstBounce) as EngineAccuracy["firstBounce"],
    meanRest: Math.abs(totalRest(scenes.lone, 1) / totalRest(scenes.lone, FINER) - 1),
  };
}

export function describeEngineAccuracy({ firstBounce, meanRest }: EngineAccuracy): string[] {
  const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
  return [
    `Against steps ${FINER} times finer:`,
    ...Object.entries(firstBounce).map(
      ([name, { median, worst, over, shots }]) =>
        `First-bounce speed, ${name}: median ${percent(median)}, worst ${percent(worst)}; ` +
        `${over} of ${shots} over the target of ${100 * ACCURACY_TARGETS.firstBounce}%`,
    ),
    `Mean rest distance, lone: ${percent(meanRest)} (target ${100 * ACCURACY_TARGETS.meanRest}%)`,
  ];
}

function totalRest({ scene, launches }: BenchScene, refinement: number): number {
  return launches.reduce((sum, launch) => {
    const { x, y } = playLaunch(BENCH_CONSTANTS, scene, 0, launch, { refinement }).scene.winks[0]!.position;
    return sum + Math.hypot(x, y);
  }, 0);
}

function firstBounceErrors({ scene, launches }: BenchScene): Errors {
  const errors = launches.map((launch) => firstBounceError(scene, launch)).sort((a, b) => a - b);
  const over = errors.filter((error) => !(error <= ACCURACY_TARGETS.firstBounce)).length;
  return { median: errors[errors.length >> 1]!, worst: errors.at(-1)!, shots: errors.length, over };
}

/**
 * A hard impact is over at once. A bounce on the felt lasts until the finer run is next out of it, and both
 * are read then. Between the two hits of a slap a wink may clear the felt by a micrometre in one run and not
 * in the other, so timing each by itself would compare one hit with two.
 */
export function firstBounceError(scene: Scene, launch: AimedLaunch): number {
  const usual = playLaunch(BENCH_CONSTANTS, scene, 0, launch, { record: true });
  const finer = playLaunch(BENCH_CONSTANTS, scene, 0, launch, { record: true, refinement: FINER });
  const { surface, time } = firstImpact(finer);
  const duration = surface === "mat" ? leavingTime(finer, time) - time : 0;
  return Math.abs(speedAfterImpact(usual, duration) / speedAfterImpact(finer, duration) - 1);
}

function firstImpact({ events }: ShotOutcome): Extract<ShotEvent, { kind: "impact" }> {
  return events.find((event) => event.kind === "impact")!;
}

function speedAfterImpact(outcome: ShotOutcome, delay: number): number {
  const { x, y, z } = outcome.trajectory!.motionAt(0, firstImpact(outcome).time + delay).velocity;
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
