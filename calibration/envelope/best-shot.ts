/**
 * The tilt, angle and force with the best chance, by successive halving on rough shots. The winner of a noisy race has
 * usually been lucky, so its chance is measured again on shots that had no part in choosing it.
 */
import { cross, range, sort, sum } from "d3";
import type { Constants } from "../../engine/constants.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { DEGREES } from "../display.ts";
import type { Interval } from "../inference/problem.ts";
import { constantsOf } from "../profile/profile.ts";
import { chanceOf, type Chance } from "./chance.ts";
import { handExperiment, withChosenOffsets, type Sampling } from "./envelope.ts";
import {
  ranked,
  shotsIn,
  type Heat,
  tallyOf,
  topUp,
  type Rounds,
  type Simulation,
  type Tally,
} from "./simulation.ts";
import { aimAt, trimForSpeed, whyNoRoom, type AimedShot, type Spin, type Target } from "./shot.ts";
import { spreadOf, type Spread } from "./spread.ts";
import { madeIn } from "./trial.ts";

export interface BestShotQuestion extends Sampling {
  readonly size: WinkSize;
  readonly target: Target;
  /** Every candidate is played with this. */
  readonly spin?: Spin;
  /** Holds the search to these tilts, such as those that a player has shown. */
  readonly tilts?: readonly number[];
  /** Holds the search to this span of angles. Its ends may be equal. */
  readonly angles?: Interval;
}

export interface Winner {
  readonly shot: AimedShot;
  /** In the search that chose it, and so probably too high. */
  readonly inSearch: Chance;
  /** On fresh shots. Null while the search goes on. */
  readonly confirmed: Spread | null;
}

export type BestShot = { readonly question: BestShotQuestion; readonly tried: number } & (
  { readonly winner: Winner; readonly obstacle: null } | { readonly winner: null; readonly obstacle: string }
);

/** In whole steps that a slider can be set to: hundredths of tilt, degrees, and per cent of launch speed. */
type Setting = readonly [tilt: number, angle: number, trim: number];

interface Entrant extends Tally {
  readonly setting: Setting;
  readonly shot: AimedShot;
}

const TILTS = [0, 25, 50, 75, 100];
const ANGLE_LIMITS = [5, 88] as const;

/**
 * The opening grid, the steps to a leader's neighbours, and how far apart two settings can be and still have much the
 * same chance. A wink aimed at the middle of another tends to run on, so a squop is tried with much less force.
 */
const FIELDS = {
  pot: {
    angles: [30, 38, 45, 51, 57, 62, 67, 72, 77, 81, 85],
    trims: [-2, 1, 4],
    steps: [12, 3, 2],
    alike: [25, 6, 3],
  },
  squop: {
    angles: [15, 25, 35, 45, 55, 65, 75],
    trims: [-32, -24, -16, -9, -3, 2],
    steps: [12, 5, 4],
    alike: [18, 9, 5],
  },
} as const;

/**
 * The closing heats are for the leaders and their neighbours. Good pots differ by only a few per cent, and a pot is
 * quick to play, so pots get more shots.
 */
const HEATS: Record<Target["kind"], Record<"opening" | "closing", readonly Heat[]>> = {
  pot: {
    opening: [
      { shots: 3, keep: 48 },
      { shots: 20, keep: 16 },
      { shots: 56, keep: 3 },
    ],
    closing: [
      { shots: 40, keep: 12 },
      { shots: 112, keep: 4 },
      { shots: 288, keep: 1 },
    ],
  },
  squop: {
    opening: [
      { shots: 2, keep: 36 },
      { shots: 10, keep: 10 },
      { shots: 28, keep: 3 },
    ],
    closing: [
      { shots: 8, keep: 12 },
      { shots: 28, keep: 5 },
      { shots: 64, keep: 2 },
      { shots: 128, keep: 1 },
    ],
  },
};
/** The most that all other entrants together count for, in shots of an entrant's own. */
const BORROWED_SHOTS = 8;
const NEIGHBOURS = 6;

export function bestShotSimulation(asked: BestShotQuestion): Simulation<BestShot> {
  const question = withChosenOffsets(asked, asked.size);
  const constants = constantsOf(question.profile);
  const { trims } = FIELDS[question.target.kind];
  const tilts = question.tilts?.length ? new Set(question.tilts.map((tilt) => 100 * tilt)) : TILTS;
  const angles = openingAngles(question);
  const grid = [...tilts].flatMap((tilt) =>
    cross(angles, trims, (angle, trim): Setting => [tilt, angle, trim]),
  );
  const { opening, closing } = HEATS[question.target.kind];
  const leaders = opening.at(-1)!.keep;
  const entrants = entrantsFor(constants, question, grid).length;
  return {
    shots: shotsIn(opening, entrants) + shotsIn(closing, leaders * (NEIGHBOURS + 1)) + question.samples,
    rounds: () => search(constants, question, grid),
  };
}

/** In degrees. */
function angleLimits({ angles }: BestShotQuestion): Interval {
  const inDegrees = (angle: number): number => Number((angle / DEGREES.size).toFixed(6));
  return angles ? [inDegrees(angles[0]), inDegrees(angles[1])] : ANGLE_LIMITS;
}

