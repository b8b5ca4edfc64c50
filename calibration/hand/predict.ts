/** What a profile's hand will do next, allowing for how unsure that hand is. */
import { bisect, cumsum, deviation, mean, median, range, sum } from "d3";
import { HAND_NAMES, type Constants } from "../../engine/constants.ts";
import { launchSpeed } from "../../engine/laws/felt.ts";
import { winkOf } from "../../engine/wink.ts";
import type { AimedShot } from "../envelope/shot.ts";
import { normalQuantile, normalTail, Z_95 } from "../inference/distributions.ts";
import type { Interval } from "../inference/problem.ts";
import { clamp } from "../inference/vectors.ts";
import type { Attempt } from "../kinds/tally.ts";
import { constantsFor } from "../profile/offsets.ts";
import { constantsOf, type Profile } from "../profile/profile.ts";
import type { Quantity, Row } from "../sheet/row.ts";
import { beliefOf, evenLevels, handsAlong, type Belief } from "./belief.ts";
import { centreOf, seriesOf } from "./series.ts";
import { scatterAt, FORCE } from "./term.ts";
import { sharesOf, spotsOf, STOP_QUANTITIES, stoppingAt } from "./stops.ts";
import { binomial, chanceOfAttempt, chanceOfShot, type ChanceSurface } from "./tallies.ts";

export type { Attempt };

export interface PredictedChance {
  readonly chance: number;
  /** Of the chance itself. A count of tries is less sure still. */
  readonly interval95: Interval;
}

export interface PredictedCount extends PredictedChance {
  readonly expected: number;
  /** The fewest counts that together have a chance of at least 95%. */
  readonly counts95: Interval;
  /** The chance of each count, from 0. */
  readonly distribution: readonly number[];
}

/** The first call for a style and a distance simulates some 1,200 shots, so a page calls these in a worker. */
export function predictChance(profile: Profile, attempt: Attempt): PredictedChance {
  return chanceUnder(beliefOf(profile), chanceFor(profile, attempt));
}

export function predictShotChance(profile: Profile, shot: AimedShot): PredictedChance {
  return chanceUnder(beliefOf(profile), chanceOfShot(constantsFor(profile, { wink: shot.size }), shot));
}

export function chanceFor(profile: Profile, attempt: Attempt): ChanceSurface {
  return chanceOfAttempt(constantsFor(profile, { wink: attempt.wink ?? "large" }), attempt);
}

export function chanceUnder(belief: Belief, surface: ChanceSurface): PredictedChance {
  const at = chancesAround(belief, surface);
  return { chance: surface.at(belief.hand), interval95: [at(-Z_95), at(Z_95)] };
}

/**
 * The chance at so many sds from the best. The surface's own error is added in arcsin √p, where a count's error does
 * not depend on the chance.
 */
function chancesAround(belief: Belief, surface: ChanceSurface): (sds: number) => number {
  const angleOf = (hand: readonly number[]): number => Math.asin(Math.sqrt(surface.at(hand)));
  const [best, handAt] = [angleOf(belief.hand), handsAlong(belief, angleOf)];
  return (sds) => {
    const shift = Math.hypot(angleOf(handAt(sds)) - best, sds / 2 / Math.sqrt(surface.worth));
    return Math.sin(clamp(best + Math.sign(sds) * shift, 1e-3, Math.PI / 2 - 1e-3)) ** 2;
  };
}

const SPREAD_OF_HANDS = evenLevels(48).map((level) => normalQuantile(level));

export function predictCount(profile: Profile, attempt: Attempt, attempts: number): PredictedCount {
  const [belief, surface] = [beliefOf(profile), chanceFor(profile, attempt)];
  const each = SPREAD_OF_HANDS.map(chancesAround(belief, surface)).map((chance) =>
    binomial(attempts, chance),
  );
  const distribution = range(attempts + 1).map((count) => mean(each, (chances) => chances[count])!);
  const predicted = chanceUnder(belief, surface);
  return {
    ...predicted,
    expected: attempts * predicted.chance,
    counts95: shortest95(distribution),
    distribution,
  };
}

/** Of the shortest runs of counts that hold 95%, the one that holds most. */
function shortest95(distribution: readonly number[]): Interval {
  const below = [0, ...cumsum(distribution)];
  const runs = distribution.flatMap((_, low) => {
    const end = bisect(below, below[low]! + 0.95);
    return end < below.length ? { low, high: end - 1, held: below[end]! - below[low]! } : [];
  });
  const [best] = runs.sort((a, b) => a.high - a.low - (b.high - b.low) || b.held - a.held);
  return [best!.low, best!.high];
}

/**
 * Where one stop, or one shot of a series, should lie among its fellows. The hand predicts their scatter and not
 * their centre, so that is taken from the others.
 */
export interface PredictedSpread {
  readonly row: Row;
  readonly quantity: Quantity;
  readonly measured: number;
  readonly predicted: number;
  readonly interval95: Interval;
  /** The chance of a value below the one measured. */
  readonly rank: number;
  /** The sd of ln(the predicted scatter) that is owed to the profile's errors, and so is shared by all such rows. */
  readonly spreadSd: number;
  /** How many rows share its centre, itself included. */
  readonly fellows: number;
}

