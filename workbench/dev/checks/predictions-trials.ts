/** Fits a profile to one seeded synthetic sheet, checks it on another, and counts what holds and what is caught. */
import { mean, rollup, sum } from "d3";
import { checkRows } from "../../../calibration/check/check.ts";
import type { CheckResult, Verdict } from "../../../calibration/check/result.ts";
import { fitSheets } from "../../../calibration/fit/fit.ts";
import { priorProfile, type Profile } from "../../../calibration/profile/profile.ts";
import { updateProfile } from "../../../calibration/profile/update.ts";
import type { Measurement, Row } from "../../../calibration/sheet/row.ts";
import { sheetOfRows, synthesise, type SynthOptions } from "../../../calibration/synth/synth.ts";
import { HAND_NAMES, HAND_SPECS, type Constants } from "../../../engine/constants.ts";
import { seededRandom, type Random } from "../../../engine/random.ts";

export interface Scores {
  /** The share of all predictions that held, and of each subject's. */
  readonly held: number;
  readonly heldBySubject: ReadonlyMap<string, number>;
  /** Shares of checks. */
  readonly verdicts: Readonly<Record<Verdict, number>>;
}

export function scoresOf(checks: readonly CheckResult[]): Scores {
  const share = (verdict: Verdict): number => mean(checks, (check) => Number(check.verdict === verdict))!;
  return {
    held: sum(checks, ({ held }) => held) / sum(checks, ({ count }) => count),
    heldBySubject: rollup(
      checks.flatMap(({ predictions }) => predictions),
      (predictions) => mean(predictions, ({ held }) => Number(held))!,
      ({ subject }) => subject,
    ),
    verdicts: { holds: share("holds"), fails: share("fails"), "cannot-tell": share("cannot-tell") },
  };
}

/** Null if the fit does not converge. */
export function profileFrom(rows: readonly Row[]): Profile | null {
  const result = fitSheets([sheetOfRows(rows)], priorProfile(), { compareModels: false });
  return result.converged ? updateProfile(priorProfile(), result).profile : null;
}

export interface Trials {
  readonly players: number;
  readonly seed: number;
  /** How many shots the profile is fitted to, and how many it is checked on. Half of them are pots. */
  readonly shots: readonly [fitted: number, fresh: number];
  /** The span from which each player's scatter is drawn, as a share of the offset. */
  readonly scatter: readonly [low: number, high: number];
}

/**
 * Hands of every level on the priors' mat, which lets all the players share their simulated shots. Each is fitted to
 * 180 tries, 20 stops and a series of 15, and checked on as many again: as they were, and twice as shaky.
 */
export function measureHandPredictions(
  players: number,
  seed: number,
): Record<"same" | "shakier", Scores> & { notConverged: number } {
  const trials = Array.from({ length: players }, (_, index) => {
    const name = `${seed}/hand/${index}`;
    const random = seededRandom(name);
    const level = Math.exp(random.uniform(-0.6, 0.9));
    const hand = HAND_NAMES.map(
      (part) => [part, HAND_SPECS[part].value * level * Math.exp(random.normal(0, 0.3))] as const,
    );
    const rowsOf = (part: string, factor: number): Row[] => {
      const truths = Object.fromEntries(hand.map(([constant, value]) => [constant, value * factor]));
      const none = { shots: 0, drops: 0, presses: 0, slides: 0 };
      const made = synthesise({ seed: `${name}/${part}`, truths, ...none, tallies: 9, stops: 20 });
      return [...made.rows, ...seriesOf(made.truths, seededRandom(name, part))];
    };
    const profile = profileFrom(rowsOf("fitted", 1));
    if (profile === null) return [];
    return {
      same: checkRows([sheetOfRows(rowsOf("same", 1))], profile),
      shakier: checkRows([sheetOfRows(rowsOf("shakier", 2))], profile),
    };
  }).flat();
  return {
    notConverged: 1 - trials.length / players,
    same: scoresOf(trials.map(({ same }) => same)),
    shakier: scoresOf(trials.map(({ shakier }) => shakier)),
  };
}

/** One shot, fifteen times over. On linear felt its speed is in proportion to its force. */
function seriesOf({ forceScatter, angleScatter }: Constants, random: Random): Row[] {
  const read = (value: number, sd: number): Measurement => ({ value: random.normal(value, sd), sd });
  return Array.from({ length: 15 }, (_, index) => ({
    id: `S${index + 1}`,
    file: "synthetic.csv",
    line: 100 + index,
    kind: "shot",
    wink: "large",
    landingHeight: 0,
    series: "one",
    provenance: "reconstructed",
    measured: {
      speed: read(1.5 * Math.exp(random.normal(0, forceScatter)), 0.01),
      elevation: read(random.normal(1, angleScatter), 0.005),
    },
  }));
}

/** `same` is of a fresh sheet of every kind, `moved` of 12 pots whose offset is a third up or down, `priors` of no fit. */
export function measurePredictions({
  players,
  seed,
  shots,
  scatter: span,
}: Trials): Record<"same" | "moved" | "priors", Scores> {
  const trials = Array.from({ length: players }, (_, index) => {
    const name = `${seed}/${shots.join()}/${index}`;
    const scatter = seededRandom(name, "scatter").uniform(...span);
    const { rows, truths } = synthesise({ seed: name, shots: shots[0], scatter, hidden: true });
    const profile = profileFrom(rows)!;
    const more = (options: Partial<SynthOptions>): Row[] =>
      synthesise({ seed: `${name}/fresh`, truths, ...options }).rows;
    const fresh = [sheetOfRows(more({ shots: shots[1] }))];
    const potOffset = truths.potOffset * (index % 2 === 0 ? 4 / 3 : 2 / 3);
    const pots = more({ shots: 24, truths: { ...truths, potOffset } }).filter(({ tilt }) => tilt === 1);
    return {
      same: checkRows(fresh, profile),
      moved: checkRows([sheetOfRows(pots)], profile),
      priors: checkRows(fresh, priorProfile()),
    };
  });
  return {
    same: scoresOf(trials.map(({ same }) => same)),
    moved: scoresOf(trials.map(({ moved }) => moved)),
    priors: scoresOf(trials.map(({ priors }) => priors)),
  };
}
