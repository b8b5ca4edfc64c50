/** A fit's groups as dots and intervals, and its trends as lines. */
import * as Plot from "@observablehq/plot";
import { extent, max } from "d3";
import { constantUnit, MILLIMETRES } from "../../calibration/display.ts";
import { groupLabel } from "../../calibration/fit/groups/group-names.ts";
import type { FitResult, FittedConstant, FittedGroup, Trend } from "../../calibration/fit/result.ts";
import { countOf, listOf } from "../../engine/words.ts";
import { composeFigure, type Panel } from "../drawing/compose.ts";
import {
  bandMark,
  baseline,
  curveMark,
  heightFor,
  inMillimetres,
  thinned,
  xAxis,
  yAxis,
} from "../drawing/marks.ts";
import { shorten, textWidth } from "../drawing/svg.ts";
import type { Figure } from "../figure.ts";
import { groupedNames, headingOf, STEADINESS_HEADING } from "../group-tables.ts";
import { labelled } from "../quantities.ts";
import { BAND_OPACITY, COLOURS, SERIES } from "../theme.ts";

type Estimate = Pick<FittedConstant, "value" | "sd" | "interval95"> & Partial<Pick<FittedConstant, "status">>;

/** One constant, in the unit that its axis names. */
interface Comparison {
  readonly title: string;
  readonly axis: string;
  readonly unit: string;
  readonly colour: string;
  readonly pooled: Estimate | null;
  readonly points: readonly (Estimate & { readonly by: FittedGroup["by"] })[];
}

/** In pixels. */
const ROW_HEIGHT = { few: 26, many: 15 };
const MANY_GROUPS = 12;
const MOST_LABEL_SHARE = 0.42;
const MOST_POINTS = 600;

function colourOf(name: string): string {
  return name.startsWith("pot") ? COLOURS.pot : name.startsWith("squop") ? COLOURS.squop : COLOURS.accent;
}

function comparisonsOf(result: FitResult): Comparison[] {
  const groups = result.groups ?? [];
  const ofConstants = groupedNames(result).map((name): Comparison => {
    const unit = constantUnit(result.constants[name].unit);
    const inUnit = ({ value, sd, interval95: [low, high], status }: FittedConstant): Estimate => ({
      value: value / unit.size,
      sd: sd / unit.size,
      interval95: [low / unit.size, high / unit.size],
      status,
    });
    return {
      title: headingOf(name),
      axis: labelled(headingOf(name), unit),
      unit: unit.symbol,
      colour: colourOf(name),
      pooled: inUnit(result.constants[name]),
      points: groups.flatMap(({ by, constants }) =>
        constants[name] ? { by, ...inUnit(constants[name]) } : [],
      ),
    };
  });
  const steadiness = {
    title: STEADINESS_HEADING,
    axis: STEADINESS_HEADING,
    unit: "",
    colour: COLOURS.accent,
    pooled: result.hand?.steadiness ?? null,
    points: groups.flatMap(({ by, hand }) => (hand?.steadiness ? { by, ...hand.steadiness } : [])),
  };
  return [...ofConstants, steadiness].filter(({ points }) => points.some(isKnown));
}

function isKnown({ status }: Estimate): boolean {
  return status !== "undetermined";
}

/** Null if no group determines anything. */
export function groupsFigure(result: FitResult): Figure | null {
  const comparisons = comparisonsOf(result);
  if (comparisons.length === 0) return null;
  const columns = [...new Set(result.groups!.flatMap(({ by }) => Object.keys(by)))];
  return composeFigure({
    name: "groups",
    title: `The constants by ${listOf(columns)}`,
    caption:
      "Each dot is one group’s value, and its bar the 95% interval. The band is the 95% interval of all the rows fitted as one. " +
      "Bars that overlap can still differ, so go by the tests.",
    panels: comparisons.map(dotsPanel),
    table: () => ({
      columns: [...columns, "Constant", "Unit", "Value", "sd", "95% low", "95% high", "Status"],
      rows: comparisons.flatMap(({ title, unit, points }) =>
        points.map(({ by, value, sd, interval95, status = "determined" }) => [
          ...columns.map((column) => (Object.hasOwn(by, column) ? by[column]! : null)),
          title,
          unit,
          value,
          sd,
          ...interval95,
          status,
        ]),
      ),
    }),
  });
}

