/** Any variable of the rows against any other, coloured by a third. */
import type * as Plot from "@observablehq/plot";
import { extent, interpolateViridis, rollup, scaleQuantile, sort } from "d3";
import type { FitResult, FittedRow } from "../../calibration/fit/result.ts";
import { quote } from "../../calibration/text/problems.ts";
import { InputError } from "../../engine/input-error.ts";
import { countOf, listSome } from "../../engine/words.ts";
import { composeFigure } from "../drawing/compose.ts";
import { baseline, heightFor, jitter, xAxis, yAxis } from "../drawing/marks.ts";
import {
  noteOf,
  observationLegend,
  observationMarks,
  sampleOf,
  samplingNote,
  type Observation,
  type Series,
} from "../drawing/observations.ts";
import { shorten, textWidth } from "../drawing/svg.ts";
import type { Cell, Figure } from "../figure.ts";
import { variablesOf, type RowValue, type RowVariable } from "../row-variables.ts";
import { COLOURS, DASHES, SERIES } from "../theme.ts";

/** Each is a key of `rowTable`'s records. */
export interface RowsView {
  readonly y: string;
  readonly x: string;
  readonly colour?: string | null;
}

/** In this order, a tilt of 0 and 1 keeps the colours of squop and pot. */
const STYLES = [SERIES.squop, SERIES.pot, SERIES.accent, SERIES.extra];
/** Each colour comes twice, in two shapes. More could not be told apart. */
const MOST_SERIES = 2 * STYLES.length;
const NUMBER_CLASSES = 4;
const LABEL_WIDTH = 130;
/** Pixels that a named tick needs along x, and along y. */
const TICK_ROOM = { x: 60, y: 16 };

const plain = (label: string, colour: string): Series => ({
  label,
  colour,
  shape: "circle",
  dash: DASHES.solid,
});
const naturally = new Intl.Collator("en", { numeric: true });
const printed = (value: RowValue): string =>
  typeof value === "number" ? String(Number(value.toPrecision(4))) : (value ?? "");

/** In the unit that its label names. */
function shownValue(variable: RowVariable, row: FittedRow): RowValue {
  const value = variable.valueOf(row);
  return typeof value === "number" ? value / (variable.unit?.size ?? 1) : value;
}

function shownSd(variable: RowVariable, row: FittedRow): number {
  return (variable.sdOf?.(row) ?? 0) / (variable.unit?.size ?? 1);
}

function inOrder(values: Iterable<RowValue>): RowValue[] {
  return sort(new Set(values), (a, b) =>
    typeof a === "number" && typeof b === "number" ? a - b : naturally.compare(String(a), String(b)),
  );
}

interface Axis {
  place(row: FittedRow, index: number): number;
  scale(points: readonly Observation[], length: number): Plot.ScaleOptions;
  /** The room that its tick labels need, beside a plot. */
  readonly margin: number;
}

/** Text is placed at whole numbers, and spread a little so that points do not hide each other. */
function axisOf(variable: RowVariable, rows: readonly FittedRow[], along: "x" | "y"): Axis {
  if (variable.unit !== null) {
    return {
      place: (row) => shownValue(variable, row) as number,
      margin: 52,
      scale(points, length) {
        const ends = points.flatMap((point) =>
          [-1, 1].map((side) => point[along] + side * point[`${along}Sd`]),
        );
        const [low = 0, high = 1] = extent(ends);
        const room = low === high ? Math.abs(low) / 10 || 1 : 0;
        return {
          domain: [low - room, high + room],
          nice: true,
          inset: 8,
          ticks: length / (along === "x" ? 80 : 50),
        };
      },
    };
  }
  const names = inOrder(rows.map((row) => variable.valueOf(row))).map(String);
  const places = new Map(names.map((name, place) => [name, place]));
  return {
    place: (row, index) => places.get(String(variable.valueOf(row)))! + 0.4 * (jitter(index) - 0.5),
    margin: 16 + Math.min(LABEL_WIDTH, Math.max(30, ...names.slice(0, 100).map(textWidth))),
    scale(_, length) {
      const stride = Math.ceil((names.length * TICK_ROOM[along]) / length);
      const room = along === "x" ? (stride * length) / names.length - 6 : LABEL_WIDTH;
      return {
        domain: [-0.5, names.length - 0.5],
        ticks: [...names.keys()].filter((place) => place % stride === 0),
        tickFormat: (place: number) => shorten(names[place]!, room),
      };
    },
  };
}

interface Colouring {
  readonly series: readonly Series[];
  of(row: FittedRow): Series;
}