/** The usual grid, or where the angles are held, the ends of their span and as much of the grid as lies between. */
function openingAngles(question: BestShotQuestion): readonly number[] {
  const usual = FIELDS[question.target.kind].angles;
  if (question.angles === undefined) return usual;
  const [low, high] = angleLimits(question);
  return [...new Set([low, ...usual.filter((angle) => angle > low && angle < high), high])];
}

function* search(
  constants: Constants,
  question: BestShotQuestion,
  grid: readonly Setting[],
): Rounds<BestShot> {
  let field = entrantsFor(constants, question, grid);
  const all = [...field];
  if (all.length === 0)
    return { question, tried: 0, winner: null, obstacle: whyNoEntrant(constants, question) };
  const standing = (): BestShot & { winner: Winner } => {
    const { shot, trials } = field[0]!;
    const winner = { shot, inSearch: chanceOf(trials, "made"), confirmed: null };
    return { question, tried: all.length, winner, obstacle: null };
  };

  const { opening, closing } = HEATS[question.target.kind];
  for (const heat of [...opening, ...closing]) {
    if (heat === closing[0]) {
      const near = entrantsFor(constants, question, neighboursOf(field, question));
      field = [...field, ...near];
      all.push(...near);
    }
    yield* topUp(field, () => heat.shots, heat === opening[0] ? null : standing);
    field = rankedAmong(field, all, FIELDS[question.target.kind].alike).slice(0, heat.keep);
  }

  const { winner } = standing();
  const fresh = tallyOf(handExperiment(constants, winner.shot, question));
  yield* topUp([fresh], () => question.samples, standing);
  const confirmed = spreadOf(fresh.trials, question.target);
  if (confirmed.made!.value > 0 || winner.inSearch.value > 0)
    return { ...standing(), winner: { ...winner, confirmed } };
  const obstacle = `None of the ${all.length} shots that were tried was made even once. Play nearer first, or steady the hand.`;
  return { question, tried: all.length, winner: null, obstacle };
}

/**
 * Best first. A few shots say little, but the chance changes smoothly with the setting, so each entrant's share is
 * pulled towards that of the settings near it, whether or not they are still in the race.
 */
function rankedAmong(field: readonly Entrant[], all: readonly Entrant[], alike: Setting): Entrant[] {
  const scores = all.map(({ setting, trials }) => ({ setting, made: madeIn(trials), shots: trials.length }));
  const estimate = ({ setting, trials }: Entrant): number => {
    let [made, shots] = [0, 0];
    for (const other of scores) {
      if (other.setting === setting) continue;
      const apartSquared = sum(
        alike,
        (width, control) => ((other.setting[control]! - setting[control]!) / width) ** 2,
      );
      // One neighbour with many shots is still only one neighbour.
      const weight = Math.exp(-apartSquared / 2) / (1 + other.shots / BORROWED_SHOTS);
      made += weight * other.made;
      shots += weight * other.shots;
    }
    const cap = 1 + shots / BORROWED_SHOTS;
    return (madeIn(trials) + made / cap) / (trials.length + shots / cap);
  };
  // The sort is stable, so where nothing was made, the nearest misses lead.
  return sort(ranked(field), (entrant) => -estimate(entrant));
}

/** All meet the same luck, so that a difference between two is the shots' own. */
function entrantsFor(
  constants: Constants,
  question: BestShotQuestion,
  settings: readonly Setting[],
): Entrant[] {
  const { size, target, spin, hand, seed } = question;
  return settings.flatMap((setting) => {
    const [tilt, angle, trim] = setting;
    const { shot, obstacle } = aimAt(
      constants,
      { ...spin, size, tilt: tilt / 100, angle: angle * DEGREES.size },
      target,
      trimForSpeed(constants, size, trim / 100),
    );
    if (shot === null || obstacle !== null) return [];
    return {
      ...tallyOf({ constants, shot, hand, stream: `${seed}/search`, rough: true, endingOnly: true }),
      setting,
      shot,
    };
  });
}

/** One step either way from each leader, in each control that is free to move. */
function neighboursOf(leaders: readonly Entrant[], question: BestShotQuestion): Setting[] {
  const { kind } = question.target;
  const [low, high] = angleLimits(question);
  const seen = new Set(leaders.map(({ setting }) => setting.join()));
  return cross(leaders, range(NEIGHBOURS)).flatMap(([{ setting }, move]) => {
    const control = Math.floor(move / 2);
    const moved: [number, number, number] = [...setting];
    moved[control]! += (move % 2 === 0 ? 1 : -1) * FIELDS[kind].steps[control]!;
    const [tilt, angle] = moved;
    const isHeld = control === 0 && Boolean(question.tilts?.length);
    const isOpen = tilt >= 0 && tilt <= 100 && angle >= low && angle <= high;
    if (isHeld || !isOpen || seen.has(moved.join())) return [];
    seen.add(moved.join());
    return [moved];
  });
}

/** For a target that no shot of the opening field comes down on. */
function whyNoEntrant(constants: Constants, question: BestShotQuestion): string {
  const { size, target } = question;
  const steepest = openingAngles(question).at(-1)!;
  return (
    whyNoRoom(constants, size, target) ??
    `No force at any angle up to ${steepest}° brings the wink down on the ${target.kind === "pot" ? "pot" : "other wink"} ` +
      "from here. Play to a better place first."
  );
}
