import { symbol, symbolCircle, symbolDiamond2, symbolSquare, symbolTriangle, type SymbolType } from "d3";
import { BAND_OPACITY, COLOURS, type Shape } from "../theme.ts";
import { svgElement, textWidth } from "./svg.ts";

/** Its swatch holds whichever of a point, a line and a fill are given. */
export interface LegendItem {
  readonly label: string;
  readonly colour: string;
  readonly shape?: Shape;
  readonly hollow?: boolean;
  readonly ringed?: boolean;
  /** Draws a line: one of the theme's dashes. */
  readonly dash?: string;
  /** `true` for a band, or the opacity of a fill. */
  readonly fill?: true | number;
}

const SWATCH_WIDTH = 22;
const LABEL_START = SWATCH_WIDTH + 6;
const ITEM_GAP = 14;
const ROW_HEIGHT = 19;

/** A square on its corner: d3's own diamond is too narrow to see at this size. */
const FILLED_DIAMOND: SymbolType = { draw: (context, size) => symbolDiamond2.draw(context, 1.4 * size) };

export const SYMBOLS: Record<Shape, SymbolType> = {
  circle: symbolCircle,
  square: symbolSquare,
  triangle: symbolTriangle,
  diamond: FILLED_DIAMOND,
};

export function drawLegend(
  document: Document,
  items: readonly LegendItem[],
  width: number,
): { element: SVGElement; height: number } {
  const element = svgElement(document, "g", { class: "legend", "text-anchor": "start" });
  let [x, y] = [0, 0];
  for (const item of items) {
    const itemWidth = LABEL_START + textWidth(item.label);
    if (x > 0 && x + itemWidth > width) [x, y] = [0, y + ROW_HEIGHT];
    const label = svgElement(document, "text", { x: LABEL_START, dy: "0.35em" }, item.label);
    const transform = `translate(${x + 1},${y + ROW_HEIGHT / 2})`;
    element.append(svgElement(document, "g", { transform }, ...swatch(document, item), label));
    x += itemWidth + ITEM_GAP;
  }
  return { element, height: items.length === 0 ? 0 : y + ROW_HEIGHT };
}

function swatch(document: Document, item: LegendItem): SVGElement[] {
  const { colour, shape, hollow, ringed, dash, fill } = item;
  const parts: SVGElement[] = [];
  if (fill !== undefined) {
    const paint = { fill: colour, "fill-opacity": fill === true ? BAND_OPACITY : fill };
    parts.push(svgElement(document, "rect", { y: -6, width: SWATCH_WIDTH, height: 12, ...paint }));
  }
  if (dash !== undefined) {
    const paint = { stroke: colour, "stroke-width": 1.5, "stroke-dasharray": dash };
    parts.push(svgElement(document, "line", { x2: SWATCH_WIDTH, "stroke-linecap": "round", ...paint }));
  }
  if (shape !== undefined) {
    const paint = { fill: hollow ? COLOURS.paper : colour, stroke: colour, "stroke-width": 1.3 };
    const d = symbol(SYMBOLS[shape], 40)() ?? "";
    parts.push(svgElement(document, "path", { d, transform: `translate(${SWATCH_WIDTH / 2},0)`, ...paint }));
  }
  if (ringed) {
    parts.push(svgElement(document, "circle", { cx: SWATCH_WIDTH / 2, r: 8, fill: "none", stroke: colour }));
  }
  return parts;
}
