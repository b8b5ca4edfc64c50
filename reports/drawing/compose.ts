import * as Plot from "@observablehq/plot";
import type { DrawContext, Figure } from "../figure.ts";
import { COLOURS, FONT_FAMILY, FONT_SIZE } from "../theme.ts";
import { drawLegend, type LegendItem } from "./legend.ts";
import { LINE_HEIGHT, shorten, svgElement, textLines } from "./svg.ts";

export interface Panel {
  readonly title?: string;
  /** Give no `legend`, `title` or `caption` here: Plot would put them outside the SVG. */
  plot(width: number): Plot.PlotOptions;
}

export interface FigureDesign extends Omit<Figure, "draw"> {
  readonly legend?: readonly LegendItem[];
  readonly panels: readonly Panel[];
  /** Panels stand side by side while each can be this wide. */
  readonly minPanelWidth?: number;
}

const PANEL_GAP = 16;
const PANEL_DEFAULTS = { marginTop: 26, marginRight: 14, marginBottom: 40, marginLeft: 46 };

/** Joins a legend, a grid of Plot panels and a note into one SVG. */
export function composeFigure(design: FigureDesign): Figure {
  const { name, title, caption, note } = design;
  return {
    name,
    title,
    caption,
    note,
    table: () => design.table(),
    draw: (context) => draw(design, context),
  };
}

function draw(design: FigureDesign, context: DrawContext): SVGSVGElement {
  const { document } = context;
  const width = Math.round(context.width);
  const legend = drawLegend(document, design.legend ?? [], width);
  const parts = [legend.element];
  let top = legend.height === 0 ? 0 : legend.height + 8;

  const columns = columnCount(design, width);
  const panelWidth = Math.floor((width - PANEL_GAP * (columns - 1)) / columns);
  for (let first = 0; first < design.panels.length; first += columns) {
    const heights = design.panels.slice(first, first + columns).map((panel, column) => {
      const id = `${design.name}-${width}-${first + column}`;
      const { element, height } = drawPanel(panel, id, { document, width: panelWidth });
      element.setAttribute("transform", `translate(${column * (panelWidth + PANEL_GAP)},${top})`);
      parts.push(element);
      return height;
    });
    top += Math.max(...heights) + PANEL_GAP / 2;
  }

  const note = textLines(document, design.note ?? "", width, top, { fill: COLOURS.muted });
  parts.push(...note);
  top += LINE_HEIGHT * note.length;
  return frame(design, { document, width }, Math.ceil(top), parts);
}

/** As many as fit, then evened out, so that four panels are two and two rather than three and one. */
function columnCount({ panels, minPanelWidth = 290 }: FigureDesign, width: number): number {
  const most = Math.max(1, Math.floor((width + PANEL_GAP) / (minPanelWidth + PANEL_GAP)));
  return panels.length === 0 ? 1 : Math.ceil(panels.length / Math.ceil(panels.length / most));
}

function drawPanel(panel: Panel, id: string, context: DrawContext): { element: SVGElement; height: number } {
  const { document, width } = context;
  const plot = Plot.plot({ ...PANEL_DEFAULTS, ...panel.plot(width), width, document });
  const top = panel.title === undefined ? 0 : LINE_HEIGHT;
  const marks = Array.from(plot.children).filter((child) => child.localName !== "style");
  const element = svgElement(document, "g", { class: "panel" });
  if (panel.title !== undefined) {
    const style = { y: FONT_SIZE, "text-anchor": "start", "font-weight": 600 };
    element.append(svgElement(document, "text", style, shorten(panel.title, width)));
  }
  element.append(svgElement(document, "g", { transform: `translate(0,${top})` }, ...marks));
  tidy(element, id);
  return { element, height: top + Number(plot.getAttribute("height")) };
}

const COORDINATES = new Set([
  "d",
  "transform",
  "x",
  "y",
  "x1",
  "y1",
  "x2",
  "y2",
  "cx",
  "cy",
  "r",
  "width",
  "height",
]);
const LONG_NUMBER = /-?\d+\.\d{2,}(?:e-\d+)?/g;

/**
 * Makes the drawing small and repeatable. Coordinates go to a tenth of a pixel, which also hides the last
 * bits in which Node and browsers differ, and clip paths lose the numbers that Plot counts up across calls.
 */
function tidy(panel: SVGElement, id: string): void {
  const clips: string[] = [];
  const renamed = (old: string): string => {
    if (!clips.includes(old)) clips.push(old);
    return `${id}-clip-${clips.indexOf(old)}`;
  };
  for (const element of panel.querySelectorAll("*")) {
    // Names and not `attributes`, which makes a browser build a node for each.
    for (const name of element.getAttributeNames()) {
      if (name === "aria-label" || name === "aria-hidden") element.removeAttribute(name);
      else if (name === "id" || name === "clip-path") rewrite(element, name, /plot-clip-\d+/, renamed);
      else if (COORDINATES.has(name)) rewrite(element, name, LONG_NUMBER, toTenths);
    }
  }
}

function toTenths(number: string): string {
  return String(Math.round(Number(number) * 10) / 10);
}

function rewrite(element: Element, name: string, pattern: RegExp, replace: (match: string) => string): void {
  const value = element.getAttribute(name) ?? "";
  const rewritten = value.replace(pattern, replace);
  if (rewritten !== value) element.setAttribute(name, rewritten);
}

function frame(
  design: FigureDesign,
  context: DrawContext,
  height: number,
  parts: SVGElement[],
): SVGSVGElement {
  const { document, width } = context;
  const attributes = {
    role: "img",
    "aria-label": design.title,
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    fill: COLOURS.ink,
    "font-family": FONT_FAMILY,
    "font-size": FONT_SIZE,
    "text-anchor": "middle",
    style: "display:block;max-width:100%;height:auto;overflow:visible",
  };
  const description = svgElement(document, "desc", {}, design.caption);
  return svgElement(document, "svg", attributes, description, ...parts) as SVGSVGElement;
}
