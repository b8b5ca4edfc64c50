/**
 * What stopping places say of the hand: their scatter, and never their mean, since where a player's shots centre is
 * their own habit. A few winks roll far away, so scatter is measured robustly, in the rows and the simulation alike.
 */
import { deviation, groups, mean, median, quantileSorted, range, sum } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { handOf } from "../../engine/hand.ts";
import { InputError } from "../../engine/input-error.ts";
import { seededRandom } from "../../engine/random.ts";
import { quote } from "../text/problems.ts";
import { playBatch } from "../envelope/trial.ts";
import { normalQuantile } from "../inference/distributions.ts";
import { approachShot, type Approach } from "../kinds/stop.ts";
import { attemptOf } from "../kinds/tally.ts";
import type { Row } from "../sheet/row.ts";
import { playSlips, PRIOR_HAND, remembered, type LogHand } from "./slips.ts";
import { AIM, FORCE, keyOf, settingOf, type Term } from "./term.ts";

export const STOP_QUANTITIES = ["rest", "sideways"] as const;
export type StopQuantity = (typeof STOP_QUANTITIES)[number];

/** The stops at one spot, in one style. Lengths here are shares of the distance to the spot. */
export interface Spot {
  readonly rows: readonly Row[];
  readonly setting: Approach;
  /** How far the shots really went, at the median. */
  readonly travel: number;
}

/** Beyond these shares of the distance, `rest` cannot have been measured from the start. */
const TRAVEL = [0.4, 2.5] as const;

export function spotsOf(rows: readonly Row[]): Spot[] {
  const stops = rows.filter(({ kind }) => kind === "stop");
  return groups(stops, (row) => keyOf(settingOf(attemptOf(row)))).map(([, alike]) => {
    const rests = sharesOf(alike, "rest");
    const seen = rests.length < 3 ? 1 : median(rests)!;
    const travel = seen > TRAVEL[0] && seen < TRAVEL[1] ? seen : 1;
    const { distance, wink, tilt, elevation } = attemptOf(alike[0]!);
    return {
      rows: alike,
      travel,
      setting: settingOf({ distance: distance * travel, wink, tilt, elevation }),
    };
  });
}

export function sharesOf(rows: readonly Row[], quantity: StopQuantity): number[] {
  return rows.flatMap(({ measured }) =>
    measured[quantity] ? measured[quantity].value / measured.distance!.value : [],
  );
}

/** Where the engine's shots stop, as shares of their median travel. */
export interface Stopping {
  /** At each of `levels`, for a player who plays like each of `hands` equally often. */
  quantiles(hands: readonly LogHand[], levels: readonly number[]): number[];
  /** The scatter that the bounces would give to a faultless hand. */
  readonly luck: number;
}

const SHOTS = { slips: 1500, faultless: 100 };
const MIXTURE = [0.2, 0.4, 0.8, 1.4, 2.5, 4.5];

export function stoppingAt(constants: Constants, { setting, rows }: Spot): Record<StopQuantity, Stopping> {
  return remembered(constants, ["stop", keyOf(setting)], () => {
    const shot = approachShot(constants, setting);
    if (shot === null) {
      const { file, line, id } = rows[0]!;
      throw new InputError(
        `${file}, line ${line}: no force takes stop ${quote(id)} to its spot. Check its distance and elevation.`,
      );
    }
    const slips = playSlips(constants, shot, MIXTURE, SHOTS.slips);
    const hand = { ...handOf(constants), force: 0, angle: 0, aim: 0 };
    const faultless = playBatch({ constants, shot, hand, stream: "luck", from: 0, to: SHOTS.faultless });
    const travel = median(slips.trials, ({ rest }) => rest.x)!;
    const along = (axis: "x" | "y"): Stopping => {
      const shares = slips.trials.map(({ rest }) => rest[axis] / travel);
      const order = range(shares.length).sort((a, b) => shares[a]! - shares[b]!);
      const sorted = order.map((at) => shares[at]!);
      return {
        luck: robustSd(faultless.map(({ rest }) => rest[axis] / travel)),
        quantiles(hands, levels) {
          const mixed = new Float64Array(order.length);
          for (const weights of hands.map((each) => slips.weights(each))) {
            const total = sum(weights);
            order.forEach((at, place) => (mixed[place]! += weights[at]! / total / hands.length));
          }
          return weightedQuantiles(sorted, mixed, levels);
        },
      };
    };
    return { rest: along("x"), sideways: along("y") };
  });
}

