/** Synthetic players, from expert to beginner, played on the full engine and then fitted as a user's rows would be. */
import { mean, quantile, range } from "d3";
import { chanceOf } from "../../../calibration/envelope/chance.ts";
import { playBatch } from "../../../calibration/envelope/trial.ts";
import { predictChance, predictCount, predictSpreads } from "../../../calibration/hand/predict.ts";
import { logHandOf } from "../../../calibration/hand/term.ts";
import { chanceOfAttempt } from "../../../calibration/hand/tallies.ts";
import type { Interval } from "../../../calibration/inference/problem.ts";
import { practisedAim, type Attempt } from "../../../calibration/kinds/tally.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { updateProfile } from "../../../calibration/profile/update.ts";
import { synthesise } from "../../../calibration/synth/synth.ts";
import { HAND_NAMES, HAND_SPECS, type Constants } from "../../../engine/constants.ts";
import { handOf } from "../../../engine/hand.ts";
import { seededRandom } from "../../../engine/random.ts";
import { fitRows, typedRows } from "../fitting.ts";

/** The whole hand runs from a third of the prior's to three times it, and each part strays from that by a factor of 1.5. */
function playerOf(seed: number, player: number, players: number): Constants {
  const random = seededRandom(seed, "player", player);
  const overall = 3 ** ((2 * (player + 0.5)) / players - 1);
  const hand = HAND_NAMES.map((name) => [name, HAND_SPECS[name].value * overall * 1.5 ** random.normal()]);
  // The mat and the offsets are hidden too, and the fit is told nothing of them.
  return synthesise({
    seed: `${seed}/${player}`,
    hidden: true,
    shots: 1,
    drops: 0,
    presses: 0,
    slides: 0,
    truths: Object.fromEntries(hand),
  }).truths;
}

const holds = ([low, high]: Interval, truth: number): number => Number(truth >= low && truth <= high);

const DISTANCES = {
  pot: { tried: [0.1, 0.2, 0.3], others: [0.15, 0.25, 0.4] },
  squop: { tried: [0.04, 0.08, 0.15], others: [0.06, 0.11, 0.2] },
};
const TRIES = 60;

export interface TallyTrials {
  readonly players: number;
  /** Sheets from each player. */
  readonly sheets: number;
  /** Played at each distance, to find the player's true chance. */
  readonly shots: number;
  readonly seed: number;
}

/** Shares, but for the errors, which are differences of chances at the distances that were not tried. */
export function measureTallies(
  target: Attempt["target"],
  { players, sheets, shots, seed }: TallyTrials,
): Record<string, number> {
  const { tried, others } = DISTANCES[target];
  const found: Record<string, number[]> = {};
  const note = (name: string, value: number): number => (found[name] ??= []).push(value);
  for (const player of range(players)) {
    const truths = playerOf(seed, player, players);
    const random = seededRandom(seed, "tallies", player);
    const countOf = (tries: number, chance: number): number =>
      range(tries).filter(() => random.uniform() < chance).length;
    const chances = new Map(
      [...tried, ...others].map((distance) => {
        const shot = practisedAim(truths, { target, distance }).shot!;
        const played = {
          constants: truths,
          shot,
          hand: handOf(truths),
          stream: `${seed}/${player}/${distance}`,
          endingOnly: true,
        };
        return [distance, chanceOf(playBatch({ ...played, from: 0, to: shots }), "made").value];
      }),
    );
    const surface = chanceOfAttempt(truths, { target, distance: tried[1]! }).at(logHandOf(truths));
    // In arcsin √p, n tries have a variance of 1/4n.
    note(
      "surface",
      4 * (Math.asin(Math.sqrt(surface)) - Math.asin(Math.sqrt(chances.get(tried[1]!)!))) ** 2 - 1 / shots,
    );
    for (const _ of range(sheets)) {
      const lines = tried.map(
        (distance) => `${target},${distance},${TRIES},${countOf(TRIES, chances.get(distance)!)}`,
      );
      const result = fitRows(typedRows("target,distance_m,attempts,successes", ...lines));
      note("not converged", Number(!result.converged));
      if (!result.converged) continue;
      note("misfit warning", Number(result.warnings.some(({ code }) => code === "model-misfit")));
      for (const name of HAND_NAMES)
        note(`holds ${name}`, holds(result.constants[name].interval95, truths[name]));
      const { profile } = updateProfile(priorProfile(), result);
      for (const distance of others) {
        const truth = chances.get(distance)!;
        const { chance, interval95 } = predictChance(profile, { target, distance });
        note("holds the chance", holds(interval95, truth));
        note(
          "holds the next 20 tries",
          holds(predictCount(profile, { target, distance }, 20).counts95, countOf(20, truth)),
        );
        note(
          `within 12 points, ${player < players / 2 ? "steadier" : "shakier"} half`,
          Number(Math.abs(chance - truth) <= 0.12),
        );
        note("error", Math.abs(chance - truth));
      }
    }
  }
  const { error = [], surface = [], ...shares } = found;
  return {
    ...Object.fromEntries(Object.entries(shares).map(([name, values]) => [name, mean(values)!])),
    "median error": quantile(error, 0.5)!,
    "largest error": quantile(error, 1)!,
    "simulation's error at a chance of a half": Math.sqrt(Math.max(0, mean(surface)!)) / 2,
  };
}

/** One series of 15 shots, or 25 stops, from each player. */
export function measureScatters(
  source: "series" | "stops",
  players: number,
  seed: number,
): Record<string, number> {
  const found: Record<string, number[]> = {};
  const note = (name: string, value: number): number => (found[name] ??= []).push(value);
  const counts = {
    shots: 0,
    drops: 0,
    presses: 0,
    slides: 0,
    forces: false,
    ...(source === "series" ? { series: 15 } : { stops: 25 }),
  };
  for (const player of range(players)) {
    const truths = playerOf(seed, player, players);
    const [rows, fresh] = ["first", "fresh"].map(
      (sheet) => synthesise({ seed: `${seed}/${player}/${sheet}`, ...counts, truths }).rows,
    );
    const result = fitRows(rows!);
    note("not converged", Number(!result.converged));
    if (!result.converged) continue;
    note("misfit warning", Number(result.warnings.some(({ code }) => code === "model-misfit")));
    for (const name of HAND_NAMES) {
      note(`holds ${name}`, holds(result.constants[name].interval95, truths[name]));
      note(`determines ${name}`, Number(result.constants[name].status === "determined"));
    }
    for (const { quantity, measured, interval95 } of predictSpreads(
      updateProfile(priorProfile(), result).profile,
      fresh!,
    ))
      note(`holds a fresh ${quantity}`, holds(interval95, measured));
  }
  return Object.fromEntries(Object.entries(found).map(([name, values]) => [name, mean(values)!]));
}
