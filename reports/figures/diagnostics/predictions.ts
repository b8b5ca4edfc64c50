import * as Plot from "@observablehq/plot";
import { extent, group } from "d3";
import {
  formatPrediction,
  unitOf,
  VERDICT_WORDS,
  type CheckResult,
  type Prediction,
  type Subject,
} from "../../../calibration/check/result.ts";
import { composeFigure, type Panel } from "../../drawing/compose.ts";
import { SYMBOLS } from "../../drawing/legend.ts";
import { baseline, inMillimetres, thinned, xAxis, yAxis } from "../../drawing/marks.ts";
import { noteOf, rowTip } from "../../drawing/observations.ts";
import type { Figure } from "../../figure.ts";
import { labelled } from "../../quantities.ts";
import { COLOURS } from "../../theme.ts";

const MOST_A_PANEL = 40;
const INTERVAL = { colour: COLOURS.muted, opacity: 0.3 };
const OUTCOMES = [
  { label: "Measured, and held", held: true, colour: COLOURS.accent, shape: "circle" },
  { label: "Measured, and missed", held: false, colour: COLOURS.pot, shape: "triangle" },
] as const;

export function predictionsFigure({ subjects, predictions, count }: CheckResult): Figure {
  const bySubject = group(predictions, ({ subject }) => subject);
  // An even sample, with no favour to the misses, so that the picture shows the share that held.
  const failedFirst = subjects.toSorted(
    (a, b) => Number(b.verdict === "fails") - Number(a.verdict === "fails"),
  );
  const shown = failedFirst.flatMap((subject) => {
    const members = bySubject.get(subject.title);
    return members === undefined ? [] : { subject, members: thinned(members, MOST_A_PANEL) };
  });
  return composeFigure({
    name: "predictions",
    title: "Predicted, and then measured",
    caption:
      "Each bar is a 95% interval, made without fitting its row, and each point is what was measured. Readings are drawn less their predictions. " +
      "About 19 in 20 should lie on their bars. Points that lean the same way share one cause.",
    legend: [{ label: "Predicted", colour: INTERVAL.colour, fill: INTERVAL.opacity }, ...OUTCOMES],
    panels: shown.map(({ subject, members }) => panelOf(subject, members)),
    note: noteOf(
      ...(count === 0 ? ["Nothing was predicted."] : []),
      ...(shown.flatMap(({ members }) => members).length < count
        ? [`Showing an even sample of up to ${MOST_A_PANEL} predictions a panel.`]
        : []),
    ),
    table: () => ({
      columns: ["Id", "Subject", "Unit", "Measured", "Predicted", "95% low", "95% high", "Held"],
      rows: predictions.map((prediction) => {
        const { id, subject, measured, predicted, interval95, held } = prediction;
        const { symbol, size } = unitOf(prediction);
        const values = [measured, predicted, ...interval95].map((value) => value / size);
        return [id, subject, symbol, ...values, held ? "yes" : "no"];
      }),
    }),
  });
}

function tipOf(prediction: Prediction): string {
  const { measured, interval } = formatPrediction(prediction);
  return `${rowTip(prediction)}\nMeasured ${measured}; predicted ${interval}`;
}

/** Counts are drawn as they are. A reading is drawn less its prediction, or a narrow interval would not show. */
function panelOf({ title, verdict, held, count }: Subject, members: readonly Prediction[]): Panel {
  const unit = unitOf(members[0]!);
  const isCount = members[0]!.kind === "tally";
  const points = members
    .toSorted((first, second) =>
      isCount ? first.distance! - second.distance! : first.predicted - second.predicted,
    )
    .map((prediction, x) => {
      const at = (value: number): number => (value - (isCount ? 0 : prediction.predicted)) / unit.size;
      const [low, high] = prediction.interval95.map(at) as [number, number];
      return { prediction, x, y: at(prediction.measured), centre: at(prediction.predicted), low, high };
    });
  const tickAt = (x: number): string => {
    const { prediction } = points[x]!;
    return String(
      Number(
        (isCount ? inMillimetres(prediction.distance!) : prediction.predicted / unit.size).toPrecision(3),
      ),
    );
  };
  return {
    title,
    plot: (width) => {
      const step = (width - 60) / points.length;
      const every = Math.ceil(48 / step);
      const bar = Math.min(0.3, 7 / step);
      return {
        height: 190,
        marginLeft: 52,
        x: xAxis(isCount ? "Distance, in order (mm)" : labelled("Predicted, in order of size", unit), {
          domain: [-0.6, points.length - 0.4],
          ticks: points.map(({ x }) => x).filter((x) => x % every === 0),
          tickFormat: tickAt,
        }),
        y: yAxis(isCount ? "Made" : labelled("Difference", unit), {
          domain: extent([0, ...points.flatMap(({ y, low, high }) => [y, low, high])]),
          nice: true,
          ticks: 4,
        }),
        marks: [
          baseline(),
          Plot.text([`${VERDICT_WORDS[verdict]}: ${held} of ${count}`], {
            frameAnchor: "top-right",
            dy: -20,
            fill: verdict === "fails" ? COLOURS.pot : COLOURS.muted,
          }),
          Plot.rect(points, {
            x1: ({ x }) => x - bar,
            x2: ({ x }) => x + bar,
            y1: "low",
            y2: "high",
            fill: INTERVAL.colour,
            fillOpacity: INTERVAL.opacity,
          }),
          Plot.ruleY(points, {
            x1: ({ x }) => x - bar,
            x2: ({ x }) => x + bar,
            y: "centre",
            stroke: COLOURS.muted,
          }),
          OUTCOMES.map(({ held, colour, shape }) =>
            Plot.dot(
              points.filter(({ prediction }) => prediction.held === held),
              {
                x: "x",
                y: "y",
                symbol: SYMBOLS[shape],
                fill: colour,
                r: 3.4,
                title: ({ prediction }) => tipOf(prediction),
              },
            ),
          ),
        ],
      };
    },
  };
}
