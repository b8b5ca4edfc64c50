import * as Plot from "@observablehq/plot";
import { greatest } from "d3";
import type { Covariance } from "../../calibration/profile/profile.ts";
import { composeFigure, type Panel } from "../drawing/compose.ts";
import { textWidth } from "../drawing/svg.ts";
import type { Figure } from "../figure.ts";
import { COLOURS } from "../theme.ts";
import { titleOf } from "../../calibration/display.ts";

interface Pair {
  readonly row: string;
  readonly column: string;
  readonly correlation: number;
}

/** Dark enough to stand out, and light enough to carry ink. */
const FULL_OPACITY = 0.55;
const NEGLIGIBLE = 0.1;

export function correlationsFigure({ covariance }: { readonly covariance: Covariance }): Figure {
  const at = (row: number, column: number): number => covariance.matrix[row]?.[column] ?? 0;
  const free = covariance.names
    .map((name, index) => ({ title: titleOf(name), index }))
    .filter(({ index }) => at(index, index) > 0);
  const pairs = free.flatMap((row, place) =>
    free.slice(0, place).map((column) => ({
      row: row.title,
      column: column.title,
      correlation:
        at(row.index, column.index) / Math.sqrt(at(row.index, row.index) * at(column.index, column.index)),
    })),
  );
  return composeFigure({
    name: "correlations",
    title: "Correlations between the constants",
    caption:
      "Near +1 or −1, the rows fix a combination of two constants better than either alone. " +
      `Near 0, an error in one says nothing of the other.${strongestOf(pairs)}`,
    legend: [
      { label: "Positive: they err the same way", colour: COLOURS.pot, fill: FULL_OPACITY },
      { label: "Negative: opposite ways", colour: COLOURS.squop, fill: FULL_OPACITY },
    ],
    panels:
      pairs.length > 0
        ? [
            panelOf(
              free.map(({ title }) => title),
              pairs,
            ),
          ]
        : [],
    note:
      pairs.length > 0
        ? undefined
        : "Fewer than two constants were fitted, so there is nothing to correlate.",
    table: () => ({
      columns: ["Constant", "Other constant", "Correlation"],
      rows: pairs.map(({ row, column, correlation }) => [row, column, correlation]),
    }),
  });
}

function strongestOf(pairs: readonly Pair[]): string {
  const strongest = greatest(pairs, ({ correlation }) => Math.abs(correlation));
  if (strongest === undefined) return "";
  const { row, column, correlation } = strongest;
  if (Math.abs(correlation) < NEGLIGIBLE) return " Here no pair is correlated enough to matter.";
  return ` The strongest here is ${signed(correlation, false)}, between ${column.toLowerCase()} and ${row.toLowerCase()}.`;
}

function signed(correlation: number, short: boolean): string {
  const size = Math.abs(correlation).toFixed(short ? 1 : 2);
  return Number(size) === 0 ? "0" : `${correlation < 0 ? "−" : "+"}${size}`;
}

function panelOf(titles: readonly string[], pairs: readonly Pair[]): Panel {
  const marginLeft = Math.max(...titles.map(textWidth)) + 4;
  const count = titles.length - 1;
  return {
    plot: (width) => {
      const cell = Math.min(72, (width - marginLeft) / count);
      const narrow = cell < 64;
      const marginBottom = narrow ? 82 : 40;
      const place = { x: "column", y: "row" };
      return {
        marginLeft,
        marginTop: 2,
        marginRight: width - marginLeft - cell * count,
        marginBottom,
        height: 24 * count + marginBottom,
        x: { domain: titles.slice(0, -1), padding: 0.06 },
        y: { domain: titles.slice(1), label: null, tickSize: 0, padding: 0.1 },
        opacity: { type: "identity" },
        marks: [
          Plot.axisX({ label: null, tickSize: 0, ...(narrow ? { tickRotate: -50 } : { lineWidth: 5 }) }),
          Plot.cell(pairs, { ...place, fill: COLOURS.muted, fillOpacity: 0.06 }),
          [COLOURS.pot, COLOURS.squop].map((fill, negative) =>
            Plot.cell(
              pairs.filter(({ correlation }) => (negative ? -correlation : correlation) >= 0.005),
              {
                ...place,
                fill,
                fillOpacity: ({ correlation }: Pair) =>
                  Number((FULL_OPACITY * Math.abs(correlation)).toFixed(2)),
              },
            ),
          ),
          Plot.text(pairs, {
            ...place,
            text: ({ correlation }: Pair) => signed(correlation, cell < 40),
            fontSize: 11,
          }),
        ],
      };
    },
  };
}
