import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import type { AimedLaunch } from "../../../engine/physics/release.ts";
import { dropWink, flatWink } from "../../../engine/place.ts";
import { seededRandom, type Random } from "../../../engine/random.ts";
import type { Scene } from "../../../engine/scene.ts";
import { solveLanding } from "../../../engine/solver.ts";
import { DEGREE } from "../../../engine/units.ts";

export const BENCH_CONSTANTS = PRIOR_CONSTANTS;

/** Wink 0, a large one, is played from the same scene with each launch in turn. */
export interface BenchScene {
  readonly scene: Scene;
  readonly launches: readonly AimedLaunch[];
  /** The least ratio of our shots a second to Jolt's. */
  readonly target: number;
}

export type SceneName = "lone" | "anyLaunch" | "pot" | "pile";

export function benchScenes(shots: number): Record<SceneName, BenchScene> {
  const draw = (name: string, launch: (random: Random) => AimedLaunch): AimedLaunch[] =>
    Array.from({ length: shots }, (_, shot) => launch(seededRandom("bench", name, shot)));
  return {
    lone: { scene: openMat(0), launches: draw("lone", loneLaunch), target: 6 },
    anyLaunch: { scene: openMat(0), launches: draw("anyLaunch", anyLaunch), target: 5 },
    pot: { scene: potScene(), launches: draw("pot", potLaunch), target: 3 },
    pile: { scene: pileScene(), launches: draw("pile", pileLaunch), target: 5 },
  };
}

function openMat(x: number): Scene {
  return { winks: [flatWink(BENCH_CONSTANTS, 0, "large", x, 0)], pot: false, edges: false };
}

/** Landings are chaotic, so one launch could flatter either engine: 2% scatter brings it down at every attitude. */
function loneLaunch(random: Random): AimedLaunch {
  const aim = random.uniform(0, 2 * Math.PI);
  return { speed: random.normal(1.5, 0.03), elevation: 50 * DEGREE, spin: random.normal(80, 1.6), aim };
}

function anyLaunch(random: Random): AimedLaunch {
  return {
    speed: random.uniform(0.5, 3.5),
    elevation: random.uniform(30, 75) * DEGREE,
    spin: random.uniform(20, 300),
    aim: random.uniform(0, 2 * Math.PI),
  };
}

const POT_DISTANCE = 0.1;
/** The other winks lie on a sunflower spiral round the pot, from 45 mm to 150 mm out. */
function potScene(): Scene {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  const others = Array.from({ length: 23 }, (_, index) => {
    const out = Math.sqrt(0.045 ** 2 + (index / 22) * (0.15 ** 2 - 0.045 ** 2));
    const bearing = index * goldenAngle + 1;
    const size = index % 3 === 2 ? "large" : "small";
    return flatWink(BENCH_CONSTANTS, index + 1, size, out * Math.cos(bearing), out * Math.sin(bearing));
  });
  return { winks: [...openMat(-POT_DISTANCE).winks, ...others], pot: true, edges: false };
}

/** From well short, which hits the wall, to just over the far rim. */
function potLaunch(random: Random): AimedLaunch {
  const distance = POT_DISTANCE + random.uniform(-0.035, 0.02);
  return {
    ...landingAt(1, random.uniform(60, 72) * DEGREE, distance, BENCH_CONSTANTS.potHeight),
    aim: random.normal(0, 0.06),
  };
}

const PILE_DISTANCE = 0.05;
function pileScene(): Scene {
  const pile = [
    { id: 1, size: "large", x: 0, y: 0 },
    { id: 2, size: "large", x: 0.013, y: 0.003 },
    { id: 3, size: "small", x: 0.007, y: -0.002 },
  ] as const;
  return pile.reduce((scene, wink) => dropWink(BENCH_CONSTANTS, scene, wink), openMat(-PILE_DISTANCE));
}

function pileLaunch(random: Random): AimedLaunch {
  const distance = PILE_DISTANCE + random.uniform(-0.008, 0.012);
  return {
    ...landingAt(random.uniform(0, 0.5), random.uniform(40, 65) * DEGREE, distance, 0.003),
    aim: random.normal(0, 0.06),
  };
}

function landingAt(tilt: number, angle: number, distance: number, height: number): Omit<AimedLaunch, "aim"> {
  const solution = solveLanding(BENCH_CONSTANTS, { size: "large", tilt, angle }, distance, height);
  if (!solution.solved) throw new Error(solution.message);
  return solution.launch;
}