/** For the stops among `rows`, and the speed and elevation of the shots in a series. */
export function predictSpreads(profile: Profile, rows: readonly Row[]): PredictedSpread[] {
  const [constants, belief] = [constantsOf(profile), beliefOf(profile)];
  return [...predictStops(constants, belief, rows), ...predictSeries(constants, belief, rows)];
}

/** For an error that is normal with each of these sds equally often: the half width that holds 95%, and the chance of less than a value. */
function mixtureOf(sds: readonly number[]): { halfWidth: number; below(error: number): number } {
  const below = (error: number): number => mean(sds, (sd) => normalTail(-error / sd))!;
  let [near, far] = [0, Z_95 * Math.max(...sds)];
  while (far - near > 1e-3 * far) {
    const step = (near + far) / 2;
    if (below(step) < 0.975) near = step;
    else far = step;
  }
  return { halfWidth: far, below };
}

/** The variance of a median, over that of a mean. */
const MEDIAN_VARIANCE = Math.PI / 2;
/** Pairs each hand with a luck, in an order that has nothing to do with their sizes. */
const LUCK_STRIDE = 7;

function predictStops(constants: Constants, belief: Belief, rows: readonly Row[]): PredictedSpread[] {
  return spotsOf(rows).flatMap((spot) =>
    STOP_QUANTITIES.flatMap((quantity) => {
      const stops = spot.rows.filter(({ measured }) => measured[quantity]);
      if (stops.length === 0) return [];
      const stopping = stoppingAt(constants, spot)[quantity];
      const { lucks } = stopping;
      const tape = median(stops, ({ measured }) => measured[quantity]!.sd / measured.distance!.value)!;
      const others = stops.length - 1;
      const sds = SPREAD_OF_HANDS.map(handsAlong(belief, (hand) => stopping.spreadBy(hand))).map(
        (hand, at) => {
          const spread = Math.hypot(stopping.spreadBy(hand), lucks[(LUCK_STRIDE * at) % lucks.length]!);
          return Math.hypot(spot.travel * spread, tape) * Math.sqrt(1 + (others && MEDIAN_VARIANCE / others));
        },
      );
      const [mixture, spreadSd] = [mixtureOf(sds), deviation(sds, Math.log)!];
      const shares = sharesOf(stops, quantity);
      const sorted = shares.toSorted((a, b) => a - b);
      return stops.map((row, at): PredictedSpread => {
        const distance = row.measured.distance!.value;
        const centre = others === 0 ? Number(quantity === "rest") : medianWithout(sorted, shares[at]!);
        return {
          row,
          quantity,
          measured: row.measured[quantity]!.value,
          predicted: centre * distance,
          interval95: [(centre - mixture.halfWidth) * distance, (centre + mixture.halfWidth) * distance],
          rank: mixture.below(shares[at]! - centre),
          spreadSd,
          fellows: stops.length,
        };
      });
    }),
  );
}

function medianWithout(sorted: readonly number[], value: number): number {
  const gone = bisect(sorted, value) - 1;
  const middle = (sorted.length - 2) / 2;
  return (
    sum([Math.floor(middle), Math.ceil(middle)], (place) => sorted[place < gone ? place : place + 1]) / 2
  );
}

function predictSeries(constants: Constants, belief: Belief, rows: readonly Row[]): PredictedSpread[] {
  return seriesOf(constants, rows).flatMap((all, part) => {
    const spreadSd = Math.sqrt(belief.covariance[part]![part]!);
    const scatters = SPREAD_OF_HANDS.map((sds) => scatterAt(part, belief.hand) * Math.exp(sds * spreadSd));
    const scatter = constants[HAND_NAMES[part]!];
    return all.flatMap((series) => {
      const whole = centreOf(series, scatter);
      return series.map(({ row, value, sd }) => {
        const own = 1 / (scatter ** 2 + sd ** 2);
        const centre = (whole.centre * whole.weight - value * own) / (whole.weight - own);
        const sds = scatters.map(
          (each) => Math.hypot(each, sd) * Math.sqrt(whole.weight / (whole.weight - own)),
        );
        const mixture = mixtureOf(sds);
        const shown = (stroke: number): number =>
          part === FORCE ? launchSpeed(constants, winkOf(constants, row.wink), Math.exp(stroke)) : stroke;
        return {
          row,
          quantity: part === FORCE ? "speed" : "elevation",
          measured: shown(value),
          predicted: shown(centre),
          interval95: [shown(centre - mixture.halfWidth), shown(centre + mixture.halfWidth)],
          rank: mixture.below(value - centre),
          spreadSd,
          fellows: series.length,
        } as const;
      });
    });
  });
}

/** Simulation cannot tell rarer outcomes apart. */
const RAREST = 1e-4;

/** How many sds from the middle a normal error would be, to have this share of the predicted outcomes below it. */
export function scoreOfRank(rank: number): number {
  return normalQuantile(clamp(rank, RAREST, 1 - RAREST));
}
