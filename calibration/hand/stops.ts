/**
 * What stopping places say of the hand: their scatter, and never their mean, since where a player's shots centre is
 * their own habit. A few winks roll far away, so scatter is measured robustly.
 */
import { groups, mean, median, quantileSorted, range, sum } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { DEFAULT_HAND, type Hand } from "../../engine/hand.ts";
import { InputError } from "../../engine/input-error.ts";
import { fly } from "../../engine/laws/flight.ts";
import { launchOf } from "../../engine/laws/launch.ts";
import type { Point } from "../../engine/shadow.ts";
import { DEGREE } from "../../engine/units.ts";
import { winkOf } from "../../engine/wink.ts";
import type { Shot } from "../envelope/shot.ts";
import { playBatch } from "../envelope/trial.ts";
import { dot } from "../inference/vectors.ts";
import { approachShot, type Approach } from "../kinds/stop.ts";
import { attemptOf } from "../kinds/tally.ts";
import type { Row } from "../sheet/row.ts";
import { quote } from "../text/problems.ts";
import { evenLevels, PRIOR_SD } from "./belief.ts";
import { keyOf, remembered, settingOf } from "./settings.ts";
import { AIM, ANGLE, FORCE, PRIOR_HAND, scatterAt, type LogHand, type Term } from "./term.ts";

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

function givenShares(rows: readonly Row[], quantity: StopQuantity): number[] {
  return rows.flatMap(({ measured }) =>
    measured[quantity] ? measured[quantity].value / measured.distance!.value : [],
  );
}

/** Distances from the line have an sd of about 0.8 of their median. Shots that all pull to one side have far less. */
const UNSIGNED = { fewest: 6, sdPerMedian: 0.45 };

/** Whether `sideways` seems to be the distance from the line, without its side. Taken as it stands, that would flatter the aim by 40%. */
export function lacksSides(rows: readonly Row[]): boolean {
  const shares = givenShares(rows, "sideways");
  const isOneSided = shares.length >= UNSIGNED.fewest && shares.every((share) => share >= 0);
  return isOneSided && robustSd(shares) > UNSIGNED.sdPerMedian * median(shares)!;
}

/** Where the sides are lacking, the stops are put left and right by turns. */
export function sharesOf(rows: readonly Row[], quantity: StopQuantity): number[] {
  const shares = givenShares(rows, quantity);
  return quantity === "sideways" && lacksSides(rows)
    ? shares.map((share, at) => (at % 2 === 0 ? share : -share))
    : shares;
}

/** Why stops scatter. Both parts are shares of how far the shots travel. */
export interface Stopping {
  /** The sd that the hand's slips give. */
  spreadBy(hand: LogHand): number;
  /** Equally likely values of the sd that the bounces add. */
  readonly lucks: readonly number[];
}

const SHOTS = 80;
/** In ln(force) and in radians. The second is wide, so that no one attitude at landing decides the slope. */
const STEP = { force: 0.05, angle: 6 * DEGREE };
/**
 * What the bounces add depends on the attitude at landing and on reconstructed constants. Over plausible mats it runs
 * from nothing to an eighth of the distance, in one style. So it is taken as anything up to this share, or up to twice
 * the engine's own figure if that is more.
 */
const LUCK = { rest: { styled: 0.12, unstyled: 0.14 }, sideways: { styled: 0.026, unstyled: 0.03 } };
const LUCK_LEVELS = evenLevels(24);

