import { html as htl } from "htl";

/** A string is always text, never markup. */
export type Content = Node | string | number | null | readonly Content[];

/** htl takes a list of nodes, but not a list of lists. */
function flattened(values: readonly unknown[]): unknown[] {
  return values.map((value) => (Array.isArray(value) ? value.flat(Infinity) : value));
}

/** The HTML tag of the pages and the report, typed as the element that it makes. Several elements get a span round them. */
export function html<Made extends HTMLElement = HTMLElement>(
  strings: TemplateStringsArray,
  ...values: unknown[]
): Made {
  return htl(strings, ...flattened(values)) as Made;
}

/** Several elements with nothing round them. */
html.fragment = (strings: TemplateStringsArray, ...values: unknown[]): DocumentFragment =>
  htl.fragment(strings, ...flattened(values));

/** Lets `build` use the tag where there is no page. htl takes no document, and looks for the DOM among the globals. */
export function withDocument<T>(document: Document, build: () => T): T {
  if ("document" in globalThis) return build();
  const { Node, NodeList } = document.defaultView!;
  const lent = { document, Node, NodeList, HTMLCollection: NodeList };
  Object.assign(globalThis, lent);
  try {
    return build();
  } finally {
    for (const name of Object.keys(lent)) Reflect.deleteProperty(globalThis, name);
  }
}

interface TableOptions {
  /** The table's class. On a phone, each row of a "data" table becomes a card. */
  readonly look?: string;
  /** Shows the label as a caption. */
  readonly captioned?: boolean;
}

/** The first cell of a row heads it. */
export function dataTable(
  label: string,
  columns: readonly string[],
  rows: readonly (readonly Content[])[],
  { look = "data", captioned = false }: TableOptions = {},
): HTMLElement {
  const body = rows.map(
    ([first, ...rest]) =>
      html`<tr>
        <th scope="row">${first}</th>
        ${rest.map((cell, index) => html`<td data-column=${look === "data" ? columns[index + 1] : null}>${cell}</td>`)}
      </tr>`,
  );
  return html`<div class="table-frame">
    <table class=${look} aria-label=${label}>
      ${
        captioned
          ? html`<caption>
              ${label}
            </caption>`
          : null
      }
      <thead>
        <tr>
          ${columns.map((column) => html`<th scope="col">${column}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${body}
      </tbody>
    </table>
  </div>`;
}
