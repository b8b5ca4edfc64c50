/** Fits a profile to one seeded synthetic sheet, checks it on another, and counts what holds and what is caught. */
import { mean, rollup, sum } from "d3";
import { checkRows } from "../../../calibration/check/check.ts";
import type { CheckResult, Verdict } from "../../../calibration/check/result.ts";
import { fitSheets } from "../../../calibration/fit/fit.ts";
import { priorProfile, type Profile } from "../../../calibration/profile/profile.ts";
import { updateProfile } from "../../../calibration/profile/update.ts";
import type { Row } from "../../../calibration/sheet/row.ts";
import { sheetOfRows, synthesise, type SynthOptions } from "../../../calibration/synth/synth.ts";
import { seededRandom } from "../../../engine/random.ts";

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

export function profileFrom(rows: readonly Row[], start = priorProfile()): Profile {
  return updateProfile(start, fitSheets([sheetOfRows(rows)], start, { compareModels: false })).profile;
}

export interface Trials {
  readonly players: number;
  readonly seed: number;
  /** How many shots the profile is fitted to, and how many it is checked on. Half of them are pots. */
  readonly shots: readonly [fitted: number, fresh: number];
  /** The span from which each player's scatter is drawn, as a share of the offset. */
  readonly scatter: readonly [low: number, high: number];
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
    const profile = profileFrom(rows);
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