export function stoppingAt(constants: Constants, { setting, rows }: Spot): Record<StopQuantity, Stopping> {
  return remembered(constants, ["stop", keyOf(setting)], () => {
    const shot = approachShot(constants, setting);
    if (shot === null) {
      const { file, line, id } = rows[0]!;
      throw new InputError(
        `${file}, line ${line}: no force takes stop ${quote(id)} to its spot. Check its distance and elevation.`,
      );
    }
    const stopsOf = (played: Shot, hand: Hand): Point[] =>
      playBatch({ constants, shot: played, hand, stream: "stops", from: 0, to: SHOTS }).map(
        ({ rest }) => rest,
      );
    const slopeOf = (step: number, lengthAt: (by: number) => number): number =>
      Math.log(lengthAt(step) / lengthAt(-step)) / (2 * step);
    // Flight and slide both go as the speed squared, so the whole shot lengthens with force as its flight does.
    const wink = winkOf(constants, shot.size);
    const perForce = slopeOf(
      STEP.force,
      (by) =>
        fly(constants, wink, launchOf(constants, wink, { ...shot, force: shot.force * Math.exp(by) }))!.range,
    );
    const perAngle = slopeOf(Math.min(STEP.angle, shot.angle / 2), (by) =>
      median(stopsOf({ ...shot, angle: shot.angle + by }, DEFAULT_HAND), ({ x, y }) => Math.hypot(x, y))!,
    );
    const faultless = stopsOf(shot, { ...DEFAULT_HAND, force: 0, angle: 0, aim: 0 });
    const style = setting.tilt !== undefined && setting.elevation !== undefined ? "styled" : "unstyled";
    const lucksOf = (quantity: StopQuantity, axis: "x" | "y"): number[] => {
      const simulated = robustSd(faultless.map((stop) => stop[axis] / setting.distance));
      return LUCK_LEVELS.map((each) => each * Math.max(LUCK[quantity][style], 2 * simulated));
    };
    return {
      rest: {
        spreadBy: (hand) => Math.hypot(perForce * scatterAt(FORCE, hand), perAngle * scatterAt(ANGLE, hand)),
        lucks: lucksOf("rest", "x"),
      },
      sideways: { spreadBy: (hand) => scatterAt(AIM, hand), lucks: lucksOf("sideways", "y") },
    };
  });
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

/** The variance of ln(robustSd) for normal values, fitted to simulations. Its mean falls short by a quarter of that. */
function logVarianceOf(count: number): number {
  return (0.54 + 0.65 / (count - 1)) / (count - 1);
}

/** A slip also changes the attitude at landing, so slips and bounces do not quite add in quadrature. This is the error in ln(scatter). */
const ROUGHNESS = 0.1;
/** Stops that scatter less than the bounces might give only an upper limit, which is still worth this much. */
const LEAST_PRECISION = 0.5;
const LOG_STEPS = range(-5, 5, 0.02);

/**
 * The bounces can only add to the scatter, so the likelihood of the hand's part has a long tail downwards. Each term is
 * the normal likelihood that would leave the same mean and variance under the prior.
 */
export function stopTerms(constants: Constants, spot: Spot): Term[] {
  return STOP_QUANTITIES.flatMap((quantity): Term | [] => {
    const rows = spot.rows.filter(({ measured }) => measured[quantity]);
    if (rows.length < 2) return [];
    const stopping = stoppingAt(constants, spot)[quantity];
    const tape =
      median(rows, ({ measured }) => measured[quantity]!.sd / measured.distance!.value)! / spot.travel;
    const seen = Math.max(robustSd(sharesOf(rows, quantity)) / spot.travel, tape);
    const variance = logVarianceOf(rows.length);
    const usual = stopping.spreadBy(PRIOR_HAND);
    const weights = LOG_STEPS.map((step) => {
      const likelihood = mean(stopping.lucks, (luck) => {
        const miss = Math.log(seen / Math.hypot(usual * Math.exp(step), luck, tape)) + variance / 4;
        return Math.exp(-(miss ** 2) / 2 / (variance + ROUGHNESS ** 2));
      })!;
      return likelihood * Math.exp(-((step / PRIOR_SD) ** 2) / 2) + Number.MIN_VALUE;
    });
    const centre = dot(weights, LOG_STEPS) / sum(weights);
    const spread = sum(LOG_STEPS, (step, at) => weights[at]! * (step - centre) ** 2) / sum(weights);
    const precision = Math.max(1 / spread - 1 / PRIOR_SD ** 2, LEAST_PRECISION);
    const best = centre * (1 + 1 / PRIOR_SD ** 2 / precision);
    return {
      source: "stop",
      rows,
      measures: [quantity === "rest" ? FORCE : AIM],
      residual: (hand) => (Math.log(stopping.spreadBy(hand) / usual) - best) * Math.sqrt(precision),
    };
  });
}
