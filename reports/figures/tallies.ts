import * as Plot from "@observablehq/plot";
import { groups, max, sort, sum } from "d3";
import { chanceFrom } from "../../calibration/envelope/chance.ts";
import type { FittedHand, FittedTally } from "../../calibration/hand/summary.ts";
import { capitalised, listOf } from "../../engine/words.ts";
import { composeFigure, type Panel } from "../drawing/compose.ts";
import { baseline, heightFor, inDegrees, inMillimetres, xAxis, yAxis } from "../drawing/marks.ts";
import type { Figure } from "../figure.ts";
import { BAND_OPACITY, COLOURS, DASHES } from "../theme.ts";

const MOST_PANELS = 4;
const IDS_IN_A_TIP = 4;

/** "Pots, large winks", with the tilt and angle where the rows give them. */
export function styleOfTally({ target, wink = "large", tilt, elevation }: FittedTally): string {
  return [
    capitalised(`${target}s`),
    `${wink} winks`,
    ...(tilt === undefined ? [] : [`tilt ${Number(tilt.toFixed(2))}`]),
    ...(elevation === undefined ? [] : [`${Math.round(inDegrees(elevation))}°`]),
  ].join(", ");
}

/** In millimetres and per cent. */
interface Point extends Record<
  "x" | "counted" | "countLow" | "countHigh" | "fitted" | "low" | "high",
  number
> {
  readonly tip: string;
}

function pointOf(tally: FittedTally): Point {
  const { distance, successes, attempts, chance, interval95, rows } = tally;
  const [countLow, countHigh] = chanceFrom(successes, attempts).interval95;
  return {
    x: inMillimetres(distance),
    counted: (100 * successes) / attempts,
    countLow: 100 * countLow,
    countHigh: 100 * countHigh,
    fitted: 100 * chance,
    low: 100 * interval95[0],
    high: 100 * interval95[1],
    tip: `${listOf(rows, IDS_IN_A_TIP)}: ${successes} of ${attempts}`,
  };
}

/** Each tally's share against the fitted hand's chance. Null if there are no tallies. */
export function talliesFigure({ tallies }: Pick<FittedHand, "tallies">): Figure | null {
  if (tallies.length === 0) return null;
  const styles = sort(groups(tallies, styleOfTally), ([, own]) => -sum(own, ({ attempts }) => attempts));
  return composeFigure({
    name: "tallies",
    title: "Tallies against the fitted hand",
    caption:
      "Each point is the share that was made from one distance, and its bar is the 95% interval of that count alone. " +
      "The line joins the engine’s chances at those distances, for the hand that fits all the rows.",
    legend: [
      { label: "Counted", colour: COLOURS.ink, shape: "circle" },
      { label: "Fitted chance, with 95% band", colour: COLOURS.accent, dash: DASHES.solid, fill: true },
    ],
    panels: styles.slice(0, MOST_PANELS).map(([title, own]) => panelOf(title, own)),
    note:
      styles.length > MOST_PANELS
        ? `Showing the ${MOST_PANELS} most tried of ${styles.length} styles.`
        : undefined,
    table: () => ({
      columns: [
        "Style",
        "Ids",
        "Distance (mm)",
        "Tries",
        "Made",
        "Fitted (%)",
        "95% low (%)",
        "95% high (%)",
      ],
      rows: tallies.map((tally) => {
        const { x, fitted, low, high } = pointOf(tally);
        return [
          styleOfTally(tally),
          tally.rows.join(" "),
          x,
          tally.attempts,
          tally.successes,
          fitted,
          low,
          high,
        ];
      }),
    }),
  });
}

function panelOf(title: string, tallies: readonly FittedTally[]): Panel {
  const points = sort(tallies.map(pointOf), ({ x }) => x);
  const band = { x: "x", y1: "low", y2: "high" };
  return {
    title,
    plot: (width) => ({
      height: heightFor(width, 0.4, 280),
      x: xAxis("Distance, centre to centre (mm)", {
        domain: [0, 1.1 * max(points, ({ x }) => x)!],
        ticks: width / 80,
      }),
      y: yAxis("Made (%)", { domain: [0, 100], ticks: 5 }),
      marks: [
        baseline(),
        points.length > 1
          ? Plot.areaY(points, { ...band, fill: COLOURS.accent, fillOpacity: BAND_OPACITY })
          : Plot.ruleX(points, {
              ...band,
              stroke: COLOURS.accent,
              strokeOpacity: BAND_OPACITY,
              strokeWidth: 20,
            }),
        Plot.line(points, { x: "x", y: "fitted", stroke: COLOURS.accent, strokeWidth: 1.6 }),
        Plot.ruleX(points, { x: "x", y1: "countLow", y2: "countHigh", strokeOpacity: 0.75 }),
        Plot.dot(points, { x: "x", y: "counted", r: 3.6, fill: COLOURS.ink, title: "tip" }),
      ],
    }),
  };
}
