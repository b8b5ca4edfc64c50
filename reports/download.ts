import { writeCsv } from "../calibration/text/csv-out.ts";
import { SVG_NAMESPACE, svgElement } from "./drawing/svg.ts";
import type { Figure } from "./figure.ts";
import { serialiseSvg } from "./markup.ts";
import { PRINT_INK } from "./theme.ts";

const PADDING = 12;

/** Drawing programs know neither CSS variables nor an inherited ink. */
function resolveColour(value: string): string {
  return value === "currentColor" ? PRINT_INK : value.replace(/^var\(--[\w-]+, (#\w+)\)$/, "$1");
}

/** A file that opens anywhere: valid XML, in the light colours, on white. */
export function standaloneSvg(figure: Figure, document: Document, width = 720): string {
  const svg = figure.draw({ document, width });
  const box = {
    x: -PADDING,
    y: -PADDING,
    width: Number(svg.getAttribute("width")) + 2 * PADDING,
    height: Number(svg.getAttribute("height")) + 2 * PADDING,
  };
  svg.removeAttribute("style");
  svg.setAttribute("xmlns", SVG_NAMESPACE);
  svg.setAttribute("viewBox", Object.values(box).join(" "));
  svg.setAttribute("width", String(box.width));
  svg.setAttribute("height", String(box.height));
  svg.prepend(
    svgElement(document, "title", {}, figure.title),
    svgElement(document, "rect", { ...box, fill: "#fff" }),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${serialiseSvg(svg, resolveColour)}\n`;
}

/** More figures than any measurement has, and few enough to read. */
const FIGURES = 7;

export function figureCsv(figure: Figure): string {
  const { columns, rows } = figure.table();
  const rounded = rows.map((row) =>
    row.map((cell) => (typeof cell === "number" ? Number(cell.toPrecision(FIGURES)) : cell)),
  );
  return writeCsv([columns, ...rounded]);
}
