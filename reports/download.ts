import { writeCsv } from "../calibration/text/csv-out.ts";
import { LINE_HEIGHT, SVG_NAMESPACE, svgElement, textLines } from "./drawing/svg.ts";
import type { Figure } from "./figure.ts";
import { serialiseSvg } from "./markup.ts";
import { PRINT_INK } from "./theme.ts";

const PADDING = 12;
/** How much wider bold text is. */
const BOLD_WIDENING = 1.05;

/** Drawing programs know neither CSS variables nor an inherited ink. */
function resolveColour(value: string): string {
  return value === "currentColor" ? PRINT_INK : value.replace(/^var\(--[\w-]+, (#\w+)\)$/, "$1");
}

/** A file that opens anywhere: valid XML, in the light colours, on white, with its title above and its caption below. */
export function standaloneSvg(figure: Figure, document: Document, width = 720): string {
  const svg = figure.draw({ document, width });
  const height = Number(svg.getAttribute("height"));
  const title = textLines(document, figure.title, width / BOLD_WIDENING, 0, { "font-weight": 600 });
  const caption = textLines(document, figure.caption, width, height + PADDING / 2, {});
  const above = LINE_HEIGHT * title.length + PADDING / 2;
  svg.append(svgElement(document, "g", { transform: `translate(0,${-above})` }, ...title), ...caption);
  const box = {
    x: -PADDING,
    y: -PADDING - above,
    width: Number(svg.getAttribute("width")) + 2 * PADDING,
    height: above + height + LINE_HEIGHT * caption.length + 2 * PADDING,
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

/** The title, caption and note head a last column, so that the file stays one plain table. */
export function figureCsv(figure: Figure): string {
  const { columns, rows } = figure.table();
  const about = [figure.title, figure.caption, ...(figure.note === undefined ? [] : [figure.note])];
  const lines = Array.from({ length: Math.max(rows.length, about.length) }, (_, line) => [
    ...(rows[line] ?? columns.map(() => null)).map((cell) =>
      typeof cell === "number" ? Number(cell.toPrecision(FIGURES)) : cell,
    ),
    about[line] ?? null,
  ]);
  return writeCsv([[...columns, "About this figure"], ...lines]);
}