/** Each value stands at the middle of its weight, and those between are interpolated. `levels` ascend. */
function weightedQuantiles(
  sorted: readonly number[],
  weights: Float64Array,
  levels: readonly number[],
): number[] {
  let [at, below] = [0, weights[0]! / 2];
  const step = (): number => (weights[at]! + weights[at + 1]!) / 2;
  return levels.map((level) => {
    while (at < sorted.length - 2 && below + step() < level) [below, at] = [below + step(), at + 1];
    const part = Math.min(1, Math.max(0, (level - below) / step()) || 0);
    return sorted[at]! + part * (sorted[at + 1]! - sorted[at]!);
  });
}

/** The middles of `count` equal shares of a distribution. */
export function evenLevels(count: number): number[] {
  return range(count).map((index) => (index + 0.5) / count);
}

/** The mean of t²/(1 + t²) for a standard normal t. */
const NORMAL_SHARE = 0.3443;
const MOST_COMPARED = 100;

/**
 * An M-estimate of scale from the differences between pairs, so that it needs no centre. It is the sd of normal values,
 * and no one wink, however far it rolls, can move it much.
 */
export function robustSd(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const compared =
    sorted.length > MOST_COMPARED
      ? evenLevels(MOST_COMPARED).map((level) => quantileSorted(sorted, level)!)
      : sorted;
  const squares = compared.flatMap((value, at) =>
    compared.slice(0, at).map((other) => (value - other) ** 2 / 2),
  );
  let variance = mean(squares) ?? 0;
  for (
    let round = 0, change = Infinity;
    round < 200 && variance > 0 && Math.abs(change - 1) > 1e-7;
    round++
  ) {
    let share = 0;
    for (const square of squares) share += square / (square + variance);
    change = share / squares.length / NORMAL_SHARE;
    variance *= change ** 2;
  }
  return Math.sqrt(variance);
}

const LEVELS = evenLevels(40);
/** Distinct quantiles are never as close as two shots can be, which makes their scatter this much too large. */
const SPACING = robustSd(LEVELS.map((level) => normalQuantile(level)));
const RESAMPLES = { count: 150, largest: 25 };
/** The engine's error at a spot is that of this many real stops. */
const WORTH_IN_STOPS = 400;
/**
 * Bounces rest on reconstructed constants and on the attitude at landing, so the variance that they add is unsure by
 * half of itself, and by the square of these shares of the distance besides. All are guesses.
 */
const UNKNOWN_LUCK = {
  rest: { styled: 0.025, unstyled: 0.06 },
  sideways: { styled: 0.005, unstyled: 0.008 },
};

/** `spots` is how many spots the sheet has. They share the error in the bounces, which must not average away. */
export function stopTerms(constants: Constants, spot: Spot, spots: number): Term[] {
  return STOP_QUANTITIES.flatMap((quantity): Term | [] => {
    const rows = spot.rows.filter(({ measured }) => measured[quantity]);
    if (rows.length < 2) return [];
    const stopping = stoppingAt(constants, spot)[quantity];
    const tape =
      median(rows, ({ measured }) => measured[quantity]!.sd / measured.distance!.value)! / spot.travel;
    const seen = Math.max(robustSd(sharesOf(rows, quantity)) / spot.travel, tape / 2);
    const { bias, sd } = samplingOf(stopping.quantiles([PRIOR_HAND], evenLevels(200)), rows.length);
    const isStyled = spot.setting.tilt !== undefined && spot.setting.elevation !== undefined;
    const unsure = stopping.luck ** 2 / 2 + UNKNOWN_LUCK[quantity][isStyled ? "styled" : "unstyled"] ** 2;
    const ofLuck = Math.log1p(unsure / seen ** 2) / 2;
    const error = Math.sqrt(sd ** 2 * (1 + rows.length / WORTH_IN_STOPS) + spots * ofLuck ** 2);
    return {
      source: "stop",
      rows,
      measures: [quantity === "rest" ? FORCE : AIM],
      residual(hand) {
        const expected = Math.hypot(robustSd(stopping.quantiles([hand], LEVELS)) / SPACING, tape);
        return (Math.log(expected / seen) + bias) / error;
      },
    };
  });
}

/** The bias and the sd of ln(robustSd) in samples of this size, by drawing them. */
function samplingOf(population: readonly number[], size: number): { bias: number; sd: number } {
  const random = seededRandom("resample");
  const drawn = Math.min(size, RESAMPLES.largest);
  const truth = robustSd(population);
  const errors = range(RESAMPLES.count).map(() => {
    const sample = range(drawn).map(() => quantileSorted(population as number[], random.uniform())!);
    return Math.log(robustSd(sample) / truth);
  });
  return {
    bias: (mean(errors)! * drawn) / size,
    sd: deviation(errors)! * Math.sqrt((drawn - 1) / (size - 1)),
  };
}
