/** What the guided start tells a player: how well they pot, which shots suit them, and how each day went. */
import { groups, least, rollups, sort, sum } from "d3";
import { HAND_NAMES, type Constants } from "../../engine/constants.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { chanceFrom } from "../envelope/chance.ts";
import { DEGREE } from "../../engine/units.ts";
import type { AimedShot } from "../envelope/shot.ts";
import { fitSheets } from "../fit/fit.ts";
import { estimateHand } from "../fit/hand.ts";
import { chanceUnder, predictChance, predictCount, type PredictedChance } from "../hand/predict.ts";
import { chanceOfAttempt } from "../hand/tallies.ts";
import type { Interval } from "../inference/problem.ts";
import { obstacleTo, aimOf, type Attempt } from "../kinds/tally.ts";
import { constantsOf, type Profile } from "../profile/profile.ts";
import { updateProfile } from "../profile/update.ts";
import { showsHand, type Row } from "../sheet/row.ts";
import { readStudy, type StudyInputs } from "../study/fit-study.ts";

import { trendOf, type Trend } from "./progress.ts";
import { CENTIMETRE, TRIES_A_ROUND } from "./round.ts";
import { namedShots, shownStyles, type NamedShot, type ShownStyle } from "./styles.ts";

export interface OddsFrom extends PredictedChance {
  readonly centimetres: number;
}

export interface Day {
  readonly date: string;
  readonly tries: number;
  readonly made: number;
  readonly filmed: number;
  /** From that day's rows alone, at the headline's distance. Null where they are too few. */
  readonly odds: PredictedChance | null;
}

export interface Potting {
  readonly headline: OddsFrom;
  /** The shot of the headline, for the board. */
  readonly shot: AimedShot;
  readonly curve: readonly OddsFrom[];
  /** The shares that really went in. */
  readonly tapped: readonly (OddsFrom & { readonly tries: number })[];
  /** A round to test the fit with, and the 95% interval of its count. */
  readonly next: { readonly centimetres: number; readonly expected: Interval };
  readonly days: readonly Day[];
  readonly trend: Trend;
}

export interface Answer {
  /** The study's profile with the fit written in. */
  readonly profile: Profile;
  /** Writing that would replace measured values with weaker ones. */
  readonly weakens: boolean;
  readonly tries: number;
  readonly filmed: number;
  /** Null until enough pots have been played. */
  readonly potting: Potting | null;
  /** For each style shown, the best first. */
  readonly shots: readonly (readonly (NamedShot & OddsFrom)[])[];
}

/** In centimetres. Each new distance costs a thousand simulated shots. */
const CURVE = [10, 15, 20, 25, 30, 40];
const USUAL = { pot: 20, squop: 10 };
/** Those that the first rounds do not use come first, since they are the harder test. */
const TEST_DISTANCES = [25, 15, 20, 10, 30];
const DAYS_SHOWN = 10;
/** The fit's part of the work. */
const FIT_SHARE = 0.3;

const showsPots = (styles: readonly ShownStyle[]): boolean => styles.some(({ target }) => target === "pot");
const talliesIn = (rows: readonly Row[]): Row[] => rows.filter(({ kind }) => kind === "tally");
const filmedIn = (rows: readonly Row[]): number => rows.filter(({ kind }) => kind === "shot").length;
const triesIn = (rows: readonly Row[]): number => sum(rows, ({ attempts }) => attempts);
const madeIn = (rows: readonly Row[]): number => sum(rows, ({ successes }) => successes);

/** The board shows the angle, and no chance turns on a fraction of a degree. */
function toWholeDegree(constants: Constants, pot: Attempt): AimedShot {
  const elevation = Math.round(aimOf(constants, pot).shot!.angle / DEGREE) * DEGREE;
  return aimOf(constants, { ...pot, elevation }).shot!;
}

/** The shot that taps count, and that the curve is of. */
function usualPot(wink: WinkSize, centimetres: number): Attempt {
  return { target: "pot", wink, tilt: 1, distance: centimetres * CENTIMETRE };
}

