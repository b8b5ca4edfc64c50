/** Shows what a cell gives: elements as they are, figures with their downloads, and anything else to inspect. */
import { Inspector } from "@observablehq/inspector";
import type { Figure } from "../../../reports/figure.ts";
import { html } from "../../../reports/html.ts";
import { figureHolder, type FigureHolder } from "../figure-cell.ts";

function isFigure(value: unknown): value is Figure {
  const { draw, table } = Object(value) as Partial<Figure>;
  return typeof draw === "function" && typeof table === "function";
}

/** A list of elements and figures is shown item by item. A list of data is one thing to inspect. */
function partsOf(value: unknown): unknown[] {
  const items = Array.isArray(value) && value.length > 0 ? value.flat(3) : [value];
  const isContent = items.every((item) => item == null || item instanceof Node || isFigure(item));
  return isContent ? items.filter((item) => item != null) : [value];
}

function inspected(value: unknown): Element {
  const element = html`<div></div>`;
  new Inspector(element).fulfilled(value);
  return element;
}

/** Gives a function that replaces the element's content with these values. */
export function outputIn(element: Element): (values: readonly unknown[]) => void {
  const holders: FigureHolder[] = [];
  return (values) => {
    let figureCount = 0;
    const nodes = values.flatMap(partsOf).map((part) => {
      if (!isFigure(part)) return part instanceof Node ? part : inspected(part);
      const holder = (holders[figureCount++] ??= figureHolder());
      holder.show(part);
      return holder.element;
    });
    // What is already in place is not moved, so that it keeps the focus.
    for (const old of Array.from(element.childNodes)) if (!nodes.includes(old)) old.remove();
    let next = element.firstChild;
    for (const node of nodes) {
      if (node === next) next = next.nextSibling;
      else element.insertBefore(node, next);
    }
  };
}
