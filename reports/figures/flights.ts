import * as Plot from "@observablehq/plot";
import { greatest, group, least, max, min } from "d3";
import { capitalised, countOf } from "../../engine/words.ts";
import type { FitResult, FittedRow } from "../../calibration/fit/result.ts";
import { isAtPot } from "../../calibration/attitude.ts";
import type { Constants } from "../../engine/constants.ts";
import { flightAtTime, fly, type Flight, type FlightState, type Launch } from "../../engine/laws/flight.ts";
import { touchdownOf } from "../../engine/touchdown.ts";
import { winkOf, type Wink } from "../../engine/wink.ts";
import { composeFigure, type Panel } from "../drawing/compose.ts";
import type { LegendItem } from "../drawing/legend.ts";
import { GUIDE, inDegrees, inMillimetres } from "../drawing/marks.ts";
import {
  observationLegend,
  observationMarks,
  type Observation,
  type Series,
} from "../drawing/observations.ts";
import {
  equalScales,
  extentOf,
  flashesOf,
  flashInterval,
  matMark,
  pathOf,
  potMark,
  snugHeight,
  winkMarks,
  type Extent,
} from "../drawing/side-view.ts";
import { shorten } from "../drawing/svg.ts";
import type { Cell, Figure } from "../figure.ts";
import { COLOURS, DASHES } from "../theme.ts";
import { seriesAt, TILT_SERIES } from "./shot-points.ts";

type FlightData = Pick<FitResult, "engine" | "rows">;

interface Shot extends Pick<FittedRow, "row" | "outlier"> {
  readonly wink: Wink;
  readonly launch: Launch;
  readonly flight: Flight;
  /** At first touch, or for a shot at the pot, as its centre comes down to the rim. */
  readonly last: FlightState;
  /** Why it is among the few that are shown: "longest pot". */
  readonly reason?: string;
}

const SHOTS_A_PAGE = 12;
const TELLING_SHOTS = 6;
const TELLING_OUTLIERS = 2;
const FLASHES = 14;
/** Panels share one scale unless that would shrink a flight by more than this. */
const MOST_SHRINKING = 3;
const MEASURED: Series = {
  label: "The row’s apex and landing",
  colour: COLOURS.ink,
  shape: "diamond",
  dash: DASHES.solid,
};

export function flightPageCount({ rows }: FlightData): number {
  return Math.max(1, Math.ceil(rows.filter(({ launch }) => launch !== null).length / SHOTS_A_PAGE));
}

/** One page of shots, counted from 0; without a page, a few telling ones. */
export function flightsFigure({ engine, rows }: FlightData, page?: number): Figure {
  const all = rows.filter(({ launch }) => launch !== null);
  const flown = (some: readonly FittedRow[]): Shot[] => some.flatMap((row) => shotOf(engine, row) ?? []);
  const shots =
    page === undefined
      ? tellingOf(flown(all))
      : flown(all.slice(page * SHOTS_A_PAGE, (page + 1) * SHOTS_A_PAGE));
  const interval = flashInterval(max(shots, ({ flight }) => flight.flightTime) ?? 0, FLASHES);
  const shared = sharedExtent(shots.map((shot) => shotExtent(engine, shot)));
  const lit = `lit every ${Number((1000 * interval).toFixed(1))} ms`;
  return composeFigure({
    name: page ? `flights-${page + 1}` : "flights",
    title:
      page === undefined && shots.length < all.length
        ? "A few telling flights"
        : "The engine’s flight for each shot",
    caption: page
      ? `Continued, ${lit}.`
      : `Each shot as the engine flies it from its fitted launch, ${lit} until it first touches. A dot marks the rim that led at launch. ` +
        "The path goes on to where the centre is at its landing height, which is what a row’s range means. " +
        `Distance and height are at equal scales, ${shared ? "the same in every panel" : "which differ from panel to panel"}. Bars are one sd.`,
    legend: legendOf(engine, shots),
    panels: shots.map((shot) => panelOf(engine, shot, interval, shared)),
    minPanelWidth: page === undefined && shots.length > 4 ? 165 : all.length > 4 ? 205 : 245,
    note: noteOn(shots.length, all.length, page && page * SHOTS_A_PAGE),
    table: () => ({
      columns: [
        "Id",
        "Time (s)",
        "Distance (mm)",
        "Height (mm)",
        "Rotation (°)",
        "What",
        "Sd (mm)",
        "Tilt",
        "Provenance",
      ],
      rows: shots.flatMap((shot) => tableRows(engine, shot, interval)),
    }),
  });
}

