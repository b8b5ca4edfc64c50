/** Shots that were meant to be the same. Their launches differ by the hand's scatter, and by the errors of measuring them. */
import { groups, least, median, range, sum } from "d3";
import { inverse, Matrix } from "ml-matrix";
import { type Constants } from "../../engine/constants.ts";
import { forceFor } from "../../engine/laws/felt.ts";
import { DEGREE } from "../../engine/units.ts";
import { rowSolverFor } from "../inference/row-solver.ts";
import { dot, sandwich } from "../inference/vectors.ts";
import { engineOf, type Engine } from "../kinds/kind.ts";
import { launchAt, SHOT } from "../kinds/shot.ts";
import { KIND_QUANTITIES, kindOf, type Row } from "../sheet/row.ts";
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

const STEP = 1e-6;
/** Gives an unknown that the readings cannot see an sd of a hundred times its usual size. */
const ANCHOR = 1e-4;

/** From the row's own readings alone. The fit's launches will not do, since it draws each towards the rest. */
function strokeOf(engine: Engine, row: Row): StrokeReading[] {
  const kind = kindOf("shot");
  const quantities = KIND_QUANTITIES.shot.filter((quantity) => row.measured[quantity]);
  const problem = {
    unknowns: SHOT.unknowns,
    count: quantities.length,
    residuals(unknowns: Float64Array, into: Float64Array): boolean {
      if (!kind.predict(engine, row, quantities, unknowns, into)) return false;
      quantities.forEach(
        (name, at) => (into[at] = (row.measured[name]!.value - into[at]!) / row.measured[name]!.sd),
      );
      return true;
    },
  };
  const solver = rowSolverFor(problem);
  if (!solver.solve(problem, kind.start(engine, row))) return [];
  const information = solver.slopes.map((first) => solver.slopes.map((second) => dot(first, second)));
  const anchors = Matrix.diag(SHOT.unknowns.map(({ size }) => ANCHOR / size ** 2));
  const covariance = inverse(anchors.add(information)).to2DArray();
  const wink = engine.winks[row.wink];
  const strokeAt = (unknowns: readonly number[]): number[] => {
    const { speed, elevation } = launchAt(engine.constants, wink, row, unknowns);
    return [Math.log(forceFor(engine.constants, wink, speed)), elevation];
  };
  const best = [...solver.values];
  const moved = best.map((value, at) => strokeAt(best.with(at, value + STEP)));
  const stroke = strokeAt(best).map((value, part) => {
    const slopes = moved.map((other) => (other[part]! - value) / STEP);
    return { row, value, sd: Math.sqrt(sandwich(slopes, covariance)) };
  });
  // Times and heights hold no forward speed, and then the launch is only a placeholder.
  return information[0]![0]! > 0 ? stroke : [];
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
