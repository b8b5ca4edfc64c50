import katex from "katex";
import "katex/dist/katex.min.css";

function typeset(source: string, displayMode: boolean): HTMLElement {
  const element = document.createElement(displayMode ? "div" : "span");
  element.className = displayMode ? "formula" : "inline-formula";
  katex.render(source, element, { displayMode, strict: false });
  return element;
}

export function tex(strings: TemplateStringsArray, ...values: readonly (string | number)[]): HTMLElement {
  return typeset(String.raw(strings, ...values), false);
}

export function texBlock(
  strings: TemplateStringsArray,
  ...values: readonly (string | number)[]
): HTMLElement {
  return typeset(String.raw(strings, ...values), true);
}
