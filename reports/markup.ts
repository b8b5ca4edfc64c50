const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** XML has no way to write these: most control characters, lone surrogates and two non-characters. */
const UNWRITABLE = /[^\t\n\r\P{Cc}]|[\p{Cs}\uFFFE\uFFFF]/gu;

/** Safe as text and in a quoted attribute, in HTML and in XML. */
export function escapeText(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? "").replace(UNWRITABLE, "\uFFFD");
}

const ELEMENT_NODE = 1;

/**
 * An SVG as text that is valid both as XML and inside HTML, and the same from any DOM: linkedom's own
 * serialiser leaves `<` and `&` raw in attributes, and lists them in another order than browsers do.
 */
export function serialiseSvg(element: Element, rewriteValue = (value: string): string => value): string {
  const content = Array.from(element.childNodes, (node) =>
    node.nodeType === ELEMENT_NODE
      ? serialiseSvg(node as Element, rewriteValue)
      : escapeText(node.textContent ?? ""),
  ).join("");
  const tag = element.localName;
  const start = `<${tag}${attributesOf(element, rewriteValue)}`;
  // Line breaks between groups keep a diff readable; inside text they would show as spaces.
  const end = tag === "g" ? "\n" : "";
  return content === "" ? `${start}/>${end}` : `${start}>${content}</${tag}>${end}`;
}

/** The same for HTML, without the source's indentation. */
export function serialiseHtml(element: Element): string {
  const tag = element.localName;
  if (tag === "svg") return serialiseSvg(element);
  const content = Array.from(element.childNodes, (node) => {
    if (node.nodeType === ELEMENT_NODE) return serialiseHtml(node as Element);
    const text = escapeText(node.textContent ?? "");
    return tag === "pre" ? text : text.replace(/\n\s+/g, "\n");
  }).join("");
  return `<${tag}${attributesOf(element)}>${tag === "br" ? "" : `${content}</${tag}>`}`;
}

function attributesOf(element: Element, rewriteValue = (value: string): string => value): string {
  return Array.from(element.attributes, ({ name, value }) => ` ${name}="${escapeText(rewriteValue(value))}"`)
    .sort()
    .join("");
}

/** Quoted for a POSIX shell, so that a user's text cannot become a command. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