/** A series for each value. Many numbers fall into classes of equal size, and many names keep the commonest. */
function colouringOf(variable: RowVariable | null, rows: readonly FittedRow[]): Colouring {
  const blank = plain(variable ? "Not given" : "Rows", variable ? COLOURS.muted : COLOURS.accent);
  if (variable === null) return { series: [], of: () => blank };
  const values = rows.flatMap((row) => shownValue(variable, row) ?? []);
  const distinct = inOrder(values);
  let series: Series[];
  let seriesOf: (value: number | string) => Series;
  if (variable.unit !== null && distinct.length > MOST_SERIES) {
    const classes = scaleQuantile(values as number[], [...Array(NUMBER_CLASSES).keys()]);
    series = STYLES.map((style, index) => ({
      ...style,
      // The ends of the scale are lost on dark and on light paper.
      colour: interpolateViridis(0.33 + (0.55 * index) / (NUMBER_CLASSES - 1)),
      label: classes.invertExtent(index).map(printed).join(" to "),
    }));
    seriesOf = (value) => series[classes(value as number)]!;
  } else {
    const counts = rollup(
      values,
      ({ length }) => length,
      (value): RowValue => value,
    );
    const commonest = sort(distinct, (value) => -counts.get(value)!);
    const named = inOrder(commonest.slice(0, MOST_SERIES));
    const others = plain(countOf(distinct.length - named.length, "other"), COLOURS.ink);
    series = named.map((value, index) => ({
      ...STYLES[index % STYLES.length]!,
      shape: STYLES[(index + Math.floor(index / STYLES.length)) % STYLES.length]!.shape,
      label: shorten(printed(value), 2 * LABEL_WIDTH),
    }));
    seriesOf = (value) => series[named.indexOf(value)] ?? others;
  }
  const of = (row: FittedRow): Series => {
    const value = shownValue(variable, row);
    return value === undefined ? blank : seriesOf(value);
  };
  const used = new Set(rows.map(of));
  return { series: [...new Set([...series.filter((each) => used.has(each)), ...used])], of };
}

export function rowsFigure(fit: Pick<FitResult, "rows" | "engine">, view: RowsView): Figure {
  const variables = variablesOf(fit);
  function named(name: string): RowVariable {
    const variable = variables.find((each) => each.name === name);
    if (variable !== undefined) return variable;
    const names = variables.map((each) => quote(each.name));
    throw new InputError(`No row has ${quote(String(name))}. Choose from ${listSome(names, 40)}.`);
  }
  const [x, y, colour] = [named(view.x), named(view.y), view.colour == null ? null : named(view.colour)];
  const complete = fit.rows.filter((row) => x.valueOf(row) !== undefined && y.valueOf(row) !== undefined);
  const rows = complete.filter(({ use }) => use !== "excluded");
  const [across, up, colouring] = [axisOf(x, rows, "x"), axisOf(y, rows, "y"), colouringOf(colour, rows)];
  const points = rows.map((row, index): Observation => ({
    row: row.row,
    outlier: row.outlier,
    series: colouring.of(row),
    x: across.place(row, index),
    y: up.place(row, 2 * index),
    xSd: shownSd(x, row),
    ySd: shownSd(y, row),
  }));
  const shown = sampleOf(points);
  const plot = (width: number): Plot.PlotOptions => ({
    height: heightFor(width),
    marginLeft: up.margin,
    x: xAxis(shorten(x.label, width - up.margin), across.scale(shown, width - up.margin)),
    y: yAxis(shorten(y.label, width), up.scale(shown, heightFor(width) - 66)),
    marks: [baseline(), observationMarks(shown)],
  });
  const excluded = complete.length - rows.length;
  const columns = [...new Set([x, y, ...(colour ? [colour] : [])])];
  return composeFigure({
    name: "rows",
    title: `${y.label} against ${x.label}`,
    caption:
      `${rows.length} of the study’s ${countOf(fit.rows.length, "row")}${colour ? `, coloured by ${colour.label}` : ""}.` +
      (points.some(({ xSd, ySd }) => xSd + ySd > 0) ? " Bars are one sd." : ""),
    legend: [
      ...colouring.series.map(({ label, colour, shape }) => ({ label, colour, shape })),
      ...observationLegend(shown),
    ],
    panels: rows.length === 0 ? [] : [{ plot }],
    note: noteOf(
      ...(complete.length === 0 ? ["No row has both of these."] : []),
      ...(excluded > 0 ? [`Not shown: ${countOf(excluded, "excluded row")}.`] : []),
      ...samplingNote(shown.length, points.length, "row"),
    ),
    table: () => ({
      columns: [
        "Id",
        ...columns.flatMap((each) => (each.sdOf ? [each.label, `${each.label} sd`] : each.label)),
      ],
      rows: rows.map((row): Cell[] => [
        row.row.id,
        ...columns.flatMap((each) => [
          shownValue(each, row) ?? null,
          ...(each.sdOf ? [shownSd(each, row) || null] : []),
        ]),
      ]),
    }),
  });
}
