/** Throughput of the envelope's sampling on two workers against one. Times are by the wall clock, so keep the machine idle. */
import { availableParallelism } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { median } from "d3";
import { DEGREES } from "../../../calibration/display.ts";
import { envelopeSimulation, type Envelope } from "../../../calibration/envelope/envelope.ts";
import { aimAt } from "../../../calibration/envelope/shot.ts";
import type { Simulation } from "../../../calibration/envelope/simulation.ts";
import { constantsOf, priorProfile } from "../../../calibration/profile/profile.ts";
import { DEFAULT_HAND } from "../../../engine/hand.ts";
import { nodePool } from "../../pool/node.ts";
import { runSimulationOn } from "../../pool/run-simulation.ts";
import type * as EnvelopeTasks from "../../pool/tasks/envelope.ts";

export interface WorkersBench {
  /** Two workers against one. The target is at least 1.6. */
  readonly speedUp: number;
  readonly shotsPerSecond: Readonly<Record<"one" | "two", number>>;
  readonly sameResults: boolean;
  readonly cores: number;
}

const SAMPLES = { quick: 500, full: 1000 };

export async function benchWorkers(quick: boolean): Promise<WorkersBench> {
  const simulation = potSimulation(quick ? SAMPLES.quick : SAMPLES.full);
  const pools = [1, 2].map((size) => nodePool<typeof EnvelopeTasks>("envelope", size));
  try {
    // Starts the workers, and lets the compiler settle in each.
    const results: Envelope[] = [];
    for (const pool of pools) results.push(await runSimulationOn(pool, simulation));
    await runSimulationOn(pools[1]!, simulation);
    const rates: number[][] = [[], []];
    // In turn, so that whatever else the machine does falls on both alike.
    for (let repeat = 0; repeat < (quick ? 1 : 5); repeat++) {
      for (const [index, pool] of pools.entries()) {
        const start = performance.now();
        await runSimulationOn(pool, simulation);
        rates[index]!.push((1000 * simulation.shots) / (performance.now() - start));
      }
    }
    const [one, two] = rates.map((each) => median(each)!) as [number, number];
    const sameResults = isDeepStrictEqual(results[0], results[1]);
    return { speedUp: two / one, shotsPerSecond: { one, two }, sameResults, cores: availableParallelism() };
  } finally {
    for (const pool of pools) pool.close();
  }
}

export function describeWorkersBench({
  speedUp,
  shotsPerSecond,
  sameResults,
  cores,
}: WorkersBench): string[] {
  return [
    `Envelope of a pot: ${shotsPerSecond.one.toFixed(0)} shots a second on one worker, ${shotsPerSecond.two.toFixed(0)} on two`,
    `Two workers against one: ${speedUp.toFixed(2)} times the throughput (target: at least 1.6; cores here: ${cores})`,
    `Their results are ${sameResults ? "identical" : "DIFFERENT"}`,
  ];
}

/** What `winkbench envelope --angle 65 --pot 150` plays, by the priors. */
function potSimulation(samples: number): Simulation<Envelope> {
  const profile = priorProfile();
  const style = { size: "large", tilt: 1, angle: 65 * DEGREES.size } as const;
  const { shot } = aimAt(constantsOf(profile), style, { kind: "pot", distance: 0.15 });
  return envelopeSimulation({ profile, shot: shot!, hand: DEFAULT_HAND, seed: 1, samples });
}
