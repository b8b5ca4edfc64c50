import { sum } from "d3";
import { FONT_SIZE } from "../theme.ts";

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

export type Attributes = Readonly<Record<string, string | number>>;

export function svgElement(
  document: Document,
  tag: string,
  attributes: Attributes,
  ...children: readonly (Node | string)[]
): SVGElement {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Node cannot measure text. These widths, in ems, are about those of Inter, the widest face that figures use. */
const CHARACTER_WIDTHS = [
  [/[iljI.,:;'’ |]/, 0.28],
  [/[tfr()/]/, 0.38],
  [/[mwMW%…]|[\u2e80-\u{10ffff}]/u, 0.95],
  [/[A-Z]/, 0.7],
] as const;
const USUAL_WIDTH = 0.6;

export function textWidth(text: string): number {
  const ems = sum(
    text,
    (character) => CHARACTER_WIDTHS.find(([kind]) => kind.test(character))?.[1] ?? USUAL_WIDTH,
  );
  return Math.ceil(ems * FONT_SIZE);
}

/** Cuts a user's text to the room there is. The figure's table holds it in full. */
export function shorten(text: string, width: number): string {
  const line = text.replaceAll(/\s+/g, " ");
  if (textWidth(line) <= width) return line;
  let kept = "";
  for (const character of line) {
    if (textWidth(`${kept}${character}…`) > width) break;
    kept += character;
  }
  return `${kept}…`;
}

/** A number stays with the word after it, which is often its unit. */
export function wrapText(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/(?<!\d) /)) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines;
}

export const LINE_HEIGHT = 17;

/** A paragraph wrapped to `width`, starting at `top`. An empty one has no lines. */
export function textLines(
  document: Document,
  text: string,
  width: number,
  top: number,
  style: Attributes,
): SVGElement[] {
  return (text === "" ? [] : wrapText(text, width)).map((line, index) =>
    svgElement(
      document,
      "text",
      { y: top + LINE_HEIGHT * (index + 1) - 5, "text-anchor": "start", ...style },
      line,
    ),
  );
}
