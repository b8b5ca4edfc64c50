import { effect } from "@preact/signals-core";
import { html, type Content } from "../../reports/html.ts";
import { attempt } from "./notify.ts";
import { plainly } from "./plain.ts";
import { messageOf } from "../../engine/input-error.ts";
import { PROVENANCE_MEANINGS, type Provenance } from "../../engine/provenance.ts";

export function section(heading: string, ...content: readonly Content[]): Element {
  const id = heading
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
  return html`<section id=${id}>
    <h2>${heading}</h2>
    ${content}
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
    cell.replaceChildren(html.fragment`${renderSafely(render)}`);
    if (key !== undefined) cell.querySelector<HTMLElement>(`[data-focus="${CSS.escape(key)}"]`)?.focus();
  });
  return cell;
}

function renderSafely(render: () => Content): Content {
  try {
    return render();
  } catch (error) {
    return callout("problem", plainly(messageOf(error)));
  }
}

const CALLOUT_TITLES = { note: "Note", good: "Done", warning: "Take care", problem: "Problem" };

/** The title says in words what the colour says. */
export function callout(tone: keyof typeof CALLOUT_TITLES, content: Content, title?: string): Element {
  return html`<div class="callout ${tone}" role=${tone === "problem" ? "alert" : null}>
    <strong class="callout-title">${title ?? CALLOUT_TITLES[tone]}</strong>
    <div class="callout-body">${content}</div>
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
    ${content}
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

type LoadSource = () => Promise<string>;

/**
 * The very files that computed a result, loaded when the reader asks. Give it
 * `import.meta.glob<string>([…paths], { query: "?raw", import: "default" })`, so that it cannot go stale.
 */
export function codeView(sources: Readonly<Record<string, LoadSource>>): Element {
  const view = disclosure("Show the code");
  view.className = "code-view";
  const listing = async ([path, load]: [string, LoadSource]): Promise<Element> => {
    const name = path.replace(/^(\.\.?\/)+/, "");
    return html`<div>
      <p class="code-name">${name}</p>
      <pre tabindex="0" aria-label=${name}><code>${withComments(await load())}</code></pre>
    </div>`;
  };
  view.addEventListener(
    "toggle",
    () => void attempt(async () => view.append(...(await Promise.all(Object.entries(sources).map(listing))))),
    { once: true },
  );
  return view;
}

/** Comments hold the derivations, so they are all that is picked out. */
function withComments(source: string): (Node | string)[] {
  return source
    .split(/(\/\*\*[^]*?\*\/|(?<=^|\s)\/\/ .*)/)
    .map((part, index) => (index % 2 === 0 ? part : html`<span class="comment">${part}</span>`));
}