function styleOf({ row: { tilt } }: Shot): string {
  return tilt === 0 ? "squop" : tilt === 1 ? "pot" : `tilt ${tilt?.toFixed(2) ?? "unknown"}`;
}

/** Outliers, the longest and shortest pot and squop, and then the other extremes of the whole sheet. */
function tellingOf(shots: readonly Shot[]): Shot[] {
  if (shots.length <= TELLING_SHOTS) return [...shots];
  const rest = new Set(shots.filter(({ outlier }) => !outlier));
  const styles = [...group(rest, styleOf)].filter(([style]) => style === "pot" || style === "squop");
  const length = ({ flight }: Shot): number => flight.range;
  const extremes: (readonly [Shot | undefined, string])[] = [
    ...styles.map(([style, own]) => [greatest(own, length), `longest ${style}`] as const),
    ...styles.map(([style, own]) => [least(own, length), `shortest ${style}`] as const),
    [greatest(rest, length), "longest"],
    [least(rest, length), "shortest"],
    [greatest(rest, ({ launch }) => launch.elevation), "steepest"],
    [least(rest, ({ launch }) => launch.elevation), "flattest"],
    [greatest(rest, ({ flight }) => flight.apex), "highest"],
    [greatest(rest, ({ flight }) => Math.abs(flight.rotation)), "most turns"],
  ];
  return [
    ...shots.filter(({ outlier }) => outlier).slice(0, TELLING_OUTLIERS),
    ...extremes.flatMap(([shot, reason]) => (shot && rest.delete(shot) ? { ...shot, reason } : [])),
  ].slice(0, TELLING_SHOTS);
}

function noteOn(shown: number, total: number, first: number | undefined): string | undefined {
  if (total === 0) return "No shot took part in the fit, so there is no flight to draw.";
  if (shown === total) return undefined;
  if (first === undefined)
    return `These are ${shown} of the ${countOf(total, "shot")}: any outliers first, and then the extremes.`;
  return `Shots ${first + 1} to ${first + shown} of ${total.toLocaleString("en-GB")}.`;
}

function shotOf(constants: Constants, { row, launch, outlier }: FittedRow): Shot | null {
  const wink = winkOf(constants, row.wink);
  // A fitted launch may fall a rounding error short of its landing height: it is then drawn to the mat.
  const flight = launch && (fly(constants, wink, launch, row.landingHeight) ?? fly(constants, wink, launch));
  if (!launch || !flight) return null;
  const last = isAtPot(constants, row)
    ? flightAtTime(constants, wink, launch, flight.flightTime)
    : touchdownOf(constants, wink, launch, flight.apex < row.landingHeight ? 0 : row.landingHeight);
  return { row, outlier, wink, launch, flight, last };
}

function shotExtent(constants: Constants, shot: Shot): Extent {
  const { row, wink, flight } = shot;
  const { range, apex } = row.measured;
  const potEdge = isAtPot(constants, shot.row)
    ? flight.range + constants.potTopDiameter / 2 - wink.radius
    : 0;
  const farthest = Math.max(flight.range, range?.value ?? 0, potEdge);
  return extentOf(wink, farthest, Math.max(flight.apex, apex?.value ?? 0), Math.min(0, row.landingHeight));
}

