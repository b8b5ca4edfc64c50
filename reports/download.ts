import { writeCsv } from "../calibration/text/csv-out.ts";
import { INCH, MILLIMETRE } from "../engine/units.ts";
import { LINE_HEIGHT, SVG_NAMESPACE, svgElement, textLines } from "./drawing/svg.ts";
import type { Figure } from "./figure.ts";
import { serialiseSvg } from "./markup.ts";
import { FONT_SIZE, PRINT_INK } from "./theme.ts";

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
  return svgFile(figure, svg, box, String);
}

/** Text is 8 points high where there is room for that. */
const PIXELS_A_METRE = FONT_SIZE / ((8 / 72) * INCH);
const NARROWEST_DRAWING = 320;
/** Room for a tick's label that straddles the drawing's edge. */
const BLEED = 9;

/** For a paper, which sets its own caption: the drawing alone, `width` metres wide. */
export function paperSvg(figure: Figure, document: Document, width: number): string {
  const pixels = Math.max(NARROWEST_DRAWING, Math.round(width * PIXELS_A_METRE) - 2 * BLEED);
  const svg = figure.draw({ document, width: pixels });
  const height = Number(svg.getAttribute("height"));
  const box = { x: -BLEED, y: -BLEED, width: pixels + 2 * BLEED, height: height + 2 * BLEED };
  const onPaper = (length: number): string =>
    `${Number(((length / box.width) * (width / MILLIMETRE)).toFixed(2))}mm`;
  return svgFile(figure, svg, box, onPaper);
}

function svgFile(
  figure: Figure,
  svg: SVGSVGElement,
  box: Readonly<Record<"x" | "y" | "width" | "height", number>>,
  sized: (pixels: number) => string,
): string {
  const document = svg.ownerDocument;
  svg.removeAttribute("style");
  svg.setAttribute("xmlns", SVG_NAMESPACE);
  svg.setAttribute("viewBox", Object.values(box).join(" "));
  svg.setAttribute("width", sized(box.width));
  svg.setAttribute("height", sized(box.height));
  svg.prepend(
    svgElement(document, "title", {}, figure.title),
    svgElement(document, "rect", { ...box, fill: "#fff" }),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${serialiseSvg(svg, resolveColour)}\n`;
}

/** More figures than any measurement has, and few enough to read. */
const FIGURES = 7;

export const ABOUT_COLUMN = "About this figure";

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
  return writeCsv([[...columns, ABOUT_COLUMN], ...lines]);
}
