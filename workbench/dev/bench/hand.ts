/** What a fit to tallies costs, in simulated pots. Times are CPU times, taken by turns, and each side keeps its best. */
import { min, range } from "d3";
import { playBatch } from "../../../calibration/envelope/trial.ts";
import { aimOf } from "../../../calibration/kinds/tally.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { DEFAULT_HAND } from "../../../engine/hand.ts";
import { fitRows, typedRows } from "../fitting.ts";

export interface HandBench {
  /** The target is at most 5,000. */
  readonly costInPots: number;
  readonly fitMilliseconds: number;
  readonly potMilliseconds: number;
}

const TALLIES = typedRows("distance_cm,tries,potted", "10,60,52", "20,60,33", "30,60,20");
const POTS_AT_EACH = 500;

function millisecondsOf(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The pots are the sheet's own, and each stops as soon as its ending is sure, which is as cheap as a pot comes. */
function playPots(): void {
  for (const { measured } of TALLIES) {
    const shot = aimOf(PRIOR_CONSTANTS, { target: "pot", distance: measured.distance!.value }).shot!;
    const played = {
      constants: PRIOR_CONSTANTS,
      shot,
      hand: DEFAULT_HAND,
      stream: "bench",
      endingOnly: true,
    };
    playBatch({ ...played, from: 0, to: POTS_AT_EACH });
  }
}

export function benchHand(quick: boolean): HandBench {
  const rounds = range(quick ? 3 : 6).map((round) => {
    // Each round has a mat of its own, so that nothing is remembered from the last.
    const profile = priorProfile();
    const matFriction = { ...profile.constants.matFriction, value: 0.37 + round * 1e-6 };
    const fresh = { ...profile, constants: { ...profile.constants, matFriction } };
    return {
      pots: millisecondsOf(playPots),
      fit: millisecondsOf(() => fitRows(TALLIES, { compareModels: true }, fresh)),
    };
  });
  const potMilliseconds = min(rounds, ({ pots }) => pots)! / (POTS_AT_EACH * TALLIES.length);
  const fitMilliseconds = min(rounds, ({ fit }) => fit)!;
  return { costInPots: fitMilliseconds / potMilliseconds, fitMilliseconds, potMilliseconds };
}

export function describeHandBench({ costInPots, fitMilliseconds }: HandBench): string[] {
  return [
    `Fit of 60 tries at each of three distances: ${fitMilliseconds.toFixed(0)} ms, or ${costInPots.toFixed(0)} simulated pots (target: at most 5,000)`,
  ];
}
