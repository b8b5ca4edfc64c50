import * as Plot from "@observablehq/plot";
import type { Panel } from "../../drawing/compose.ts";
import { baseline, xAxis } from "../../drawing/marks.ts";
import { wrapText } from "../../drawing/svg.ts";
import { COLOURS } from "../../theme.ts";

/** A bar with its words above it, so that it reads as well on a phone as on a page. */
export interface LabelledBar {
  readonly words: string;
  readonly length: number;
}

export const BAR = { colour: COLOURS.accent, fill: 1 };
export const REFERENCE = { colour: COLOURS.muted, fill: 0.22 };
/** In pixels. */
const LINE = 15;
const THICKNESS = 11;
const GAP = 13;

/** Each bar is measured against a pale one of length `reference`. */
export function barsPanel(bars: readonly LabelledBar[], axis: string, reference: number): Panel {
  const reach = Math.max(reference, ...bars.map(({ length }) => length));
  return {
    plot: (width) => {
      let depth = 0;
      const placed = bars.map(({ words, length }) => {
        const lines = wrapText(words, width - 8);
        const top = depth;
        depth += lines.length * LINE + 2 + THICKNESS + GAP;
        return { text: lines.join("\n"), length, top, from: depth - GAP - THICKNESS, to: depth - GAP };
      });
      const across = { x1: 0, y1: "from", y2: "to" };
      return {
        height: depth + 42,
        marginTop: 2,
        marginLeft: 4,
        x: xAxis(axis, { domain: [0, reach], ticks: 5 }),
        y: { domain: [depth, 0], axis: null },
        marks: [
          baseline(),
          Plot.rect(placed, {
            ...across,
            x2: reference,
            fill: REFERENCE.colour,
            fillOpacity: REFERENCE.fill,
          }),
          Plot.rect(placed, {
            ...across,
            x2: "length",
            fill: BAR.colour,
            fillOpacity: BAR.fill,
            insetTop: 2,
            insetBottom: 2,
          }),
          Plot.text(placed, {
            x: 0,
            y: "top",
            text: "text",
            textAnchor: "start",
            lineAnchor: "top",
            lineHeight: 1.25,
          }),
        ],
      };
    },
  };
}