export function answerFor(
  { study, wink }: { readonly study: StudyInputs; readonly wink: WinkSize },
  onProgress: (share: number) => void = () => {},
): Answer {
  const sheets = readStudy(study);
  const options = {
    ...study.options,
    compareModels: false,
    onProgress: (share: number) => onProgress(FIT_SHARE * share),
  };
  const result = fitSheets(sheets, study.profile, options);
  const { profile, downgrades } = updateProfile(study.profile, result);
  // As the fit counts them, so that a sheet that was added twice counts once.
  const rows = result.rows.flatMap(({ row, use }) => (use !== "excluded" && showsHand(row) ? row : []));
  const styles = shownStyles(rows);
  const named = styles.map((style) => playable(style, profile, wink));

  let done = 0;
  function oddsOf(attempt: Attempt): OddsFrom {
    onProgress(FIT_SHARE + ((1 - FIT_SHARE) * done++) / (CURVE.length + named.flat().length + 1));
    const { chance, interval95 } = predictChance(profile, attempt);
    return { chance, interval95, centimetres: Math.round(attempt.distance / CENTIMETRE) };
  }
  // Even when it cannot be shown yet: its shots are then simulated while the player is still on the first round.
  const curve = CURVE.map((centimetres) => oddsOf(usualPot(wink, centimetres)));
  const shots = named.map((alike) =>
    sort(
      alike.map((shot) => ({ ...shot, ...oddsOf(shot) })),
      ({ chance }) => -chance,
    ),
  );
  const dates = new Map(study.sheets.map(({ file, date }) => [file, date]));
  const potting = showsPots(styles)
    ? { ...againstTallies(curve, rows, profile, wink), ...byDay(rows, dates, profile, wink) }
    : null;
  return {
    profile,
    weakens: downgrades.length > 0,
    tries: triesIn(rows),
    filmed: filmedIn(rows),
    potting,
    shots,
  };
}

function playable(style: ShownStyle, profile: Profile, wink: WinkSize): (NamedShot & Attempt)[] {
  return namedShots(style)
    .map((shot) => ({ ...shot, wink, distance: USUAL[style.target] * CENTIMETRE }))
    .filter((shot) => obstacleTo(constantsOf(profile), shot) === null);
}

function againstTallies(
  curve: readonly OddsFrom[],
  rows: readonly Row[],
  profile: Profile,
  wink: WinkSize,
): Omit<Potting, "days" | "trend"> {
  const tapped = rollups(
    talliesIn(rows).filter((row) => row.target === "pot" && row.wink === wink),
    (alike) => chanceFrom(madeIn(alike), triesIn(alike)),
    ({ measured }) => Math.round(measured.distance!.value / CENTIMETRE),
  ).map(([centimetres, { value, interval95, samples }]) => ({
    centimetres,
    chance: value,
    interval95,
    tries: samples,
  }));
  const triesFrom = (distance: number): number =>
    tapped.find((each) => each.centimetres === distance)?.tries ?? 0;
  const centimetres = least(TEST_DISTANCES, triesFrom)!;
  const expected = predictCount(profile, usualPot(wink, centimetres), TRIES_A_ROUND).counts95;
  return {
    headline: curve.find((point) => point.centimetres === USUAL.pot)!,
    shot: toWholeDegree(constantsOf(profile), usualPot(wink, USUAL.pot)),
    curve,
    tapped,
    next: { centimetres, expected },
  };
}

/** Each day's hand is fitted afresh, on the mat that all the days give. */
function byDay(
  played: readonly Row[],
  dates: ReadonlyMap<string, string | null>,
  profile: Profile,
  wink: WinkSize,
): Pick<Potting, "days" | "trend"> {
  const dated = played.filter(({ file }) => dates.get(file));
  const all = sort(
    groups(dated, ({ file }) => dates.get(file)!),
    ([date]) => date,
  );
  const [constants, pot] = [constantsOf(profile), usualPot(wink, USUAL.pot)];
  function oddsFrom(rows: readonly Row[]): PredictedChance | null {
    if (!showsPots(shownStyles(rows))) return null;
    const hand = estimateHand({ profile, options: { free: HAND_NAMES } }, constants, rows);
    return hand && chanceUnder(hand.solution, chanceOfAttempt(constants, pot));
  }
  const days = all.slice(-DAYS_SHOWN).map(([date, rows]): Day => ({
    date,
    tries: triesIn(rows),
    made: madeIn(rows),
    filmed: filmedIn(rows),
    odds: oddsFrom(rows),
  }));
  return { days, trend: trendOf(all.map(([, rows]) => rows)) };
}
