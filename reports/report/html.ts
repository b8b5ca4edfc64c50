import { escapeText } from "../markup.ts";

/** Markup that is known to be safe. A plain string is always text. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | number | null | readonly Content[];

function markupOf(content: Content): string {
  if (content === null) return "";
  if (typeof content !== "object") return escapeText(String(content));
  return "markup" in content ? content.markup : content.map(markupOf).join("");
}

/** Escapes all that is put into it, so users' text stays text. The source's indentation is dropped. */
export function html(strings: TemplateStringsArray, ...values: readonly Content[]): Html {
  const pieces = strings.map(
    (piece, index) => piece.replace(/\n\s+/g, "\n") + markupOf(values[index] ?? null),
  );
  return { markup: pieces.join("") };
}

export function paragraphs(...texts: readonly (string | null | undefined)[]): Content {
  return texts.map((text) => (text ? html`<p>${text}</p>` : null));
}

/** The first cell of a row heads it. */
export function table(
  caption: string,
  columns: readonly string[],
  rows: readonly (readonly Content[])[],
  look: "plain" | "dense" = "plain",
): Html {
  const body = rows.map(
    ([first = null, ...rest]) =>
      html`<tr>
        <th scope="row">${first}</th>
        ${rest.map((cell) => html`<td>${cell}</td>`)}
      </tr>`,
  );
  return html`<div class="scroll" tabindex="0" role="region" aria-label="${caption}">
    <table class="${look}">
      <caption>
        ${caption}
      </caption>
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

/** A value that must not break across lines. */
export function unbroken(text: string): Html {
  return html`<span class="unbroken">${text}</span>`;
}

export function aside(text: string): Html {
  return { markup: ` <small>${escapeText(text)}</small>` };
}
