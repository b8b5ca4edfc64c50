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

/** Node cannot measure text, so this errs a little wide for the common sans-serif faces. */
const CHARACTER_WIDTH = 0.56 * FONT_SIZE;

export function textWidth(text: string): number {
  return Math.ceil(text.length * CHARACTER_WIDTH);
}

/** Cuts a user's text to the room there is. The figure's table holds it in full. */
export function shorten(text: string, width: number): string {
  const room = Math.max(2, Math.floor(width / CHARACTER_WIDTH));
  const characters = Array.from(text.replaceAll(/\s+/g, " "));
  return characters.length <= room ? characters.join("") : `${characters.slice(0, room - 1).join("")}…`;
}

export function wrapText(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines;
}