function sharedExtent(extents: readonly Extent[]): Extent | null {
  const sizes = extents.map(({ left, right, bottom, top }) => Math.max(right - left, top - bottom));
  if (sizes.length === 0 || Math.max(...sizes) > MOST_SHRINKING * Math.min(...sizes)) return null;
  return {
    left: min(extents, ({ left }) => left) ?? 0,
    right: max(extents, ({ right }) => right) ?? 0,
    bottom: min(extents, ({ bottom }) => bottom) ?? 0,
    top: max(extents, ({ top }) => top) ?? 0,
  };
}

/** A row does not say where along the flight its apex was, so that is drawn at the engine's. */
function measuredPoints(constants: Constants, { row, wink, launch, flight }: Shot): Observation[] {
  const { range, apex } = row.measured;
  const point = { row, outlier: false, series: MEASURED, xSd: 0, ySd: 0 };
  const summit = greatest(pathOf(constants, wink, launch, flight.flightTime), ({ y }) => y)?.x ?? 0;
  return [
    range && {
      ...point,
      x: inMillimetres(range.value),
      xSd: inMillimetres(range.sd),
      y: inMillimetres(row.landingHeight),
    },
    apex && { ...point, x: summit, y: inMillimetres(apex.value), ySd: inMillimetres(apex.sd) },
  ].filter((measured) => measured !== undefined);
}

function panelOf(constants: Constants, shot: Shot, interval: number, shared: Extent | null): Panel {
  const { row, wink, launch, flight, last } = shot;
  const { colour } = seriesAt(row.tilt);
  const extent = shared ?? shotExtent(constants, shot);
  return {
    title: shot.reason
      ? `${capitalised(shot.reason)}: ${row.id}`
      : `${shorten(row.id, 110)} (${shot.outlier ? "outlier" : styleOf(shot)})`,
    plot: (width) => {
      const height = shared
        ? snugHeight(extent, width, 130, Math.min(250, width))
        : Math.min(220, Math.round(0.8 * width));
      const { options, pixelsPerMillimetre } = equalScales(extent, width, height);
      const look = { colour, pixelsPerMillimetre };
      const ledge = row.landingHeight === 0 ? null : Plot.ruleY([inMillimetres(row.landingHeight)], GUIDE);
      return {
        ...options,
        marks: [
          matMark(wink),
          isAtPot(constants, shot.row) ? potMark(constants, wink, flight.range) : ledge,
          Plot.line(pathOf(constants, wink, launch, flight.flightTime), {
            x: "x",
            y: "y",
            stroke: colour,
            strokeWidth: 0.7,
          }),
          winkMarks(wink, flashesOf(constants, wink, launch, interval, last.time), {
            ...look,
            opacity: 0.5,
          }),
          winkMarks(wink, [last], { ...look, opacity: 1 }),
          observationMarks(measuredPoints(constants, shot), 3),
        ],
      };
    },
  };
}

function legendOf(constants: Constants, shots: readonly Shot[]): LegendItem[] {
  const points = shots.flatMap((shot) => measuredPoints(constants, shot));
  const styles = TILT_SERIES.filter((series) => shots.some(({ row }) => seriesAt(row.tilt) === series));
  return [
    ...styles.map(({ label, colour }) => ({ label, colour, dash: DASHES.solid })),
    ...(points.length > 0 ? [MEASURED] : []),
    ...observationLegend(points),
  ];
}

function tableRows(constants: Constants, shot: Shot, interval: number): Cell[][] {
  const { row, wink, launch, last, outlier } = shot;
  const about = [row.tilt ?? null, row.provenance];
  const ending = isAtPot(constants, row) ? "At the pot’s rim" : "First touch";
  return [
    ...measuredPoints(constants, shot).map(({ x, y, xSd, ySd }) => {
      const what = `The row’s ${xSd > 0 ? "landing" : "apex"}${outlier ? " (outlier)" : ""}`;
      return [row.id, null, x, y, null, what, xSd + ySd, ...about];
    }),
    ...[...flashesOf(constants, wink, launch, interval, last.time), last].map((state) => [
      row.id,
      state.time,
      inMillimetres(state.distance),
      inMillimetres(state.height),
      inDegrees(state.rotation),
      state === last ? ending : "Flash",
      null,
      ...about,
    ]),
  ];
}
