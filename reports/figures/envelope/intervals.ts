import * as Plot from "@observablehq/plot";
import type { Distances } from "../../../calibration/envelope/spread.ts";
import { inMillimetres } from "../../drawing/marks.ts";
import { COLOURS } from "../../theme.ts";

interface Bar {
  readonly y: number | string;
  readonly distances: Distances;
}

/** A thin bar for 95%, a thick one for 50%, and a tick at the median, which is all that shows where nothing strays. */
export function intervalMarks(bars: readonly Bar[], colour: string): Plot.Markish {
  const rule = (interval: "interval50" | "interval95", strokeWidth: number): Plot.Markish =>
    Plot.ruleY(bars, {
      y: "y",
      x1: ({ distances }: Bar) => inMillimetres(distances[interval][0]),
      x2: ({ distances }: Bar) => inMillimetres(distances[interval][1]),
      stroke: colour,
      strokeWidth,
    });
  return [
    rule("interval95", 2),
    rule("interval50", 8),
    Plot.vector(bars, {
      x: ({ distances }: Bar) => inMillimetres(distances.median),
      y: "y",
      length: 13,
      shape: "spike",
      r: 0,
      anchor: "middle",
      stroke: COLOURS.ink,
      strokeWidth: 2,
    }),
  ];
}
