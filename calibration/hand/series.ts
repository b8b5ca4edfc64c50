/** Shots that were meant to be the same. Their launches differ by the hand's scatter, and by the errors of measuring them. */
import { groups, least, median, range, sum } from "d3";
import type { Constants } from "../../engine/constants.ts";
import { forceFor } from "../../engine/laws/felt.ts";
import { DEGREE } from "../../engine/units.ts";
import { engineOf, type Engine } from "../kinds/kind.ts";
import { KIND_QUANTITIES, kindOf, type Row } from "../sheet/row.ts";
import { shotAlone } from "../shot-alone.ts";
import { ANGLE, FORCE, scatterAt, type Term } from "./term.ts";

/** One part of one shot's stroke: ln(force), or the elevation. */
export interface StrokeReading {
  readonly row: Row;
  readonly value: number;
  readonly sd: number;
}

/** For the force and then the angle, the readings of each series that has at least two. */
export type SeriesReadings = readonly (readonly (readonly StrokeReading[])[])[];

/** A reading less sure than this is no reading: the row does not fix that part of its stroke. */
const VAGUEST = [0.5, 10 * DEGREE];

export function seriesOf(constants: Constants, rows: readonly Row[]): SeriesReadings {
  const engine = engineOf(constants);
  const shots = rows.filter(({ kind, series }) => kind === "shot" && series !== undefined);
  // One name over two styles or two winks is two series, since no one means those to be the same shot.
  const strokes = groups(shots, ({ file, series, wink, tilt }) =>
    JSON.stringify([file, series, wink, tilt]),
  ).map(([, alike]) => alike.map((row) => strokeOf(engine, row)));
  return [FORCE, ANGLE].map((part) =>
    strokes
      .map((series) => series.flatMap((stroke) => stroke[part] ?? []).filter(({ sd }) => sd < VAGUEST[part]!))
      .filter((readings) => readings.length >= 2),
  );
}

/** The share of a speed over which the slope of its force is taken. */
const STEP = 1e-6;

/** From the row's own readings alone. The fit's launches will not do, since it draws each towards the rest. */
function strokeOf(engine: Engine, row: Row): (StrokeReading | null)[] {
  const readings = KIND_QUANTITIES.shot.flatMap((quantity) => {
    const reading = row.measured[quantity];
    return reading ? { quantity, measured: reading.value, sd: reading.sd } : [];
  });
  const estimateOf = shotAlone(engine, row, readings, kindOf("shot").start(engine, row));
  const [speed, elevation] = [estimateOf("speed"), estimateOf("elevation")];
  const logForce = (at: number): number => Math.log(forceFor(engine.constants, engine.winks[row.wink], at));
  const slopeAt = (at: number): number => (logForce(at * (1 + STEP)) - logForce(at)) / (at * STEP);
  return [
    speed && { row, value: logForce(speed.value), sd: slopeAt(speed.value) * speed.sd },
    elevation && { row, value: elevation.value, sd: elevation.sd },
  ];
}

/** The inverse-variance mean of a series under this scatter, and the sum of its weights. */
export function centreOf(
  series: readonly StrokeReading[],
  scatter: number,
): { centre: number; weight: number } {
  const weight = sum(series, ({ sd }) => 1 / (scatter ** 2 + sd ** 2));
  return { weight, centre: sum(series, ({ value, sd }) => value / (scatter ** 2 + sd ** 2)) / weight };
}

/** −2 ln of the restricted likelihood, in which each series' own mean is integrated out. */
function devianceOf(all: SeriesReadings[number], scatter: number): number {
  return sum(all, (series) => {
    const { centre, weight } = centreOf(series, scatter);
    const ofShots = sum(series, ({ value, sd }) => {
      const variance = scatter ** 2 + sd ** 2;
      return Math.log(variance) + (value - centre) ** 2 / variance;
    });
    return ofShots + Math.log(weight);
  });
}

export function seriesTerms(readings: SeriesReadings): Term[] {
  return readings.flatMap((all, part): Term | [] => {
    if (all.length === 0) return [];
    const devianceAt = (logScatter: number): number =>
      devianceOf(all, scatterAt(part, [logScatter, logScatter]));
    let best = 0;
    for (let step = 1; step > 1e-6; step /= 4)
      best = least(
        range(-6, 7).map((count) => best + count * step),
        devianceAt,
      )!;
    const lowest = devianceAt(best);
    return {
      source: "series",
      rows: all.flat().map(({ row }) => row),
      measures: [part],
      residual: (hand) =>
        Math.sign(hand[part]! - best) * Math.sqrt(Math.max(0, devianceAt(hand[part]!) - lowest)),
    };
  });
}

/** So many robust sds from its series, a shot was hardly meant to be the same. The median deviation needs several shots. */
const STRAY = { sds: 7, fewestShots: 8, sdsPerDeviation: 1.4826 };

export function straysIn(readings: SeriesReadings): Row[] {
  const strays = readings.flat().flatMap((series) => {
    if (series.length < STRAY.fewestShots) return [];
    const centre = median(series, ({ value }) => value)!;
    const spread = STRAY.sdsPerDeviation * median(series, ({ value }) => Math.abs(value - centre))!;
    return series.filter(({ value, sd }) => Math.abs(value - centre) > STRAY.sds * Math.max(spread, sd));
  });
  return [...new Set(strays.map(({ row }) => row))];
}