/** Groups stand by their place and not their name, which two may share once it is shortened. */
function dotsPanel({ axis, colour, pooled, points }: Comparison): Panel {
  const placed = points.map((point, place) => ({ ...point, place, label: groupLabel(point.by) }));
  const known = placed.filter(isKnown);
  const band = pooled !== null && isKnown(pooled) ? [pooled] : [];
  const [low, high] = [0, 1].map((end) => (each: Estimate) => each.interval95[end]);
  return {
    plot(width) {
      const room = Math.min(max(placed, ({ label }) => textWidth(label))! + 2, MOST_LABEL_SHARE * width);
      return {
        height: 46 + placed.length * (placed.length > MANY_GROUPS ? ROW_HEIGHT.many : ROW_HEIGHT.few) + 8,
        marginTop: 6,
        marginLeft: room + 12,
        x: xAxis(axis, { inset: 10, ticks: Math.max(2, Math.floor((width - room) / 70)) }),
        y: {
          type: "point",
          domain: placed.map(({ place }) => place),
          tickFormat: (place: number) => shorten(placed[place]!.label, room),
          label: null,
          tickSize: 0,
          padding: 0.6,
          grid: true,
        },
        marks: [
          baseline(),
          Plot.rect(band, { x1: low, x2: high, fill: COLOURS.muted, fillOpacity: BAND_OPACITY }),
          Plot.ruleY(known, { y: "place", x1: low, x2: high, stroke: colour, strokeWidth: 2 }),
          Plot.dot(known, { y: "place", x: "value", r: 3.5, fill: colour, title: "label" }),
          Plot.text(
            placed.filter((point) => !isKnown(point)),
            { y: "place", frameAnchor: "left", dx: 6, text: () => "not determined", fill: COLOURS.muted },
          ),
        ],
      };
    },
  };
}

function columnLabel({ column, columnUnit }: Trend): string {
  return labelled(column, columnUnit);
}

/** Null if there is no trend. */
export function trendsFigure({ trends = [], groups }: FitResult): Figure | null {
  if (trends.length === 0) return null;
  const columns = [...new Set(trends.map(({ column }) => column))];
  const most = max(trends, ({ points }) => points.length)!;
  const others = [...(groups ? ["its group"] : []), ...(columns.length > 1 ? ["the other trends"] : [])];
  return composeFigure({
    name: "trends",
    title: `The offset against ${listOf(columns)}`,
    caption:
      `Each dot is one shot’s offset${others.length > 0 ? `, less what ${listOf(others)} would explain` : ""}. ` +
      "The line is the fitted trend, and the wedge holds the 95% interval of its slope.",
    note:
      most > MOST_POINTS
        ? `At most ${countOf(MOST_POINTS, "shot")} are drawn in a panel. All are fitted.`
        : undefined,
    panels: trends.map(linePanel),
    table: () => ({
      columns: ["Row", "Column", "Value", "Constant", "Offset (mm)", "On the line (mm)"],
      rows: trends.flatMap((trend) =>
        trend.points.map(({ id, x, offset }) => [
          id,
          columnLabel(trend),
          x / trend.columnUnit.size,
          headingOf(trend.constant),
          inMillimetres(offset),
          onLine(trend, x, trend.slope),
        ]),
      ),
    }),
  });
}

function onLine({ centre: [middle, level] }: Trend, x: number, slope: number): number {
  return inMillimetres(level + slope * (x - middle));
}

function linePanel(trend: Trend): Panel {
  const { constant, columnUnit, points, interval95, centre } = trend;
  const series = constant === "squopOffset" ? SERIES.squop : SERIES.pot;
  const [from, to] = extent(points, ({ x }) => x) as [number, number];
  const line = [from, centre[0], to].map((x) => {
    const [low, high] = extent(interval95, (slope) => onLine(trend, x, slope)) as [number, number];
    return { x: x / columnUnit.size, y: onLine(trend, x, trend.slope), low, high };
  });
  return {
    plot: (width) => ({
      height: heightFor(width, 0.6, 300),
      x: xAxis(shorten(columnLabel(trend), 0.8 * width), { inset: 8, ticks: Math.floor(width / 80) }),
      y: yAxis(labelled(headingOf(constant), MILLIMETRES), { inset: 8 }),
      marks: [
        baseline(),
        bandMark(line, series.colour),
        Plot.dot(thinned(points, MOST_POINTS), {
          x: ({ x }) => x / columnUnit.size,
          y: ({ offset }) => inMillimetres(offset),
          r: 2.5,
          symbol: series.shape,
          fill: series.colour,
          fillOpacity: 0.6,
          title: "id",
        }),
        curveMark(line, series),
      ],
    }),
  };
}
