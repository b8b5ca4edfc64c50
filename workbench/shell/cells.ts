import { effect } from "@preact/signals-core";
import { html } from "./html.ts";
import { messageOf } from "../../engine/input-error.ts";
import { PROVENANCE_MEANINGS, type Provenance } from "../../engine/provenance.ts";

/** A string is always text, never markup. */
export type Content = Node | string | null | readonly Content[];

/** htl takes a list of nodes, but not a list of lists. */
export function flatten(content: Content): (Node | string | null)[] {
  return Array.isArray(content) ? content.flatMap(flatten) : [content as Node | string | null];
}

export function section(heading: string, ...content: readonly Content[]): Element {
  const id = heading
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
  return html`<section id=${id}>
    <h2>${heading}</h2>
    ${flatten(content)}
  </section>`;
}

/**
 * Content that is rebuilt whenever a signal it reads changes. A failure shows in its place.
 * Focus stays on a rebuilt control that has the same `data-focus` key.
 */
export function live(render: () => Content): HTMLElement {
  const cell = document.createElement("div");
  cell.className = "live";
  effect(() => {
    const focused = document.activeElement;
    const key = focused instanceof HTMLElement && cell.contains(focused) ? focused.dataset.focus : undefined;
    cell.replaceChildren(html.fragment`${flatten(renderSafely(render))}`);
    if (key !== undefined) cell.querySelector<HTMLElement>(`[data-focus="${CSS.escape(key)}"]`)?.focus();
  });
  return cell;
}

function renderSafely(render: () => Content): Content {
  try {
    return render();
  } catch (error) {
    return callout("problem", messageOf(error));
  }
}

const CALLOUT_TITLES = { note: "Note", good: "Done", warning: "Take care", problem: "Problem" };

/** The title says in words what the colour says. */
export function callout(tone: keyof typeof CALLOUT_TITLES, content: Content, title?: string): Element {
  return html`<div class="callout ${tone}" role=${tone === "problem" ? "alert" : null}>
    <strong class="callout-title">${title ?? CALLOUT_TITLES[tone]}</strong>
    <div class="callout-body">${flatten(content)}</div>
  </div>`;
}

export function provenanceBadge(provenance: Provenance): Element {
  return html`<span class="badge ${provenance}" title=${PROVENANCE_MEANINGS[provenance]}
    >${provenance}</span
  >`;
}

export function disclosure(summary: string, ...content: readonly Content[]): HTMLDetailsElement {
  return html<HTMLDetailsElement>`<details>
    <summary>${summary}</summary>
    ${flatten(content)}
  </details>`;
}

/** Headline numbers, each over its name. */
export function readouts(entries: Readonly<Record<string, Content>>): Element {
  return html`<dl class="readouts">
    ${Object.entries(entries).map(
      ([name, value]) =>
        html`<div>
          <dt>${name}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`;
}

/** On a phone each row becomes a card, with the column's name beside each cell. */
export function dataTable(
  label: string,
  columns: readonly string[],
  rows: readonly (readonly Content[])[],
): Element {
  const body = rows.map(
    ([first, ...rest]) =>
      html`<tr>
        <th scope="row">${first}</th>
        ${rest.map((cell, index) => html`<td data-column=${columns[index + 1]}>${cell}</td>`)}
      </tr>`,
  );
  return html`<div class="table-frame">
    <table class="data" aria-label=${label}>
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
