import * as Plot from "@observablehq/plot";
import type { Panel } from "../../drawing/compose.ts";
import { baseline, xAxis } from "../../drawing/marks.ts";
import { textWidth, wrapText } from "../../drawing/svg.ts";
import { COLOURS } from "../../theme.ts";

/** A bar with its words beside it, or on a phone above it. */
export interface LabelledBar {
  readonly words: string;
  readonly length: number;
}

export const BAR = { colour: COLOURS.accent, fill: 1 };
export const REFERENCE = { colour: COLOURS.muted, fill: 0.22 };
/** In pixels. */
const LINE = 15;
const THICKNESS = 11;
const GAP = 8;
/** From this width the words stand beside the bars, and take at most this share of it. */
const WIDE = 560;
const WORDS_SHARE = 0.68;

/** Each bar is measured against a pale one of length `reference`. */
export function barsPanel(bars: readonly LabelledBar[], axis: string, reference: number): Panel {
  const reach = Math.max(reference, ...bars.map(({ length }) => length));
  return {
    plot: (width) => {
      const { placed, depth, indent } = layOut(bars, width);
      const across = { x1: 0, y1: "from", y2: "to" };
      return {
        height: depth + 42,
        marginTop: 2,
        marginLeft: indent + 4,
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
            dx: -indent,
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

/** Depths are in pixels from the top. */
function layOut(
  bars: readonly LabelledBar[],
  width: number,
): { placed: object[]; depth: number; indent: number } {
  const longest = Math.max(...bars.map(({ words }) => textWidth(words)));
  const indent = width >= WIDE ? Math.min(Math.round(WORDS_SHARE * width), longest + GAP) : 0;
  let depth = 0;
  const placed = bars.map(({ words, length }) => {
    const lines = wrapText(words, (indent || width) - GAP);
    const top = depth;
    const from = indent > 0 ? top : top + lines.length * LINE + 2;
    depth = Math.max(top + lines.length * LINE, from + THICKNESS + 4) + GAP;
    return { text: lines.join("\n"), length, top, from, to: from + THICKNESS };
  });
  return { placed, depth, indent };
}
